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
pub struct Budget {
    max_depth: u32,
    max_steps: Cell<u32>,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How many steps have been refused. If this changes during some work, that work's result may be incomplete.
    pub(crate) refusals: Cell<u32>,
    /// The serial numbers of the memoized questions that are being answered, outermost first.
    open: RefCell<Vec<u32>>,
    last_serial: Cell<u32>,
    /// The outermost open question that the current work has run into.
    cycle: Cell<u32>,
}

const NO_CYCLE: u32 = u32::MAX;

impl Default for Budget {
    fn default() -> Self {
        Budget::new(MAX_DEPTH, MAX_STEPS)
    }
}

impl Budget {
    /// A budget with other limits than [`MAX_DEPTH`] and [`MAX_STEPS`].
    pub fn new(max_depth: u32, max_steps: u32) -> Self {
        let (depth, steps, refusals, open, last_serial) = Default::default();
        Budget {
            max_depth,
            max_steps: max_steps.into(),
            depth,
            steps,
            refusals,
            open,
            last_serial,
            cycle: Cell::new(NO_CYCLE),
        }
    }

    /// Restores the allowance of steps. Call it before starting on each name.
    #[inline]
    pub fn reset(&self) {
        // The names in one file tend to run into the same endless type, so each that does leaves less for the rest.
        let allowed = self.max_steps.get();
        if self.steps.replace(0) >= allowed {
            self.max_steps.set((allowed / 2).max(MAX_STEPS).min(allowed));
        }
    }

    /// How many steps have been refused so far.
    pub fn refusals(&self) -> u32 {
        self.refusals.get()
    }
}

/// The results that [`Budgeted::memoized`] has kept for one kind of question. Each comes with the open question that
/// it ran into, if any, and holds only until that is answered.
pub struct MemoTable<Key, Value>(RefCell<HashMap<Key, (Value, u32)>>);

impl<Key, Value> Default for MemoTable<Key, Value> {
    fn default() -> Self {
        MemoTable(RefCell::default())
    }
}

impl<Key: Hash + Eq, Value> MemoTable<Key, Value> {
    /// Whether the question `key` has been asked.
    pub fn has(&self, key: &Key) -> bool {
        self.0.borrow().contains_key(key)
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
        let Budget { max_depth, max_steps, depth, steps, refusals, .. } = self.budget();
        if (steps.get() + 1).is_multiple_of(STEPS_BETWEEN_CLOCK_READS) && self.is_out_of_time() {
            steps.set(max_steps.get());
        }
        if depth.get() >= *max_depth || steps.get() >= max_steps.get() {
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
    /// If `work` asks for its own key, that is a cycle, and the inner call gives the default. What was worked out from
    /// that default is forgotten when the cycle ends, so an answer does not depend on the questions before it. Nor is a
    /// result kept that a limit cut short, since the next name may reach the same key with more of its budget left.
    fn memoized<Key: Hash + Eq + Clone, T: Default + Clone>(
        &self,
        MemoTable(table): &MemoTable<Key, T>,
        key: Key,
        work: impl FnOnce() -> T,
    ) -> T {
        let Budget { refusals, open, last_serial, cycle, .. } = self.budget();
        if let Some((known, waits_for)) = table.borrow().get(&key)
            && (*waits_for == NO_CYCLE || open.borrow().binary_search(waits_for).is_ok())
        {
            cycle.set(cycle.get().min(*waits_for));
            return known.clone();
        }
        let serial = last_serial.get() + 1;
        last_serial.set(serial);
        table.borrow_mut().insert(key.clone(), (T::default(), serial));
        let (refused, outer_cycle) = (refusals.get(), cycle.replace(NO_CYCLE));
        open.borrow_mut().push(serial);
        let result = self.bounded(work);
        open.borrow_mut().pop();
        let waits_for = if cycle.get() < serial { cycle.get() } else { NO_CYCLE };
        cycle.set(outer_cycle.min(waits_for));
        if refused == refusals.get() {
            table.borrow_mut().insert(key, (result.clone(), waits_for));
        }
        result
    }
}
