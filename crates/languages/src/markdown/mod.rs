//! Markdown.

mod outline;

use symtrail_frontend::Profile;

use crate::basic::syntax;
use crate::lines::LineFrontend;

pub(crate) static MARKDOWN: LineFrontend = LineFrontend {
    profile: Profile {
        version: 0,
        extension_beats_stem: true,
        is_prose: true,
        mentions_any_language: true,
        ..Profile::new(&syntax::PLAIN)
    },
    read: outline::read,
    include_endings: None,
    builds: None,
};
