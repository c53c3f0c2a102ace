//! The rules of C, C++, Objective-C and CUDA.
//!
//! To resolve a name, only the function round it is read: `code` matches its brackets and `locals` finds what it
//! declares. `usage` then evaluates the chain that ends in the name. Evaluation is lazy and works on tokens, with no
//! syntax tree: `expressions` and `calls` give values their `types`, `scopes`, `namespaces` and `members` look names
//! up, and `overloads` and `templates` choose among what they find. A symbol from another file is understood by
//! reading its signature in the same way. `library` stands in for the standard library, and `includes` breaks ties.
//!
//! Whatever cannot be worked out is unknown, and whatever rests on a rule of thumb is marked as a guess; both carry
//! through to the answer. `analysis` bounds the depth and the work, which is what ends cycles.

mod analysis;
mod calls;
mod code;
mod conversions;
mod counterparts;
mod designators;
mod expansions;
mod expressions;
mod extents;
mod guesses;
mod includes;
mod library;
mod locals;
mod members;
mod model;
mod namespaces;
mod operators;
mod overloads;
mod preprocessor;
mod scopes;
mod syntax;
mod templates;
mod types;
mod usage;

use std::cell::RefCell;
use std::rc::Rc;

use symtrail_lang::is_test;
use symtrail_outline::{Flags, Import, ImportKind, Key, Kind, Role, Span, Symbol};

use crate::rules::{Certainty, Resolution, Rules, Site, Wanted, What};
use crate::session::{Document, Session};
use crate::trail;
use analysis::Analysis;
use members::own_members;
use model::{Entity, Instance, Item, Shape, Type};
use usage::Usage;

/// What is worth keeping from one file to the next.
#[derive(Default)]
pub(crate) struct Shared {
    includes: includes::Graph,
    header_members: namespaces::HeaderMembers,
    member_macros: expansions::MemberMacros,
}

pub(crate) struct CRules<'a> {
    analysis: Analysis<'a>,
    /// Questions about one name come in a row.
    latest: RefCell<Option<Rc<Usage<'a>>>>,
}

impl<'a> CRules<'a> {
    pub fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        CRules { analysis: Analysis::new(session, document), latest: RefCell::new(None) }
    }

    fn usage(&self, name: Span) -> Rc<Usage<'a>> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|usage| usage.name != name);
        let read = || Rc::new(self.analysis.usage(self.analysis.code_at(self.analysis.origin, name.start), name));
        latest.get_or_insert_with(read).clone()
    }

    /// A project may hold a copy of the standard library, though seldom the one that it is built with.
    fn in_library(&self, owner: Option<&Type<'a>>, name: &'a str) -> Resolution {
        let in_std = |name| self.analysis.header_members("std", name).filter(|item| !is_test(&item.document.path));
        let items: Vec<Item> = match owner.map(|owner| &owner.shape) {
            Some(Shape::Library(class, _)) => in_std(*class).flat_map(|class| own_members(class, name)).collect(),
            _ => in_std(name).collect(),
        };
        let has_copy = !self.analysis.session.project.files_with_key(Key::namespace("", "std")).is_empty();
        Resolution {
            sites: items.iter().map(Item::site).collect(),
            certainty: if has_copy { Certainty::Guess } else { Certainty::OneOf },
            notes: vec![format!("`{name}` belongs to the standard library.")],
        }
    }

    fn own(&self, symbol: &Symbol) -> Option<Item<'a>> {
        self.analysis.begin();
        self.analysis.item((self.analysis.origin.file, symbol.id))
    }

    fn item_at(&self, site: Site) -> Option<Item<'a>> {
        let What::Symbol(id) = site.what else { return None };
        self.analysis.item((site.file, id))
    }
}

impl Rules for CRules<'_> {
    fn resolve(&self, name: Span) -> Resolution {
        let found = &self.usage(name).found;
        if let (Some(Entity::Library { owner, name }), false) = (found.entities.first(), found.is_guess) {
            return self.in_library(owner.as_ref(), name);
        }
        let items = self.analysis.shown_items(found);
        let unlisted = found.entities.iter().filter_map(|entity| match entity {
            Entity::Local(context, index) => {
                let (code, local) = (&context.code, &context.code.locals.all[*index]);
                Some(Site::local(code.document.file, code.span_of(local.name), local.kind))
            }
            Entity::Made(site, _) => Some(*site),
            _ => None,
        });
        let sites: Vec<Site> = unlisted.chain(items.iter().map(Item::site)).collect();
        // Definitions in several files are rivals, as in the headers of different architectures.
        let is_rival = |item: &&Item| {
            item.symbol.role == Role::Definition && !matches!(item.symbol.kind, Kind::Namespace | Kind::Macro)
        };
        let mut files = items.iter().filter(is_rival).map(|item| item.document.file);
        let has_rivals = files.next().is_some_and(|first| files.any(|file| file != first));
        let certainty = match (found.is_guess || sites.is_empty(), found.is_ambiguous || has_rivals) {
            (true, _) => Certainty::Guess,
            (false, true) => Certainty::OneOf,
            (false, false) => Certainty::Settled,
        };
        let missing = found
            .missing_bases
            .iter()
            .map(|base| format!("The class `{base}` was not found, and may declare this name."));
        let declared = Resolution { sites, certainty, notes: missing.collect() };
        trail::with_record(self.analysis.session, self.analysis.origin, name, declared)
    }

    fn declares_local(&self, name: Span) -> bool {
        let code = self.analysis.code_at(self.analysis.origin, name.start);
        let at = code.index_at(name.start);
        code.span_of(at) == name && code.locals.declared_at(at).is_some()
    }

    fn follow(&self, import: &Import) -> Resolution {
        if import.kind == ImportKind::Everything {
            return Resolution::unknown();
        }
        let Analysis { session, origin, .. } = self.analysis;
        Resolution::one_of(
            session.c.includes.targets(session, &origin.path, import).into_iter().map(Site::file).collect(),
        )
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        let mut items = candidates.iter().filter_map(|&site| self.item_at(site)).collect();
        self.analysis.rank(&self.usage(name), &mut items);
        *candidates = items.iter().map(Item::site).collect();
    }

    fn could_mean(&self, name: Span, site: Site) -> bool {
        match self.item_at(site) {
            Some(item) => self.analysis.could_mean(&self.usage(name), item),
            None => matches!(site.what, What::Made(_)),
        }
    }

    fn may_be_replaced_by(&self, name: Span, site: Site) -> bool {
        self.item_at(site).is_some_and(|item| self.analysis.may_replace(item, &self.usage(name)))
    }

    fn counterparts(&self, symbol: &Symbol, wanted: Wanted) -> Option<Vec<Site>> {
        Some(self.analysis.counterparts(self.own(symbol)?, wanted).iter().map(Item::site).collect())
    }

    fn scope(&self, symbol: &Symbol) -> Option<String> {
        Some(self.analysis.whole_scope(self.own(symbol)?))
    }

    fn base(&self, class: &Symbol, index: usize) -> Resolution {
        let Some(class) = self.own(class).map(Instance::plain) else { return Resolution::unknown() };
        let base = match class.item.symbol.kind {
            Kind::Type => self.analysis.declared_type(&class),
            _ => self.analysis.bases_of(&class).get(index).map(|(base, _)| base.clone()).unwrap_or_default(),
        };
        let Shape::Class(Instance { item, .. }) = base.shape else { return Resolution::unknown() };
        // What derives from a specialization derives from the template.
        let siblings =
            Item::all_named(item.document, item.symbol.name).filter(|other| other.symbol.parent == item.symbol.parent);
        let sites = siblings.chain([item]).map(|sibling| sibling.site()).collect();
        Resolution::new(sites, if base.is_guess { Certainty::Guess } else { Certainty::Settled })
    }

    fn overrides(&self, method: &Symbol, inherited: Site) -> bool {
        let (Some(method), Some(inherited)) = (self.own(method), self.item_at(inherited)) else { return false };
        let (ours, theirs) = (self.analysis.parameter_spellings(method), self.analysis.parameter_spellings(inherited));
        let is_marked = |item: Item| item.symbol.flags.contains(Flags::VIRTUAL);
        let has_bases = inherited.parent().is_some_and(|class| !class.symbol.base_list.is_empty());
        let is_virtual = is_marked(inherited) || (has_bases && is_marked(method));
        // A parameter may be spelled through a typedef; `override` then vouches for a method with no overloads.
        let is_alone = |item: Item| {
            Item::all_named(item.document, item.symbol.name)
                .filter(|other| other.symbol.parent == item.symbol.parent)
                .count()
                == 1
        };
        let is_alike = ours.0.len() == theirs.0.len()
            && ours.1 == theirs.1
            && is_marked(method)
            && is_alone(method)
            && is_alone(inherited);
        is_virtual && (ours == theirs || is_alike)
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        let code = self.analysis.code_at(self.analysis.origin, name.start);
        let at = code.index_at(name.start);
        let after = code.after_name(at);
        let is_launch = code.word(after) == "<<" && code.is(after + 1, b'<');
        Some(code.span_of(at) == name && (code.is(after, b'(') || is_launch || usage::is_selector(&code, at)))
    }

    fn is_constructed(&self, name: Span) -> bool {
        let code = self.analysis.code_at(self.analysis.origin, name.start);
        let at = code.index_at(name.start);
        code.is_cpp && code.span_of(at) == name && usage::is_constructed(&code, at)
    }
}
