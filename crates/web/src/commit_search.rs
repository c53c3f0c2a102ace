//! A search of history, from the parameters that its page and its endpoint share.

use std::ops::ControlFlow;
use std::time::Duration;

use symtrail_protocol::{CommitFilter, FindCommits, FoundCommit, HistoryEnding, LogSubject};

use crate::failure::Failure;
use crate::request::Request;

pub const MAX_COMMITS: usize = 1000;

/// The parameters of a [`CommitFilter`].
pub const FILTERS: [&str; 6] = ["text", "regex", "author", "message", "since", "until"];

pub fn commit_filter(request: &Request) -> Result<CommitFilter, Failure> {
    let [text, regex, author, message, since, until] = FILTERS.map(|name| request.parameter(name).map(str::to_owned));
    Ok(CommitFilter { text, regex, author, message, ..Default::default() }
        .between(since.as_deref(), until.as_deref())?)
}

/// It gives up to `most` commits, and stops at the first chance after `patience`.
pub fn find_commits(
    request: &Request,
    subject: &LogSubject,
    most: usize,
    patience: Duration,
) -> Result<(Vec<FoundCommit>, HistoryEnding), Failure> {
    /// One step of a search cannot be cut short, and the first may have to list every commit.
    const TIME_LIMIT: Duration = Duration::from_secs(120);
    let asked = FindCommits {
        subject: subject.clone(),
        revision: request.parameter("r").map(str::to_owned),
        filter: commit_filter(request)?,
        from: request.parameter("cursor").map(str::parse).transpose()?.unwrap_or_default(),
        most,
        patience: Some(patience),
    };
    let mut found = Vec::new();
    let ending = request.client.within(TIME_LIMIT).stream(asked, |commit| {
        found.push(*commit);
        ControlFlow::Continue(())
    })?;
    Ok((found, ending))
}
