//! Kotlin.

pub(crate) mod dialect;
mod java;
mod members;
mod names;
mod packages;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};
use symtrail_lang::Language;

pub(crate) static KOTLIN: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        is_built_source: true,
        searched_locals: Locals::Parameters,
        family: Some(Language::Java),
        named_argument_mark: Some('='),
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Kotlin,
};
