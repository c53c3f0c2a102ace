//! The update that `index` runs: it waits its turn, repairs damage, and compacts.

use std::collections::VecDeque;

use symtrail_index::Transaction;

use super::{Survey, apply};
use crate::source::Focus;
use crate::{Engine, Error, Phase, Progress, Result, Settings};

/// Small projects share a commit until they add up to this much, since each commit waits for the disk.
const COMMIT_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub struct UpdateReport {
    pub read_files: usize,
    pub read_bytes: u64,
    /// The damage that was found and repaired.
    pub repaired: Vec<String>,
    /// Projects whose tree could not be looked at, with the reason. What the index held of them is kept.
    pub obstacles: Vec<(String, String)>,
}

impl Engine {
    /// Brings the projects up to date, and calls `on_commit` with the names of each batch that is done.
    pub fn update(
        &self,
        projects: &[String],
        progress: &Progress,
        mut on_commit: impl FnMut(&[String]),
    ) -> Result<UpdateReport> {
        let outcome = self.update_in_batches(projects, progress, &mut on_commit);
        progress.enter(Phase::Idle);
        outcome
    }

    fn update_in_batches(
        &self,
        projects: &[String],
        progress: &Progress,
        on_commit: &mut dyn FnMut(&[String]),
    ) -> Result<UpdateReport> {
        let lock = self.wait_for_lock(progress)?;
        progress.enter(Phase::Checking);
        let mut faults = self.store.verify_settings()?;
        let settings = self.store.edit_settings(|settings: &mut Settings| Ok::<_, Error>(settings.clone()))?;
        let (mut transaction, damage) = Transaction::repairing(lock)?;
        faults.extend(damage);
        let mut report =
            UpdateReport { repaired: faults.iter().map(ToString::to_string).collect(), ..Default::default() };

        let is_lost = |name: &String| !faults.is_empty() && transaction.snapshot().project(name).is_none();
        let wanted = settings.projects.iter().filter(|(name, _)| projects.contains(name) || is_lost(name));
        let mut queue: VecDeque<_> = wanted.collect();
        loop {
            let mut batch: Vec<Survey> = Vec::new();
            let mut bytes = 0;
            while bytes < COMMIT_BYTES
                && let Some((name, project)) = queue.pop_front()
            {
                progress.begin(Phase::Listing, vec![name.clone()], 0);
                let survey = self.survey(transaction.snapshot(), name, project, &Focus::Everywhere)?;
                // Small projects go live without waiting for a big one.
                if !batch.is_empty() && survey.bytes_to_read() >= COMMIT_BYTES {
                    queue.push_front((name, project));
                    break;
                }
                bytes += survey.bytes_to_read();
                report.read_files += survey.findings.to_read.len();
                report.obstacles.extend(survey.obstacle.clone().map(|obstacle| (name.clone(), obstacle)));
                batch.push(survey);
            }
            report.read_bytes += bytes;
            apply(&mut transaction, &batch, progress)?;
            // Until the last batch, the next would only undo most of a big compaction.
            let (snapshot, _) = self.commit(transaction, if queue.is_empty() { u64::MAX } else { bytes }, progress)?;
            on_commit(&batch.iter().map(|survey| survey.name.to_owned()).collect::<Vec<_>>());
            if queue.is_empty() {
                return Ok(report);
            }
            transaction = Transaction::on_disk(self.wait_for_lock(progress)?, &snapshot)?;
        }
    }
}
