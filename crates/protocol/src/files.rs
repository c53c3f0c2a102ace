//! Files and folders.

use serde::{Deserialize, Serialize};
use symtrail_lang::Language;

use crate::{Location, PastPath};

/// A file or folder, as it is now or as it once was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PathVersion {
    /// Where it is now, or would be.
    pub location: Location,
    /// `None` for the present.
    pub past: Option<PastPath>,
}

impl From<&Location> for PathVersion {
    fn from(location: &Location) -> PathVersion {
        PathVersion { location: location.clone(), past: None }
    }
}

/// What is at a path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PathContent {
    /// Folders first, then by name.
    Folder(Vec<FolderEntry>),
    /// A text file.
    Text(TextFile),
    /// Anything that has no text to show.
    Other(FolderEntry),
}

/// What an entry of a folder is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FolderEntryKind {
    /// A subfolder.
    Folder,
    /// A text file.
    Text,
    /// A file that is not text.
    Binary,
    /// A symbolic link.
    Link {
        /// What it points at.
        target: Vec<u8>,
    },
    /// A pipe, socket or device.
    Special,
    /// A file that could not be read, or is too big.
    Unread {
        /// Why not.
        reason: String,
    },
}

/// One entry of a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FolderEntry {
    /// Its name, which need not be UTF-8.
    pub name: Vec<u8>,
    /// What it is.
    pub kind: FolderEntryKind,
    /// Its size in bytes, and 0 for a folder.
    pub size: u64,
    /// In seconds since 1970.
    pub modified: i64,
    /// How many lines it has, if it is text and they were counted.
    pub lines: Option<u32>,
}

/// A text file with all of its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextFile {
    /// What a listing says of it.
    pub entry: FolderEntry,
    /// Its lines end in LF.
    pub text: String,
    /// The language that it is read as.
    pub language: Language,
    /// Whether some bytes are not valid in its encoding.
    pub has_invalid_bytes: bool,
}

/// A file's own bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RawFile {
    /// All of them.
    Whole(Vec<u8>),
    /// The index does not hold this file, which may be of any size. Read it with [`ReadRawPart`](crate::ReadRawPart).
    InParts {
        /// A short text that differs whenever the bytes do.
        version: String,
    },
}

/// What tells whether a copy of a file is still current.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileStat {
    /// What a listing says of the file.
    pub entry: FolderEntry,
    /// The time of its last change, or `None` if another version of the file could have the same timestamp.
    pub unchanged_since: Option<i64>,
}

/// How much a folder holds, with all below it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FolderTotals {
    /// How many files there are.
    pub files: usize,
    /// Their total size.
    pub bytes: u64,
    /// The lines of the text files.
    pub lines: u64,
    /// When the newest file was changed, in seconds since 1970.
    pub modified: Option<i64>,
}

/// The same file in another project of the same source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherRevision {
    /// The name of that project.
    pub project: String,
    /// Whether the text is known to be the same.
    pub is_identical: bool,
}
