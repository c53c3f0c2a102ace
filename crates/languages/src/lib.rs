//! Every language that symtrail knows, each in a folder of its own, and the registry of them.
//!
//! ```
//! use symtrail_lang::Language;
//! use symtrail_languages::LANGUAGES;
//!
//! let text = "class API Pot { void boil() {} };";
//! let language = LANGUAGES.detect(b"pot.h", text);
//! assert_eq!(language, Language::Cpp);
//!
//! let outline = LANGUAGES.outline(language, b"pot.h", text, &LANGUAGES.macro_table());
//! assert_eq!(outline.named("boil").next().unwrap().signature.of(text), "void boil()");
//! ```
//!
//! A folder's `mod.rs` has its front end, and `syntax` its lexical rules. Most have a `parser`, and a `dialect` for the
//! checker. Some modules are kits and not languages: `lines` serves those that are read a line at a time, `files`
//! finds the file that an import names, `include_graph` the files that see each other, and `manifests` reads what packages say about themselves.

#![warn(missing_docs)]

mod distributions;
mod files;
mod include_graph;
mod lines;
mod manifests;

mod assembly;
mod basic;
mod cmake;
mod cpp;
mod csharp;
mod go;
mod java;
mod kernel;
mod kotlin;
mod llvm;
mod lua;
mod make;
mod markdown;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod tagged;
mod typescript;

use symtrail_frontend::{Registry, TokenStream};
use symtrail_lang::Language;

pub use llvm::lit;
pub use symtrail_frontend::Locals;

macro_rules! frontends {
    ($($_variant:ident = $($_names:literal),* => $frontend:path;)*) => {
        &[$(&$frontend),*]
    };
}

/// The front end of each row in [`symtrail_lang::registry`], and the layers that link languages.
pub static LANGUAGES: Registry =
    Registry { frontends: symtrail_lang::registry!(frontends), layers: &[&llvm::LlvmLayer, &kernel::KernelLayer] };

/// The tokens of `text` to highlight; see [`Registry::tokens`].
pub fn tokens(language: Language, text: &str) -> TokenStream<'_> {
    LANGUAGES.tokens(language, text)
}
