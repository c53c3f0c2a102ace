//! TypeScript and JavaScript.

mod components;
mod dialect;
mod manifests;
mod merging;
mod modules;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};
use symtrail_lang::Language;

const FAMILY: Profile = Profile {
    version: 1,
    crosses_projects: true,
    is_built_source: true,
    searched_locals: Locals::Parameters,
    family: Some(Language::JavaScript),
    ..Profile::new(&syntax::SYNTAX)
};

pub(crate) static JAVASCRIPT: TreeFrontend = TreeFrontend {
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
    dialect: &dialect::Script,
};

pub(crate) static TYPESCRIPT: TreeFrontend = TreeFrontend {
    profile: Profile { interpreters: &["deno", "ts-node", "tsx"], ..FAMILY },
    dialect: &dialect::Script,
};

pub(crate) static COMPONENT: TreeFrontend = TreeFrontend {
    profile: Profile { version: 0, syntax: &syntax::COMPONENT, has_unparsed_code: true, ..FAMILY },
    dialect: &dialect::Script,
};
