//! A scan on request, for callers who must see an edit that they have only just made. A watcher's hint comes too late
//! for that, and for some edits never.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use symtrail_protocol::Cancel;

use super::{Live, Message};
use crate::view::View;

/// How often a wait asks whether it is still wanted.
const TICK: Duration = Duration::from_millis(50);

impl Live {
    /// Has all of each project scanned, and waits until what changed has been read. Callers who arrive together
    /// share one scan. Returns whether it was made before `cancel` said to stop. A big change may still be being read.
    pub fn scan_now(&self, projects: &[String], cancel: &Cancel) -> bool {
        let (waiter, scanned) = mpsc::channel();
        let _ = self.follower.send(Message::Scan(projects.to_vec(), waiter));
        loop {
            match scanned.recv_timeout(TICK) {
                Ok(true) => break,
                Err(RecvTimeoutError::Timeout) if !cancel.is_cancelled() => {}
                Ok(false) | Err(_) => return false,
            }
        }
        // The follower scans again after the builder, before it calls a project current.
        let is_reading = |view: &View| projects.iter().any(|name| view.is_reading(name));
        let mut view = self.shared.view.lock();
        while is_reading(&view) && !cancel.is_cancelled() {
            self.shared.published.wait_for(&mut view, TICK);
        }
        true
    }
}
