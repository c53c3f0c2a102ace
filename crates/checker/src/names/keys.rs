//! The names of arguments, and the keys of records.

use symtrail_ast::{Field, LiteralKind, Modifiers, Node, NodeKind};
use symtrail_outline::Kind;

use super::{Found, FoundExt, Want};
use crate::Checker;
use crate::types::{Fit, Form, Ty, TyExt};

impl<'a> Checker<'a> {
    /// The parameter or the field that `entry` gives a value to, or takes one from.
    pub fn key(&self, entry: Node<'a>) -> Found<'a> {
        let (name, Some(holder)) = (entry.name(), entry.parent()) else { return Found::default() };
        let want = if self.conventions(entry).dots_mean_fields { Want::Field } else { Want::Value };
        match holder.kind() {
            NodeKind::Record => {
                let found = self.member(&self.record_type(holder), name, want);
                // A literal's own key is more use than the signature that takes any key.
                let is_declared = found.instances().any(|it| it.decl != entry && !self.is_library(it.decl));
                if is_declared || !entry.has(Modifiers::PROPERTY) { found } else { Found::default() }
            }
            NodeKind::Apply => self.member(&self.written(holder).meta(), name, Want::Type),
            NodeKind::Call | NodeKind::New => self.named_parameter(holder, name),
            _ => self.external(name),
        }
    }

    /// The same, or else the entry itself where it declares its key. That is a guess if a type may have been missed.
    pub(crate) fn key_or_own(&self, entry: Node<'a>) -> Found<'a> {
        let is_own = entry.has(Modifiers::PROPERTY) || entry.is_function();
        self.key(entry)
            .or(|| Found::nodes(is_own.then_some(entry)).guess_if(is_own && self.may_have_missed_type(entry)))
    }

    /// Whether the record of `entry` is passed for a parameter with a written type, which should then have its key.
    fn may_have_missed_type(&self, entry: Node<'a>) -> bool {
        let Some((record, call)) = entry.parent().zip(entry.ancestors().nth(1)) else { return false };
        let position = record.earlier_siblings().filter(|it| it.field() == Field::Argument).count();
        let is_argument = matches!(call.kind(), NodeKind::Call | NodeKind::New) && record.field() == Field::Argument;
        let signature = is_argument.then(|| self.select(call).signatures.first().map(|it| it.decl)).flatten();
        let written = signature
            .filter(|&it| !self.is_library(it))
            .and_then(|it| self.positional_parameters(it).nth(position)?.declared_type());
        let is_specific = |ty: Ty<'a>| {
            ty.is_known()
                && !matches!(ty.form(), Form::Variable(it) if self.generics(it.owner).len() == 1 && it.owner.parameters().count() == 1)
        };
        let found = self.member(&self.record_type(record), entry.name(), Want::Value);
        written.is_some_and(|it| is_specific(self.written(it))) && (found.is_empty() || found.is_doubtful())
    }

    fn named_parameter(&self, call: Node<'a>, name: &'a str) -> Found<'a> {
        let callee = call.value().map(|callee| self.type_of(callee)).unwrap_or_default();
        let selection = self.select(call);
        let parameter = selection.signatures.iter().find_map(|signature| {
            let parameter = signature.decl.declared(name).find(|it| it.is(Kind::Parameter))?;
            Some(Found::decls([parameter], &signature.substitution))
        });
        let found = parameter.unwrap_or_else(|| {
            let made = callee.instance();
            // A class may have a constructor that is made from its fields.
            let field = if made.class().is_some() { self.member(&made, name, Want::Any) } else { Found::default() };
            let is_known =
                selection.signatures.iter().any(|it| self.is_library(it.decl)) || !self.involves_project(&callee);
            field.or(|| if is_known { self.external(name) } else { Found::default() })
        });
        found.guess_if(callee.is_guess)
    }

    /// The type whose fields the keys of a record literal or pattern name.
    pub fn record_type(&self, record: Node<'a>) -> Ty<'a> {
        self.remember(&self.memo.records, record.id(), || match record.child(Field::Type) {
            Some(written) if record.has(Modifiers::IN_PATTERN) => self.as_matched(&self.written(written), record),
            Some(written) => self.written(written),
            None if record.has(Modifiers::IN_PATTERN) => self.matched_type(record),
            None if record.field() == Field::Pattern => {
                record.parent().and_then(Node::value).map(|it| self.type_of(it)).unwrap_or_default()
            }
            None if record.field() == Field::Body => record.parent().map(|it| self.type_of(it)).unwrap_or_default(),
            None => self.discriminated(self.expected(record), record),
        })
    }

    /// Those alternatives of `expected` that the constants in `record` allow.
    fn discriminated(&self, expected: Ty<'a>, record: Node<'a>) -> Ty<'a> {
        let mut alternatives = self.apparent(&expected, Some(record)).alternatives().to_vec();
        for entry in record.all(Field::Argument) {
            let is_constant =
                |it: &Node| matches!(it.kind(), NodeKind::Literal(LiteralKind::String | LiteralKind::Boolean));
            if let Some(constant) = entry.value().filter(is_constant).filter(|_| alternatives.len() > 1) {
                let allows = |it: &Ty<'a>| {
                    let tag = self.member_type(it, entry.name(), Want::Value);
                    !matches!(it.form(), Form::Class(_)) || self.fit(&self.type_of(constant), &tag) != Fit::No
                };
                symtrail_frontend::prefer(&mut alternatives, allows);
            }
        }
        if alternatives.is_empty() { expected } else { Ty::union(alternatives).guess_if(expected.is_guess) }
    }
}
