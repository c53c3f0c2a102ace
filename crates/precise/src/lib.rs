//! What a compiler knows about a project, as one kind of fact.
//!
//! - [`FileFacts`] is that fact: the names in one exact version of one file, and what each of them means.
//! - [`clang`] gets them from libclang, for the units of a compilation database.
//!
//! The crate knows neither the query language nor where anything is kept.

pub mod clang;
mod facts;

pub use facts::{ContentHash, FileFacts, Include, Occurrence, Relation, RelationKind, Symbol, SymbolId};
pub use symtrail_outline::{Kind, Role};
