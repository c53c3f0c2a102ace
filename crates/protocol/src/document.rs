//! A text file as a page shows it: some lines at a time, highlighted and linked.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use symtrail_lang::{Kind, Language, TestLine, TokenKind};

use crate::FolderEntry;

/// What is known of a text file without reading its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DocumentInfo {
    /// What a listing says of it.
    pub entry: FolderEntry,
    /// The language that it is read as.
    pub language: Language,
    /// Whether some bytes are not valid in its encoding.
    pub has_invalid_bytes: bool,
    /// The length of its text.
    pub bytes: usize,
    /// A short text that differs whenever its text does.
    pub version: String,
}

impl DocumentInfo {
    /// How many lines it has.
    pub fn lines(&self) -> u32 {
        self.entry.lines.unwrap_or_default()
    }
}

/// Some consecutive lines of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passage {
    /// The lines, with their ends.
    pub text: String,
    /// Where `text` starts in the file.
    pub bytes_before: usize,
    /// The number of the first line.
    pub first_line: u32,
    /// In order, and without overlaps. What lies between them is plain.
    pub highlights: Vec<Highlight>,
    /// In a test, the part that each line plays, by line number.
    pub test_lines: BTreeMap<u32, TestLine>,
}

/// Further into a line, text is plain: a browser takes seconds over the tokens of a minified file.
pub const MAX_MARKED_COLUMN: usize = 4000;

/// A highlighted or linked part of a [`Passage`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Highlight {
    /// In the passage's text.
    pub range: Range<usize>,
    /// How it is coloured.
    pub style: TokenKind,
    /// Where it leads, if it is a link.
    pub link: Option<NameRole>,
}

/// Where a name in a passage leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NameRole {
    /// The name in a definition of this kind, which leads to its references.
    Definition(Kind),
    /// A use, a declaration or an import, which leads to the definition. That is asked for at this offset.
    Mention(usize),
}

/// Byte offsets of names in the file's text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NameMarks {
    /// The uses that have more than one definition.
    pub with_several_definitions: BTreeSet<usize>,
    /// The definitions that nothing refers to.
    pub unreferenced: BTreeSet<usize>,
    /// Whether there was time to resolve every name.
    pub is_complete: bool,
}

/// One row of a file's table of contents.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OutlineRow {
    /// With the scopes that are written before it, as in `Value::getName`.
    pub name: String,
    /// What sort of symbol it is.
    pub kind: Kind,
    /// If not, it is a declaration.
    pub is_definition: bool,
    /// How many rows hold this one.
    pub depth: usize,
    /// The line of the name.
    pub line: u32,
    /// The line where its text ends.
    pub last_line: u32,
}

/// What a card says of a symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    /// Its declaration, without a body.
    pub signature: String,
    /// Without its comment marks. Empty if there is none.
    pub comment: String,
}
