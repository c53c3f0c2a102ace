//! The outline record: what one file defines, declares and imports, in the same form for every language.
//!
//! A language's reader fills it through a [`Builder`]: a list of [`Symbol`]s, each pointing to the one that holds it,
//! and a list of [`Import`]s. Locals and parameters are left out, and long things such as signatures are [`Span`]s
//! into the text.
//!
//! An index stores [`Outline::encode`] and lists the file under [`Outline::keys`]. An outline depends on one file
//! alone; what a name in it refers to is settled later, by `symtrail-resolve`.
//!
//! ```
//! use symtrail_outline::{Builder, Key, Kind, Outline, Symbol};
//!
//! let mut builder = Builder::new("class Pot { void boil() {} };");
//! let pot = builder.add(Symbol::new("Pot", Kind::Class, 6));
//! builder.add(Symbol { parent: Some(pot), ..Symbol::new("boil", Kind::Method, 17) });
//!
//! let outline = Outline::decode(&builder.finish().encode()).unwrap();
//! assert_eq!(outline.named("boil").next().unwrap().column, 18);
//! assert!(outline.keys().contains(&Key::member("Pot", "boil")));
//! ```

#![warn(missing_docs)]

mod builder;
mod encoding;
mod extents;
mod key;
mod macro_table;
mod outline;
mod symbol;

pub use builder::Builder;
pub use key::{Key, base_arguments, base_name};
pub use macro_table::MacroTable;
pub use outline::Outline;
pub use symbol::{Flags, Import, ImportKind, Span, Symbol, SymbolId, module_word};
pub use symtrail_lang::{Kind, Role, scope_separator};
pub use symtrail_lang::{MacroRow, name_parts};

/// Raise this when the encoding, the keys or the outline of a syntax tree change. Every file is then read again.
pub const VERSION: u32 = 7;
