//! One file of an indexed project.

use symtrail_index::{Entry, EntryPosition};
use symtrail_protocol::{FileMatch, LineMatch};

use crate::error::Result;
use crate::file_info::FileInfo;
use crate::view::Indexed;

/// One file of one project.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub project: &'a Indexed<'a>,
    pub entry: Entry<'a>,
    pub info: FileInfo,
}

impl<'a> File<'a> {
    /// `None` for an entry that is not a file.
    pub fn at(project: &'a Indexed<'a>, position: EntryPosition) -> Result<Option<File<'a>>> {
        let file = project.catalogue.entry(position)?.map(|entry| File::new(project, entry));
        Ok(file.filter(|file| file.info.kind.is_file()))
    }

    pub fn new(project: &'a Indexed<'a>, entry: Entry<'a>) -> File<'a> {
        File { project, entry, info: FileInfo::of(&entry.record) }
    }

    pub fn with_lines(&self, lines: Vec<LineMatch>, more_lines: usize) -> FileMatch {
        let (project, path) = (self.project.name.to_owned(), self.entry.path.to_vec());
        FileMatch {
            project,
            path,
            language: self.info.language,
            category: self.info.category(),
            modified: self.entry.record.modified,
            rank: None,
            lines,
            more_lines,
            commits: Vec::new(),
        }
    }
}
