//! A project's past, read from its repository when it is asked for. Nothing here is in the index.
//!
//! A [`History`] is one file or folder and the repository that holds it. That speaks of paths from its own
//! top, and every answer here of paths in the project. `scope` turns one into the other, and withholds whatever the
//! project does not have.

mod archive;
mod blame;
mod log;
mod matcher;
mod origin;
mod scope;
mod search;
mod versions;

use bstr::ByteSlice;
use symtrail_protocol::CommitId;
use symtrail_vcs::{NodeKind, ObjectId, PublicHistory, Vcs};

use crate::error::{Error, Result};
use crate::paths::split_path;
use crate::view::View;

pub use archive::{Archive, CommitChunk, reading_ahead};
pub use matcher::CompiledFilter;
pub(crate) use scope::HistoryScope;
pub use search::{CommitSearch, SearchProgress};
pub use versions::PastNode;

pub(crate) use self::origin::Origin;
use crate::error::missing;
use symtrail_protocol::Location;

pub struct History<'a> {
    view: &'a View,
    location: Location,
    repository: Box<dyn Vcs>,
    pinned: Option<ObjectId>,
    scope: HistoryScope<'a>,
}

impl View {
    /// The file or folder need not exist now. No program is run yet.
    ///
    /// A hidden path has the history of one that never existed, so that no reply confirms its name.
    pub fn history(&self, location: &Location) -> Result<History<'_>> {
        let Location { project, path } = location;
        let mut visible = location.clone();
        while !visible.path.is_empty() && self.is_withheld(project, &visible.path)? {
            visible.path.truncate(visible.path.rfind_byte(b'/').unwrap_or(0));
        }
        let Origin { repository, pinned, .. } = self.origin(&visible)?.ok_or_else(|| {
            Error::NotFound(format!("{project}/{} has no history: it is in no repository", path.as_bstr()))
        })?;
        let scope = HistoryScope::new(self, project, &*repository)?;
        if !scope.shows(scope.top(), true) {
            return Err(missing(project, path));
        }
        Ok(History { view: self, location: location.clone(), repository, pinned, scope })
    }
}

impl History<'_> {
    /// The commit that the project's files stand on. `None` if there is none yet.
    pub fn start(&self) -> Result<Option<ObjectId>> {
        Ok(self
            .pinned
            .clone()
            .map_or_else(|| self.repository.current_commit(&self.view.cancel), |commit| Ok(Some(commit)))?)
    }

    /// The folder of the project where the repository begins. Its commits mean nothing above that.
    pub fn top(&self) -> &[u8] {
        self.scope.top()
    }

    /// In a submodule, a revision of the repository around it stands for the commit that it records.
    fn resolve(&self, revision: &str) -> Result<ObjectId> {
        match self.repository.resolve(revision, &self.public_history()?, &self.view.cancel) {
            Err(unknown @ symtrail_vcs::Error::UnknownRevision { .. }) if !self.top().is_empty() => {
                self.recorded_outside(revision).ok_or_else(|| unknown.into())
            }
            commit => Ok(commit?),
        }
    }

    /// The source's indexed revisions and, if its checkout is a project too, `HEAD` and every branch and tag.
    fn public_history(&self) -> Result<PublicHistory> {
        let settings = &self.view.settings;
        let projects = settings.projects_of(&[settings.source_name(&self.location.project)]);
        let mut commits: Vec<ObjectId> = projects.iter().filter_map(|name| self.view.pinned_commit(name)).collect();
        let has_checkout = commits.len() < projects.len();
        if has_checkout {
            commits.extend(self.repository.current_commit(&self.view.cancel)?);
        }
        Ok(PublicHistory { has_branches_and_tags: has_checkout, commits })
    }

    fn recorded_outside(&self, revision: &str) -> Option<ObjectId> {
        let path = split_path(self.top()).0.trim_end_with(|c| c == '/').to_vec();
        let outer = self.view.history(&Location { path, ..self.location.clone() }).ok()?;
        let node = outer.node(&outer.resolve(revision).ok()?, self.top()).ok()??;
        (node.kind == NodeKind::Submodule).then_some(node.id)
    }

    fn missing_at(&self, revision: &str) -> Error {
        Error::NotFound(format!("{} at revision {revision}", missing(&self.location.project, &self.location.path)))
    }
}

pub fn commit_id(id: &ObjectId) -> CommitId {
    CommitId(id.to_string())
}
