//! Limits how many git processes this program runs at once.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

const MAX_PROCESSES: usize = 16;

static TAKEN: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A permit to run one process, released when it is dropped.
pub struct Slot(());

impl Slot {
    /// Waits up to `timeout` for a free slot.
    pub fn take_within(timeout: Duration) -> Option<Slot> {
        let taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = FREED.wait_timeout_while(taken, timeout, |taken| *taken == MAX_PROCESSES);
        let (mut taken, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (*taken < MAX_PROCESSES).then(|| {
            *taken += 1;
            Slot(())
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        *TAKEN.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
        FREED.notify_one();
    }
}
