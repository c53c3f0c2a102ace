//! Looking a name up in the scopes around it.

use symtrail_ast::{Field, Modifiers, Node, NodeKind, special_names};
use symtrail_outline::{Key, Kind};
use symtrail_sema::{LookupGap, Referent};

use super::{Found, FoundExt, Want, is_outer};
use crate::Checker;
use crate::types::{Form, TyExt};

/// How many declarations of one name in one scope are looked at. More are assignments to one variable.
pub(crate) const MAX_NAMESAKES: usize = 256;

impl<'a> Checker<'a> {
    /// What `name` means at the node `at`.
    pub fn in_scopes(&self, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        self.in_scopes_at(at, at.span().start, name, want)
    }

    pub(crate) fn in_scopes_at(&self, at: Node<'a>, offset: u32, name: &'a str, want: Want) -> Found<'a> {
        let (dialect, conventions) = (self.dialect_of(at), self.conventions(at));
        // A library's base class or wildcard import may have any name, so it counts only if nothing else does.
        let (mut otherwise, mut is_in_function) = (Found::default(), false);
        for scope in at.scopes() {
            let is_in_head = self.is_in_head(scope, offset);
            let mut found = match scope.kind() {
                _ if scope.is_module() => self.in_module(scope, name, want, true),
                NodeKind::Record => continue,
                _ if is_in_head => type_parameter(scope, name),
                _ if scope.is_class() || scope.is(Kind::Extension) || scope.is(Kind::Enumerator) => {
                    type_parameter(scope, name).or(|| self.in_class_body(scope, offset, name, want, is_in_function))
                }
                _ if is_outer(scope, name) => continue,
                _ => self.in_block(scope, offset, name, want),
            };
            if found.referents.iter().any(|it| !matches!(it, Referent::External { owner: Some(_), .. })) {
                let is_member = |it: Node| matches!(it.declares(), Some(Kind::Method | Kind::Field));
                if found.gaps.is_empty() && found.first().is_some_and(|it| is_member(it.decl)) {
                    found.gaps = otherwise.gaps;
                }
                return found;
            }
            if !found.gaps.is_empty() && scope.declared(name).any(|it| it.is(Kind::Alias)) {
                return found;
            }
            otherwise.add(found);
            is_in_function |= !is_in_head && scope.declares().is_some();
            if scope.is_module() && conventions.modules_are_closed {
                break;
            }
        }
        let found = dialect.global(self, at, name, want).or(|| self.in_model(self.library(at), name, want));
        found.or(|| match () {
            _ if self.is_library(at) || conventions.prelude.split(' ').any(|it| it == name) => self.external(name),
            _ if otherwise.is_empty() && otherwise.gaps.is_empty() => dialect.undeclared(self, at, name, want),
            _ => otherwise,
        })
    }

    /// A name that no scope has is a library's, unless the project declares it somewhere that may have been missed.
    pub fn outside_unless_declared(&self, at: Node<'a>, name: &'a str) -> Found<'a> {
        if !at.file.tree.is_partial() && self.files_under(self.home(at), &Key::named(name)).is_empty() {
            self.external(name)
        } else {
            Found::default()
        }
    }

    /// Whether `offset` is in the part of a definition that sees only its type parameters.
    fn is_in_head(&self, scope: Node<'a>, offset: u32) -> bool {
        if scope.declares().is_none() {
            return false;
        }
        let starts_later = |field| scope.child(field).is_some_and(|part| offset < part.span().start);
        if self.conventions(scope).signatures_are_outside {
            return starts_later(Field::Body);
        }
        let is_in_base = || scope.all(Field::Base).any(|base| base.span().contains(offset));
        if scope.is_class() { !self.is_library(scope) && is_in_base() } else { starts_later(Field::Name) }
    }

    fn in_class_body(&self, class: Node<'a>, offset: u32, name: &'a str, want: Want, is_nested: bool) -> Found<'a> {
        let conventions = self.conventions(class);
        if conventions.has_implicit_this {
            let own = if class.is(Kind::Extension) { self.extended_type(class) } else { self.own_type(class) };
            let parameters = class.declared(name).filter(|it| it.is(Kind::Parameter) && self.accepts(*it, want));
            return self.member(&own, name, want).or(|| Found::nodes(parameters));
        }
        let is_seen = |member: &Node| match member.declares() {
            Some(Kind::Enumerator) => member.has(Modifiers::STATIC),
            Some(Kind::Type) if self.is_library(class) => true,
            _ if is_nested || !conventions.class_body_sees_members => false,
            _ => member.child(Field::Receiver).is_none() && member.span().end <= offset,
        };
        self.resolved(class.declared(name).take(MAX_NAMESAKES).filter(is_seen), want)
    }

    fn in_block(&self, scope: Node<'a>, offset: u32, name: &'a str, want: Want) -> Found<'a> {
        let is_seen = |it: &Node<'a>| it.child(Field::Receiver).is_none() && self.accepts(*it, want);
        let visible = scope.visible(name, offset);
        let found = match visible.clone().rev().take(MAX_NAMESAKES).find(is_seen) {
            None => Found::default(),
            Some(latest) if latest.is(Kind::Variable) && !latest.has(Modifiers::REBINDS) => Found::nodes([latest]),
            Some(_) => self.resolved(visible.take(MAX_NAMESAKES).filter(is_seen), want),
        };
        found.or(|| self.through_wildcards(scope, name, want, true))
    }

    /// What some declarations of one name in one scope stand for. Imports are followed, and of the assignments to a
    /// variable only the first counts.
    pub fn resolved(&self, declarations: impl IntoIterator<Item = Node<'a>>, want: Want) -> Found<'a> {
        let (mut found, mut has_variable) = (Found::default(), false);
        let mut libraries = Found::default();
        for declaration in declarations {
            if declaration.is(Kind::Alias) {
                let imported = self.imported(declaration, want);
                if self.is_ours(&imported) { found.add(imported) } else { libraries.add(imported) }
            } else if !(has_variable && declaration.is_variable() && declaration.has(Modifiers::REBINDS)) {
                has_variable |= declaration.is_variable();
                found.add(Found::nodes([declaration]));
            }
        }
        if found.is_empty() { libraries } else { found }
    }

    /// What a file or a namespace has under `name`, for code that `is_inside` it or for code that imports it.
    pub fn in_module(&self, module: Node<'a>, name: &'a str, want: Want, is_inside: bool) -> Found<'a> {
        self.remember(&self.memo.module_members, (module.id(), name, want, is_inside), || {
            let is_seen = |it: &Node<'a>| self.is_seen(*it, is_inside) && self.accepts(*it, want);
            let own = self.resolved(module.declared(name).take(MAX_NAMESAKES).filter(is_seen), want);
            if !own.is_empty() {
                return own;
            }
            let dialect = self.dialect_of(module);
            let exported =
                || if is_inside { Found::default() } else { dialect.exported_member(self, module, name, want) };
            let elsewhere = dialect.module_member(self, module, name, want).or(exported);
            elsewhere
                .or(|| if own.gaps.is_empty() { self.through_wildcards(module, name, want, is_inside) } else { own })
        })
    }

    fn is_seen(&self, declaration: Node<'a>, is_inside: bool) -> bool {
        let is_member =
            declaration.child(Field::Receiver).is_some() && !self.conventions(declaration).has_implicit_this;
        let is_exported = || self.dialect_of(declaration).is_exported(declaration);
        !is_member && if is_inside { !declaration.has(Modifiers::REEXPORT) } else { is_exported() }
    }

    fn through_wildcards(&self, scope: Node<'a>, name: &'a str, want: Want, is_inside: bool) -> Found<'a> {
        let (mut found, mut otherwise) = (Found::default(), Found::default());
        for import in scope.declared(special_names::WILDCARD).filter(|&it| self.is_seen(it, is_inside)) {
            let source = self.imported_type(import);
            let mut member = match source.form() {
                Form::Unknown => Found { gaps: vec![LookupGap::MissingImport(import.text())], ..Found::default() },
                _ if !self.dialect_of(import).wildcard_takes(self, import, &source, name) => continue,
                _ => self.member(&source, name, want),
            };
            if member.first().is_none() {
                // This marks the name as one that the library only may have.
                for referent in &mut member.referents {
                    if let Referent::External { owner: owner @ None, .. } = referent
                        && !matches!(source.form(), Form::Module(_))
                    {
                        *owner = Some(source.clone());
                    }
                }
            }
            let is_weak =
                |it: &Referent<_>| !matches!(it, Referent::Declared(_) | Referent::External { owner: None, .. });
            if member.referents.iter().all(is_weak) || (member.first().is_some() && !self.is_ours(&member)) {
                otherwise = if member.first().is_some() { member } else { otherwise.or(|| member) };
                continue;
            }
            found.add(member);
            if !(want == Want::Call && self.conventions(scope).has_overloads) {
                break;
            }
        }
        otherwise.referents.retain(|it| !matches!(it, Referent::Generated(..)) || !is_inside);
        if found.is_empty() { otherwise } else { found }
    }
}

fn type_parameter<'a>(scope: Node<'a>, name: &str) -> Found<'a> {
    Found::nodes(scope.declared(name).next().filter(|it| it.has(Modifiers::GENERIC)))
}
