//! The seam between the questions, which are the same everywhere, and each language's rules.

use symtrail_outline::{Import, Kind, Span, Symbol, SymbolId};

use crate::{Document, FileId, Precision, Session, ValueRules};

/// The rules of `document`'s language, applied to that file. They may keep what they parse, since one value serves
/// every name in the file, on one thread.
pub fn rules_for<'a>(session: &'a Session<'a>, document: &'a Document) -> Box<dyn Rules + 'a> {
    let layers = session.languages.layers.iter();
    layers.fold(host_rules(session, document), |host, layer| layer.rules(session, document, host))
}

/// The same without the layers, so with no names but the language's own.
pub fn host_rules<'a>(session: &'a Session<'a>, document: &'a Document) -> Box<dyn Rules + 'a> {
    session.languages.frontend(document.language).rules(session, document).unwrap_or_else(|| Box::new(NoRules))
}

/// What a language knows about the names in one file. Every `Symbol` passed in is from that file's outline.
///
/// Each method may decline, and the question then falls back on spelling alone.
pub trait Rules {
    /// The name that holds the byte at `offset`, where names are more than identifiers.
    fn name_at(&self, _offset: u32) -> Option<Span> {
        None
    }

    /// What the identifier at `name` refers to. It is not asked about the name of a symbol in the outline, except
    /// for an alias or an extension.
    fn resolve(&self, _name: Span) -> Resolution {
        Resolution::unknown()
    }

    /// The types in the indexed code that make up the type of the value at `name`, or of the function's result. For a
    /// library's container, they are those of its elements.
    fn type_of(&self, _name: Span) -> Resolution {
        Resolution::unknown()
    }

    /// What `name` refers to besides what it means or defines, as a shorthand key does to a field.
    fn also_refers_to(&self, _name: Span) -> Resolution {
        Resolution::none()
    }

    /// Where the file calls `site` without its name, as `super(…)` does a constructor.
    fn unspelled_calls(&self, _site: Site) -> Vec<Span> {
        Vec::new()
    }

    /// Whether a parameter or a local is declared at `name`.
    fn declares_local(&self, name: Span) -> bool {
        self.resolve(name).has_local_at(name.start)
    }

    /// Every mention of what `name` refers to, when only this file can mention it and spelling would not find them.
    fn uses(&self, _name: Span) -> Option<Vec<Span>> {
        None
    }

    /// The name by which other projects import the package that the file is in. It is empty if that is in doubt.
    fn package_name(&self) -> Option<String> {
        None
    }

    /// Where an import leads. Without an answer, the name under the cursor is resolved like any other.
    fn follow(&self, _import: &Import) -> Resolution {
        Resolution::unknown()
    }

    /// Orders symbols that are spelled like the unresolved `name`, likeliest first. They arrive nearest first.
    fn rank_guesses(&self, _name: Span, _candidates: &mut Vec<Site>) {}

    /// Whether a glance shows that `name` does not refer to `site`, which spares resolving it.
    fn rules_out(&self, _name: Span, _site: Site) -> bool {
        false
    }

    /// Whether the unresolved `name` could refer to `site`. Saying no removes it from the site's references.
    fn could_mean(&self, _name: Span, _site: Site) -> bool {
        true
    }

    /// Whether `site` may take the place of what `name` resolved to, as a macro or a trait's implementation can.
    fn may_be_replaced_by(&self, _name: Span, _site: Site) -> bool {
        false
    }

    /// Every declaration and definition of what `symbol` declares, itself included, best first.
    fn redeclarations(&self, _symbol: &Symbol, _wanted: WantedSites) -> Option<Vec<Site>> {
        None
    }

    /// The whole scope of `symbol`, where the outline has only part of it.
    fn scope(&self, _symbol: &Symbol) -> Option<String> {
        None
    }

    /// What the base at `index` in [`Symbol::bases`] refers to.
    fn base(&self, _class: &Symbol, _index: usize) -> Resolution {
        Resolution::unknown()
    }

    /// Whether `method` overrides `inherited`, a method of the same name in one of its bases.
    fn overrides(&self, _method: &Symbol, _inherited: Site) -> bool {
        true
    }

    /// Whether the identifier at `name` is being called. By default, it is when `(` follows.
    fn is_call(&self, _name: Span) -> Option<bool> {
        None
    }

    /// Whether an object of the type at `name` is made there, though the name is not called.
    fn is_constructed(&self, _name: Span) -> bool {
        false
    }

    /// What it knows about the flow of values.
    fn values(&self) -> Option<&dyn ValueRules> {
        None
    }

    /// In a build file, what else decides whether the file that `import` names is built.
    fn build_step(&self, _import: &Import) -> BuildStep {
        BuildStep::default()
    }
}

/// How a build file comes to build a source.
#[derive(Clone, Debug, Default)]
pub struct BuildStep {
    /// Where the file goes on to build a whole that the source is a part of.
    pub wholes: Vec<Span>,
    /// The options that the source or those wholes are built under.
    pub options: Vec<String>,
}

struct NoRules;

impl Rules for NoRules {}

/// Which of a symbol's declarations and definitions the caller needs. Rules may return more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WantedSites {
    /// Only the definitions.
    Definitions,
    /// The declarations too.
    All,
}

/// A place where something is declared or defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The file that it is in.
    pub file: FileId,
    /// The byte offset of the name.
    pub offset: u32,
    /// What is there.
    pub what: What,
}

/// What a [`Site`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum What {
    /// A symbol of the file's outline.
    Symbol(SymbolId),
    /// Something that outlines leave out and other files cannot name, such as a parameter.
    Local {
        /// The length of its name, in bytes.
        length: u32,
        /// What sort of symbol it is.
        kind: Kind,
    },
    /// The file itself, as an import names it.
    File,
    /// A name that only a macro's expansion declares, by its number in the session.
    Made(u32),
}

impl Site {
    /// The site of a parameter or a local variable.
    pub fn local(file: FileId, name: Span, kind: Kind) -> Site {
        Site { file, offset: name.start, what: What::Local { length: name.end - name.start, kind } }
    }

    /// The site that stands for a whole file.
    pub fn file(file: FileId) -> Site {
        Site { file, offset: 0, what: What::File }
    }
}

/// What the rules made of one name.
#[derive(Clone, Debug)]
pub struct Resolution {
    /// Best first. One site stands for all its redeclarations.
    pub sites: Vec<Site>,
    /// How sure the sites are.
    pub certainty: Certainty,
    /// Why the answer is in doubt, in words for the user.
    pub notes: Vec<String>,
}

/// Better first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The name means these sites.
    Settled,
    /// The name means one of these sites, and nothing else.
    OneOf,
    /// The name could mean anything of that spelling; the sites, if any, are the likeliest.
    Guess,
}

impl Resolution {
    /// Whether one of its sites is a local that is declared at `offset`.
    pub fn has_local_at(&self, offset: u32) -> bool {
        self.sites.iter().any(|site| matches!(site.what, What::Local { .. }) && site.offset == offset)
    }

    /// A resolution with no notes.
    pub fn new(sites: Vec<Site>, certainty: Certainty) -> Self {
        Resolution { sites, certainty, notes: Vec::new() }
    }

    /// The name means exactly this site.
    pub fn settled(site: Site) -> Self {
        Resolution::new(vec![site], Certainty::Settled)
    }

    /// Settled if there is one site, and unknown if there is none.
    pub fn one_of(sites: Vec<Site>) -> Self {
        match sites.len() {
            0 => Resolution::unknown(),
            1 => Resolution::new(sites, Certainty::Settled),
            _ => Resolution::new(sites, Certainty::OneOf),
        }
    }

    /// The name is known to mean nothing in the indexed code.
    pub fn none() -> Self {
        Resolution::new(Vec::new(), Certainty::Settled)
    }

    /// The rules have no answer.
    pub fn unknown() -> Self {
        Resolution::new(Vec::new(), Certainty::Guess)
    }

    /// The precision that answers report for it.
    pub fn precision(&self) -> Precision {
        if self.certainty == Certainty::Settled { Precision::Scope } else { Precision::Name }
    }
}
