//! How much a folder holds, with all below it.

use std::ops::Range;

use symtrail_index::{BlockCache, EntryPosition};
use symtrail_lang::{Language, TokenKind};
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{FolderTotals, Location};

use crate::decode::into_string;
use crate::error::{Error, Result};
use crate::file_info::FileInfo;
use crate::paths::split_path;
use crate::view::{Indexed, View};

impl View {
    /// By the name of each folder that lies directly in this one. Empty until the project is indexed.
    pub fn subfolder_totals(&self, Location { project, path }: &Location) -> Result<Vec<(Vec<u8>, FolderTotals)>> {
        let Some(indexed) = self.indexed(project)? else { return Ok(Vec::new()) };
        let folder = if path.is_empty() { Vec::new() } else { [path, &b"/"[..]].concat() };
        let children = indexed.catalogue.children(&folder, indexed.catalogue.subtree(&folder)?)?;
        let folders = children.into_iter().filter(|(entry, _)| entry.path.ends_with(b"/"));
        folders.map(|(entry, below)| Ok((split_path(entry.path).1.to_vec(), self.totals(&indexed, below)?))).collect()
    }

    /// `None` until the project is indexed.
    pub fn project_totals(&self, project: &str) -> Result<Option<FolderTotals>> {
        self.indexed(project)?.map(|indexed| self.totals(&indexed, indexed.catalogue.positions())).transpose()
    }

    /// How many lines of a file, or of all files below a folder, are neither blank nor only comment. This lexes all of
    /// their text. `None` until the project is indexed.
    pub fn lines_of_code(&self, Location { project, path }: &Location) -> Result<Option<u64>> {
        let Some(indexed) = self.indexed(project)? else { return Ok(None) };
        let (mut lines, mut cache) = (0, BlockCache::default());
        for entry in indexed.catalogue.entries(indexed.positions_of(path)?) {
            if self.cancel.is_cancelled() {
                return Err(Error::TimedOut);
            }
            let record = entry?.record;
            if let Some(content) = record.content {
                let text = into_string(self.snapshot.content(content)?.text(&mut cache)?);
                lines += lines_of_code(FileInfo::of(&record).language, &text);
            }
        }
        Ok(Some(lines))
    }

    fn totals(&self, indexed: &Indexed, positions: Range<EntryPosition>) -> Result<FolderTotals> {
        let (mut totals, is_pinned) = (FolderTotals::default(), self.pinned_commit(indexed.name).is_some());
        for position in positions {
            let record = indexed.catalogue.record(position)?;
            let Some(record) = record.filter(|record| FileInfo::of(record).kind.is_file()) else { continue };
            totals.files += 1;
            totals.bytes += record.size;
            // The entries of a revision have no time of their own.
            totals.modified = totals.modified.max(Some(record.modified).filter(|_| !is_pinned));
            if let Some(content) = record.content {
                totals.lines += u64::from(self.snapshot.content(content)?.lines());
            }
        }
        Ok(totals)
    }
}

fn lines_of_code(language: Language, text: &str) -> u64 {
    let mut code = text.as_bytes().to_vec();
    for comment in LANGUAGES.tokens(language, text).filter(|token| token.kind == TokenKind::Comment) {
        code[comment.range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    code.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty()).count() as u64
}
