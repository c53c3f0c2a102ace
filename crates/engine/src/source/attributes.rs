//! The one git attribute that changes how a file is read: `working-tree-encoding`.
//!
//! git checks such a file out in the declared encoding, and stores it in commits as UTF-8.

use std::collections::HashMap;
use std::sync::Arc;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use gix_attributes::StateRef;
use gix_attributes::parse::{Iter, Kind};
use gix_ignore::glob::pattern::Case;

use super::rule_file::{Patterns, lines};
use crate::decode::DeclaredEncoding;

pub const ATTRIBUTES_FILE: &str = ".gitattributes";

/// Only the patterns that set or unset the encoding.
pub type AttributesFile = Patterns<DeclaredEncoding>;

/// The attribute macros that set or unset the encoding, by name.
#[derive(Default)]
pub struct AttributeMacros(HashMap<String, DeclaredEncoding>);

impl AttributeMacros {
    /// Adds the macros of a file. git takes them only from the top of a work tree and from outside it.
    pub fn learn(&mut self, bytes: &[u8]) {
        for (kind, assignments, _) in gix_attributes::parse(&lines(bytes)).flatten() {
            if let Kind::Macro(name) = kind
                && let Some(encoding) = self.assigned(assignments)
            {
                self.0.insert(name.as_str().to_owned(), encoding);
            }
        }
    }

    /// Reads the patterns of a file. Like git, it skips a line that is malformed.
    pub fn parse(&self, bytes: &[u8]) -> AttributesFile {
        let text = lines(bytes);
        let patterns = gix_attributes::parse(&text).flatten().filter_map(|(kind, assignments, _)| match kind {
            Kind::Pattern(pattern) => Some((pattern, self.assigned(assignments)?)),
            Kind::Macro(_) => None,
        });
        Patterns(patterns.collect())
    }

    /// `None` if the line says nothing of the encoding.
    fn assigned(&self, assignments: Iter) -> Option<DeclaredEncoding> {
        let encodings = assignments.flatten().filter_map(|it| match (it.name.as_str(), it.state) {
            ("working-tree-encoding", StateRef::Value(label)) => {
                Some((!label.as_bstr().is_empty()).then(|| for_iconv_label(label.as_bstr())))
            }
            ("working-tree-encoding", _) => Some(None),
            (name, StateRef::Set) => self.0.get(name).copied(),
            _ => None,
        });
        encodings.last()
    }
}

/// The `.gitattributes` files of a commit.
#[derive(Default)]
pub struct CommitAttributes {
    /// The folder from which the paths that are asked about start, with its `/`.
    prefix: Vec<u8>,
    /// Each with its folder, the deepest first.
    files: Vec<(Vec<u8>, AttributesFile)>,
}

impl CommitAttributes {
    /// Takes each file's folder, from the top of the commit and with its `/`, and its content.
    pub fn new(prefix: Vec<u8>, contents: Vec<(Vec<u8>, Arc<[u8]>)>) -> CommitAttributes {
        let mut macros = AttributeMacros::default();
        contents.iter().filter(|(folder, _)| folder.is_empty()).for_each(|(_, bytes)| macros.learn(bytes));
        let mut files: Vec<_> = contents.into_iter().map(|(folder, bytes)| (folder, macros.parse(&bytes))).collect();
        files.retain(|(_, file)| !file.0.is_empty());
        files.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        CommitAttributes { prefix, files }
    }

    pub fn declared_encoding(&self, path: &[u8]) -> DeclaredEncoding {
        let path = [&self.prefix, path].concat();
        let mut files = self.files.iter();
        files.find_map(|(folder, file)| file.last_match(path.strip_prefix(&folder[..])?, false, Case::Sensitive))?
    }
}

/// git's labels are those of iconv, most of which are WHATWG labels too.
///
/// Any other label gives UTF-8, so that the file is reported for its invalid bytes. So does a label that promises a
/// byte-order mark, since a mark outranks every encoding.
fn for_iconv_label(label: &[u8]) -> &'static Encoding {
    let plain = label.to_ascii_lowercase().replace("-", "").replace("_", "");
    let whatwg: &[u8] = match &plain[..] {
        b"utf16" => b"utf-8",
        b"utf16le" | b"ucs2le" => b"utf-16le",
        b"utf16be" | b"ucs2be" => b"utf-16be",
        b"cp932" | b"shiftjis" => b"shift_jis",
        b"cp936" | b"euccn" => b"gbk",
        b"cp949" | b"uhc" | b"euckr" => b"euc-kr",
        b"cp950" => b"big5",
        b"cp874" => b"windows-874",
        b"eucjp" => b"euc-jp",
        b"latin9" => b"iso-8859-15",
        b"macroman" => b"macintosh",
        _ => label,
    };
    Encoding::for_label_no_replacement(whatwg).or(Encoding::for_label_no_replacement(&plain)).unwrap_or(UTF_8)
}
