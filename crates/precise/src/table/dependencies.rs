//! Records the units that facts came from, and the files that each unit depends on.
//!
//! A unit is a translation unit that clang parsed, or a document of a SCIP index. `freshness` compares these records
//! with the disk.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use symtrail_platform::{Metadata, Stamp};

use crate::ContentHash;

/// How many units are kept to vouch for one way of reading a header. A query may have to check them all, and the only
/// cost of keeping few is that the header's facts are withheld while all of those are out of date.
const MAX_READERS: usize = 8;

/// A unit's position among all the units of a table.
pub type UnitNumber = u32;

/// An input's position among all the inputs of a table.
pub type InputNumber = u32;

/// One unit, and what must stay the same for its facts to hold.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitRecord {
    /// Its path in the project, or several in a unity build.
    pub sources: Vec<String>,
    /// For a unit of a compilation database, the key that its command had.
    pub command: Option<[u8; 32]>,
    pub(super) inputs: Vec<InputNumber>,
    /// The units whose own inputs count for this one too.
    pub(super) imports: Vec<UnitNumber>,
}

/// What a unit found at a path on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expected {
    /// A file with these bytes, or no readable file.
    Content(Option<ContentHash>),
    /// Only whether something was there, as at a place where a header was looked for.
    Exists(bool),
    /// A version that had already been replaced when the table was made.
    Outdated,
}

/// A path that units depend on.
#[derive(Serialize, Deserialize)]
pub(super) struct InputRecord {
    pub path: PathBuf,
    pub expected: Expected,
    /// While [`InputRecord::stamped_path`] has this stamp, the input is as expected and need not be examined.
    pub stamp: u64,
}

impl InputRecord {
    /// A folder's stamp changes whenever a file comes or goes, so one stamp serves all the lookups in it.
    pub fn stamped_path(&self) -> &Path {
        match self.expected {
            Expected::Content(Some(_)) => &self.path,
            _ => self.path.parent().unwrap_or(&self.path),
        }
    }

    /// Examines the path itself, without relying on the stamp.
    pub fn is_as_expected(&self) -> bool {
        match self.expected {
            Expected::Content(content) => content_on_disk(&self.path) == content,
            Expected::Exists(exists) => self.path.exists() == exists,
            Expected::Outdated => false,
        }
    }
}

/// Collects the units of a table. Units share most of their inputs, so each input is stored once.
#[derive(Default)]
pub struct Dependencies {
    pub(super) units: Vec<UnitRecord>,
    pub(super) inputs: Vec<InputRecord>,
    pub(super) readers: HashMap<String, Vec<Vec<UnitNumber>>>,
    pub(super) database_stamp: Option<u64>,
    numbers: HashMap<(OsString, Expected), InputNumber>,
}

impl Dependencies {
    /// The number that the next unit will get.
    pub fn next_unit(&self) -> UnitNumber {
        self.units.len() as UnitNumber
    }

    /// Adds a unit, and stamps those of its inputs that are new.
    pub fn add_unit<'a>(
        &mut self,
        sources: Vec<String>,
        command: Option<[u8; 32]>,
        inputs: impl Iterator<Item = (&'a Path, Expected)>,
        imports: Vec<UnitNumber>,
    ) -> UnitNumber {
        let mut inputs: Vec<_> = inputs.map(|(path, expected)| self.number_of(path, expected)).collect();
        inputs.sort_unstable();
        inputs.dedup();
        self.units.push(UnitRecord { sources, command, inputs, imports });
        self.next_unit() - 1
    }

    /// Notes the units that read a file in one way, that is, with the same `#if` arms active.
    pub fn add_readers(&mut self, path: String, units: &[UnitNumber]) {
        let sample = units.iter().copied().step_by(units.len().div_ceil(MAX_READERS).max(1));
        self.readers.entry(path).or_default().push(sample.collect());
    }

    /// Whether some unit has been noted as a reader of the file.
    pub fn has_readers(&self, path: &str) -> bool {
        self.readers.contains_key(path)
    }

    pub(crate) fn set_database_stamp(&mut self, stamp: Stamp) {
        self.database_stamp = Some(stamp.0);
    }

    fn number_of(&mut self, path: &Path, expected: Expected) -> InputNumber {
        *self.numbers.entry((path.into(), expected)).or_insert_with(|| {
            let mut input = InputRecord { path: path.to_owned(), expected, stamp: Stamp::UNTRUSTED.0 };
            // The stamp is taken first, so that a change during the comparison gives the path another.
            let stamp = trusted_stamp(input.stamped_path(), SystemTime::now());
            if input.is_as_expected() {
                input.stamp = stamp.0;
            }
            self.inputs.push(input);
            self.inputs.len() as InputNumber - 1
        })
    }
}

/// The path's stamp, or [`Stamp::UNTRUSTED`] if it is missing or changed too shortly before `now` to be relied on.
pub fn trusted_stamp(path: &Path, now: SystemTime) -> Stamp {
    Metadata::of(path).map_or(Stamp::UNTRUSTED, |metadata| metadata.stamp_seen_at(now))
}

/// `None` unless the path leads to a readable, ordinary file.
pub fn content_on_disk(file: &Path) -> Option<ContentHash> {
    let bytes = file.is_file().then(|| fs::read(file).ok())??;
    Some(blake3::hash(&bytes).into())
}
