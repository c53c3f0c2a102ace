//! Files of the index. A mapped file is never rewritten or replaced, since Windows forbids it and Unix
//! would fault: new data goes under a new name, and only small unmapped files are swapped.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use memmap2::Mmap as Mapped;

pub fn map(file: &File) -> io::Result<Mapped> {
    // SAFETY: index files are complete before anything names them, and are never written again.
    unsafe { Mapped::map(file) }
}

/// Takes a mapping's pages out of the process's memory. They come back when they are read.
pub fn release(mapped: &Mapped) {
    #[cfg(unix)]
    // SAFETY: the mapping is shared and never written, so each page reads the same afterwards.
    let _ = unsafe { mapped.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    #[cfg(not(unix))]
    let _ = mapped;
}

/// Removes a file that readers may still have mapped. Windows refuses while they do, so a later call must try again.
pub fn remove_mapped(path: &Path) {
    let _ = fs::remove_file(path);
}

/// Gives `path` this content in one step that survives a crash. The caller holds a lock that covers `path`.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = draft_of(path);
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(content)?;
        file.sync_all()
    });
    if let Err(error) = written.and_then(|()| fs::rename(&draft, path)) {
        let _ = fs::remove_file(&draft);
        return Err(error);
    }
    path.parent().map_or(Ok(()), sync_folder)
}

/// Where [`replace`] writes first. A writer that dies leaves this behind.
pub fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("new")
}

/// Makes the names in a folder survive a crash. Windows has no such call, and needs none.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

/// An index holds source text, so only its owner may enter it. A folder that exists keeps its permissions.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
