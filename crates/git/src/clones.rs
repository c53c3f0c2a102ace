//! Clones that lack a part of their history: shallow ones lack old commits, and partial ones old blobs or trees.

use std::io::{ErrorKind, Read};

use bstr::ByteSlice;
use symtrail_platform::{Folder, os_bytes};

use crate::{Error, ObjectId, Renames, Repository, Result};

const MAX_SHALLOW_FILE_BYTES: u64 = 64 << 20;

/// The option that asks git for these renames.
pub(crate) fn rename_option(renames: Renames) -> &'static str {
    match renames {
        Renames::Similar => "--find-renames",
        Renames::Exact => "--find-renames=100%",
    }
}

impl Repository {
    /// The oldest commits of a shallow clone. Their parents are missing, so each seems to add every file.
    pub fn shallow_commits(&self) -> Result<Vec<ObjectId>> {
        // In an old checkout by Android's `repo`, the file is a link, which leads nowhere unless the clone is shallow.
        let path = match dunce::canonicalize(self.common_folder().join("shallow")) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            path => path?,
        };
        let (folder, name) = (path.parent().unwrap_or(&path), path.file_name().unwrap_or_default());
        let mut ids = Vec::new();
        Folder::open(folder)?.open_file(&os_bytes(name))?.0.take(MAX_SHALLOW_FILE_BYTES).read_to_end(&mut ids)?;
        Ok(ids.lines().filter_map(ObjectId::parse).collect())
    }

    /// In a partial clone, treats any failure of git as a missing object. git has many wordings for that, so the
    /// message is passed on and not matched.
    pub(crate) fn classify_error(&self, error: Error) -> Error {
        match error {
            Error::Exited(_, _, message) if self.is_partial_clone() => Error::NotFetched(message),
            error => error,
        }
    }

    /// git marks each pack that it fetched through a filter with a `.promisor` file.
    fn is_partial_clone(&self) -> bool {
        let mut files = self.common_folder().join("objects/pack").read_dir().into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|extension| extension == "promisor"))
    }
}
