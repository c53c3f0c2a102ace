//! Keeps a view current for a server.
//!
//! Two threads share the work. The follower answers hints from the watcher with small updates, and is the only
//! one to publish views. The builder takes whatever is too slow for that: first indexes, big changes, repairs
//! and compaction. So an edit shows within moments even while another project is being indexed. A third thread,
//! in `compiler`, runs clang and imports SCIP once a project's text is in.

mod compiler;
mod follower;
mod look;
mod watches;

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use symtrail_platform::Hint;

use self::follower::Follower;
use crate::{Caller, Engine, Phase, Progress, ProgressReport, Result, UpdateReport, View};

/// Something that the person who runs the server should hear of.
#[derive(Debug)]
pub enum LiveEvent {
    /// These projects were read, and can be searched.
    Indexed(Vec<String>),
    /// This project's compiler facts have changed, or cannot be made.
    Compiled(String),
    Warning(String),
}

enum Message {
    Hint(Hint),
    Built(Vec<String>),
    BuildEnded(Vec<String>, Result<UpdateReport>),
    /// These sources from now on, or all.
    Serve(Option<Vec<String>>),
    /// The sender is dropped once these projects have been looked at everywhere, and a view of that is out.
    Look(Vec<String>, Sender<()>),
    DamageSeen,
    Stop,
}

pub struct Live {
    shared: Arc<Shared>,
    follower: Sender<Message>,
}

type RestrictedViews = HashMap<BTreeSet<String>, Arc<View>>;

struct Shared {
    view: Mutex<Arc<View>>,
    published: Condvar,
    /// The view, and what is left of it without each set of hidden sources that has been asked for.
    restricted: Mutex<(Weak<View>, RestrictedViews)>,
    /// The builder's.
    progress: Arc<Progress>,
    compiler_progress: Progress,
    is_failing: AtomicBool,
}

impl Shared {
    fn view(&self) -> Arc<View> {
        self.view.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn publish(&self, view: Arc<View>) {
        *self.view.lock().unwrap_or_else(PoisonError::into_inner) = view;
        *self.restricted.lock().unwrap_or_else(PoisonError::into_inner) = Default::default();
        self.published.notify_all();
    }
}

impl Live {
    /// Serves just the projects of these `sources`, or with `None` whatever projects the index has at any time. `progress` follows the builder.
    pub fn start(
        engine: &Engine,
        sources: Option<Vec<String>>,
        progress: Arc<Progress>,
        report: impl Fn(LiveEvent, &View) + Clone + Send + 'static,
    ) -> Result<Live> {
        let view = View::new(engine, Default::default(), Default::default());
        let shared = Arc::new(Shared {
            view: Mutex::new(Arc::new(view)),
            published: Condvar::new(),
            restricted: Mutex::default(),
            progress,
            compiler_progress: Progress::default(),
            is_failing: AtomicBool::new(false),
        });

        let (to_follower, messages) = mpsc::channel();
        let (to_builder, batches) = mpsc::channel::<Vec<String>>();
        let (builder_engine, builder_shared, from_builder) = (engine.clone(), shared.clone(), to_follower.clone());
        thread::spawn(move || {
            for names in batches {
                let on_commit = |done: &[String]| drop(from_builder.send(Message::Built(done.to_vec())));
                let outcome = builder_engine.update(&names, &builder_shared.progress, on_commit);
                let _ = from_builder.send(Message::BuildEnded(names, outcome));
            }
        });
        let follower = Follower::new(
            engine.clone(),
            sources,
            shared.clone(),
            to_builder,
            to_follower.clone(),
            Box::new(report.clone()),
        )?;
        thread::spawn(move || follower.run(&messages));
        let compiler_shared = shared.clone();
        thread::spawn(move || compiler::run(&compiler_shared, report));
        Ok(Live { shared, follower: to_follower })
    }

    /// Changes the `sources` that were given to [`Live::start`].
    pub fn serve(&self, sources: Option<Vec<String>>) {
        let _ = self.follower.send(Message::Serve(sources));
    }

    /// The projects that the caller may read. There is no other way to a server's view.
    pub fn view_for(&self, caller: &Caller) -> Arc<View> {
        let view = self.shared.view();
        let hidden = view.settings.hidden_from(caller);
        if hidden.is_empty() {
            return view;
        }
        let mut restricted = self.shared.restricted.lock().unwrap_or_else(PoisonError::into_inner);
        if restricted.0.as_ptr() != Arc::as_ptr(&view) {
            *restricted = (Arc::downgrade(&view), HashMap::new());
        }
        restricted.1.entry(hidden).or_insert_with_key(|hidden| Arc::new(view.without(hidden))).clone()
    }

    /// Waits until no project is being read, for at most `patience`.
    pub fn wait_until_current(&self, patience: Duration) {
        let view = self.shared.view.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.shared.published.wait_timeout_while(view, patience, |view| !view.updating.is_empty()));
    }

    /// How far the reading of the view's projects has come. It is idle while other projects are read.
    pub fn progress(&self, view: &View) -> ProgressReport {
        as_seen_from(view, self.shared.progress.report())
    }

    /// The same, for their compiler facts.
    pub fn compiler_progress(&self, view: &View) -> ProgressReport {
        as_seen_from(view, self.shared.compiler_progress.report())
    }

    /// Whether the index could not be read at the last try.
    pub fn is_failing(&self) -> bool {
        self.shared.is_failing.load(Relaxed)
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
        self.shared.progress.interrupt();
        self.shared.compiler_progress.interrupt();
        let _ = self.follower.send(Message::Stop);
    }
}
