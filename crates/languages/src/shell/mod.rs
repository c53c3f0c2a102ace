//! The Bourne shell and its descendants.

mod dialect;
mod parser;
mod syntax;

use symtrail_checker::TreeFrontend;
use symtrail_frontend::Profile;
use symtrail_lang::Language;

pub(crate) static SHELL: TreeFrontend = TreeFrontend {
    profile: Profile {
        version: 1,
        file_names: &[".bashrc", ".bash_profile", ".profile", ".zshrc", "PKGBUILD"],
        extension_beats_stem: true,
        interpreters: &["sh", "bash", "dash", "ash", "ksh", "zsh", "csh", "tcsh", "bats"],
        filter_languages: &[Language::Make, Language::Awk],
        filter_extensions: &["conf", "p5", "com", "spec", "flg", "xcl"],
        has_hyphenated_names: true,
        ..Profile::new(&syntax::SYNTAX)
    },
    dialect: &dialect::Shell,
};
