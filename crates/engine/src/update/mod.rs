//! Brings the index up to date with the trees.
//!
//! A [`ProjectScan`] finds what changed in one project, and [`apply`] reads it into a transaction. `index` waits for
//! the write lock and repairs damage; `refresh` serves queries, and waits only with a large update.

mod index;
mod project_scan;
mod refresh;
mod revision;
mod unsaved;
mod waiting;

pub use unsaved::Overlays;

use symtrail_index::{CompactionBudget, Snapshot, Transaction};

use crate::engine::Engine;
use crate::error::Result;
use crate::progress::Progress;

pub use index::UpdateReport;
pub use project_scan::{ProjectScan, apply};

use symtrail_protocol::Phase;

impl Engine {
    /// Drops projects from the settings and from the index.
    pub(crate) fn remove(&self, names: &[String], progress: &Progress) -> Result<()> {
        self.unregister(names)?;
        self.clear_up(progress)
    }

    /// Does all the compaction that is due, after any other writer has finished.
    pub fn compact(&self) -> Result<()> {
        if self.exists() { self.clear_up(&Progress::default()) } else { Ok(()) }
    }

    fn clear_up(&self, progress: &Progress) -> Result<()> {
        let transaction = Transaction::on_disk(self.wait_for_lock(progress)?, &Snapshot::default())?;
        let outcome = self.commit(transaction, u64::MAX, progress);
        progress.enter(Phase::Idle);
        outcome.map(drop)
    }

    /// Drops what removed projects left behind, compacts within `budget`, and commits. Also returns whether
    /// some compaction was put off.
    pub(crate) fn commit(
        &self,
        mut transaction: Transaction,
        budget: impl Into<CompactionBudget>,
        progress: &Progress,
    ) -> Result<(Snapshot, bool)> {
        let settings = self.settings()?;
        transaction.retain_projects(|name| settings.projects.contains_key(name));
        progress.enter(Phase::Compacting);
        let is_put_off = match transaction.compact(budget, &progress.cancel) {
            Ok(is_put_off) => is_put_off,
            // The update is worth keeping even if there is no room to compact, or another project is damaged.
            Err(symtrail_index::Error::Io { .. } | symtrail_index::Error::Damaged(_)) => true,
            Err(error) => return Err(error.into()),
        };
        Ok((transaction.commit()?, is_put_off))
    }
}
