//! What a question is about, and what it gets back.

pub use symtrail_lang::Precision;
use symtrail_outline::{Kind, Role};

use crate::FileId;

/// What a question is about.
#[derive(Clone, Copy, Debug)]
pub enum ResolveTarget<'a> {
    /// Any byte of a name, or of the path in an import.
    Position {
        /// The file.
        file: FileId,
        /// The byte offset in its text.
        offset: u32,
    },
    /// `getOpcode`, `MachineInstr::getOpcode` or `Model.save`.
    Name(&'a str),
}

/// Which references a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uses {
    /// All of them, with the declarations and definitions.
    All,
    /// The calls.
    Calls,
    /// Those that may take its value.
    Reads,
    /// Those that may change it.
    Writes,
}

/// The rows that answer one question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// Best first.
    pub occurrences: Vec<AnswerRow>,
    /// What the reader should know before trusting the list, in words.
    pub notes: Vec<String>,
    /// Whether the deadline cut the work short.
    pub is_cut_short: bool,
    /// Whether these are only the first rows, since the caller said that they would do.
    pub has_more: bool,
}

/// A name at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnswerRow {
    /// The file that it is in.
    pub file: FileId,
    /// The byte offset of the name.
    pub offset: u32,
    /// Unqualified. For a reference, this, `kind` and `scope` describe what is referred to.
    pub name: String,
    /// Unknown for a use of something that the project does not declare.
    pub kind: Option<Kind>,
    /// The class, namespace or module that the symbol is in.
    pub scope: String,
    /// Whether the symbol is defined, declared or used here.
    pub role: Role,
    /// How sure that is.
    pub precision: Precision,
    /// For an indirect call, the qualified name of the field or method that it goes through.
    pub via: Option<String>,
}

impl AnswerRow {
    /// A row for a name that has no scope, and that the rules have settled.
    pub fn new(file: FileId, offset: u32, name: &str, kind: Option<Kind>, role: Role) -> AnswerRow {
        let (name, scope) = (name.to_owned(), String::new());
        AnswerRow { file, offset, name, kind, scope, role, precision: Precision::Scope, via: None }
    }

    /// A use of the same thing at another place.
    pub fn used_at(&self, file: FileId, offset: u32, precision: Precision) -> AnswerRow {
        AnswerRow { file, offset, role: Role::Reference, precision, ..self.clone() }
    }
}

impl Answer {
    /// Adds a note, unless it has the same one.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// An evaluated record, such as a TableGen def.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvaluatedRecord {
    /// Its name after evaluation.
    pub name: String,
    /// Nearest first.
    pub superclasses: Vec<String>,
    /// Its own first, and then those of each superclass.
    pub fields: Vec<EvaluatedField>,
    /// Its outermost defm first, and its def last.
    pub chain: Vec<AnswerRow>,
    /// The other records that the target stands for, when it is a defm or a def in a loop or multiclass.
    pub siblings: Vec<String>,
    /// What the reader should know before trusting it, in words.
    pub notes: Vec<String>,
}

/// One field of a [`EvaluatedRecord`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvaluatedField {
    /// The field's name.
    pub name: String,
    /// Its type as declared, such as `bits<32>`.
    pub type_name: String,
    /// Its value as the language writes it. A very long one ends in `…`.
    pub value: String,
}
