//! What a commit did to one file, ready to be shown as a diff.

use std::ops::RangeInclusive;

use bstr::ByteSlice;
use symtrail_diff::{Line, Section, compare, only_hunks, patch};

use crate::figures::bytes;
use crate::{
    ChangedFile, Client, Error, Location, PastPath, PathVersion, Pattern, RawFile, ReadPastText, ReadRaw, Result,
};

/// A bigger file is not compared.
pub const MAX_COMPARED_BYTES: usize = 8 << 20;

/// Both sides of a [`ChangedFile`].
pub struct Change {
    /// The old and the new text, if they differ and can be compared. A side that is missing is empty.
    pub texts: Option<[String; 2]>,
    /// What a diff of those would not show, or why there is none. Each is a few words.
    pub remarks: Vec<String>,
}

/// The changes that a search was about.
#[derive(Clone, Copy, Default)]
pub struct Focus<'a> {
    /// A changed line matches this.
    pub pattern: Option<&'a Pattern>,
    /// It lies among these lines of the new text.
    pub lines: Option<&'a RangeInclusive<u32>>,
}

impl Change {
    /// `repository` is any place in the repository of `file`.
    pub fn read(client: &Client, repository: &Location, file: &ChangedFile) -> Result<Change> {
        let modes = file.modes.map(|(old, new)| format!("mode changed from {old:o} to {new:o}"));
        let mut change = Change { texts: None, remarks: Vec::from_iter(modes) };
        if [&file.before, &file.after].into_iter().flatten().any(|side| side.is_folder) {
            change.remarks.push("a submodule".to_owned());
        } else if file.is_edited || file.before.is_none() || file.after.is_none() {
            match change.read_sides(client, repository, file) {
                Err(Error::NotFetched(_)) => {
                    change.remarks.push("this partial clone has not fetched its contents".to_owned())
                }
                outcome => outcome?,
            }
        }
        Ok(change)
    }

    fn read_sides(&mut self, client: &Client, repository: &Location, file: &ChangedFile) -> Result<()> {
        let read = |side: &Option<PastPath>| {
            let Some(past) = side else { return Ok::<_, Error>((Some(String::new()), Vec::new())) };
            let text = client.ask(ReadPastText { location: repository.clone(), past: past.clone() })?;
            let raw =
                client.ask(ReadRaw { path: PathVersion { location: repository.clone(), past: Some(past.clone()) } })?;
            Ok((text, if let RawFile::Whole(bytes) = raw { bytes } else { Vec::new() }))
        };
        let ((old, old_bytes), (new, new_bytes)) = (read(&file.before)?, read(&file.after)?);
        let ends = line_ends(&old_bytes).zip(line_ends(&new_bytes)).filter(|(old, new)| old != new);
        match old.zip(new) {
            None => {
                let sizes = [(&file.before, old_bytes), (&file.after, new_bytes)]
                    .into_iter()
                    .filter(|(side, _)| side.is_some());
                let sizes = Vec::from_iter(sizes.map(|(_, content)| bytes(content.len() as u64)));
                self.remarks.push(format!("binary, {}", sizes.join(" to ")));
            }
            Some((old, new)) => {
                self.remarks.extend(ends.map(|(old, new)| format!("line ends changed from {old} to {new}")));
                if old.len().max(new.len()) > MAX_COMPARED_BYTES {
                    self.remarks.push("too big to compare".to_owned());
                } else if old != new {
                    self.texts = Some([old, new]);
                } else if ends.is_none() {
                    self.remarks
                        .push(if file.is_edited { "the same text, encoded otherwise" } else { "empty" }.to_owned());
                }
            }
        }
        Ok(())
    }

    /// The hunks that `focus` is about, or all of them if none is.
    pub fn sections(&self, context: usize, focus: Focus) -> Vec<Section<'_>> {
        let Some([old, new]) = &self.texts else { return Vec::new() };
        let is_sought = |line: &Line| focus.pattern.is_none_or(|it| it.find(line.text.as_bytes(), 0).is_some());
        only_hunks(compare(old, new, context), |removed, added, new_lines| {
            let is_within = |lines: &RangeInclusive<u32>| {
                new_lines.start <= *lines.end() as usize + 1 && new_lines.end >= *lines.start() as usize
            };
            focus.lines.is_none_or(is_within) && removed.iter().chain(added).any(is_sought)
        })
    }

    /// The remarks in parentheses, and then the same hunks as a unified diff.
    pub fn patch(&self, focus: Focus) -> String {
        const CONTEXT_LINES: usize = 3;
        let remarks = String::from_iter(self.remarks.iter().map(|remark| format!("({remark})\n")));
        remarks + &patch(&self.sections(CONTEXT_LINES, focus))
    }
}

/// What the lines of a file end with. `None` if it has no line end.
pub fn line_ends(content: &[u8]) -> Option<&'static str> {
    let [feeds, pairs, returns] = ["\n", "\r\n", "\r"].map(|end| content.find_iter(end).count());
    match (feeds, pairs, returns) {
        (0, _, 0) => None,
        (0, ..) => Some("CR"),
        (_, 0, _) => Some("LF"),
        _ => Some(if pairs == feeds { "CRLF" } else { "mixed" }),
    }
}
