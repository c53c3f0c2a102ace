//! A panic in a background thread must show. If it only ended the thread, the server would go on calling its last view
//! current.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Shared;
use crate::error::{Error, Result};
use crate::view::View;

const CAUSE: &str = "a bug stopped its update; the server's log has the details";

/// Turns a panic into an error, after which the work is reported and tried again like any other that failed.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::Unavailable(CAUSE.to_owned())))
}

/// Held by a thread for as long as it runs. If a panic ends the thread, the server is unhealthy from then on, and every
/// answer from its last view says that it may be out of date.
pub(super) struct StopGuard(pub Arc<Shared>);

impl Drop for StopGuard {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let view = self.0.view();
            let scan_errors = view.settings.projects.keys().map(|name| (name.clone(), CAUSE.to_owned())).collect();
            self.0.publish(Arc::new(View {
                scan_errors: Arc::new(scan_errors),
                updating: Arc::default(),
                ..(*view).clone()
            }));
            self.0.has_lost_thread.store(true, Relaxed);
        }
    }
}
