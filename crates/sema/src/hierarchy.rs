//! Searching a class and its bases, for a member or for an ancestor.

use std::rc::Rc;

use crate::{Budgeted, Instance, LookupGap, LookupResult, Referent, Type, TypeKind, TypeSystem};

/// A direct base of a class.
#[derive(Clone)]
pub struct BaseType<S: TypeSystem> {
    /// The base's name as the class writes it.
    pub name: S::Name,
    /// The base with its arguments, or the unknown type if it could not be followed.
    pub resolved: Type<S>,
}

/// Whether one type inherits from another.
#[derive(Default)]
pub enum Ancestry<S: TypeSystem> {
    /// It does, or the two have the same constructor.
    Inherits {
        /// How many levels of inheritance lie between them.
        distance: u8,
        /// The ancestor, with the arguments that the descendant gives it.
        ancestor: Type<S>,
    },
    /// It does not, as far as the indexed code shows. The bases of external types are not searched.
    Unrelated,
    /// A type or one of its bases could not be followed.
    #[default]
    Unknown,
}

/// A front end's knowledge of single classes, from which the provided methods answer for whole hierarchies.
///
/// Bases are searched depth first, in the order that [`Hierarchy::direct_bases`] gives. Each class costs one step of
/// the budget, which is what ends a cycle of bases.
pub trait Hierarchy<S: TypeSystem>: Budgeted {
    /// What the use of a name says about the members that it can mean, such as "only types".
    type Filter: Copy;

    /// The direct bases of `class`, evaluated under its substitution.
    fn direct_bases(&self, class: &Instance<S>) -> Rc<[BaseType<S>]>;

    /// The members called `name` that `class` itself declares. Anything but `None` hides those of its bases.
    fn own_members(&self, class: &Instance<S>, name: S::Name, filter: Self::Filter) -> Option<LookupResult<S>>;

    /// Whether to take `name` for a member of the external type `base`, when no other base has it.
    fn may_inherit_external(&self, base: &Type<S>, name: S::Name) -> bool;

    /// The member `name` of `owner`, declared or inherited. Every member of an external type is external.
    fn find_member(&self, owner: &Type<S>, name: S::Name, filter: Self::Filter) -> LookupResult<S> {
        let found = match &owner.kind {
            TypeKind::Declared(class) => self
                .bounded(|| self.own_members(class, name, filter).or_else(|| inherited(self, class, name, filter)))
                .unwrap_or_else(|| LookupResult { gaps: vec![LookupGap::OverBudget], ..LookupResult::default() }),
            TypeKind::External(..) => LookupResult::one(Referent::External { owner: Some(owner.clone()), name }),
            _ => LookupResult::default(),
        };
        found.guess_if(owner.is_guess)
    }

    /// Searches `descendant` and its bases for a type with the constructor of `wanted`.
    fn find_ancestor(&self, descendant: &Type<S>, wanted: &Type<S>) -> Ancestry<S> {
        let class = match (descendant.has_constructor_of(wanted), &descendant.kind) {
            (None, _) => return Ancestry::Unknown,
            (Some(true), _) => return Ancestry::Inherits { distance: 0, ancestor: descendant.clone() },
            (Some(false), TypeKind::Declared(class)) => class,
            (Some(false), _) => return Ancestry::Unrelated,
        };
        let Some(bases) = bases_within_budget(self, class) else { return Ancestry::Unknown };
        let mut otherwise = Ancestry::Unrelated;
        for base in bases.iter() {
            match self.bounded(|| self.find_ancestor(&base.resolved, wanted)) {
                Ancestry::Inherits { distance, ancestor } => {
                    return Ancestry::Inherits { distance: distance + 1, ancestor };
                }
                Ancestry::Unknown => otherwise = Ancestry::Unknown,
                Ancestry::Unrelated => {}
            }
        }
        otherwise
    }
}

/// The member `name` of the first base of `class` that has one. `None` if the budget did not allow listing the bases.
fn inherited<S: TypeSystem, H: Hierarchy<S> + ?Sized>(
    hierarchy: &H,
    class: &Instance<S>,
    name: S::Name,
    filter: H::Filter,
) -> Option<LookupResult<S>> {
    let mut gaps = Vec::new();
    let mut found = LookupResult::default();
    for BaseType { name: base_name, resolved: base } in bases_within_budget(hierarchy, class)?.iter() {
        match base.kind {
            TypeKind::Declared(_) => {
                let mut in_base = hierarchy.find_member(base, name, filter);
                in_base.gaps.drain(..).for_each(|gap| add_gap(&mut gaps, gap));
                if !in_base.is_empty() {
                    found = in_base;
                    break;
                }
            }
            TypeKind::External(..) if hierarchy.may_inherit_external(base, name) => {
                found = hierarchy.find_member(base, name, filter);
            }
            TypeKind::External(..) => {}
            _ => add_gap(&mut gaps, LookupGap::MissingBase(*base_name)),
        }
    }
    Some(LookupResult { gaps, ..found })
}

/// A diamond or a cycle of bases reaches the same gap many times, and it is listed once.
fn add_gap<Name: Eq>(gaps: &mut Vec<LookupGap<Name>>, gap: LookupGap<Name>) {
    if !gaps.contains(&gap) {
        gaps.push(gap);
    }
}

/// Tells a class that has no bases from one whose bases were not read because the budget ran out.
fn bases_within_budget<S: TypeSystem>(
    hierarchy: &(impl Hierarchy<S> + ?Sized),
    class: &Instance<S>,
) -> Option<Rc<[BaseType<S>]>> {
    let refusals = hierarchy.budget().refusals.get();
    Some(hierarchy.direct_bases(class))
        .filter(|bases| !bases.is_empty() || refusals == hierarchy.budget().refusals.get())
}
