//! An index on this machine that nothing watches. Each session checks the trees itself.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use symtrail_protocol::{Cancel, Error, Refresh, Result};

use crate::engine::Engine;
use crate::progress::Progress;
use crate::projects::Settings;
use crate::update::Overlays;
use crate::view::View;

/// An index that answers commands, or an agent on standard I/O.
pub struct LocalIndex {
    pub(super) engine: Engine,
    pub(super) progress: Progress,
    pub(super) overlays: Overlays,
    /// Checks for the sessions that may stop waiting. It starts on first need.
    background: Mutex<Option<(Sender<PendingCheck>, JoinHandle<()>)>>,
}

/// A session's request for a current view.
struct PendingCheck {
    settings: Arc<Settings>,
    projects: Vec<String>,
    reply: Sender<Result<View>>,
}

impl LocalIndex {
    /// An update that outlasts its session goes on until `cancel` says so.
    pub fn new(engine: Engine, cancel: Cancel) -> Arc<LocalIndex> {
        Arc::new(LocalIndex {
            engine,
            progress: Progress::default().until(cancel),
            overlays: Overlays::default(),
            background: Mutex::default(),
        })
    }

    /// Waits until any update in the background is done, or has been cancelled and taken back.
    pub fn close(&self) {
        if let Some((checks, thread)) = self.background.lock().take() {
            drop(checks);
            let _ = thread.join();
        }
    }

    pub(super) fn view(
        &self,
        settings: &Arc<Settings>,
        projects: &[String],
        refresh: Refresh,
        cancel: &Cancel,
    ) -> Result<View> {
        match refresh {
            Refresh::Never => Ok(self.engine.stored_view(settings, projects)?),
            Refresh::Always => {
                Ok(self.engine.current_view(settings, projects, &self.progress.until(cancel.clone()))?)
            }
            Refresh::Within(patience) => self.view_within(settings, projects, patience),
            Refresh::IfUnindexed(patience) => match self.engine.stored_view(settings, projects)? {
                view if projects.iter().all(|name| view.is_indexed(name)) => Ok(view),
                _ => self.view_within(settings, projects, patience),
            },
        }
    }

    fn view_within(&self, settings: &Arc<Settings>, projects: &[String], patience: Duration) -> Result<View> {
        let start = || {
            let ((checks, queue), engine, progress) = (mpsc::channel(), self.engine.clone(), self.progress.clone());
            (checks, thread::spawn(move || run_checks(&engine, &queue, &progress)))
        };
        let (reply, replies) = mpsc::channel();
        let check = PendingCheck { settings: settings.clone(), projects: projects.to_vec(), reply };
        let _ = self.background.lock().get_or_insert_with(start).0.send(check);
        replies.recv_timeout(patience).map_err(|_| Error::NotReady(self.progress.report()))?
    }
}

/// Sessions that arrive together share one check.
fn run_checks(engine: &Engine, queue: &Receiver<PendingCheck>, progress: &Progress) {
    while let Ok(first) = queue.recv()
        && !progress.cancel.is_cancelled()
    {
        let checks = Vec::from_iter([first].into_iter().chain(queue.try_iter()));
        let projects: Vec<String> = checks.iter().flat_map(|check| check.projects.clone()).collect();
        let view = engine.current_view(&checks[checks.len() - 1].settings, &projects, progress).map_err(Error::from);
        for check in checks {
            let _ = check.reply.send(view.clone());
        }
    }
}
