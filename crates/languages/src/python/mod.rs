//! Python.

mod modules;
mod outline;
mod syntax;

use symtrail_frontend::{Locals, Profile};

use crate::grammar::{Dialect, GrammarFrontend, RepeatedFunctions};

pub(crate) static PYTHON: GrammarFrontend = GrammarFrontend {
    profile: Profile {
        version: 0,
        file_names: &["SConstruct", "SConscript", "lit.cfg", "lit.local.cfg", "lit.site.cfg"],
        extension_beats_stem: true,
        interpreters: &["python", "pypy"],
        generated_files: &["*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py"],
        has_docstrings: true,
        named_argument_mark: Some('='),
        is_built_source: true,
        searched_locals: Locals::Parameters,
        ..Profile::new(&syntax::SYNTAX)
    },
    grammar: |_| &outline::GRAMMAR,
    dialect: &DIALECT,
};

const DIALECT: Dialect = Dialect {
    lookups: &modules::PythonLookups,
    imports_bind_root: true,
    class_body_sees_members: true,
    signatures_are_outside: true,
    repeated_functions: RepeatedFunctions::Always,
    initializer: Some("__init__"),
    self_words: "self cls",
    assigns_fields: true,

    wrappers: "Optional Final ClassVar Annotated Type type",
    containers: "list List set Set frozenset Sequence Iterable Iterator Collection Mapping",
    ..Dialect::COMMON
};
