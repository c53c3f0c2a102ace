//! What the processes of a cluster say to each other, and on which subjects. All subjects start with `symtrail.`.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use symtrail_engine::Allowance;
use symtrail_protocol::{Caller, Lookup, PROTOCOL_VERSION, Request};

/// Which of a shard's processes answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Node,
    Publisher,
}

/// From the front to a shard. The reply is a `Packet` on each line.
#[derive(Serialize, Deserialize)]
pub struct Call {
    /// The calls of one session are answered from one view.
    pub session: String,
    pub caller: Caller,
    pub allowance: Allowance,
    pub request: Request,
    pub time_limit: Option<Duration>,
    /// A node with an older commit than this has had time enough to take it up.
    pub due_commit: u64,
    /// Why even the newest commit may be out of date.
    pub staleness: Option<String>,
    /// Where to send lookups, if the request may lead into other shards.
    pub lookups: Option<(String, LookupScope)>,
}

/// Tells the front which of its requests a lookup is for.
pub type LookupScope = u64;

/// From a shard to the front. The reply is one `Result<Found>`.
pub type LookupCall = (LookupScope, Lookup);

/// The answer to a roll call, after the shard's name. No answer depends on it for being whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Presence {
    Node { commit: u64 },
    Publisher { id: String, commit: u64, is_failing: bool },
}

/// How long a roll call waits for answers.
pub const ROLL_CALL: Duration = Duration::from_secs(1);

/// Processes of different versions never hear each other's requests.
fn base(cluster: &str) -> String {
    format!("symtrail.{cluster}.v{}", PROTOCOL_VERSION.replace('.', "_"))
}

pub fn group_subject(cluster: &str, shard: &str, role: Role) -> String {
    format!("{}.{}.{shard}", base(cluster), if role == Role::Node { "nodes" } else { "publishers" })
}

pub fn roll_call_subject(cluster: &str) -> String {
    format!("{}.roll", base(cluster))
}

/// An empty message, which only makes nodes and fronts look at the store sooner. `shard` may be `*`.
pub fn commit_subject(shard: &str) -> String {
    format!("symtrail.committed.{shard}")
}

pub const LOOKUPS_SUBJECT: &str = "symtrail.lookups";
