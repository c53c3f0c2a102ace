//! What a question gets back.

use symtrail_outline::{Kind, Role};

use crate::FileId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Best first.
    pub occurrences: Vec<Occurrence>,
    /// What the reader should know before trusting the list, in words.
    pub notes: Vec<String>,
    /// Whether the deadline cut the work short.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub file: FileId,
    /// The byte offset of the name.
    pub offset: u32,
    /// Unqualified. For a reference, this, `kind` and `scope` describe what is referred to.
    pub name: String,
    /// Unknown for a use of something that the project does not declare.
    pub kind: Option<Kind>,
    pub scope: String,
    pub role: Role,
    pub precision: Precision,
}

/// How far to trust an occurrence, better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Precision {
    /// A compiler said so. The resolver never does.
    Compiler,
    /// The language's rules settled it.
    Scope,
    /// The spelling is the same, and the rules did not rule it out.
    Name,
}

impl Precision {
    pub fn word(self) -> &'static str {
        match self {
            Precision::Compiler => "compiler",
            Precision::Scope => "scope",
            Precision::Name => "name",
        }
    }
}

impl Answer {
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
