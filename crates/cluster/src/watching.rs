//! A publisher that stays: it commits each change, and answers what takes the trees themselves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use symtrail_engine::{Live, Publication};

use crate::answering::{Answerer, Answering, Opened};
use crate::messages::{Call, Presence, ROLL_CALL, Role, roll_call_subject};
use crate::node::POLL;
use crate::{Published, Publisher, RUNTIME, Trouble, unique_id};

const BETWEEN_COMMITS: Duration = Duration::from_millis(500);

/// With no change, the shard is still gone over this often, to collect old tables and replace lost ones.
const UPKEEP: Duration = Duration::from_secs(60);

impl Publisher {
    /// Publishes each change, and answers for the shard's history. It returns only if its first commit fails.
    pub fn watch(mut self, live: Arc<Live>, on_first: impl FnOnce(Published)) -> Result<()> {
        let id = self.watcher.insert(unique_id()).clone();
        let history = Arc::new(History { id, live: live.clone(), commit: 0.into(), is_failing: false.into() });
        let mut trouble = Trouble::new(&self.cluster.log, format!("publish shard {}", self.shard));
        let mut watcher = Watcher { publisher: self, history, answering: None, last: None };
        let mut seen = live.wait_for_change(0, Duration::ZERO);
        on_first(watcher.publish(true)?.unwrap_or_default());
        loop {
            std::thread::sleep(BETWEEN_COMMITS);
            let before = seen;
            seen = live.wait_for_change(seen, if trouble.last.is_some() { Duration::ZERO } else { POLL });
            let failure = watcher.publish(seen != before || trouble.last.is_some()).err();
            if let Some(symtrail_index::Error::Damaged(_)) = failure.as_ref().and_then(|error| error.downcast_ref()) {
                live.repair();
            }
            watcher.history.is_failing.store(failure.is_some(), Relaxed);
            trouble.note(failure.map(|error| format!("{error:#}")));
            watcher.answering.iter().for_each(|(_, answering)| answering.close_idle_sessions());
        }
    }
}

struct Watcher {
    publisher: Publisher,
    history: Arc<History>,
    /// With the id of the cluster that it answers in.
    answering: Option<(String, Answering)>,
    /// What it last committed, and when.
    last: Option<(Publication, Instant)>,
}

impl Watcher {
    /// `None` if there was nothing to do.
    fn publish(&mut self, may_have_changed: bool) -> Result<Option<Published>> {
        let Publisher { cluster, shard, .. } = &self.publisher;
        // Another publisher may have committed, or the store may have been emptied, with no change here.
        let newest = RUNTIME.block_on(cluster.bucket.commits_of(shard))?.pop();
        let is_due = match newest.is_some_and(|newest| newest.number == self.history.commit.load(Relaxed)) {
            true => self.last.as_ref().is_some_and(|(_, time)| time.elapsed() >= UPKEEP),
            false => !RUNTIME.block_on(self.has_rival())?,
        };
        if !is_due && !may_have_changed {
            return Ok(None);
        }
        let (publication, snapshot) = self.history.live.publication()?;
        if !is_due && self.last.as_ref().is_some_and(|(last, _)| *last == publication) {
            return Ok(None);
        }
        let published = RUNTIME.block_on(self.publisher.commit(&publication, &snapshot))?;
        self.history.commit.store(published.commit, Relaxed);
        if is_due || self.answering.is_none() {
            let id = RUNTIME.block_on(cluster.bucket.cluster_id())?;
            if self.answering.as_ref().is_none_or(|(known, _)| *known != id) {
                let answering = Answering::start(&cluster.bus, &id, shard, Role::Publisher, self.history.clone())?;
                self.answering = Some((id, answering));
            }
        }
        self.last = Some((publication, Instant::now()));
        Ok(Some(published))
    }

    /// Whether the newest commit is that of another watcher, which may still run. With no change to show, the two would
    /// otherwise take turns to upload everything.
    async fn has_rival(&self) -> Result<bool> {
        let (Some(_), (_, Some(commit))) = (&self.last, self.publisher.last_commit().await?) else { return Ok(false) };
        let (Some(rival), bus) = (commit.watcher.filter(|id| *id != self.history.id), &self.publisher.cluster.bus)
        else {
            return Ok(false);
        };
        let present = bus.roll_call::<(String, Presence)>(&roll_call_subject(&commit.cluster), ROLL_CALL).await;
        let is_rival =
            |(_, presence): &(_, Presence)| matches!(presence, Presence::Publisher { id, .. } if *id == rival);
        Ok(present.iter().any(is_rival) || !bus.is_connected())
    }
}

struct History {
    id: String,
    live: Arc<Live>,
    /// The number of its last commit.
    commit: AtomicU64,
    is_failing: AtomicBool,
}

impl Answerer for History {
    fn open(&self, call: &Call) -> Opened {
        Opened { view: self.live.shard_view(&call.caller, &call.allowance), commit: 0, is_behind: false }
    }

    fn presence(&self) -> Presence {
        let is_failing = self.is_failing.load(Relaxed) || self.live.is_failing();
        Presence::Publisher { id: self.id.clone(), commit: self.commit.load(Relaxed), is_failing }
    }

    fn repair(&self) {
        self.live.repair();
    }
}
