//! The syntax tree.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    pub statements: Block<'a>,
    /// Whether some of the text could not be parsed.
    pub is_partial: bool,
}

pub type Block<'a> = &'a [Statement<'a>];

/// A piece of the text, without any quotes.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub offset: u32,
}

impl Word<'_> {
    pub fn range(self) -> Range<u32> {
        self.offset..self.offset + self.text.len() as u32
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Statement<'a> {
    Include(Word<'a>),
    Definition(&'a Definition<'a>),
    /// A field, in the body of a class or def.
    Field(&'a Declaration<'a>),
    /// A `let` in the body of a class or def.
    Assignment(&'a Assignment<'a>),
    Let(&'a [Assignment<'a>], Block<'a>),
    Defvar(Word<'a>, &'a Expr<'a>),
    Defset(&'a Declaration<'a>, Block<'a>),
    Deftype(&'a Declaration<'a>),
    Foreach(Word<'a>, &'a Expr<'a>, Block<'a>),
    If(&'a Expr<'a>, Block<'a>, Block<'a>),
    /// The values of an `assert` or `dump`.
    Diagnostic(&'a [Expr<'a>]),
    /// A preprocessor line. One in the middle of a statement is put after it, so both its arms are read.
    Directive(Directive<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Directive<'a> {
    Define(&'a str),
    IfDefined(&'a str),
    IfNotDefined(&'a str),
    Else,
    EndIf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Class,
    Multiclass,
    Def,
    Defm,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub form: Form,
    /// The offset of the keyword.
    pub start: u32,
    /// An anonymous def or defm has none.
    pub name: Option<Expr<'a>>,
    /// The text of the name, which may be a whole expression, or else the keyword.
    pub label: Word<'a>,
    pub parameters: &'a [Declaration<'a>],
    pub parents: &'a [Reference<'a>],
    pub header_end: u32,
    pub body: Block<'a>,
    pub end: u32,
}

/// A typed name: a field, a template parameter, a `defset` or a `deftype`.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub declared_type: Type<'a>,
    pub name: Word<'a>,
    pub value: Option<Expr<'a>>,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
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
    pub name: Word<'a>,
    pub part: Part<'a>,
    pub value: Expr<'a>,
}

/// How much of a field an assignment sets.
#[derive(Clone, Copy, Debug)]
pub enum Part<'a> {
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
pub struct Reference<'a> {
    pub name: Word<'a>,
    pub arguments: &'a [Argument<'a>],
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument<'a> {
    /// The parameter, if it is given by name.
    pub parameter: Option<&'a Word<'a>>,
    pub value: Expr<'a>,
}

/// One number, or all from `first` to `last`.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub first: Expr<'a>,
    pub last: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Expr<'a> {
    /// What could not be parsed.
    Error,
    /// `?`
    Unset,
    Integer(i64),
    /// The digits after `0b`, whose number is the width.
    Binary(&'a str),
    /// With its escapes as written.
    String(Word<'a>),
    /// `[{ … }]`
    Code(Word<'a>),
    Name(Word<'a>),
    List(&'a [Expr<'a>], Option<&'a Type<'a>>),
    Bits(&'a [Expr<'a>]),
    /// The operator and then the arguments, each with its `$name` or `""`.
    Dag(&'a [(Expr<'a>, &'a str)]),
    /// `Class<arguments>`
    Instance(&'a Reference<'a>),
    Field(&'a Expr<'a>, &'a Word<'a>),
    BitSlice(&'a Expr<'a>, &'a [Piece<'a>]),
    ListSlice(&'a Expr<'a>, &'a [Piece<'a>]),
    /// `list[index]`
    Element(&'a Expr<'a>, &'a Expr<'a>),
    /// The numbers that a `foreach` runs over.
    Range(&'a [Piece<'a>]),
    /// `a # b # c`
    Paste(&'a [Expr<'a>]),
    Operation(&'a Operation<'a>),
}

/// `!operator<type>(operands)`. The conditions and values of `!cond` alternate.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub operator: &'a str,
    pub type_argument: Option<&'a Type<'a>>,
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
    pub fn ends(&self) -> impl Iterator<Item = &Expr<'a>> {
        std::iter::once(&self.first).chain(&self.last)
    }
}
