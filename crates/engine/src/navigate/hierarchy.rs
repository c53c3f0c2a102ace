//! A type with its bases and descendants.

use std::collections::{HashMap, HashSet};

use symtrail_outline::{Kind, Role};
use symtrail_precise::RelationKind;
use symtrail_protocol::{Descent, HierarchyMember, Navigation, Question, Target, TypeHierarchy, Warning};
use symtrail_resolve::{self as resolve, HierarchyNode, Precision};

use super::facts::CurrentFacts;
use super::take_notes;
use crate::error::Result;
use crate::view::View;

/// The family of the likeliest type that the target means, from two steps that separate shards may answer.
pub fn hierarchy_by_steps<E>(
    target: &Target,
    definitions: impl FnOnce(&Target) -> Result<Navigation, E>,
    hierarchy_of: impl FnOnce(&Target) -> Result<TypeHierarchy, E>,
) -> Result<TypeHierarchy, E> {
    let mut others = definitions(target)?;
    let has_hierarchy = |kind: Kind| kind.is_type() || kind == Kind::Record;
    others.results.retain(|found| found.symbol.kind.is_some_and(has_hierarchy));
    let subject = match target {
        _ if !others.results.is_empty() => others.results.remove(0).target(),
        Target::Name(_) => target.clone(),
        Target::Position(_) => Target::Name(others.subject.clone()),
    };
    let hierarchy = hierarchy_of(&subject)?;
    Warning::add_new(&mut others.notes, hierarchy.others.notes);
    others.add_incomplete(hierarchy.others.incomplete);
    Ok(TypeHierarchy { others, ..hierarchy })
}

impl View {
    pub fn hierarchy(&self, target: &Target, projects: &[String]) -> Result<TypeHierarchy> {
        let definitions = |target: &Target| self.navigate(Question::Def, target, projects, usize::MAX);
        hierarchy_by_steps(target, definitions, |subject| self.hierarchy_of(subject, projects))
    }

    pub fn hierarchy_of(&self, subject: &Target, projects: &[String]) -> Result<TypeHierarchy> {
        let (mut hierarchy, mut others) = (TypeHierarchy::default(), Navigation::default());
        let incomplete = self.ask_each(subject, projects, |asking| {
            if !hierarchy.members.is_empty() {
                return Ok(());
            }
            let mut found = asking.resolver.type_hierarchy(asking.target);
            if matches!(subject, Target::Name(_)) && found.members.len() < 2 {
                return Ok(());
            }
            if let Some(facts) = CurrentFacts::of(asking.project) {
                add_facts(&mut found, &facts);
            }
            take_notes(&mut others, found.remarks);
            let defined = found.members.iter().filter_map(|member| member.definition().cloned());
            let mut definitions = self.occurrences(asking.project, defined.collect())?.into_iter();
            let relative = |member| match member {
                HierarchyNode::Defined(defined) => {
                    HierarchyMember { name: defined.name, definition: definitions.next() }
                }
                HierarchyNode::Outside(name) => HierarchyMember { name, definition: None },
            };
            hierarchy.members = found.members.into_iter().map(relative).collect();
            hierarchy.first_descendant = found.first_descendant;
            hierarchy.descents = surest(found.descents);
            Ok(())
        })?;
        others.add_incomplete(incomplete);
        Ok(TypeHierarchy { others, ..hierarchy })
    }
}

/// The compiler confirms descents, and knows of those that pass through a macro or a template's argument.
fn add_facts(hierarchy: &mut resolve::TypeGraph, facts: &CurrentFacts) {
    let identity = |it: &resolve::AnswerRow| (it.file, it.offset, it.name.clone());
    let defined =
        hierarchy.members.iter().enumerate().filter_map(|(place, member)| Some((member.definition()?, place)));
    let mut places: HashMap<_, usize> = defined.map(|(definition, place)| (identity(definition), place)).collect();
    let mut base = 0;
    while let Some(member) = hierarchy.members.get(base) {
        let symbols = member.definition().map(|definition| {
            facts.symbols_at(definition.file, definition.offset).into_iter().filter(|it| it.name == definition.name)
        });
        let subtypes = symbols.into_iter().flatten().flat_map(|symbol| facts.subtypes(&symbol, RelationKind::Base));
        let subtypes: Vec<_> =
            subtypes.filter_map(|subtype| facts.sites(&subtype, Role::Definition).into_iter().next()).collect();
        let is_ancestor = (1..hierarchy.first_descendant).contains(&base);
        for subtype in subtypes {
            let derived = match places.get(&identity(&subtype)) {
                Some(&derived) if derived != base && (!is_ancestor || derived < hierarchy.first_descendant) => derived,
                None if !is_ancestor => {
                    places.insert(identity(&subtype), hierarchy.members.len());
                    hierarchy.members.push(HierarchyNode::Defined(subtype));
                    hierarchy.members.len() - 1
                }
                _ => continue,
            };
            hierarchy.descents.push(resolve::BaseEdge { base, derived, precision: Precision::Compiler });
        }
        base += 1;
    }
}

fn surest(mut descents: Vec<resolve::BaseEdge>) -> Vec<Descent> {
    descents.sort_by_key(|descent| descent.precision);
    let mut seen = HashSet::new();
    descents.retain(|descent| seen.insert((descent.base, descent.derived)));
    let plain = |resolve::BaseEdge { base, derived, precision }| Descent {
        base,
        derived,
        is_doubtful: precision == Precision::Name,
    };
    descents.into_iter().map(plain).collect()
}
