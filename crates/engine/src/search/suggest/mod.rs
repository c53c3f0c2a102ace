//! Help with a query that is not yet right: completions, near spellings, and files by a few letters of their path.
//!
//! The vocabulary only proposes words, since it also holds those of deleted files and of other projects. A `witness`
//! then looks for each in a live file, so all that is offered has a match.

mod choices;
mod complete;
mod files;
mod paths;
mod sample;
mod spelling;
mod vocabulary;
mod witness;

pub use choices::kind_words;
pub use files::{FoundFile, FoundFiles};
pub use sample::Sample;

use crate::{Error, Result};

/// A longer text is refused. No term is longer, and few paths are.
const MAX_TYPED_BYTES: usize = 1024;

/// What a suggestion must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A name that `defs:` finds. It may follow a scope, as in `Value::du`.
    Definition,
    /// A name that `refs:` finds.
    Identifier,
    /// A whole word, anywhere.
    Word,
    /// The end of a path, from the start of one of its parts. A folder's ends in `/`.
    Path,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub text: String,
    /// Some of the projects that have it, in name order.
    pub projects: Vec<String>,
    /// Roughly how many files have it.
    pub score: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Suggestions {
    /// Best first.
    pub best: Vec<Suggestion>,
    /// The work is bounded, and a better suggestion or another project may have been passed over.
    pub is_partial: bool,
}

fn check_length(typed: &str) -> Result<()> {
    if typed.len() > MAX_TYPED_BYTES {
        return Err(Error::Invalid(format!("the text has {} bytes; the limit is {MAX_TYPED_BYTES}", typed.len())));
    }
    Ok(())
}

/// As in a query, case matters only if `prefix` has a capital.
struct Prefix<'a> {
    text: &'a str,
    ignores_case: bool,
}

impl<'a> Prefix<'a> {
    fn new(text: &'a str) -> Prefix<'a> {
        Prefix { text, ignores_case: !text.contains(char::is_uppercase) }
    }

    fn starts(&self, other: &[u8]) -> bool {
        let (text, start) = (self.text.as_bytes(), other.get(..self.text.len()));
        start.is_some_and(|start| if self.ignores_case { start.eq_ignore_ascii_case(text) } else { start == text })
    }
}
