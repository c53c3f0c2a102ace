//! Help with a query that is not yet right: completions, near spellings, and files by a few letters of their path.
//!
//! The vocabulary only proposes words, since it also holds those of deleted files and of other projects. A `verifier`
//! then looks for each in a live file, so all that is offered has a match.

use crate::error::{Error, Result};

mod choices;
mod complete;
mod files;
mod fuzzy;
mod paths;
mod sample;
mod spelling;
mod verifier;
mod vocabulary;

pub use spelling::slips_between;

/// A longer text is refused. No term is longer, and few paths are.
const MAX_TYPED_BYTES: usize = 1024;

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
