//! The answers that are graphs: calls, type hierarchies and control flow.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use symtrail_lang::{FlowEdge, Language};

use crate::{Location, Navigation, Occurrence, Question};

/// A function that calls the target, or that the target calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallGroup {
    /// `None` for a call outside every function, or of something that the project does not declare.
    pub function: Option<Occurrence>,
    /// The calls that a caller makes, or the first call of a callee without a `function`. The surest is first.
    pub sites: Vec<Occurrence>,
}

impl CallGroup {
    /// The place that says how sure the call is.
    pub fn evidence(&self) -> Option<&Occurrence> {
        self.sites.first().or(self.function.as_ref())
    }
}

/// The callers or callees of one function.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CallLevel {
    /// Best first.
    pub calls: Vec<CallGroup>,
    /// Whether there are calls beyond these.
    pub has_more: bool,
    /// It has no results.
    pub remarks: Navigation,
}

impl CallLevel {
    /// Makes one list of the calls that several projects found.
    pub fn put_in_order(&mut self, question: Question) {
        let place =
            |it: &Occurrence| (Some(it.rank_key().0).filter(|_| question == Question::Callers), it.project.clone());
        self.calls.sort_by_cached_key(|call| call.evidence().map(|it| (place(it), it.rank, it.identity())));
        let mut seen = HashSet::new();
        self.calls.retain(|call| seen.insert(call.evidence().map(|it| (it.identity(), it.symbol.via.clone()))));
    }
}

/// The shortest chains of calls between two functions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CallPaths {
    /// Best first.
    pub chains: Vec<CallChain>,
    /// It has no results.
    pub remarks: Navigation,
}

/// Each of its `calls` leads from one of its `functions` to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallChain {
    /// Their definitions.
    pub functions: Vec<Occurrence>,
    /// Each is at the call, and describes the function that it reaches.
    pub calls: Vec<Occurrence>,
}

impl CallPaths {
    /// Drops the longer chains, which the search from another project may have found.
    pub fn keep_shortest(&mut self) {
        let shortest = self.chains.iter().map(|chain| chain.calls.len()).min();
        self.chains.retain(|chain| Some(chain.calls.len()) == shortest);
    }

    /// The same as one list, in which each chain starts again at depth 1.
    pub fn into_rows(self) -> Navigation {
        Navigation { results: self.chains.into_iter().flat_map(|chain| chain.calls).collect(), ..self.remarks }
    }
}

/// A type with its bases and descendants.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TypeHierarchy {
    /// The type that was asked about, then its ancestors, and then its descendants. Empty if the target is no type.
    pub members: Vec<HierarchyMember>,
    /// The index in `members` at which the descendants start.
    pub first_descendant: usize,
    /// At most one for each pair. Broken code can make a cycle of them.
    pub descents: Vec<Descent>,
    /// Its results are the other types that the target may mean.
    pub others: Navigation,
}

/// One type of a [`TypeHierarchy`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HierarchyMember {
    /// Its unqualified name.
    pub name: String,
    /// `None` for a base that the project does not define.
    pub definition: Option<Occurrence>,
}

/// Two places in [`TypeHierarchy::members`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Descent {
    /// The index of the base.
    pub base: usize,
    /// The index of the type that derives from it.
    pub derived: usize,
    /// Whether only the spelling of the base speaks for it.
    pub is_doubtful: bool,
}

/// The control-flow graph of a function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flow {
    /// The function's name.
    pub name: String,
    /// The file that it is in.
    pub location: Location,
    /// The line and column of the function's name.
    pub place: (usize, usize),
    /// What the text of the blocks is in.
    pub language: Language,
    /// In the order of the text, so the entry is first.
    pub blocks: Vec<FlowBlock>,
    /// The branches between its blocks.
    pub edges: Vec<FlowEdge>,
    /// The block that holds the target.
    pub current: Option<usize>,
}

/// A basic block.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FlowBlock {
    /// Its label, or the number that it is given.
    pub name: String,
    /// The line where it starts.
    pub line: usize,
    /// Without the label and the comments.
    pub lines: Vec<String>,
}
