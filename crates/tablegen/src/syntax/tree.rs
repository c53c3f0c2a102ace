//! The syntax tree.

use std::ops::Range;

/// A parsed file.
#[derive(Clone, Copy, Debug)]
pub struct ParsedFile<'a> {
    /// Its top-level statements.
    pub statements: Block<'a>,
    /// Whether some of the text could not be parsed.
    pub is_partial: bool,
}

/// A sequence of statements.
pub type Block<'a> = &'a [Statement<'a>];

/// A piece of the text, without any quotes.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    /// The text itself.
    pub text: &'a str,
    /// Where it starts in the file.
    pub offset: u32,
}

impl Word<'_> {
    /// Its bytes in the file.
    pub fn range(self) -> Range<u32> {
        self.offset..self.offset + self.text.len() as u32
    }
}

/// A statement, or an item in the body of a class or def.
#[derive(Clone, Copy, Debug)]
pub enum Statement<'a> {
    /// `include "path"`
    Include(Word<'a>),
    /// A class, multiclass, def or defm.
    Definition(&'a Definition<'a>),
    /// A field, in the body of a class or def.
    Field(&'a Declaration<'a>),
    /// A `let` in the body of a class or def.
    Assignment(&'a Assignment<'a>),
    /// `let a = x, b = y in { … }`
    Let(&'a [Assignment<'a>], Block<'a>),
    /// `defvar name = value;`
    Defvar(Word<'a>, &'a Expr<'a>),
    /// `defset type name = { … }`
    Defset(&'a Declaration<'a>, Block<'a>),
    /// `deftype name = type;`
    Deftype(&'a Declaration<'a>),
    /// `foreach name = values in { … }`
    Foreach(Word<'a>, &'a Expr<'a>, Block<'a>),
    /// `if condition then { … } else { … }`
    If(&'a Expr<'a>, Block<'a>, Block<'a>),
    /// The values of an `assert` or `dump`.
    Diagnostic(&'a [Expr<'a>]),
    /// A preprocessor line. One in the middle of a statement is put after it, so both its arms are read.
    Directive(Directive<'a>),
}

/// A preprocessor line.
#[derive(Clone, Copy, Debug)]
pub enum Directive<'a> {
    /// `#define NAME`
    Define(&'a str),
    /// `#ifdef NAME`
    IfDefined(&'a str),
    /// `#ifndef NAME`
    IfNotDefined(&'a str),
    /// `#else`
    Else,
    /// `#endif`
    EndIf,
}

/// The keyword of a [`Definition`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `class`, a template for one record.
    Class,
    /// `multiclass`, a template for several records.
    Multiclass,
    /// `def`, which makes one record.
    Def,
    /// `defm`, which instantiates multiclasses.
    Defm,
}

/// A class, multiclass, def or defm.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    /// Which of those it is.
    pub form: Form,
    /// The offset of the keyword.
    pub start: u32,
    /// Its name, unless it is an anonymous def or defm.
    pub name: Option<Expr<'a>>,
    /// The text of the name, which may be a whole expression, or else the keyword.
    pub label: Word<'a>,
    /// Its template parameters.
    pub parameters: &'a [Declaration<'a>],
    /// The classes or multiclasses after its colon.
    pub parents: &'a [ClassRef<'a>],
    /// The offset at which its name, parameters and parents end.
    pub header_end: u32,
    /// What is between its braces.
    pub body: Block<'a>,
    /// The offset at which it ends.
    pub end: u32,
}

/// A typed name: a field, a template parameter, a `defset` or a `deftype`.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    /// The type.
    pub declared_type: DeclaredType<'a>,
    /// The name.
    pub name: Word<'a>,
    /// The initial or default value.
    pub value: Option<Expr<'a>>,
    /// The offset at which it ends.
    pub end: u32,
}

/// A type, such as `bits<4>` or `list<Register>`.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredType<'a> {
    /// All of it, as written.
    pub written: Word<'a>,
    /// The `n` of `bits<n>`.
    pub width: Option<u32>,
    /// The class that it names, inside any number of `list<>`.
    pub class: Option<Word<'a>>,
}

/// What follows `let`.
#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    /// The field that is set.
    pub name: Word<'a>,
    /// How much of it is set.
    pub part: FieldPart<'a>,
    /// The new value.
    pub value: Expr<'a>,
}

/// How much of a field an assignment sets.
#[derive(Clone, Copy, Debug)]
pub enum FieldPart<'a> {
    /// `let name = …`
    Whole,
    /// `let name{bits} = …`
    Bits(&'a [Piece<'a>]),
    /// `let prepend name = …`
    Start,
    /// `let append name = …`
    End,
}

/// A class or multiclass with its arguments.
#[derive(Clone, Copy, Debug)]
pub struct ClassRef<'a> {
    /// The class or multiclass.
    pub name: Word<'a>,
    /// What is between its angle brackets.
    pub arguments: &'a [Argument<'a>],
    /// The offset at which it ends.
    pub end: u32,
}

/// A template argument.
#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// The parameter, if it is given by name.
    pub parameter: Option<&'a Word<'a>>,
    /// What is passed.
    pub value: Expr<'a>,
}

/// One item of a slice or range: a number, or all from `first` to `last`.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    /// The first or only number.
    pub first: Expr<'a>,
    /// The last number, which is included.
    pub last: Option<Expr<'a>>,
}

/// An expression.
#[derive(Clone, Copy, Debug)]
pub enum Expr<'a> {
    /// What could not be parsed.
    Error,
    /// `?`
    Unset,
    /// A decimal or hexadecimal number.
    Integer(i64),
    /// The digits after `0b`, whose number is the width.
    Binary(&'a str),
    /// A string, with its escapes as written.
    String(Word<'a>),
    /// `[{ … }]`
    Code(Word<'a>),
    /// An identifier.
    Name(Word<'a>),
    /// `[a, b]<type>`
    List(&'a [Expr<'a>], Option<&'a DeclaredType<'a>>),
    /// `{a, b}`
    Bits(&'a [Expr<'a>]),
    /// The operator and then the arguments, each with its `$name` or `""`.
    Dag(&'a [(Expr<'a>, &'a str)]),
    /// `Class<arguments>`
    Instance(&'a ClassRef<'a>),
    /// `record.field`
    Field(&'a Expr<'a>, &'a Word<'a>),
    /// `value{3-0}`
    BitSlice(&'a Expr<'a>, &'a [Piece<'a>]),
    /// `list[1...3]`
    ListSlice(&'a Expr<'a>, &'a [Piece<'a>]),
    /// `list[index]`
    Element(&'a Expr<'a>, &'a Expr<'a>),
    /// The numbers that a `foreach` runs over.
    Range(&'a [Piece<'a>]),
    /// `a # b # c`
    Paste(&'a [Expr<'a>]),
    /// `!add(a, b)`, or another `!` operator.
    Operation(&'a Operation<'a>),
}

/// `!operator<type>(operands)`. The conditions and values of `!cond` alternate.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    /// Its name, without the `!`.
    pub operator: &'a str,
    /// The type in angle brackets, as `!cast` has.
    pub type_argument: Option<&'a DeclaredType<'a>>,
    /// What is between its parentheses.
    pub operands: &'a [Expr<'a>],
}

impl<'a> Expr<'a> {
    /// Calls `visit` with each expression directly inside this one, in the order of the text.
    pub fn for_each_child(&self, mut visit: impl FnMut(&'a Expr<'a>)) {
        let ends = |pieces: &'a [Piece<'a>]| pieces.iter().flat_map(Piece::ends);
        match *self {
            Expr::List(items, _) | Expr::Bits(items) | Expr::Paste(items) => items.iter().for_each(visit),
            Expr::Dag(nodes) => nodes.iter().for_each(|(node, _)| visit(node)),
            Expr::Instance(reference) => reference.arguments.iter().for_each(|argument| visit(&argument.value)),
            Expr::Field(owner, _) => visit(owner),
            Expr::BitSlice(whole, pieces) | Expr::ListSlice(whole, pieces) => {
                visit(whole);
                ends(pieces).for_each(visit);
            }
            Expr::Element(list, index) => [list, index].into_iter().for_each(visit),
            Expr::Range(pieces) => ends(pieces).for_each(visit),
            Expr::Operation(operation) => operation.operands.iter().for_each(visit),
            _ => {}
        }
    }
}

impl<'a> Piece<'a> {
    /// Its one or two expressions.
    pub fn ends(&self) -> impl Iterator<Item = &Expr<'a>> {
        std::iter::once(&self.first).chain(&self.last)
    }
}
