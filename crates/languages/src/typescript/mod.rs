//! TypeScript and JavaScript.

mod modules;
mod outline;
mod syntax;

use symtrail_frontend::{Locals, Profile};
use symtrail_lang::Language;

use crate::grammar::{Dialect, GrammarFrontend, RepeatedFunctions};

const FAMILY: Profile = Profile {
    version: 0,
    is_built_source: true,
    searched_locals: Locals::Parameters,
    family: Some(Language::JavaScript),
    ..Profile::new(&syntax::SYNTAX)
};

pub(crate) static JAVASCRIPT: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        interpreters: &["node", "nodejs", "bun"],
        generated_files: &[
            "package-lock.json",
            "npm-shrinkwrap.json",
            "pnpm-lock.yaml",
            "*_pb.js",
            "*.min.js",
            "*.min.mjs",
            "*.js.map",
        ],
        ..FAMILY
    },
    grammar: |_| &outline::JAVASCRIPT,
    dialect: &DIALECT,
};

pub(crate) static TYPESCRIPT: GrammarFrontend = GrammarFrontend {
    profile: Profile { interpreters: &["deno", "ts-node", "tsx"], ..FAMILY },
    grammar: |path| if path.ends_with(b".tsx") { &outline::TSX } else { &outline::TYPESCRIPT },
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &modules::ScriptLookups,
    namespaces_are_values: true,
    objects_are_scopes: true,
    repeated_functions: RepeatedFunctions::InClassOrDeclared,
    prototype: Some("prototype"),
    assigns_fields: true,
    wrappers: "Promise Readonly Partial Required",
    containers: "Array ReadonlyArray Set Iterable Map",
    element_methods: "get pop shift at",
    ..Dialect::COMMON
};
