//! Keeps a view current for a server.
//!
//! Two threads share the work. The follower answers hints from the watcher with small updates, and is the only
//! one to publish views. The builder takes whatever is too slow for that: first indexes, big changes, repairs
//! and compaction. So an edit shows within moments even while another project is being indexed. A third thread,
//! in `compiler`, runs clang and imports SCIP once a project's text is in, and a fourth is the `fetcher` of mirrors.
//! `panics` keeps a bug in any of them from passing for a quiet tree.

mod compiler;
mod fetcher;
mod follower;
mod panics;
mod scan_now;
mod watches;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use symtrail_platform::Hint;
use symtrail_protocol::{Caller, Canceller, Phase, ProgressReport, ProjectStatus};

use self::follower::Follower;
use self::panics::{StopGuard, caught};
use crate::access::{Denied, RestrictedViews};
use crate::engine::Engine;
use crate::error::Result;
use crate::progress::Progress;
use crate::projects::{ClosedFolder, ProjectGrants};
use crate::update::UpdateReport;
use crate::view::View;

/// Something that the person who runs the server should hear of.
#[derive(Debug)]
pub enum Report {
    /// A project has been read, or its compiler facts have changed.
    Status(Box<ProjectStatus>),
    /// Something went wrong.
    Warning(String),
}

/// A [`Report`] that waits for a view of its projects.
#[derive(Debug)]
enum LiveEvent {
    /// These projects were read, and can be searched.
    Indexed(Vec<String>),
    /// This project's compiler facts have changed, or cannot be made.
    Compiled(String),
    Warning(String),
}

impl LiveEvent {
    fn reports(self, view: &View) -> Vec<Report> {
        let names = match self {
            LiveEvent::Indexed(names) => names,
            LiveEvent::Compiled(name) => vec![name],
            LiveEvent::Warning(warning) => return vec![Report::Warning(warning)],
        };
        names.iter().flat_map(|name| view.project_status(name)).map(|status| Report::Status(status.into())).collect()
    }
}

/// Which projects a server has.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Sources and not projects, since a source can gain revisions. `None` is whatever the index has at any time.
    pub sources: Option<Vec<String>>,
    /// Beside `sources`, these remotes with whatever repositories they have.
    pub remotes: Vec<String>,
    /// Whether anyone but the server's owner may get in. If so, projects that a query added by itself are left out.
    pub is_shared: bool,
}

enum Message {
    Hint(Hint),
    Built(Vec<String>),
    BuildEnded(Vec<String>, Result<UpdateReport>),
    Serve(Selection),
    /// Asks for a full scan of these projects. Once its view is published, the sender is told whether it succeeded.
    Scan(Vec<String>, Sender<bool>),
    /// A changed config file may close further folders, or no longer close some.
    GrantsChanged,
    DamageSeen,
    Stop,
}

/// An index that background threads keep current, for a server.
pub struct Live {
    shared: Arc<Shared>,
    follower: Sender<Message>,
    canceller: Canceller,
}

struct Shared {
    view: Mutex<Arc<View>>,
    published: Condvar,
    views_published: AtomicU64,
    restricted: Mutex<RestrictedViews>,
    /// What a changed config file grants, while it is not in force yet.
    pending: Mutex<Option<Arc<ProjectGrants>>>,
    /// The builder's.
    progress: Progress,
    compiler_progress: Progress,
    is_failing: AtomicBool,
    /// A thread has died of a panic.
    has_lost_thread: AtomicBool,
}

impl Shared {
    fn view(&self) -> Arc<View> {
        self.view.lock().clone()
    }

    fn pending(&self) -> Option<Arc<ProjectGrants>> {
        self.pending.lock().clone()
    }

    fn publish(&self, view: Arc<View>) {
        let mut current = self.view.lock();
        *current = view;
        self.views_published.fetch_add(1, Relaxed);
        drop(current);
        *self.restricted.lock() = Default::default();
        self.published.notify_all();
    }
}

impl Live {
    /// Starts the threads. They call `report` with what the person who runs the server should hear of.
    pub fn start(
        engine: &Engine,
        selection: Selection,
        report: impl Fn(Report) + Clone + Send + 'static,
    ) -> Result<Live> {
        let report_of_fetcher = report.clone();
        let report = move |event: LiveEvent, view: &View| event.reports(view).into_iter().for_each(&report);
        let view = View::new(engine, Default::default(), Default::default());
        let canceller = Canceller::default();
        let shared = Arc::new(Shared {
            view: Mutex::new(Arc::new(view)),
            published: Condvar::new(),
            views_published: AtomicU64::new(0),
            restricted: Mutex::default(),
            pending: Mutex::default(),
            progress: Progress::default().until(canceller.token()),
            compiler_progress: Progress::default().until(canceller.token()),
            is_failing: AtomicBool::new(false),
            has_lost_thread: AtomicBool::new(false),
        });

        let (to_follower, messages) = mpsc::channel();
        let (to_builder, batches) = mpsc::channel::<Vec<String>>();
        let (builder_engine, builder_shared, from_builder) = (engine.clone(), shared.clone(), to_follower.clone());
        thread::spawn(move || {
            for names in batches {
                let on_commit = |done: &[String]| drop(from_builder.send(Message::Built(done.to_vec())));
                let outcome = caught(|| builder_engine.update(&names, &builder_shared.progress, on_commit));
                builder_shared.progress.enter(Phase::Idle);
                let _ = from_builder.send(Message::BuildEnded(names, outcome));
            }
        });
        let follower = Follower::new(
            engine.clone(),
            selection,
            shared.clone(),
            to_builder,
            to_follower.clone(),
            Box::new(report.clone()),
        )?;
        let (follower_guard, compiler_guard) = (StopGuard(shared.clone()), StopGuard(shared.clone()));
        thread::spawn(move || {
            let _guard = follower_guard;
            follower.run(&messages)
        });
        thread::spawn(move || {
            let guard = compiler_guard;
            compiler::run(&guard.0, report)
        });
        let (engine, fetcher_guard, cancel) = (engine.clone(), StopGuard(shared.clone()), canceller.token());
        thread::spawn(move || {
            let guard = fetcher_guard;
            fetcher::run(&engine, &guard.0, &cancel, report_of_fetcher)
        });
        Ok(Live { shared, follower: to_follower, canceller })
    }

    /// Changes the selection that was given to [`Live::start`].
    pub fn serve(&self, selection: Selection) {
        let _ = self.follower.send(Message::Serve(selection));
    }

    /// From now on, callers may read only what both the settings and these grants allow. `None` lifts that.
    pub fn limit_to(&self, grants: Option<ProjectGrants>) {
        *self.shared.pending.lock() = grants.map(Arc::new);
        let _ = self.follower.send(Message::GrantsChanged);
    }

    /// The projects that the caller may read. There is no other way to a server's view.
    pub(crate) fn view_for(&self, caller: &Caller) -> Arc<View> {
        self.view_without(caller, Denied::new(), &BTreeSet::new())
    }

    /// The same, less some further sources and folders.
    pub(crate) fn view_without(
        &self,
        caller: &Caller,
        mut denied: Denied,
        closed: &BTreeSet<ClosedFolder>,
    ) -> Arc<View> {
        let (view, pending) = self.whole_view();
        denied.extend(view.settings.denied_to(caller, pending.as_deref()));
        self.shared.restricted.lock().of(&view, denied, closed, pending)
    }

    /// The view before any caller's access is applied, and the grants that are not in force yet.
    pub(crate) fn whole_view(&self) -> (Arc<View>, Option<Arc<ProjectGrants>>) {
        // In this order, since the grants are lifted only after a view with the new settings is out.
        let pending = self.shared.pending();
        (self.shared.view(), pending)
    }

    /// How many views have been published. It waits for at most `patience` while that is still `seen`.
    pub fn wait_for_change(&self, seen: u64, patience: Duration) -> u64 {
        let count = || self.shared.views_published.load(Relaxed);
        self.shared.published.wait_while_for(&mut self.shared.view.lock(), |_| count() == seen, patience);
        count()
    }

    /// Waits until no project is being read, for at most `patience`.
    pub fn wait_until_current(&self, patience: Duration) {
        self.shared.published.wait_while_for(&mut self.shared.view.lock(), |view| !view.updating.is_empty(), patience);
    }

    /// How far the reading of any project has come, for the server's own terminal.
    pub fn build_progress(&self) -> ProgressReport {
        self.shared.progress.report()
    }

    /// How far the reading of the view's projects has come, or after that the making of their compiler facts.
    pub(crate) fn progress(&self, view: &View) -> ProgressReport {
        let progress = if view.updating.is_empty() { &self.shared.compiler_progress } else { &self.shared.progress };
        as_seen_from(view, progress.report())
    }

    /// Whether the index could not be read at the last try, or is no longer kept current.
    pub fn is_failing(&self) -> bool {
        self.shared.is_failing.load(Relaxed) || self.shared.has_lost_thread.load(Relaxed)
    }

    /// Has the index checked and repaired, after a query found damage.
    pub fn repair(&self) {
        let _ = self.follower.send(Message::DamageSeen);
    }
}

fn as_seen_from(view: &View, mut report: ProgressReport) -> ProgressReport {
    if view.is_unrestricted() {
        return report;
    }
    report.projects.retain(|name| view.settings.projects.contains_key(name));
    if report.projects.is_empty() { ProgressReport { phase: Phase::Idle, done: 0, total: 0, ..report } } else { report }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.canceller.cancel();
        let _ = self.follower.send(Message::Stop);
    }
}
