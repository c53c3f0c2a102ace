//! C++'s instance of `sema`'s type system, and the operations on types that only C++ has.

use std::marker::PhantomData;
use std::rc::Rc;

use symtrail_frontend::{Document, FileId, Site};
use symtrail_outline::{Kind, Symbol, SymbolId};
use symtrail_sema::{self as sema, TypeSystem};

use super::code::ParsedCode;

pub(super) type Instance<'a> = sema::Instance<Cpp<'a>>;
pub(super) type LookupResult<'a> = sema::LookupResult<Cpp<'a>>;
pub(super) type Referent<'a> = sema::Referent<Cpp<'a>>;
pub(super) type Substitution<'a> = sema::Substitution<Cpp<'a>>;
pub(super) type Type<'a> = sema::Type<Cpp<'a>>;
pub(super) type TypeKind<'a> = sema::TypeKind<Cpp<'a>>;

/// The type system of C and C++. Its external types and names are those in `std`.
#[derive(Clone, Default)]
pub(super) struct Cpp<'a>(PhantomData<&'a ()>);

impl<'a> TypeSystem for Cpp<'a> {
    type Decl = Decl<'a>;
    type DeclId = DeclId;
    type Name = &'a str;
    type Qualifiers = Qualifiers;
    type SpecialType = SpecialType<'a>;
    /// The code that declares the local, and its index among that code's locals.
    type Local = (CodeContext<'a>, usize);
    type Location = Site;

    fn id(decl: &Decl<'a>) -> DeclId {
        decl.id()
    }

    /// A specialization has a symbol of its own, but counts as the same type as its template.
    fn is_same_decl(left: &Decl<'a>, right: &Decl<'a>) -> bool {
        let is_sibling = left.document.file == right.document.file && left.symbol.parent == right.symbol.parent;
        left.id() == right.id() || (is_sibling && left.symbol.is_named() && left.symbol.name == right.symbol.name)
    }

    fn is_same_special(left: &SpecialType<'a>, right: &SpecialType<'a>) -> bool {
        match (left, right) {
            (SpecialType::Bool(left), SpecialType::Bool(right)) => left == right,
            (SpecialType::LocalClass(_, left), SpecialType::LocalClass(_, right)) => left == right,
            _ => false,
        }
    }

    fn captured_by<'s>(special: &'s SpecialType<'a>) -> Option<&'s Substitution<'a>> {
        match special {
            SpecialType::LocalClass(context, _)
            | SpecialType::Lambda(context, _)
            | SpecialType::MacroUse(context, _) => Some(&context.substitution),
            SpecialType::Null | SpecialType::Bool(_) => None,
        }
    }
}

/// A declaration or a definition: a symbol, together with the file that it is in.
#[derive(Clone, Copy)]
pub(super) struct Decl<'a> {
    pub document: &'a Document,
    pub symbol: Symbol<'a>,
}

pub(super) type DeclId = (FileId, SymbolId);

impl<'a> Decl<'a> {
    pub fn id(&self) -> DeclId {
        (self.document.file, self.symbol.id)
    }

    pub fn site(&self) -> Site {
        self.document.site(&self.symbol)
    }

    pub fn parent(&self) -> Option<Decl<'a>> {
        Some(Decl { symbol: self.document.outline.symbol(self.symbol.parent?)?, ..*self })
    }

    pub fn all_named(document: &'a Document, name: &str) -> impl Iterator<Item = Decl<'a>> {
        document.outline.named(name).map(move |symbol| Decl { document, symbol })
    }
}

/// Parsed code, and what its template parameters stand for.
#[derive(Clone)]
pub(super) struct CodeContext<'a> {
    pub code: Rc<ParsedCode<'a>>,
    pub substitution: Substitution<'a>,
}

/// What a declarator adds to a type. References are dropped, and arrays count as pointers.
#[derive(Clone, Copy, Default)]
pub(super) struct Qualifiers {
    pub pointers: u8,
    /// Whether the object at the end of the pointers is `const`.
    pub is_const: bool,
}

#[derive(Clone)]
pub(super) enum SpecialType<'a> {
    /// The type of `nullptr` and `NULL`.
    Null,
    /// A type that is defined inside a function, with the token of its opening brace.
    LocalClass(CodeContext<'a>, usize),
    /// A lambda, with the token of the bracket that opens its captures.
    Lambda(CodeContext<'a>, usize),
    /// The place where a macro is used. It goes before the types of the macro's arguments.
    MacroUse(CodeContext<'a>, usize),
    /// `true` or `false` as a template argument.
    Bool(bool),
}

/// Reads and changes the [`Qualifiers`] of a [`Type`].
pub(super) trait Qualified: Sized {
    fn pointers(&self) -> u8;
    fn is_const(&self) -> bool;
    fn qualified(self, pointers: u8, is_const: bool) -> Self;

    fn with_pointers(self, pointers: u8) -> Self {
        let is_const = self.is_const();
        self.qualified(pointers, is_const)
    }

    /// Adds `levels` of pointers.
    fn pointed_to(self, levels: u8) -> Self {
        let pointers = self.pointers().saturating_add(levels);
        self.with_pointers(pointers)
    }

    /// Adds `const` if `is_const`. If `T` is a pointer, `const T` does not make what it points to `const`.
    fn const_if(self, is_const: bool) -> Self {
        let (pointers, was_const) = (self.pointers(), self.is_const());
        self.qualified(pointers, was_const || (is_const && pointers == 0))
    }
}

impl Qualified for Type<'_> {
    fn pointers(&self) -> u8 {
        self.qualifiers.pointers
    }

    fn is_const(&self) -> bool {
        self.qualifiers.is_const
    }

    fn qualified(self, pointers: u8, is_const: bool) -> Self {
        Type { qualifiers: Qualifiers { pointers, is_const }, ..self }
    }
}

/// Which kinds of declaration a name can refer to, judging by the tokens around it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LookupKind {
    /// In an expression: a value, a function or a type.
    Any,
    Type,
    /// After `struct`, `class`, `union` or `enum`.
    Tag,
    /// Before `::`.
    Scope,
}

impl LookupKind {
    pub fn accepts(self, kind: Kind) -> bool {
        use Kind::*;
        match (self, kind) {
            (_, Macro | Label | Extension) => false,
            (_, Alias) => true,
            (want, Namespace) => want == LookupKind::Scope,
            (LookupKind::Any, _) => true,
            (LookupKind::Tag, Type) => false,
            (_, kind) => kind.is_type(),
        }
    }
}
