//! The one place where a project says which repository and commit its history starts from.

use std::path::Path;

use bstr::ByteSlice;
use symtrail_git::Repository;
use symtrail_platform::{join_relative, relative_bytes};
use symtrail_protocol::Location;
use symtrail_vcs::{Adapter, Mercurial, ObjectId, Subversion, Vcs};

use crate::error::Result;
use crate::view::View;

pub struct Origin {
    pub repository: Box<dyn Vcs>,
    /// The location's path from the repository's top.
    pub path: Vec<u8>,
    /// `None` for a work tree, whose history starts from whatever is checked out.
    pub pinned: Option<ObjectId>,
}

impl View {
    /// `None` outside any repository.
    pub(crate) fn origin(&self, location: &Location) -> Result<Option<Origin>> {
        let project = self.settings.project(&location.project)?;
        self.need_trees()?;
        if project.tree().is_built(&location.path) {
            return Ok(None);
        }
        // A repository that lies in the folder on disk is no part of a revision.
        let pinned = self.pinned_commit(&location.project);
        let (root, path) = (&project.root, if pinned.is_some() { &[][..] } else { &location.path });
        let git =
            Repository::holding(root, path).map(|(repository, path)| (Box::new(repository) as Box<dyn Vcs>, path));
        let found = match pinned {
            Some(_) => git,
            None => self.other_repository(root, path, git.as_ref().map(|(it, _)| &**it)).or(git),
        };
        Ok(found.map(|(repository, path)| Origin { repository, path, pinned }))
    }

    /// The innermost working copy of Mercurial or Subversion around `path`, if it lies below the top of `git`.
    ///
    /// A commit can hold the `.hg` or `.svn` of another system, which may point at any repository. So within a project,
    /// a working copy counts only if no other system's is around it.
    fn other_repository(&self, root: &Path, path: &[u8], git: Option<&dyn Vcs>) -> Option<(Box<dyn Vcs>, Vec<u8>)> {
        let names = Vec::from_iter(path.split_str("/").filter(|name| !name.is_empty()));
        let inner = (1..=names.len())
            .take_while(|count| !matches!(names[count - 1], b"." | b".."))
            .map(|count| join_relative(root, &bstr::join("/", &names[..count])));
        let inner = inner.take_while(|folder| folder.symlink_metadata().is_ok_and(|it| it.is_dir()));
        let outer = Vec::from_iter(root.ancestors().map(Path::to_owned)).into_iter().rev();
        let git_top = git.map(|git| git.work_tree().unwrap_or(root));
        let mut found: Option<Box<dyn Vcs>> = None;
        for top in
            outer.chain(inner.filter(|_| git.is_none())).filter(|top| git_top.is_none_or(|git| !git.starts_with(top)))
        {
            let is_outside = root.starts_with(&top);
            let mercurial = Mercurial::at(&top, is_outside).map(|it| Box::new(Adapter(it)) as Box<dyn Vcs>);
            let subversion =
                || Some(Box::new(Adapter(Subversion::at(&top, &self.settings.subversion_hosts)?)) as Box<dyn Vcs>);
            let here = mercurial.or_else(subversion);
            found =
                here.filter(|here| is_outside || found.as_ref().is_none_or(|it| it.name() == here.name())).or(found);
        }
        let found = found?;
        let path = relative_bytes(found.work_tree()?, &join_relative(root, &bstr::join("/", names)))?;
        Some((found, path))
    }
}
