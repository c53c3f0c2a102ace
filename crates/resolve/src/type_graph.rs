//! A type with all its bases and descendants, and which of them extends which.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Precision, Resolution, ResolveTarget, Session, Site, WantedSites, by_name, describe,
    finish, preferring, redeclarations, rules_for,
};
use symtrail_outline::{Kind, Role, base_name};

use crate::definitions::meaning;
use crate::hierarchy::{all_sites, descendants};

/// An alias may stand for another, and in broken code for itself.
const MAX_ALIASES: usize = 8;

/// A type with its bases and descendants.
#[derive(Clone, Debug, Default)]
pub struct TypeGraph {
    /// The type that was asked about, then its ancestors, and then its descendants.
    pub members: Vec<HierarchyNode>,
    /// The index in `members` at which the descendants start.
    pub first_descendant: usize,
    /// Which type derives from which.
    pub descents: Vec<BaseEdge>,
    /// The notes. It has no occurrences.
    pub remarks: Answer,
}

/// One type of a [`TypeGraph`].
#[derive(Clone, Debug)]
pub enum HierarchyNode {
    /// A type that the project defines.
    Defined(AnswerRow),
    /// A base that the project does not define, as it is written.
    Outside(String),
}

/// Two places in [`TypeGraph::members`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BaseEdge {
    /// The index of the base.
    pub base: usize,
    /// The index of the type that derives from it.
    pub derived: usize,
    /// How sure that is.
    pub precision: Precision,
}

pub(crate) fn type_hierarchy(session: &Session, target: ResolveTarget) -> TypeGraph {
    let meaning = meaning(session, target);
    let mut builder = Builder { session, hierarchy: TypeGraph::default(), places: HashMap::default() };
    let subject = meaning.sites.first().filter(|_| matches!(target, ResolveTarget::Position { .. }));
    let subject = subject.map(|&site| definition_of(session, site));
    let (roots, name) = match (subject, target) {
        (Some(subject), _) => {
            builder.add_with_ancestors(subject);
            (all_sites(session, &Resolution::settled(subject)), None)
        }
        (None, ResolveTarget::Name(written)) => {
            builder.hierarchy.members.push(HierarchyNode::Outside(written.to_owned()));
            (Vec::new(), Some(by_name::split(written).1))
        }
        (None, ResolveTarget::Position { .. }) => return TypeGraph::default(),
    };
    builder.hierarchy.first_descendant = builder.hierarchy.members.len();
    builder.places.extend(roots.iter().map(|&root| (root, 0)));
    // Each descent says for itself whether it rests on a name, so the notes about that are dropped.
    builder.add_descendants(descendants(session, &roots, name, Precision::Scope, None, &mut Vec::new()));
    TypeGraph { remarks: finish(session, Vec::new(), meaning.notes), ..builder.hierarchy }
}

struct Builder<'a> {
    session: &'a Session<'a>,
    hierarchy: TypeGraph,
    places: HashMap<Site, usize>,
}

impl Builder<'_> {
    fn add(&mut self, member: HierarchyNode) -> usize {
        self.hierarchy.members.push(member);
        self.hierarchy.members.len() - 1
    }

    fn add_with_ancestors(&mut self, subject: Site) {
        let session = self.session;
        let member = |site| HierarchyNode::Defined(describe(session, site, Precision::Scope));
        let mut outside = HashMap::default();
        let mut waiting = vec![(subject, self.add(member(subject)))];
        self.places.insert(subject, 0);
        while let Some((class, derived)) = waiting.pop().filter(|_| !session.is_out_of_time()) {
            for (written, resolution) in bases_of(session, class) {
                let base = match likeliest(&resolution).next().map(|site| definition_of(session, site)) {
                    None => {
                        *outside.entry(written).or_insert_with(|| self.add(HierarchyNode::Outside(written.to_owned())))
                    }
                    Some(site) => self.places.get(&site).copied().unwrap_or_else(|| {
                        let place = self.add(member(site));
                        self.places.insert(site, place);
                        waiting.push((site, place));
                        place
                    }),
                };
                // That the text names a base is certain, even if nothing says where it is.
                let precision = if resolution.sites.is_empty() { Precision::Scope } else { resolution.precision() };
                self.hierarchy.descents.extend((base != derived).then_some(BaseEdge { base, derived, precision }));
            }
        }
    }

    fn add_descendants(&mut self, mut found: Vec<(Site, Precision)>) {
        let (session, first) = (self.session, self.hierarchy.first_descendant);
        found.retain(|(site, _)| !self.places.contains_key(site));
        self.places.retain(|_, place| *place == 0);
        self.places.extend(found.iter().map(|&(site, _)| site).zip(first..));
        let members =
            found.par_iter().map(|&(site, precision)| HierarchyNode::Defined(describe(session, site, precision)));
        self.hierarchy.members.par_extend(members);
        let places = (first..self.hierarchy.members.len()).rev().chain([0]);
        let named: HashMap<&str, usize> = places.map(|place| (self.hierarchy.members[place].name(), place)).collect();

        let descents_of = |&(class, _): &(Site, Precision)| {
            let derived = self.places[&class];
            let descent = |(written, resolution): (&str, Resolution)| {
                let resolved = likeliest(&resolution).find_map(|site| self.places.get(&site));
                let namesake = || named.get(base_name(written)).filter(|_| resolution.certainty == Certainty::Guess);
                let base = *resolved.or_else(namesake).filter(|base| **base != derived)?;
                Some(BaseEdge { base, derived, precision: resolution.precision() })
            };
            bases_of(session, class).into_iter().filter_map(descent).collect::<Vec<_>>()
        };
        let descents: Vec<BaseEdge> = found.par_iter().flat_map_iter(descents_of).collect();
        self.hierarchy.descents.extend(descents);
        self.hierarchy.adopt_strays();
    }
}

impl TypeGraph {
    /// Puts right under the subject each descendant that no chain of bases leads to, such as a type that satisfies a
    /// Go interface.
    fn adopt_strays(&mut self) {
        let mut subtypes = vec![Vec::new(); self.members.len()];
        self.descents.iter().for_each(|descent| subtypes[descent.base].push(descent.derived));
        let mut reached = HashSet::default();
        for top in [0].into_iter().chain(self.first_descendant..self.members.len()) {
            if !reached.insert(top) {
                continue;
            }
            self.descents.extend((top > 0).then_some(BaseEdge { base: 0, derived: top, precision: Precision::Name }));
            let mut waiting = vec![top];
            while let Some(base) = waiting.pop() {
                waiting.extend(subtypes[base].iter().filter(|subtype| reached.insert(**subtype)));
            }
        }
    }
}

impl HierarchyNode {
    /// Where it is defined, if that is in the project.
    pub fn definition(&self) -> Option<&AnswerRow> {
        if let HierarchyNode::Defined(definition) = self { Some(definition) } else { None }
    }

    /// Unqualified.
    fn name(&self) -> &str {
        match self {
            HierarchyNode::Defined(occurrence) => &occurrence.name,
            HierarchyNode::Outside(written) => base_name(written),
        }
    }
}

/// Each direct base as it is written, and what that means.
fn bases_of<'s>(session: &'s Session<'s>, class: Site) -> Vec<(&'s str, Resolution)> {
    let Some((document, class)) = session.symbol(class) else { return Vec::new() };
    let rules = rules_for(session, document);
    class.bases().enumerate().map(|(index, written)| (written, rules.base(&class, index))).collect()
}

/// A settled C++ base lists its template's other forms before the one that is meant.
fn likeliest(resolution: &Resolution) -> impl Iterator<Item = Site> {
    let last = resolution.sites.last().filter(|_| resolution.certainty == Certainty::Settled);
    last.into_iter().chain(&resolution.sites).copied()
}

/// The definition of the class that a declaration or an alias stands for.
fn definition_of(session: &Session, site: Site) -> Site {
    let aliased = |&site: &Site| {
        session.symbol(site).filter(|(_, symbol)| symbol.kind == Kind::Type)?;
        likeliest(&bases_of(session, site).first()?.1).next()
    };
    let site = std::iter::successors(Some(site), aliased).take(MAX_ALIASES).last().unwrap_or(site);
    if session.symbol(site).is_none_or(|(_, symbol)| symbol.role == Role::Definition) {
        return site;
    }
    let definitions = preferring(session, Role::Definition, redeclarations(session, site, WantedSites::Definitions));
    definitions.first().copied().unwrap_or(site)
}
