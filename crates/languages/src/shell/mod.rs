//! The Bourne shell and its descendants.

mod outline;
pub(crate) mod parser;
mod syntax;

use symtrail_frontend::{FileId, Profile};
use symtrail_lang::Language;
use symtrail_outline::grammar::Use;
use symtrail_outline::{Import, Span};

use crate::grammar::{Dialect, Engine, Found, GrammarFrontend, Lookups, Place};

pub(crate) static SHELL: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        file_names: &[".bashrc", ".bash_profile", ".profile", ".zshrc", "PKGBUILD"],
        extension_beats_stem: true,
        interpreters: &["sh", "bash", "dash", "ash", "ksh", "zsh", "csh", "tcsh", "bats"],
        filter_languages: &[Language::Make, Language::Awk],
        filter_extensions: &["conf", "p5", "com", "spec", "flg", "xcl"],
        has_hyphenated_names: true,
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect =
    Dialect { lookups: &ShellLookups, self_words: "", super_words: "", calls_mean_methods: true, ..Dialect::COMMON };

struct ShellLookups;

impl Lookups for ShellLookups {
    fn import_target(&self, rules: &Engine, place: Place, import: &Import) -> Found {
        rules.required_file(place, import, &[""])
    }

    fn import_path(&self, _rules: &Engine, _place: Place, _path: &str) -> Found {
        Found::default()
    }

    /// A dot means nothing to a shell.
    fn unparsed_use(&self, _rules: &Engine, _file: FileId, _name: Span) -> Option<Use> {
        None
    }
}
