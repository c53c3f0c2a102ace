//! The headers that a file is sure to read before any text of its own, found without a preprocessor.
//!
//! Only the run of `#include` lines at the top of a file counts, and within it only guarded headers. Whatever is
//! found can thus be read ahead of the unit, and is skipped when the unit asks for it.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::directives::{directive, first_name, included_name, names};
use super::flags::Flags;
use super::mounts::resolved;

/// A guess at the bytes behind a header in the system's folders, which are not searched here.
const SYSTEM_HEADER_SIZE: usize = 30_000;

/// The most that an include outside the leading run adds to a header's size. A large generated file is read a section
/// at a time.
const MAX_SECTION_SIZE: usize = 1 << 20;

/// An index into [`IncludeScanner::headers`].
pub type HeaderId = usize;

#[derive(Default)]
pub struct Header {
    /// What follows `#include` to read it from anywhere.
    pub spelling: String,
    /// `None` for a system header.
    pub file: Option<PathBuf>,
    /// Roughly the bytes that clang reads for it, apart from its leading headers.
    pub size: usize,
    pub defined_macros: Vec<String>,
    /// The names in its conditions.
    pub tested_macros: Vec<String>,
    is_guarded: bool,
    includes: Vec<HeaderId>,
}

/// Serves units that have the same flags.
pub struct IncludeScanner<'a> {
    flags: &'a Flags,
    pub headers: Vec<Header>,
    by_spelling: HashMap<String, HeaderId>,
}

impl<'a> IncludeScanner<'a> {
    pub fn new(flags: &'a Flags) -> Self {
        IncludeScanner { flags, headers: Vec::new(), by_spelling: HashMap::default() }
    }

    /// The unit's leading headers and theirs, in the order in which they are first read.
    pub fn headers_of(&mut self, unit: &Path) -> Vec<HeaderId> {
        let mut pending = self.scan(unit).includes;
        pending.reverse();
        let (mut order, mut seen) = (Vec::new(), HashSet::default());
        while let Some(header) = pending.pop() {
            if seen.insert(header) {
                order.push(header);
                pending.extend(self.headers[header].includes.iter().rev());
            }
        }
        order
    }

    fn scan(&mut self, file: &Path) -> Header {
        let bytes = if file.is_file() { fs::read(file).unwrap_or_default() } else { Vec::new() };
        let text = String::from_utf8_lossy(&bytes);
        let mut top = CodeLines(text.trim_start_matches('\u{feff}')).map(directive).peekable();
        let guard = top.next_if(|line| matches!(line, Some(("ifndef", _) | ("pragma", "once")))).flatten();
        let is_guarded = match guard {
            Some(("ifndef", name)) => matches!(top.next(), Some(Some(("define", rest))) if first_name(rest) == name),
            other => other.is_some(),
        };
        let mut header = Header { size: bytes.len(), is_guarded, ..Header::default() };
        if is_guarded || guard.is_none() {
            header.includes = top.map_while(|line| self.guarded_include(file, line?)).collect();
        }
        let directives = text.lines().filter_map(directive);
        let later_includes = directives.clone().filter_map(included_name).skip(header.includes.len());
        let later_files =
            later_includes.filter_map(|(name, is_angled)| self.find(file, name, is_angled)?.metadata().ok());
        header.size += later_files.map(|it| MAX_SECTION_SIZE.min(it.len() as usize)).sum::<usize>();
        for (keyword, rest) in directives {
            match keyword {
                "define" | "undef" => header.defined_macros.push(first_name(rest).to_owned()),
                "if" | "ifdef" | "ifndef" | "elif" => header.tested_macros.extend(names(rest).map(String::from)),
                _ => {}
            }
        }
        header
    }

    fn find(&self, includer: &Path, name: &str, is_angled: bool) -> Option<PathBuf> {
        self.flags.candidates(includer, name, is_angled).into_iter().find(|file| file.is_file())
    }

    fn guarded_include(&mut self, includer: &Path, directive: (&str, &str)) -> Option<HeaderId> {
        let (name, is_angled) = included_name(directive)?;
        let found = self.find(includer, name, is_angled);
        let spelling = match &found {
            Some(file) => format!("\"{}\"", resolved(file).to_str()?),
            None if is_angled => format!("<{name}>"),
            None => return None,
        };
        let id = *self.by_spelling.entry(spelling.clone()).or_insert(self.headers.len());
        if id == self.headers.len() {
            // It has its place before it is scanned, so that a cycle of includes ends.
            self.headers.push(Header { spelling, size: SYSTEM_HEADER_SIZE, is_guarded: true, ..Header::default() });
            if let Some(file) = found {
                let scanned = self.scan(&file);
                let spelling = std::mem::take(&mut self.headers[id].spelling);
                self.headers[id] = Header { spelling, file: Some(file), ..scanned };
            }
        }
        self.headers[id].is_guarded.then_some(id)
    }
}

/// The lines of a text from their first code, without those that are blank or all comment.
struct CodeLines<'a>(&'a str);

impl<'a> Iterator for CodeLines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let text = self.0.trim_start();
            if let Some(comment) = text.strip_prefix("/*") {
                self.0 = comment.split_once("*/")?.1;
                continue;
            }
            let line;
            (line, self.0) = text.split_once('\n')?;
            if !line.starts_with("//") {
                return Some(line);
            }
        }
    }
}
