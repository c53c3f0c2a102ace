//! What the commands that ask the index share: their session, and the words for a path or a project that is not there.

use std::cell::Cell;
use std::path::Path;

use anyhow::{Result, bail};
use symtrail_protocol::{
    Client, GetFreshness, GetIndexInfo, LocatePath, LocateWorkingFolder, Location, PathLookup, Query, SelectProjects,
    TargetFile, Warning, WhyNotSearched,
};

use super::{Context, LazyBar, refresh_unless};
use crate::ExitReason;
use crate::args::ScopeArgs;
use crate::output::say;

/// A query's session, with the options that say what it covers.
pub struct CommandScope<'a> {
    pub client: Client,
    args: &'a ScopeArgs,
    bar: Cell<LazyBar>,
}

impl<'a> CommandScope<'a> {
    pub fn new(context: &Context, args: &'a ScopeArgs) -> CommandScope<'a> {
        let (client, bar) = context.open(refresh_unless(args.no_refresh));
        CommandScope { client, args, bar: bar.into() }
    }

    /// A client for the search itself, which `--timeout` limits. It first waits until `projects` are current, so that
    /// the progress bar is gone before anything is printed.
    pub fn when_current(&self, projects: &[String]) -> Result<Client> {
        let _bar = self.bar.take();
        if !self.args.no_refresh {
            self.client.ask(GetFreshness { projects: projects.to_vec() })?;
        }
        Ok(self.client.within(self.args.timeout))
    }

    pub fn projects(&self, query: Option<&Query>) -> Result<Vec<String>> {
        let selected = self.client.ask(SelectProjects { names: self.args.project.clone(), query: query.cloned() });
        if !selected.as_ref().is_ok_and(|projects| !projects.is_empty()) {
            self.explain_empty_index()?;
        }
        Ok(selected?)
    }

    /// A file or folder of a project. It need not be indexed, since the answer then says why it is not.
    pub fn locate(&self, path: &Path) -> Result<Location> {
        match self.look_up(path, false)? {
            TargetFile::Indexed(location) => Ok(location),
            _ => bail!("{} is in no project", path.display()),
        }
    }

    /// As [`CommandScope::locate`], but a file on disk may lie outside every project, or be one that its project leaves
    /// out.
    pub fn locate_target(&self, path: &Path) -> Result<TargetFile> {
        self.look_up(path, true)
    }

    /// The projects to ask about a file, or with none about a name.
    pub fn projects_for(&self, file: Option<&TargetFile>) -> Result<Vec<String>> {
        match file {
            Some(TargetFile::Indexed(location) | TargetFile::Past(location, _)) => Ok(vec![location.project.clone()]),
            Some(TargetFile::Outside { beside: Some(project), .. }) => Ok(vec![project.clone()]),
            _ => self.projects(None),
        }
    }

    /// Explains an empty answer about `projects`, if they leave out the working directory.
    pub fn say_if_left_out(&self, projects: Vec<String>) -> Result<()> {
        if let Some(location) = self.client.ask(LocateWorkingFolder { projects })? {
            say_all(self.client.ask(WhyNotSearched { location })?.as_slice());
        }
        Ok(())
    }

    fn look_up(&self, path: &Path, allows_outside: bool) -> Result<TargetFile> {
        let request =
            LocatePath { path: path.into(), names: self.args.project.clone(), prefers_disk: true, allows_outside };
        match self.client.ask(request)? {
            PathLookup::Found(file) => Ok(file),
            PathLookup::NotIndexed { likeliest: Some(location), is_on_disk: false, .. } => {
                Ok(TargetFile::Indexed(location))
            }
            PathLookup::NotIndexed { is_on_disk, .. } => {
                self.explain_empty_index()?;
                match is_on_disk {
                    true => {
                        bail!("{} is in no project that is searched; add it with `symtrail index DIR`", path.display())
                    }
                    false => bail!("{}: there is no such file, folder or project", path.display()),
                }
            }
        }
    }

    /// An index that never had a project is an error, and one whose projects were removed is not.
    fn explain_empty_index(&self) -> Result<()> {
        let index = self.client.ask(GetIndexInfo {})?;
        if index.projects.is_empty() {
            let folder = index.folder.unwrap_or_default();
            let message = format!("the index in {folder} has no projects; add one with `symtrail index DIR`");
            if index.exists { say(&message) } else { bail!(message) }
        }
        Ok(())
    }
}

pub fn say_all(notes: &[Warning]) {
    notes.iter().for_each(|note| say(&note.to_string()));
}

/// Says what an answer lacks, and gives its exit status.
pub fn conclude(is_found: bool, incomplete: &[Warning]) -> ExitReason {
    incomplete.iter().for_each(|reason| say(&format!("incomplete: {reason}")));
    match (incomplete.is_empty(), is_found) {
        (false, _) => ExitReason::Trouble,
        (true, true) => ExitReason::Done,
        (true, false) => ExitReason::NothingFound,
    }
}
