//! Makefiles.

mod outline;

use symtrail_frontend::Profile;

use crate::basic::syntax;
use crate::lines::LineFrontend;

pub(crate) static MAKE: LineFrontend = LineFrontend {
    profile: Profile {
        version: 0,
        file_stems: &["makefile", "gnumakefile", "kbuild"],
        interpreters: &["make"],
        has_hyphenated_names: true,
        ..Profile::new(&syntax::MAKE)
    },
    read: outline::read,
    include_endings: Some(&[""]),
};
