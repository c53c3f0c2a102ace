//! Help with a query: completions, near spellings, files by their letters, and example words.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use symtrail_lang::{Kind, Language};

use crate::{FileCategory, Warning};

/// What a suggestion must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SuggestionKind {
    /// A name that `defs:` finds. It may follow a scope, as in `Value::du`.
    Definition,
    /// A name that `refs:` finds.
    Identifier,
    /// A whole word, anywhere.
    Word,
    /// The end of a path, from the start of one of its parts. A folder's ends in `/`.
    Path,
}

/// One way to go on from what was typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The whole word or path.
    pub text: String,
    /// Some of the projects that have it, in name order.
    pub projects: Vec<String>,
    /// Roughly how many files have it.
    pub score: usize,
}

/// Some suggestions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Suggestions {
    /// Best first.
    pub best: Vec<Suggestion>,
    /// The work is bounded, and a better suggestion or another project may have been passed over.
    pub is_partial: bool,
}

/// A file that was found by the letters of its path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FoundFile {
    /// The project's name.
    pub project: String,
    /// The path from the project's root.
    pub path: Vec<u8>,
    /// The letters that matched, as offsets in the path as text, in order.
    pub matched: Vec<usize>,
    /// The line, if a place was typed.
    pub line: Option<u32>,
    /// Its place in the answer, where the smallest comes first. Project and path break ties.
    pub rank: FoundRank,
}

/// Why one [`FoundFile`] comes before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FoundRank {
    /// A pasted path means it: how closely, what the file is for, and the length of its path. Only the closest count.
    Meant(Reverse<(usize, bool)>, FileCategory, usize),
    /// It has the letters: how well they match, whether it is a test or generated, and the length of its path.
    Letters(Reverse<u32>, bool, usize),
}

/// The files that were found by some letters.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FoundFiles {
    /// Best first.
    pub files: Vec<FoundFile>,
    /// How many files match, whether or not they are listed.
    pub total_files: usize,
    /// What was not looked at.
    pub incomplete: Vec<Warning>,
}

/// All of it comes from one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceSample {
    /// The project that has the file.
    pub project: String,
    /// The file's path.
    pub path: Vec<u8>,
    /// The file's language.
    pub language: Language,
    /// A word that it has. If it defines a symbol of that name, `kind` says of what kind.
    pub name: String,
    /// The kind of the symbol called `name`, if the file defines one.
    pub kind: Option<Kind>,
    /// Two words in a row, from a comment if it has one.
    pub words: Option<(String, String)>,
}

/// The kinds of symbol that `kind:` takes.
pub fn searchable_kinds() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied().filter(|kind| !matches!(kind, Kind::Parameter | Kind::File))
}
