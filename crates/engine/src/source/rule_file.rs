//! Reads the small files that hold git's rules, and matches their patterns.

use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

use super::absence::is_gone;
use crate::error::Result;

const MAX_BYTES: u64 = 16 << 20;

/// Why git's rules are not known, in words that name the file.
pub type RuleError = String;

/// Whether a symbolic link counts. git follows those in its own folders, and none in a work tree.
#[derive(Clone, Copy)]
pub enum SymlinkPolicy {
    Followed,
    Skipped,
}

/// The error for a rule file that exists and cannot be used.
pub fn unreadable(path: &Path, cause: impl Display) -> RuleError {
    format!("cannot read {}: {cause}", path.display())
}

/// `None` if there is no regular file at `path`. A pipe or a device is never opened.
pub fn read(path: &Path, links: SymlinkPolicy) -> Result<Option<Vec<u8>>, RuleError> {
    let read = || {
        let metadata = match links {
            SymlinkPolicy::Followed => fs::metadata(path),
            SymlinkPolicy::Skipped => fs::symlink_metadata(path),
        }?;
        if !metadata.is_file() {
            return Ok(None);
        }
        if metadata.len() > MAX_BYTES {
            return Err(io::Error::other(format!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        fs::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    };
    read().or_else(|error| if is_gone(&error) { Ok(None) } else { Err(unreadable(path, error)) })
}

/// The lines of an ignore or attributes file, each ending in LF or CRLF.
///
/// git finds no rules in a file saved as UTF-16 or with CR line ends. Its author still meant them, so they count here.
pub fn lines(bytes: &[u8]) -> Vec<u8> {
    let mut text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => bytes[mark..].to_vec(),
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().into_bytes(),
        // Patterns are bytes, as file names are.
        None => bytes.to_vec(),
    };
    if !text.contains(&b'\n') {
        text = text.replace("\r", "\n");
    }
    // As in git, this makes a CR at the very end part of a line end.
    text.push(b'\n');
    text
}

/// The patterns of one file, each with what it says of the paths that it matches.
pub struct Patterns<T>(pub Vec<(Pattern, T)>);

impl<T: Copy> Patterns<T> {
    /// What the last pattern that matches says. `path` starts from the folder of the patterns' file.
    pub fn last_match(&self, path: &[u8], is_folder: bool, case: Case) -> Option<T> {
        if self.0.is_empty() {
            return None;
        }
        let name_at = path.rfind_byte(b'/').map(|slash| slash + 1);
        let matches = |pattern: &Pattern| {
            pattern.matches_repo_relative_path(
                path.into(),
                name_at,
                Some(is_folder),
                case,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        self.0.iter().rfind(|(pattern, _)| matches(pattern)).map(|(_, value)| *value)
    }
}

/// A pattern's value is whether it ignores what it matches.
pub type IgnoreFile = Patterns<bool>;

impl IgnoreFile {
    /// Parses the content of the ignore file at `path`, if there is one.
    pub fn parse(path: &Path, bytes: Option<Vec<u8>>) -> Result<IgnoreFile, RuleError> {
        let text = lines(&bytes.unwrap_or_default());
        // PowerShell's `>>` appends UTF-16 to any file, and nothing marks where that begins.
        if text.contains(&0) {
            return Err(unreadable(path, "it holds NUL bytes; save it as UTF-8"));
        }
        let patterns = gix_ignore::parse(&text, false).map(|(pattern, ..)| (!pattern.is_negative(), pattern));
        Ok(Patterns(patterns.map(|(ignores, pattern)| (pattern, ignores)).collect()))
    }
}
