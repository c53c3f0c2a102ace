//! Unions and intersections, each part listed once.

use foldhash::HashSet;
use symtrail_ast::LiteralKind;

use super::{Form, Shape, Ty, TyExt};

/// Types share their parts, so a small one may have very many. Two that differ only beyond these count as different.
pub(super) const MAX_COMPARED: u32 = 1_000;
/// A larger union or intersection is unknown.
const MAX_PARTS: usize = 2_000;
/// How many of the latest parts a new one is compared with, where no key tells them apart.
const MAX_LOOKED_BACK: usize = 16;

pub(super) fn union<'a>(types: impl IntoIterator<Item = Ty<'a>>) -> Ty<'a> {
    let mut parts = Parts::default();
    let (mut has_null, mut has_unknown, mut is_guess) = (false, false, false);
    for ty in types {
        is_guess |= ty.is_guess;
        for part in ty.alternatives() {
            match part.form() {
                Form::Unknown => has_unknown = true,
                Form::Null => has_null = true,
                _ => parts.add(part),
            }
        }
    }
    match parts.list.len() {
        0 if has_unknown => Ty::default(),
        0 if has_null => Ty::null(),
        0 => Ty::never(),
        _ => parts.into_type(Shape::Union).guess_if(is_guess || has_unknown),
    }
}

pub(super) fn intersection<'a>(types: impl IntoIterator<Item = Ty<'a>>) -> Ty<'a> {
    let mut parts = Parts::default();
    let mut is_guess = false;
    for ty in types {
        is_guess |= ty.is_guess;
        match ty.form() {
            Form::Compound(Shape::Intersection, inner) => inner.iter().for_each(|part| parts.add(part)),
            Form::Never => return ty,
            Form::Unknown => {}
            _ => parts.add(&ty),
        }
    }
    let shared = if let [left, right] = &parts.list[..] { shared_classes(left, right) } else { None };
    shared.unwrap_or_else(|| parts.into_type(Shape::Intersection)).guess_if(is_guess)
}

/// The classes that are among the alternatives of both types, if any are.
fn shared_classes<'a>(left: &Ty<'a>, right: &Ty<'a>) -> Option<Ty<'a>> {
    let ids: HashSet<_> = right.alternatives().iter().filter_map(Ty::class).map(|it| it.id()).collect();
    let is_shared = |it: &&Ty<'a>| it.arguments().is_empty() && it.class().is_some_and(|it| ids.contains(&it.id()));
    Some(union(left.alternatives().iter().filter(is_shared).cloned())).filter(|it| !it.alternatives().is_empty())
}

#[derive(Default)]
struct Parts<'a> {
    list: Vec<Ty<'a>>,
    classes: HashSet<symtrail_ast::NodeId>,
    strings: HashSet<&'a str>,
}

impl<'a> Parts<'a> {
    fn add(&mut self, part: &Ty<'a>) {
        let is_new = match part.form() {
            _ if self.list.is_empty() => true,
            Form::Class(class) if class.substitution.is_empty() => {
                self.classes.insert(class.decl.id()) && !self.list[0].is_same(part)
            }
            Form::Literal(LiteralKind::String, text) => self.strings.insert(text) && !self.list[0].is_same(part),
            _ => !self.list.iter().rev().take(MAX_LOOKED_BACK).any(|other| other.is_same(part)),
        };
        if is_new && self.list.len() <= MAX_PARTS {
            self.list.push(part.clone());
        }
    }

    fn into_type(mut self, shape: Shape) -> Ty<'a> {
        match self.list.len() {
            0 | 1 => self.list.pop().unwrap_or_default(),
            count if count > MAX_PARTS => Ty::default(),
            _ => Ty::compound(shape, self.list),
        }
    }
}

pub(super) fn is_same<'a>(left: &Ty<'a>, right: &Ty<'a>, allowance: &mut u32) -> bool {
    let mut all_same = |left: &[Ty<'a>], right: &[Ty<'a>]| {
        left.len() == right.len()
            && left.iter().zip(right).all(|(left, right)| {
                *allowance = allowance.saturating_sub(1);
                *allowance > 0 && is_same(left, right, allowance)
            })
    };
    match (left.form(), right.form()) {
        (Form::Unknown, Form::Unknown) => true,
        _ if left.has_constructor_of(right) != Some(true) => false,
        (Form::Compound(_, left), Form::Compound(_, right)) => std::ptr::eq(left, right) || all_same(left, right),
        (Form::Class(left), Form::Class(right))
        | (Form::Computed(left), Form::Computed(right))
        | (Form::Function([left, ..]), Form::Function([right, ..])) => {
            let (left, right) = (&left.substitution, &right.substitution);
            left == right
                || (left.levels().count() == right.levels().count()
                    && left.levels().zip(right.levels()).all(|(left, right)| all_same(left.1, right.1)))
        }
        _ => all_same(left.arguments(), right.arguments()),
    }
}
