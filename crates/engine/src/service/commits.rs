//! A search for commits, over each repository that its places hold.

use std::ops::ControlFlow;
use std::time::Instant;

use symtrail_protocol::{Error, FindCommits, HistoryCursor, HistoryEnding, Location, Part, Result, Warning};

use super::Call;
use crate::history::{CommitSearch, CompiledFilter, SearchProgress};

impl Call<'_, '_> {
    pub(super) fn find_commits(&mut self, request: &FindCommits) -> Result<HistoryEnding> {
        let FindCommits { subject, revision, filter, from, most, patience } = request;
        let filter = &CompiledFilter::new(filter)?;
        let (places, mut ending) = (self.repository_places(&subject.places)?, HistoryEnding::default());
        let (until, mut left) = (patience.and_then(|patience| Instant::now().checked_add(patience)), *most);
        for (part, place) in places.iter().enumerate().skip(from.repository) {
            let skip = if part == from.repository { from.commits } else { 0 };
            let (lines, revision) = (subject.lines.clone(), revision.as_deref());
            let search = CommitSearch { filter, lines, revision, skip, most: left, until };
            let (view, mut progress, mut is_cut) = (self.view_at(place)?, SearchProgress::default(), false);
            let outcome = view.history(place).and_then(|history| {
                history.search(&search, &mut progress, &mut |found, nodes| {
                    // One commit past the last tells that there are more, and is the first of the next request.
                    let Some(rest) = left.checked_sub(1) else {
                        is_cut = true;
                        return ControlFlow::Break(());
                    };
                    left = rest;
                    self.remember(place, nodes);
                    self.cancel.paused(|| (self.sink)(Part::Commit(Box::new(found))))
                })
            });
            let folder = place.clone();
            ending.incomplete.extend(progress.gap.map(|gap| match places.len() {
                1 => Warning::HistoryIncomplete(gap),
                _ => Warning::HistoryCut { folder: folder.clone(), gap },
            }));
            match outcome {
                Ok(()) if progress.is_done => continue,
                Ok(()) => {}
                Err(_) if self.cancel.is_cancelled() => ending.incomplete.push(Warning::HistoryTimedOut { folder }),
                Err(error) if places.len() == 1 => return Err(error.into()),
                Err(error) => {
                    ending.incomplete.push(Warning::HistoryFailed { folder, cause: error.to_string() });
                    continue;
                }
            }
            ending.rest = Some(HistoryCursor { repository: part, commits: progress.passed - usize::from(is_cut) });
            break;
        }
        Ok(ending)
    }

    /// Each of `places` that is in a repository, and after it the top of each repository below it.
    fn repository_places(&self, places: &[Location]) -> Result<Vec<Location>> {
        let (mut all, mut failure) = (Vec::new(), None);
        for place in places {
            let view = self.view_at(place)?;
            match view.history(place) {
                Ok(_) => all.push(place.clone()),
                Err(error) => failure = Some(error),
            }
            for (top, _) in view.repository_folders(&place.project)? {
                let top = top.strip_suffix(b"/").unwrap_or(&top);
                all.extend(
                    (top.len() > place.path.len() && place.overlaps(top)).then(|| Location::new(&place.project, top)),
                );
            }
        }
        match failure.filter(|_| all.is_empty()) {
            Some(error) => Err(Error::from(error)),
            None => Ok(all),
        }
    }
}
