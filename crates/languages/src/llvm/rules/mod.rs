//! LLVM IR, MIR, and the RUN and check lines of lit tests in any language.
//!
//! `layered` wraps the rules of every language, and `names` decides which part answers at a position. `code` does for
//! IR and MIR, with `module` for the top level and `values` and `machine` for the inside of a function. `checks`,
//! `variables` and `commands` do for RUN and check lines. Names that belong to a back end go through `targets` to the
//! TableGen trail, and flags and passes through `options` to their `registrations`. `flow` finds a function's control
//! flow.

mod architectures;
mod assembly;
mod checks;
mod code;
mod commands;
mod flow;
mod layered;
mod machine;
mod module;
mod names;
mod options;
mod registrations;
mod targets;
mod values;
mod variables;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use symtrail_frontend::SessionMap;
use symtrail_frontend::{Certainty, Document, MadeName, Resolution, Session, Site};
use symtrail_lang::Language;
use symtrail_outline::{Kind, Span};

use crate::llvm::lit::Test;
pub(crate) use flow::flow;
pub(crate) use layered::LayeredRules;

/// What a session learns about LLVM once, for all its files.
#[derive(Default)]
struct LlvmState {
    architectures: OnceLock<architectures::Architectures>,
    registrations: SessionMap<String, Vec<(registrations::Registry, Site)>>,
}

/// One file, with its parts read on first use.
struct Source<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    test: OnceCell<Test<'a>>,
    /// The back ends of the file as a whole.
    targets: OnceCell<Vec<&'a str>>,
    /// The back end that its triple or folder names.
    default_target: OnceCell<Option<&'a str>>,
}

impl<'a> Source<'a> {
    fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        Source { session, document, test: OnceCell::new(), targets: OnceCell::new(), default_target: OnceCell::new() }
    }

    fn text(&self) -> &'a str {
        self.session.text(self.document)
    }

    fn test(&self) -> &Test<'a> {
        self.test.get_or_init(|| Test::read(self.text()))
    }

    fn is_ir(&self) -> bool {
        matches!(self.document.language, Language::LlvmIr | Language::Mir)
    }

    /// The site of a name that is spelled at `name`.
    fn site(&self, name: Range<usize>, kind: Kind) -> Site {
        Site::local(self.document.file, Span::from(name), kind)
    }

    /// The site of a name that is spelled nowhere, such as an unnamed argument's number.
    fn implied_site(&self, offset: usize, name: &str, kind: Kind) -> Site {
        let name = MadeName { name: name.to_owned(), kind, scope: String::new() };
        self.session.made(self.document.file, offset as u32, name)
    }
}

/// The name means these sites. With none it means nothing, and no namesake is offered in their place.
fn exactly(sites: Vec<Site>) -> Resolution {
    Resolution::new(sites, Certainty::Settled)
}

fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}
