//! What the asker has said about a question, besides its target.

use symtrail_lang::WriterRow;

use crate::{FileId, Session};

/// Says whether the file at a path may be in an answer.
pub type PathFilter = Box<dyn Fn(&[u8]) -> bool + Send + Sync>;

/// The defaults leave a question as it is.
#[derive(Default)]
pub struct QuestionSettings {
    /// The architecture whose definitions come first, for code that belongs to none.
    pub architecture: Option<String>,
    /// The path of a file that is read for `architecture` even if it belongs to another.
    pub ported_file: Option<Vec<u8>>,
    /// The macros and functions that write to an argument, besides the built-in ones.
    pub writers: Vec<WriterRow>,
    /// How many generations of subtypes count, or how many calls a chain may have.
    pub depth: Option<usize>,
    /// A search may skip the files that this refuses. It is the caller who drops their rows.
    pub filter: Option<PathFilter>,
}

impl Session<'_> {
    /// Whether rows of `file` are wanted.
    pub fn admits(&self, file: FileId) -> bool {
        self.settings.filter.as_ref().is_none_or(|filter| filter(&self.project.path(file)))
    }
}
