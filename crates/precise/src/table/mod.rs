//! A project's facts, merged into small records, so that a question reads only a few of them.
//!
//! A record is the postcard encoding of its value, under the first 8 bytes of the BLAKE3 of the encoded [`VERSION`]
//! and key. A table of another version thus has no record that can be found.
//!
//! ```text
//! Path(path)         the file's number; files are numbered from 0
//! File(number)       a `File`
//! Page(number, n)    the `Mention`s that touch the file's nth 8 KiB, in order
//! Symbol(id)         an `Entity`
//! References(id)     its `Reference`s, in order
//! Name(name)         the ids of the symbols so called, less locals and parameters
//! Headers            the `Headers`
//! ```
//!
//! Positions are byte offsets in the text that the caller showed the [`Builder`], and hold for no other.

mod builder;

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use symtrail_outline::Kind;

pub use builder::{Builder, Text};

use crate::{RelationKind, SymbolId};

/// Raise it whenever the records change, in form or in meaning.
pub const VERSION: u32 = 2;

const PAGE_BYTES: u32 = 8 << 10;

#[derive(Serialize)]
enum Key<'a> {
    Path(&'a str),
    File(FileNumber),
    Page(FileNumber, u32),
    Symbol(SymbolId),
    References(SymbolId),
    Name(&'a str),
    Headers,
}

impl Key<'_> {
    fn hash(&self) -> u64 {
        u64::from_le_bytes(digest(blake3::hash(&encode(&(VERSION, self))).as_bytes()))
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data can always be encoded")
}

pub type FileNumber = u32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub path: String,
    /// The [`Text::version`] that its positions belong to.
    pub version: [u8; 32],
    /// The line of each `#include`, and the path that it leads to.
    pub includes: Vec<(Range<u32>, String)>,
    /// The parts that the preprocessor skipped in every unit.
    pub skipped: Vec<Range<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: FileNumber,
    pub offset: u32,
}

/// A symbol's name in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mention {
    pub offset: u32,
    pub length: u32,
    pub symbol: SymbolId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reference {
    pub place: Place,
    pub is_call: bool,
}

/// All that is known of a symbol, but for its references.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity {
    pub name: String,
    pub kind: Kind,
    pub scope: String,
    /// Whether only one function can name it.
    pub is_local: bool,
    pub definitions: Vec<Place>,
    pub declarations: Vec<Place>,
    /// What it calls, each at its first call.
    pub callees: Vec<(SymbolId, Place)>,
    pub heirs: Vec<Heir>,
}

/// A symbol that directly derives from another, or overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heir {
    pub symbol: SymbolId,
    pub relation: RelationKind,
    pub stated_in: FileNumber,
}

/// The version of each file that units include, short enough to read at once: pairs of 8 bytes of a path's BLAKE3 and
/// 8 of its version, in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Headers(Vec<(Digest, Digest)>);

type Digest = [u8; 8];

impl Headers {
    pub fn new<'a>(versions: impl IntoIterator<Item = (&'a str, &'a [u8; 32])>) -> Headers {
        let pair = |(path, version): (&str, _)| (digest(blake3::hash(path.as_bytes()).as_bytes()), digest(version));
        let mut pairs: Vec<_> = versions.into_iter().map(pair).collect();
        pairs.sort_unstable();
        Headers(pairs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it is a header that has gone or has another version now. `version` is called only for a header.
    pub fn has_changed(&self, path: &[u8], version: impl FnOnce() -> Option<[u8; 32]>) -> bool {
        let found = self.0.binary_search_by_key(&digest(blake3::hash(path).as_bytes()), |pair| pair.0);
        found.is_ok_and(|at| version().is_none_or(|version| digest(&version) != self.0[at].1))
    }
}

fn digest(hash: &[u8; 32]) -> Digest {
    std::array::from_fn(|at| hash[at])
}

/// Reads the records that a [`Builder`] made.
pub struct Table<'a> {
    record: Box<dyn Fn(u64) -> Option<Vec<u8>> + 'a>,
}

impl<'a> Table<'a> {
    pub fn new(record: impl Fn(u64) -> Option<Vec<u8>> + 'a) -> Table<'a> {
        Table { record: Box::new(record) }
    }

    pub fn file_number(&self, path: &str) -> Option<FileNumber> {
        self.get(Key::Path(path))
    }

    pub fn file(&self, number: FileNumber) -> Option<File> {
        self.get(Key::File(number))
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        (0..).map_while(|number| self.file(number))
    }

    /// The names that hold the byte at `place`.
    pub fn mentions_at(&self, place: Place) -> Vec<Mention> {
        let mut page: Vec<Mention> = self.get(Key::Page(place.file, place.offset / PAGE_BYTES)).unwrap_or_default();
        page.retain(|mention| place.offset.checked_sub(mention.offset).is_some_and(|into| into < mention.length));
        page
    }

    pub fn entity(&self, symbol: SymbolId) -> Option<Entity> {
        self.get(Key::Symbol(symbol))
    }

    pub fn references(&self, symbol: SymbolId) -> Vec<Reference> {
        self.get(Key::References(symbol)).unwrap_or_default()
    }

    /// The name is unqualified.
    pub fn symbols_named(&self, name: &str) -> Vec<SymbolId> {
        self.get(Key::Name(name)).unwrap_or_default()
    }

    pub fn headers(&self) -> Headers {
        self.get(Key::Headers).unwrap_or_default()
    }

    fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        postcard::from_bytes(&(self.record)(key.hash())?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_past_the_last_offset_does_not_wrap() {
        let page = encode(&vec![Mention { offset: u32::MAX - 1, length: 9, symbol: SymbolId(0) }]);
        let table = Table::new(|_| Some(page.clone()));
        assert_eq!([0, u32::MAX].map(|offset| table.mentions_at(Place { file: 0, offset }).len()), [0, 1]);
    }
}
