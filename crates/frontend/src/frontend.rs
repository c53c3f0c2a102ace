//! What one language provides.

use symtrail_lang::{Language, Token};
use symtrail_outline::{Builder, MacroTable, Symbol};

use crate::{ControlFlowGraph, Document, Profile, Rules, Session, Site};

/// The tokens of a text, in order and without overlaps.
pub type TokenStream<'a> = Box<dyn Iterator<Item = Token> + Send + 'a>;

/// One file, as a reader of outlines gets it.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    /// The language that it is read as.
    pub language: Language,
    /// Its path in its project. Only its extension may affect the outline, since equal files share one.
    pub path: &'a [u8],
    /// Its text, with LF line ends.
    pub text: &'a str,
}

/// All that symtrail knows about one language. Each default is what a language without that feature gets.
pub trait Frontend: Sync {
    /// Its version, detection, lexical rules and conventions.
    fn profile(&self) -> &Profile;

    /// The tokens to highlight.
    fn tokens<'a>(&self, text: &'a str) -> TokenStream<'a> {
        Box::new(symtrail_lang::tokens(self.profile().syntax, text))
    }

    /// Writes what a file defines, declares and imports. It runs for every file at index time, so it must be fast.
    fn outline<'a>(&self, _file: SourceFile<'a>, _macros: &MacroTable, _builder: &mut Builder<'a>) {}

    /// Its rules, applied to one file. Without them, names are matched by their spelling.
    fn rules<'a>(&self, _session: &'a Session<'a>, _document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        None
    }

    /// Whether the file at `path` is a module whose qualified name ends with the parts `written`.
    fn is_module(&self, _path: &str, _written: &[&str]) -> bool {
        false
    }

    /// Whether an import can give a symbol another name, under which it has references too.
    fn has_import_aliases(&self) -> bool {
        false
    }

    /// Whether an import may name only a module, and give what that exports a name of its own.
    fn has_default_exports(&self) -> bool {
        false
    }

    /// The words that may stand for `symbol` with no import, as a getter does for a field, each with the language that would use it.
    fn other_spellings(&self, _session: &Session, _document: &Document, _symbol: &Symbol) -> Vec<(Language, String)> {
        Vec::new()
    }

    /// The types that implement the interface at `site` without naming it. For one of its methods, their methods.
    fn implicit_implementers<'a>(&self, _session: &'a Session<'a>, _site: Site) -> Vec<Site> {
        Vec::new()
    }

    /// The inverse, for the method at `site`: the methods of interfaces that it implements without naming them.
    fn implicitly_implemented<'a>(&self, _session: &'a Session<'a>, _site: Site) -> Vec<Site> {
        Vec::new()
    }

    /// The implementers of the interface of its library that a user has `written`, such as `io.Reader`.
    fn library_implementers<'a>(&self, _session: &'a Session<'a>, _written: &str) -> Vec<Site> {
        Vec::new()
    }

    /// The control flow of the function that is named at `offset`, or else of the one that holds it.
    fn control_flow(&self, _session: &Session, _document: &Document, _offset: usize) -> Option<ControlFlowGraph> {
        None
    }
}

/// A profile alone is the front end of a language that is only lexed.
impl Frontend for Profile {
    fn profile(&self) -> &Profile {
        self
    }
}
