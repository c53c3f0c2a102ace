//! PHP.

mod dialect;
mod names;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::Profile;
use symtrail_lang::Language;

pub(crate) static PHP: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        interpreters: &["php"],
        sniff: Some(|_, text| text.trim_start().starts_with("<?php").then_some(Language::Php)),
        named_argument_mark: Some(':'),
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Php,
};
