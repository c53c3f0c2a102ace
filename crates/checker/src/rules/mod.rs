//! The checker's answers, as a front end gives them.

mod guesses;
mod redeclarations;
mod sites;
mod values;

use symtrail_ast::{Field, Modifiers, Node, NodeKind, SyntaxFile, write_outline};
use symtrail_frontend::{
    Certainty, Document, Frontend, Profile, Resolution, Rules, Session, Site, SourceFile, ValueRules, WantedSites,
    hyphenated,
};
use symtrail_lang::Language;
use symtrail_outline::{Builder, Import, Kind, MacroTable, Span, Symbol};
use symtrail_sema::{Budgeted, Referent};

use crate::names::{Found, FoundExt, Want, call_of, named_by};
use crate::types::{Form, TyExt};
use crate::{Checker, Dialect};

/// A chain of calls is evaluated in pieces of this length, innermost first, so that its length is no limit.
const CHAIN_PIECE: usize = 32;

/// The front end of a language that is parsed into the shared tree.
pub struct TreeFrontend {
    /// The facts about it.
    pub profile: Profile,
    /// Its parser, modules and library.
    pub dialect: &'static dyn Dialect,
}

impl Frontend for TreeFrontend {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        let tree = self.dialect.parse(file.language, file.path, file.text.into()).into();
        write_outline(
            &SyntaxFile { id: 0, language: file.language, tree },
            self.dialect.conventions().separator,
            builder,
        );
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(Checker::new(session, document, self.dialect)))
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        self.dialect.is_module(path, written)
    }

    fn has_import_aliases(&self) -> bool {
        true
    }

    fn other_spellings(&self, session: &Session, document: &Document, symbol: &Symbol) -> Vec<(Language, String)> {
        self.dialect.other_spellings(session, document, symbol)
    }

    fn has_default_exports(&self) -> bool {
        self.dialect.has_default_exports()
    }

    fn library_implementers<'a>(&self, session: &'a Session<'a>, written: &str) -> Vec<Site> {
        let implementers = || {
            let name = self.dialect.library_interface(written)?;
            let model = self.dialect.library().file(self.dialect);
            let interface = model.root().declared(name).find(|it| it.is(Kind::Interface))?;
            // The checker works from some file, and any that has one of the methods will do.
            let parts = interface.bases().filter_map(|it| model.root().declared(it.name()).next()).chain([interface]);
            let method = parts.flat_map(Node::members).find(|it| it.is_function())?;
            let mut files = symtrail_frontend::by_name::files_naming(session, method.name()).into_iter();
            let c = Checker::new(
                session,
                session.document(files.find(|&it| session.project.language(it) == model.language)?),
                self.dialect,
            );
            Some(self.dialect.implicit_implementers(&c, interface).into_iter().filter_map(|it| c.site(it)).collect())
        };
        implementers().unwrap_or_default()
    }

    fn implicit_implementers<'a>(&self, session: &'a Session<'a>, site: Site) -> Vec<Site> {
        let c = Checker::new(session, session.document(site.file), self.dialect);
        let implementers = c.node_at(site).map(|it| self.dialect.implicit_implementers(&c, it)).unwrap_or_default();
        implementers.into_iter().filter_map(|it| c.site(it)).collect()
    }

    fn implicitly_implemented<'a>(&self, session: &'a Session<'a>, site: Site) -> Vec<Site> {
        let c = Checker::new(session, session.document(site.file), self.dialect);
        let methods = c.node_at(site).map(|it| self.dialect.implicitly_implemented(&c, it)).unwrap_or_default();
        methods.into_iter().filter_map(|it| c.site(it)).collect()
    }
}

impl Rules for Checker<'_> {
    fn name_at(&self, offset: u32) -> Option<Span> {
        let word = self.root(self.origin.file)?.file.word_at(offset)?;
        let is_plain = word.text().chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '$'));
        (is_plain && word.kind() != NodeKind::ModulePath && !word.text().starts_with(|it: char| it.is_ascii_digit()))
            .then(|| word.span())
    }

    fn resolve(&self, name: Span) -> Resolution {
        if let Some(resolution) = hyphenated::resolve(self.session, self.origin, name) {
            return resolution;
        }
        let Some(word) = self.word(name) else { return self.resolution(&self.unparsed(name)) };
        self.evaluate_chain(word);
        let refusals = self.budget().refusals();
        let mut found = self.chosen(word);
        if let Some(entry) = shorthand(word).filter(|it| it.has(Modifiers::IN_PATTERN) || !it.has(Modifiers::PROPERTY))
        {
            let field = self.key(entry);
            found.referents.extend(field.referents.into_iter().filter(|_| !field.is_guess));
        }
        self.resolution(&found.guess_if(self.budget().refusals() != refusals))
    }

    fn type_of(&self, name: Span) -> Resolution {
        let Some(word) = self.word(name) else { return Resolution::unknown() };
        self.evaluate_chain(word);
        let declared = word.parent().filter(|it| word.field() == Field::Name && it.declares().is_some());
        let value =
            declared.map_or_else(|| Checker::type_of(self, named_by(word)), |it| self.value_type(&Found::nodes([it])));
        let ty = match (call_of(word), value.form()) {
            (Some(call), _) => Checker::type_of(self, call),
            (None, Form::Function(_)) => self.plain_result(&value),
            _ => value,
        };
        let (mut sites, mut pending, mut is_sure) = (Vec::new(), vec![&ty], !ty.is_guess);
        while let Some(part) = pending.pop() {
            match part.form() {
                Form::Class(class) if !self.is_library(class.decl) => sites.extend(self.site(class.decl)),
                Form::Compound(_, parts) => pending.extend(parts.iter().rev()),
                Form::Unknown | Form::Computed(_) | Form::Variable(_) => is_sure = false,
                _ => pending.extend(part.arguments().iter().rev()),
            }
        }
        Resolution::new(sites, if is_sure { Certainty::Settled } else { Certainty::Guess })
    }

    fn also_refers_to(&self, name: Span) -> Resolution {
        let Some(word) = self.word(name) else { return Resolution::none() };
        let member = word.parent().filter(|it| word.field() == Field::Name && it.parent_if(NodeKind::Record).is_some());
        let entry = shorthand(word).or(member);
        let found = entry.map_or_else(|| self.chosen(word), |entry| self.key_or_own(entry));
        // The key of `{ boil }` stands for the function too.
        let values =
            found.instances().filter_map(|it| it.decl.name_node().filter(|&it| it != word && shorthand(it).is_some()));
        let named = values.flat_map(|it| self.meaning(it).first().map(|it| it.decl));
        let used = found.instances().flat_map(|it| self.dialect.also_used(self, it)).chain(named);
        let keys = found.instances().map(|it| it.decl).filter(|_| entry.is_some());
        let is_open = entry.is_some() && (found.is_empty() || found.is_doubtful());
        let resolution = self.resolution(&Found::nodes(keys.chain(used)).guess_if(found.is_doubtful()));
        match (is_open, resolution.certainty) {
            (false, Certainty::Guess) if resolution.sites.is_empty() => Resolution::none(),
            (false, Certainty::Guess) => Resolution { certainty: Certainty::OneOf, ..resolution },
            _ => resolution,
        }
    }

    fn package_name(&self) -> Option<String> {
        self.dialect.package_name(self, self.root(self.origin.file)?)
    }

    fn unspelled_calls(&self, site: Site) -> Vec<Span> {
        let constructor =
            self.node_at(site).filter(|it| it.has(Modifiers::CONSTRUCTOR) && self.conventions(*it).has_overloads);
        let Some((constructor, root)) = constructor.and_then(|it| Some((it, self.root(self.origin.file)?))) else {
            return Vec::new();
        };
        let objects = root
            .descendants()
            .filter(|it| matches!(it.kind(), NodeKind::This | NodeKind::Super) && it.field() == Field::Value);
        let calls = objects.filter_map(|object| object.parent_if(NodeKind::Call));
        let chained = calls
            .filter(|&call| self.afresh().select(call).signatures.first().is_some_and(|it| it.decl == constructor));
        chained.filter_map(Node::value).map(Node::span).collect()
    }

    fn declares_local(&self, name: Span) -> bool {
        let declaration = self.word(name).filter(|it| it.field() == Field::Name).and_then(Node::parent);
        declaration.is_some_and(Node::is_variable) && self.resolve(name).has_local_at(name.start)
    }

    fn follow(&self, import: &Import) -> Resolution {
        let path = self.root(self.origin.file).and_then(|root| root.file.word_at(import.span.start));
        let word = path.filter(|it| it.span() == import.span);
        word.map_or_else(Resolution::unknown, |word| self.resolution(&self.afresh().meaning(word)))
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        self.rank(name, candidates);
    }

    fn could_mean(&self, name: Span, site: Site) -> bool {
        self.word(name).is_none_or(|word| self.suits(word, site) && self.takes_arguments(word, site))
    }

    fn may_be_replaced_by(&self, name: Span, site: Site) -> bool {
        self.word(name).zip(self.node_at(site)).is_some_and(|(word, member)| self.dialect.may_reach(self, word, member))
    }

    fn redeclarations(&self, symbol: &Symbol, wanted: WantedSites) -> Option<Vec<Site>> {
        self.budget().reset();
        self.sites_of_symbol(symbol, wanted)
    }

    fn base(&self, class: &Symbol, index: usize) -> Resolution {
        self.budget().reset();
        let class = self.declaration(self.origin.file, class);
        let base = class.and_then(|class| class.bases().nth(index));
        let of_constant = || Some(self.own_type(class.filter(|it| it.is(Kind::Enumerator))?.owner()?));
        let ty = base.map(|base| self.written(base)).or_else(of_constant).unwrap_or_default();
        let found = match ty.form() {
            Form::Class(class) => Found::nodes([class.decl]),
            Form::External(name, _) => self.external(name),
            _ => Found::default(),
        };
        self.resolution(&found.guess_if(ty.is_guess))
    }

    fn overrides(&self, method: &Symbol, inherited: Site) -> bool {
        self.budget().reset();
        let methods = || self.declaration(self.origin.file, method).zip(self.node_at(inherited));
        !self.dialect.conventions().has_overloads
            || methods().is_none_or(|(own, inherited)| self.has_parameters_of(own, inherited))
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        let word = self.word(name)?;
        // Where a decorator is a function, it is called with what it decorates.
        let is_decorator = |it: Node| it.field() == Field::Decorator;
        let is_call = match call_of(word) {
            Some(call) => {
                !call.has(Modifiers::IN_PATTERN) && (!is_decorator(call) || self.conventions(word).is_dynamic)
            }
            None => is_decorator(named_by(word)) && self.conventions(word).is_dynamic,
        };
        Some(is_call || self.dialect.is_call(self, word))
    }

    fn values(&self) -> Option<&dyn ValueRules> {
        Some(self)
    }
}

/// The entry whose key and value are both `word`.
fn shorthand(word: Node) -> Option<Node> {
    let entry = word.ancestors().take(3).find(|it| it.kind() == NodeKind::Entry)?;
    (entry.child(Field::Name).is_none()
        && entry.name_node() == Some(word)
        && entry.parent_if(NodeKind::Record).is_some())
    .then_some(entry)
}

impl<'a> Checker<'a> {
    /// The node of the word at `name` in the origin. Each word starts with a full budget.
    fn word(&self, name: Span) -> Option<Node<'a>> {
        self.budget().reset();
        let word = self.root(self.origin.file)?.file.word_at(name.start)?;
        let is_namespace = word.field() == Field::Name && word.parent()?.is(Kind::Namespace);
        (word.span().end >= name.end && !is_namespace && word.kind() != NodeKind::ModulePath).then_some(word)
    }

    fn evaluate_chain(&self, word: Node<'a>) {
        let is_link =
            |it: &Node| matches!(it.kind(), NodeKind::Member | NodeKind::Call | NodeKind::Index | NodeKind::Unary(_));
        let links = std::iter::successors(Some(named_by(word)), |it| it.value()).take_while(is_link);
        let pending: Vec<Node> =
            links.skip(CHAIN_PIECE).step_by(CHAIN_PIECE).take_while(|it| !self.memo.values.has(&it.id())).collect();
        for &link in pending.iter().rev() {
            self.type_of(link);
            self.budget().reset();
        }
    }

    /// What `word` means, once a call has chosen between the overloads.
    fn chosen(&self, word: Node<'a>) -> Found<'a> {
        let (found, conventions) = (self.meaning(word), self.conventions(word));
        let Some(first) =
            found.first().map(|it| it.decl).filter(|_| conventions.has_overloads || conventions.has_associated_types)
        else {
            return found;
        };
        let selection = match call_of(word) {
            // The same function for each platform.
            _ if !conventions.has_overloads && found.instances().all(|it| it.decl.owner() == first.owner()) => {
                return found;
            }
            Some(call) if first.is_function() && found.referents.len() > 1 => self.select(call),
            Some(call) if first.is_class() && conventions.has_overloads && !call.has(Modifiers::IN_PATTERN) => {
                let selection = self.select(call);
                let constructor =
                    selection.signatures.first().filter(|it| selection.is_sure && it.decl.name() == first.name());
                return constructor
                    .map_or_else(|| found.clone(), |it| Found::nodes([it.decl]).guess_if(found.is_doubtful()));
            }
            None if first.is_function() && found.instances().count() > 1 => {
                self.select_by_context(named_by(word), &found).into()
            }
            _ => return found,
        };
        let referents: Vec<_> = selection
            .signatures
            .iter()
            .take(if selection.is_sure { 1 } else { usize::MAX })
            .cloned()
            .map(Referent::Declared)
            .collect();
        if referents.is_empty() {
            return self.external(word.text()).guess_if(found.is_doubtful());
        }
        Found { is_ambiguous: !selection.is_sure, referents, ..found }
    }

    /// A name that the parser skipped, as in the rules of a macro, may mean what its spelling does in that place.
    fn unparsed(&self, name: Span) -> Found<'a> {
        let Some(root) = self.root(self.origin.file) else { return Found::default() };
        let (text, before) = (name.of(root.file.text()), Span::new(0, name.start).of(root.file.text()));
        if let Some(found) = self.dialect.unparsed_word(self, before, text) {
            return found;
        }
        let is_whole =
            !root.file.tree.is_partial() && !self.session.languages.profile(root.file.language).has_unparsed_code;
        if self.dialect.conventions().parses_every_name && is_whole {
            return self.external(text);
        }
        let holders = std::iter::successors(Some(root), |it| it.child_at(name.start));
        let inside = holders
            .last()
            .and_then(|it| it.children().next().or(Some(it)))
            .filter(|_| !before.trim_end().ends_with(['.', ':']));
        let found = inside.map(|it| self.in_scopes_at(it, name.start, text, Want::Any)).unwrap_or_default();
        if self.is_ours(&found) { found.guess_if(true) } else { Found::default() }
    }
}
