//! What a file is written in, and what each part of its text is.

mod language;

pub use language::Language;
