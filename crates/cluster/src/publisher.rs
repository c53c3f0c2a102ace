//! Makes an index the next commit of a shard, and deletes what no node needs any more.
//!
//! Commit N names only objects of commit N - 1, and objects that were uploaded for N itself. So whoever knows of commit
//! M may delete any object up to M that M does not name: no later commit can name it. Safety needs no clock and no lock.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{TryFutureExt, TryStreamExt, stream};
use symtrail_engine::{Live, Publication, now};
use symtrail_index::Snapshot;

use crate::bucket::{Commit, ListedCommit, TABLES_AT_ONCE};
use crate::messages::commit_subject;
use crate::{Cluster, RUNTIME, check_shard_name};

/// How often a commit is tried while other publishers take its number.
const ATTEMPTS: usize = 8;

/// A listing that overlaps a commit then still shows one.
const COMMITS_KEPT: usize = 3;

/// A node that finds a table gone starts on a newer commit, so this only spares it that.
const TABLES_KEPT: Duration = Duration::from_secs(600);

/// Publishes one shard.
pub struct Publisher {
    pub(crate) cluster: Cluster,
    pub(crate) shard: String,
    /// How long a table stays after the last commit that uses it.
    pub tables_kept: Duration,
    /// See [`Commit::watcher`].
    pub(crate) watcher: Option<String>,
}

/// What one publication did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Published {
    /// The number of the commit that holds the index.
    pub commit: u64,
    /// False if that commit was there already.
    pub is_new: bool,
    /// How many tables were uploaded.
    pub tables: usize,
    /// Their total size.
    pub bytes: u64,
}

impl Publisher {
    /// Fails unless the store can be written, and honours conditional writes.
    pub fn new(cluster: Cluster, shard: &str) -> Result<Publisher> {
        check_shard_name(shard)?;
        RUNTIME.block_on(cluster.bucket.prepare_to_write()).context("cannot use the store")?;
        Ok(Publisher { cluster, shard: shard.to_owned(), tables_kept: TABLES_KEPT, watcher: None })
    }

    /// Publishes the index as it is now.
    pub fn publish(&self, live: &Live) -> Result<Published> {
        let (publication, snapshot) = live.publication()?;
        RUNTIME.block_on(self.commit(&publication, &snapshot))
    }

    /// All commits, and the newest unless it is damaged.
    pub(crate) async fn last_commit(&self) -> Result<(Vec<ListedCommit>, Option<Commit>)> {
        let commits = self.cluster.bucket.commits_of(&self.shard).await?;
        let Some(newest) = commits.last() else { return Ok((commits, None)) };
        match Commit::read(&self.cluster.bucket.commit_bytes(newest).await?) {
            Err(symtrail_index::Error::Damaged(_)) => Ok((commits, None)),
            commit => Ok((commits, Some(commit?))),
        }
    }

    pub(crate) async fn commit(&self, publication: &Publication, snapshot: &Snapshot) -> Result<Published> {
        let (bucket, shard) = (&self.cluster.bucket, self.shard.as_str());
        let mut published = Published::default();
        for _ in 0..ATTEMPTS {
            // The store may have been emptied.
            let cluster = bucket.cluster_id().or_else(|_| bucket.prepare_to_write()).await?;
            let ((commits, last), stored) = (self.last_commit().await?, bucket.objects(shard).await?);
            if let Some(name) = last.as_ref().and_then(|last| publication.falls_short_of(&last.publication)) {
                bail!("the shard has {name}, which this publisher has not been able to read yet, so it stays as it is");
            }
            let number = commits.last().map_or(1, |newest| newest.number + 1);
            let (mut objects, mut lacking) = (BTreeMap::new(), Vec::new());
            for (table, len) in publication.shipment.tables() {
                let is_stored = |object: &String| stored.get(object) == Some(&len);
                let inherited = last.as_ref().and_then(|last| last.objects.get(table).cloned()).filter(is_stored);
                let object = inherited.unwrap_or_else(|| format!("{number}-{table}"));
                // A publisher that was killed may have got this far.
                if !is_stored(&object) {
                    lacking.push((table, object.clone()));
                    (published.tables, published.bytes) = (published.tables + 1, published.bytes + len);
                }
                objects.insert(table.to_owned(), object);
            }
            let is_same = |last: &&Commit| {
                (&last.publication, &last.objects, &last.watcher, &last.cluster)
                    == (publication, &objects, &self.watcher, &cluster)
            };
            if let Some(last) = last.as_ref().filter(is_same) {
                self.collect(last, &commits, &stored).await;
                return Ok(Published { commit: last.number, ..published });
            }
            let upload = async |(table, object): (&str, String)| {
                bucket.upload(shard, &object, snapshot.table_bytes(table)?).await
            };
            stream::iter(lacking.into_iter().map(Ok)).try_for_each_concurrent(TABLES_AT_ONCE, upload).await?;

            let (time, watcher) = (now(), self.watcher.clone());
            let retired = last.map(|last| retired_after(last, &objects, &stored)).unwrap_or_default();
            let commit = Commit { cluster, number, time, watcher, publication: publication.clone(), objects, retired };
            if !bucket.create_commit(shard, &commit).await? {
                continue;
            }
            // After a long pause its number may have been free only because that commit had been collected.
            let commits = bucket.commits_of(shard).await?;
            if commits.last().is_some_and(|newest| newest.number < number + COMMITS_KEPT as u64) {
                self.cluster.bus.announce(commit_subject(shard)).await;
                self.collect(&commit, &commits, &stored).await;
                return Ok(Published { commit: number, is_new: true, ..published });
            }
        }
        bail!("another publisher keeps committing to shard {shard}; stop one of the two")
    }

    /// What cannot be deleted now is left for the next time.
    async fn collect(&self, commit: &Commit, commits: &[ListedCommit], stored: &BTreeMap<String, u64>) {
        let in_use = std::collections::HashSet::<&String>::from_iter(commit.objects.values());
        let is_needed = |object: &String| {
            let uploaded_for = object.split_once('-').and_then(|(number, _)| number.parse::<u64>().ok());
            uploaded_for.is_none_or(|number| number > commit.number)
                || in_use.contains(object)
                || commit.retired.get(object).is_some_and(|since| now() < since + self.tables_kept.as_secs())
        };
        let unneeded = Vec::from_iter(stored.keys().filter(|object| !is_needed(object)));
        let old = &commits[..commits.len().saturating_sub(COMMITS_KEPT)];
        if let Err(error) = self.cluster.bucket.delete(&self.shard, old, &unneeded).await {
            (self.cluster.log)(&format!("cannot delete the old tables of shard {}: {error:#}", self.shard));
        }
    }
}

/// The objects that are still stored, and that a commit with `objects` leaves behind.
fn retired_after(
    last: Commit,
    objects: &BTreeMap<String, String>,
    stored: &BTreeMap<String, u64>,
) -> BTreeMap<String, u64> {
    let dropped = last.objects.into_iter().filter(|(table, object)| objects.get(table) != Some(object));
    let all = last.retired.into_iter().chain(dropped.map(|(_, object)| (object, now())));
    all.filter(|(object, _)| stored.contains_key(object)).collect()
}
