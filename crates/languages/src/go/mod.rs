//! Go.

mod dialect;
mod implementers;
mod manifest;
mod modules;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

pub(crate) static GO: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        imports_folders: true,
        generated_files: &["go.sum", "*.pb.go", "*.pb.gw.go", "*_generated.go"],
        is_built_source: true,
        searched_locals: Locals::Parameters,
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Go,
};
