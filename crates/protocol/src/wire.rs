//! A request and its answer between two processes. Both must be of the same version.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Answer, Part, Request, Result};

/// Where a server takes an [`Envelope`], below its base path.
pub const PROTOCOL_PATH: &str = "/api/protocol";

/// What both sides must agree on.
pub const PROTOCOL_VERSION: &str = env!("CARGO_PKG_VERSION");

/// One request, with what its session adds to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Envelope {
    /// What is asked.
    pub request: Request,
    /// See [`SessionOptions::only_projects`](crate::SessionOptions::only_projects).
    pub only_projects: Vec<String>,
    /// Whether to look for changed files first.
    pub checks_files: bool,
    /// How long the work may take. The other side may have a lower limit of its own.
    pub time_limit: Option<Duration>,
}

/// One piece of a reply. A reply without its end has broken off.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a packet is only ever in passing")]
pub enum Packet {
    /// A part of a big answer.
    Part(Part),
    /// The outcome.
    End(Result<Answer>),
}

impl Request {
    /// For a request whose answer comes in parts, the answer once its sink has had enough.
    pub fn answer_when_cut_short(&self) -> Option<Answer> {
        Some(match self {
            Request::SearchAll(_) => Answer::SearchAll(Default::default()),
            Request::Grep(_) => Answer::Grep(Default::default()),
            Request::ListDefinitions(_) => Answer::ListDefinitions(Vec::new()),
            Request::ReadPassages(_) => Answer::ReadPassages(()),
            Request::FindCommits(_) => Answer::FindCommits(Default::default()),
            _ => return None,
        })
    }
}
