//! Keeps a view current for a server.
//!
//! Two threads share the work. The follower answers hints from the watcher with small updates, and is the only
//! one to publish views. The builder takes whatever is too slow for that: first indexes, big changes, repairs
//! and compaction. So an edit shows within moments even while another project is being indexed. A third thread,
//! in `compiler`, runs clang and imports SCIP once a project's text is in.

mod compiler;
mod follower;
mod watches;

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use symtrail_platform::Hint;

use self::follower::Follower;
use crate::{Engine, Progress, Result, UpdateReport, View};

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
    DamageSeen,
    Stop,
}

pub struct Live {
    shared: Arc<Shared>,
    follower: Sender<Message>,
}

struct Shared {
    view: Mutex<Arc<View>>,
    published: Condvar,
    /// The builder's.
    progress: Arc<Progress>,
    compiler_progress: Progress,
}

impl Shared {
    fn view(&self) -> Arc<View> {
        self.view.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Live {
    /// Serves just `projects`, or with `None` whatever projects the index has at any time. `progress` follows the builder.
    pub fn start(
        engine: &Engine,
        projects: Option<Vec<String>>,
        progress: Arc<Progress>,
        report: impl Fn(LiveEvent, &View) + Clone + Send + 'static,
    ) -> Result<Live> {
        let view = View::new(engine, Default::default(), Default::default());
        let shared = Arc::new(Shared {
            view: Mutex::new(Arc::new(view)),
            published: Condvar::new(),
            progress,
            compiler_progress: Progress::default(),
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
            projects,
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

    pub fn view(&self) -> Arc<View> {
        self.shared.view()
    }

    /// Waits until no project is being read, for at most `patience`.
    pub fn wait_until_current(&self, patience: Duration) {
        let view = self.shared.view.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.shared.published.wait_timeout_while(view, patience, |view| !view.updating.is_empty()));
    }

    pub fn progress(&self) -> &Progress {
        &self.shared.progress
    }

    /// Has the index checked and repaired, after a query found damage.
    pub fn repair(&self) {
        let _ = self.follower.send(Message::DamageSeen);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.shared.progress.interrupt();
        self.shared.compiler_progress.interrupt();
        let _ = self.follower.send(Message::Stop);
    }
}
