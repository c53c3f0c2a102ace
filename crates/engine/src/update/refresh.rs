//! The update that comes before a query. It stores what it read if it can do so at once, and otherwise keeps
//! it in memory.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;
use symtrail_index::{Snapshot, Transaction};

use super::{Survey, apply};
use crate::source::Focus;
use crate::{Config, Engine, Error, Options, Phase, Progress, Result, Settings, Source, View};

/// A query may copy this much for compaction, or else twice what it had to read anyway.
const COMPACTION_BYTES: u64 = 8 << 20;

pub struct Refreshed {
    /// What the changes were applied to. Another writer may have moved it on since the surveys.
    pub basis: Snapshot,
    pub snapshot: Snapshot,
    pub is_stored: bool,
    /// More compaction is due than a query should wait for.
    pub wants_upkeep: bool,
}

impl Engine {
    /// A view for questions about `projects`, as the index holds them. They may be out of date.
    pub fn stored_view(&self, settings: &Settings, projects: &[String]) -> Result<View> {
        let wanted: HashSet<&str> = projects.iter().map(String::as_str).collect();
        let snapshot = self.store.snapshot(&Snapshot::default(), |name| wanted.contains(name))?;
        Ok(View::new(self, settings.clone(), snapshot))
    }

    /// A view for questions about `projects`, as they are on disk now.
    pub fn current_view(&self, settings: &Settings, projects: &[String], progress: &Progress) -> Result<View> {
        let mut view = self.stored_view(settings, projects)?;
        let settings = settings.restricted_to(projects);
        let surveys = settings
            .projects
            .par_iter()
            .map(|(name, project)| self.survey(&view.snapshot, name, project, &Focus::Everywhere));
        let mut surveys = surveys.collect::<Result<Vec<_>>>()?;
        let outcome = self.refresh(&view.snapshot, &mut surveys, progress, |name| settings.projects.contains_key(name));
        progress.enter(Phase::Idle);
        view.snapshot = Arc::new(outcome?.snapshot);
        view.obstacles = Arc::new(
            surveys.into_iter().filter_map(|survey| Some((survey.name.to_owned(), survey.obstacle?))).collect(),
        );
        Ok(view)
    }

    /// Adds a tree for the sake of a query. Where the index cannot be written, it is added to `settings` alone.
    pub fn adopt(&self, tree: &std::path::Path, settings: &mut Settings) -> Result<String> {
        let add = |settings: &mut Settings| {
            let before = settings.clone();
            let name = settings.add(&Source::unnamed(tree.to_owned()), &Options::default())?;
            settings.refuse_exposure(&before, &Config::default()).map(|()| name)
        };
        match self.store.edit_settings(|stored: &mut Settings| add(stored).map(|name| (name, stored.clone()))) {
            Ok((name, stored)) => {
                *settings = stored;
                Ok(name)
            }
            Err(Error::Index(symtrail_index::Error::Io { .. })) => add(settings),
            Err(error) => Err(error),
        }
    }

    /// `snapshot` with the surveys applied. The tables of the `wanted` projects are open in the result.
    pub(crate) fn refresh(
        &self,
        snapshot: &Snapshot,
        surveys: &mut [Survey],
        progress: &Progress,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Refreshed> {
        let mut basis = snapshot.clone();
        if !surveys.iter().any(Survey::has_news) {
            return Ok(Refreshed { basis, snapshot: snapshot.clone(), is_stored: true, wants_upkeep: false });
        }
        if let Ok(Some(lock)) = self.store.try_lock() {
            let stored = Transaction::on_disk(lock, snapshot).map_err(Error::from).and_then(|mut transaction| {
                basis = self.store.snapshot(transaction.snapshot(), &wanted)?;
                for survey in surveys.iter_mut().filter(|survey| !survey.fits(&basis)) {
                    *survey = self.survey(&basis, survey.name, survey.project, survey.focus)?;
                }
                let (_, bytes) = apply(&mut transaction, surveys, progress)?;
                self.commit(transaction, COMPACTION_BYTES.max(2 * bytes), progress)
            });
            if !matches!(stored, Err(Error::Index(symtrail_index::Error::Io { .. }))) {
                return stored.map(|(snapshot, wants_upkeep)| Refreshed {
                    basis,
                    snapshot,
                    is_stored: true,
                    wants_upkeep,
                });
            }
        }
        let mut transaction = Transaction::in_memory(basis.clone());
        apply(&mut transaction, surveys, progress)?;
        Ok(Refreshed { basis, snapshot: transaction.commit()?, is_stored: false, wants_upkeep: false })
    }
}
