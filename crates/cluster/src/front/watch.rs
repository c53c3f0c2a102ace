//! What the front knows of the shards. The store says which there are, so one whose nodes are all gone is still missed.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::join_all;
use parking_lot::Mutex;
use symtrail_engine::{Directory, Shard, SiteRules, now};

use crate::bucket::{Bucket, Commit, ListedCommit};
use crate::bus::{Bus, Listening};
use crate::messages::{Presence, ROLL_CALL, commit_subject, roll_call_subject};
use crate::node::{POLL, RETRY};
use crate::{Cluster, RUNTIME, Trouble};

/// The time that nodes have to take up a commit, before their answers say that they may be out of date.
const NODE_GRACE: Duration = Duration::from_secs(10);

/// The same for a publisher that has stopped.
const PUBLISHER_GRACE: Duration = Duration::from_secs(15);

/// The same for a store that cannot be read, while nobody is known to have a newer commit.
const STORE_GRACE: Duration = Duration::from_secs(60);

/// The lag of a node that is further behind is understated.
const COMMITS_REMEMBERED: usize = 4096;

/// The shards at one moment, in name order.
pub struct ShardMap {
    pub cluster: String,
    pub shards: Vec<KnownShard>,
    pub directory: Directory,
    /// Whether some shard has a commit that could not be read.
    has_unread: bool,
}

#[derive(Clone)]
pub struct KnownShard {
    pub name: String,
    listed: ListedCommit,
    cluster: String,
    shard: Arc<Shard>,
    is_watched: bool,
    /// When its newest commit was made, in seconds since 1970.
    pub published: u64,
    /// The number of each commit that has been seen, and since when it has been there, the oldest first.
    commits: Arc<VecDeque<(u64, Instant)>>,
}

impl KnownShard {
    pub fn commit(&self) -> u64 {
        self.listed.number
    }

    /// The newest commit that every node should have by now.
    pub fn due_commit(&self) -> u64 {
        self.commits.iter().rfind(|(_, since)| since.elapsed() >= NODE_GRACE).map_or(0, |(number, _)| *number)
    }

    /// For how long a node with this commit has lacked a newer one.
    pub fn lag_of(&self, commit: u64) -> Duration {
        self.commits.iter().find(|(number, _)| *number > commit).map_or(Duration::ZERO, |(_, since)| since.elapsed())
    }

    fn new(name: &str, listed: ListedCommit, commit: &Commit, before: Option<&KnownShard>) -> KnownShard {
        let mut commits = before.map(|before| VecDeque::clone(&before.commits)).unwrap_or_default();
        commits.retain(|(number, _)| *number < listed.number);
        commits.drain(..commits.len().saturating_sub(COMMITS_REMEMBERED));
        // Another machine's clock is relied on only for the time before this front started.
        let age = Duration::from_secs(if before.is_some() { 0 } else { now().saturating_sub(commit.time) });
        let since =
            [age, age.min(NODE_GRACE), Duration::ZERO].into_iter().find_map(|age| Instant::now().checked_sub(age));
        commits.extend(since.map(|since| (listed.number, since)));
        KnownShard {
            name: name.to_owned(),
            listed,
            cluster: commit.cluster.clone(),
            shard: Shard::new(Path::new(""), &commit.publication, Default::default()).into(),
            is_watched: commit.watcher.is_some(),
            published: commit.time,
            commits: commits.into(),
        }
    }
}

/// Who answered the last roll call for a shard.
#[derive(Clone, Default)]
pub struct Attendance {
    /// The commit of each node.
    pub nodes: Vec<u64>,
    pub has_publisher: bool,
    /// The newest commit that any of them has.
    newest: u64,
    is_publisher_failing: bool,
    /// Since when no publisher has answered.
    unwatched_since: Option<Instant>,
}

impl Attendance {
    /// Why changes to the shard's projects are not reaching the store.
    pub fn staleness(&self, shard: &KnownShard) -> Option<&'static str> {
        let has_stopped =
            shard.is_watched && self.unwatched_since.is_some_and(|since| since.elapsed() >= PUBLISHER_GRACE);
        match self.is_publisher_failing {
            true => Some("its shard's publisher cannot commit"),
            false => has_stopped.then_some("its shard's `symtrail publish --watch` has stopped"),
        }
    }
}

#[derive(Clone, Default)]
pub struct Known {
    /// `None` until a shard has been found.
    pub map: Option<Arc<ShardMap>>,
    pub store_problem: Option<String>,
    /// Since when there has been one.
    store_lost: Option<Instant>,
    /// By shard. It lacks a shard until the first roll call that covers it has ended.
    pub attendance: Arc<HashMap<String, Attendance>>,
}

impl Known {
    /// Whether there may be projects or changes that the map lacks.
    pub fn is_outdated(&self) -> bool {
        let is_ahead =
            |shard: &KnownShard| self.attendance.get(&shard.name).is_some_and(|it| it.newest > shard.commit());
        self.map.as_ref().is_some_and(|map| {
            map.has_unread
                || self
                    .store_lost
                    .is_some_and(|since| since.elapsed() >= STORE_GRACE || map.shards.iter().any(is_ahead))
        })
    }
}

pub struct Watch {
    state: Mutex<(Known, SiteRules)>,
    _announcements: Listening,
}

impl Watch {
    /// Its thread and its task end once it is dropped.
    pub fn start(cluster: &Cluster, rules: SiteRules) -> Result<Arc<Watch>> {
        let (announce, announced) = flume::bounded(1);
        let _announcements = cluster.bus.on_announcement(commit_subject("*"), move || _ = announce.try_send(()))?;
        let watch = Arc::new(Watch { state: Mutex::new((Known::default(), rules)), _announcements });
        let (bucket, mut trouble) =
            (cluster.bucket.clone(), Trouble::new(&cluster.log, "read the shards from the store".to_owned()));
        watch.look_at_store(&bucket, &mut trouble);
        RUNTIME.block_on(cluster.bus.settle());
        let weak = Arc::downgrade(&watch);
        RUNTIME.spawn(call_the_roll(weak.clone(), cluster.bus.clone()));
        thread::spawn(move || {
            loop {
                let _ = announced.recv_timeout(if trouble.last.is_some() { RETRY } else { POLL });
                let Some(watch) = weak.upgrade() else { return };
                watch.look_at_store(&bucket, &mut trouble);
            }
        });
        Ok(watch)
    }

    pub fn known(&self) -> Known {
        self.state.lock().0.clone()
    }

    pub fn change_rules(&self, change: impl FnOnce(&mut SiteRules)) {
        let (known, rules) = &mut *self.state.lock();
        change(rules);
        known.map = known.map.take().and_then(|map| map_of(map.shards.clone(), map.has_unread, rules));
    }

    fn look_at_store(&self, bucket: &Bucket, trouble: &mut Trouble) {
        let before = self.known().map;
        let outcome = RUNTIME.block_on(read_shards(bucket, before.as_ref().map_or(&[], |map| &map.shards)));
        let (known, rules) = &mut *self.state.lock();
        let problem = outcome.and_then(|(shards, unread)| {
            let listed = |shards: &[KnownShard]| Vec::from_iter(shards.iter().map(|shard| shard.listed.clone()));
            if before.is_none_or(|map| listed(&map.shards) != listed(&shards) || map.has_unread != unread.is_some()) {
                known.map = map_of(shards, unread.is_some(), rules);
            }
            unread.map_or(Ok(()), Err).and(known.map.as_ref().map(drop).context("none has been published"))
        });
        known.store_problem = problem.err().map(|error| format!("{error:#}"));
        known.store_lost = known.store_problem.as_ref().map(|_| known.store_lost.unwrap_or_else(Instant::now));
        trouble.note(known.store_problem.clone());
    }
}

fn map_of(shards: Vec<KnownShard>, has_unread: bool, rules: &SiteRules) -> Option<Arc<ShardMap>> {
    let directory = Directory::new(shards.iter().map(|known| known.shard.clone()).collect(), rules.clone());
    Some(ShardMap { cluster: shards.first()?.cluster.clone(), shards, directory, has_unread }.into())
}

/// A shard whose newest commit cannot be read stays as it was `before`, and the first such failure comes with them.
async fn read_shards(bucket: &Bucket, before: &[KnownShard]) -> Result<(Vec<KnownShard>, Option<anyhow::Error>)> {
    let before = BTreeMap::from_iter(before.iter().map(|shard| (&shard.name, shard)));
    let listing = bucket.commits(None).await?;
    if before.keys().any(|name| !listing.contains_key(*name)) {
        // A folder that is no longer mounted lists as empty too.
        bucket.cluster_id().await?;
    }
    let read = async |(name, commits): (&String, &Vec<ListedCommit>)| {
        let (newest, before) = (commits.last().context("it has no commit")?, before.get(name).copied());
        match before.filter(|before| before.listed == *newest) {
            Some(unchanged) => Ok(unchanged.clone()),
            None => {
                Ok(KnownShard::new(name, newest.clone(), &Commit::read(&bucket.commit_bytes(newest).await?)?, before))
            }
        }
    };
    let (mut shards, mut unread) = (Vec::new(), None);
    for (name, outcome) in listing.keys().zip(join_all(listing.iter().map(read)).await) {
        shards.extend(outcome.map_or_else(
            |error: anyhow::Error| {
                unread.get_or_insert(error.context(format!("shard {name}")));
                before.get(name).copied().cloned()
            },
            Some,
        ));
    }
    Ok((shards, unread))
}

async fn call_the_roll(watch: Weak<Watch>, bus: Arc<Bus>) {
    while let Some(known) = watch.upgrade().map(|watch| watch.known()) {
        let Some(map) = known.map else {
            tokio::time::sleep(RETRY).await;
            continue;
        };
        let mut all = HashMap::from_iter(map.shards.iter().map(|shard| (shard.name.clone(), Attendance::default())));
        for (shard, presence) in bus.roll_call::<(String, Presence)>(&roll_call_subject(&map.cluster), ROLL_CALL).await
        {
            let attendance = all.entry(shard).or_default();
            match presence {
                Presence::Node { commit } => {
                    attendance.nodes.push(commit);
                    attendance.newest = attendance.newest.max(commit);
                }
                Presence::Publisher { commit, is_failing, .. } => {
                    attendance.newest = attendance.newest.max(commit);
                    attendance.has_publisher = true;
                    attendance.is_publisher_failing |= is_failing;
                }
            }
        }
        for (shard, attendance) in all.iter_mut().filter(|(_, it)| !it.has_publisher && bus.is_connected()) {
            let before = known.attendance.get(shard).and_then(|before| before.unwatched_since);
            attendance.unwatched_since = before.or(Some(Instant::now()));
        }
        if let Some(watch) = watch.upgrade() {
            watch.state.lock().0.attendance = Arc::new(all);
        }
    }
}
