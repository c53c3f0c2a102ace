//! Why one file of an answer comes before another.

use serde::{Deserialize, Serialize};
use symtrail_lang::Kind;
use symtrail_query::Closeness;

/// A file's place in ranked search, where the smallest key comes first. Project and path break ties.
///
/// It depends only on the query and the file, so it can order the answers of separate indexes against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RankKey {
    /// The index of the first boosted term that the file has, or the number of boosted terms if it has none.
    pub boost: usize,
    /// How closely its text matches what was typed.
    pub closeness: Closeness,
    /// Whether it is main code, a test or generated.
    pub category: FileCategory,
    /// What it does with a name in the query.
    pub role: MatchRole,
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FileCategory {
    /// None of the others.
    Main,
    /// A test, going by its path.
    Test,
    /// A tool wrote it.
    Generated,
    /// A copy of another project's code, going by its path.
    Vendored,
}

impl FileCategory {
    /// All of them, in rank order.
    pub const ALL: [FileCategory; 4] =
        [FileCategory::Main, FileCategory::Test, FileCategory::Generated, FileCategory::Vendored];
}

/// What a file does with a name in the query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MatchRole {
    /// It defines the name.
    Defines(Prominence),
    /// It declares the name.
    Declares,
    /// It has the name, or other text that matches.
    Mentions,
}

/// The sorts of definition that rank first, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Prominence {
    /// A class, a struct, an enum or the like.
    Type,
    /// A function or a method.
    Function,
    /// Anything else.
    Other,
}

impl Prominence {
    /// The class that a definition of this kind is in.
    pub fn of(kind: Kind) -> Prominence {
        match kind {
            _ if kind.is_class_like() || kind == Kind::Enum => Prominence::Type,
            _ if kind.is_callable() => Prominence::Function,
            _ => Prominence::Other,
        }
    }
}
