//! PHP.

mod outline;
pub(crate) mod parser;
mod syntax;

use symtrail_frontend::{FileId, Profile};
use symtrail_lang::Language;
use symtrail_outline::grammar::Use;
use symtrail_outline::{Import, Span};

use crate::grammar::{Dialect, Engine, Found, GrammarFrontend, Lookups, Place, is_in_word};

pub(crate) static PHP: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        interpreters: &["php"],
        sniff: Some(|_, text| text.starts_with("<?php").then_some(Language::Php)),
        named_argument_mark: Some(':'),
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &PhpLookups,
    scopes_span_files: true,
    sigils: b"$",
    self_words: "$this self static",
    super_words: "parent",
    calls_mean_methods: true,
    marks_variables: true,
    ..Dialect::COMMON
};

struct PhpLookups;

impl Lookups for PhpLookups {
    fn import_target(&self, rules: &Engine, place: Place, import: &Import) -> Found {
        rules.required_file(place, import, &[""])
    }

    fn may_be_package(&self, _name: &str) -> bool {
        true
    }

    /// A dot joins strings, so it says nothing about the name after it.
    fn unparsed_use(&self, _rules: &Engine, _file: FileId, _name: Span) -> Option<Use> {
        None
    }

    fn special_name(&self, rules: &Engine, place: Place, name: Span) -> Option<Found> {
        qualified_name(rules.text(place.file), name).map(|path| rules.type_path(place, path))
    }
}

/// The qualified name, such as `\A\B`, that ends with `name`.
fn qualified_name(text: &str, name: Span) -> Option<&str> {
    let before = Some(Span::new(0, name.start).of(text)).filter(|before| before.ends_with('\\'))?;
    text.get(before.trim_end_matches(|letter| is_in_word(letter) || letter == '\\').len()..name.end as usize)
}
