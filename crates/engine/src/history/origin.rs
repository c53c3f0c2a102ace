//! The one place where a project says which repository and commit its history starts from.

use symtrail_git::{ObjectId, Repository};
use symtrail_protocol::Location;

use crate::error::Result;
use crate::view::View;

pub struct Origin {
    pub repository: Repository,
    /// `None` for a work tree, whose history starts from whatever is checked out.
    pub pinned: Option<ObjectId>,
}

impl View {
    /// `None` outside git.
    pub(super) fn origin(&self, location: &Location) -> Result<Option<Origin>> {
        let project = self.settings.project(&location.project)?;
        if project.tree().is_built(&location.path) {
            return Ok(None);
        }
        // A repository that lies in the folder on disk is no part of a revision.
        let pinned = self.pinned_commit(&location.project);
        let path = if pinned.is_some() { &[][..] } else { &location.path };
        Ok(Repository::holding(&project.root, path).map(|(repository, _)| Origin { repository, pinned }))
    }
}
