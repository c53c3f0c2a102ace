//! Whether a value of one type can be used where another is wanted.

use foldhash::HashSet;
use symtrail_ast::{Builtin, Field, Modifiers, NodeKind};
use symtrail_outline::Kind;

use super::{Bound, Form, Shape, Ty, TyExt};
use crate::Checker;
use crate::names::{FoundExt, Want};

/// How far the arguments and members of two types are compared. Past that they are taken to agree.
const MAX_COMPARED_DEPTH: u8 = 3;

/// A longer union of classes is matched by name.
const MAX_COMPARED_ALTERNATIVES: usize = 6;

/// How well a value fits a type, worst first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It does not.
    No,
    /// That cannot be told.
    #[default]
    Maybe,
    /// It does after a conversion that overloads take only as a last resort, such as boxing.
    Converted,
    /// It does.
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Fit {
        if fits { Fit::Yes } else { Fit::No }
    }
}

/// The worst of `fits`. None is looked at after a `No`.
pub(crate) fn worst(fits: impl Iterator<Item = Fit>) -> Fit {
    let mut worst = Fit::Yes;
    for fit in fits {
        worst = worst.min(fit);
        if worst == Fit::No {
            break;
        }
    }
    worst
}

fn best(fits: impl Iterator<Item = Fit>) -> Fit {
    let mut best = Fit::No;
    for fit in fits {
        best = best.max(fit);
        if best == Fit::Yes {
            break;
        }
    }
    best
}

impl<'a> Checker<'a> {
    /// How well a value of the type `actual` fits `wanted`. A type parameter in `wanted` stands for its bound.
    pub fn fit(&self, actual: &Ty<'a>, wanted: &Ty<'a>) -> Fit {
        self.fit_within(actual, wanted, MAX_COMPARED_DEPTH)
    }

    fn fit_within(&self, actual: &Ty<'a>, wanted: &Ty<'a>, depth: u8) -> Fit {
        let fit = |actual: &Ty<'a>, wanted: &Ty<'a>| self.step(|| self.fit_within(actual, wanted, depth));
        let result = match (actual.form(), wanted.form()) {
            (Form::Literal(kind, text), Form::Literal(wanted, other)) => ((kind, text) == (wanted, other)).into(),
            (Form::Class(left), Form::Class(right))
                if left.decl == right.decl && left.substitution == right.substitution =>
            {
                Fit::Yes
            }
            (Form::Never, _) => Fit::Yes,
            (_, Form::Class(_)) if self.is_builtin(wanted, Builtin::Object) => self.fit_to_object(actual),
            (Form::Unknown, _) | (_, Form::Unknown) => Fit::Maybe,
            (_, Form::Compound(Shape::Union, parts)) if let Some(fit) = self.fit_by_name(actual, parts) => fit,
            (Form::Compound(Shape::Union, parts), _) => worst(parts.iter().map(|part| fit(part, wanted))),
            (_, Form::Compound(Shape::Intersection, parts)) => worst(parts.iter().map(|part| fit(actual, part))),
            (Form::Variable(left), Form::Variable(right)) if left == right => Fit::Yes,
            (Form::Variable(_), _) => fit(&self.apparent(actual, None), wanted),
            (_, Form::Compound(Shape::Union, parts)) => best(parts.iter().map(|part| fit(actual, part))),
            (_, Form::Variable(_)) => fit(actual, &self.erased(&self.apparent(wanted, None))),
            (_, Form::Computed(_)) => Fit::Maybe,
            (Form::Computed(_), _) if self.is_generic(actual) => fit(&self.apparent(actual, None), wanted),
            (Form::Null, Form::Null) => Fit::Yes,
            (Form::Null, _) => self.fit_of_null(wanted),
            (_, Form::Null | Form::Never | Form::Literal(..)) if !matches!(actual.form(), Form::External("", _)) => {
                Fit::No
            }
            (_, Form::Class(class))
                if self.is_matched_by_members(class) && self.ancestor(actual, class.decl).is_none() =>
            {
                self.fit_by_members(actual, wanted, depth)
            }
            (Form::Compound(Shape::Intersection, parts), _) => best(parts.iter().map(|part| fit(part, wanted))),
            (Form::Compound(shape, parts), Form::Compound(other, wanted)) if shape == other => {
                Fit::from(parts.len() == wanted.len())
                    .min(worst(parts.iter().zip(wanted).map(|(it, wanted)| fit(it, wanted))))
            }
            (Form::Function(_) | Form::Compound(Shape::Meta, _), Form::Function(_) | Form::Class(_))
                if !self.signatures(wanted, false).is_empty() =>
            {
                self.fit_of_function(actual, wanted)
            }
            (Form::Class(_), Form::Function(_)) => (!self.signatures(actual, false).is_empty()).into(),
            (Form::Function(_), Form::External(..)) => Fit::Maybe,
            (Form::Literal(..) | Form::Function(_) | Form::Compound(..), _) => fit(&self.widened(actual), wanted),
            (Form::Class(_), Form::Compound(Shape::Tuple, _)) if self.is_builtin(actual, Builtin::Array) => Fit::Maybe,
            (Form::Class(class), Form::Class(_) | Form::External(..)) => {
                self.fit_of_class(class, actual, wanted, depth)
            }
            (Form::External(name, _), Form::External(other, _)) if name == other && !name.is_empty() => Fit::Yes,
            (Form::External(name, _), Form::Class(class)) if !self.is_library(class.decl) => {
                if name.is_empty() && !self.dialect.conventions().has_overloads { Fit::Maybe } else { Fit::No }
            }
            // The model lists all the subtypes of a final class, and there are none.
            (Form::External(name, _), Form::Class(class)) if !name.is_empty() && class.decl.has(Modifiers::PRIVATE) => {
                Fit::No
            }
            (Form::External(..) | Form::Computed(_) | Form::Module(_), _) => Fit::Maybe,
            _ => Fit::No,
        };
        if actual.is_guess && result == Fit::No { Fit::Maybe } else { result }
    }

    /// Named classes fit a long union only by being in it, which spares comparing each with each.
    fn fit_by_name(&self, actual: &Ty<'a>, wanted: &[Ty<'a>]) -> Option<Fit> {
        let named =
            |ty: &Ty<'a>| ty.class().filter(|it| !it.name().is_empty() && ty.arguments().is_empty()).map(|it| it.id());
        let listed: HashSet<_> =
            Some(wanted).filter(|it| it.len() > MAX_COMPARED_ALTERNATIVES)?.iter().map(named).collect::<Option<_>>()?;
        let is_listed = |class: symtrail_ast::Node<'a>| {
            listed.contains(&class.id())
                || self.ancestors(class).iter().filter_map(Ty::class).any(|it| listed.contains(&it.id()))
        };
        let classes: Vec<_> = actual
            .alternatives()
            .iter()
            .map(|it| it.class().filter(|it| !it.name().is_empty()))
            .collect::<Option<_>>()?;
        Some(classes.into_iter().all(is_listed).into())
    }

    fn fit_to_object(&self, actual: &Ty<'a>) -> Fit {
        let class = self.widened(actual).class().filter(|&class| self.is_library(class));
        let conversion =
            |class: symtrail_ast::Node| self.dialect.conversion(class.name(), self.dialect.builtin(Builtin::Object));
        class.and_then(conversion).unwrap_or(Fit::Yes)
    }

    fn fit_of_null(&self, wanted: &Ty<'a>) -> Fit {
        let class = wanted.class().filter(|&class| self.is_library(class));
        // Null is dropped from unions, so it is not known whether the wanted type had it.
        let otherwise = if self.dialect.conventions().narrows { Fit::Maybe } else { Fit::Yes };
        class.and_then(|class| self.dialect.conversion("null", class.name())).unwrap_or(otherwise)
    }

    /// A bound without its arguments, which may mention the parameter that it bounds.
    fn erased(&self, bound: &Ty<'a>) -> Ty<'a> {
        match bound.form() {
            Form::Class(class) if class.arguments().iter().any(|it| self.is_generic(it)) => {
                Bound::plain(class.decl).into()
            }
            _ => bound.clone(),
        }
    }

    fn is_matched_by_members(&self, class: &Bound<'a>) -> bool {
        let is_interface = class.decl.is(Kind::Interface) || class.decl.kind() == NodeKind::Record;
        is_interface
            && self.conventions(class.decl).is_structural
            && (!self.is_library(class.decl) || class.decl.name().is_empty())
    }

    fn fit_of_class(&self, class: &Bound<'a>, actual: &Ty<'a>, wanted: &Ty<'a>, depth: u8) -> Fit {
        if let Some(ancestor) = wanted.class().and_then(|wanted| self.ancestor(actual, wanted)) {
            let pairs = ancestor.arguments().iter().zip(wanted.arguments()).filter(|(_, wanted)| wanted.is_known());
            // Overloads differ in more than their arguments, so doubt about those does not count.
            let fits =
                pairs.filter(|_| depth > 0).map(|(it, wanted)| self.step(|| self.fit_within(it, wanted, depth - 1)));
            let is_checked = self.dialect.conventions().narrows || self.is_builtin(wanted, Builtin::Array);
            return if is_checked { worst(fits) } else { Fit::Yes };
        }
        let name = match wanted.form() {
            Form::External(name, _) => name,
            _ => wanted.class().filter(|&it| self.is_library(it)).map_or("", |it| it.name()),
        };
        if let Some(fit) = self.dialect.conversion(class.decl.name(), name).filter(|_| self.is_library(class.decl)) {
            return fit;
        }
        if self.is_library(class.decl) && class.decl.has(Modifiers::PRIVATE) {
            return Fit::No;
        }
        let is_final = wanted.class().is_some_and(|it| it.has(Modifiers::PRIVATE));
        let is_outside = wanted.class().is_none_or(|it| self.is_library(it)) && !is_final;
        best(self.lineage(actual).map(|ancestor| match ancestor.form() {
            Form::External(other, _) if other == name => Fit::Yes,
            Form::Unknown if !is_final => Fit::Maybe,
            Form::External(..) if is_outside => Fit::Maybe,
            // The model lists only the bases that it has itself.
            Form::Class(it)
                if self.is_library(it.decl) && wanted.class().is_none() && !it.decl.has(Modifiers::PRIVATE) =>
            {
                Fit::Maybe
            }
            _ => Fit::No,
        }))
    }

    /// Whether `actual` has each member that `wanted` requires.
    fn fit_by_members(&self, actual: &Ty<'a>, wanted: &Ty<'a>, depth: u8) -> Fit {
        if depth == 0 || matches!(actual.form(), Form::External(..)) {
            return Fit::Maybe;
        }
        if self.has_other_tag(actual, wanted) {
            return Fit::No;
        }
        let names = self.member_names(wanted).into_iter().filter(|name| !name.starts_with('<'));
        worst(names.map(|name| {
            let (has, wants) = (self.member(actual, name, Want::Value), self.member(wanted, name, Want::Value));
            let Some(member) = wants.first().map(|it| it.decl) else { return Fit::Maybe };
            if has.instances().next().is_none() && has.generated().is_none() {
                return if has.is_doubtful() { Fit::Maybe } else { member.has(Modifiers::OPTIONAL).into() };
            }
            if member.is_function() || has.first().is_some_and(|it| it.decl == member && it.substitution.is_empty()) {
                return Fit::Yes;
            }
            let (has, wants) = (self.member_type(actual, name, Want::Value), self.value_type(&wants));
            match self.step(|| self.fit_within(&has, &wants, depth - 1)) {
                Fit::Maybe if depth < MAX_COMPARED_DEPTH || has.is_known() => Fit::Yes,
                fit => fit,
            }
        }))
    }

    /// Whether the first member of both classes is a constant that tells them apart. Most comparisons end here.
    fn has_other_tag(&self, actual: &Ty<'a>, wanted: &Ty<'a>) -> bool {
        let tag = |ty: &Ty<'a>| {
            let field = ty.class()?.child(Field::Body)?.children().next()?;
            Some((
                field.name(),
                field.child(Field::Type).filter(|it| matches!(it.kind(), NodeKind::Literal(_)))?.unquoted(),
            ))
        };
        tag(actual).zip(tag(wanted)).is_some_and(|(own, other)| own.0 == other.0 && own.1 != other.1)
    }

    fn fit_of_function(&self, actual: &Ty<'a>, wanted: &Ty<'a>) -> Fit {
        let (Form::Function([given]), [wanted]) = (actual.form(), &self.signatures(wanted, false)[..]) else {
            return Fit::Yes;
        };
        let is_predicate = |it: &Bound| it.decl.child(Field::Type).is_some_and(|it| it.kind() == NodeKind::Predicate);
        let count = |it: &Bound<'a>| self.positional_parameters(it.decl).count();
        let takes_exactly = self.dialect.conventions().has_overloads && given.decl.is_lambda();
        let has_unnamed = given.decl.has(Modifiers::OPTIONAL) && count(wanted) == 1;
        let is_miscounted = takes_exactly && count(given) != count(wanted) && !has_unnamed;
        (!is_miscounted && (is_predicate(given) || !is_predicate(wanted))).into()
    }
}
