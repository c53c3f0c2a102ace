//! Facts from a [SCIP](https://github.com/scip-code/scip) index.
//!
//! An index seldom says which version of a file it describes. So each document is laid over the file's text, and
//! gives facts only if it fits: `document` says what that takes.

mod document;
mod layout;
mod ranges;
mod symbols;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashMap;
use protobuf::Message;
use symtrail_outline::Outline;

pub use self::layout::PathMapping;
use crate::{ContentHash, FileFacts, Role};

/// Why a SCIP index cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {} as a SCIP index: {reason}", path.display())]
pub struct Error {
    path: PathBuf,
    reason: String,
}

/// The bytes of an index, not yet decoded.
pub struct IndexFile {
    path: PathBuf,
    bytes: Vec<u8>,
    modified: Option<SystemTime>,
}

/// A decoded index.
pub struct Index {
    decoded: scip::types::Index,
    /// For each global symbol, the number of the document behind each of its definitions.
    definitions: HashMap<String, Vec<usize>>,
    has_relations: bool,
}

/// One file's part of an index.
#[derive(Clone, Copy)]
pub struct ScipDocument<'a> {
    decoded: &'a scip::types::Document,
    index: &'a Index,
}

/// A file of the project, as it is now.
pub struct CurrentFile<'a> {
    /// The file's path in the project.
    pub path: &'a str,
    /// The hash of its content.
    pub content: ContentHash,
    /// With LF line ends and no byte-order mark.
    pub text: &'a str,
    /// Whether the file starts with one on disk. Some indexers count it in the columns of the first line.
    pub has_byte_order_mark: bool,
    /// Supplies the kinds and extents that an indexer leaves out.
    pub outline: &'a Outline,
    /// What its language writes between a scope and a name.
    pub scope_separator: &'a str,
}

impl IndexFile {
    /// The path is only for messages.
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> IndexFile {
        IndexFile { path, bytes, modified: None }
    }

    /// Reads the file, and does not decode it yet.
    pub fn read(path: &Path) -> Result<IndexFile, Error> {
        let fault = |reason: String| Error { path: path.to_owned(), reason };
        // Opening a pipe would wait for ever.
        if path.exists() && !path.is_file() {
            return Err(fault("it is not a file".to_owned()));
        }
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
        let bytes = std::fs::read(path).map_err(|error| fault(error.to_string()))?;
        Ok(IndexFile { path: path.to_owned(), bytes, modified })
    }

    /// When the file was last written. `None` for a time before 1970, which no indexer gives it.
    pub fn modified(&self) -> Option<SystemTime> {
        self.modified.filter(|time| *time > SystemTime::UNIX_EPOCH)
    }

    /// The hash of its bytes.
    pub fn hash(&self) -> ContentHash {
        blake3::hash(&self.bytes).into()
    }

    /// Decodes all of it.
    pub fn decode(self) -> Result<Index, Error> {
        let fault = |reason: String| Error { path: self.path.clone(), reason };
        let index = scip::types::Index::parse_from_bytes(&self.bytes)
            .map_err(|error| fault(format!("it is malformed or cut short ({error})")))?;
        if index.metadata.is_none() && index.documents.is_empty() {
            return Err(fault("it has neither metadata nor documents".to_owned()));
        }
        match index.documents.iter().find(|it| it.occurrences.iter().any(|it| ranges::of_name(it).is_none())) {
            Some(document) => Err(fault(format!("a range in {} is malformed", document.relative_path))),
            None => Ok(Index::new(index)),
        }
    }
}

impl Index {
    fn new(decoded: scip::types::Index) -> Index {
        let mut definitions: HashMap<String, Vec<usize>> = HashMap::default();
        for (number, document) in decoded.documents.iter().enumerate() {
            let defining = document.occurrences.iter().filter(|it| document::role_of(it) != Role::Reference);
            let global = defining.filter(|it| !scip::symbol::is_local_symbol(&it.symbol));
            global.for_each(|it| definitions.entry(it.symbol.clone()).or_default().push(number));
        }
        let symbols = decoded.documents.iter().flat_map(|document| &document.symbols);
        let has_relations = symbols.flat_map(|symbol| &symbol.relationships).any(|it| it.is_implementation);
        Index { decoded, definitions, has_relations }
    }

    /// The folder that its paths start from, on the machine that made it.
    pub fn root(&self) -> PathBuf {
        let uri = &self.decoded.metadata.project_root;
        let path = percent_encoding::percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
        let has_drive = path.get(2..3) == Some(":");
        path.strip_prefix('/').filter(|_| has_drive).unwrap_or(&path).into()
    }

    /// What it says of each file.
    pub fn documents(&self) -> impl Iterator<Item = ScipDocument<'_>> {
        self.decoded.documents.iter().map(|decoded| ScipDocument { decoded, index: self })
    }

    /// Whether the symbol stands for several things. rust-analyzer gives one symbol to functions of the same name that
    /// are nested in different functions, or that lie in different binaries of a package.
    fn is_ambiguous(&self, symbol: &str) -> bool {
        symbol.starts_with("rust-analyzer ") && self.definitions.get(symbol).is_some_and(|all| all.len() > 1)
    }
}

impl<'a> ScipDocument<'a> {
    /// Its path from [`Index::root`], as the indexer wrote it. A [`PathMapping`] turns it into a path in the project.
    pub fn path(self) -> &'a str {
        &self.decoded.relative_path
    }

    /// Whether it holds a copy of the file, so that its version is beyond doubt.
    pub fn embeds_text(self) -> bool {
        !self.decoded.text.is_empty()
    }

    /// `None` if it describes another version of the file.
    pub fn facts(self, source: &CurrentFile) -> Option<FileFacts> {
        let facts = document::facts(self.decoded, source, &|symbol| self.index.is_ambiguous(symbol))?;
        Some(FileFacts { lacks_relations: !self.index.has_relations, ..facts })
    }

    /// The positions in [`Index::documents`] of those that define the modules which it mentions, and of those that
    /// define its other symbols.
    pub fn dependencies(self) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (mut modules, mut others) = (BTreeSet::new(), BTreeSet::new());
        let references = self.decoded.occurrences.iter().filter(|it| document::role_of(it) == Role::Reference);
        for symbol in references.map(|it| &it.symbol).filter(|symbol| !self.index.is_ambiguous(symbol)) {
            let documents = if symbols::is_module(symbol) { &mut modules } else { &mut others };
            documents.extend(self.index.definitions.get(symbol).into_iter().flatten());
        }
        (modules, others)
    }
}
