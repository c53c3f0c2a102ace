//! Standard input and output. Nothing is watched: each call has the trees looked at, as a command does. One thread
//! makes the looks, so that calls which arrive together share one, and a call can stop waiting for a long build.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use symtrail_engine::{Cancel, Engine, Error, Progress, Result, Settings, View};

use crate::handler::{Handler, Job};
use crate::source::{Source, not_ready};

/// As deep as a command's main thread.
const STACK_BYTES: usize = 8 << 20;

pub struct StdioOptions {
    /// Names, groups or globs. With any, no other project can be asked about.
    pub projects: Vec<String>,
    pub looks_for_edits: bool,
    /// A call may wait this long for the index, and search as long again.
    pub time_limit: Duration,
    /// Tells the user something, apart from the protocol.
    pub say: fn(&str),
}

/// Returns once the input has closed, and any update under way has been taken back.
pub fn serve_stdio(engine: &Engine, options: StdioOptions, progress: &Progress) -> Result<()> {
    let (looks, requests) = mpsc::channel();
    let working_folder = std::env::current_dir().map_err(failed)?;
    let local =
        Local { engine: engine.clone(), options, working_folder, looks: looks.clone(), progress: progress.clone() };
    let settings = local.settings()?;
    if local.options.looks_for_edits {
        local.ask_for_look(&settings, &local.usual_projects(&settings));
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()
        .map_err(failed)?;
    let run = |job: Job| async { tokio::task::spawn_blocking(|| job(Cancel::default())).await.map_err(failed)? };
    std::thread::scope(|threads| {
        threads.spawn(move || make_looks(engine, &requests, progress));
        let outcome = runtime.block_on(async {
            match (Handler { source: Arc::new(local), run }).serve(rmcp::transport::stdio()).await {
                Ok(service) => service.waiting().await.map(drop).map_err(failed),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(failed(error)),
            }
        });
        runtime.shutdown_background();
        progress.interrupt();
        let _ = looks.send(None);
        outcome
    })
}

fn failed(error: impl ToString) -> Error {
    Error::Unavailable(error.to_string())
}

struct Look {
    settings: Settings,
    projects: Vec<String>,
    reply: Sender<Result<Arc<View>>>,
}

/// `None` asks it to stop.
fn make_looks(engine: &Engine, requests: &Receiver<Option<Look>>, progress: &Progress) {
    while let Ok(first) = requests.recv() {
        let Some(looks) = [first].into_iter().chain(requests.try_iter()).collect::<Option<Vec<Look>>>() else { return };
        let projects: Vec<String> = looks.iter().flat_map(|look| look.projects.clone()).collect();
        let view = engine.current_view(&looks[looks.len() - 1].settings, &projects, progress).map(Arc::new);
        for look in looks {
            let _ = look.reply.send(view.as_ref().map(Arc::clone).map_err(failed));
        }
    }
}

struct Local {
    engine: Engine,
    options: StdioOptions,
    working_folder: PathBuf,
    looks: Sender<Option<Look>>,
    progress: Progress,
}

impl Local {
    fn adopt(&self, tree: &Path, settings: &mut Settings) -> Result<()> {
        let name = self.engine.adopt(tree, settings)?;
        (self.options.say)(&format!("adding {} to the index as project {name}", tree.display()));
        Ok(())
    }

    fn ask_for_look(&self, settings: &Settings, projects: &[String]) -> Receiver<Result<Arc<View>>> {
        let (reply, replies) = mpsc::channel();
        let _ = self.looks.send(Some(Look { settings: settings.clone(), projects: projects.to_vec(), reply }));
        replies
    }
}

impl Source for Local {
    fn settings(&self) -> Result<Settings> {
        let StdioOptions { projects, looks_for_edits, .. } = &self.options;
        let mut settings = if *looks_for_edits { self.engine.current_settings() } else { self.engine.settings() }?;
        if !projects.is_empty() {
            return Ok(settings.restricted_to(&settings.select(projects)?));
        }
        if let Some(tree) = settings.unindexed_work_tree(&self.working_folder) {
            self.adopt(&tree, &mut settings)?;
        }
        Ok(settings)
    }

    /// A work tree within a project is added when a call first names a path in it, or the project would answer for it.
    fn settings_for(&self, paths: &[&str]) -> Result<Settings> {
        let mut settings = self.settings()?;
        for path in paths.iter().filter(|_| self.options.projects.is_empty()) {
            if let Some(tree) = settings.nested_work_tree(&self.working_folder.join(path)) {
                self.adopt(&tree, &mut settings)?;
            }
        }
        Ok(settings)
    }

    fn usual_projects(&self, settings: &Settings) -> Vec<String> {
        let all = settings.project_names();
        let here = settings.locate_on_disk(&self.working_folder, &all).filter(|_| self.options.projects.is_empty());
        here.map_or(all, |here| vec![here.project])
    }

    fn view(&self, settings: &Settings, projects: &[String], _: &Cancel) -> Result<Arc<View>> {
        if !self.options.looks_for_edits {
            let view = self.engine.stored_view(settings, projects)?;
            if projects.iter().all(|name| view.is_indexed(name)) {
                return Ok(Arc::new(view));
            }
        }
        let reply = self.ask_for_look(settings, projects).recv_timeout(self.options.time_limit);
        reply.map_err(|_| not_ready(&self.progress.report()))?
    }

    fn working_folder(&self) -> Option<&Path> {
        Some(&self.working_folder)
    }

    fn time_limit(&self) -> Duration {
        self.options.time_limit
    }
}
