//! Facts from a [SCIP](https://github.com/scip-code/scip) index.
//!
//! An index seldom says which version of a file it describes. So each document is laid over the file's text, and
//! gives facts only if it fits: `document` says what that takes.

mod document;
mod ranges;
mod symbols;

use std::path::{Path, PathBuf};

use protobuf::Message;
use symtrail_outline::Outline;

use crate::{ContentHash, FileFacts};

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
}

pub struct Index(scip::types::Index);

/// One file's part of an index.
#[derive(Clone, Copy)]
pub struct Document<'a>(&'a scip::types::Document);

/// A file of the project, as it is now.
pub struct Source<'a> {
    pub path: &'a str,
    pub content: ContentHash,
    /// With LF line ends and no byte-order mark.
    pub text: &'a str,
    /// Supplies the kinds and extents that an indexer leaves out.
    pub outline: &'a Outline,
    pub scope_separator: &'a str,
}

impl IndexFile {
    /// The path is only for messages.
    pub fn new(path: PathBuf, bytes: Vec<u8>) -> IndexFile {
        IndexFile { path, bytes }
    }

    pub fn read(path: &Path) -> Result<IndexFile, Error> {
        let fault = |reason: String| Error { path: path.to_owned(), reason };
        // Opening a pipe would wait for ever.
        if path.exists() && !path.is_file() {
            return Err(fault("it is not a file".to_owned()));
        }
        Ok(IndexFile::new(path.to_owned(), std::fs::read(path).map_err(|error| fault(error.to_string()))?))
    }

    pub fn hash(&self) -> ContentHash {
        blake3::hash(&self.bytes).into()
    }

    pub fn decode(self) -> Result<Index, Error> {
        let fault = |reason: String| Error { path: self.path.clone(), reason };
        let index = scip::types::Index::parse_from_bytes(&self.bytes)
            .map_err(|error| fault(format!("it is malformed or cut short ({error})")))?;
        if index.metadata.is_none() && index.documents.is_empty() {
            return Err(fault("it has neither metadata nor documents".to_owned()));
        }
        match index.documents.iter().find(|it| it.occurrences.iter().any(|it| ranges::of_name(it).is_none())) {
            Some(document) => Err(fault(format!("a range in {} is malformed", document.relative_path))),
            None => Ok(Index(index)),
        }
    }
}

impl Index {
    /// The folder that its paths start from, on the machine that made it.
    pub fn root(&self) -> PathBuf {
        let uri = &self.0.metadata.project_root;
        let path = percent_encoding::percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
        let has_drive = path.get(2..3) == Some(":");
        path.strip_prefix('/').filter(|_| has_drive).unwrap_or(&path).into()
    }

    pub fn documents(&self) -> impl Iterator<Item = Document<'_>> {
        self.0.documents.iter().map(Document)
    }
}

impl Document<'_> {
    /// From [`Index::root`], with `/` between its parts.
    pub fn path(self) -> String {
        self.0.relative_path.replace('\\', "/").trim_start_matches("./").to_owned()
    }

    /// `None` if it describes another version of the file.
    pub fn facts(self, source: &Source) -> Option<FileFacts> {
        document::facts(self.0, source)
    }
}
