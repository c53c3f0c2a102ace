//! Reads revisions into a transaction.
//!
//! The revisions of one repository go one by one, so that each builds on those before it. Those of different
//! repositories are read together, into one segment.

use std::collections::HashSet;

use rayon::prelude::*;
use symtrail_cancel::Cancel;
use symtrail_git::Repository;
use symtrail_index::{Change, Entry, Snapshot, Transaction};
use symtrail_protocol::Phase;
use symtrail_vcs::ObjectId;

use super::project_scan::{JOB_BYTES, JOB_FILES, SEGMENT_BYTES, runs};
use crate::engine::now;
use crate::error::{Error, Result};
use crate::metadata::IndexMetadata;
use crate::progress::Progress;
use crate::project_settings::FileRules;
use crate::projects::repository_of;
use crate::source::{BlobToRead, CommitFiles, CommitReader};

/// A project, and the metadata that it is to have, with its commit.
pub type Revision<'a> = (&'a str, &'a IndexMetadata);

/// How many files and bytes had to be read.
type Cost = (usize, u64);

/// What each job of a revision stored.
type Batches = Vec<Result<Vec<Change>>>;

struct Listed {
    repository: Repository,
    rules: FileRules,
    committed: i64,
    /// The stored revisions of the same repository.
    relatives: Vec<String>,
    files: CommitFiles,
}

/// Makes each project hold its commit. The outer error is the index's, and an inner one a repository's.
pub fn read_revisions(
    transaction: &mut Transaction,
    revisions: &[Revision],
    progress: &Progress,
) -> Result<Vec<Result<Cost>>> {
    let mut outcomes = Vec::from_iter(revisions.iter().map(|_| Ok((0, 0))));
    let mut waiting = Vec::from_iter(0..revisions.len());
    while !waiting.is_empty() {
        let mut roots = HashSet::new();
        let numbers = Vec::from_iter(waiting.extract_if(.., |number| roots.insert(&revisions[*number].1.root)));
        let together = Vec::from_iter(numbers.iter().map(|number| revisions[*number]));
        for (number, outcome) in numbers.into_iter().zip(read_together(transaction, &together, progress)?) {
            outcomes[number] = match outcome {
                Err(error @ Error::Index(_)) => return Err(error),
                outcome => outcome,
            };
        }
    }
    Ok(outcomes)
}

fn list((_, notes): &Revision, snapshot: &Snapshot) -> Result<Listed> {
    let (repository, folder) = repository_of(&notes.root)?;
    let commit = notes.commit.as_deref().unwrap_or_default();
    let commit =
        ObjectId::parse(commit.as_bytes()).ok_or_else(|| Error::Unavailable(format!("{commit} is no commit")))?;
    let committed = repository.commit_time(&commit, &Cancel::NEVER)?;
    let (rules, relatives) = (FileRules::new(&notes.options)?, IndexMetadata::revisions(snapshot, &notes.root));
    let files = CommitReader { repository: &repository, rules: &rules, snapshot }.list(&commit, &folder, &relatives)?;
    Ok(Listed { repository, rules, committed, relatives, files })
}

fn size(blobs: &[BlobToRead]) -> u64 {
    blobs.iter().map(|blob| blob.size).sum()
}

fn read_together(
    transaction: &mut Transaction,
    revisions: &[Revision],
    progress: &Progress,
) -> Result<Vec<Result<Cost>>> {
    let names = Vec::from_iter(revisions.iter().map(|(name, _)| name.to_string()));
    progress.begin(Phase::Listing, names.clone(), 0);
    let snapshot = &transaction.snapshot().clone();
    let listings: Vec<Result<Listed>> = revisions.par_iter().map(|revision| list(revision, snapshot)).collect();

    let listed = listings.iter().enumerate().filter_map(|(number, listed)| Some((number, listed.as_ref().ok()?)));
    let jobs = Vec::from_iter(listed.flat_map(|(number, listed)| {
        runs(&listed.files.to_read, JOB_FILES, JOB_BYTES, |blob| blob.size).map(move |blobs| (number, listed, blobs))
    }));
    progress.begin(Phase::Reading, names, jobs.iter().map(|(.., blobs)| size(blobs)).sum());
    let mut read = Vec::from_iter(revisions.iter().map(|_| Vec::new()));
    for jobs in runs(&jobs, usize::MAX, SEGMENT_BYTES, |(.., blobs)| size(blobs)) {
        let results = transaction.add_segment(jobs, 0, |(_, Listed { repository, rules, .. }, blobs), worker| {
            progress.advance(size(blobs))?;
            match (CommitReader { repository, rules, snapshot }).read(blobs, worker) {
                Err(Error::Index(error)) => Err(error),
                outcome => Ok(outcome),
            }
        })?;
        jobs.iter().zip(results).for_each(|((number, ..), changes)| read[*number].push(changes));
    }

    let store = |(((name, notes), listed), read): ((&Revision, Result<Listed>), Batches)| {
        let Listed { committed, relatives, files: CommitFiles { mut known, to_read }, .. } = listed?;
        read.into_iter().try_for_each(|changes| changes.map(|changes| known.extend(changes)))?;
        let mut entries: Vec<Entry> = known.iter().filter_map(Change::entry).collect();
        entries.sort_by_key(|entry| entry.path);
        entries.dedup_by_key(|entry| entry.path);
        transaction.replace_project(name, &entries, &relatives)?;
        transaction.annotate(name, &IndexMetadata { committed, updated: now(), ..(*notes).clone() });
        Ok((to_read.len(), size(&to_read)))
    };
    Ok(revisions.iter().zip(listings).zip(read).map(store).collect())
}
