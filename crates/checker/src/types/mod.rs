//! Types: what they are, how they are written, and how they relate.

mod ancestors;
mod computed;
mod fit;
mod generics;
mod inference;
mod unions;
mod written;

use std::marker::PhantomData;
use std::rc::Rc;

use symtrail_ast::{Builtin, LiteralKind, Node, NodeId};
use symtrail_frontend::FileId;
use symtrail_sema::{Instance, Substitution, Type, TypeArguments, TypeKind, TypeSystem};

pub use fit::Fit;
pub(crate) use fit::worst;
pub(crate) use inference::Unifier;

use crate::Checker;

/// Types whose declarations are nodes of a tree.
#[derive(Clone, Default)]
pub struct Syntactic<'a>(PhantomData<Node<'a>>);

/// A type. Null is left out of unions, since it has no members to look up.
pub type Ty<'a> = Type<Syntactic<'a>>;
/// A declaration, with the arguments of the generics that it is in.
pub type Bound<'a> = Instance<Syntactic<'a>>;
/// What type parameters stand for. The type of the object that a member is reached through is under `NodeId::NONE`.
pub type TypeBindings<'a> = Substitution<Syntactic<'a>>;

/// How a type is made of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Any one of them.
    Union,
    /// All of them.
    Intersection,
    /// One of each, in order.
    Tuple,
    /// The one type itself, as a value.
    Meta,
}

/// A type parameter of a generic declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TypeVariable<'a> {
    /// The generic declaration.
    pub owner: Node<'a>,
    /// Its position among the owner's parameters. `None` stands for the type of the object, which may be a subtype.
    pub position: Option<usize>,
}

#[derive(Clone)]
pub enum Special<'a> {
    Compound(Shape, TypeArguments<Syntactic<'a>>),
    Function(Rc<[Bound<'a>]>),
    Literal(LiteralKind, &'a str),
    Variable(TypeVariable<'a>),
    Computed(Bound<'a>),
    Module(Node<'a>),
    Package(FileId, Rc<str>),
}

/// A view of a type, for matching.
#[derive(Clone, Copy)]
pub enum Form<'t, 'a> {
    /// It could not be worked out.
    Unknown,
    /// The type of null, or of nothing at all.
    Null,
    /// The type that no value has.
    Never,
    /// A class, or any other declaration or literal with members.
    Class(&'t Bound<'a>),
    /// A library's type that the model lacks, by its name if that is known. Its arguments may be the project's types.
    External(&'a str, &'t [Ty<'a>]),
    /// A type that is made of others.
    Compound(Shape, &'t [Ty<'a>]),
    /// A function with its overloads, a lambda, or a function type.
    Function(&'t [Bound<'a>]),
    /// One constant. A string is without its quotes.
    Literal(LiteralKind, &'a str),
    /// A type parameter.
    Variable(TypeVariable<'a>),
    /// A type that is computed from others, and waits for their arguments or for a member to be asked of it.
    Computed(&'t Bound<'a>),
    /// A file or a namespace.
    Module(Node<'a>),
    /// A package that spans files, by some file of its project and its path.
    Package(FileId, &'t str),
}

impl<'a> TypeSystem for Syntactic<'a> {
    type Decl = Node<'a>;
    type DeclId = NodeId;
    type Name = &'a str;
    type Qualifiers = ();
    type SpecialType = Special<'a>;
    type Local = ();
    type Location = ();

    fn id(decl: &Node<'a>) -> NodeId {
        decl.id()
    }

    fn is_same_special(left: &Special<'a>, right: &Special<'a>) -> bool {
        match (left, right) {
            (Special::Compound(left, _), Special::Compound(right, _)) => left == right,
            (Special::Function(left), Special::Function(right)) => left[0].decl == right[0].decl,
            (Special::Literal(kind, left), Special::Literal(other, right)) => (kind, left) == (other, right),
            (Special::Variable(left), Special::Variable(right)) => left == right,
            (Special::Computed(left), Special::Computed(right)) => left.decl == right.decl,
            (Special::Module(left), Special::Module(right)) => left == right,
            (Special::Package(_, left), Special::Package(_, right)) => left == right,
            _ => false,
        }
    }

    fn captured_by<'s>(special: &'s Special<'a>) -> Option<&'s TypeBindings<'a>> {
        match special {
            Special::Function(overloads) => Some(&overloads[0].substitution),
            Special::Computed(computed) => Some(&computed.substitution),
            _ => None,
        }
    }

    fn parts_of<'s>(special: &'s Special<'a>) -> Option<&'s TypeArguments<Self>> {
        if let Special::Compound(_, parts) = special { Some(parts) } else { None }
    }
}

/// Making types and taking them apart.
pub trait TyExt<'a>: Sized {
    /// What sort of type it is.
    fn form(&self) -> Form<'_, 'a>;
    /// The type of null.
    fn null() -> Self;
    /// The type that no value has.
    fn never() -> Self;
    /// A type of this shape. Unions should be made with [`TyExt::union`].
    fn compound(shape: Shape, parts: Vec<Self>) -> Self;
    /// A function with these overloads. With none, the type is unknown.
    fn function(overloads: Vec<Bound<'a>>) -> Self;
    /// The type of one constant.
    fn literal(kind: LiteralKind, text: &'a str) -> Self;
    /// A file or a namespace, as a value.
    fn module(module: Node<'a>) -> Self;
    /// The package at `path`, in the project of `home`.
    fn package(home: FileId, path: &str) -> Self;
    /// Any one of `types`. If some are unknown, it is a guess that the value has one of the others.
    fn union(types: impl IntoIterator<Item = Self>) -> Self;
    /// All of `types`.
    fn intersection(types: impl IntoIterator<Item = Self>) -> Self;
    /// The type itself, as a value.
    fn meta(self) -> Self;
    /// The type that this value names, or the unknown type.
    fn instance(&self) -> Self;
    /// The members of a union, or else the type itself.
    fn alternatives(&self) -> &[Self];
    /// Its declaration, if it is a class.
    fn class(&self) -> Option<Node<'a>>;
    /// Whether it is the same type as `other`, with the same arguments.
    fn is_same(&self, other: &Self) -> bool;
}

impl<'a> TyExt<'a> for Ty<'a> {
    #[inline]
    fn form(&self) -> Form<'_, 'a> {
        match &self.kind {
            TypeKind::Unknown => Form::Unknown,
            TypeKind::Primitive("never") => Form::Never,
            TypeKind::Primitive(_) => Form::Null,
            TypeKind::Declared(class) => Form::Class(class),
            TypeKind::External(name, arguments) => Form::External(name, arguments),
            TypeKind::Special(special) => match special {
                Special::Compound(shape, parts) => Form::Compound(*shape, parts),
                Special::Function(overloads) => Form::Function(overloads),
                Special::Literal(kind, text) => Form::Literal(*kind, text),
                Special::Variable(variable) => Form::Variable(*variable),
                Special::Computed(computed) => Form::Computed(computed),
                Special::Module(module) => Form::Module(*module),
                Special::Package(home, path) => Form::Package(*home, path),
            },
        }
    }

    fn null() -> Self {
        Ty::primitive("null")
    }

    fn never() -> Self {
        Ty::primitive("never")
    }

    fn compound(shape: Shape, parts: Vec<Self>) -> Self {
        let (count, parts) = (parts.len(), TypeArguments::from(parts));
        // Parts that nest too deep are dropped.
        if parts.len() == count { Ty::special(Special::Compound(shape, parts)) } else { Ty::default() }
    }

    fn function(overloads: Vec<Bound<'a>>) -> Self {
        if overloads.is_empty() { Ty::default() } else { Ty::special(Special::Function(overloads.into())) }
    }

    fn literal(kind: LiteralKind, text: &'a str) -> Self {
        if kind == LiteralKind::Null { Ty::null() } else { Ty::special(Special::Literal(kind, text)) }
    }

    fn module(module: Node<'a>) -> Self {
        Ty::special(Special::Module(module))
    }

    fn package(home: FileId, path: &str) -> Self {
        // Each part of a qualified name has the whole path up to it, so a long one would take quadratic memory.
        const MAX_PATH_BYTES: usize = 1024;
        if path.len() > MAX_PATH_BYTES { Ty::default() } else { Ty::special(Special::Package(home, path.into())) }
    }

    fn union(types: impl IntoIterator<Item = Self>) -> Self {
        unions::union(types)
    }

    fn intersection(types: impl IntoIterator<Item = Self>) -> Self {
        unions::intersection(types)
    }

    fn meta(self) -> Self {
        let is_guess = self.is_guess;
        if self.is_known() { Ty::compound(Shape::Meta, vec![self]).guess_if(is_guess) } else { self }
    }

    fn instance(&self) -> Self {
        let instance = match self.form() {
            Form::Compound(Shape::Meta, [instance]) => instance.clone(),
            Form::Compound(Shape::Union, parts) => Ty::union(parts.iter().map(Ty::instance)),
            Form::Compound(Shape::Intersection, parts) => Ty::intersection(parts.iter().map(Ty::instance)),
            _ => Ty::default(),
        };
        instance.guess_if(self.is_guess)
    }

    #[inline]
    fn alternatives(&self) -> &[Self] {
        match self.form() {
            Form::Compound(Shape::Union, parts) => parts,
            Form::Never => &[],
            _ => std::slice::from_ref(self),
        }
    }

    #[inline]
    fn class(&self) -> Option<Node<'a>> {
        if let TypeKind::Declared(class) = &self.kind { Some(class.decl) } else { None }
    }

    fn is_same(&self, other: &Self) -> bool {
        unions::is_same(self, other, &mut unions::MAX_COMPARED.clone())
    }
}

impl<'a> Checker<'a> {
    /// The class `name` of the library that `at` sees, with these arguments.
    pub fn library_class(&self, at: Node, name: &'a str, arguments: Vec<Ty<'a>>) -> Ty<'a> {
        match self.library(at).declared(name).find(|it| it.is_class() || it.is(symtrail_outline::Kind::Type)) {
            Some(class) => self.applied(&Bound::plain(class), arguments),
            None => Ty::external(name, arguments),
        }
    }

    /// The library's class for a type that has syntax of its own.
    pub fn builtin(&self, at: Node, builtin: Builtin, arguments: Vec<Ty<'a>>) -> Ty<'a> {
        self.library_class(at, self.dialect_of(at).builtin(builtin), arguments)
    }

    /// Whether `ty` is the library's class for `builtin`.
    pub fn is_builtin(&self, ty: &Ty<'a>, builtin: Builtin) -> bool {
        ty.class()
            .is_some_and(|class| self.is_library(class) && class.name() == self.dialect_of(class).builtin(builtin))
    }

    /// The class that has the members of a constant, a tuple or a function. Any other type is returned as it is.
    pub fn widened(&self, ty: &Ty<'a>) -> Ty<'a> {
        let at = self.own_library();
        let class = match ty.form() {
            Form::Literal(kind, text) => self.library_class(at, self.dialect.literal_class(kind, text), Vec::new()),
            Form::Compound(Shape::Tuple, parts) => self.builtin(at, Builtin::Tuple, vec![Ty::union(parts.to_vec())]),
            Form::Function(_) => self.builtin(at, Builtin::Function, Vec::new()),
            Form::Compound(Shape::Meta, parts) => self.builtin(at, Builtin::Class, parts.to_vec()),
            _ => return ty.clone(),
        };
        class.guess_if(ty.is_guess)
    }

    /// `ty` without the constants in it, as the type of a variable that may be given others.
    pub fn without_literals(&self, ty: Ty<'a>) -> Ty<'a> {
        if matches!(ty.form(), Form::Literal(..)) { self.widened(&ty) } else { ty }
    }

    pub(crate) fn own_library(&self) -> Node<'a> {
        self.dialect.library().file(self.dialect).root()
    }

    /// Whether a library that is given `ty` could hand back an object of one of the project's types.
    pub fn involves_project(&self, ty: &Ty<'a>) -> bool {
        let any =
            |types: &[Ty<'a>]| types.iter().any(|it| self.step(|| Some(self.involves_project(it))) != Some(false));
        match ty.form() {
            Form::Class(class) => !self.is_library(class.decl) || any(class.arguments()),
            Form::External(_, parts) | Form::Compound(_, parts) => any(parts),
            Form::Null | Form::Never | Form::Literal(..) => false,
            Form::Function(overloads) => !self.is_library(overloads[0].decl),
            _ => true,
        }
    }
}
