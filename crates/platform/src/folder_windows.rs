//! Reads folders by path, and checks at each step that it follows no link.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FileBasicInfo,
    GetFileInformationByHandleEx,
};

use crate::{FileKind, Metadata, join_relative, os_bytes};

/// Windows counts in steps of 100 ns from 1601.
const STEPS_BEFORE_1970: i128 = 116_444_736_000_000_000;

/// A folder that was reached through no link or junction.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Opens a folder. Unlike the names below it, `path` itself may be a link.
    pub fn open(path: &Path) -> io::Result<Folder> {
        Folder::checked(path.to_owned(), Metadata::of(path)?)
    }

    /// Opens a folder in this one, and fails if `name` is a link.
    pub fn subfolder(&self, name: &[u8]) -> io::Result<Folder> {
        if name == b"." {
            return Ok(Folder(self.0.clone()));
        }
        Folder::checked(join_relative(&self.0, name), self.metadata_of(name)?)
    }

    fn checked(path: PathBuf, metadata: Metadata) -> io::Result<Folder> {
        if metadata.kind == FileKind::Folder { Ok(Folder(path)) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }

    /// This folder's own metadata.
    pub fn metadata(&self) -> io::Result<Metadata> {
        Metadata::of(&self.0)
    }

    /// The metadata of one entry. For a link, it describes the link and not its target.
    pub fn metadata_of(&self, name: &[u8]) -> io::Result<Metadata> {
        metadata(&open_attributes(&join_relative(&self.0, name), FILE_FLAG_OPEN_REPARSE_POINT)?)
    }

    /// The names of the entries, in no particular order.
    pub fn names(&self) -> io::Result<Vec<Vec<u8>>> {
        fs::read_dir(&self.0)?.map(|entry| Ok(os_bytes(&entry?.file_name()).into_owned())).collect()
    }

    /// The path that a link holds.
    pub fn link_target(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(os_bytes(fs::read_link(join_relative(&self.0, name))?.as_os_str()).into_owned())
    }

    /// Opens a regular file and refuses anything else.
    pub fn open_file(&self, name: &[u8]) -> io::Result<(File, Metadata)> {
        let metadata = self.metadata_of(name)?;
        if metadata.kind != FileKind::File {
            return Err(io::Error::other("not a regular file"));
        }
        Ok((File::open(join_relative(&self.0, name))?, metadata))
    }
}

impl Metadata {
    /// Reads the metadata at `path`, and follows links.
    pub fn of(path: &Path) -> io::Result<Metadata> {
        metadata(&open_attributes(path, 0)?)
    }
}

fn open_attributes(path: &Path, flags: u32) -> io::Result<File> {
    OpenOptions::new().access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | flags).open(path)
}

fn metadata(file: &File) -> io::Result<Metadata> {
    // The standard library does not give the change time.
    let mut times = FILE_BASIC_INFO::default();
    let size = size_of::<FILE_BASIC_INFO>() as u32;
    // SAFETY: the handle is open, and the buffer has the type and size that `FileBasicInfo` asks for.
    if unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size) } == 0
    {
        return Err(io::Error::last_os_error());
    }
    let nanos = |steps: i64| (i128::from(steps) - STEPS_BEFORE_1970) * 100;
    let standard = file.metadata()?;
    let kind = match standard.file_type() {
        kind if kind.is_symlink() => FileKind::Link,
        kind if kind.is_dir() => FileKind::Folder,
        _ => FileKind::File,
    };
    let (modified, changed) = (nanos(times.LastWriteTime), nanos(times.ChangeTime));
    Ok(Metadata {
        kind,
        size: standard.len(),
        modified,
        changed,
        inode: times.CreationTime as u64,
        device: 0,
        has_other_names: false,
    })
}
