//! One search over indexes on many machines. An object store orders the commits, and NATS finds who answers, so there is
//! no consensus, membership or replication here.
//!
//! - A [`Publisher`] uploads an index as the next commit of a shard. `bucket` describes what the store holds.
//! - A [`Node`] keeps copies of shards, and answers for them.
//! - The [`Front`] is a `Service` over all shards. It sends each request to those that it is about, and merges the answers.
//!
//! `bus` carries a request and its streamed answer over NATS, and tries another replica if one falls silent.

#![warn(missing_docs)]

mod answering;
mod bucket;
mod bus;
mod front;
mod messages;
mod node;
mod publisher;
mod watching;

use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use symtrail_engine::ClusterTable;
use tokio::runtime::Runtime;

use crate::bucket::Bucket;
use crate::bus::Bus;

pub use front::Front;
pub use node::Node;
pub use publisher::{Published, Publisher};

const MAX_NAME_BYTES: usize = 64;

/// Further lines for the log are dropped.
const LINES_WAITING: usize = 1024;

/// It only moves bytes. All other work is done on the callers' own threads.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let workers = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(8));
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(workers)
        .enable_all()
        .build()
        .expect("threads can be started")
});

/// Takes what the person who runs the process should hear of.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

/// A process's way to the store and to NATS.
#[derive(Clone)]
pub struct Cluster {
    bucket: Bucket,
    bus: Arc<Bus>,
    log: Log,
}

impl Cluster {
    /// Fails only if the table cannot be used. Neither service need be up yet.
    pub fn join(table: &ClusterTable, log: Log) -> Result<Cluster> {
        // A log that nobody reads must not hold up the threads that answer requests.
        let (lines, to_log) = flume::bounded::<String>(LINES_WAITING);
        std::thread::spawn(move || to_log.iter().for_each(|line| log(&line)));
        let log: Log = Arc::new(move |line| drop(lines.try_send(line.to_owned())));
        Ok(Cluster { bucket: Bucket::open(&table.store)?, bus: Bus::connect(table, log.clone())?, log })
    }
}

/// A shard's name is a part of paths, keys and subjects.
pub fn check_shard_name(name: &str) -> Result<()> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    ensure!(
        is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()),
        "`{name}` cannot name a shard: it takes 1 to {MAX_NAME_BYTES} ASCII letters, digits, - and _"
    );
    Ok(())
}

/// No two processes, sessions or clusters get the same.
fn unique_id() -> String {
    use std::hash::{BuildHasher, RandomState};
    format!("{:016x}{:016x}", RandomState::new().hash_one(std::process::id()), fastrand::u64(..))
}

/// Logs a failure when it begins and when it ends, and not at each try between.
struct Trouble {
    log: Log,
    subject: String,
    last: Option<String>,
}

impl Trouble {
    /// `subject` says what cannot be done, as in "cannot read the store".
    fn new(log: &Log, subject: String) -> Trouble {
        Trouble { log: log.clone(), subject, last: None }
    }

    fn note(&mut self, problem: Option<String>) {
        match (&self.last, &problem) {
            (None, Some(cause)) => (self.log)(&format!("cannot {}: {cause}", self.subject)),
            (Some(_), None) => (self.log)(&format!("can {} again", self.subject)),
            _ => {}
        }
        self.last = problem;
    }
}
