//! The parts of a declaration.

use symtrail_outline::Kind;

use crate::{Field, Modifiers, Node, NodeKind, Operator};

/// The names under which a scope lists what has none of its own. No identifier is spelled like one of them.
pub mod special_names {
    /// A class's constructors.
    pub const CONSTRUCTOR: &str = "<constructor>";
    /// The signatures with which an object can be called.
    pub const CALL: &str = "<call>";
    /// The signatures with which an object can be called after `new`.
    pub const CONSTRUCT: &str = "<construct>";
    /// What subscripts give.
    pub const INDEX: &str = "<index>";
    /// The imports of every name.
    pub const WILDCARD: &str = "<wildcard>";
    /// What importing the module as a whole gives.
    pub const WHOLE_MODULE: &str = "<module>";
    /// The imports whose name only the imported module knows.
    pub const UNNAMED_IMPORT: &str = "<import>";
    /// The blocks that add to a type.
    pub const EXTENSION: &str = "<extension>";
}

impl<'a> Node<'a> {
    /// What it declares, if it is a declaration.
    #[inline]
    pub fn declares(self) -> Option<Kind> {
        if let NodeKind::Declaration(kind) = self.kind() { Some(kind) } else { None }
    }

    /// Whether it is a declaration of this kind.
    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.kind() == NodeKind::Declaration(kind)
    }

    /// Whether it is a function, a method, a lambda or a function type.
    #[inline]
    pub fn is_function(self) -> bool {
        self.declares().is_some_and(Kind::is_callable)
    }

    /// Whether it is a function that is written as an expression.
    pub fn is_lambda(self) -> bool {
        self.is(Kind::Function) && self.has(Modifiers::LAMBDA | Modifiers::LOCAL) && self.child(Field::Body).is_some()
    }

    /// Whether it declares a type that has members of its own.
    #[inline]
    pub fn is_class(self) -> bool {
        self.declares().is_some_and(|kind| kind.is_class_like() || kind == Kind::Enum)
    }

    /// Whether it is a file, a namespace or a module.
    #[inline]
    pub fn is_module(self) -> bool {
        matches!(self.kind(), NodeKind::File | NodeKind::Declaration(Kind::Namespace | Kind::Module))
    }

    /// Whether it declares something that holds a value.
    #[inline]
    pub fn is_variable(self) -> bool {
        matches!(self.declares(), Some(Kind::Variable | Kind::Constant | Kind::Field | Kind::Parameter))
    }

    /// The word that names it. For a path that is its last word, and for a generic type the one before its arguments.
    pub fn name_node(self) -> Option<Node<'a>> {
        let mut node = self;
        loop {
            node = match node.kind() {
                NodeKind::Name | NodeKind::Identifier | NodeKind::ImportedName => return Some(node),
                NodeKind::Apply | NodeKind::Index => node.value()?,
                NodeKind::Declaration(Kind::Extension) => node.child(Field::Type)?,
                NodeKind::Declaration(Kind::Alias) if node.has(Modifiers::BINDS_ROOT) => node.descendants().next()?,
                NodeKind::Declaration(Kind::Alias) => {
                    node.child(Field::Name).or_else(|| node.value()).or_else(|| {
                        // `use a::{self}`
                        node.parent_if(NodeKind::Import)?.value()
                    })?
                }
                NodeKind::Binary(Operator::Coalesce) if node.has(Modifiers::IN_PATTERN) => node.children().next()?,
                NodeKind::Entry if node.child(Field::Key).is_none() => node.child(Field::Name).or(node.value())?,
                NodeKind::Declaration(_) | NodeKind::Member | NodeKind::Path | NodeKind::MethodReference => {
                    node.child(Field::Name)?
                }
                _ => return None,
            }
        }
    }

    /// The text of [`Node::name_node`], or nothing.
    pub fn name(self) -> &'a str {
        self.name_node().map_or("", Node::text)
    }

    /// What it calls, if it is a call. Otherwise itself, as for a decorator without arguments.
    pub fn called(self) -> Node<'a> {
        self.value().filter(|_| self.kind() == NodeKind::Call).unwrap_or(self)
    }

    /// The type that is written for it, or for all the declarations beside it.
    pub fn declared_type(self) -> Option<Node<'a>> {
        self.child(Field::Type).or_else(|| self.parent_if(NodeKind::Let)?.child(Field::Type))
    }

    /// Its parameters in order, with the one for the receiver.
    pub fn parameters(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.flattened(Field::Parameter)
    }

    /// The type parameters that it declares.
    pub fn type_parameters(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.flattened(Field::TypeParameter)
    }

    /// Declarations that share a type are inside one [`NodeKind::Let`].
    fn flattened(self, field: Field) -> impl Iterator<Item = Node<'a>> + Clone {
        self.all(field).flat_map(|item| {
            let is_shared = item.kind() == NodeKind::Let;
            let inner = item.all(Field::None).take(if is_shared { usize::MAX } else { 0 });
            (!is_shared).then_some(item).into_iter().chain(inner)
        })
    }

    /// The types that it extends, implements or embeds, or the bounds of a type parameter.
    pub fn bases(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let instantiated = self.parent_if(NodeKind::New).filter(|_| self.field() == Field::Body).and_then(Node::value);
        let embedded = self.child(Field::Body).into_iter().flat_map(|body| body.all(Field::Base));
        instantiated.into_iter().chain(embedded).chain(self.all(Field::Base))
    }

    /// The innermost function that holds it.
    pub fn enclosing_function(self) -> Option<Node<'a>> {
        self.scopes().find(|scope| scope.is_function())
    }

    /// Its decorator or annotation whose last word is one of `names`.
    pub fn decorator(self, names: &[&str]) -> Option<Node<'a>> {
        self.all(Field::Decorator).find(|decorator| {
            let called = decorator.value().filter(|_| matches!(decorator.kind(), NodeKind::Call | NodeKind::MacroCall));
            names.contains(&called.unwrap_or(*decorator).name())
        })
    }
}
