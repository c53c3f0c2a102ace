//! Functions and properties that are declared outside a type, and used like its members.

use symtrail_ast::{Field, Modifiers, Node, NodeId};
use symtrail_frontend::prefer;
use symtrail_outline::Kind;
use symtrail_sema::Referent;

use super::Found;
use crate::Checker;
use crate::types::{Bound, Fit, Form, Ty, TyExt, TypeBindings, Unifier};

/// Each extension of a name is compared with the others, so only this many are.
const MAX_EXTENSIONS: usize = 64;

impl<'a> Checker<'a> {
    /// The type that `declaration` extends as it is written, if it is an extension.
    pub fn extended_by(&self, declaration: Node<'a>) -> Option<Node<'a>> {
        let parameter = || declaration.parameters().next().filter(|it| it.has(Modifiers::SELF))?.declared_type();
        let block = || declaration.owner().filter(|it| it.is(Kind::Extension))?.child(Field::Type);
        declaration.child(Field::Receiver).or_else(parameter).or_else(block)
    }

    /// Those of `extensions` that can be used on an object of the type `object`, the most specific first.
    ///
    /// The result is a guess if the object only may be of the type that they extend.
    pub fn extending(&self, object: &Ty<'a>, extensions: impl IntoIterator<Item = Node<'a>>) -> Found<'a> {
        let each = extensions.into_iter().filter_map(|decl| {
            let extended = self.written(self.extended_by(decl)?);
            Some((decl, self.fit(object, &extended), extended)).filter(|(_, fit, _)| *fit != Fit::No)
        });
        let mut fitting: Vec<(Node, Fit, Ty)> = each.take(MAX_EXTENSIONS).collect();
        prefer(&mut fitting, |(_, fit, _)| *fit != Fit::Maybe);
        let types: Vec<Ty> = fitting.iter().map(|(_, _, extended)| extended.clone()).collect();
        fitting.sort_by_cached_key(|(_, _, extended)| {
            let narrower =
                types.iter().filter(|other| !other.is_same(extended) && self.fit(other, extended) == Fit::Yes);
            (matches!(extended.form(), Form::Variable(_)), narrower.count())
        });
        if fitting.first().is_some_and(|(decl, ..)| !decl.is_function()) {
            fitting.truncate(1);
        }
        let referents = fitting.iter().map(|(decl, _, extended)| {
            // A call infers the type parameters of a function, together with those that its arguments give.
            let owners = [Some(*decl).filter(|it| !it.is_function()), decl.owner().filter(|it| it.is(Kind::Extension))];
            let mut unifier = Unifier::new(self, &owners.into_iter().flatten().collect::<Vec<_>>());
            unifier.unify(extended, object);
            let substitution = unifier.bindings(&TypeBindings::default()).with(NodeId::NONE, vec![object.clone()]);
            Referent::Declared(Bound { decl: *decl, substitution })
        });
        let is_guess = fitting.first().is_some_and(|(_, fit, _)| *fit == Fit::Maybe || object.is_guess);
        Found { referents: referents.collect(), is_guess, ..Found::default() }
    }

    /// Whether some function in `found` takes as many arguments as `call` has. If none does, an extension may.
    pub fn takes_count(&self, call: Node<'a>, found: &Found<'a>) -> bool {
        found.instances().any(|it| !it.decl.is_function() || self.by_count(call, it).is_some())
    }
}
