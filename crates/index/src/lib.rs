//! The on-disk index. It stores text, finds the blocks in which a query plan may match, and knows nothing of languages.
//!
//! A [`Store`] is an index folder. It gives out [`Snapshot`]s, which never change: a set of [`Segment`]s that
//! hold content, and for each project a [`Catalogue`] from paths to that content. A [`Transaction`] makes the
//! next snapshot, either on disk or, for a reader that may not write, in memory.
//!
//! ```text
//! INDEX/manifest              which files make up the index     manifest.rs
//! INDEX/settings, .copy       the projects and their options    store.rs
//! INDEX/write.lock, .progress the writer, and its progress      lock.rs
//! INDEX/tables/*.text         a segment's content               text/mod.rs
//! INDEX/tables/*.terms        its terms and their blocks        terms/mod.rs
//! INDEX/tables/*.analyses     the analysers' output for it      analyses/mod.rs
//! INDEX/tables/*.catalogue    one layer of a project's paths    catalogue/layer.rs
//! INDEX/tables/*.facts        a project's compiler facts        facts.rs
//! INDEX/units/                each translation unit's facts     cache.rs
//! INDEX/cache/                results that are slow to compute  cache.rs
//! ```
//!
//! Each format is described at the top of its reader. Files in `tables/` share the frame in `table/mod.rs`,
//! and the manifest and settings the one in `checksummed.rs`. Integers are little-endian, and a varint is LEB128.

#![warn(missing_docs)]

mod analyses;
mod cache;
mod catalogue;
mod checksummed;
mod compaction;
#[cfg(test)]
mod damage_tests;
mod error;
mod facts;
mod keyed;
mod lock;
mod manifest;
mod notes;
mod segment;
mod segment_writer;
mod shipment;
mod snapshot;
mod store;
mod table;
mod terms;
mod text;
mod transaction;
mod warming;

pub use analyses::NewAnalysis;
pub use cache::{Cache, UnitResults};
pub use catalogue::{Catalogue, Change, Edit, Entry, EntryPosition, Record};
pub use checksummed::{seal, unseal};
pub use compaction::CompactionBudget;
pub use error::{Damage, Error, Result};
pub use facts::{Facts, NewFacts};
pub use fixedbitset::FixedBitSet as BitSet;
pub use keyed::{Id, ItemKey};
pub use lock::WriteLock;
pub use notes::Notes;
pub use segment::{Reach, Segment};
pub use segment_writer::SegmentWorker;
pub use shipment::{Shipment, TableCopy};
pub use snapshot::{ProjectState, Snapshot};
pub use store::Store;
pub use text::{BlockCache, Content, NewContent, TextPiece, piece_starts};
pub use transaction::Transaction;

/// The version of the manifest, settings, catalogues and text. An index of a later version is refused.
pub const FORMAT_VERSION: u32 = 1;
