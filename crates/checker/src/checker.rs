//! The state that all parts of the evaluation share.

use std::hash::Hash;
use std::rc::Rc;

use symtrail_ast::{Node, NodeId};
use symtrail_frontend::{Document, Session};
use symtrail_sema::{Budget, Budgeted, MemoTable};

use crate::names::{Found, Want};
use crate::types::Ty;
use crate::values::{FlowPoints, Reference, Selection};
use crate::{Conventions, Dialect};

/// How many steps one name may take. A union of hundreds of types takes some for each.
pub const MAX_STEPS: u32 = 400_000;
/// How deep evaluation may recurse. Each variable that is computed from another takes a few levels.
pub const MAX_DEPTH: u32 = 600;
/// The stack is extended by this much when less than an eighth of it is left.
const STACK_BYTES: usize = 2 << 20;

/// The rules of one language, applied to one file. It keeps what it works out, for the next name.
pub struct Checker<'a> {
    /// The request that it serves.
    pub session: &'a Session<'a>,
    /// The file that the questions are about.
    pub origin: &'a Document,
    pub(crate) dialect: &'static dyn Dialect,
    pub(crate) memo: Memos<'a>,
    budget: Budget,
}

#[derive(Default)]
pub(crate) struct Memos<'a> {
    pub meanings: MemoTable<NodeId, Found<'a>>,
    pub imports: MemoTable<(NodeId, Want), Found<'a>>,
    pub module_members: MemoTable<(NodeId, &'a str, Want, bool), Found<'a>>,
    pub own_members: MemoTable<(NodeId, &'a str), Rc<[Node<'a>]>>,
    pub parts: MemoTable<NodeId, Rc<[Node<'a>]>>,
    pub generics: MemoTable<NodeId, Rc<[Node<'a>]>>,
    pub ancestors: MemoTable<NodeId, Rc<[Ty<'a>]>>,
    pub written: MemoTable<NodeId, Ty<'a>>,
    pub values: MemoTable<NodeId, Ty<'a>>,
    pub declared: MemoTable<NodeId, Ty<'a>>,
    pub results: MemoTable<NodeId, Ty<'a>>,
    pub expected: MemoTable<NodeId, Ty<'a>>,
    pub selections: MemoTable<NodeId, Rc<Selection<'a>>>,
    pub matched: MemoTable<NodeId, Ty<'a>>,
    pub records: MemoTable<NodeId, Ty<'a>>,
    pub flow_points: MemoTable<NodeId, Rc<FlowPoints<'a>>>,
    pub flows: MemoTable<(NodeId, Reference<'a>, Option<NodeId>), Option<Ty<'a>>>,
    pub dialect: MemoTable<(NodeId, &'a str), Found<'a>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(session: &'a Session<'a>, origin: &'a Document, dialect: &'static dyn Dialect) -> Self {
        Checker { session, origin, dialect, memo: Memos::default(), budget: Budget::new(MAX_DEPTH, MAX_STEPS) }
    }

    /// The dialect of the file that `node` is in.
    #[inline]
    pub fn dialect_of(&self, node: Node) -> &'static dyn Dialect {
        if node.file.language == self.origin.language {
            return self.dialect;
        }
        self.dialect.relative(node.file.language).unwrap_or(self.dialect)
    }

    /// The traits of the language that `node` is in.
    #[inline]
    pub fn conventions(&self, node: Node) -> &'static Conventions {
        self.dialect_of(node).conventions()
    }

    /// Starts on another question, with a full budget. Only a loop over many questions may call this.
    pub fn afresh(&self) -> &Self {
        self.budget.reset();
        self
    }

    /// Runs `work` as one step. Every recursion must go through here or a memo. Past a limit it gives the default.
    pub fn step<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        self.bounded(|| stacker::maybe_grow(STACK_BYTES / 8, STACK_BYTES, work))
    }

    /// Runs `work` once for each `node` and `name`, which the dialect chooses. A cycle finds nothing.
    pub fn once(&self, node: Node, name: &'a str, work: impl FnOnce() -> Found<'a>) -> Found<'a> {
        self.remember(&self.memo.dialect, (node.id(), name), work)
    }

    pub(crate) fn remember<Key: Hash + Eq + Clone, T: Default + Clone>(
        &self,
        table: &MemoTable<Key, T>,
        key: Key,
        work: impl FnOnce() -> T,
    ) -> T {
        self.memoized(table, key, || stacker::maybe_grow(STACK_BYTES / 8, STACK_BYTES, work))
    }
}

impl Budgeted for Checker<'_> {
    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn is_out_of_time(&self) -> bool {
        self.session.is_out_of_time()
    }
}
