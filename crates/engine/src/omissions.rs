//! Says why text that a user may expect was not searched: a path that they named is left out, or a file's encoding is
//! not known.

use bstr::ByteSlice;
use symtrail_index::Entry;
use symtrail_outline::Key;
use symtrail_protocol::{FILES_IN_ENCODING_NOTE, LeftOutReason, Location, Warning};

use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::indexed_file::File;
use crate::paths::split_path;
use crate::view::{Indexed, View};

impl View {
    /// The files whose definitions are not known, since Universal Ctags is not installed.
    pub(crate) fn files_lacking_ctags<'a>(&self, project: &'a Indexed<'a>) -> Result<Vec<File<'a>>> {
        let positions = self.files_tagged(project, [Key::lacks_ctags().0])?;
        positions.ones().filter_map(|position| File::at(project, position).transpose()).collect()
    }

    /// Says so, if any of those files `might_match`.
    pub(crate) fn ctags_note(
        &self,
        projects: &[Indexed],
        might_match: impl Fn(&File) -> bool,
    ) -> Result<Option<Warning>> {
        let mut languages = Vec::new();
        for project in projects {
            languages.extend(
                self.files_lacking_ctags(project)?
                    .iter()
                    .filter(|file| might_match(file))
                    .map(|file| file.info.language),
            );
        }
        let files = languages.len();
        languages.sort_by_key(|language| language.title());
        languages.dedup();
        Ok((files > 0).then_some(Warning::NoCtags { files, languages }))
    }

    /// Why no text at or below `location` is searched. `None` if some is, or if the index knows nothing of that path.
    pub fn why_not_searched(&self, location @ Location { project, path }: &Location) -> Result<Option<Warning>> {
        let Some(indexed) = self.indexed(project)?.filter(|_| !path.is_empty()) else { return Ok(None) };
        let left_out =
            |subject: &[u8], reason| Warning::LeftOut { location: location.clone(), subject: subject.to_vec(), reason };
        for end in memchr::memchr_iter(b'/', path).chain([path.len()]) {
            let subject = &path[..end];
            if split_path(subject).1 == b".git" {
                return Ok(Some(left_out(subject, LeftOutReason::VersionControl)));
            }
            if let Some((_, entry)) = indexed.catalogue.find(subject)? {
                return Ok(reason_for(&indexed, &entry, end == path.len())?.map(|reason| left_out(subject, reason)));
            }
        }
        let mut has_left_out = false;
        for entry in indexed.catalogue.entries(indexed.catalogue.subtree(&[path, &b"/"[..]].concat())?) {
            let record = entry?.record;
            match FileInfo::of(&record).kind {
                EntryKind::Text | EntryKind::Unread => return Ok(None),
                // A search names a folder that it could not read in any case.
                EntryKind::Folder if record.has_read_error => return Ok(None),
                EntryKind::Folder => {}
                _ => has_left_out = true,
            }
        }
        Ok(has_left_out.then(|| left_out(path, LeftOutReason::NoText)))
    }
}

/// Why the entry's text is not searched. Unless it `is_named`, the named path lies below it.
fn reason_for(indexed: &Indexed, entry: &Entry, is_named: bool) -> Result<Option<LeftOutReason>> {
    let info = FileInfo::of(&entry.record);
    Ok(Some(match info.kind {
        EntryKind::Ignored => match indexed.catalogue.find(split_path(entry.path).0)? {
            Some((_, folder)) if FileInfo::of(&folder.record).has_unread_rules => {
                LeftOutReason::MaybeIgnored(folder.detail.to_str_lossy().into_owned())
            }
            _ => LeftOutReason::Ignored,
        },
        EntryKind::Excluded => LeftOutReason::Excluded,
        EntryKind::Link => LeftOutReason::Link,
        _ if !is_named => return Ok(None),
        EntryKind::Special => LeftOutReason::Special,
        EntryKind::Binary if info.may_be_wide_text => LeftOutReason::UnknownEncoding,
        EntryKind::Binary => LeftOutReason::Binary,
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
) -> Result<Vec<Warning>> {
    let (mut wide, mut invalid) = (Vec::new(), Vec::new());
    for project in projects {
        let named =
            |entry: Entry| might_match(&File::new(project, entry)).then(|| Location::new(project.name, entry.path));
        let with_read_errors = project.catalogue.with_read_errors()?.into_iter();
        wide.extend(with_read_errors.filter(|entry| FileInfo::of(&entry.record).may_be_wide_text).filter_map(named));
        for position in if seeks_non_ascii { project.catalogue.positions() } else { 0..0 } {
            if project.catalogue.record(position)?.is_some_and(|record| FileInfo::of(&record).has_invalid_bytes) {
                invalid.extend(project.catalogue.entry(position)?.and_then(named));
            }
        }
    }
    let first_few = |mut files: Vec<Location>| {
        let more = files.drain(files.len().min(FILES_IN_ENCODING_NOTE)..).len();
        (!files.is_empty()).then_some((files, more))
    };
    let notes = [
        first_few(wide).map(|(files, more)| Warning::UnknownEncoding { files, more }),
        first_few(invalid).map(|(files, more)| Warning::InvalidBytes { files, more }),
    ];
    Ok(notes.into_iter().flatten().collect())
}
