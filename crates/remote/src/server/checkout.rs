//! The caller's own copy of one of a server's projects. In it, commands read and print paths as they do with a local index.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use symtrail_platform::{path_from_bytes, relative_bytes};
use symtrail_protocol::{Answer, GetIndexInfo, Location, Open, PathContent, ProjectFolders, Request};

use super::TeamServer;

pub(super) struct Checkout {
    project: String,
    projects: Vec<String>,
    root: PathBuf,
    working_folder: PathBuf,
}

impl Checkout {
    /// The outermost folder around `working_folder` that has a project's name, and most of what lies at that project's top.
    pub fn around(working_folder: &Path, server: &Arc<TeamServer>) -> Option<Checkout> {
        let Answer::GetIndexInfo(index) = server.ask(GetIndexInfo {}.into())? else { return None };
        let folders = Vec::from_iter(working_folder.ancestors());
        folders.into_iter().rev().find_map(|root| {
            let project = index.projects.iter().find(|name| root.file_name() == Some(name.as_ref()))?;
            let top = Open { path: (&Location::new(project, b"")).into() };
            let Answer::Open(PathContent::Folder(entries)) = server.ask(top.into())? else { return None };
            let shared =
                entries.iter().filter(|it| root.join(path_from_bytes(&it.name)).symlink_metadata().is_ok()).count();
            (shared * 2 > entries.len()).then(|| Checkout {
                project: project.clone(),
                projects: index.projects.clone(),
                root: root.to_owned(),
                working_folder: working_folder.to_owned(),
            })
        })
    }

    /// Whether the answer may depend on where the caller is.
    pub fn bears_on(request: &Request) -> bool {
        matches!(
            request,
            Request::SelectProjects(_)
                | Request::LocatePath(_)
                | Request::LocateWorkingFolder(_)
                | Request::GetFolders(_)
        )
    }

    /// Answers a request that needs no server, or else puts it in the server's terms.
    pub fn answer(&self, request: &mut Request) -> Option<Answer> {
        match request {
            Request::SelectProjects(it)
                if it.names.is_empty() && !it.query.as_ref().is_some_and(|it| it.names_a_project()) =>
            {
                it.names.push(self.project.clone());
            }
            Request::LocatePath(it) => match self.locate(Path::new(&it.path)) {
                Some(path) => it.path = Path::new(&self.project).join(path_from_bytes(&path)).into(),
                None if it.names.is_empty() => it.names.push(self.project.clone()),
                None => {}
            },
            Request::LocateWorkingFolder(it) => {
                let path = self.locate(Path::new("")).filter(|_| it.projects.contains(&self.project));
                return Some(Answer::LocateWorkingFolder(
                    path.map(|path| Location { project: self.project.clone(), path }),
                ));
            }
            Request::GetFolders(it) => {
                let folders = ProjectFolders { root: self.root.clone().into(), build: None };
                return Some(Answer::GetFolders((it.project == self.project).then_some(folders)));
            }
            _ => {}
        }
        None
    }

    /// The project's path for one that starts at the working folder. One that is not on disk may start elsewhere.
    fn locate(&self, typed: &Path) -> Option<Vec<u8>> {
        let mut on_disk = PathBuf::new();
        for part in self.working_folder.join(typed).components() {
            if part == Component::ParentDir { _ = on_disk.pop() } else { on_disk.push(part) }
        }
        let starts_elsewhere =
            self.root.join(typed).exists() || self.projects.iter().any(|name| typed.starts_with(name));
        relative_bytes(&self.root, &on_disk).filter(|_| on_disk.exists() || !starts_elsewhere)
    }
}
