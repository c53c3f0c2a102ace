//! When a member that seems to be a library's may be the project's after all.

use symtrail_ast::{Field, Node, NodeKind};
use symtrail_outline::{Key, Kind};

use crate::Checker;
use crate::types::{Form, Ty, TyExt};

/// How many files are searched for a namesake.
const MAX_FILES: usize = 32;

impl<'a> Checker<'a> {
    /// Whether `access`, on a library's `object`, may reach one of the project's members.
    ///
    /// A library may infer one of the project's types from later code, or, in a dynamic language, hold any object. That
    /// is taken seriously if the project has such a member, in a class that the file mentions.
    pub(super) fn may_be_ours(&self, access: Node<'a>, object: &Ty<'a>) -> bool {
        let conventions = self.conventions(access);
        let is_called = access.field() == Field::Value && access.parent_if(NodeKind::Call).is_some();
        let is_open = match object.form() {
            Form::External("", _) if conventions.has_associated_types => true,
            // Fields such as `name` and `value` are in too many classes to tell anything.
            Form::External(..) => conventions.is_dynamic && is_called,
            _ => false,
        };
        let (name, text) = (access.name(), access.file.text());
        if !is_open || self.is_library(access) || self.is_common_member(access) {
            return false;
        }

        let is_mentioned = |class: &str| {
            let mut words = text.match_indices(class).filter_map(|(at, _)| access.file.word_at(at as u32));
            words.find(|it| it.name() == class).is_some_and(|it| self.is_ours(&self.meaning(it)))
        };
        self.files_under(self.home(access), &Key::named(name)).into_iter().take(MAX_FILES).any(|file| {
            let outline = &self.document(file).outline;
            let mut members = outline.named(name).filter(|it| matches!(it.kind, Kind::Method | Kind::Field));
            members.any(|it| {
                let fits = (it.kind == Kind::Method) == is_called;
                fits && outline.scopes_outward(&it).next().is_some_and(|owner| is_mentioned(owner.0))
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
