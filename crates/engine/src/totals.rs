//! How much a folder holds, with all below it.

use std::collections::HashMap;
use std::ops::Range;

use symtrail_index::Position;

use crate::file_info::FileInfo;
use crate::source::split_path;
use crate::view::Indexed;
use crate::{Location, Result, View};

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub files: usize,
    pub bytes: u64,
    pub lines: u64,
    /// When the newest file was changed, in seconds since 1970.
    pub modified: Option<i64>,
}

impl View {
    /// By the name of each folder that lies directly in this one. Empty until the project is indexed.
    pub fn subfolder_totals(&self, Location { project, path }: &Location) -> Result<HashMap<Vec<u8>, Totals>> {
        let Some(indexed) = self.indexed(project)? else { return Ok(HashMap::new()) };
        let folder = if path.is_empty() { Vec::new() } else { [path, &b"/"[..]].concat() };
        let children = indexed.catalogue.children(&folder, indexed.catalogue.subtree(&folder)?)?;
        let folders = children.into_iter().filter(|(entry, _)| entry.path.ends_with(b"/"));
        folders.map(|(entry, below)| Ok((split_path(entry.path).1.to_vec(), self.totals(&indexed, below)?))).collect()
    }

    /// `None` until the project is indexed.
    pub fn project_totals(&self, project: &str) -> Result<Option<Totals>> {
        self.indexed(project)?.map(|indexed| self.totals(&indexed, indexed.catalogue.positions())).transpose()
    }

    fn totals(&self, indexed: &Indexed, positions: Range<Position>) -> Result<Totals> {
        let (mut totals, is_pinned) = (Totals::default(), self.pinned_commit(indexed.name).is_some());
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
