//! Puts the names of tests and back ends in front of a language's own rules.

use symtrail_frontend::{BuildStep, Document, Resolution, Rules, Session, Site, ValueRules, WantedSites, What};
use symtrail_lang::Language;
use symtrail_outline::{Import, Kind, Span, Symbol};

use super::names::Names;

/// Answers in IR, in MIR, on RUN and check lines and on mnemonics, and leaves the rest to `host`.
pub(crate) struct LayeredRules<'a> {
    host: Box<dyn Rules + 'a>,
    names: Names<'a>,
    session: &'a Session<'a>,
    document: &'a Document,
}

impl<'a> LayeredRules<'a> {
    pub fn over(host: Box<dyn Rules + 'a>, session: &'a Session<'a>, document: &'a Document) -> Self {
        LayeredRules { host, names: Names::new(session, document), session, document }
    }
}

// A method that is left out would silently hide the host's.
#[deny(clippy::missing_trait_methods)]
impl Rules for LayeredRules<'_> {
    fn package_name(&self) -> Option<String> {
        self.host.package_name()
    }

    fn unspelled_calls(&self, site: Site) -> Vec<Span> {
        self.host.unspelled_calls(site)
    }

    fn type_of(&self, name: Span) -> Resolution {
        self.host.type_of(name)
    }

    fn also_refers_to(&self, name: Span) -> Resolution {
        self.host.also_refers_to(name)
    }

    fn name_at(&self, offset: u32) -> Option<Span> {
        self.names.at(offset as usize).map(|(name, _)| Span::from(name)).or_else(|| self.host.name_at(offset))
    }

    fn resolve(&self, name: Span) -> Resolution {
        self.names.resolve(name.start as usize).unwrap_or_else(|| self.host.resolve(name))
    }

    fn declares_local(&self, name: Span) -> bool {
        let own = self.names.resolve(name.start as usize);
        own.map_or_else(|| self.host.declares_local(name), |own| own.has_local_at(name.start))
    }

    fn uses(&self, name: Span) -> Option<Vec<Span>> {
        let uses = self.names.uses(name.start as usize);
        uses.map(|uses| uses.into_iter().map(Span::from).collect()).or_else(|| self.host.uses(name))
    }

    fn follow(&self, import: &Import) -> Resolution {
        self.host.follow(import)
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        if !self.names.is_in_directive(name.start as usize) {
            self.host.rank_guesses(name, candidates);
        }
    }

    /// No tool takes a class's member as an argument.
    fn rules_out(&self, name: Span, site: Site) -> bool {
        match self.names.is_in_directive(name.start as usize) {
            true => {
                self.names.is_argument(name.start as usize)
                    && self.session.symbol(site).is_some_and(|(_, it)| it.kind == Kind::Method)
            }
            false => self.host.rules_out(name, site),
        }
    }

    fn could_mean(&self, name: Span, site: Site) -> bool {
        if self.names.is_in_directive(name.start as usize) {
            return !matches!(site.what, What::Local { .. });
        }
        self.host.could_mean(name, site)
    }

    fn may_be_replaced_by(&self, name: Span, site: Site) -> bool {
        !self.names.is_in_directive(name.start as usize) && self.host.may_be_replaced_by(name, site)
    }

    /// A machine function leads to the IR that it was made from.
    fn redeclarations(&self, symbol: &Symbol, wanted: WantedSites) -> Option<Vec<Site>> {
        if self.document.language != Language::Mir || symbol.kind != Kind::Function {
            return self.host.redeclarations(symbol, wanted);
        }
        let namesakes = self.document.outline.named(symbol.name).take_while(|other| other.id <= symbol.id);
        Some(namesakes.map(|other| self.document.site(&other)).collect())
    }

    fn scope(&self, symbol: &Symbol) -> Option<String> {
        self.host.scope(symbol)
    }

    fn base(&self, class: &Symbol, index: usize) -> Resolution {
        self.host.base(class, index)
    }

    fn overrides(&self, method: &Symbol, inherited: Site) -> bool {
        self.host.overrides(method, inherited)
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        self.names.is_call(name).or_else(|| self.host.is_call(name))
    }

    fn is_constructed(&self, name: Span) -> bool {
        self.host.is_constructed(name)
    }

    fn values(&self) -> Option<&dyn ValueRules> {
        self.host.values()
    }

    fn build_step(&self, import: &Import) -> BuildStep {
        self.host.build_step(import)
    }
}
