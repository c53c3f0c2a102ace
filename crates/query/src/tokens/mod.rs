//! Text as a row of tokens, and conditions on whole tokens: phrases, shapes, near spellings and ranges.
//!
//! `cut` says what a token is. A [`Tokens`] value compiles to a `test`, which judges one token after another, and to
//! `bounds`: a plan for the index, and a hint that leads to the few places where text needs to be cut at all.

mod automaton;
mod bounds;
mod cut;
mod shape;
mod test;

use std::ops::Bound;

pub(crate) use bounds::{Bounds, Vocabulary};
pub use cut::{fold_case, joined_within_lines, path_tokens, text_tokens};
pub use shape::Shape;
pub use test::TokenTest;

/// More edits would match most short words, and take four times as long each.
pub const MAX_EDITS: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tokens {
    /// These tokens in a row, with `None` for any one. With slack they may stand that many moves out of place: a token
    /// in between is one move, and a swap of neighbours two.
    Phrase { tokens: Vec<Option<String>>, slack: u32 },
    /// One token that has this shape.
    Shaped(Shape),
    /// One token that is no more than `edits` from `word`, and at most [`MAX_EDITS`].
    Similar { word: String, edits: u8 },
    /// One token that sorts between these, by code point.
    Between(Bound<String>, Bound<String>),
}

impl Tokens {
    pub fn exactly(token: &str) -> Tokens {
        Tokens::Phrase { tokens: vec![Some(token.to_owned())], slack: 0 }
    }

    /// The token, if just one will do.
    pub fn only(&self) -> Option<&str> {
        match self {
            Tokens::Phrase { tokens, .. } if tokens.len() == 1 => tokens[0].as_deref(),
            _ => None,
        }
    }
}
