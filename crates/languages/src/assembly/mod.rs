//! GNU assembly, for any target.

mod outline;
mod syntax;

use symtrail_frontend::Profile;
use symtrail_lang::Language;

use crate::lines::LineFrontend;

pub(crate) static ASSEMBLY: LineFrontend = LineFrontend {
    profile: Profile { version: 0, family: Some(Language::C), ..Profile::new(&syntax::SYNTAX) },
    read: outline::read,
    include_endings: Some(&[""]),
    builds: None,
};
