//! The engine as a [`Service`]. A session gets its views from a `ViewSource`: an index on this machine (`local`), or a
//! running server. `scope` finds what a request's projects and paths mean, and `answers` puts it to a view.

mod answers;
mod commits;
mod editing;
mod files;
mod local;
mod maintenance;
mod scope;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use symtrail_protocol::{
    Answer, Caller, Cancel, Connector, Error, IndexInfo, Part, PastPath, Phase, ProgressReport, Refresh, Request,
    Result, Service, SessionOptions, Sink, UnsavedFile, Warning,
};

use crate::history::PastNode;
use crate::live::Live;
use crate::projects::Settings;
use crate::view::View;

pub use local::LocalIndex;

/// Where a session's views come from.
#[derive(Clone)]
enum ViewSource {
    Local(Arc<LocalIndex>),
    Server(Arc<Live>),
    /// One caller's view of a shard, or of the projects of a whole cluster.
    Fixed(Arc<View>),
}

struct EngineSession {
    source: ViewSource,
    caller: Caller,
    working_folder: Option<PathBuf>,
    only_projects: Vec<String>,
    refresh: Refresh,
    unsaved: Arc<[UnsavedFile]>,
    /// Read on first need.
    settings: Mutex<Option<Arc<Settings>>>,
    /// The views so far, each with the sorted names of the projects that were checked for it.
    views: Mutex<Vec<(Vec<String>, View)>>,
    /// A server's view, as it was when the session first needed one.
    server_view: OnceLock<View>,
    /// The old files that answers have named, by project. Reading one of them needs no second lookup in git.
    past_nodes: Mutex<HashMap<(String, PastPath), PastNode>>,
    /// The file that is being read in parts. It stays open, so that a file that replaces it is not mixed in.
    raw_file: Mutex<Option<File>>,
}

/// One request of a session.
struct Call<'a, 's> {
    session: &'a EngineSession,
    cancel: &'a Cancel,
    sink: &'a mut Sink<'s, Part>,
}

impl LocalIndex {
    /// Opens sessions that answer from this index, as the commands do.
    pub fn connector(self: &Arc<Self>) -> Connector {
        ViewSource::Local(self.clone()).connector()
    }
}

impl Live {
    /// Opens sessions that answer from this server's views. They change nothing, and never take a typed path for a
    /// path on disk.
    pub fn connector(self: &Arc<Self>) -> Connector {
        ViewSource::Server(self.clone()).connector()
    }
}

/// A session whose every answer comes from this view.
pub(crate) fn session_on(view: View) -> Arc<dyn Service> {
    ViewSource::Fixed(view.into()).connector()(SessionOptions::default())
}

impl ViewSource {
    fn connector(self) -> Connector {
        Arc::new(move |SessionOptions { caller, working_folder, only_projects, refresh, unsaved }| {
            let is_local = matches!(self, ViewSource::Local(_));
            Arc::new(EngineSession {
                source: self.clone(),
                caller,
                working_folder: working_folder.filter(|_| is_local).map(PathBuf::from),
                only_projects,
                refresh,
                unsaved: unsaved.into(),
                settings: Mutex::default(),
                views: Mutex::default(),
                server_view: OnceLock::new(),
                past_nodes: Mutex::default(),
                raw_file: Mutex::default(),
            })
        })
    }
}

impl Service for EngineSession {
    fn answer(&self, request: Request, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Answer> {
        let outcome = Call { session: self, cancel, sink }.answer(request);
        if let (Err(Error::Damaged(_)), ViewSource::Server(live)) = (&outcome, &self.source) {
            live.repair();
        }
        outcome
    }
}

impl Call<'_, '_> {
    /// The settings, with only the projects that this session may ask about.
    fn settings(&self) -> Result<Arc<Settings>> {
        let session = self.session;
        let mut known = session.settings.lock();
        if let Some(settings) = &*known {
            return Ok(settings.clone());
        }
        let mut settings = match &session.source {
            ViewSource::Local(index) if !session.refresh.checks_files() => index.engine.settings()?.into(),
            ViewSource::Local(index) => index.engine.current_settings()?.into(),
            ViewSource::Server(live) => self.latest_view(live).settings,
            ViewSource::Fixed(view) => view.settings.clone(),
        };
        if !session.only_projects.is_empty() {
            settings = settings.restricted_to(&settings.select(&session.only_projects)?).into();
        }
        Ok(known.insert(settings).clone())
    }

    /// A view in which `projects` are as current as the session asks. Its work stops when this request's should.
    fn view(&self, projects: &[String]) -> Result<View> {
        let session = self.session;
        if let ViewSource::Fixed(view) = &session.source {
            return Ok(view.until(self.cancel.clone()));
        }
        if let (ViewSource::Server(live), Refresh::Never, []) =
            (&session.source, session.refresh, &session.only_projects[..])
        {
            return Ok(self.latest_view(live).until(self.cancel.clone()));
        }
        let covers = |checked: &Vec<String>| projects.iter().all(|name| checked.binary_search(name).is_ok());
        if let Some((_, view)) = session.views.lock().iter().rfind(|(checked, _)| covers(checked)) {
            return Ok(view.clone().until(self.cancel.clone()));
        }
        let (settings, cancel) = (self.settings()?, self.cancel.without_time_limit());
        let view = self.cancel.paused(|| match &session.source {
            ViewSource::Local(index) => {
                let view = index.view(&settings, projects, session.refresh, &cancel)?;
                Ok(view.with_unsaved(&session.unsaved, projects, &index.overlays)?)
            }
            ViewSource::Server(live) => self.checked_view(live, projects, &cancel),
            ViewSource::Fixed(view) => Ok(View::clone(view)),
        })?;
        let mut checked = projects.to_vec();
        checked.sort();
        session.views.lock().push((checked, view.clone()));
        Ok(view.until(self.cancel.clone()))
    }

    fn view_of(&self, project: &str) -> Result<View> {
        self.view(&[project.to_owned()])
    }

    fn latest_view(&self, live: &Live) -> View {
        self.session.server_view.get_or_init(|| View::clone(&live.view_for(&self.session.caller))).clone()
    }

    /// Has the server check every file, since its watcher may report an edit late.
    fn checked_view(&self, live: &Live, projects: &[String], cancel: &Cancel) -> Result<View> {
        let is_checked = match self.session.refresh {
            Refresh::Never | Refresh::IfUnindexed(_) => true,
            Refresh::Always => live.scan_now(projects, cancel),
            Refresh::Within(patience) => live.scan_now(projects, &cancel.with_time_limit(patience)),
        };
        let mut view = View::clone(&live.view_for(&self.session.caller));
        if !is_checked && live.is_failing() {
            return Err(Error::NotFollowing);
        }
        // If some projects are ready, the answer names the others as incomplete.
        if !is_checked || (!projects.is_empty() && projects.iter().all(|name| view.is_reading(name))) {
            return Err(Error::NotReady(live.progress(&view)));
        }
        if !self.session.only_projects.is_empty() {
            view.settings = view.settings.restricted_to(&self.settings()?.project_names()).into();
        }
        Ok(view)
    }

    fn index_info(&self) -> Result<IndexInfo> {
        let settings = self.settings()?;
        let defaults = settings.default_projects.iter().flat_map(|name| settings.select(&[name]).unwrap_or_default());
        let (projects, groups) = (settings.project_names(), settings.group_names());
        let info = IndexInfo { projects, groups, default_projects: defaults.collect(), ..IndexInfo::default() };
        let (view, is_failing) = match &self.session.source {
            ViewSource::Local(index) => {
                let folder = Some(index.engine.folder().display().to_string());
                return Ok(IndexInfo { is_unrestricted: true, folder, exists: index.engine.exists(), ..info });
            }
            ViewSource::Server(live) => (self.latest_view(live), live.is_failing()),
            ViewSource::Fixed(view) => (View::clone(view), false),
        };
        let (updating, in_trouble, is_unrestricted) =
            (view.updating.len(), view.scan_errors.len(), view.is_unrestricted());
        Ok(IndexInfo { updating, in_trouble, is_unrestricted, is_failing, exists: true, ..info })
    }

    fn progress(&self) -> ProgressReport {
        match &self.session.source {
            ViewSource::Local(index) => index.progress.report(),
            ViewSource::Server(live) => live.progress(&self.latest_view(live)),
            ViewSource::Fixed(view) if view.updating.is_empty() => ProgressReport::default(),
            ViewSource::Fixed(view) => ProgressReport {
                phase: Phase::Listing,
                projects: view.updating.iter().cloned().collect(),
                ..Default::default()
            },
        }
    }

    /// The index, for a request that only its owner may make.
    fn local(&self) -> Result<&LocalIndex> {
        match &self.session.source {
            ViewSource::Local(index) => Ok(index),
            _ => Err(Error::Invalid("a server does not take this request".to_owned())),
        }
    }

    fn working_folder(&self) -> Option<&Path> {
        self.session.working_folder.as_deref()
    }

    fn notify(&mut self, notice: Warning) {
        let _ = (self.sink)(Part::Notice(notice));
    }
}
