//! What is stored for each unit: what it read, and where its facts are.
//!
//! A record is a [`ParsedUnit`] in postcard, compressed with lz4, after the 32 bytes of the compressed form's BLAKE3.
//! Its key hashes the format's version with the unit's file and flags, so an old record is simply not found.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{UnitKey, UnitStore};
use crate::ContentHash;
use crate::table::content_on_disk;

/// Raise it when records or chunks change in form, or the same source yields other facts.
const VERSION: u32 = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ParsedUnit {
    pub inputs: Vec<Input>,
    pub probes: Vec<IncludeProbe>,
    pub parts: Vec<FilePart>,
    pub first_error: Option<String>,
    /// The flags that libclang does not support, which the unit was parsed without.
    pub refused_flags: Vec<String>,
    /// The time limit, if the unit ran past it.
    pub stopped_after: Option<Duration>,
    /// Whether its worker was ended from outside, which says nothing about the unit.
    pub was_killed: bool,
}

/// A file whose change makes the record stale.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    pub file: PathBuf,
    /// `None` for a file that was looked for and not found.
    pub content: Option<ContentHash>,
}

/// A place where a header was looked for, or a folder on the way there. The record is stale if it comes or goes.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct IncludeProbe {
    pub path: PathBuf,
    pub exists: bool,
}

/// What one parse learned about one file of the project.
#[derive(Clone, Serialize, Deserialize)]
pub struct FilePart {
    pub path: String,
    pub content: ContentHash,
    pub chunk: UnitKey,
    pub bodies: BodyCoverage,
}

/// Tells apart the ways to read a file: a hash of its path, its content and the lines that conditions left out.
pub type ReadingHash = u64;

/// Clang skips the function bodies that it met in an earlier unit, so one unit's part may lean on another's.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum BodyCoverage {
    Parsed(ReadingHash),
    Skipped(ReadingHash),
    /// The file was not read. Its names came from macros that were expanded elsewhere.
    Unread,
}

impl Input {
    pub fn as_on_disk(file: &Path) -> Input {
        Input { file: file.to_owned(), content: content_on_disk(file) }
    }
}

/// Tells whether paths exist, and asks the disk once for each, however many units do.
#[derive(Default)]
pub struct Presence(HashMap<OsString, bool>);

impl Presence {
    pub fn exists(&mut self, path: &Path) -> bool {
        self.0.get(path.as_os_str()).copied().unwrap_or_else(|| *self.0.entry(path.into()).or_insert(path.exists()))
    }

    /// One absent folder stands for all that was looked for in it, which keeps records small.
    pub fn probe(&mut self, file: &Path) -> IncludeProbe {
        let absent = file.ancestors().take_while(|path| !path.as_os_str().is_empty() && !self.exists(path)).last();
        IncludeProbe { path: absent.unwrap_or(file).to_owned(), exists: absent.is_none() }
    }
}

impl ParsedUnit {
    pub fn load(store: &dyn UnitStore, key: &UnitKey) -> Option<ParsedUnit> {
        let bytes = store.get(key)?;
        let (checksum, packed) = bytes.split_first_chunk::<32>()?;
        (blake3::hash(packed) == *checksum).then(|| unpack(packed))?
    }

    pub fn save(&self, store: &dyn UnitStore, key: &UnitKey) -> io::Result<()> {
        let packed = pack(self);
        store.put(key, &[blake3::hash(&packed).as_bytes(), &packed[..]].concat())
    }

    /// Takes on what the unit's preamble read and found, as if the unit had done so itself.
    pub fn absorb(&mut self, preamble: &ParsedUnit) {
        self.inputs.extend_from_slice(&preamble.inputs);
        self.probes.extend_from_slice(&preamble.probes);
        self.parts.extend_from_slice(&preamble.parts);
    }
}

pub fn key_of(value: &impl Serialize) -> UnitKey {
    blake3::hash(&encode(&(VERSION, value))).into()
}

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    lz4_flex::block::compress_prepend_size(&encode(value))
}

pub fn unpack<T: for<'a> Deserialize<'a>>(packed: &[u8]) -> Option<T> {
    postcard::from_bytes(&lz4_flex::block::decompress_size_prepended(packed).ok()?).ok()
}

/// Only a path that is not UTF-8 fails to encode. Its holder then reads back as damaged.
fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}
