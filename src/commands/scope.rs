//! Which projects a query covers, and a view of them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use symtrail_engine::{Engine, Location, Progress, Query, Settings, TargetFile, View};

use crate::Outcome;
use crate::args::ScopeArgs;
use crate::output::{say, with_progress_bar};

pub struct Scope<'a> {
    engine: &'a Engine,
    args: &'a ScopeArgs,
    pub settings: Settings,
}

impl<'a> Scope<'a> {
    pub fn new(engine: &'a Engine, args: &'a ScopeArgs) -> Result<Scope<'a>> {
        Ok(Scope {
            engine,
            args,
            settings: if args.no_refresh { engine.settings() } else { engine.current_settings() }?,
        })
    }

    /// The projects that were named, or else the one that holds the working directory, or else all.
    pub fn projects(&mut self) -> Result<Vec<String>> {
        if self.args.project.is_empty()
            && let Some(here) = self.locate_on_disk(Path::new("."))?
        {
            return Ok(vec![here.project]);
        }
        if self.settings.project_names().is_empty() {
            let message = format!(
                "the index in {} has no projects; add one with `symtrail index DIR`",
                self.engine.folder().display()
            );
            if self.engine.exists() { say(&message) } else { bail!(message) }
        }
        Ok(self.settings.select(&self.args.project)?)
    }

    /// A query that says `project:` chooses for itself, wherever it is asked.
    pub fn projects_for(&mut self, query: &Query) -> Result<Vec<String>> {
        if !query.names_a_project() {
            return self.projects();
        }
        Ok(self.settings.projects_admitted(query, self.settings.select(&self.args.project)?)?)
    }

    /// A path on disk, or `PROJECT/path`, or a path in the one project that is covered.
    pub fn locate(&mut self, path: &Path) -> Result<Location> {
        if let Some(location) = self.locate_on_disk(path)?.or_else(|| self.settings.locate_by_name(path)) {
            return Ok(location);
        }
        match &self.projects()?[..] {
            _ if path.exists() => {
                bail!("{} is in no project that is searched; add it with `symtrail index DIR`", path.display())
            }
            [only] if let Some(location) = self.settings.locate_by_name(&PathBuf::from(only).join(path)) => {
                Ok(location)
            }
            _ => bail!("{}: there is no such file, folder or project", path.display()),
        }
    }

    /// As [`Scope::locate`], with the projects to ask and a view of them. A file on disk may lie outside every
    /// project, or be one that its project leaves out.
    pub fn open(&mut self, path: &Path) -> Result<(TargetFile, Vec<String>, View)> {
        let location = if path.is_file() {
            // Only the working directory's tree is added by itself, and one that lies within a project, which would
            // otherwise answer for it. A file elsewhere is a visitor.
            self.locate_on_disk(Path::new("."))?;
            if self.settings.nested_work_tree(path).is_some() {
                self.locate_on_disk(path)?;
            }
            self.settings.locate_on_disk(path, &self.settings.select(&self.args.project)?)
        } else {
            Some(self.locate(path)?)
        };
        let projects =
            location.as_ref().map_or_else(|| self.projects(), |location| Ok(vec![location.project.clone()]))?;
        let view = self.view(&projects)?;
        let file = match location {
            Some(location) if !path.is_file() || view.has_file(&location)? => {
                TargetFile::Indexed(view.as_indexed(location)?)
            }
            _ => TargetFile::Outside(path.to_owned()),
        };
        Ok((file, projects, view))
    }

    /// A git work tree that is not indexed yet is added first.
    fn locate_on_disk(&mut self, path: &Path) -> Result<Option<Location>> {
        if let Some(tree) = self.settings.unindexed_work_tree(path).filter(|_| self.args.project.is_empty()) {
            let name = self.engine.adopt(&tree, &mut self.settings)?;
            say(&format!("adding {} to the index as project {name}", tree.display()));
            with_progress_bar(|progress| self.engine.current_view(&self.settings, &[name], progress))?;
        }
        Ok(self.settings.locate_on_disk(path, &self.settings.select(&self.args.project)?))
    }

    /// Explains an empty answer about `projects`, if they leave out the working directory.
    pub fn say_if_left_out(&self, view: &View, projects: &[String]) -> Result<()> {
        if let Some(here) = self.settings.locate_on_disk(Path::new("."), projects) {
            view.why_not_searched(&here)?.inspect(|reason| say(reason));
        }
        Ok(())
    }

    pub fn view(&self, projects: &[String]) -> Result<View> {
        let current = |progress: &Progress| self.engine.current_view(&self.settings, projects, progress);
        Ok(if self.args.no_refresh {
            self.engine.stored_view(&self.settings, projects)
        } else {
            with_progress_bar(current)
        }?)
    }
}

/// Says what an answer lacks, and gives its exit status.
pub fn conclude(is_found: bool, incomplete: &[String]) -> Outcome {
    incomplete.iter().for_each(|reason| say(&format!("incomplete: {reason}")));
    match (incomplete.is_empty(), is_found) {
        (false, _) => Outcome::Trouble,
        (true, true) => Outcome::Done,
        (true, false) => Outcome::NothingFound,
    }
}
