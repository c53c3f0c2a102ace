//! Evaluating a root and its includes.
//!
//! `statements` runs the files in order. That settles which records there are and what they are called, and nothing
//! else: a record only remembers its classes and where it was written. `fields` finds the assignment that wins when a
//! field is first asked for, `scopes` says what the names in it mean, and `expressions`, `operators` and
//! `collections` work out its value. Most fields of most records are never asked for, which is why this takes a
//! fraction of the time of `llvm-tblgen`.
//!
//! Whatever cannot be worked out is [`Value::Unknown`], and spoils only what depends on it. Everything lives in one
//! arena, so values are copied freely and dropped at once.

mod collections;
mod expressions;
mod fields;
mod model;
mod operators;
mod scopes;
mod statements;
mod value;

use foldhash::{HashMap, HashSet};

pub(crate) use model::{Record, SourcePosition};
pub(crate) use value::Value;

use crate::limits::Budget;
use crate::syntax::Arena;
use crate::{Limits, Sources};
use fields::VisibleField;
use model::{Template, Variable};

/// A level of evaluation takes under 4 KB of stack in a debug build. Only the part that is used is ever mapped.
const STACK_PER_LEVEL: usize = 8 << 10;
const STACK_FOR_PARSING: usize = 2 << 20;

/// A class or multiclass, by its address, and a name to look for in it.
type MemberKey<'a> = (*const Template<'a>, &'a str);

pub(crate) struct Evaluator<'a> {
    pub arena: &'a Arena,
    pub budget: Budget,
    /// The path of each file that was read, the root first.
    pub files: Vec<Vec<u8>>,
    pub includes: Vec<Include<'a>>,
    /// Every def, in the order of making.
    pub records: Vec<&'a Record<'a>>,
    sources: &'a dyn Sources,
    records_by_name: HashMap<&'a str, &'a Record<'a>>,
    classes: HashMap<&'a str, &'a Template<'a>>,
    multiclasses: HashMap<&'a str, &'a Template<'a>>,
    globals: HashMap<&'a str, &'a Variable<'a>>,
    macros: HashSet<&'a str>,
    anonymous_count: usize,
    declarations: HashMap<MemberKey<'a>, Option<VisibleField<'a>>>,
    ancestry: HashMap<MemberKey<'a>, bool>,
    /// The named records whose fields have been asked for, while that is being noted.
    consulted: Option<Vec<&'a Record<'a>>>,
}

/// One `include` line that was run.
pub(crate) struct Include<'a> {
    pub includer: u32,
    pub written: &'a str,
    pub found: Option<u32>,
}

/// Runs the statements of `root`, and then `ask`. Returns `None` if no thread could be started.
///
/// Recursion is how TableGen loops, so the work is done on a thread whose stack fits [`Limits::depth`].
pub(crate) fn evaluate<T: Send>(
    sources: &dyn Sources,
    root: &[u8],
    limits: Limits,
    ask: impl for<'a> FnOnce(&mut Evaluator<'a>) -> T + Send,
) -> Option<T> {
    let work = || {
        let arena = Arena::new();
        let mut evaluator = Evaluator::new(&arena, sources, limits.clone());
        evaluator.run_root(root);
        evaluator.budget.renew_steps(&limits);
        ask(&mut evaluator)
    };
    let stack = limits.depth.saturating_mul(STACK_PER_LEVEL).saturating_add(STACK_FOR_PARSING);
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, work).ok()?.join().ok()
    })
}

impl<'a> Evaluator<'a> {
    fn new(arena: &'a Arena, sources: &'a dyn Sources, limits: Limits) -> Self {
        Evaluator {
            arena,
            budget: Budget::new(limits),
            files: Vec::new(),
            includes: Vec::new(),
            records: Vec::new(),
            sources,
            records_by_name: HashMap::default(),
            classes: HashMap::default(),
            multiclasses: HashMap::default(),
            globals: HashMap::default(),
            macros: HashSet::default(),
            anonymous_count: 0,
            declarations: HashMap::default(),
            ancestry: HashMap::default(),
            consulted: None,
        }
    }

    pub fn record_named(&self, name: &str) -> Option<&'a Record<'a>> {
        self.records_by_name.get(name).copied()
    }

    /// Charges `steps` of work to the budget before it is done. Returns `None` if a limit forbids it.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.budget.spend(steps, self.arena.allocated_bytes())
    }

    /// Does `work` one level deeper, if the limits allow.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.spend(1)?;
        self.budget.descend()?;
        let result = work(self);
        self.budget.ascend();
        result
    }

    /// Joins strings in the arena.
    pub fn join(&mut self, parts: &[&str], separator: &str) -> Option<&'a str> {
        self.spend(parts.iter().map(|part| 1 + (part.len() + separator.len()) / 8).sum())?;
        Some(self.arena.alloc_str(&parts.join(separator)))
    }
}
