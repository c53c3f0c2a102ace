//! Reads folders through their descriptors, with `openat` and its relatives.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, Stat};

use crate::{FileKind, Metadata};

const READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC);

/// An open folder. Names are looked up in it directly, which is quick and cannot be diverted by a link in its path.
#[derive(Debug)]
pub struct Folder(pub(crate) OwnedFd);

impl Folder {
    /// Opens a folder. Unlike the names below it, `path` itself may be a link.
    pub fn open(path: &Path) -> io::Result<Folder> {
        Ok(Folder(fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())?))
    }

    /// Opens a folder in this one, and fails if `name` is a link.
    pub fn subfolder(&self, name: &[u8]) -> io::Result<Folder> {
        Ok(Folder(fs::openat(&self.0, name, READ | OFlags::DIRECTORY | OFlags::NOFOLLOW, Mode::empty())?))
    }

    /// This folder's own metadata.
    pub fn metadata(&self) -> io::Result<Metadata> {
        Ok(metadata(&fs::fstat(&self.0)?))
    }

    /// The metadata of one entry. For a link, it describes the link and not its target.
    pub fn metadata_of(&self, name: &[u8]) -> io::Result<Metadata> {
        Ok(metadata(&fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?))
    }

    /// The names of the entries, in no particular order.
    pub fn names(&self) -> io::Result<Vec<Vec<u8>>> {
        let mut names = Vec::new();
        for entry in fs::Dir::read_from(&self.0)? {
            match entry?.file_name().to_bytes() {
                b"." | b".." => {}
                name => names.push(name.to_vec()),
            }
        }
        Ok(names)
    }

    /// The path that a link holds.
    pub fn link_target(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(fs::readlinkat(&self.0, name, Vec::new())?.into_bytes())
    }

    /// Opens a regular file and refuses anything else. It does not block if a pipe has taken the file's place.
    pub fn open_file(&self, name: &[u8]) -> io::Result<(File, Metadata)> {
        let flags = READ | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
        let file = fs::openat(&self.0, name, flags, Mode::empty())?;
        let metadata = metadata(&fs::fstat(&file)?);
        if metadata.kind != FileKind::File {
            return Err(io::Error::other("not a regular file"));
        }
        Ok((file.into(), metadata))
    }
}

impl Metadata {
    /// Reads the metadata at `path`, and follows links.
    pub fn of(path: &Path) -> io::Result<Metadata> {
        Ok(metadata(&fs::stat(path)?))
    }
}

// The types of these fields differ between systems.
#[allow(clippy::unnecessary_cast)]
fn metadata(stat: &Stat) -> Metadata {
    Metadata {
        kind: match FileType::from_raw_mode(stat.st_mode as _) {
            FileType::RegularFile => FileKind::File,
            FileType::Directory => FileKind::Folder,
            FileType::Symlink => FileKind::Link,
            _ => FileKind::Special,
        },
        size: stat.st_size as u64,
        modified: stat.st_mtime as i128 * 1_000_000_000 + stat.st_mtime_nsec as i128,
        changed: stat.st_ctime as i128 * 1_000_000_000 + stat.st_ctime_nsec as i128,
        inode: stat.st_ino as u64,
        device: stat.st_dev as u64,
        has_other_names: stat.st_nlink > 1,
    }
}
