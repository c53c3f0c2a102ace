//! When a member that seems to be a library's may be the project's after all.

use symtrail_ast::{Node, NodeKind};
use symtrail_outline::{Key, Kind};

use crate::Checker;
use crate::types::{Form, Shape, Ty, TyExt};

/// How many files are searched for a namesake.
const MAX_FILES: usize = 32;

impl<'a> Checker<'a> {
    /// Whether `access`, on a library's `object`, may reach one of the project's members.
    ///
    /// A library may infer one of the project's types from later code, or, in a dynamic language, hold any object. That
    /// is taken seriously if the project has such a member, in a class that the file mentions.
    pub(super) fn may_be_ours(&self, access: Node<'a>, object: &Ty<'a>) -> bool {
        let conventions = self.conventions(access);
        let needs_mention = match object.form() {
            Form::External("", _) if conventions.has_associated_types => true,
            _ if !conventions.is_dynamic => return false,
            // What a library has directly is its own, but what that holds may be anything.
            Form::Compound(Shape::Meta, [class]) if class.class().is_none() => match access.value() {
                Some(left) if left.kind() == NodeKind::Member => false,
                _ => return false,
            },
            Form::Class(class) if self.is_library(class.decl) => return false,
            Form::Class(_) | Form::External(..) | Form::Variable(_) => true,
            _ => return false,
        };
        let (name, text) = (access.name(), access.file.text());
        if self.is_library(access) || self.is_common_member(access) {
            return false;
        }
        self.files_under(self.home(access), &Key::named(name)).into_iter().take(MAX_FILES).any(|file| {
            let outline = &self.document(file).outline;
            let mut members = outline.named(name).filter(|it| matches!(it.kind, Kind::Method | Kind::Field));
            members.any(|it| {
                !needs_mention || outline.scopes_outward(&it).next().is_some_and(|owner| text.contains(owner.0))
            })
        })
    }

    /// Whether `named` ends in the name of a member of the library's containers or strings, which it then most likely is.
    pub(crate) fn is_common_member(&self, named: Node<'a>) -> bool {
        let is_listed = self.conventions(named).common_members.split(' ').any(|it| it == named.name());
        is_listed
            || self
                .library(named)
                .children()
                .any(|class| class.declared(named.name()).any(|it| !it.is(Kind::Parameter)))
    }
}
