//! Go.

mod implementers;
mod modules;
mod outline;
mod syntax;

use symtrail_frontend::{Locals, Profile};

use crate::grammar::{Dialect, GrammarFrontend};

pub(crate) static GO: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        generated_files: &["go.sum", "*.pb.go", "*.pb.gw.go", "*_generated.go"],
        is_built_source: true,
        searched_locals: Locals::Parameters,
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &modules::GoLookups,
    packages_are_folders: true,
    bases_never_hide: true,
    defined_types_have_methods: true,
    keys_may_be_expressions: true,
    self_words: "",
    super_words: "",
    is_statically_typed: true,
    extends_outside_types: false,
    ..Dialect::COMMON
};
