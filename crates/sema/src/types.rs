//! Types, and what a language must say about its own.

use std::hash::Hash;

use crate::{Instance, Substitution, TypeArguments};

/// The kinds of data that a language puts into types and lookups. Implement it on an empty marker type.
pub trait TypeSystem: Clone + Default {
    /// A declaration in the indexed code, such as a class, a function or a field.
    type Decl: Copy;
    /// What tells one declaration from all others.
    type DeclId: Copy + Eq + Hash;
    /// An identifier.
    type Name: Copy + Eq;
    /// What may be added to a type without changing its members, such as `const`, pointers or nullability.
    type Qualifiers: Copy + Default;
    /// The types that no other [`TypeKind`] describes, such as those of closures and literals.
    type SpecialType: Clone;
    /// A name that is declared inside a function, such as a variable or a parameter.
    type Local: Clone;
    /// A place in the source.
    type Location: Copy;

    /// The identity of a declaration.
    fn id(decl: &Self::Decl) -> Self::DeclId;

    /// Whether two declarations declare one type. Override this if a type can be declared in several parts.
    fn is_same_decl(left: &Self::Decl, right: &Self::Decl) -> bool {
        Self::id(left) == Self::id(right)
    }

    /// Whether two special types are the same.
    fn is_same_special(left: &Self::SpecialType, right: &Self::SpecialType) -> bool;

    /// The substitution that a special type holds, if any. It counts towards [`MAX_NESTING`](crate::MAX_NESTING).
    fn captured_by(special: &Self::SpecialType) -> Option<&Substitution<Self>>;

    /// The types that a special type is made of, if any. They count in the same way.
    fn parts_of(_special: &Self::SpecialType) -> Option<&TypeArguments<Self>> {
        None
    }
}

/// As much of a type as is needed to choose a member or an overload. The default is the unknown type.
#[derive(Clone, Default)]
pub struct Type<S: TypeSystem> {
    /// The type constructor and its arguments.
    pub kind: TypeKind<S>,
    /// What the language adds to that. Nothing in this crate reads it.
    pub qualifiers: S::Qualifiers,
    /// Whether a heuristic went into the type. If so, nothing that is found through it is certain.
    pub is_guess: bool,
}

/// A type without its qualifiers.
#[derive(Clone, Default)]
pub enum TypeKind<S: TypeSystem> {
    /// The type could not be worked out. It may be any type, in the indexed code or outside it.
    #[default]
    Unknown,
    /// A built-in type that has no members, such as `int`.
    Primitive(&'static str),
    /// A class, interface or enum that the indexed code declares.
    Declared(Instance<S>),
    /// A type that is known to be declared outside the indexed code, by its name and arguments. Besides a library's
    /// types, this covers tuples and function types, whose parts are the arguments.
    External(S::Name, TypeArguments<S>),
    /// A type that only its own language understands.
    Special(S::SpecialType),
}

impl<S: TypeSystem> From<TypeKind<S>> for Type<S> {
    fn from(kind: TypeKind<S>) -> Self {
        Type { kind, ..Type::default() }
    }
}

impl<S: TypeSystem> From<Instance<S>> for Type<S> {
    fn from(class: Instance<S>) -> Self {
        TypeKind::Declared(class).into()
    }
}

impl<S: TypeSystem> Type<S> {
    /// The built-in type called `name`.
    pub fn primitive(name: &'static str) -> Self {
        TypeKind::Primitive(name).into()
    }

    /// The type `name<arguments>` from outside the indexed code.
    pub fn external(name: S::Name, arguments: Vec<Self>) -> Self {
        TypeKind::External(name, arguments.into()).into()
    }

    /// A type that only its own language understands.
    pub fn special(special: S::SpecialType) -> Self {
        TypeKind::Special(special).into()
    }

    /// Whether the type constructor is known. Its arguments may still be unknown.
    pub fn is_known(&self) -> bool {
        !matches!(self.kind, TypeKind::Unknown)
    }

    /// This type if it is known, and otherwise the result of `other`.
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_known() { self } else { other() }
    }

    /// Marks the type as a guess if `is_guess`. A guess never becomes certain again.
    pub fn guess_if(self, is_guess: bool) -> Self {
        Type { is_guess: self.is_guess || is_guess, ..self }
    }

    /// The type's own arguments, without those of any generic declaration around it.
    pub fn arguments(&self) -> &[Self] {
        match &self.kind {
            TypeKind::Declared(class) => class.arguments(),
            TypeKind::External(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// The argument at `position`, or the unknown type. It is a guess if this type is.
    pub fn argument(&self, position: usize) -> Self {
        self.arguments().get(position).cloned().unwrap_or_default().guess_if(self.is_guess)
    }

    /// Whether two types are the same apart from their qualifiers and arguments. `None` if either is unknown.
    pub fn has_constructor_of(&self, other: &Self) -> Option<bool> {
        Some(match (&self.kind, &other.kind) {
            (TypeKind::Unknown, _) | (_, TypeKind::Unknown) => return None,
            (TypeKind::Primitive(left), TypeKind::Primitive(right)) => left == right,
            (TypeKind::Declared(left), TypeKind::Declared(right)) => S::is_same_decl(&left.decl, &right.decl),
            (TypeKind::External(left, _), TypeKind::External(right, _)) => left == right,
            (TypeKind::Special(left), TypeKind::Special(right)) => S::is_same_special(left, right),
            _ => false,
        })
    }
}
