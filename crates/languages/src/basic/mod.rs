//! The languages that are detected and lexed, and have no outline.

pub(crate) mod syntax;

use symtrail_frontend::{FileName, Profile};
use symtrail_lang::Language;

pub(crate) static ADA: Profile = Profile::new(&syntax::ADA);
pub(crate) static CLOJURE: Profile = Profile::new(&syntax::LISP);
pub(crate) static COBOL: Profile = Profile::new(&syntax::COBOL);
pub(crate) static DIFF: Profile = Profile::new(&syntax::PLAIN);
pub(crate) static EIFFEL: Profile = Profile::new(&syntax::ADA);
pub(crate) static FORTRAN: Profile = Profile::new(&syntax::FORTRAN);
pub(crate) static GN: Profile = Profile::new(&syntax::MAKE);
pub(crate) static HASKELL: Profile = Profile::new(&syntax::HASKELL);
pub(crate) static HCL: Profile = Profile::new(&syntax::HCL);
pub(crate) static JSON: Profile = Profile::new(&syntax::JSON);
pub(crate) static LINKERSCRIPT: Profile = Profile::new(&syntax::CSS);
pub(crate) static LISP: Profile = Profile::new(&syntax::LISP);
pub(crate) static OCAML: Profile = Profile::new(&syntax::OCAML);
pub(crate) static PASCAL: Profile = Profile::new(&syntax::PASCAL);
pub(crate) static PLSQL: Profile = Profile::new(&syntax::SQL);
pub(crate) static PROTOBUF: Profile = Profile::new(&syntax::C_LIKE);
pub(crate) static SCALA: Profile = Profile::new(&syntax::C_LIKE);
pub(crate) static SHADER: Profile = Profile::new(&syntax::C_LIKE);
pub(crate) static SQL: Profile = Profile::new(&syntax::SQL);
pub(crate) static SWIFT: Profile = Profile::new(&syntax::C_LIKE);
pub(crate) static TERRAFORM: Profile = Profile::new(&syntax::HCL);
pub(crate) static UUENCODE: Profile = Profile::new(&syntax::PLAIN);
pub(crate) static VERILOG: Profile = Profile::new(&syntax::C_LIKE);
pub(crate) static VISUALBASIC: Profile = Profile::new(&syntax::VISUAL_BASIC);
pub(crate) static ZIG: Profile = Profile::new(&syntax::C_LIKE);

pub(crate) static PLAIN: Profile = Profile {
    generated_files: &["*.lock", "*_shipped"],
    is_prose: true,
    mentions_any_language: true,
    ..Profile::new(&syntax::PLAIN)
};
pub(crate) static AWK: Profile = Profile { interpreters: &["awk", "gawk", "mawk"], ..Profile::new(&syntax::SCRIPT) };
pub(crate) static BAZEL: Profile =
    Profile { file_names: &["BUILD", "WORKSPACE", "BUCK"], ..Profile::new(&syntax::TOML) };
pub(crate) static CSS: Profile = Profile { generated_files: &["*.min.css", "*.css.map"], ..Profile::new(&syntax::CSS) };
pub(crate) static D: Profile = Profile { claim: Some(dependency_list), ..Profile::new(&syntax::C_LIKE) };
pub(crate) static DART: Profile = Profile { generated_files: &["*.g.dart"], ..Profile::new(&syntax::C_LIKE) };
pub(crate) static DOCKERFILE: Profile = Profile { file_stems: &["dockerfile"], ..Profile::new(&syntax::MAKE) };
pub(crate) static ERLANG: Profile = Profile { interpreters: &["escript"], ..Profile::new(&syntax::ERLANG) };
pub(crate) static GROOVY: Profile = Profile { file_names: &["Jenkinsfile"], ..Profile::new(&syntax::C_LIKE) };
pub(crate) static HTML: Profile = Profile { is_prose: true, ..Profile::new(&syntax::XML) };
pub(crate) static INI: Profile =
    Profile { file_names: &[".editorconfig", ".gitconfig", ".gitmodules"], ..Profile::new(&syntax::INI) };
pub(crate) static MANDOC: Profile = Profile { is_prose: true, ..Profile::new(&syntax::PLAIN) };
pub(crate) static PERL: Profile = Profile { interpreters: &["perl"], ..Profile::new(&syntax::SCRIPT) };
pub(crate) static POWERSHELL: Profile = Profile { interpreters: &["pwsh"], ..Profile::new(&syntax::POWERSHELL) };
pub(crate) static R: Profile = Profile { interpreters: &["Rscript"], ..Profile::new(&syntax::SCRIPT) };
pub(crate) static RESTRUCTUREDTEXT: Profile =
    Profile { extension_beats_stem: true, is_prose: true, ..Profile::new(&syntax::PLAIN) };
pub(crate) static TCL: Profile =
    Profile { interpreters: &["tclsh", "wish", "expect"], ..Profile::new(&syntax::SCRIPT) };
pub(crate) static TOML: Profile = Profile { file_names: &["Cargo.lock", "Pipfile"], ..Profile::new(&syntax::TOML) };
pub(crate) static TROFF: Profile = Profile {
    // `libfoo.so.1` and `linux-5.4` are not manual pages.
    confirm: |text| text.starts_with(['.', '\'']),
    is_prose: true,
    ..Profile::new(&syntax::PLAIN)
};
pub(crate) static XML: Profile = Profile {
    sniff: Some(|_, text| text.starts_with("<?xml").then_some(Language::Xml)),
    filter_languages: &[Language::Html],
    ..Profile::new(&syntax::XML)
};
pub(crate) static YAML: Profile =
    Profile { file_names: &[".clang-format", ".clang-tidy", ".clangd"], ..Profile::new(&syntax::YAML) };

/// Most `.d` files list the dependencies of a build, and are not in D.
fn dependency_list(file: &FileName, text: &str) -> Option<Language> {
    let is_list = file.extension.eq_ignore_ascii_case(b"d") && text.lines().next()?.contains(".o:");
    is_list.then_some(Language::Make)
}
