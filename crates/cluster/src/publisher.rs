//! Makes an index the next commit of a shard, and deletes what no node needs any more.
//!
//! Commit N names only objects of commit N - 1, and objects that were uploaded for N itself. So whoever knows of commit
//! M may delete any object up to M that M does not name: no later commit can name it. Safety needs no clock and no lock.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use futures_util::{TryStreamExt, stream};
use symtrail_engine::{Live, Publication, now};
use symtrail_index::Snapshot;

use crate::answering::{Answerer, Answering, Opened};
use crate::bucket::{Commit, ListedCommit, TABLES_AT_ONCE};
use crate::messages::{Call, Presence, Role, commit_subject};
use crate::{Cluster, RUNTIME, Trouble, check_shard_name, unique_id};

/// How often a commit is tried while other publishers take its number.
const ATTEMPTS: usize = 8;

/// A listing that overlaps a commit then still shows one.
const COMMITS_KEPT: usize = 3;

/// A node that finds a table gone starts on a newer commit, so this only spares it that.
const TABLES_KEPT: Duration = Duration::from_secs(600);

const BETWEEN_COMMITS: Duration = Duration::from_millis(500);

/// With no change, the store is still looked at this often, to collect old tables and replace lost ones.
const UPKEEP: Duration = Duration::from_secs(60);

/// Publishes one shard.
pub struct Publisher {
    cluster: Cluster,
    shard: String,
    /// How long a table stays after the last commit that uses it.
    pub tables_kept: Duration,
    watcher: Option<String>,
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

    /// Publishes each change, and answers for the shard's history. It returns only if it cannot start.
    pub fn watch(mut self, live: Arc<Live>, on_first: impl FnOnce(Published)) -> Result<()> {
        self.watcher = Some(unique_id());
        let mut seen = live.wait_for_change(0, Duration::ZERO);
        let mut last = (live.publication()?.0, Instant::now());
        let first = self.publish(&live)?;
        let history = Arc::new(History { live: live.clone(), is_failing: false.into() });
        let id = RUNTIME.block_on(self.cluster.bucket.cluster_id())?;
        let answering = Answering::start(&self.cluster.bus, &id, &self.shard, Role::Publisher, history.clone())?;
        on_first(first);
        let mut trouble = Trouble::new(&self.cluster.log, format!("publish shard {}", self.shard));
        loop {
            std::thread::sleep(BETWEEN_COMMITS);
            seen = live.wait_for_change(seen, if trouble.last.is_some() { Duration::ZERO } else { UPKEEP });
            let outcome = live.publication().map_err(anyhow::Error::from).and_then(|(publication, snapshot)| {
                let is_due = || last.1.elapsed() >= UPKEEP && RUNTIME.block_on(self.is_unrivalled());
                if publication != last.0 || trouble.last.is_some() || is_due() {
                    RUNTIME.block_on(self.commit(&publication, &snapshot))?;
                    last = (publication, Instant::now());
                }
                Ok(())
            });
            if outcome
                .as_ref()
                .is_err_and(|error| matches!(error.downcast_ref(), Some(symtrail_index::Error::Damaged(_))))
            {
                live.repair();
            }
            history.is_failing.store(outcome.is_err(), Relaxed);
            trouble.note(outcome.err().map(|error| format!("{error:#}")));
            answering.close_idle_sessions();
        }
    }

    /// Two publishers with no change to show would otherwise take turns to upload everything.
    async fn is_unrivalled(&self) -> bool {
        !matches!(self.last_commit().await, Ok((_, Some(last))) if last.watcher != self.watcher)
    }

    /// All commits, and the newest unless it is damaged.
    async fn last_commit(&self) -> Result<(Vec<ListedCommit>, Option<Commit>)> {
        let commits = self.cluster.bucket.commits_of(&self.shard).await?;
        let Some(newest) = commits.last() else { return Ok((commits, None)) };
        match Commit::read(&self.cluster.bucket.commit_bytes(newest).await?) {
            Err(symtrail_index::Error::Damaged(_)) => Ok((commits, None)),
            commit => Ok((commits, Some(commit?))),
        }
    }

    async fn commit(&self, publication: &Publication, snapshot: &Snapshot) -> Result<Published> {
        let (bucket, shard) = (&self.cluster.bucket, self.shard.as_str());
        let mut published = Published::default();
        for _ in 0..ATTEMPTS {
            let cluster = bucket.cluster_id().await?;
            let ((commits, last), stored) = (self.last_commit().await?, bucket.objects(shard).await?);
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
                (&last.publication, &last.objects, &last.watcher) == (publication, &objects, &self.watcher)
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

/// Answers what takes the trees themselves.
struct History {
    live: Arc<Live>,
    is_failing: AtomicBool,
}

impl Answerer for History {
    fn open(&self, call: &Call) -> Opened {
        Opened { view: self.live.shard_view(&call.caller, &call.projects), commit: 0, is_behind: false }
    }

    fn presence(&self) -> Presence {
        Presence::Publisher { is_failing: self.is_failing.load(Relaxed) || self.live.is_failing() }
    }

    fn repair(&self) {
        self.live.repair();
    }
}
