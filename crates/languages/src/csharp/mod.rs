//! C#.

mod outline;
pub(crate) mod parser;
mod syntax;

use symtrail_frontend::{FileId, Locals, Profile};
use symtrail_outline::{Key, Symbol, name_parts};

use crate::grammar::{Dialect, Engine, Found, GrammarFrontend, Lookups, Sought};

pub(crate) static CSHARP: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        generated_files: &["packages.lock.json", "*.g.cs", "*.Designer.cs", "*.designer.cs"],
        is_built_source: true,
        searched_locals: Locals::Parameters,
        named_argument_mark: Some(':'),
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &CSharpLookups,
    calls_mean_methods: false,
    extends_outside_types: true,
    reopening_mark: "partial ",
    super_words: "base",
    reopens_types: true,

    containers: "List IList IEnumerable ICollection IReadOnlyList HashSet Queue Stack",

    element_methods: "First Last Single Peek Pop Dequeue",
    ..crate::java::DIALECT
};

struct CSharpLookups;

impl Lookups for CSharpLookups {
    /// `namespace A.B` also sees what is in `A`.
    fn in_other_files(&self, rules: &Engine, file: FileId, module: &Symbol, sought: Sought) -> Found {
        let scope = rules.qualified_parts(file, module);
        let own_parts = name_parts(module.qualifier).count();
        let levels = (scope.len() - own_parts..=scope.len()).rev().map(|length| scope[..length].join("."));
        let mut found =
            levels.map(|level| rules.in_scope(&level, sought).or(|| inner_namespace(rules, &level, sought.name)));
        found.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn may_be_package(&self, _name: &str) -> bool {
        true
    }
}

/// The namespace `name` in `outer`, if some file opens it.
fn inner_namespace(rules: &Engine, outer: &str, name: &str) -> Found {
    let key = Key::namespace(name_parts(outer).next_back().unwrap_or(""), name);
    if rules.session.project.files_with_key(key).is_empty() { Found::default() } else { rules.subpackage(outer, name) }
}
