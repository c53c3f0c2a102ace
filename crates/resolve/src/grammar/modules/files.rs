//! Imports that name a file by its path.

use symtrail_lang::Language;
use symtrail_outline::{Import, Span};

use crate::by_name;
use crate::grammar::hyphenated;
use crate::rules::{Certainty, Resolution, Rules, Site};
use crate::session::{Document, Session};

/// The rules of build files and assembly, which have no scopes: little more than that an include leads to its file.
pub(crate) struct Includes<'a> {
    pub session: &'a Session<'a>,
    pub document: &'a Document,
}

impl Rules for Includes<'_> {
    fn resolve(&self, name: Span) -> Resolution {
        hyphenated::resolve(self.session, self.document, name).unwrap_or_else(Resolution::unknown)
    }

    fn follow(&self, import: &Import) -> Resolution {
        find(self.session, self.document, import.path)
    }
}

/// The file that `from` means by `written`: one beside it, or else one anywhere whose path ends that way.
pub(super) fn find(session: &Session, from: &Document, written: &str) -> Resolution {
    let project = session.project;
    let is_javascript = matches!(from.language, Language::JavaScript | Language::TypeScript);
    // What follows a variable, as in `$(ROOT)/rules.mk`, is all that can be known.
    let known =
        written.rfind(['$', ')', '}']).map_or(written, |at| written[at..].split_once('/').map_or("", |it| it.1));
    let path = match from.language {
        Language::Lua => known.replace('.', "/"),
        // TypeScript imports a module under the name that it will have when compiled.
        _ if is_javascript => {
            known.trim_end_matches(".js").trim_start_matches("@/").trim_start_matches("~/").to_owned()
        }
        _ => known.to_owned(),
    };
    let spellings = || endings(from.language).iter().map(|ending| format!("{path}{ending}"));
    let mut beside = spellings().filter_map(|spelling| project.file_at(&join(folder(&from.path), &spelling)?));
    let is_relative = written.starts_with('.');
    if let Some(file) = beside.find(|&file| file != from.file).filter(|_| is_relative || !is_javascript) {
        return Resolution::settled(Site::file(file));
    }
    if is_javascript && is_relative {
        return Resolution::unknown();
    }
    if is_javascript && !written.contains('/') && !is_own_package(session, written) {
        return Resolution::new(Vec::new(), Certainty::Settled);
    }
    let tails = spellings().map(|spelling| spelling.trim_start_matches(['.', '/']).to_owned());
    let mut files: Vec<_> = tails.flat_map(|tail| project.files_ending_with(tail.as_bytes())).collect();
    files.retain(|&file| file != from.file && !path.is_empty());
    by_name::sort_nearest_first(session, &from.path, &mut files);
    let certainty = if files.len() == 1 && (written.contains('/') || !is_javascript) {
        Certainty::Settled
    } else {
        Certainty::Guess
    };
    Resolution::new(files.into_iter().map(Site::file).collect(), certainty)
}

/// Whether the project may be where the JavaScript package `name` comes from.
fn is_own_package(session: &Session, name: &str) -> bool {
    let project = session.project;
    let declares_it = |manifest| session.text(session.document(manifest)).contains(&format!("\"name\": \"{name}\""));
    let is_file = |ending| !project.files_ending_with(format!("{name}{ending}").as_bytes()).is_empty();
    // TypeScript may be set to look in the project's own folders.
    ["/index.ts", ".ts", "/index.js"].into_iter().any(is_file)
        || project.files_ending_with(b"package.json").into_iter().any(declares_it)
}

/// What an import may leave off the name of its file.
fn endings(language: Language) -> &'static [&'static str] {
    match language {
        Language::TypeScript => &[".ts", ".tsx", ".d.ts", "", ".js", ".jsx", "/index.ts", "/index.tsx", "/index.js"],
        Language::JavaScript => &["", ".js", ".jsx", ".ts", ".tsx", "/index.js", "/index.jsx", "/index.ts"],
        Language::Ruby => &[".rb", ""],
        Language::Lua => &[".lua", "/init.lua"],
        Language::CMake => &["", ".cmake", "/CMakeLists.txt"],
        _ => &[""],
    }
}

pub(in crate::grammar) fn folder(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).unwrap_or(0)]
}

/// `None` if the path leaves the project.
pub(super) fn join(base: &[u8], relative: &str) -> Option<Vec<u8>> {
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
