//! The files of a unit as the project sees them: their paths, and positions in their text.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::api::ClangFile;
use crate::clang::mounts::Mounts;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Paths<'a> {
    mounts: &'a Mounts,
    directory: &'a Path,
    scratch: &'a Path,
    known: HashMap<ClangFile, Option<String>>,
}

impl<'a> Paths<'a> {
    pub fn new(mounts: &'a Mounts, directory: &'a Path, scratch: &'a Path) -> Self {
        Paths { mounts, directory, scratch, known: HashMap::default() }
    }

    /// `None` for the preamble's own text, which is gone after the run.
    pub fn on_disk(&self, file: ClangFile) -> Option<PathBuf> {
        Some(self.directory.join(file.name())).filter(|path| !path.starts_with(self.scratch))
    }

    pub fn in_project(&mut self, file: ClangFile) -> Option<&str> {
        if !self.known.contains_key(&file) {
            self.known.insert(file, self.on_disk(file).and_then(|path| self.mounts.project_path(&path)));
        }
        self.known[&file].as_deref()
    }
}

/// Counts lines and columns as the index does, which is not quite as clang does.
pub struct SourceLines<'a> {
    bytes: &'a [u8],
    line_starts: Vec<usize>,
    is_utf8: bool,
}

impl<'a> SourceLines<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let line_end = if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' };
        let first = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let line_starts = [first].into_iter().chain(memchr::memchr_iter(line_end, bytes).map(|at| at + 1)).collect();
        SourceLines { bytes, line_starts, is_utf8: str::from_utf8(bytes).is_ok() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset as usize).max(1) as u32
    }

    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let line = self.line(offset);
        let before = self.bytes.get(self.line_starts[line as usize - 1]..offset as usize).unwrap_or_default();
        let width = if self.is_utf8 { before.len() } else { String::from_utf8_lossy(before).len() };
        (line, width as u32 + 1)
    }

    /// The length of the word at the offset, if there is one.
    pub fn word_length(&self, offset: u32) -> Option<u32> {
        let length = self.from(offset).iter().take_while(|&&byte| is_word_byte(byte)).count();
        (length > 0).then_some(length as u32)
    }

    /// The length of the name, if it is what stands at the offset. Clang also reports what the source only implies,
    /// such as a conversion, at the position of something else.
    pub fn spelled_length(&self, offset: u32, name: &str) -> Option<u32> {
        let text = self.from(offset);
        let stands_whole = |word: &&str| {
            text.strip_prefix(word.as_bytes()).is_some_and(|rest| !rest.first().is_some_and(|&it| is_word_byte(it)))
        };
        let spelling = Some(name).filter(stands_whole).or_else(|| {
            let sign = name.strip_prefix("operator").filter(|sign| sign.starts_with(|c| !is_word_byte(c as u8)))?;
            Some("operator").filter(stands_whole).or(text.starts_with(sign.as_bytes()).then_some(sign))
        });
        spelling.map(|spelling| spelling.len() as u32)
    }

    fn from(&self, offset: u32) -> &[u8] {
        self.bytes.get(offset as usize..).unwrap_or_default()
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}
