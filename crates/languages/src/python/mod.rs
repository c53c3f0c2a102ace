//! Python.

mod dialect;
mod modules;
mod parser;
mod syntax;
mod typing;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};

pub(crate) static PYTHON: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        crosses_projects: true,
        file_names: &["SConstruct", "SConscript", "lit.cfg", "lit.local.cfg", "lit.site.cfg"],
        extension_beats_stem: true,
        interpreters: &["python", "pypy"],
        generated_files: &["*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py"],
        has_docstrings: true,
        has_quoted_names: true,
        named_argument_mark: Some('='),
        is_built_source: true,
        searched_locals: Locals::Parameters,
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Python,
};
