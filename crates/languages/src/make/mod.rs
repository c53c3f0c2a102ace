//! Makefiles.

mod objects;
mod outline;

use symtrail_frontend::Profile;

use crate::basic::syntax;
use crate::lines::{Builds, LineFrontend};

pub(crate) static MAKE: LineFrontend = LineFrontend {
    profile: Profile {
        version: 1,
        has_libraries: false,
        file_stems: &["makefile", "gnumakefile", "kbuild"],
        interpreters: &["make"],
        has_hyphenated_names: true,
        ..Profile::new(&syntax::MAKE)
    },
    read: outline::read,
    include_endings: Some(&[""]),
    builds: Some(Builds { follow: objects::follow, step: objects::build_step }),
};
