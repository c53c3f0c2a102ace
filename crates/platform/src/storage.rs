//! Files of the index. A mapped file is never rewritten or replaced, since Windows forbids it and Unix
//! would fault: new data goes under a new name, and only small unmapped files are swapped.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use memmap2::Mmap as Mapped;

/// Maps a file read-only. Nothing may write to the file afterwards.
pub fn map(file: &File) -> io::Result<Mapped> {
    // SAFETY: index files are complete before anything names them, and are never written again.
    unsafe { Mapped::map(file) }
}

/// Asks Linux to read what the page cache lacks of a mapping in huge pages, one at a time. Later processes then map it in
/// a few faults, and not in thousands. It reads more than is needed, so it suits only a file that will stay in the cache.
pub fn read_in_huge_pages(mapped: &Mapped) {
    #[cfg(target_os = "linux")]
    if has_huge_read_ahead() {
        let _ = mapped.advise(memmap2::Advice::HugePage).and_then(|()| mapped.advise(memmap2::Advice::Random));
    }
    #[cfg(not(target_os = "linux"))]
    let _ = mapped;
}

/// An older kernel takes the same advice, and then reads one small page at a time. With larger pages, a huge one is too big.
#[cfg(target_os = "linux")]
fn has_huge_read_ahead() -> bool {
    let major = rustix::system::uname().release().to_string_lossy().split('.').next().and_then(|it| it.parse().ok());
    major >= Some(6u32) && rustix::param::page_size() == 4096
}

/// Takes the pages of a mapping's first `len` bytes out of the process's memory. They come back when they are read.
pub fn release(mapped: &Mapped, len: usize) {
    #[cfg(unix)]
    // SAFETY: the mapping is shared and never written, so each page reads the same afterwards.
    let _ = unsafe { mapped.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, 0, len.min(mapped.len())) };
    #[cfg(not(unix))]
    let _ = (mapped, len);
}

/// Asks the system to start reading the first `len` bytes of a file, so that the disk works while the caller does.
pub fn read_ahead(file: &File, len: u64) {
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fadvise(file, 0, std::num::NonZero::new(len), rustix::fs::Advice::WillNeed);
    #[cfg(not(target_os = "linux"))]
    let _ = (file, len);
}

/// Removes a file that readers may still have mapped. Windows refuses while they do, so a later call must try again.
pub fn remove_mapped(path: &Path) {
    let _ = fs::remove_file(path);
}

/// Replaces the file's content atomically and durably. The caller holds a lock that covers `path`.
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

/// The temporary file that [`replace`] writes and then renames. A writer that dies leaves it behind.
pub fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("new")
}

/// Flushes a folder's entries to disk, so that they survive a crash. Windows has no such call, and needs none.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

/// Creates a folder that only its owner may enter, as an index holds source text. An existing one keeps its
/// permissions.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
