//! Says why text that a user may expect was not searched: a path that they named is left out, or a file's encoding is
//! not known.

use bstr::ByteSlice;
use symtrail_index::Entry;

use crate::figures::count;
use crate::file_info::{EntryKind, FileInfo};
use crate::search::File;
use crate::source::split_path;
use crate::view::Indexed;
use crate::{Location, Result, View};

/// How many files of each kind a note names.
const FILES_NAMED: usize = 3;

const WIDE_TEXT: &str = "largely NUL bytes, as UTF-16 with no byte-order mark is";

impl View {
    /// Why no text at or below `location` is searched. `None` if some is, or if the index knows nothing of that path.
    pub fn why_not_searched(&self, Location { project, path }: &Location) -> Result<Option<String>> {
        let Some(indexed) = self.indexed(project)?.filter(|_| !path.is_empty()) else { return Ok(None) };
        let reason = |cause: String| format!("{project}/{} was not searched: {cause}", path.as_bstr());
        for end in memchr::memchr_iter(b'/', path).chain([path.len()]) {
            let (start, is_whole) = (&path[..end], end == path.len());
            let subject = if is_whole { "it".to_owned() } else { start.to_str_lossy().into_owned() };
            if split_path(start).1 == b".git" {
                return Ok(Some(reason(format!("{subject} is version-control data"))));
            }
            if let Some((_, entry)) = indexed.catalogue.find(start)? {
                return Ok(state_of(&indexed, &entry, is_whole)?.map(|state| reason(format!("{subject} {state}"))));
            }
        }
        let mut has_left_out = false;
        for entry in indexed.catalogue.entries(indexed.catalogue.subtree(&[path, &b"/"[..]].concat())?) {
            let record = entry?.record;
            match FileInfo::of(&record).kind {
                EntryKind::Text | EntryKind::Unread => return Ok(None),
                // A search names a folder that it could not read in any case.
                EntryKind::Folder if record.is_noted => return Ok(None),
                EntryKind::Folder => {}
                _ => has_left_out = true,
            }
        }
        let cause = "all that it holds is ignored, excluded or not text; `symtrail status --all` says which";
        Ok(has_left_out.then(|| reason(cause.to_owned())))
    }
}

/// Why the entry's text is not searched, as the rest of a sentence about it.
fn state_of(indexed: &Indexed, entry: &Entry, is_named: bool) -> Result<Option<String>> {
    let info = FileInfo::of(&entry.record);
    Ok(Some(match info.kind {
        EntryKind::Ignored => match indexed.catalogue.find(split_path(entry.path).0)? {
            Some((_, folder)) if FileInfo::of(&folder.record).has_unread_rules => {
                format!("may be ignored by git; {}", folder.detail.as_bstr())
            }
            _ => "is ignored by git, or is version-control data".to_owned(),
        },
        EntryKind::Excluded => "is excluded by the project's options".to_owned(),
        EntryKind::Link => "is a symbolic link, which is not followed".to_owned(),
        _ if !is_named => return Ok(None),
        EntryKind::Special => "is a pipe, socket or device".to_owned(),
        EntryKind::Binary if info.may_be_wide_text => format!("is {WIDE_TEXT}; name its encoding with --encoding"),
        EntryKind::Binary => "is binary".to_owned(),
        EntryKind::Text | EntryKind::Unread | EntryKind::Folder => return Ok(None),
    }))
}

/// Notes for an empty answer, about the files that `might_match` if they were read in another encoding.
///
/// Invalid bytes hide only what is not ASCII, so those files count only if that is what was looked for.
pub(crate) fn encoding_notes(
    projects: &[Indexed],
    seeks_non_ascii: bool,
    might_match: impl Fn(&File) -> bool,
) -> Result<Vec<String>> {
    let (mut wide, mut invalid) = (Vec::new(), Vec::new());
    for project in projects {
        let named = |entry: Entry| {
            might_match(&File::new(project, entry)).then(|| format!("{}/{}", project.name, entry.path.as_bstr()))
        };
        let noted = project.catalogue.noted()?.into_iter();
        wide.extend(noted.filter(|entry| FileInfo::of(&entry.record).may_be_wide_text).filter_map(named));
        for position in if seeks_non_ascii { project.catalogue.positions() } else { 0..0 } {
            if project.catalogue.record(position)?.is_some_and(|record| FileInfo::of(&record).has_invalid_bytes) {
                invalid.extend(project.catalogue.entry(position)?.and_then(named));
            }
        }
    }
    let note = |files: Vec<String>, fate: String, example: &str| {
        let more = (files.len() > FILES_NAMED).then(|| format!(" and {} more", count(files.len() - FILES_NAMED)));
        let names = files[..files.len().min(FILES_NAMED)].join(", ") + &more.unwrap_or_default();
        let cure = format!("give `symtrail index` the encoding, as in --encoding 'GLOB={example}'");
        (!files.is_empty()).then(|| format!("{fate}: {names}; {cure}"))
    };
    let notes = [
        note(wide, format!("not searched for being {WIDE_TEXT}"), "utf-16le"),
        note(invalid, "searched with invalid bytes replaced, which may hide a match".to_owned(), "latin1"),
    ];
    Ok(notes.into_iter().flatten().collect())
}
