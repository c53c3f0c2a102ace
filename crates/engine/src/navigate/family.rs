//! A type with its bases and descendants.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use symtrail_outline::{Kind, Role};
use symtrail_precise::RelationKind;
use symtrail_resolve::{self as resolve, Member, Precision};

use super::facts::CurrentFacts;
use super::{Navigation, Occurrence, Question, Target};
use crate::{Result, View};

#[derive(Clone, Debug, Default)]
pub struct Family {
    /// The type that was asked about, then its ancestors, and then its descendants. Empty if the target is no type.
    pub members: Vec<Relative>,
    pub first_descendant: usize,
    /// At most one for each pair. Broken code can make a cycle of them.
    pub descents: Vec<Descent>,
    /// Its results are the other types that the target may mean.
    pub others: Navigation,
}

#[derive(Clone, Debug)]
pub struct Relative {
    pub name: String,
    /// `None` for a base that the project does not define.
    pub definition: Option<Occurrence>,
}

/// Two places in [`Family::members`].
#[derive(Clone, Copy, Debug)]
pub struct Descent {
    pub base: usize,
    pub derived: usize,
    /// Whether only the spelling of the base speaks for it.
    pub is_doubtful: bool,
}

impl View {
    /// The family of the likeliest type that the target means.
    pub fn family(&self, target: &Target, projects: &[String], time_limit: Duration) -> Result<Family> {
        let mut others = self.navigate(Question::Def, target, projects, time_limit)?;
        let has_family = |kind: Kind| kind.is_type() || kind == Kind::Record;
        others.results.retain(|found| Kind::from_word(found.meaning.kind).is_some_and(has_family));
        let subject = match target {
            _ if !others.results.is_empty() => others.results.remove(0).target(),
            Target::Name(_) => target.clone(),
            Target::Position(_) => Target::Name(others.subject.clone()),
        };
        let mut family = Family::default();
        let incomplete = self.ask_each(&subject, projects, time_limit, |asking| {
            if !family.members.is_empty() {
                return Ok(());
            }
            let mut found = asking.resolver.family(asking.target);
            if matches!(subject, Target::Name(_)) && found.members.len() < 2 {
                return Ok(());
            }
            if let Some(facts) = CurrentFacts::of(asking.project) {
                add_facts(&mut found, &facts);
            }
            others.take_notes(found.remarks);
            let defined = found.members.iter().filter_map(|member| member.definition().cloned());
            let mut definitions = self.occurrences(asking.project, defined.collect())?.into_iter();
            let relative = |member| match member {
                Member::Defined(defined) => Relative { name: defined.name, definition: definitions.next() },
                Member::Outside(name) => Relative { name, definition: None },
            };
            family.members = found.members.into_iter().map(relative).collect();
            family.first_descendant = found.first_descendant;
            family.descents = surest(found.descents);
            Ok(())
        })?;
        others.take_incomplete(incomplete);
        Ok(Family { others, ..family })
    }
}

/// The compiler confirms descents, and knows of those that pass through a macro or a template's argument.
fn add_facts(family: &mut resolve::Family, facts: &CurrentFacts) {
    let identity = |it: &resolve::Occurrence| (it.file, it.offset, it.name.clone());
    let defined = family.members.iter().enumerate().filter_map(|(place, member)| Some((member.definition()?, place)));
    let mut places: HashMap<_, usize> = defined.map(|(definition, place)| (identity(definition), place)).collect();
    let mut base = 0;
    while let Some(member) = family.members.get(base) {
        let symbols = member.definition().map(|definition| {
            facts.symbols_at(definition.file, definition.offset).into_iter().filter(|it| it.name == definition.name)
        });
        let heirs = symbols.into_iter().flatten().flat_map(|symbol| facts.heirs(&symbol, RelationKind::Base));
        let heirs: Vec<_> = heirs.filter_map(|heir| facts.sites(&heir, Role::Definition).into_iter().next()).collect();
        let is_ancestor = (1..family.first_descendant).contains(&base);
        for heir in heirs {
            let derived = match places.get(&identity(&heir)) {
                Some(&derived) if derived != base && (!is_ancestor || derived < family.first_descendant) => derived,
                None if !is_ancestor => {
                    places.insert(identity(&heir), family.members.len());
                    family.members.push(Member::Defined(heir));
                    family.members.len() - 1
                }
                _ => continue,
            };
            family.descents.push(resolve::Descent { base, derived, precision: Precision::Compiler });
        }
        base += 1;
    }
}

fn surest(mut descents: Vec<resolve::Descent>) -> Vec<Descent> {
    descents.sort_by_key(|descent| descent.precision);
    let mut seen = HashSet::new();
    descents.retain(|descent| seen.insert((descent.base, descent.derived)));
    let plain = |resolve::Descent { base, derived, precision }| Descent {
        base,
        derived,
        is_doubtful: precision == Precision::Name,
    };
    descents.into_iter().map(plain).collect()
}
