use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the index is damaged ({0}); run `symtrail index` to repair it")]
    Damaged(#[from] Damage),
    #[error("the index's settings cannot be read ({0}); delete the index folder and add its projects again")]
    SettingsLost(Damage),
    #[error(
        "{} has format {found}, written by a newer symtrail; this one reads format {}",
        path.display(),
        crate::FORMAT_VERSION
    )]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is not part of an index; name another folder for the index", .0.display())]
    Foreign(PathBuf),
    #[error("interrupted")]
    Interrupted,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}: {fault}")]
pub struct Damage {
    pub file: String,
    pub fault: String,
}

impl Damage {
    pub(crate) fn new(file: &str, fault: impl Into<String>) -> Damage {
        Damage { file: file.to_owned(), fault: fault.into() }
    }
}

pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}
