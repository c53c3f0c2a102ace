//! A search for commits, through the publisher of each shard that its places lie in.

use symtrail_protocol::*;

use super::session::{Asking, Session, typed};

/// A cursor counts repositories within a run of places of one shard, and the runs in steps of this.
const RUN: usize = 1_000_000;

impl Session {
    pub fn find_commits(&self, request: &FindCommits, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<HistoryEnding> {
        let (places, asking) = (&request.subject.places, Asking::publishers(cancel));
        self.shares(places.iter().map(|place| &place.project))?;
        let runs = Vec::from_iter(
            places.chunk_by(|a, b| self.listing.shard_of(&a.project).ok() == self.listing.shard_of(&b.project).ok()),
        );
        let (mut ending, mut left, mut failures) = (HistoryEnding::default(), request.most, Vec::new());
        for (number, places) in runs.iter().enumerate().skip(request.from.repository / RUN) {
            let is_resumed = number == request.from.repository / RUN;
            let from = if is_resumed {
                HistoryCursor { repository: request.from.repository % RUN, ..request.from }
            } else {
                HistoryCursor::default()
            };
            let subject = LogSubject { places: places.to_vec(), ..request.subject.clone() };
            let (own, mut has_enough) = (FindCommits { subject, from, most: left, ..request.clone() }, false);
            let outcome = self.forward(&places[0].project, own.into(), asking, &mut |part| {
                left = left.saturating_sub(matches!(part, Part::Commit(_)).into());
                let flow = sink(part);
                has_enough = flow.is_break();
                flow
            });
            match outcome.and_then(typed::<FindCommits>) {
                Ok(HistoryEnding { rest, incomplete }) => {
                    ending.incomplete.extend(incomplete);
                    ending.rest = rest.map(|rest| HistoryCursor { repository: number * RUN + rest.repository, ..rest });
                }
                // Its places are in no repository, which matters only if none is.
                Err(error @ Error::NotFound(_)) => failures.push(error),
                Err(error @ (Error::Query(_) | Error::Invalid(_))) => return Err(error),
                Err(error) => {
                    let failed =
                        |folder: &Location| Warning::HistoryFailed { folder: folder.clone(), cause: error.to_string() };
                    ending.incomplete.extend(places.iter().map(failed));
                    failures.push(error);
                }
            }
            if has_enough || ending.rest.is_some() {
                break;
            }
        }
        let has_only_failed = failures.len() == runs.len();
        let worst = failures.into_iter().min_by_key(|error| matches!(error, Error::NotFound(_)));
        worst.filter(|_| has_only_failed).map_or(Ok(ending), Err)
    }
}
