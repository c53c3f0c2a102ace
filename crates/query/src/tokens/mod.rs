//! Conditions on whole tokens, as Lucene has them: phrases, regexes, fuzzy terms and ranges.
//!
//! `tokenize` says what a token is. A [`Tokens`] value compiles to a `matcher`, which judges one token after another,
//! and to a `prefilter`: a plan for the index, and a *hint* regex that finds the few places where text is worth
//! tokenizing.

mod automaton;
mod matcher;
mod prefilter;
mod shape;
mod tokenize;

use std::ops::Bound;

use serde::{Deserialize, Serialize};

pub use matcher::TokenTest;
pub(crate) use prefilter::{TokenDomain, TokenPrefilter};
pub use shape::Shape;
pub(crate) use tokenize::tokens_near;
pub use tokenize::{fold_case, joined_within_lines, path_tokens, text_tokens};

/// The greatest edit distance of a fuzzy term. More would match most short words, and each takes four times as long.
pub const MAX_EDITS: u8 = 2;

/// A condition on whole tokens.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tokens {
    /// Several tokens in a row.
    Phrase {
        /// The tokens, with `None` for any one.
        tokens: Vec<Option<String>>,
        /// How many moves they may be out of place, as in Lucene: a token in between is one move, and a swap two.
        slop: u32,
    },
    /// One token that has this shape.
    Shaped(Shape),
    /// One token that is a near spelling of a word.
    Similar {
        /// The word.
        word: String,
        /// The greatest edit distance, which counts as [`MAX_EDITS`] if it is more.
        edits: u8,
    },
    /// One token that sorts between these, by code point.
    Between(Bound<String>, Bound<String>),
}

impl Tokens {
    /// The condition that only this token meets.
    pub fn exactly(token: &str) -> Tokens {
        Tokens::Phrase { tokens: vec![Some(token.to_owned())], slop: 0 }
    }

    /// The token, if the condition is one exact token.
    pub fn only(&self) -> Option<&str> {
        match self {
            Tokens::Phrase { tokens, .. } if tokens.len() == 1 => tokens[0].as_deref(),
            _ => None,
        }
    }
}
