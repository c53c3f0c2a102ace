//! The one way to cancel work, or to limit its time.
//!
//! Whoever starts some work gives it a [`Cancel`], and the work polls that between its steps. The work does not need to
//! know why it should stop: a user pressed Ctrl-C, a client left, a server is overloaded, or time ran out.
//!
//! ```
//! use std::time::Duration;
//! use symtrail_cancel::Canceller;
//!
//! let canceller = Canceller::default();
//! let cancel = canceller.token().with_time_limit(Duration::from_secs(60));
//! assert!(!cancel.is_cancelled());
//! canceller.cancel();
//! assert!(cancel.is_cancelled());
//! ```

#![warn(missing_docs)]

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Tells work when to stop. The default never does.
#[derive(Clone, Default)]
pub struct Cancel {
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    timer: Option<Arc<Timer>>,
}

/// The error of work that stopped because its [`Cancel`] said so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Cancels work from another thread. Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<AtomicBool>);

struct Timer {
    limit: Duration,
    started: Instant,
    paused_nanos: AtomicU64,
    /// A limit that was set earlier, and still applies.
    outer: Option<Arc<Timer>>,
}

impl Cancel {
    /// Never cancels.
    pub const NEVER: Cancel = Cancel { condition: None, timer: None };

    /// Cancels whenever `condition` is true. It is called often, from any thread.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> Cancel {
        Cancel { condition: Some(Arc::new(condition)), timer: None }
    }

    /// Also cancels once `limit` has passed, counted from now.
    pub fn with_time_limit(&self, limit: Duration) -> Cancel {
        let timer = Timer { limit, started: Instant::now(), paused_nanos: 0.into(), outer: self.timer.clone() };
        Cancel { condition: self.condition.clone(), timer: Some(Arc::new(timer)) }
    }

    /// For work that must be finished even after time has run out, such as presenting what was found.
    pub fn without_time_limit(&self) -> Cancel {
        Cancel { condition: self.condition.clone(), timer: None }
    }

    /// Whether the work should stop now.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.timers().any(|timer| timer.time_left().is_zero()) || self.condition.as_ref().is_some_and(|it| it())
    }

    /// Fails if the work should stop now.
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// The time limit that ends first, as it was given.
    pub fn time_limit(&self) -> Option<Duration> {
        self.timers().min_by_key(|timer| timer.time_left()).map(|timer| timer.limit)
    }

    /// How long the work may still take. This is [`Duration::MAX`] if there is no limit.
    pub fn time_left(&self) -> Duration {
        self.timers().map(Timer::time_left).min().unwrap_or(Duration::MAX)
    }

    /// Runs `wait`, and gives back the time that it took. This is for waiting on something else, such as a pager.
    pub fn paused<T>(&self, wait: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let outcome = wait();
        for timer in self.timers() {
            timer.paused_nanos.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        }
        outcome
    }

    fn timers(&self) -> impl Iterator<Item = &Timer> {
        std::iter::successors(self.timer.as_deref(), |timer| timer.outer.as_deref())
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Cancel").field("time_limit", &self.time_limit()).finish_non_exhaustive()
    }
}

impl Timer {
    fn time_left(&self) -> Duration {
        let paused = Duration::from_nanos(self.paused_nanos.load(Relaxed));
        self.limit.saturating_sub(self.started.elapsed().saturating_sub(paused))
    }
}

impl Canceller {
    /// A token that is cancelled once [`Canceller::cancel`] has been called.
    pub fn token(&self) -> Cancel {
        let flag = self.0.clone();
        Cancel::when(move || flag.load(Relaxed))
    }

    /// Cancels all its tokens.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn the_earliest_limit_applies_until_limits_are_lifted() {
        let late = Cancel::NEVER.with_time_limit(Duration::ZERO).with_time_limit(HOUR);
        assert_eq!((late.check(), late.time_limit()), (Err(Cancelled), Some(Duration::ZERO)));
        assert!(!late.without_time_limit().is_cancelled());
        assert!(Cancel::when(|| true).with_time_limit(HOUR).without_time_limit().is_cancelled());
    }

    #[test]
    fn a_pause_is_given_back_to_every_limit() {
        let (outer, pause) = (Cancel::NEVER.with_time_limit(HOUR), Duration::from_millis(20));
        outer.with_time_limit(HOUR).paused(|| std::thread::sleep(pause));
        assert!(outer.timers().all(|timer| timer.paused_nanos.load(Relaxed) >= pause.as_nanos() as u64));
    }
}
