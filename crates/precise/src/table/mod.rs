//! A project's facts, merged into small records, so that a question reads only a few of them.
//!
//! A record is the postcard encoding of its value, under the first 8 bytes of the BLAKE3 of the encoded [`VERSION`]
//! and key. A table of another version thus has no record that can be found.
//!
//! ```text
//! Path(path)         the file's number; files are numbered from 0
//! File(number)       a `FileRecord`
//! Page(number, n)    the `Mention`s that touch the file's nth 8 KiB, in order
//! Symbol(id)         an `Entity`
//! References(id)     its `Reference`s, in order
//! Name(name)         the ids of the symbols so called, less locals and parameters
//! Units(n)           the nth 32 `UnitRecord`s
//! Inputs(n)          the nth 128 `InputRecord`s
//! DatabaseStamp      the stamp of the compilation database
//! ```
//!
//! Positions are byte offsets in the text that the caller showed the [`FactTableBuilder`], and hold for no other.

mod builder;
mod dependencies;
mod freshness;

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use symtrail_outline::Kind;
use symtrail_platform::Stamp;

pub use builder::{FactTableBuilder, Text};
pub use dependencies::{Dependencies, Expected, UnitNumber, UnitRecord, content_on_disk, trusted_stamp};
pub use freshness::FreshnessCheck;

use crate::{GlobalId, RelationKind};

/// Raise it whenever the records change, in form or in meaning.
pub const VERSION: u32 = 3;

const PAGE_BYTES: u32 = 8 << 10;
const UNITS_PER_PAGE: u32 = 32;
const INPUTS_PER_PAGE: u32 = 128;

#[derive(Serialize)]
enum RecordKey<'a> {
    Path(&'a str),
    File(FileNumber),
    Page(FileNumber, u32),
    Symbol(GlobalId),
    References(GlobalId),
    Name(&'a str),
    Units(u32),
    Inputs(u32),
    DatabaseStamp,
}

impl RecordKey<'_> {
    fn hash(&self) -> u64 {
        let hash = blake3::hash(&encode(&(VERSION, self)));
        u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    // Only a path that is not UTF-8 fails to encode. The units that depend on it then count as out of date.
    postcard::to_stdvec(value).unwrap_or_default()
}

/// A file's number in one table.
pub type FileNumber = u32;

/// What the table knows of one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileRecord {
    /// Its path in the project.
    pub path: String,
    /// The [`Text::version`] that its positions belong to.
    pub version: [u8; 32],
    /// The line of each `#include`, and the path that it leads to.
    pub includes: Vec<(Range<u32>, String)>,
    /// The parts that the preprocessor skipped in every unit.
    pub skipped: Vec<Range<u32>>,
    /// Whether its facts come from an indexer that reports no bases or overrides.
    pub lacks_relations: bool,
    /// For each way in which the file was read, some of the units that read it so.
    pub readers: Vec<Vec<UnitNumber>>,
}

/// A byte of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The file.
    pub file: FileNumber,
    /// The offset in its stored text.
    pub offset: u32,
}

/// A symbol's name in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    /// Where the name starts.
    pub offset: u32,
    /// Its length in bytes.
    pub length: u32,
    /// What it stands for.
    pub symbol: GlobalId,
}

/// One use of a symbol.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reference {
    /// Where it is.
    pub place: Place,
    /// Whether it is a call.
    pub is_call: bool,
}

/// All that is known of a symbol, but for its references.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity {
    /// Its unqualified name.
    pub name: String,
    /// What sort of symbol it is.
    pub kind: Kind,
    /// The class or namespace that it is in.
    pub scope: String,
    /// Whether only one function can name it.
    pub is_local: bool,
    /// Where it is defined.
    pub definitions: Vec<Place>,
    /// Where it is declared.
    pub declarations: Vec<Place>,
    /// What it calls, each at its first call.
    pub callees: Vec<(GlobalId, Place)>,
    /// What derives from it, or overrides it, directly.
    pub subtypes: Vec<Subtype>,
}

/// A symbol that directly derives from another, or overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subtype {
    /// The derived type, or the overriding method.
    pub symbol: GlobalId,
    /// Which of the two it is.
    pub relation: RelationKind,
    /// The file whose facts say so.
    pub stated_in: FileNumber,
}

/// Reads the records that a [`FactTableBuilder`] made.
pub struct FactTable<'a> {
    record: Box<dyn Fn(u64) -> Option<Vec<u8>> + 'a>,
}

impl<'a> FactTable<'a> {
    /// A table whose records `record` reads by their keys.
    pub fn new(record: impl Fn(u64) -> Option<Vec<u8>> + 'a) -> FactTable<'a> {
        FactTable { record: Box::new(record) }
    }

    /// The number of the file at `path`, if it has facts.
    pub fn file_number(&self, path: &str) -> Option<FileNumber> {
        self.get(RecordKey::Path(path))
    }

    /// One file's record.
    pub fn file(&self, number: FileNumber) -> Option<FileRecord> {
        self.get(RecordKey::File(number))
    }

    /// The records of all files.
    pub fn files(&self) -> impl Iterator<Item = FileRecord> {
        (0..).map_while(|number| self.file(number))
    }

    /// The names that hold the byte at `place`.
    pub fn mentions_at(&self, place: Place) -> Vec<Mention> {
        let mut page: Vec<Mention> =
            self.get(RecordKey::Page(place.file, place.offset / PAGE_BYTES)).unwrap_or_default();
        page.retain(|mention| place.offset.checked_sub(mention.offset).is_some_and(|into| into < mention.length));
        page
    }

    /// What is known of a symbol.
    pub fn entity(&self, symbol: GlobalId) -> Option<Entity> {
        self.get(RecordKey::Symbol(symbol))
    }

    /// The uses of a symbol.
    pub fn references(&self, symbol: GlobalId) -> Vec<Reference> {
        self.get(RecordKey::References(symbol)).unwrap_or_default()
    }

    /// The name is unqualified.
    pub fn symbols_named(&self, name: &str) -> Vec<GlobalId> {
        self.get(RecordKey::Name(name)).unwrap_or_default()
    }

    /// Every unit, in order of number.
    pub fn units(&self) -> impl Iterator<Item = UnitRecord> {
        (0..).map_while(|page| self.get::<Vec<UnitRecord>>(RecordKey::Units(page))).flatten()
    }

    /// The stamp that the compilation database had when its units were read. `None` for a table without one.
    pub fn database_stamp(&self) -> Option<Stamp> {
        self.get(RecordKey::DatabaseStamp).map(Stamp)
    }

    fn get<T: DeserializeOwned>(&self, key: RecordKey) -> Option<T> {
        postcard::from_bytes(&(self.record)(key.hash())?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_past_the_last_offset_does_not_wrap() {
        let page = encode(&vec![Mention { offset: u32::MAX - 1, length: 9, symbol: GlobalId(0) }]);
        let table = FactTable::new(|_| Some(page.clone()));
        assert_eq!([0, u32::MAX].map(|offset| table.mentions_at(Place { file: 0, offset }).len()), [0, 1]);
    }
}
