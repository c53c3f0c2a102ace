//! The thread that keeps a server's mirrors current. It only changes the settings, and the follower does the rest.

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use symtrail_cancel::Cancel;

use super::{Report, Shared};
use crate::engine::Engine;
use crate::fetch::Round;
use crate::projects::{DEFAULT_INTERVAL, Remote};

const TICK: Duration = Duration::from_millis(200);

/// After a failure, the next round comes this soon at the latest.
const RETRY: Duration = Duration::from_secs(60);

/// Returns when `cancel` says so.
pub(super) fn run(engine: &Engine, shared: &Shared, cancel: &Cancel, report: impl Fn(Report) + Clone + Send + 'static) {
    // When the last round of each remote and of each lone mirror began, and what the remote was then.
    let mut rounds: HashMap<String, (Instant, Option<Remote>)> = HashMap::new();
    while !cancel.is_cancelled() {
        let settings = shared.view().settings.clone();
        let mut is_due = |name: &String, remote: Option<&Remote>, has_failed: bool| {
            let interval =
                remote.map_or(DEFAULT_INTERVAL, |it| it.interval).min(if has_failed { RETRY } else { Duration::MAX });
            let is_due =
                rounds.get(name).is_none_or(|(began, then)| began.elapsed() >= interval || then.as_ref() != remote);
            rounds.extend(is_due.then(|| (name.clone(), (Instant::now(), remote.cloned()))));
            is_due
        };
        let has_failed = |name: &String| settings.listings.get(name).is_some_and(|it| it.error.is_some());
        let remotes = settings.remotes.iter().filter(|(name, remote)| is_due(name, Some(remote), has_failed(name)));
        let mut due =
            Vec::from_iter(remotes.map(|(name, _)| Round { remotes: vec![name.clone()], ..Round::default() }));
        let lone =
            settings.mirrors().filter(|(name, _, it)| it.member.is_none() && is_due(name, None, it.error.is_some()));
        let sources = Vec::from_iter(lone.map(|(name, ..)| name.clone()));
        due.extend((!sources.is_empty()).then(|| Round { sources, ..Round::default() }));
        // Each round has a thread of its own, so that a repository that hangs holds up no later round.
        for round in due {
            let (engine, cancel, report, before) = (engine.clone(), cancel.clone(), report.clone(), settings.clone());
            thread::spawn(move || {
                let outcome = engine.fetch(&round, &cancel, |_| Ok(())).and_then(|()| engine.settings());
                let known = before.listing_problems(&round.remotes);
                let problems =
                    outcome.map_or_else(|error| vec![error.to_string()], |it| it.listing_problems(&round.remotes));
                let new = problems.into_iter().filter(|problem| !known.contains(problem) && !cancel.is_cancelled());
                new.for_each(|problem| report(Report::Warning(problem)));
            });
        }
        thread::sleep(TICK);
    }
}
