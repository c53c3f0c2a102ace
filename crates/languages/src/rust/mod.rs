//! Rust.

mod modules;
mod outline;
mod syntax;
mod unparsed;

use symtrail_frontend::{Locals, Profile};

use crate::grammar::{Dialect, GrammarFrontend, RepeatedFunctions};

pub(crate) static RUST: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        is_built_source: true,
        searched_locals: Locals::Parameters,
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &modules::RustLookups,
    modules_are_closed: true,
    has_module_paths: true,
    has_extension_blocks: true,
    bases_never_hide: true,
    enumerators_have_fields: true,
    has_token_macros: true,
    repeated_functions: RepeatedFunctions::Always,
    suffixes: b"!",
    self_words: "self Self",
    super_words: "",
    is_statically_typed: true,
    wrappers: "Box Rc Arc Pin Cow Ref RefMut MutexGuard LazyLock",
    containers: "Option Result Vec VecDeque HashSet BTreeSet HashMap BTreeMap",
    same_type_methods: "clone as_ref as_mut as_deref iter iter_mut into_iter to_owned default",
    element_methods: "unwrap expect unwrap_or unwrap_or_else unwrap_or_default",
    ..Dialect::COMMON
};
