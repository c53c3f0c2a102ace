//! The part of semantic analysis that typed languages share: generic types, substitution, member lookup through
//! bases, inference of type arguments, and one budget for all of that work.
//!
//! This crate reads no source and knows no language. A front end names its own kinds of data in a [`TypeSystem`],
//! and tells a [`Hierarchy`] what one class declares and inherits from. It can then ask for any member of any type.
//!
//! - A [`Type`] is a constructor with arguments. It may be unknown, or a guess, and whatever is found through a guess
//!   is a guess too.
//! - An [`Instance`] is a declaration together with a [`Substitution`], which says what its type parameters stand for.
//!   Substitution is lazy: no declaration is ever copied or rewritten. The front end evaluates a written type when it
//!   is needed, and looks each parameter up as it meets it. An [`Inference`] finds the arguments that a call omits.
//! - A [`LookupResult`] has one of three [`Outcome`]s: the name was found, it is known to be outside the indexed code,
//!   or it could not be followed. Finding nothing is always the third, never the second.
//! - All recursion goes through [`Budgeted`], so cycles end, and one name costs at most [`MAX_STEPS`] steps and
//!   [`MAX_DEPTH`] levels of the stack. Types nest at most [`MAX_NESTING`] deep.
//!
//! Here `Names` inherits from `List<string>`, and `List<T>` has a field `first` of type `T`:
//!
//! ```
//! use std::rc::Rc;
//! use symtrail_sema::*;
//!
//! #[derive(Clone, Default)]
//! struct Toy;
//!
//! impl TypeSystem for Toy {
//!     type Decl = &'static str;
//!     type DeclId = &'static str;
//!     type Name = &'static str;
//!     type Qualifiers = ();
//!     type SpecialType = ();
//!     type Local = ();
//!     type Location = ();
//!
//!     fn id(decl: &&'static str) -> &'static str { decl }
//!     fn is_same_special(_: &(), _: &()) -> bool { true }
//!     fn captured_by(_: &()) -> Option<&Substitution<Toy>> { None }
//! }
//!
//! struct Program(Budget);
//!
//! impl Budgeted for Program {
//!     fn budget(&self) -> &Budget { &self.0 }
//!     fn is_out_of_time(&self) -> bool { false }
//! }
//!
//! impl Hierarchy<Toy> for Program {
//!     type Filter = ();
//!
//!     fn direct_bases(&self, class: &Instance<Toy>) -> Rc<[BaseType<Toy>]> {
//!         if class.decl != "Names" { return Rc::default() }
//!         let substitution = Substitution::default().with("List", vec![Type::primitive("string")]);
//!         Rc::new([BaseType { name: "List", resolved: Instance { decl: "List", substitution }.into() }])
//!     }
//!
//!     fn own_members(&self, class: &Instance<Toy>, name: &'static str, _: ()) -> Option<LookupResult<Toy>> {
//!         ((class.decl, name) == ("List", "first")).then(|| LookupResult::decls(["List.first"], &class.substitution))
//!     }
//!
//!     fn may_inherit_external(&self, _: &Type<Toy>, _: &'static str) -> bool { true }
//! }
//!
//! let program = Program(Budget::default());
//! let names = Type::from(Instance::plain("Names"));
//!
//! let found = program.find_member(&names, "first", ());
//! let field = found.instances().next().unwrap();
//! assert_eq!(field.decl, "List.first");
//! assert!(matches!(field.substitution.argument("List", 0).kind, TypeKind::Primitive("string")));
//!
//! assert!(matches!(program.find_member(&names, "last", ()).outcome(), Outcome::Unresolved));
//! ```

#![warn(missing_docs)]

mod budget;
mod hierarchy;
mod inference;
mod lookup;
mod substitution;
mod types;

pub use budget::{Budget, Budgeted, MAX_DEPTH, MAX_STEPS, MemoTable};
pub use hierarchy::{Ancestry, BaseType, Hierarchy};
pub use inference::{ArgumentPattern, Inference};
pub use lookup::{LookupGap, LookupResult, Outcome, Referent};
pub use substitution::{Instance, MAX_NESTING, Substitution, TypeArguments};
pub use types::{Type, TypeKind, TypeSystem};
