//! A repository's history in runs of consecutive commits, from the cache or else from git.
//!
//! An entry is git's output in lz4, under a hash of the commit ids that it was asked about, so it is never stale. Where
//! a run ends depends on a commit's id and not on a count, so a new commit changes one run, and branches share the
//! others.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use bstr::ByteSlice;
use symtrail_cancel::Cancel;
use symtrail_git::{Error, MESSAGE_FORMAT, ObjectId, Renames, Repository, Result};

use crate::engine::{ANCESTRIES, Engine, MESSAGES, TOUCHES};

/// One id in 512 sorts before this.
const RUN_END: &[u8] = b"008";

/// The ids of some commits, one a line.
pub type CommitChunk = Vec<u8>;

pub struct Archive<'a> {
    pub engine: &'a Engine,
    /// A checkout and its revisions share their caches.
    pub source: &'a str,
    pub repository: &'a Repository,

    pub cancel: &'a Cancel,
}

impl Archive<'_> {
    /// All commits up to `tip`, newest first, and whether a shallow clone cuts them off.
    pub fn runs(&self, tip: &ObjectId) -> Result<(Vec<CommitChunk>, bool)> {
        let shallow = self.repository.shallow_commits()?;
        let question = String::from_iter([tip].into_iter().chain(&shallow).map(ObjectId::as_str)).into_bytes();
        let ids = self.remembered(ANCESTRIES, &question, |time| self.repository.ancestry(tip, time, self.cancel))?;
        // A commit that has lost its parents seems to add every file.
        let shallow: HashSet<&[u8]> = shallow.iter().map(|id| id.as_str().as_bytes()).collect();
        let (cut, ids): (Vec<_>, Vec<_>) = ids.lines_with_terminator().partition(|id| shallow.contains(id.trim_end()));
        Ok((ids.split_inclusive(|id| *id < RUN_END).map(<[_]>::concat).collect(), !cut.is_empty()))
    }

    pub fn messages(&self, runs: &[CommitChunk]) -> impl Iterator<Item = Result<Vec<u8>>> {
        in_waves(runs, |run| {
            let question = [MESSAGE_FORMAT.as_bytes(), run].concat();
            self.remembered(MESSAGES, &question, |time| self.repository.messages(run, time, self.cancel))
        })
    }

    pub fn touches(&self, runs: &[CommitChunk]) -> impl Iterator<Item = Result<(Vec<u8>, Renames)>> {
        in_waves(runs, |run| {
            Renames::best_possible(|renames| {
                let question = [if renames == Renames::Exact { &b"exact renames\n"[..] } else { b"" }, run].concat();
                self.remembered(TOUCHES, &question, |time| self.repository.touches(run, renames, time, self.cancel))
            })
        })
    }

    fn remembered(
        &self,
        cache: &str,
        question: &[u8],
        ask: impl FnOnce(Duration) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        self.cancel.check().map_err(|_| Error::TimedOut)?;
        let (cache, key) = (self.engine.history_cache(self.source, cache), blake3::hash(question));
        let kept =
            cache.get(key.as_bytes()).and_then(|packed| lz4_flex::block::decompress_size_prepended(&packed).ok());
        kept.map_or_else(
            || {
                ask(self.cancel.time_left())
                    .inspect(|answer| cache.put(key.as_bytes(), &lz4_flex::block::compress_prepend_size(answer)))
            },
            Ok,
        )
    }
}

/// Reads a run on each core whenever the last wave is used up. The threads are not rayon's, since they wait for git.
fn in_waves<R: Send>(runs: &[CommitChunk], read: impl Fn(&CommitChunk) -> R + Sync) -> impl Iterator<Item = R> {
    runs.chunks(rayon::current_num_threads()).flat_map(move |wave| {
        thread::scope(|scope| {
            let readers: Vec<_> = wave.iter().map(|run| scope.spawn(|| read(run))).collect();
            let joined = readers.into_iter().map(thread::ScopedJoinHandle::join);
            joined.map(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect::<Vec<_>>()
        })
    })
}
