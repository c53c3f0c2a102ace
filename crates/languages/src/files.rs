//! Imports that name a file by its path.

use symtrail_checker::prelude::*;
use symtrail_frontend::{Certainty, Document, FileId, Resolution, Session, Site, by_name};
use symtrail_lang::paths::folder;

/// Each of the files that an import may mean is parsed, so only the nearest are offered.
const MAX_GUESSED_FILES: usize = 16;

/// What follows the last variable in a path such as `$(ROOT)/rules.mk`, which is all that can be known of it.
pub(crate) fn known_part(written: &str) -> &str {
    written.rfind(['$', ')', '}']).map_or(written, |at| written[at..].split_once('/').map_or("", |it| it.1))
}

/// Whether a build file that lists `path` has it compiled.
pub(crate) fn is_compiled(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(stem, extension)| !stem.is_empty() && is_among("c cc cpp cxx cu m mm S s asm td f90", extension))
}

/// The file that `from` means by `path` and one of `endings`: one beside it, or else one anywhere.
pub(crate) fn find(session: &Session, from: &Document, path: &str, endings: &[&str]) -> Resolution {
    beside(session, from, path, endings).unwrap_or_else(|| anywhere(session, from, path, endings))
}

/// The same for the import `word`. A file in another language has no tree, so a package with no path stands for it.
pub(crate) fn required<'a>(c: &Checker<'a>, word: Node<'a>, path: &str, endings: &[&str]) -> Found<'a> {
    let resolution = find(c.session, c.document_of(word), path, endings);
    let mut found = Found::default().guess_if(resolution.certainty == Certainty::Guess);
    for Site { file, .. } in resolution.sites.into_iter().take(MAX_GUESSED_FILES) {
        found.add(c.root(file).map_or_else(|| Found::of_type(Ty::package(file, "")), |root| Found::nodes([root])));
    }
    found
}

/// The file at `path` and one of `endings`, taken from the folder of `from`.
pub(crate) fn beside(session: &Session, from: &Document, path: &str, endings: &[&str]) -> Option<Resolution> {
    let file_at = |ending| session.project.file_at(&join(folder(&from.path), &format!("{path}{ending}"))?);
    let file = endings.iter().filter_map(file_at).find(|&file| file != from.file)?;
    Some(Resolution::settled(Site::file(file)))
}

/// The files whose paths end with `path` and one of `endings`, nearest first. Several are only guesses.
pub(crate) fn anywhere(session: &Session, from: &Document, path: &str, endings: &[&str]) -> Resolution {
    let tails = endings.iter().map(|ending| format!("{path}{ending}").trim_start_matches(['.', '/']).to_owned());
    let mut files: Vec<FileId> = tails.flat_map(|tail| session.project.files_ending_with(tail.as_bytes())).collect();
    files.retain(|&file| file != from.file && !path.is_empty());
    by_name::sort_nearest_first(session, &from.path, &mut files);
    let certainty = if files.len() == 1 { Certainty::Settled } else { Certainty::Guess };
    Resolution::new(files.into_iter().map(Site::file).collect(), certainty)
}

/// The files whose paths end as `pattern` does, where a folder with a variable or a `*` stands for any one. Those for the
/// platform of `from` come first.
pub(crate) fn like(session: &Session, from: &Document, pattern: &str) -> Resolution {
    let is_open = |part: &str| part.contains(['$', '*']);
    let parts = Vec::from_iter(pattern.split('/').skip_while(|part| is_open(part)));
    let mut files = parts.last().map(|name| session.project.files_ending_with(name.as_bytes())).unwrap_or_default();
    files.retain(|&file| {
        let path = session.project.path(file);
        let mut own = path.rsplit(|&byte| byte == b'/');
        parts.len() > 1
            && parts.iter().rev().all(|part| own.next().is_some_and(|it| is_open(part) || it == part.as_bytes()))
    });
    files.sort_by_cached_key(|&file| {
        let path = session.project.path(file);
        (session.is_foreign(&path, &from.path), path.iter().filter(|&&byte| byte == b'/').count(), path)
    });
    Resolution::one_of(files.into_iter().map(Site::file).collect())
}

/// The path `relative` from the folder `base`, or `None` if it leaves the project.
pub(crate) fn join(base: &[u8], relative: &str) -> Option<Vec<u8>> {
    let mut path = base.to_vec();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(folder(&path).len()),
            _ => {
                path.extend((!path.is_empty()).then_some(b'/'));
                path.extend(part.as_bytes());
            }
        }
    }
    Some(path)
}

/// The folders of `path` and its file's stem, unless that `stands_for_folder`, as `mod.rs` does.
pub(crate) fn module_parts(path: &str, stands_for_folder: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut parts: Vec<&str> = path.split('/').collect();
    let stem = parts.pop().and_then(|name| name.split('.').next()).unwrap_or("");
    parts.extend((!stands_for_folder(stem)).then_some(stem));
    parts
}

/// Whether `word` is one of `words`, which have spaces between them.
pub(crate) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}
