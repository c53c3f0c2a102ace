//! Scans the changes of a whole history. Starting git anew for each batch of commits would take three times as long,
//! mostly to map the packs and to unpack the same deltas again, so a scan keeps a process for each core.

use std::io::{BufRead, Write};
use std::process::ChildStdin;
use std::sync::mpsc::{self, Receiver, Sender};

use bstr::ByteSlice;
use parking_lot::Mutex;

use crate::BULK_LIMITS;
use crate::bulk_log::RENAME_LIMIT;
use crate::clones::rename_option;
use crate::log::{FORMAT, parse_log};
use crate::search::PATCH;
use crate::{
    Cancel, ChangeFilter, Changeset, Error, FileChange, LineTest, ObjectId, Process, Renames, Repository, Result,
    RunLimits, Subcommand,
};
use symtrail_vcs::{ChangeScan, SEARCHES, Slot};

const MAX_WORKERS: usize = 8;

/// For the unpacked objects that deltas are based on, shared out among the workers. Each gets at least git's default.
const DELTA_CACHE_MIB: usize = 512;
const USUAL_DELTA_CACHE_MIB: usize = 96;

/// One scan, which several threads may ask.
pub(crate) struct GitScan<'a> {
    repository: &'a Repository,
    filter: ChangeFilter<'a>,
    cancel: &'a Cancel,
    /// The workers that are free. One is `None` until it is needed.
    free: Mutex<Receiver<Option<Worker>>>,
    release: Sender<Option<Worker>>,
    /// git repeats a line of input that is no id, which tells where an answer ends. No file can know this one.
    end_mark: String,
    workers: usize,
    _slot: Slot,
}

struct Worker {
    process: Process,
    input: ChildStdin,
}

impl Repository {
    /// Waits until few enough other scans are running. No process is started yet.
    pub(crate) fn scan<'a>(
        &'a self,
        filter: ChangeFilter<'a>,
        cores: usize,
        cancel: &'a Cancel,
    ) -> Result<GitScan<'a>> {
        let slot = SEARCHES.wait(cancel)?;
        let (release, free) = mpsc::channel();
        let workers = cores.clamp(1, MAX_WORKERS);
        (0..workers).for_each(|_| drop(release.send(None)));
        let end_mark = format!("~{:032x}\n", fastrand::u128(..));
        Ok(GitScan { repository: self, filter, cancel, free: free.into(), release, end_mark, workers, _slot: slot })
    }
}

impl ChangeScan for GitScan<'_> {
    fn ancestry(&self, tip: &ObjectId) -> Result<Box<dyn BufRead>> {
        let command = self.repository.git(Subcommand::RevList, self.cancel).arg(tip.as_str()).path(b"");
        Ok(Box::new(command.buffered().limits(BULK_LIMITS).spawn_uncounted()?))
    }

    fn matches(&self, ids: &[u8]) -> Result<Vec<(Changeset, Vec<FileChange>)>> {
        let (mut output, mut edit) = (Vec::new(), PatchReader::default());
        match self.filter.line {
            Some(is_sought) => self.ask(ids, |line| edit.take(line, is_sought, &mut output)),
            None => self.ask(ids, |line| output.extend_from_slice(line)),
        }?;
        Ok(parse_log(&output))
    }
}

impl GitScan<'_> {
    fn ask(&self, ids: &[u8], take: impl FnMut(&[u8])) -> Result<()> {
        let idle = self.free.lock().recv().expect("the scan holds a sender");
        let outcome = idle.map_or_else(|| self.start(), Ok).and_then(|worker| self.exchange(worker, ids, take));
        let (worker, outcome) = outcome.map_or_else(|error| (None, Err(error)), |worker| (Some(worker), Ok(())));
        drop(self.release.send(worker));
        outcome.map_err(|error| self.repository.classify_error(error))
    }

    fn start(&self) -> Result<Worker> {
        let ChangeFilter { paths, text, line } = self.filter;
        // A file that was only renamed adds and removes nothing. Finding that out is all that may need its contents.
        let renames = if text.is_some() || line.is_some() { Renames::Similar } else { Renames::Exact };
        let options =
            ["--stdin", "-r", "--root", "--raw", "--no-abbrev", "--no-notes", rename_option(renames), RENAME_LIMIT];
        let cache = format!("{}m", (DELTA_CACHE_MIB / self.workers).clamp(USUAL_DELTA_CACHE_MIB, DELTA_CACHE_MIB / 2));
        let command = self
            .repository
            .git(Subcommand::DiffTree, self.cancel)
            .setting("core.deltaBaseCacheLimit", &cache)
            .args(FORMAT)
            .args(options);
        let command = command.args(["-p", "-U0"].into_iter().chain(PATCH).filter(|_| line.is_some()));
        // Joined to its option, the text cannot pass for another.
        let command = command.args(text.map(|text| format!("-S{text}"))).paths(paths);
        let mut process =
            command.buffered().limits(RunLimits { output_bytes: u64::MAX, ..BULK_LIMITS }).spawn_uncounted()?;
        Ok(Worker { input: process.take_input().expect("the input is piped"), process })
    }

    fn exchange(
        &self,
        Worker { mut process, mut input }: Worker,
        ids: &[u8],
        mut take: impl FnMut(&[u8]),
    ) -> Result<Worker> {
        let process = std::thread::scope(|threads| {
            // If git stops reading, its exit status says why.
            threads.spawn(|| input.write_all(&[ids, self.end_mark.as_bytes()].concat()).ok());
            let mut line = Vec::new();
            while process.read_until(b'\n', &mut line)? > 0 {
                let last = line.strip_suffix(self.end_mark.as_bytes());
                take(last.unwrap_or(&line));
                if last.is_some() {
                    return Ok(process);
                }
                line.clear();
            }
            drop(process);
            Err(Error::Failed("git", "git diff-tree ended early".to_owned()))
        })?;
        Ok(Worker { process, input })
    }
}

/// Reads commits that are each followed by their raw changes and then by a patch, and writes those that have a sought
/// line, with the raw changes of the files that do. The patches are not kept, since they may be huge.
#[derive(Default)]
struct PatchReader {
    /// The commit and its raw changes, as far as they have come.
    heading: Vec<u8>,
    is_in_patch: bool,
    is_in_hunk: bool,
    is_written: bool,
    /// `OLD NEW` for the blobs of the present file, until that is written.
    blobs: Option<Vec<u8>>,
}

impl PatchReader {
    /// A commit has this many fields, each of which ends in NUL.
    const FIELDS: usize = 7;

    fn take(&mut self, line: &[u8], is_sought: LineTest, output: &mut Vec<u8>) {
        if self.is_in_patch && line.split_str("\0").next().and_then(ObjectId::parse).is_some() {
            *self = PatchReader::default();
        }
        if !self.is_in_patch {
            // An empty field parts the raw changes from the patch. Among the commit's own fields, some may be empty.
            let start = self.heading.len();
            self.heading.extend_from_slice(line);
            let end = line.find("\0\0diff --git ").map(|at| start + at + 1);
            if let Some(end) = end.filter(|end| self.heading[..*end].find_iter("\0").count() > PatchReader::FIELDS) {
                self.heading.truncate(end);
                self.is_in_patch = true;
            }
            return;
        }
        match line.split_first() {
            Some((b'+' | b'-', text)) if self.is_in_hunk => {
                let text = text.strip_suffix(b"\n").map_or(text, |text| text.strip_suffix(b"\r").unwrap_or(text));
                if let Some(blobs) = self.blobs.take_if(|_| is_sought(text)) {
                    self.write_change(&blobs, output);
                }
            }
            Some((b'@' | b'\\', _)) => self.is_in_hunk = true,
            _ => {
                self.is_in_hunk = false;
                if let Some(rest) = line.strip_prefix(b"index ") {
                    self.blobs = rest.fields_with(|c| c == ' ' || c == '\n').next().map(|pair| pair.replace("..", " "));
                }
            }
        }
    }

    /// Files with equal blobs each match in turn, so a change that has been written is struck out.
    fn write_change(&mut self, blobs: &[u8], output: &mut Vec<u8>) {
        let ends =
            |from: usize, fields: usize| self.heading[from..].find_iter("\0").nth(fields - 1).map(|at| from + at + 1);
        let Some(changes) = ends(0, PatchReader::FIELDS) else { return };
        let Some(ids) = self.heading[changes..].find(blobs).map(|at| changes + at) else { return };
        let start = self.heading[..ids].rfind_byte(b':').unwrap_or(ids);
        let is_rename = self.heading.get(ids + blobs.len() + 1) == Some(&b'R');
        let Some(end) = ends(ids, if is_rename { 3 } else { 2 }) else { return };
        if !std::mem::replace(&mut self.is_written, true) {
            output.extend_from_slice(&self.heading[..changes]);
        }
        output.extend(self.heading.drain(start..end));
    }
}
