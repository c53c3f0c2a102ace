//! The front end of a language that tree-sitter reads.

use symtrail_frontend::{Document, Frontend, Profile, Rules, Session, Site, SourceFile};
use symtrail_outline::grammar::Grammar;
use symtrail_outline::{Builder, MacroTable, Symbol};

use super::{Dialect, Engine};

/// A language that is made of tables, and gets the common rules.
pub(crate) struct GrammarFrontend {
    pub profile: Profile,
    /// The grammar for the file at a path. Only the extension may count.
    pub grammar: fn(&[u8]) -> &'static Grammar,
    pub dialect: &'static Dialect,
}

impl Frontend for GrammarFrontend {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        (self.grammar)(file.path).read(file.text, builder);
    }

    fn grammar(&self, path: &[u8]) -> Option<&'static Grammar> {
        Some((self.grammar)(path))
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(Engine::new(session, document, self.dialect)))
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        self.dialect.lookups.is_module(path, written)
    }

    fn has_import_aliases(&self) -> bool {
        true
    }

    fn import_word(&self, document: &Document, symbol: &Symbol) -> Option<String> {
        self.dialect.lookups.import_word(document, symbol)
    }

    fn implicit_implementers<'a>(&self, session: &'a Session<'a>, site: Site) -> Vec<Site> {
        let rules = Engine::new(session, session.document(site.file), self.dialect);
        self.dialect.lookups.implicit_implementers(&rules, site)
    }
}
