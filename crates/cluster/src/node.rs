//! Keeps a copy of a shard on this machine's disk, and answers from it once it is whole.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use futures_util::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use symtrail_engine::Shard;
use symtrail_index::{Shipment, Snapshot, Store, TableCopy};

use crate::answering::{Answerer, Answering, Opened};
use crate::bucket::{Commit, ListedCommit, TABLES_AT_ONCE};
use crate::bus::Listening;
use crate::messages::{Call, Presence, Role, commit_subject};
use crate::{Cluster, RUNTIME, Trouble, check_shard_name};

/// How often the store is looked at. A publisher also announces each commit, but that message may be lost.
pub const POLL: Duration = Duration::from_secs(3);

/// The same after a failure, or while there is no commit.
pub const RETRY: Duration = Duration::from_millis(500);

/// Each failed try at one commit waits twice as long, up to this, since it may have fetched a big table in vain.
const LONGEST_RETRY: Duration = Duration::from_secs(120);

enum Event {
    Committed,
    DamageSeen,
    Stop,
}

/// One replica of one shard. It runs until it is dropped.
pub struct Node {
    events: flume::Sender<Event>,
    follower: Option<JoinHandle<()>>,
    _announcements: Listening,
}

impl Node {
    /// The copy lies in a folder of its own below `index`.
    pub fn start(cluster: &Cluster, shard: &str, index: &Path) -> Result<Node> {
        check_shard_name(shard)?;
        let folder = index.join("shards").join(shard);
        let copy = Store::new(folder.clone()).table_copy()?;
        let copy =
            copy.with_context(|| format!("another node uses {}; give each its own --index", folder.display()))?;
        let (events, received) = flume::unbounded();
        let to_follower = events.clone();
        let announcements =
            cluster.bus.on_announcement(commit_subject(shard), move || drop(to_follower.send(Event::Committed)))?;
        let follower = Follower {
            cluster: cluster.clone(),
            shard: shard.to_owned(),
            folder,
            copy,
            events: events.clone(),
            checked: HashSet::new(),
            snapshot: Snapshot::default(),
            kept: Shipment::default(),
            taken: None,
            failed: None,
            serving: None,
        };
        Ok(Node {
            events,
            follower: Some(thread::spawn(move || follower.run(&received))),
            _announcements: announcements,
        })
    }

    /// False if a bug has stopped it from following the store.
    pub fn is_running(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| !follower.is_finished())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let _ = self.events.send(Event::Stop);
        let _ = self.follower.take().map(JoinHandle::join);
    }
}

struct Follower {
    cluster: Cluster,
    shard: String,
    folder: PathBuf,
    copy: TableCopy,
    events: flume::Sender<Event>,
    /// The tables whose every byte has been found right.
    checked: HashSet<String>,
    snapshot: Snapshot,
    /// The tables that the receipt names.
    kept: Shipment,
    taken: Option<ListedCommit>,
    /// The commit that was last tried in vain, the pause after that, and its end.
    failed: Option<(ListedCommit, Duration, Instant)>,
    /// With the id of the cluster that it answers in.
    serving: Option<(String, Arc<Replica>, Answering)>,
}

impl Follower {
    fn run(mut self, events: &flume::Receiver<Event>) {
        let mut trouble = Trouble::new(&self.cluster.log, format!("bring shard {} up to date", self.shard));
        self.take_own_copy();
        loop {
            trouble.note(self.catch_up().err().map(|error| format!("{error:#}")));
            let first = events.recv_timeout(if trouble.last.is_some() { RETRY } else { POLL });
            let events = Vec::from_iter(first.into_iter().chain(events.drain()));
            if events.iter().any(|event| matches!(event, Event::Stop)) {
                return;
            }
            if events.iter().any(|event| matches!(event, Event::DamageSeen)) || self.snapshot.altered_table().is_some()
            {
                (self.cluster.log)(&format!("the copy of shard {} is damaged, and is checked again", self.shard));
                (self.serving, self.taken, self.snapshot, self.checked) = Default::default();
                self.take_own_copy();
            }
            self.serving.iter().for_each(|(.., answering)| answering.close_idle_sessions());
        }
    }

    /// With a whole copy this needs no store. With any other it does nothing, and leaves the rest to the newest commit.
    fn take_own_copy(&mut self) {
        if let Ok(Some(receipt)) = self.copy.receipt()
            && let Ok(commit) = Commit::read(&receipt)
        {
            self.kept = commit.publication.shipment.clone();
            if self.lacking(&commit).is_ok_and(|lacking| lacking.is_empty()) {
                let _ = self.serve(&commit);
            }
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        let newest = RUNTIME
            .block_on(self.cluster.bucket.commits_of(&self.shard))?
            .pop()
            .context("it has not been published")?;
        if self.taken.as_ref() == Some(&newest) {
            return Ok(());
        }
        let failed = self.failed.as_ref().filter(|(commit, ..)| *commit == newest);
        if failed.is_some_and(|(.., until)| Instant::now() < *until) {
            bail!("the last try failed");
        }
        let pause = failed.map_or(RETRY, |(_, pause, _)| LONGEST_RETRY.min(*pause * 2));
        let outcome = self.take(&newest);
        match outcome {
            Ok(()) => self.taken = Some(newest),
            Err(_) => self.failed = Some((newest, pause, Instant::now() + pause)),
        }
        outcome
    }

    fn take(&mut self, listed: &ListedCommit) -> Result<()> {
        let bucket = self.cluster.bucket.clone();
        let receipt = RUNTIME.block_on(bucket.commit_bytes(listed))?;
        let commit = Commit::read(&receipt)?;
        self.keep_tables_for(&commit.publication.shipment);
        let lacking = self.lacking(&commit)?;
        let download = async |(table, len): (&str, u64)| {
            let object = commit.objects.get(table).with_context(|| format!("the commit has no object for {table}"))?;
            bucket.download(&self.shard, object, len, &mut self.copy.create(table)?).await
        };
        RUNTIME.block_on(stream::iter(lacking).map(Ok).try_for_each_concurrent(TABLES_AT_ONCE, download))?;
        if let Some((table, _)) = self.lacking(&commit)?.first() {
            bail!("the store's {} is damaged; delete it, and `publish` uploads it again", commit.objects[*table]);
        }
        self.serve(&commit)?;
        self.copy.store_receipt(&receipt)?;
        self.kept = commit.publication.shipment.clone();
        self.keep_tables_for(&commit.publication.shipment);
        Ok(())
    }

    /// Removes the tables that neither the receipt nor `wanted` names.
    fn keep_tables_for(&mut self, wanted: &Shipment) {
        self.copy.keep_only(&[&self.kept, wanted]);
        let tables = [self.kept.tables(), wanted.tables()];
        self.checked.retain(|table| tables.iter().any(|named| named.contains_key(table.as_str())));
    }

    /// The commit's tables that are missing or damaged here, the smallest first, since those are the soonest replaced.
    fn lacking<'c>(&mut self, commit: &'c Commit) -> Result<Vec<(&'c str, u64)>> {
        let mut lacking = Vec::new();
        for (table, len) in commit.publication.shipment.tables() {
            if self.checked.contains(table) || self.copy.has_whole(table, len)? {
                self.checked.insert(table.to_owned());
            } else {
                lacking.push((table, len));
            }
        }
        lacking.sort_by_key(|(_, len)| *len);
        Ok(lacking)
    }

    /// Sessions that are under way keep the commit that they began with.
    fn serve(&mut self, commit: &Commit) -> Result<()> {
        let opened = self.copy.open(&commit.publication.shipment, &self.snapshot);
        self.snapshot = opened.inspect_err(|_| self.checked.clear())?;
        let current = (commit.number, Arc::new(Shard::new(&self.folder, &commit.publication, self.snapshot.clone())));
        match &self.serving {
            Some((cluster, replica, _)) if *cluster == commit.cluster => *replica.current.lock() = current,
            _ => {
                let replica = Arc::new(Replica { current: current.into(), events: self.events.clone() });
                let answering =
                    Answering::start(&self.cluster.bus, &commit.cluster, &self.shard, Role::Node, replica.clone())?;
                self.serving = Some((commit.cluster.clone(), replica, answering));
                (self.cluster.log)(&format!("answering for shard {} from commit {}", self.shard, commit.number));
            }
        }
        Ok(())
    }
}

struct Replica {
    current: Mutex<(u64, Arc<Shard>)>,
    events: flume::Sender<Event>,
}

impl Answerer for Replica {
    fn open(&self, call: &Call) -> Opened {
        let (commit, shard) = self.current.lock().clone();
        let is_behind = commit < call.due_commit;
        let staleness =
            is_behind.then_some("no node has taken up its shard's newest commit").or(call.staleness.as_deref());
        Opened { view: shard.view_for(&call.caller, &call.allowance, staleness), commit, is_behind }
    }

    fn presence(&self) -> Presence {
        Presence::Node { commit: self.current.lock().0 }
    }

    fn repair(&self) {
        let _ = self.events.send(Event::DamageSeen);
    }
}
