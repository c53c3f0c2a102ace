//! Searches changes by reading patches.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, Cursor};

use bstr::ByteSlice;
use symtrail_cancel::Cancel;
use symtrail_diff::line_map;

use super::{Adapter, Entry, Program, is_below, parse_ids};
use crate::{ChangeFilter, ChangeScan, FileChange, ObjectId, Result, Slot};

/// How many commits' patches are held at once.
const BATCH: usize = 64;

pub(super) struct PatchScan<'a, P> {
    pub adapter: &'a Adapter<P>,
    pub filter: ChangeFilter<'a>,
    pub cancel: &'a Cancel,
    pub _slot: Slot,
}

impl<P: Program> ChangeScan for PatchScan<'_, P> {
    fn ancestry(&self, tip: &ObjectId) -> Result<Box<dyn BufRead>> {
        Ok(Box::new(Cursor::new(self.adapter.0.ancestry(tip, true, self.cancel)?)))
    }

    fn matches(&self, ids: &[u8]) -> Result<Vec<Entry>> {
        let ChangeFilter { paths, text, line } = self.filter;
        let mut entries = self.adapter.entries(&parse_ids(ids), true, self.cancel)?;
        let is_wanted = |change: &FileChange| paths.is_empty() || paths.iter().any(|path| is_below(change, path));
        entries.retain_mut(|(commit, changes)| {
            changes.retain(is_wanted);
            commit.parents.len() < 2 && !changes.is_empty()
        });
        for batch in entries.chunks_mut(BATCH).filter(|_| text.is_some() || line.is_some()) {
            let ids = Vec::from_iter(batch.iter().map(|(commit, _)| commit.id.clone()));
            for ((_, changes), patch) in batch.iter_mut().zip(self.adapter.0.patches(&ids, self.cancel)?) {
                let files = files(&patch, P::PATCH_PREFIX_BYTES);
                let by_path: HashMap<_, _> = files.iter().map(|file| (file.path, file)).collect();
                changes.retain(|FileChange { before, after }| {
                    let [old, new] = [before, after].map(|state| by_path.get(&state.as_ref()?.path[..]).copied());
                    match (old, new) {
                        // Subversion shows a rename as one file deleted and another added.
                        (Some(old), Some(new)) if old.path != new.path => {
                            FilePatch::between(&old.removed, &new.added).passes(self.filter)
                        }
                        _ => old.or(new).is_some_and(|file| file.passes(self.filter)),
                    }
                });
            }
        }
        entries.retain(|(_, changes)| !changes.is_empty());
        Ok(entries)
    }
}

/// One file of a patch, with the lines that it loses and gains. Each ends in its line feed.
#[derive(Default)]
struct FilePatch<'a> {
    path: &'a [u8],
    removed: Vec<u8>,
    added: Vec<u8>,
}

impl FilePatch<'_> {
    fn between(old: &[u8], new: &[u8]) -> FilePatch<'static> {
        let kept = line_map(&old.to_str_lossy(), &new.to_str_lossy());
        let sources: HashSet<usize> = kept.iter().flatten().copied().collect();
        let removed = old.lines_with_terminator().enumerate().filter(|(index, _)| !sources.contains(index));
        let added = new.lines_with_terminator().zip(&kept).filter(|(_, source)| source.is_none());
        FilePatch {
            path: b"",
            removed: bstr::concat(removed.map(|it| it.1)),
            added: bstr::concat(added.map(|it| it.0)),
        }
    }

    fn passes(&self, filter: ChangeFilter) -> bool {
        filter.text.is_none_or(|text| self.removed.find_iter(text).count() != self.added.find_iter(text).count())
            && filter.line.is_none_or(|is_sought| {
                [&self.removed, &self.added].into_iter().flat_map(|it| ByteSlice::lines(&it[..])).any(is_sought)
            })
    }
}

/// A hunk's header says how many lines it has, so a line such as `--- a` in it is not taken for a file's name.
fn files(patch: &[u8], prefix_bytes: usize) -> Vec<FilePatch<'_>> {
    let (mut files, mut lines_left) = (Vec::<FilePatch>::new(), 0usize);
    for line in patch.lines_with_terminator() {
        let name = || {
            line[4..]
                .split(|byte| b"\t\n".contains(byte))
                .next()
                .filter(|name| *name != b"/dev/null")?
                .get(prefix_bytes..)
        };
        match (line, files.last_mut()) {
            ([sign @ (b'-' | b'+'), text @ ..], Some(file)) if lines_left > 0 => {
                if *sign == b'-' { &mut file.removed } else { &mut file.added }.extend(text);
                lines_left -= 1;
            }
            ([b'-', b'-', b'-', b' ', ..], _) => {
                files.push(FilePatch { path: name().unwrap_or_default(), ..FilePatch::default() })
            }
            ([b'+', b'+', b'+', b' ', ..], Some(file)) => file.path = name().unwrap_or(file.path),
            ([b'@', b'@', b' ', ranges @ ..], _) => {
                let length = |range: &[u8]| {
                    range.split_once_str(",").map_or(Some(1), |(_, it)| it.to_str().ok()?.parse::<u32>().ok())
                };
                lines_left = ranges.split_str(" ").take(2).filter_map(length).map(|it| it as usize).sum();
            }
            _ => {}
        }
    }
    files
}
