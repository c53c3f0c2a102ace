//! The update that `index` runs: it waits its turn, repairs damage, and compacts.

use std::collections::VecDeque;

use symtrail_index::Transaction;
use symtrail_protocol::Phase;

use super::{ProjectScan, apply};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::fetch::Round;
use crate::progress::Progress;
use crate::projects::Settings;
use crate::source::Focus;

/// Small projects share a commit until they add up to this much, since each commit waits for the disk.
const COMMIT_BYTES: u64 = 16 << 20;

/// What a revision counts for, since its size is not known before it is read.
const REVISION_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct UpdateReport {
    pub read_files: usize,
    pub read_bytes: u64,
    /// The damage that was found and repaired.
    pub repaired: Vec<String>,
    /// Projects whose tree could not be scanned, with the reason. What the index held of them is kept.
    pub scan_errors: Vec<(String, String)>,
}

impl Engine {
    /// Fetches the mirrors of a round, and brings all its projects up to date. Returns those projects too.
    pub(crate) fn fetch_and_update(&self, round: &Round, progress: &Progress) -> Result<(Vec<String>, UpdateReport)> {
        let (mut read_files, mut read_bytes) = (0, 0);
        progress.enter(Phase::Fetching);
        // Each batch is read while the next is fetched.
        self.fetch(round, &progress.cancel, |sources| {
            let projects = self.current_settings()?.projects_of(sources);
            // The last update checks the index and mends it.
            let report = match self.update_in_batches(&projects, progress, false, &mut |_| {}) {
                Err(error) if error.is_damage() => UpdateReport::default(),
                report => report?,
            };
            (read_files, read_bytes) = (read_files + report.read_files, read_bytes + report.read_bytes);
            progress.enter(Phase::Fetching);
            Ok(())
        })?;
        let settings = self.current_settings()?;
        let projects =
            settings.projects_of(&Vec::from_iter(settings.members_of(&round.remotes).chain(round.sources.clone())));
        let last = self.update(&projects, progress, |_| {})?;

        (read_files, read_bytes) = (read_files + last.read_files, read_bytes + last.read_bytes);
        Ok((projects, UpdateReport { read_files, read_bytes, ..last }))
    }

    /// Brings the projects up to date, and calls `on_commit` with the names of each batch that is done.
    pub fn update(
        &self,
        projects: &[String],
        progress: &Progress,
        mut on_commit: impl FnMut(&[String]),
    ) -> Result<UpdateReport> {
        let outcome = self.update_in_batches(projects, progress, true, &mut on_commit);
        progress.enter(Phase::Idle);
        outcome
    }

    fn update_in_batches(
        &self,
        projects: &[String],
        progress: &Progress,
        repairs: bool,
        on_commit: &mut dyn FnMut(&[String]),
    ) -> Result<UpdateReport> {
        let lock = self.wait_for_lock(progress)?;
        progress.enter(Phase::Checking);
        let mut faults = self.store.verify_settings()?;
        // An edit that changes nothing still mends a damaged copy.
        self.store.edit_settings(|_: &mut Settings| Ok::<_, Error>(()))?;
        let settings = self.current_settings()?;
        let (mut transaction, damage) = match repairs {
            true => Transaction::repairing(lock)?,
            false => (Transaction::on_disk(lock, &Default::default())?, Vec::new()),
        };
        faults.extend(damage);
        let mut report =
            UpdateReport { repaired: faults.iter().map(ToString::to_string).collect(), ..Default::default() };

        let is_lost = |name: &String| !faults.is_empty() && transaction.snapshot().project(name).is_none();
        let wanted = settings.projects.iter().filter(|(name, _)| projects.contains(name) || is_lost(name));
        let mut queue: VecDeque<_> = wanted.collect();
        loop {
            let mut batch: Vec<ProjectScan> = Vec::new();
            let mut bytes = 0;
            while bytes < COMMIT_BYTES
                && let Some((name, project)) = queue.pop_front()
            {
                progress.begin(Phase::Listing, vec![name.clone()], 0);
                let scan = self.scan(transaction.snapshot(), name, project, &Focus::Everywhere)?;
                // Small projects go live without waiting for a big one.
                let is_big = match scan.is_open_ended() {
                    true => !batch.iter().any(ProjectScan::is_open_ended),
                    false => scan.bytes_to_read() >= COMMIT_BYTES,
                };
                if !batch.is_empty() && is_big {
                    queue.push_front((name, project));
                    break;
                }
                bytes += if scan.is_open_ended() { REVISION_BYTES } else { scan.bytes_to_read() };
                batch.push(scan);
            }
            let (files, bytes) = apply(&mut transaction, &mut batch, progress)?;
            (report.read_files, report.read_bytes) = (report.read_files + files, report.read_bytes + bytes);
            let scan_errors = batch.iter().filter_map(|scan| Some((scan.name.to_owned(), scan.scan_error.clone()?)));
            report.scan_errors.extend(scan_errors);
            // To a server, a project that is done and has no catalogue would be one to read again at once.
            batch.retain(|scan| scan.scan_error.is_none() || scan.project.pin.is_none());
            // Until the last batch, the next would only undo most of a big compaction.
            let (snapshot, _) =
                self.commit(transaction, if queue.is_empty() && repairs { u64::MAX } else { bytes }, progress)?;
            on_commit(&batch.iter().map(|scan| scan.name.to_owned()).collect::<Vec<_>>());
            if queue.is_empty() {
                return Ok(report);
            }
            transaction = Transaction::on_disk(self.wait_for_lock(progress)?, &snapshot)?;
        }
    }
}
