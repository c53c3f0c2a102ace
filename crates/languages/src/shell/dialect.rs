//! What the checker needs to know about shell scripts, whose values have no types.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;

use super::parser;
use crate::files;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Shell, "");

const CONVENTIONS: Conventions = Conventions { calls_mean_methods: true, is_dynamic: true, ..Conventions::COMMON };

pub(super) struct Shell;

impl Dialect for Shell {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, _language: Language, _path: &[u8], text: Arc<str>) -> Tree {
        parser::parse(text)
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, _builtin: Builtin) -> &'static str {
        "string"
    }

    fn literal_class(&self, _kind: LiteralKind, _text: &str) -> &'static str {
        "string"
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, _want: Want) -> Found<'a> {
        files::required(c, word, &files::known_part(word.text()).replace(['"', '\''], ""), &[""])
    }

    /// A function also sees the locals of its callers, which no outline has. The environment's names are in capitals.
    fn undeclared<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let may_be_local = want != Want::Call && name.contains(char::is_lowercase);
        if may_be_local { Found::default() } else { c.outside_unless_declared(at, name) }
    }

    /// A sourced file need not look like a script.
    fn package_file(&self, _c: &Checker, home: FileId, _path: &str) -> Option<FileId> {
        Some(home)
    }
}
