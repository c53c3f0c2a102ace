use std::io;
use std::path::{Path, PathBuf};

/// The result of an operation on the index.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the index cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is corrupt or missing, and `symtrail index` can rebuild it.
    #[error("the index is damaged ({0}); run `symtrail index` to repair it")]
    Damaged(#[from] Damage),
    /// Both copies of the settings are corrupt or missing, which no repair can mend.
    #[error("the index's settings cannot be read ({0}); delete the index folder and add its projects again")]
    SettingsLost(Damage),
    /// A newer release wrote the index.
    #[error(
        "{} has format {found}, written by a newer symtrail; this one reads format {}",
        path.display(),
        crate::FORMAT_VERSION
    )]
    NewerFormat {
        /// The file that has the newer format.
        path: PathBuf,
        /// Its format version.
        found: u32,
    },
    /// The system refused to read or write a file.
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// The index folder holds someone else's file under a name that the index uses.
    #[error("{} is not part of an index; name another folder for the index", .0.display())]
    Foreign(PathBuf),
    /// The caller asked the work to stop.
    #[error("interrupted")]
    Interrupted,
}

/// Corruption in one file of the index.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}: {fault}")]
pub struct Damage {
    /// The file's name.
    pub file: String,
    /// What is wrong with it.
    pub fault: String,
}

impl Damage {
    pub(crate) fn new(file: &str, fault: impl Into<String>) -> Damage {
        Damage { file: file.to_owned(), fault: fault.into() }
    }
}

/// Adds the path to an I/O error.
pub(crate) trait WithPath<T> {
    fn with_path(self, path: &Path) -> Result<T>;
}

impl<T> WithPath<T> for io::Result<T> {
    fn with_path(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}
