//! Text in, outline out: what a file defines, declares and imports.
//!
//! [`outline`] hands the text to the reader for its language. Every reader fills the same record through a
//! [`Builder`]: a list of [`Symbol`]s, each pointing to the one that holds it, and a list of [`Import`]s. Locals and
//! parameters are left out, and long things such as signatures are [`Span`]s into the text.
//!
//! An index stores [`Outline::encode`] and lists the file under [`Outline::keys`]. An outline depends on one file
//! alone; what a name in it refers to is settled later, by `symtrail-resolve`.
//!
//! ```
//! use symtrail_lang::Language;
//! use symtrail_outline::{Key, MacroTable, Outline, outline};
//!
//! let text = "class API Pot { void boil() {} };";
//! let stored = outline(Language::Cpp, b"pot.h", text, &MacroTable::default()).encode();
//!
//! let outline = Outline::decode(&stored).unwrap();
//! let boil = outline.named("boil").next().unwrap();
//! assert_eq!(boil.signature.of(text), "void boil()");
//! assert!(outline.keys().contains(&Key::member("Pot", "boil")));
//! ```
//!
//! There are three kinds of reader: [`c`] is our own, for speed and for macros; [`grammar`] walks a tree-sitter tree;
//! and `lines` serves the formats that need neither.

mod builder;
pub mod c;
mod encoding;
pub mod grammar;
pub mod ir;
mod key;
mod lines;
mod macro_table;
mod outline;
mod symbol;
pub mod tablegen;

use symtrail_lang::Language;

pub use builder::Builder;
pub use key::{Key, base_name};
pub use macro_table::{MacroRow, MacroTable};
pub use outline::{Outline, name_parts};
pub use symbol::{Flags, Import, ImportKind, Span, Symbol, SymbolId};
pub use symtrail_lang::{Kind, Role, scope_separator};

/// Raise this whenever a reader, the encoding or the keys change, so that stored outlines are made again.
pub const VERSION: u32 = 4;

/// Reads one file. `text` has LF line ends. A language with no reader gives an empty outline.
pub fn outline(language: Language, path: &[u8], text: &str, macros: &MacroTable) -> Outline {
    let mut builder = Builder::new(text);
    if u32::try_from(text.len()).is_err() {
        builder.mark_partial();
        return builder.finish();
    }
    match language {
        Language::C | Language::Cpp | Language::ObjectiveC | Language::Cuda => {
            c::read(&mut builder, language, text, macros);
        }
        Language::Assembly => lines::assembly::read(text, &mut builder),
        Language::CMake => lines::cmake::read(text, &mut builder),
        Language::LlvmIr | Language::Mir => ir::read(language, text, &mut builder),
        Language::Make => lines::make::read(text, &mut builder),
        Language::Markdown => lines::markdown::read(text, &mut builder),
        Language::TableGen => tablegen::read(text, &mut builder),
        _ => grammar::read(language, path, text, &mut builder),
    }
    builder.finish()
}
