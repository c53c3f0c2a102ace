//! Follows some lines of a file back through its log, by comparing its versions.

use std::ops::RangeInclusive;

use symtrail_diff::line_map;

use crate::{FileChange, FileLog, FileState, LineChange, Result};

/// `lines` are in `text`, the newest version. `read` gives any other.
pub(super) fn follow(
    log: FileLog,
    mut text: String,
    mut lines: RangeInclusive<u32>,
    count: usize,
    read: impl Fn(&FileState) -> Result<String>,
) -> Result<Vec<LineChange>> {
    let mut found = Vec::new();
    for (commit, FileChange { before, after }) in log.rows {
        let Some(after) = after.filter(|_| found.len() < count) else { break };
        let old = before.as_ref().map(&read).transpose()?.unwrap_or_default();
        let map = line_map(&old, &text);
        let (first, last) = (*lines.start() as usize - 1, (*lines.end() as usize).min(map.len()));
        let Some(own) = map.get(first..last).filter(|own| !own.is_empty()) else { break };
        // A line at the edge that has changed stands for all that it replaced.
        let start = own[0].unwrap_or_else(|| map[..first].iter().rev().find_map(|it| *it).map_or(0, |kept| kept + 1));
        let end = own[own.len() - 1].map(|kept| kept + 1);
        let end = end.or_else(|| map[last..].iter().find_map(|it| *it)).unwrap_or_else(|| old.lines().count());
        if own.contains(&None) || end - start != own.len() {
            found.push(LineChange { commit, old_path: before.map(|state| state.path), path: after.path, lines });
        }
        if start >= end {
            break;
        }
        (text, lines) = (old, start as u32 + 1..=end as u32);
    }
    Ok(found)
}
