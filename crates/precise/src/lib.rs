//! What a compiler knows about a project, as one kind of fact.
//!
//! - [`FileFacts`] is that fact: the names in one exact version of one file, and what each of them means.
//! - [`clang`] gets them from libclang, for the units of a compilation database.
//! - [`scip`] gets them from a SCIP index.
//! - [`table`] merges them into records that answer a question in a few reads.
//!
//! The crate knows neither the query language nor where anything is kept.

#![warn(missing_docs)]

pub mod clang;
mod facts;
mod lines;
pub mod scip;
pub mod table;

pub use facts::{ContentHash, FactOccurrence, FactSymbol, FileFacts, GlobalId, Include, Relation, RelationKind};
pub use symtrail_outline::{Kind, Role};
