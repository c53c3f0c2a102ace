//! LLVM's TableGen language: its syntax, and the records that a root and its includes make.
//!
//! The names of most records appear nowhere in the source. A `defm` in a `foreach` pastes them together, so the only
//! way to find the line that makes `R1_hi` is to run the program:
//!
//! ```
//! use std::collections::HashMap;
//! use symtrail_tablegen::{Card, Catalog, Limits};
//!
//! let text = "multiclass Halves<int n> { def _lo; def _hi { int Number = !add(n, 32); } }
//!             foreach i = 0...3 in defm R#i : Halves<i>;";
//! let sources = HashMap::from([("Toy.td", text)]);
//!
//! let catalog = Catalog::evaluate(&sources, b"Toy.td", Limits::default());
//! let chain = catalog.record("R1_hi").unwrap().chain();
//! assert!(text[chain[0].offset as usize..].starts_with("R#i"));
//! assert!(text[chain[1].offset as usize..].starts_with("_hi"));
//!
//! let card = Card::evaluate(&sources, b"Toy.td", "R1_hi", Limits::default()).unwrap();
//! assert_eq!(card.fields[0].value, "33");
//! ```
//!
//! For one file, [`syntax`] gives a tree and [`Names`] says what each name in it is. For a root, `eval` runs the
//! statements and works out fields on demand, within [`Limits`]; `backend` adds what LLVM's generators would, such as
//! mnemonics and register tuples; and a [`Catalog`] holds the result as bytes that can be stored. A [`Card`] has the
//! fields of one record. Files come from [`Sources`], so the crate knows nothing of disks or indexes.

#![warn(missing_docs)]

mod backend;
mod card;
mod catalog;
mod eval;
mod limits;
mod names;
mod sources;
pub mod syntax;

pub use card::{Card, CardField, instructions_with_bit};
pub use catalog::{Alias, Catalog, CatalogRecord, Category, DefSite};
pub use limits::{Limit, Limits};
pub use names::{Local, Meaning, NameMention, Names, Parents};
pub use sources::Sources;
