use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use symtrail_git::Cancel;

use crate::{Error, Result, View};

/// A limit on the time spent searching. Time spent waiting for a reader, such as a pager, does not count.
pub struct Deadline {
    pub limit: Duration,
    started: Instant,
    paused_nanos: AtomicU64,
    has_cut_work_short: AtomicBool,
    cancel: Cancel,
}

impl Deadline {
    pub fn new(view: &View, limit: Duration) -> Deadline {
        Deadline {
            limit,
            started: Instant::now(),
            paused_nanos: AtomicU64::new(0),
            has_cut_work_short: AtomicBool::new(false),
            cancel: view.cancel.clone(),
        }
    }

    pub fn spent(&self) -> Duration {
        self.started.elapsed().saturating_sub(Duration::from_nanos(self.paused_nanos.load(Relaxed)))
    }

    pub fn check(&self) -> Result<()> {
        if self.spent() > self.limit || self.cancel.is_cancelled() { Err(Error::TimedOut) } else { Ok(()) }
    }

    /// Records that some part of the search was given up for lack of time.
    pub fn record_time_out(&self) {
        self.has_cut_work_short.store(true, Relaxed);
    }

    /// Whether [`Deadline::record_time_out`] was called.
    pub fn is_timed_out(&self) -> bool {
        self.has_cut_work_short.load(Relaxed)
    }

    pub fn paused<T>(&self, wait: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = wait();
        self.paused_nanos.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        outcome
    }
}
