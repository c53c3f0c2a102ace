//! CMake.

mod outline;
mod syntax;

use symtrail_frontend::Profile;
use symtrail_lang::Language;

use crate::lines::LineFrontend;

pub(crate) static CMAKE: LineFrontend = LineFrontend {
    profile: Profile {
        version: 1,
        claim: Some(|file, _| file.name.eq_ignore_ascii_case(b"CMakeLists.txt").then_some(Language::CMake)),
        has_hyphenated_names: true,
        ..Profile::new(&syntax::SYNTAX)
    },
    read: outline::read,
    include_endings: Some(&["", ".cmake", "/CMakeLists.txt"]),
    builds: None,
};
