//! Walks a history from its newest commit back, and knows each file by the path that it has now.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::thread;

use bstr::ByteSlice;
use symtrail_protocol::{Commit, CommitId};
use symtrail_query::CommitPattern;
use symtrail_vcs::{Renames, Result, Touch, parse_messages, parse_touches};

use crate::history::{Archive, CommitChunk, HistoryScope, reading_ahead};

/// How many of the commits that make a file match are shown with it.
const COMMITS_KEPT: usize = 3;

pub type FoundPaths = HashMap<Vec<u8>, Vec<Arc<Commit>>>;

#[derive(Default)]
pub struct Trail {
    /// The files that a matching commit changed. Some no longer exist.
    pub found: FoundPaths,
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
        let (read_messages, read_touches) = (|run| archive.messages(run), |run| archive.touches(run));
        thread::scope(|threads| {
            // Changes cost far more than messages, so they are read only as far back as the oldest match.
            let (mut touches, mut unread_runs) = (reading_ahead(threads, runs.iter(), &read_touches), 0);
            for messages in reading_ahead(threads, runs.iter(), &read_messages) {
                let messages = messages?;
                let matching = parse_messages(&messages).filter(|[id, date, text]| pattern.matches(id, date, text));
                let matching: HashMap<&[u8], _> =
                    matching.map(|fields| (fields[0], Arc::new(summary(fields)))).collect();
                unread_runs += 1;
                if !matching.is_empty() {
                    for run in touches.by_ref().take(std::mem::take(&mut unread_runs)) {
                        let (output, renames) = run?;
                        for commit in Vec::from_iter(parse_touches(&output)).chunk_by(|a, b| a.commit == b.commit) {
                            if renames == Renames::Exact {
                                self.note_possible_renames(commit);
                            }
                            commit.iter().for_each(|touch| self.step_back(scope, touch, matching.get(touch.commit)));
                        }
                    }
                }
            }
            Ok(())
        })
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
        self.found.contains_key(old_path) && !self.created.contains(old_path)
    }

    /// Like a log, the trail ends where a file came into the project.
    fn step_back(&mut self, scope: &HistoryScope, touch: &Touch, matching: Option<&Arc<Commit>>) {
        let is_shown = |path: &[u8]| scope.to_project(path, false).is_some();
        let renamed_from = touch.renamed_from.filter(|old| is_shown(old));
        let now = self.renamed.get(touch.path).map_or(touch.path, Vec::as_slice).to_vec();
        let under_old_name = renamed_from.filter(|old| self.was_found_as(old)).map(|old| self.found[old].clone());
        if (matching.is_some() || under_old_name.is_some()) && is_shown(touch.path) {
            self.may_miss_renames |= !touch.is_deleted && self.maybe_renamed.contains(touch.path);
            let commits = self.found.entry(now.clone()).or_default();
            let room = COMMITS_KEPT - commits.len();
            commits.extend(under_old_name.into_iter().flatten().chain(matching.cloned()).take(room));
        }
        self.renamed.extend(renamed_from.map(|old| (old.to_vec(), now)));
        self.created.extend(touch.is_new.then(|| touch.path.to_vec()));
    }
}

/// A commit from the fields that [`parse_messages`] gives, with one line of its message.
fn summary([id, date, text]: [&[u8]; 3]) -> Commit {
    let mut lines = text.lines().map(|line| line.to_str_lossy().into_owned());
    let (author, message) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let (name, address) = author.rsplit_once(" <").unwrap_or((&author, ""));
    Commit {
        id: CommitId(id.to_str_lossy().into_owned()),
        parents: Vec::new(),
        author: name.to_owned(),
        author_email: address.trim_end_matches('>').to_owned(),
        time: jiff::Timestamp::strptime("%a %b %e %H:%M:%S %Y %z", date).map_or(0, jiff::Timestamp::as_second),
        message,
    }
}
