//! A repository's history in runs of consecutive commits, from the cache or else from the repository.
//!
//! An entry is an answer in lz4, under a hash of the commit ids that it was asked about, so it is never stale. Where
//! a run ends depends on a commit's id and not on a count, so a new commit changes one run, and branches share the
//! others.

use std::collections::{HashSet, VecDeque};
use std::io::{BufRead, Read};
use std::thread;

use bstr::ByteSlice;
use serde::Serialize;
use serde::de::DeserializeOwned;
use symtrail_cancel::Cancel;
use symtrail_vcs::{ChangeScan, Error, ObjectId, Renames, Result, Vcs};

use crate::engine::{ANCESTRIES, Engine, MESSAGES, TOUCHES};

/// True of one hash in 512, and of one revision number in 1,000.
fn ends_run(id: &[u8]) -> bool {
    id < &b"008"[..] || (id.len() < 20 && id.trim_end().ends_with(b"000"))
}

/// This leaves some of the git processes that may run at once for pages.
const MAX_READERS: usize = 12;

/// The ids of some commits, one a line.
pub type CommitChunk = Vec<u8>;

pub struct Archive<'a> {
    pub engine: &'a Engine,
    /// A checkout and its revisions share their caches.
    pub source: &'a str,
    pub repository: &'a dyn Vcs,
    pub cancel: &'a Cancel,
}

impl Archive<'_> {
    /// All commits up to `tip`, newest first, and whether a shallow clone cuts them off.
    pub fn runs(&self, tip: &ObjectId) -> Result<(Vec<CommitChunk>, bool)> {
        let shallow = self.repository.shallow_commits()?;
        let question = String::from_iter([tip].into_iter().chain(&shallow).map(ObjectId::as_str)).into_bytes();
        let ids = self.remembered(ANCESTRIES, &question, || self.repository.ancestry(tip, self.cancel))?;
        // A commit that has lost its parents seems to add every file.
        let shallow: HashSet<&[u8]> = shallow.iter().map(|id| id.as_str().as_bytes()).collect();
        let (cut, ids): (Vec<_>, Vec<_>) = ids.lines_with_terminator().partition(|id| shallow.contains(id.trim_end()));
        Ok((ids.split_inclusive(|id| ends_run(id)).map(<[_]>::concat).collect(), !cut.is_empty()))
    }

    /// The same with merges, less the first `skip` commits. On a first search, runs come while git still lists them.
    pub fn runs_from(
        &self,
        scan: &dyn ChangeScan,
        tip: &ObjectId,
        skip: usize,
    ) -> Result<Box<dyn Iterator<Item = Result<CommitChunk>> + '_>> {
        let question = format!("{:?}", ("with merges", tip, self.repository.shallow_commits()?)).into_bytes();
        let list = || {
            let mut ids = Vec::new();
            scan.ancestry(tip)?.read_to_end(&mut ids)?;
            Ok(ids)
        };
        // A search that goes on in steps would otherwise list all its earlier commits at each.
        if skip > 0 || self.cached(ANCESTRIES, &question).is_some() {
            let ids = self.remembered(ANCESTRIES, &question, list)?;
            let ids = Vec::from_iter(ids.lines_with_terminator().skip(skip));
            let runs = Vec::from_iter(ids.split_inclusive(|id| ends_run(id)).map(|run| Ok(run.concat())));
            return Ok(Box::new(runs.into_iter()));
        }
        let (mut process, mut all) = (Some(scan.ancestry(tip)?.split(b'\n')), Vec::new());
        let mut next_run = move || {
            let start = all.len();
            while let Some(mut running) = process.take() {
                let Some(id) = running.next().transpose()? else {
                    self.keep(ANCESTRIES, &question, &all);
                    break;
                };
                all.extend(id.iter().chain(b"\n"));
                process = Some(running);
                if ends_run(&id) {
                    break;
                }
            }
            Ok(Some(all[start..].to_vec()).filter(|run| !run.is_empty()))
        };
        Ok(Box::new(std::iter::from_fn(move || next_run().transpose())))
    }

    pub fn messages(&self, run: &CommitChunk) -> Result<Vec<u8>> {
        let question = [&b"messages\n"[..], run].concat();
        self.remembered(MESSAGES, &question, || self.repository.messages(run, self.cancel))
    }

    pub fn touches(&self, run: &CommitChunk) -> Result<(Vec<u8>, Renames)> {
        Renames::best_possible(|renames| {
            let question = [if renames == Renames::Exact { &b"exact renames\n"[..] } else { b"" }, run].concat();
            self.remembered(TOUCHES, &question, || self.repository.touches(run, renames, self.cancel))
        })
    }

    /// `question` holds all that the answer depends on.
    pub fn remembered(&self, cache: &str, question: &[u8], ask: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        self.cancel.check().map_err(|_| Error::TimedOut)?;
        let asked = || ask().inspect(|answer| self.keep(cache, question, answer));
        self.cached(cache, question).map_or_else(asked, Ok)
    }

    /// The same for an answer that is not bytes.
    pub fn remembered_value<T: Serialize + DeserializeOwned>(
        &self,
        cache: &str,
        question: &[u8],
        ask: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.cancel.check().map_err(|_| Error::TimedOut)?;
        let asked = || ask().inspect(|answer| self.keep_value(cache, question, answer));
        self.cached_value(cache, question).map_or_else(asked, Ok)
    }

    pub fn cached_value<T: DeserializeOwned>(&self, cache: &str, question: &[u8]) -> Option<T> {
        postcard::from_bytes(&self.cached(cache, &[question, b" as a value"].concat())?).ok()
    }

    pub fn keep_value(&self, cache: &str, question: &[u8], answer: &impl Serialize) {
        if let Ok(bytes) = postcard::to_stdvec(answer) {
            self.keep(cache, &[question, b" as a value"].concat(), &bytes);
        }
    }

    pub fn cached(&self, cache: &str, question: &[u8]) -> Option<Vec<u8>> {
        let packed = self.engine.history_cache(self.source, cache).get(blake3::hash(question).as_bytes())?;
        lz4_flex::block::decompress_size_prepended(&packed).ok()
    }

    pub fn keep(&self, cache: &str, question: &[u8], answer: &[u8]) {
        let packed = lz4_flex::block::compress_prepend_size(answer);
        self.engine.history_cache(self.source, cache).put(blake3::hash(question).as_bytes(), &packed);
    }
}

/// The results of `read` for each of `runs`, in order. The next few are read meanwhile, on threads that are not rayon's,
/// since they wait for git.
pub fn reading_ahead<'s, T: Send + 's, R: Send + 's>(
    threads: &'s thread::Scope<'s, '_>,
    mut runs: impl Iterator<Item = T>,
    read: &'s (impl Fn(T) -> R + Sync),
) -> impl Iterator<Item = R> {
    // Runs differ much in length, so with only one for each core, some cores would stand idle.
    let (most, mut readers) = ((4 * rayon::current_num_threads()).min(MAX_READERS), VecDeque::new());
    std::iter::from_fn(move || {
        readers.extend(runs.by_ref().take(most - readers.len()).map(|run| threads.spawn(move || read(run))));
        Some(readers.pop_front()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
