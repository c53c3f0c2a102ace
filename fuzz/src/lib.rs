//! What must hold of each parser and reader for any bytes. Each module is one fuzz target, and its `check` panics if a
//! promise is broken. `.runner` has the cargo-fuzz project that calls them, and `docs/development.md` the commands.
//!
//! Targets that read source take it as `input::files` describes, so that a seed is a real file under a line with its
//! name.

pub mod encodings;
pub mod facts;
pub mod git;
pub mod index;
mod input;
pub mod lexers;
pub mod lucene;
pub mod outlines;
pub mod queries;
pub mod repetition;
pub mod resolve;
pub mod tablegen;
