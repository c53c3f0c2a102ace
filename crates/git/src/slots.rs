//! Limits how many git processes this program runs at once.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

const MAX_PROCESSES: usize = 16;

static TAKEN: Mutex<usize> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// A permit to run one process, released when it is dropped.
pub struct Slot(());

impl Slot {
    /// Waits up to `timeout` for a free slot.
    pub fn take_within(timeout: Duration) -> Option<Slot> {
        let mut taken = TAKEN.lock();
        FREED.wait_while_for(&mut taken, |taken| *taken == MAX_PROCESSES, timeout);
        (*taken < MAX_PROCESSES).then(|| {
            *taken += 1;
            Slot(())
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        *TAKEN.lock() -= 1;
        FREED.notify_one();
    }
}
