//! Kotlin.

mod outline;
pub(crate) mod parser;
mod syntax;

use symtrail_frontend::{Locals, Profile};
use symtrail_lang::Language;

use crate::grammar::{Dialect, GrammarFrontend};

pub(crate) static KOTLIN: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        is_built_source: true,
        searched_locals: Locals::Parameters,
        family: Some(Language::Java),
        named_argument_mark: Some('='),
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    calls_mean_methods: false,
    extends_outside_types: true,

    containers: "List MutableList ArrayList Set MutableSet Collection Iterable Sequence Array Map MutableMap",
    same_type_methods: "apply also",
    element_methods: "get first last single",
    ..crate::java::DIALECT
};
