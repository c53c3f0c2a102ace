//! The bounds on one evaluation.

use symtrail_cancel::Cancel;

/// Reading the clock takes about as long as a step.
const STEPS_BETWEEN_CLOCKS: usize = 4096;

/// How much one evaluation may do. Past a limit it keeps what it has, and says which limit it met.
#[derive(Clone, Debug)]
pub struct Limits {
    /// How deeply values, includes and multiclasses may call on one another.
    pub depth: usize,
    /// A step is one expression or statement, or one element that an operator handles.
    pub steps: usize,
    /// How many records may be made.
    pub records: usize,
    /// The memory for syntax trees and values.
    pub bytes: usize,
    /// When to stop. Unlike the other limits, this one makes the result differ from run to run.
    pub cancel: Cancel,
}

/// Each is several times what the largest of LLVM's targets needs.
impl Default for Limits {
    fn default() -> Self {
        Limits { depth: 16_000, steps: 100_000_000, records: 1_000_000, bytes: 1 << 30, cancel: Cancel::NEVER }
    }
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::depth`].
    Depth,
    /// [`Limits::steps`].
    Steps,
    /// [`Limits::records`].
    Records,
    /// [`Limits::bytes`].
    Memory,
    /// [`Limits::cancel`].
    Time,
}

impl Limit {
    pub(crate) const ALL: [Limit; 5] = [Limit::Depth, Limit::Steps, Limit::Records, Limit::Memory, Limit::Time];

    /// The limit's name, for a message.
    pub fn word(self) -> &'static str {
        match self {
            Limit::Depth => "depth",
            Limit::Steps => "steps",
            Limit::Records => "records",
            Limit::Memory => "memory",
            Limit::Time => "time",
        }
    }
}

/// What is left of the limits.
pub(crate) struct Budget {
    left: Limits,
    steps_until_clock: usize,
    /// The first limit that was met, or else time, if that ran out too.
    pub met: Option<Limit>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Budget { left: limits, steps_until_clock: 0, met: None }
    }

    pub fn spend(&mut self, steps: usize, bytes_in_use: usize) -> Option<()> {
        // No step allocates more than this, so checking in advance keeps one large operation within the memory limit.
        const BYTES_PER_STEP: usize = 48;
        if bytes_in_use.saturating_add(steps.saturating_mul(BYTES_PER_STEP)) > self.left.bytes {
            return self.refuse(Limit::Memory);
        }
        self.left.steps = self.left.steps.checked_sub(steps).or_else(|| self.refuse(Limit::Steps))?;
        self.steps_until_clock = self.steps_until_clock.saturating_sub(steps);
        if self.steps_until_clock == 0 { self.read_clock() } else { Some(()) }
    }

    fn read_clock(&mut self) -> Option<()> {
        if self.left.cancel.is_cancelled() {
            self.met = Some(Limit::Time);
            return None;
        }
        self.steps_until_clock = STEPS_BETWEEN_CLOCKS;
        Some(())
    }

    pub fn add_record(&mut self) -> Option<()> {
        self.left.records = self.left.records.checked_sub(1).or_else(|| self.refuse(Limit::Records))?;
        Some(())
    }

    pub fn descend(&mut self) -> Option<()> {
        self.left.depth = self.left.depth.checked_sub(1).or_else(|| self.refuse(Limit::Depth))?;
        Some(())
    }

    pub fn ascend(&mut self) {
        self.left.depth += 1;
    }

    /// Allows as many steps again, so that the records made before a runaway loop can still be described.
    pub fn renew_steps(&mut self, limits: &Limits) {
        self.left.steps = limits.steps;
    }

    pub fn refuse<T>(&mut self, limit: Limit) -> Option<T> {
        self.met.get_or_insert(limit);
        None
    }
}
