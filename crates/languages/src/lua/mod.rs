//! Lua.

mod outline;
pub(crate) mod parser;
mod syntax;

use symtrail_frontend::{FileId, Profile};
use symtrail_outline::Import;

use crate::files;
use crate::grammar::{Dialect, Engine, Found, GrammarFrontend, Lookups, Place, Sought, module_parts};

pub(crate) static LUA: GrammarFrontend = GrammarFrontend {
    profile: Profile { version: 0, interpreters: &["lua", "luajit"], ..Profile::new(&syntax::SYNTAX) },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &LuaLookups,
    objects_are_scopes: true,
    likely_same_type_methods: "new",
    self_words: "self",
    super_words: "",
    ..Dialect::COMMON
};

struct LuaLookups;

impl Lookups for LuaLookups {
    fn import_target(&self, rules: &Engine, place: Place, import: &Import) -> Found {
        let path = files::known_part(import.path).replace('.', "/");
        files::find(rules.session, rules.document(place.file), &path, &[".lua", "/init.lua"]).into()
    }

    fn import_path(&self, _rules: &Engine, _place: Place, _path: &str) -> Found {
        Found::default()
    }

    fn in_file(&self, rules: &Engine, file: FileId, sought: Sought) -> Found {
        rules.in_exported(file, sought)
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |stem| stem == "init").ends_with(written)
    }
}
