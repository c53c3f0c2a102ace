//! Rust.

mod dialect;
mod macros;
mod manifest;
mod modules;
mod parser;
mod syntax;
mod traits;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

pub(crate) static RUST: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        is_built_source: true,
        searched_locals: Locals::Parameters,
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Rust,
};
