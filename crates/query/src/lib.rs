//! What a user asks for, before any index is involved.
//!
//! [`parse`] turns the query language into a [`Query`] tree. Each [`TextTerm`] in it, and each `grep` pattern, compiles
//! to a [`Pattern`], which finds matches in text and says which index terms that text must contain. The tree can also
//! express Lucene's phrases, fuzzy terms and ranges, which that language cannot: see [`Tokens`].
//!
//! ```
//! use symtrail_query::{Pattern, PatternOptions, parse};
//!
//! assert_eq!(parse("a b OR -c lang:cpp")?.query.to_string(), "(a b) OR (-c type:cpp)");
//!
//! let pattern = Pattern::new(&["p->getPar"], PatternOptions::default())?;
//! assert_eq!(format!("{:?}", pattern.plan()), "*p -> getPar*");
//! assert_eq!(pattern.find(b"top->getParent()", 0), Some(2..11));
//! # Ok::<(), symtrail_query::QueryError>(())
//! ```

#![warn(missing_docs)]

mod accents;
mod anchored_lines;
mod commit_pattern;
mod error;
mod globs;
mod habits;
mod lexer;
mod line_prefilter;
mod message;
mod parser;
mod path_pattern;
mod pattern;
mod places;
mod planner;
mod stoppable;
mod syntax;
mod text_term;
mod tokens;
mod tree;

pub use accents::{composed, composed_text};
pub use commit_pattern::{CommitPattern, MIN_ID_DIGITS};
pub use error::QueryError;
pub use globs::Globs;
pub use habits::{Rewording, reworded};
pub use lexer::Field;
pub use message::{Format, Message};
pub use parser::{MAX_NESTING, MAX_QUERY_BYTES, MAX_TERMS, ParsedQuery, parse};
pub use path_pattern::{PathPattern, PathTokens};
pub use pattern::Pattern;
pub use places::{Place, places_in};
pub use syntax::{Case, PatternOptions};
pub use text_term::{Closeness, TextMatcher, caseless_word_plan, word_plan};
pub use tokens::{MAX_EDITS, Shape, TokenTest, Tokens, fold_case, joined_within_lines, path_tokens, text_tokens};
pub use tree::{Choice, Contexts, FileTrait, Query, TextField, TextTerm, Value};
