//! Brings the index up to date with the trees.
//!
//! A [`Survey`] finds what changed in one project, and [`apply`] reads it into a transaction. `index` waits for
//! the write lock and repairs damage; `refresh` serves queries, and waits only with a large update.

mod index;
mod notes;
mod refresh;
mod revision;
mod survey;
mod waiting;

use symtrail_index::{CompactionBudget, Snapshot, Transaction};

pub use index::UpdateReport;
pub use notes::Notes;
pub use survey::{Survey, apply};

use crate::{Engine, Phase, Progress, Result};

impl Engine {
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
        let is_put_off = match transaction.compact(budget, &|| progress.is_interrupted()) {
            Ok(is_put_off) => is_put_off,
            // The update is worth keeping even if there is no room to compact, or another project is damaged.
            Err(symtrail_index::Error::Io { .. } | symtrail_index::Error::Damaged(_)) => true,
            Err(error) => return Err(error.into()),
        };
        Ok((transaction.commit()?, is_put_off))
    }
}
