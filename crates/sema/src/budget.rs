//! The one limit on the work of resolving a name.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use foldhash::HashMap;

/// How deep evaluation may recurse. This bounds the stack, and ends cycles of bases, aliases and initializers.
pub const MAX_DEPTH: u32 = 128;
/// How many steps one name may take. A limit on depth alone would let a cycle that branches take exponential time.
pub const MAX_STEPS: u32 = 20_000;
/// How often the clock is read. Ordinary names take fewer steps than this, so they resolve even when time is up.
const STEPS_BETWEEN_CLOCK_READS: u32 = 64;

/// The work spent on the current name. Spend it through [`Budgeted`].
#[derive(Default)]
pub struct Budget {
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How many steps have been refused. If this changes during some work, that work's result may be incomplete.
    pub(crate) refusals: Cell<u32>,
}

impl Budget {
    /// Restores the full allowance of steps. Call it before starting on each name.
    #[inline]
    pub fn reset(&self) {
        self.steps.set(0);
    }
}

/// The results that [`Budgeted::memoized`] has kept for one kind of question.
pub struct MemoTable<Key, Value>(RefCell<HashMap<Key, Value>>);

impl<Key, Value> Default for MemoTable<Key, Value> {
    fn default() -> Self {
        MemoTable(RefCell::default())
    }
}

/// An evaluator whose work is limited by a [`Budget`].
pub trait Budgeted {
    /// The budget, which must be the same one on every call.
    fn budget(&self) -> &Budget;

    /// Whether the request's deadline has passed. If so, the rest of the name's steps are forfeited.
    fn is_out_of_time(&self) -> bool;

    /// Runs `work` as one step, one level deeper. Every recursion must go through here.
    ///
    /// Past a limit, `work` is not run and the result is `T::default()`, which must therefore mean "unknown".
    fn bounded<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let Budget { depth, steps, refusals } = self.budget();
        if (steps.get() + 1).is_multiple_of(STEPS_BETWEEN_CLOCK_READS) && self.is_out_of_time() {
            steps.set(MAX_STEPS);
        }
        if depth.get() >= MAX_DEPTH || steps.get() >= MAX_STEPS {
            refusals.set(refusals.get().wrapping_add(1));
            return T::default();
        }
        steps.set(steps.get() + 1);
        depth.set(depth.get() + 1);
        let result = work();
        depth.set(depth.get() - 1);
        result
    }

    /// Like [`Budgeted::bounded`], but runs `work` only once for each key.
    ///
    /// If `work` asks for its own key, that is a cycle, and the inner call gives the default. A result that a limit
    /// cut short is not kept, since the next name may reach the same key with more of its budget left.
    fn memoized<Key: Hash + Eq + Clone, T: Default + Clone>(
        &self,
        MemoTable(table): &MemoTable<Key, T>,
        key: Key,
        work: impl FnOnce() -> T,
    ) -> T {
        if let Some(known) = table.borrow().get(&key) {
            return known.clone();
        }
        table.borrow_mut().insert(key.clone(), T::default());
        let refusals = self.budget().refusals.get();
        let result = self.bounded(work);
        if refusals == self.budget().refusals.get() {
            table.borrow_mut().insert(key, result.clone());
        } else {
            table.borrow_mut().remove(&key);
        }
        result
    }
}
