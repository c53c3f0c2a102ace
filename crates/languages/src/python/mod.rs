//! Python.

mod dialect;
mod fixtures;
mod modules;
mod parser;
mod syntax;
mod typing;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::{Locals, Profile};
use symtrail_lang::Language;

const FAMILY: Profile = Profile {
    crosses_projects: true,
    has_docstrings: true,
    has_quoted_names: true,
    named_argument_mark: Some('='),
    searched_locals: Locals::Parameters,
    family: Some(Language::Python),
    ..Profile::new(&syntax::SYNTAX)
};

pub(crate) static PYTHON: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        file_names: &["SConstruct", "SConscript", "lit.cfg", "lit.local.cfg", "lit.site.cfg"],
        extension_beats_stem: true,
        interpreters: &["python", "pypy"],
        generated_files: &["*_pb2.py", "*_pb2.pyi", "*_pb2_grpc.py"],
        is_built_source: true,
        filter_languages: &[Language::Notebook],
        ..FAMILY
    },
    dialect: &dialect::Python,
};

/// Its text is that of its cells. One that is still JSON could not be read as a notebook.
pub(crate) static NOTEBOOK: TreeFrontend = TreeFrontend {
    profile: Profile { confirm: |text| text.is_empty() || text.starts_with("# %%"), has_unparsed_code: true, ..FAMILY },
    dialect: &dialect::Python,
};
