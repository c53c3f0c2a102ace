//! The types that the source writes.

use symtrail_ast::{Field, Modifiers, Node, NodeKind, Operator};
use symtrail_outline::Kind;
use symtrail_sema::Referent;

use super::{Bound, Form, Shape, Ty, TyExt};
use crate::Checker;
use crate::names::{Found, FoundExt, Want};

impl<'a> Checker<'a> {
    /// The type that is written at `node`, in terms of the type parameters around it.
    pub fn written(&self, node: Node<'a>) -> Ty<'a> {
        self.remember(&self.memo.written, node.id(), || {
            self.dialect_of(node).special_type(self, node).unwrap_or_else(|| self.common_type(node))
        })
    }

    fn common_type(&self, node: Node<'a>) -> Ty<'a> {
        let arguments = || node.all(Field::Argument).map(|it| self.written(it)).collect();
        let operand = || node.value().map(|it| self.written(it)).unwrap_or_default();
        match node.kind() {
            NodeKind::Path if node.value().is_some_and(|left| self.is_generic(&self.written(left))) => {
                self.computed(&Bound::plain(node))
            }
            NodeKind::Name | NodeKind::Member | NodeKind::Path => self.named_type(node, None),
            NodeKind::Index if node.has(Modifiers::IN_TYPE) && self.conventions(node).is_structural => {
                self.computed(&Bound::plain(node))
            }
            NodeKind::Apply | NodeKind::Index => {
                node.value().map(|it| self.named_type(it, Some(node))).unwrap_or_default()
            }
            NodeKind::This => self.written_self(node),
            NodeKind::Literal(kind) if node.children().len() == 0 => Ty::literal(kind, node.unquoted()),
            NodeKind::Literal(kind) => self.widened(&Ty::literal(kind, "")),
            NodeKind::Collection(builtin) => self.builtin(node, builtin, arguments()),
            NodeKind::Tuple => self.written_tuple(node),
            NodeKind::Union | NodeKind::Binary(Operator::BitOr) => {
                Ty::union(node.children().map(|it| self.written(it)))
            }
            NodeKind::Intersection => Ty::intersection(node.children().map(|it| self.written(it))),
            NodeKind::ConditionalType | NodeKind::MappedType | NodeKind::Unary(Operator::KeyOf) => {
                self.computed(&Bound::plain(node))
            }
            NodeKind::Unary(Operator::TypeOf) => node.value().map(|it| self.type_of(it)).unwrap_or_default(),
            NodeKind::Predicate => self.builtin(node, symtrail_ast::Builtin::Boolean, Vec::new()),
            NodeKind::Unary(_) | NodeKind::Cast | NodeKind::Entry => operand(),
            NodeKind::Declaration(Kind::Type) => self.type_variable(node, node).unwrap_or_default(),
            NodeKind::Declaration(Kind::Parameter) => {
                node.declared_type().map(|it| self.written(it)).unwrap_or_default()
            }
            _ if node.is_function() => Ty::function(vec![Bound::plain(node)]),
            _ if node.is_class() => Bound::plain(node).into(),
            // A base may be any expression that gives a class.
            NodeKind::Call | NodeKind::If | NodeKind::ModulePath => self.constructed(&self.type_of(node)),
            _ => Ty::default(),
        }
    }

    /// The type of the objects that a class, taken as a value, makes.
    pub fn constructed(&self, class: &Ty<'a>) -> Ty<'a> {
        match class.form() {
            Form::External(..) | Form::Module(_) => class.clone(),
            Form::Function([function]) if function.decl.child(Field::Body).is_some() => function.clone().into(),
            _ => class.instance().or_else(|| {
                let constructor = self.signatures(class, true).into_iter().next();
                constructor.map(|it| self.substitute(&self.result_of(it.decl), &it.substitution)).unwrap_or_default()
            }),
        }
    }

    fn written_tuple(&self, node: Node<'a>) -> Ty<'a> {
        let mut parts: Vec<Ty> = node.parameters().map(|result| self.written(result)).collect();
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let mut is_open = false;
        for part in node.all(Field::Argument) {
            let (ty, is_spread) = (self.written(part), part.kind() == NodeKind::Unary(Operator::Spread));
            is_open |= is_spread;
            parts.push(if is_spread { self.element_of(&ty, node) } else { ty });
        }
        let tuple = Ty::compound(Shape::Tuple, parts);
        if is_open { self.widened(&tuple) } else { tuple }
    }

    /// `Self`, or `this` in a type.
    fn written_self(&self, node: Node<'a>) -> Ty<'a> {
        let is_owner = |it: &Node| (it.is_class() && !it.name().is_empty()) || it.is(Kind::Extension);
        match node.scopes().find(is_owner) {
            Some(block) if block.is(Kind::Extension) => self.extended_type(block),
            Some(class) => self.self_variable(class),
            None => Ty::default(),
        }
    }

    /// The type that a block adds to.
    pub fn extended_type(&self, block: Node<'a>) -> Ty<'a> {
        block.child(Field::Type).map(|extended| self.written(extended)).unwrap_or_default()
    }

    /// The type that the name or path `node` stands for, with the arguments of `application`.
    fn named_type(&self, node: Node<'a>, application: Option<Node<'a>>) -> Ty<'a> {
        let Some(word) = node.name_node() else { return Ty::default() };
        // A base may be a variable that holds a class.
        let found = if Want::of(word, self) == Want::Type || application.unwrap_or(node).field() == Field::Base {
            self.meaning(word)
        } else {
            self.find(word, Want::Type)
        };
        self.type_named(&found, word, application)
    }

    /// The type that a lookup has found for the word `at`, with the arguments of `application`.
    pub fn type_named(&self, found: &Found<'a>, at: Node<'a>, application: Option<Node<'a>>) -> Ty<'a> {
        let written = || application.into_iter().flat_map(|it| it.all(Field::Argument));
        let positional = || written().filter(|it| it.kind() != NodeKind::Entry).map(|it| self.written(it)).collect();
        let count = written().count();
        let is_type = |it: &&Bound| it.decl.is_class() || it.decl.is(Kind::Type);
        // Classes of one name may differ in their number of parameters.
        let best = found.instances().filter(is_type).min_by_key(|it| it.decl.type_parameters().count() != count);
        let ty = match (best.or(found.instances().next()), found.referents.first()) {
            (Some(bound), _) => {
                let decl = bound.decl;
                if let Some(variable) = self.variable_for(bound, at) {
                    self.substitute(&variable, &bound.substitution)
                } else if decl.is_module() {
                    self.value_type(found)
                } else if decl.is(Kind::Enumerator) {
                    Bound { decl, substitution: self.captured(decl, &bound.substitution) }.into()
                } else if is_type(&bound) || self.is_alias_variable(decl) {
                    self.applied(bound, self.with_named_arguments(decl, positional(), written()))
                } else {
                    self.constructed(&self.value_type(found))
                }
            }
            (None, Some(Referent::External { name, .. })) => {
                Ty::external(name, written().map(|it| self.written(it)).collect())
            }
            (None, Some(Referent::Generated(_, ty))) => ty.instance().or_else(|| ty.clone()),
            (None, _) => Ty::default(),
        };
        ty.guess_if(found.is_doubtful())
    }

    /// The type parameter that `bound` is, if it is one.
    fn variable_for(&self, bound: &Bound<'a>, at: Node<'a>) -> Option<Ty<'a>> {
        let decl = bound.decl;
        let is_associated = decl.is(Kind::Type) && decl.owner()?.is(Kind::Interface);
        let is_implicit = decl.is_variable() && decl.value().is_some_and(|value| value.kind() == NodeKind::Call);
        (decl.has(Modifiers::GENERIC) || is_associated || is_implicit).then(|| self.type_variable(decl, at))?
    }

    /// Whether a variable is given a type as its value, as in `Names = list[str]`.
    fn is_alias_variable(&self, decl: Node<'a>) -> bool {
        let is_written_type =
            |value: Node| !matches!(value.kind(), NodeKind::Call | NodeKind::If | NodeKind::Literal(_));
        decl.is(Kind::Variable) && self.conventions(decl).types_are_values && decl.value().is_some_and(is_written_type)
    }

    /// Puts arguments such as `Item = T` at the positions of their parameters.
    fn with_named_arguments(
        &self,
        generic: Node<'a>,
        mut arguments: Vec<Ty<'a>>,
        written: impl Iterator<Item = Node<'a>>,
    ) -> Vec<Ty<'a>> {
        for entry in written.filter(|it| it.kind() == NodeKind::Entry) {
            let generics = self.generics(generic);
            if let Some(position) = generics.iter().position(|parameter| parameter.name() == entry.name()) {
                arguments.resize(arguments.len().max(position + 1), Ty::default());
                arguments[position] = self.written(entry);
            }
        }
        arguments
    }
}
