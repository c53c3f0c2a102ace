//! The lines and extents of what the resolver found.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use symtrail_protocol::{Cancel, Extent, Kind, LineMatch, Role};
use symtrail_resolve::{AnswerRow, FileId, Project};

use crate::error::Result;
use crate::resolver_input::IndexedProject;
use crate::search::{Stretch, TextReader, lines_in, lines_of_names, note_enclosing};

impl IndexedProject<'_> {
    /// The line and the extent of each of one file's occurrences, which are in the order of the text.
    pub fn lines(&self, id: FileId, found: &[&AnswerRow], cancel: &Cancel) -> Result<Vec<(LineMatch, Option<Extent>)>> {
        let (outline, mut reader) = (self.outline(id).unwrap_or_default(), TextReader::new(self.view, cancel));
        let mut lines_at = |names: &[(usize, &str)]| match self.file(id) {
            _ if names.is_empty() => Ok(Vec::new()),
            Some(file) => lines_of_names(&mut reader, &file, names),
            None => {
                let in_text = |text: Arc<str>| {
                    lines_in(&Stretch { text: text.as_bytes().into(), lines_before: 0, bytes_before: 0 }, names)
                };
                Ok(self.text(id).map(in_text).unwrap_or_default())
            }
        };
        let mut lines = lines_at(&Vec::from_iter(found.iter().map(|it| (it.offset as usize, it.name.as_str()))))?;
        note_enclosing(&mut lines, &outline, self.language(id));

        let extent_of = |found: &&AnswerRow| {
            let is_symbol = found.role != Role::Reference && found.kind != Some(Kind::File);
            let extent = is_symbol.then(|| outline.symbol_at(found.offset))??.extent;
            Some(extent.start as usize..extent.end as usize).filter(|bytes| !bytes.is_empty())
        };
        let extents = Vec::from_iter(found.iter().map(extent_of));
        let ends = BTreeSet::from_iter(extents.iter().flatten().map(|bytes| (bytes.end - 1, "")));
        let last_lines = lines_at(&Vec::from_iter(ends))?;
        let with_last_line = |bytes: Range<usize>| {
            let last = last_lines.get(last_lines.partition_point(|line| line.offset + 1 < bytes.end))?;
            Some(Extent { last_line: last.number, bytes })
        };
        self.check()?;
        Ok(lines.into_iter().zip(extents.into_iter().map(|bytes| with_last_line(bytes?))).collect())
    }
}
