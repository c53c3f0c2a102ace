//! The one kind of fact that every compiler's output becomes.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use symtrail_outline::{Kind, Role};

/// The BLAKE3 of a file's bytes as they are on disk.
pub type ContentHash = [u8; 32];

/// What a compiler said about one version of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileFacts {
    /// The path in the project, with `/` between its parts.
    pub path: String,
    /// The facts hold for these bytes and no others.
    pub content: ContentHash,
    /// In order of position. One position can name several symbols, as a name in a macro's body does.
    pub occurrences: Vec<FactOccurrence>,
    /// Those that lead to a file of the project, in line order.
    pub includes: Vec<Include>,
    /// Ranges of lines that the preprocessor skipped in every unit, in order.
    pub unseen_lines: Vec<Range<u32>>,
    /// Ranges of lines under an `#if` that libclang may decide differently from the build's compiler, in order. They
    /// have no occurrences.
    pub uncertain_lines: Vec<Range<u32>>,
    /// The symbols that the occurrences name, in order of id.
    pub symbols: Vec<FactSymbol>,
    /// Those that declarations in this file state.
    pub relations: Vec<Relation>,
    /// Whether the facts come from an indexer that reports no relations at all, as rust-analyzer does.
    pub lacks_relations: bool,
}

/// The same in every file and unit that means the same thing, and on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GlobalId(pub u64);

impl GlobalId {
    /// For a name that is unique in the whole project, such as a USR or a global SCIP symbol.
    pub fn global(unique_name: &[u8]) -> GlobalId {
        GlobalId::local("", unique_name)
    }

    /// For a name that is unique only within the file at `path`.
    pub fn local(path: &str, unique_name: &[u8]) -> GlobalId {
        let hash = blake3::Hasher::new().update(path.as_bytes()).update(&[0]).update(unique_name).finalize();
        GlobalId(u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at])))
    }
}

/// A name where it is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FactOccurrence {
    /// From 1.
    pub line: u32,
    /// From 1, in bytes of the line's UTF-8 text. A byte-order mark does not count.
    pub column: u32,
    /// In bytes.
    pub length: u32,
    /// What the name stands for.
    pub symbol: GlobalId,
    /// Whether it is defined, declared or used here.
    pub role: Role,
    /// Whether it is called here.
    pub is_call: bool,
    /// The function in which it stands.
    pub enclosing: Option<GlobalId>,
}

/// An `#include` line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Include {
    /// The line's number.
    pub line: u32,
    /// The included file's path in the project.
    pub path: String,
}

/// What a compiler knows of one symbol.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FactSymbol {
    /// Its identity, which is the same in every unit.
    pub id: GlobalId,
    /// Unqualified.
    pub name: String,
    /// What sort of symbol it is.
    pub kind: Kind,
    /// The qualified name of what holds it, such as `llvm::Value`. Empty at the top level.
    pub scope: String,
}

/// `subject` derives directly from `target`, or directly overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Relation {
    /// The derived type, or the overriding method.
    pub subject: GlobalId,
    /// How they are related.
    pub kind: RelationKind,
    /// The base, or the overridden method.
    pub target: GlobalId,
}

/// How one symbol is related to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RelationKind {
    /// It derives from the other.
    Base,
    /// It overrides the other.
    Override,
}
