//! Java.

pub(crate) mod dialect;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

use crate::grammar::{Dialect, Engine, Found, Lookups, Place, Sought};

pub(crate) static JAVA: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        is_built_source: true,
        searched_locals: Locals::Declarators,
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Java,
};

/// Kotlin and C# start from this too.
pub(crate) const DIALECT: Dialect = Dialect {
    lookups: &JavaLookups,
    scopes_span_files: true,
    has_implicit_self: true,
    has_overloads: true,
    calls_mean_methods: true,
    is_statically_typed: true,
    extends_outside_types: false,
    containers: "List ArrayList LinkedList Set HashSet Collection Iterable Iterator Queue Deque Optional Supplier Map \
                 HashMap TreeMap",
    element_methods: "get next poll peek orElseThrow",
    ..Dialect::COMMON
};

struct JavaLookups;

impl Lookups for JavaLookups {
    /// Code in a named package cannot see the unnamed one.
    fn beyond_file(&self, rules: &Engine, place: Place, sought: Sought) -> Found {
        let is_in_package = rules.holders(place).iter().any(|holder| holder.kind == symtrail_outline::Kind::Namespace);
        if is_in_package { Found::default() } else { rules.in_scope("", sought) }
    }

    fn may_be_package(&self, name: &str) -> bool {
        name.starts_with(char::is_lowercase)
    }
}
