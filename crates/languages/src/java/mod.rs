//! Java.

pub(crate) mod accessors;
pub(crate) mod dialect;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

pub(crate) static JAVA: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        is_built_source: true,
        searched_locals: Locals::Declarators,
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Java,
};
