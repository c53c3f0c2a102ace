//! A look on request, for callers who must see an edit that they have only just made. A watcher's hint comes too late
//! for that, and for some edits never.

use std::sync::PoisonError;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Live, Message};
use crate::{Cancel, View};

/// How often a wait asks whether it is still wanted.
const TICK: Duration = Duration::from_millis(50);

impl Live {
    /// Has the whole of each project looked at, and waits until what changed has been read. Callers who arrive together
    /// share one look. Returns whether the look was made, and in time; a project with much to read may still be being read.
    pub fn look_at(&self, projects: &[String], patience: Duration, cancel: &Cancel) -> bool {
        let began = Instant::now();
        let gives_up = || began.elapsed() > patience || cancel.is_cancelled();
        let (waiter, looked) = mpsc::channel();
        let _ = self.follower.send(Message::Look(projects.to_vec(), waiter));
        loop {
            match looked.recv_timeout(TICK) {
                Ok(true) => break,
                Err(RecvTimeoutError::Timeout) if !gives_up() => {}
                Ok(false) | Err(_) => return false,
            }
        }
        // The follower looks again after the builder, before it calls a project current.
        let is_reading = |view: &View| projects.iter().any(|name| view.is_reading(name));
        let mut view = self.shared.view.lock().unwrap_or_else(PoisonError::into_inner);
        while is_reading(&view) && !gives_up() {
            view = self.shared.published.wait_timeout(view, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        true
    }
}
