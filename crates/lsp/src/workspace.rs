//! The editor's folders as projects, and the wait for their index.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use lsp_server::Request;
use parking_lot::Mutex;
use serde_json::{Value, json};
use symtrail_protocol::{
    AddFolder, Cancel, Client, Connector, GetFreshness, GetProgress, Refresh, SessionOptions, UnsavedFile,
};
use url::Url;

use crate::buffers::real_path;
use crate::transport::{notify, send, warn};

/// How long after an update has begun requests wait for it. Later ones are answered from what there is.
const PATIENCE: Duration = Duration::from_secs(2);

/// An update that ends before the first report shows no progress.
const REPORT_EVERY: Duration = Duration::from_millis(250);

struct Folder {
    /// As the editor spells it.
    path: PathBuf,
    real_path: PathBuf,
    project: Option<String>,
}

pub struct Workspace {
    connect: Connector,
    folders: Mutex<Vec<Folder>>,
    /// When each of the updates that are being waited for began.
    updates: Mutex<Vec<Instant>>,
    shows_progress: bool,
    tokens_used: AtomicU64,
}

impl Workspace {
    pub fn new(connect: Connector, shows_progress: bool) -> Arc<Workspace> {
        Arc::new(Workspace {
            connect,
            folders: Mutex::default(),
            updates: Mutex::default(),
            shows_progress,
            tokens_used: 0.into(),
        })
    }

    pub fn open(&self, refresh: Refresh, unsaved: Vec<UnsavedFile>, cancel: Cancel) -> Client {
        let working_folder = Some(std::env::current_dir().unwrap_or_default().into());
        Client::new((self.connect)(SessionOptions { working_folder, refresh, unsaved, ..Default::default() }), cancel)
    }

    pub fn add(&self, uri: &Url) {
        let (Ok(path), Ok(real_path)) = (uri.to_file_path(), real_path(uri)) else { return };
        let added = self
            .open(Refresh::Within(PATIENCE), Vec::new(), Cancel::NEVER)
            .ask(AddFolder { folder: real_path.clone().into() });
        let project = added.inspect_err(|error| warn(&error.to_string(), false)).ok();
        self.folders.lock().push(Folder { path, real_path, project });
    }

    pub fn remove(&self, uri: &Url) {
        self.folders.lock().retain(|folder| uri.to_file_path().as_ref() != Ok(&folder.path));
    }

    pub fn projects(&self) -> Vec<String> {
        let mut projects = Vec::from_iter(self.folders.lock().iter().filter_map(|folder| folder.project.clone()));
        projects.sort();
        projects.dedup();
        projects
    }

    /// An editor that opened a folder through a link would take its real path for another file's.
    pub fn as_spelled(&self, real_path: &Path) -> PathBuf {
        let folders = self.folders.lock();
        let within = folders.iter().find_map(|it| Some(it.path.join(real_path.strip_prefix(&it.real_path).ok()?)));
        within.unwrap_or_else(|| real_path.to_owned())
    }

    /// How long a request may wait for the index.
    pub fn patience(&self) -> Duration {
        PATIENCE.saturating_sub(self.updates.lock().first().map_or(Duration::ZERO, Instant::elapsed))
    }

    pub fn is_updating(&self) -> bool {
        !self.updates.lock().is_empty()
    }

    /// Brings the projects up to date in the background.
    pub fn update(self: &Arc<Self>) {
        let (workspace, began) = (self.clone(), Instant::now());
        self.updates.lock().push(began);
        thread::spawn(move || {
            let client = workspace.open(Refresh::Within(Duration::MAX), Vec::new(), Cancel::NEVER);
            let (running, ended) = mpsc::channel::<()>();
            thread::scope(|threads| {
                threads.spawn(|| workspace.report_progress(&client, ended));
                if let Err(error) = client.ask(GetFreshness { projects: workspace.projects() }) {
                    warn(&error.to_string(), false);
                }
                workspace.updates.lock().retain(|it| *it != began);
                drop(running);
            });
        });
    }

    fn report_progress(&self, client: &Client, ended: mpsc::Receiver<()>) {
        let token = format!("symtrail-{}", self.tokens_used.fetch_add(1, Relaxed));
        let report = |value: Value| notify("$/progress", json!({"token": token, "value": value}));
        let mut has_begun = false;
        while self.shows_progress && ended.recv_timeout(REPORT_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
            let Ok(progress) = client.ask(GetProgress {}) else { continue };
            if !std::mem::replace(&mut has_begun, true) {
                send(Request::new(
                    token.clone().into(),
                    "window/workDoneProgress/create".to_owned(),
                    json!({"token": token}),
                ));
                report(json!({"kind": "begin", "title": "Indexing", "percentage": 0}));
            }
            report(json!({"kind": "report", "message": progress.label(), "percentage": progress.percent()}));
        }
        if has_begun {
            report(json!({"kind": "end"}));
        }
    }
}
