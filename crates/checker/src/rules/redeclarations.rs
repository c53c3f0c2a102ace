//! The declarations that are one thing, and the methods that have one signature.

use symtrail_ast::{Field, Modifiers, Node};
use symtrail_frontend::{Site, WantedSites};
use symtrail_outline::{Kind, Role, Symbol};

use crate::Checker;
use crate::names::{Found, Want, named_by};
use crate::types::{Bound, Form, Ty, TyExt};
use crate::values::Selection;

impl<'a> Checker<'a> {
    pub(super) fn sites_of_symbol(&self, symbol: &Symbol, wanted: WantedSites) -> Option<Vec<Site>> {
        let (own, conventions) = (self.origin.site(symbol), self.dialect.conventions());
        let declaration = || self.declaration(self.origin.file, symbol);
        let mut sites: Vec<Site> = match symbol.kind {
            Kind::Module if symbol.role == Role::Declaration && wanted == WantedSites::Definitions => {
                self.dialect.module_file(self, declaration()?).and_then(|file| self.site(file)).into_iter().collect()
            }
            // Overloads that share a body, a getter and its setter, or the same function for each platform.
            kind if kind.is_callable() && !conventions.has_overloads => {
                let is_same = |it: &Symbol| {
                    it.parent == symbol.parent && it.kind.is_callable() && it.qualifier == symbol.qualifier
                };
                let namesakes: Vec<Symbol> = self.origin.outline.named(symbol.name).filter(is_same).collect();
                let own = (namesakes.len() > 1).then(declaration)??;
                let is_beside = |it: Node| {
                    it.owner() == own.owner()
                        && mark_after_name(it) == mark_after_name(own)
                        && it.has(Modifiers::STATIC) == own.has(Modifiers::STATIC)
                };
                let beside =
                    namesakes.iter().filter(|it| self.declaration(self.origin.file, it).is_some_and(is_beside));
                beside.map(|it| self.origin.site(it)).collect()
            }
            kind if kind.is_class_like() || kind == Kind::Enum || kind == Kind::Module => {
                self.parts(declaration()?).iter().filter_map(|&part| self.site(part)).collect()
            }
            _ => return None,
        };
        if !sites.contains(&own) {
            sites.insert(0, own);
        }
        Some(sites)
    }

    /// Whether it is written out at each use, as a function type is, so that equal types have different declarations.
    pub fn is_unnamed(&self, ty: &Ty<'a>) -> bool {
        matches!(ty.form(), Form::Function(_)) || ty.class().is_some_and(|it| it.name().is_empty())
    }

    /// Whether `own` takes the same parameters as `inherited`, as far as their types are known.
    pub fn has_parameters_of(&self, own: Node<'a>, inherited: Node<'a>) -> bool {
        let count = self.positional_parameters(own).count();
        let base =
            own.owner().zip(inherited.owner()).and_then(|(class, base)| self.ancestor(&self.own_type(class), base));
        let substitution = if let Some(Form::Class(base)) = base.as_ref().map(Ty::form) {
            base.substitution.clone()
        } else {
            Default::default()
        };
        let as_inherited = Bound { decl: inherited, substitution };
        let is_same = |position| {
            let (own, inherited) =
                (self.parameter_type(&Bound::plain(own), position), self.parameter_type(&as_inherited, position));
            let is_open = |ty: &Ty<'a>| {
                self.is_generic(ty)
                    || ty
                        .arguments()
                        .iter()
                        .any(|it| self.is_generic(it) && self.is_builtin(ty, symtrail_ast::Builtin::Array))
            };
            (self.is_unnamed(&own) && self.is_unnamed(&inherited))
                || is_open(&inherited)
                || is_open(&own)
                || own.has_constructor_of(&inherited) != Some(false)
        };
        count == self.positional_parameters(inherited).count() && (0..count).all(is_same)
    }

    /// Chooses between the overloads of a function that is passed on, by the signature that is wanted of it.
    pub(super) fn select_by_context(&self, named: Node<'a>, found: &Found<'a>) -> Selection<'a> {
        let mut signatures: Vec<Bound> = found.instances().cloned().collect();
        if let Some(wanted) = self.contextual_signature(named_by(named)) {
            let count = self.positional_parameters(wanted.decl).count();
            let is_through_class =
                matches!(self.type_at(named, Field::Value).form(), Form::Compound(crate::types::Shape::Meta, _));
            let takes = |it: &Bound<'a>| {
                let skipped = usize::from(
                    is_through_class && !it.decl.has(Modifiers::STATIC) && Want::of(named, self) != Want::Any,
                );
                let fits = |position| {
                    self.fit(&self.parameter_type(&wanted, position), &self.parameter_type(it, position - skipped))
                        != crate::types::Fit::No
                };
                self.positional_parameters(it.decl).count() + skipped == count && (skipped..count).all(fits)
            };
            symtrail_frontend::prefer(&mut signatures, takes);
        }
        let first = signatures[0].decl;
        signatures.retain(|it| {
            it.decl == first || !self.conventions(first).has_overloads || !self.has_parameters_of(first, it.decl)
        });
        Selection { is_sure: signatures.len() == 1, signatures }
    }
}

/// Ruby's `save` and `save!` are different methods.
fn mark_after_name(function: Node) -> Option<char> {
    let rest = &function.file.text()[function.name_node()?.span().end as usize..];
    rest.chars().next().filter(|it| matches!(it, '?' | '!'))
}
