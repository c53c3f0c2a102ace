//! Ruby.

mod outline;
pub(crate) mod parser;
mod syntax;

use symtrail_frontend::{Locals, Profile};
use symtrail_outline::Import;

use crate::grammar::{Dialect, Engine, Found, GrammarFrontend, Lookups, Place};

pub(crate) static RUBY: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        file_names: &["Gemfile", "Rakefile", "Podfile", "Vagrantfile", "Brewfile"],
        interpreters: &["ruby"],
        searched_locals: Locals::Parameters,
        named_argument_mark: Some(':'),
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &RubyLookups,
    scopes_span_files: true,
    modules_are_types: true,
    capitals_are_constants: true,
    sigils: b"@$",
    suffixes: b"!?",
    self_words: "self",
    super_words: "",
    has_implicit_self: true,
    calls_mean_methods: true,
    calls_without_parentheses: true,
    assigns_fields: true,
    reopens_types: true,

    same_type_methods: "new dup clone freeze",
    ..Dialect::COMMON
};

struct RubyLookups;

impl Lookups for RubyLookups {
    fn import_target(&self, rules: &Engine, place: Place, import: &Import) -> Found {
        rules.required_file(place, import, &[".rb", ""])
    }
}
