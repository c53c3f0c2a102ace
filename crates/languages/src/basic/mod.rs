//! The languages that are detected and lexed, and have no outline.

pub(crate) mod syntax;

use symtrail_frontend::Profile;
use symtrail_lang::Language;

pub(crate) static DIFF: Profile = Profile::new(&syntax::PLAIN);
pub(crate) static GN: Profile = Profile::new(&syntax::MAKE);
pub(crate) static JSON: Profile = Profile::new(&syntax::JSON);
pub(crate) static LINKERSCRIPT: Profile = Profile::new(&syntax::CSS);
pub(crate) static SHADER: Profile = Profile::new(&syntax::C_LIKE);
pub(crate) static UUENCODE: Profile = Profile::new(&syntax::PLAIN);
pub(crate) static ZIG: Profile = Profile::new(&syntax::C_LIKE);

pub(crate) static PLAIN: Profile = Profile {
    generated_files: &["*.lock", "*_shipped"],
    is_prose: true,
    mentions_any_language: true,
    ..Profile::new(&syntax::PLAIN)
};
pub(crate) static BAZEL: Profile =
    Profile { file_names: &["BUILD", "WORKSPACE", "BUCK"], ..Profile::new(&syntax::TOML) };
pub(crate) static CSS: Profile = Profile { generated_files: &["*.min.css", "*.css.map"], ..Profile::new(&syntax::CSS) };
pub(crate) static DART: Profile = Profile { generated_files: &["*.g.dart"], ..Profile::new(&syntax::C_LIKE) };
pub(crate) static DOCKERFILE: Profile = Profile { file_stems: &["dockerfile"], ..Profile::new(&syntax::MAKE) };
pub(crate) static HTML: Profile = Profile { is_prose: true, ..Profile::new(&syntax::XML) };
pub(crate) static INI: Profile =
    Profile { file_names: &[".editorconfig", ".gitconfig", ".gitmodules"], ..Profile::new(&syntax::INI) };
pub(crate) static MANDOC: Profile = Profile { is_prose: true, ..Profile::new(&syntax::PLAIN) };
pub(crate) static RESTRUCTUREDTEXT: Profile =
    Profile { extension_beats_stem: true, is_prose: true, ..Profile::new(&syntax::PLAIN) };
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
