//! Walks a history from its newest commit back, and knows each file by the path that it has now.

use std::collections::{HashMap, HashSet};

use symtrail_git::{Renames, Result, Touch, parse_messages, parse_touches};
use symtrail_query::CommitPattern;

use super::archive::{Archive, CommitChunk};
use crate::history::HistoryScope;

#[derive(Default)]
pub struct Trail {
    /// The files that a matching commit changed. Some no longer exist.
    pub found: HashSet<Vec<u8>>,
    /// For a path that was renamed later, the path now.
    renamed: HashMap<Vec<u8>, Vec<u8>>,
    /// The paths at which a file appeared later.
    created: HashSet<Vec<u8>>,
    /// The paths that a later commit may have renamed, where a partial clone lacks the contents to tell.
    maybe_renamed: HashSet<Vec<u8>>,
    /// Whether a matching commit changed one of those, so that a file may be missing from `found`.
    pub may_miss_renames: bool,
}

impl Trail {
    pub fn follow(
        &mut self,
        archive: &Archive,
        scope: &HistoryScope,
        runs: &[CommitChunk],
        pattern: &CommitPattern,
    ) -> Result<()> {
        // Changes cost far more than messages, so they are read only as far back as the oldest match.
        let (mut touches, mut unread_runs) = (archive.touches(runs), 0);
        for messages in archive.messages(runs) {
            let messages = messages?;
            let matching = parse_messages(&messages).filter(|[id, date, text]| pattern.matches(id, date, text));
            let matching: HashSet<&[u8]> = matching.map(|[id, ..]| id).collect();
            unread_runs += 1;
            if !matching.is_empty() {
                for run in touches.by_ref().take(std::mem::take(&mut unread_runs)) {
                    let (output, renames) = run?;
                    for commit in Vec::from_iter(parse_touches(&output)).chunk_by(|a, b| a.commit == b.commit) {
                        let is_match = matching.contains(commit[0].commit);
                        if renames == Renames::Exact {
                            self.note_possible_renames(commit);
                        }
                        commit.iter().for_each(|touch| self.step_back(scope, touch, is_match));
                    }
                }
            }
        }
        Ok(())
    }

    /// A commit that adds one file and deletes another may have renamed and edited it.
    fn note_possible_renames(&mut self, commit: &[Touch]) {
        if commit.iter().any(|touch| touch.is_new && touch.renamed_from.is_none()) {
            for Touch { path, .. } in commit.iter().filter(|touch| touch.is_deleted) {
                self.may_miss_renames |= self.was_found_as(path);
                self.maybe_renamed.insert(path.to_vec());
            }
        }
    }

    /// A branch can change a file under its old name after the rename, and be merged later still.
    fn was_found_as(&self, old_path: &[u8]) -> bool {
        self.found.contains(old_path) && !self.created.contains(old_path)
    }

    /// Like a log, the trail ends where a file came into the project.
    fn step_back(&mut self, scope: &HistoryScope, touch: &Touch, is_match: bool) {
        let is_shown = |path: &[u8]| scope.to_project(path, false).is_some();
        let renamed_from = touch.renamed_from.filter(|old| is_shown(old));
        let now = self.renamed.get(touch.path).map_or(touch.path, Vec::as_slice).to_vec();
        if (is_match || renamed_from.is_some_and(|old| self.was_found_as(old))) && is_shown(touch.path) {
            self.may_miss_renames |= !touch.is_deleted && self.maybe_renamed.contains(touch.path);
            self.found.insert(now.clone());
        }
        self.renamed.extend(renamed_from.map(|old| (old.to_vec(), now)));
        self.created.extend(touch.is_new.then(|| touch.path.to_vec()));
    }
}
