//! Reads a revision into a transaction. Revisions go one by one, so that each builds on those before it.

use symtrail_cancel::Cancel;
use symtrail_index::{Change, Entry, Transaction};
use symtrail_protocol::Phase;
use symtrail_vcs::ObjectId;

use super::project_scan::{JOB_BYTES, JOB_FILES, SEGMENT_BYTES, now, runs};
use crate::error::{Error, Result};
use crate::metadata::IndexMetadata;
use crate::progress::Progress;
use crate::project_settings::FileRules;
use crate::projects::repository_of;
use crate::source::{BlobToRead, CommitFiles, CommitReader};

/// Makes the project hold `commit`, and returns how many files and bytes it had to read.
pub fn read_revision(
    transaction: &mut Transaction,
    name: &str,
    commit: &str,
    notes: &IndexMetadata,
    progress: &Progress,
) -> Result<(usize, u64)> {
    progress.begin(Phase::Listing, vec![name.to_owned()], 0);
    let (repository, folder) = repository_of(&notes.root)?;
    let commit =
        ObjectId::parse(commit.as_bytes()).ok_or_else(|| Error::Unavailable(format!("{commit} is no commit")))?;
    let committed = repository.commit_time(&commit, &Cancel::NEVER)?;
    let snapshot = transaction.snapshot().clone();
    let reader = CommitReader { repository: &repository, rules: &FileRules::new(&notes.options)?, snapshot: &snapshot };
    let revisions = IndexMetadata::revisions(&snapshot);
    let CommitFiles { mut known, to_read } = reader.list(&commit, &folder, &revisions)?;

    let size = |blobs: &&[BlobToRead]| blobs.iter().map(|blob| blob.size).sum::<u64>();
    let jobs: Vec<&[BlobToRead]> = runs(&to_read, JOB_FILES, JOB_BYTES, |blob| blob.size).collect();
    let bytes = size(&&to_read[..]);
    progress.begin(Phase::Reading, vec![name.to_owned()], bytes);
    for jobs in runs(&jobs, usize::MAX, SEGMENT_BYTES, size) {
        let results = transaction.add_segment(jobs, 0, |job, worker| {
            progress.advance(size(job))?;
            match reader.read(job, worker) {
                Err(Error::Index(error)) => Err(error),
                outcome => Ok(outcome),
            }
        })?;
        results.into_iter().try_for_each(|changes| changes.map(|changes| known.extend(changes)))?;
    }

    let mut entries: Vec<Entry> = known.iter().filter_map(Change::entry).collect();
    entries.sort_by_key(|entry| entry.path);
    entries.dedup_by_key(|entry| entry.path);
    transaction.replace_project(name, &entries, &revisions)?;
    transaction.annotate(name, &IndexMetadata { committed, updated: now(), ..notes.clone() });
    Ok((to_read.len(), bytes))
}
