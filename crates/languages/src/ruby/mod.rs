//! Ruby.

mod constants;
mod dialect;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

pub(crate) static RUBY: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        file_names: &["Gemfile", "Rakefile", "Podfile", "Vagrantfile", "Brewfile"],
        interpreters: &["ruby"],
        searched_locals: Locals::Parameters,
        named_argument_mark: Some(':'),
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Ruby,
};
