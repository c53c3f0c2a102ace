//! The requests that report on the index, or change it.

use symtrail_protocol::{Error, IndexReport, Result, StatusReport, UpdateIndex, Warning};

use super::{Call, ViewSource};
use crate::fetch::Round;
use crate::progress::Progress;
use crate::projects::Settings;
use crate::view::View;

impl Call<'_, '_> {
    pub(super) fn status(&mut self, names: &[String]) -> Result<StatusReport> {
        let settings = self.settings()?;
        let ViewSource::Local(index) = &self.session.source else {
            let projects = settings.select(names)?;
            return status_in(&self.view(&projects)?, &projects);
        };
        self.notify_of_lapsed_revisions(&settings);
        let projects = settings.select(names)?;
        let stored = index.engine.stored_view(&settings, &projects)?;
        if !self.session.refresh.checks_files() {
            return status_in(&stored, &projects);
        }
        // A first index may be under way in another process, so only the indexed projects are checked.
        let indexed = Vec::from_iter(projects.iter().filter(|name| stored.is_indexed(name)).cloned());
        let current = self.view(&indexed)?;
        let status = |name: &String| if stored.is_indexed(name) { &current } else { &stored }.project_status(name);
        let projects = projects.iter().map(status).collect::<crate::error::Result<_>>()?;
        Ok(StatusReport { index: Some(current.index_status()), projects })
    }

    pub(super) fn update_index(&mut self, request: UpdateIndex) -> Result<IndexReport> {
        let (engine, progress) = (self.local()?.engine.clone(), self.writer_progress()?);
        let registration = engine.registration(request, |notice| self.notify(notice))?;
        let sources = engine.register(&registration)?;
        if !engine.exists() {
            return Err(Error::Invalid("there is nothing to index; name a folder, as in `symtrail index DIR`".into()));
        }
        let round = Round { remotes: registration.remotes(&engine.settings()?), sources, waits: true };
        let (projects, update) = engine.fetch_and_update(&round, &progress)?;
        update.repaired.into_iter().for_each(|damage| self.notify(Warning::Repaired(damage)));
        let compiled = engine.compile(&projects, &progress)?;

        let settings = engine.settings()?;
        self.notify_of_lapsed_revisions(&settings);
        let mut status = status_in(&engine.stored_view(&settings, &projects)?, &projects)?;
        for (name, cause) in &update.scan_errors {
            if let Some(project) = status.projects.iter_mut().find(|it| it.project == *name) {
                project.problem = Some(format!("{cause}; `symtrail remove {name}` drops the project"));
            }
        }
        let unlisted = settings.listing_problems(&round.remotes);
        unlisted.iter().for_each(|problem| self.notify(Warning::Remark(problem.clone())));
        let is_complete = update.scan_errors.is_empty()
            && unlisted.is_empty()
            && compiled.problems.is_empty()
            && status.projects.iter().all(|it| it.unread.is_empty() && it.problem.is_none());
        let (read_files, read_bytes, parsed_units) = (update.read_files, update.read_bytes, compiled.parsed_units);
        Ok(IndexReport { status, read_files, read_bytes, parsed_units, is_complete })
    }

    pub(super) fn remove_projects(&self, names: &[String]) -> Result<()> {
        Ok(self.local()?.engine.remove(names, &self.writer_progress()?)?)
    }

    pub(super) fn verify_index(&self) -> Result<Vec<String>> {
        let engine = &self.local()?.engine;
        if !engine.exists() && engine.settings()?.project_names().is_empty() {
            return Err(Error::NotFound(format!("there is no index in {}", engine.folder().display())));
        }
        Ok(engine.verify()?)
    }

    fn writer_progress(&self) -> Result<Progress> {
        Ok(self.local()?.progress.until(self.cancel.clone()))
    }

    fn notify_of_lapsed_revisions(&mut self, settings: &Settings) {
        for (source, revision) in settings.lapsed_revisions() {
            self.notify(Warning::LapsedRevision { source: source.clone(), revision: revision.clone() });
        }
    }
}

fn status_in(view: &View, projects: &[String]) -> Result<StatusReport> {
    let projects = projects.iter().map(|name| view.project_status(name)).collect::<crate::error::Result<_>>()?;
    Ok(StatusReport { index: view.is_unrestricted().then(|| view.index_status()), projects })
}
