//! What a name means, in the languages that are parsed into a `symtrail-ast` tree. This crate names no language.
//!
//! A [`Checker`] works on demand: it evaluates only the expressions and declarations that one name depends on, and
//! parses another file only to read a declaration in it. It checks nothing, and takes the code to be right.
//!
//! | Module | Question |
//! |---|---|
//! | `names` | What does this word mean? What has this scope, module or type under that name? |
//! | `types` | What type is written here? What is it with these arguments, and does it fit that one? |
//! | `values` | What is the type of this expression or variable? Which overload does this call take? |
//! | `rules` | The answers as a front end gives them |
//!
//! A language is a [`TreeFrontend`] with a [`Dialect`]. That gives its parser, its [`Conventions`], the way its imports
//! lead to files, and a model of its standard library. The model is a source file in the language itself, so `List<T>`
//! is read like any class of the project. A name that leads into it is outside the indexed code.
//!
//! One name takes at most [`MAX_STEPS`] steps, nested [`MAX_DEPTH`] deep. Past that, it counts as not followed.

#![warn(missing_docs)]

mod checker;
mod dialect;
mod files;
mod names;
mod rules;
mod types;
mod values;

pub use checker::{Checker, MAX_DEPTH, MAX_STEPS};
pub use dialect::{Conventions, Dialect};
pub use files::{LibraryModel, Outlined};
pub use rules::TreeFrontend;
pub use values::Selection;

/// The words that a dialect is written in.
pub mod prelude {
    pub use symtrail_ast::{Builtin, Field, LiteralKind, Modifiers, Node, NodeKind, Operator, Tree, special_names};
    pub use symtrail_outline::Kind;

    pub use crate::names::{Found, FoundExt, Want, call_of, named_by};
    pub use crate::types::{Bound, Fit, Form, Shape, Ty, TyExt, TypeBindings};
    pub use crate::{Checker, Conventions, Dialect, LibraryModel, TreeFrontend};
}
