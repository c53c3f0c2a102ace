//! Name resolution for C, C++, Objective-C and CUDA.
//!
//! To resolve a name, only the function around it is parsed: `code` matches its brackets, and `locals` finds what it
//! declares. `name_use` then evaluates the chain of accesses and calls that ends in the name. Evaluation is lazy and
//! works on tokens, with no syntax tree:
//!
//! - `expressions`, `calls` and `types` work out the types of values.
//! - `scopes`, `namespaces` and `members` look names up, and `overloads` and `templates` choose among the results.
//! - A declaration in another file is understood by parsing its signature in the same way.
//! - `library` and `c_library` model the standard libraries.
//!
//! In C, `pointer_uses` and `tags` settle the commonest uses with no parse and no includes.
//!
//! There is no build, so where the source has alternatives, all are listed and the likeliest goes first:
//!
//! - `includes` finds the file that an include means, and `closure` all those that one file includes.
//! - `conditions` and `configuration` weigh `#if` arms for the build that `platform` assumes.
//! - `visibility` puts the two together, and `preprocessor` applies that to macros.
//!
//! Macros are expanded only when lookup has failed without them:
//!
//! - `macro_values` gives the type of a macro's use, and `macro_locals` the locals that one declares.
//! - `made_names` looks for a name among those that calls between declarations make. `macro_calls` finds the calls and
//!   `expansions` expands them. `macro_namespaces` makes up for the namespaces that macros open.
//!
//! `values` answers for the flow of values: `access` tells writes from reads, `destinations` follows a value to where it is
//! stored or called, and `initializers` knows which member a value in braces is for.
//!
//! Generic types, substitution, the search through base classes and the budget come from `symtrail_sema`, and `model`
//! fits C++ to them. What cannot be worked out is unknown, and what rests on a heuristic is marked as a guess. Both
//! carry through to the answer.

mod access;
mod bases;
mod c_library;
mod calls;
mod closure;
mod code;
mod conditions;
mod configuration;
mod conversions;
mod designators;
mod destinations;
mod evaluator;
mod expansions;
mod expressions;
mod guesses;
mod includes;
mod initializers;
mod library;
mod locals;
mod locals_finder;
mod macro_calls;
mod macro_locals;
mod macro_namespaces;
mod macro_values;
mod made_names;
mod members;
mod model;
mod name_use;
mod namespaces;
mod operators;
mod overloads;
mod platform;
mod pointer_uses;
mod preprocessor;
mod redeclarations;
mod scopes;
mod statements;
mod syntax;
mod tags;
mod templates;
mod types;
mod using_directives;
mod values;
mod visibility;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use symtrail_frontend::{Certainty, Document, Resolution, Rules, Session, Site, ValueRules, WantedSites, What};
use symtrail_lang::{Language, is_test};
use symtrail_outline::{Flags, Import, ImportKind, Key, Kind, Role, Span, Symbol};
use symtrail_sema::{Budgeted, LookupGap, Outcome};

use evaluator::CEvaluator;
use members::declared_members;
use model::{Decl, Instance, Referent, Type, TypeKind};
use name_use::{NameUse, unlisted_sites};
use pointer_uses::{PointerUse, PointerUses};

/// The caches that all files in a session share.
#[derive(Default)]
pub(crate) struct CState {
    arms: configuration::ArmsByFile,
    includes: includes::IncludeGraph,
    header_members: namespaces::HeaderMembers,
    macro_calls: macro_calls::MacroCallsByFile,
    macro_arguments: macro_calls::MacroArgumentsByFile,
    table_includes: made_names::TableIncludes,
    headers_spelling: made_names::HeadersSpelling,
    not_made: made_names::NotMade,
    expanded_calls: expansions::ExpandedCalls,
}

pub(crate) struct CRules<'a> {
    evaluator: CEvaluator<'a>,
    /// The name that was resolved last. Several questions about one name usually come in a row.
    latest: RefCell<Option<(Span, Rc<NameUse<'a>>)>>,
    pointer_uses: PointerUses<'a>,
    /// What the first use of each form was found to mean.
    first_uses: RefCell<HashMap<PointerUse<'a>, Rc<NameUse<'a>>>>,
    /// For a tag and a member's name, the members of all structs with that tag. There are none if one of them lacks it.
    members: RefCell<HashMap<(&'a str, &'a str), Vec<Site>>>,
}

impl<'a> CRules<'a> {
    pub fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        let (latest, pointer_uses, first_uses, members) = Default::default();
        CRules { evaluator: CEvaluator::new(session, document), latest, pointer_uses, first_uses, members }
    }

    fn name_use(&self, name: Span) -> Rc<NameUse<'a>> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(asked, _)| *asked != name);
        let read = || Rc::new(self.evaluator.name_use(self.evaluator.code_at(self.evaluator.origin, name.start), name));
        let recall = || match self.pointer_uses.at(&self.evaluator, name).filter(|it| !it.accesses.is_empty()) {
            Some(form) => self.first_uses.borrow_mut().entry(form).or_insert_with(read).clone(),
            None => read(),
        };
        latest.get_or_insert_with(|| (name, recall())).1.clone()
    }

    /// Resolves a name from the standard library. If the project holds a copy of that library, its declarations are
    /// only guesses, since a project is seldom built against its own copy.
    fn in_library(&self, owner: Option<&Type<'a>>, name: &'a str) -> Resolution {
        let is_original =
            |decl: &Decl| !is_test(&decl.document.path) && !decl.symbol.flags.contains(Flags::SPECIALIZATION);
        let in_std = |name| self.evaluator.header_members("std", name).filter(is_original);
        let decls: Vec<Decl> = match owner.map(|owner| &owner.kind) {
            Some(TypeKind::External(class, _)) => {
                in_std(*class).flat_map(|class| declared_members(class, name)).collect()
            }
            _ => in_std(name).collect(),
        };
        let has_copy = !self.evaluator.session.files_with_key(Key::namespace("", "std")).is_empty();
        Resolution {
            sites: decls.iter().map(Decl::site).collect(),
            certainty: if has_copy { Certainty::Guess } else { Certainty::OneOf },
            notes: vec![match owner {
                Some(_) if self.evaluator.origin.language == Language::C => {
                    format!("`{name}` is a member of a type that the project does not define.")
                }
                _ => format!("`{name}` belongs to the standard library."),
            }],
        }
    }

    fn own(&self, symbol: &Symbol) -> Option<Decl<'a>> {
        self.evaluator.budget().reset();
        self.evaluator.decl((self.evaluator.origin.file, symbol.id))
    }

    fn decl_at(&self, site: Site) -> Option<Decl<'a>> {
        let What::Symbol(id) = site.what else { return None };
        self.evaluator.decl((site.file, id))
    }
}

impl Rules for CRules<'_> {
    fn type_of(&self, name: Span) -> Resolution {
        let (c, declared) = (&self.evaluator, self.evaluator.origin.outline.symbol_at(name.start));
        let referent = match declared.and_then(|symbol| self.own(&symbol)) {
            Some(decl) => Some(Referent::Declared(Instance::plain(decl))),
            None => self.name_use(name).found.referents.first().cloned(),
        };
        let ty = match referent {
            Some(Referent::Declared(instance)) if instance.decl.symbol.kind.is_class_like() => {
                return Resolution::settled(instance.decl.site());
            }
            Some(Referent::Declared(instance)) => c.declared_type(&instance),
            Some(Referent::Local((context, index))) => c.local_type(&context, index),
            Some(Referent::Generated(_, ty)) => ty,
            _ => return Resolution::unknown(),
        };
        let (mut sites, mut pending, mut is_sure) = (Vec::new(), vec![&ty], !ty.is_guess);
        while let Some(part) = pending.pop() {
            match &part.kind {
                TypeKind::Declared(class) => sites.push(class.decl.site()),
                TypeKind::Primitive(_) | TypeKind::External(..) => pending.extend(part.arguments().iter().rev()),
                _ => is_sure = false,
            }
        }
        Resolution::new(sites, if is_sure { Certainty::Settled } else { Certainty::Guess })
    }

    fn resolve(&self, name: Span) -> Resolution {
        let found = &self.name_use(name).found;
        let is_unresolved = match found.outcome() {
            Outcome::External { owner, name } => return self.in_library(owner, name),
            Outcome::Found => false,
            Outcome::Unresolved => true,
        };
        let decls = self.evaluator.decls_to_show(found);
        let sites: Vec<Site> = unlisted_sites(found).chain(decls.iter().map(Decl::site)).collect();
        // If several files define the name, as the headers of different architectures may, only one is meant.
        let is_definition = |decl: &Decl| decl.symbol.role == Role::Definition && decl.symbol.kind != Kind::Namespace;
        let is_defined_in_several_files =
            self.evaluator.are_rivals(&decls.iter().copied().filter(is_definition).collect::<Vec<_>>());
        let certainty = match (is_unresolved, found.is_ambiguous || is_defined_in_several_files) {
            (true, _) => Certainty::Guess,
            (false, true) => Certainty::OneOf,
            (false, false) => Certainty::Settled,
        };
        let notes = found.gaps.iter().map(|gap| match gap {
            LookupGap::MissingBase(base) => format!("The class `{base}` was not found, and may declare this name."),
            _ => "Not every base class could be searched within the limit on work.".to_owned(),
        });
        let declared = Resolution { sites, certainty, notes: notes.collect() };
        let CEvaluator { session, origin, .. } = self.evaluator;
        session
            .languages
            .layers
            .iter()
            .fold(declared, |found, layer| layer.resolve_generated(session, origin, name, found))
    }

    fn declares_local(&self, name: Span) -> bool {
        let code = self.evaluator.code_at(self.evaluator.origin, name.start);
        let at = code.index_at(name.start);
        code.span_of(at) == name && code.locals.declared_at(at).is_some()
    }

    fn follow(&self, import: &Import) -> Resolution {
        if import.kind == ImportKind::Everything {
            return Resolution::unknown();
        }
        let CEvaluator { session, origin, .. } = self.evaluator;
        Resolution::one_of(
            session
                .state::<CState>()
                .includes
                .targets(session, &origin.path, import)
                .into_iter()
                .map(Site::file)
                .collect(),
        )
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        let mut decls = candidates.iter().filter_map(|&site| self.decl_at(site)).collect();
        self.evaluator.rank(&self.name_use(name), &mut decls);
        *candidates = decls.iter().map(Decl::site).collect();
    }

    fn rules_out(&self, name: Span, site: Site) -> bool {
        let is_member = || self.decl_at(site).is_some_and(|it| matches!(it.symbol.kind, Kind::Field | Kind::Method));
        let Some(PointerUse { tag, accesses, .. }) =
            self.pointer_uses.at(&self.evaluator, name).filter(|_| is_member())
        else {
            return false;
        };
        let Some(member) = accesses.strip_prefix("->") else { return true };
        let read = || {
            let structs = self.evaluator.structs_called(tag)?.into_iter();
            let each = structs.map(|it| {
                Some(Vec::from_iter(declared_members(it, member).map(|it| it.site()))).filter(|it| !it.is_empty())
            });
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        };
        let mut members = self.members.borrow_mut();
        let members = members.entry((tag, member)).or_insert_with(|| read().unwrap_or_default());
        !members.is_empty() && !members.contains(&site)
    }

    fn could_mean(&self, name: Span, site: Site) -> bool {
        match self.decl_at(site) {
            Some(decl) => self.evaluator.could_mean(&self.name_use(name), decl),
            None => matches!(site.what, What::Made(_)),
        }
    }

    fn may_be_replaced_by(&self, name: Span, site: Site) -> bool {
        self.decl_at(site).is_some_and(|decl| self.evaluator.may_replace(decl, &self.name_use(name), name))
    }

    fn redeclarations(&self, symbol: &Symbol, wanted: WantedSites) -> Option<Vec<Site>> {
        Some(self.evaluator.redeclarations(self.own(symbol)?, wanted).iter().map(Decl::site).collect())
    }

    fn scope(&self, symbol: &Symbol) -> Option<String> {
        Some(self.evaluator.qualified_scope(self.own(symbol)?))
    }

    fn base(&self, class: &Symbol, index: usize) -> Resolution {
        self.own(class).map_or_else(Resolution::unknown, |class| self.evaluator.resolve_base(class, index))
    }

    fn overrides(&self, method: &Symbol, inherited: Site) -> bool {
        let (Some(method), Some(inherited)) = (self.own(method), self.decl_at(inherited)) else { return false };
        let (ours, theirs) =
            (self.evaluator.parameter_spellings(method), self.evaluator.parameter_spellings(inherited));
        let is_marked = |decl: Decl| decl.symbol.flags.contains(Flags::VIRTUAL);
        let has_bases = inherited.parent().is_some_and(|class| !class.symbol.base_list.is_empty());
        let is_virtual = is_marked(inherited) || (has_bases && is_marked(method));
        // A typedef can make the same parameter look different. So a method that is marked `override` is accepted with
        // other spellings too, provided that neither class overloads it.
        let has_no_overloads = |decl: Decl| {
            Decl::all_named(decl.document, decl.symbol.name)
                .filter(|other| other.symbol.parent == decl.symbol.parent)
                .count()
                == 1
        };
        let is_similar = ours.0.len() == theirs.0.len()
            && ours.1 == theirs.1
            && is_marked(method)
            && has_no_overloads(method)
            && has_no_overloads(inherited);
        is_virtual && (ours == theirs || is_similar)
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        let code = self.evaluator.code_at(self.evaluator.origin, name.start);
        let at = code.index_at(name.start);
        let after = code.after_name(at);
        let is_launch = code.word(after) == "<<" && code.is(after + 1, b'<');
        Some(code.span_of(at) == name && (code.is(after, b'(') || is_launch || name_use::is_selector(&code, at)))
    }

    fn is_constructed(&self, name: Span) -> bool {
        let code = self.evaluator.code_at(self.evaluator.origin, name.start);
        let at = code.index_at(name.start);
        code.is_cpp && code.span_of(at) == name && name_use::is_constructed(&code, at)
    }

    fn values(&self) -> Option<&dyn ValueRules> {
        Some(self)
    }
}
