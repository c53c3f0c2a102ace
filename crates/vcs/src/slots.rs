//! Limits how many processes for history this program runs at once.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use symtrail_cancel::Cancel;

use crate::{Error, Result, WATCH_INTERVAL};

/// For commands that end by themselves.
pub static PROCESSES: Slots = Slots::new(16);

/// For searches of history. The processes that one keeps running take no other slot, since it could then wait for
/// a slot that only it can free.
pub static SEARCHES: Slots = Slots::new(4);

/// A number of permits.
pub struct Slots {
    free: Mutex<usize>,
    freed: Condvar,
}

/// A permit, released when it is dropped.
pub struct Slot(&'static Slots);

impl Slots {
    const fn new(count: usize) -> Slots {
        Slots { free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits for a free slot.
    pub fn wait(&'static self, cancel: &Cancel) -> Result<Slot> {
        loop {
            cancel.check().map_err(|_| Error::Cancelled)?;
            if let Some(slot) = self.take_within(WATCH_INTERVAL) {
                return Ok(slot);
            }
        }
    }

    /// Waits up to `timeout` for a free slot.
    pub fn take_within(&'static self, timeout: Duration) -> Option<Slot> {
        let mut free = self.free.lock();
        self.freed.wait_while_for(&mut free, |free| *free == 0, timeout);
        *free = free.checked_sub(1)?;
        Some(Slot(self))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        *self.0.free.lock() += 1;
        self.0.freed.notify_one();
    }
}
