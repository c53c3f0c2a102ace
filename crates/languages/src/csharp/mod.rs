//! C#.

mod dialect;
mod names;
mod namespaces;
mod parser;
mod syntax;
mod values;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

pub(crate) static CSHARP: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        generated_files: &["packages.lock.json", "*.g.cs", "*.Designer.cs", "*.designer.cs"],
        is_built_source: true,
        searched_locals: Locals::Parameters,
        named_argument_mark: Some(':'),
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::CSharp,
};
