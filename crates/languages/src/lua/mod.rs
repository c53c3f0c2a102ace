//! Lua.

mod dialect;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::Profile;

pub(crate) static LUA: TreeFrontend = TreeFrontend {
    profile: Profile { version: 1, interpreters: &["lua", "luajit"], ..Profile::new(&syntax::SYNTAX) },
    dialect: &dialect::Lua,
};
