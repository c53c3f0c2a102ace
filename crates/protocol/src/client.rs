//! Typed requests to a [`Service`].

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::{Answer, Cancel, Error, GetFolders, Part, ProjectFolders, Request, Result, Service, Warning};

/// A request, with the type of its answer.
pub trait Ask: Into<Request> {
    /// What it gets back.
    type Answer;

    /// `None` if `answer` is to another kind of request.
    fn answer_from(answer: Answer) -> Option<Self::Answer>;
}

/// A request whose answer comes in parts.
pub trait Streamed: Ask {
    /// One part.
    type Item;

    /// `None` if `part` is of another kind.
    fn item_from(part: Part) -> Option<Self::Item>;
}

/// A front end's handle on one session.
#[derive(Clone)]
pub struct Client {
    service: Arc<dyn Service>,
    cancel: Cancel,
    on_notice: Arc<dyn Fn(&Warning) + Send + Sync>,
}

impl Client {
    /// Every request ends early once `cancel` says so.
    pub fn new(service: Arc<dyn Service>, cancel: Cancel) -> Client {
        Client { service, cancel, on_notice: Arc::new(|_| {}) }
    }

    /// Passes each [`Part::Notice`] to `on_notice`. Otherwise they are dropped.
    pub fn with_notices(self, on_notice: impl Fn(&Warning) + Send + Sync + 'static) -> Client {
        Client { on_notice: Arc::new(on_notice), ..self }
    }

    /// The same session, with a time limit that starts now and covers all requests through the new client.
    pub fn within(&self, limit: Duration) -> Client {
        Client { cancel: self.cancel.with_time_limit(limit), ..self.clone() }
    }

    /// Whether it has been cancelled, or its time has run out.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Sends a request, and waits for its answer.
    pub fn ask<R: Ask>(&self, request: R) -> Result<R::Answer> {
        self.send(request, |_| ControlFlow::Break(()))
    }

    /// Sends a request, and gives each part of its answer to `take`, which may end it early.
    pub fn stream<R: Streamed>(
        &self,
        request: R,
        mut take: impl FnMut(R::Item) -> ControlFlow<()>,
    ) -> Result<R::Answer> {
        self.send(request, |part| R::item_from(part).map_or(ControlFlow::Continue(()), &mut take))
    }

    fn send<R: Ask>(&self, request: R, mut take: impl FnMut(Part) -> ControlFlow<()>) -> Result<R::Answer> {
        let answer = self.service.answer(request.into(), &self.cancel, &mut |part| match part {
            Part::Notice(notice) => {
                (self.on_notice)(&notice);
                ControlFlow::Continue(())
            }
            part => take(part),
        })?;
        R::answer_from(answer).ok_or_else(|| Error::Failed("the service answered another request".to_owned()))
    }
}

/// Finds where files lie on the caller's disk. It asks about each project once.
pub struct DiskPaths {
    client: Client,
    folders: RefCell<HashMap<String, Option<ProjectFolders>>>,
}

impl DiskPaths {
    /// Asks nothing yet.
    pub fn new(client: &Client) -> DiskPaths {
        DiskPaths { client: client.clone(), folders: RefCell::default() }
    }

    /// The project's root, and the file's path. `None` if it is on no disk of the caller's, as a revision's files are.
    pub fn of(&self, project: &str, path: &[u8]) -> Option<(PathBuf, PathBuf)> {
        let mut known = self.folders.borrow_mut();
        let ask = || self.client.ask(GetFolders { project: project.to_owned() }).ok().flatten();
        let folders = known.entry(project.to_owned()).or_insert_with(ask).as_ref()?;
        Some((Path::new(&folders.root).to_owned(), folders.disk_path(path)))
    }
}
