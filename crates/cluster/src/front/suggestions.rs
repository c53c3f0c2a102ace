//! Merges the answers that help with a query.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use symtrail_engine::{merge_places, slips_between};
use symtrail_protocol::*;

use super::session::{Gathered, Session};
use super::warnings::merged;

/// A path's score is the sum over all shards, so each is asked for more paths than are wanted.
const SPARE_PATHS: usize = 4;

impl Session {
    pub fn complete(&self, request: &Complete, cancel: &Cancel) -> Result<Suggestions> {
        let most = request.most.saturating_mul(if request.kind == SuggestionKind::Path { SPARE_PATHS } else { 1 });
        let own = |projects| Complete { kind: request.kind, prefix: request.prefix.clone(), projects, most };
        Ok(best_of(self.gather_over(&request.projects, cancel, own)?, request.most, |_| 0))
    }

    pub fn respell(
        &self,
        &Respell { kind, ref word, ref projects, most }: &Respell,
        cancel: &Cancel,
    ) -> Result<Suggestions> {
        let own = |projects| Respell { kind, word: word.clone(), projects, most };
        Ok(best_of(self.gather_over(projects, cancel, own)?, most, |other| slips_between(word, other)))
    }

    pub fn find_files(
        &self,
        &FindFiles { ref letters, ref projects, most }: &FindFiles,
        cancel: &Cancel,
    ) -> Result<FoundFiles> {
        let gathered =
            self.gather_over(projects, cancel, |projects| FindFiles { letters: letters.clone(), projects, most })?;
        let (mut found, answers) = (
            FoundFiles { incomplete: gathered.gaps(), ..FoundFiles::default() },
            Vec::from_iter(gathered.into_answers()),
        );
        // If a pasted path means some files, only the closest of them count.
        let closeness = |answer: &FoundFiles| match answer.files.first()?.rank {
            FoundRank::Meant(Reverse(closeness), ..) => Some(closeness),
            FoundRank::Letters(..) => None,
        };
        let best = answers.iter().filter_map(closeness).max();
        for answer in answers {
            let counts = closeness(&answer) == best;
            found.total_files += if counts { answer.total_files } else { 0 };
            found.files.extend(answer.files.into_iter().filter(|_| counts));
            found.incomplete.extend(answer.incomplete);
        }
        found.files.sort_by(|a, b| (a.rank, &a.project).cmp(&(b.rank, &b.project)));
        found.files.truncate(most);
        Ok(FoundFiles { incomplete: merged(found.incomplete), ..found })
    }

    /// The search that goes with it tells of a lost shard.
    pub fn locate_places(
        &self,
        LocatePlaces { places, projects }: &LocatePlaces,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<FileMatch>>> {
        let gathered =
            self.gather_over(projects, cancel, |projects| LocatePlaces { places: places.clone(), projects })?;
        let mut files = vec![Vec::new(); places.len()];
        for answer in gathered.into_answers() {
            files.iter_mut().zip(answer).for_each(|(all, own)| all.extend(own));
        }
        Ok(places.iter().zip(files).map(|(place, files)| merge_places(place, files)).collect())
    }

    pub fn languages(&self, projects: &[String], cancel: &Cancel) -> Result<Vec<(Language, usize)>> {
        let all = Vec::from_iter(
            self.gather_over(projects, cancel, |projects| ListLanguages { projects })?.into_answers().flatten(),
        );
        let total = |language: &Language| {
            (*language, all.iter().filter(|(own, _)| own == language).map(|(_, files)| files).sum())
        };
        let mut languages: Vec<(_, usize)> = Language::ALL.iter().map(total).filter(|(_, files)| *files > 0).collect();
        languages.sort_by_key(|(_, files)| Reverse(*files));
        Ok(languages)
    }

    pub fn sample(&self, projects: &[String], cancel: &Cancel) -> Result<Option<SourceSample>> {
        let samples = self.gather_over(projects, cancel, |projects| GetSample { projects })?.into_answers().flatten();
        Ok(samples.min_by_key(|sample| projects.iter().position(|name| *name == sample.project)))
    }
}

fn best_of(gathered: Gathered<Suggestions>, most: usize, distance: impl Fn(&str) -> usize) -> Suggestions {
    let (mut is_partial, mut by_text) = (!gathered.lost.is_empty(), BTreeMap::<String, (Vec<String>, usize)>::new());
    for answer in gathered.into_answers() {
        is_partial |= answer.is_partial;
        for Suggestion { text, projects, score } in answer.best {
            let (holders, total) = by_text.entry(text).or_default();
            holders.extend(projects);
            holders.sort();
            *total += score;
        }
    }
    let mut best =
        Vec::from_iter(by_text.into_iter().map(|(text, (projects, score))| Suggestion { text, projects, score }));
    best.sort_by_cached_key(|it| (distance(&it.text), Reverse(it.score), it.text.len()));
    best.truncate(most);
    Suggestions { best, is_partial }
}
