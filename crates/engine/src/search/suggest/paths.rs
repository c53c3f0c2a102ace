//! Completes a path from the start of any of its parts.

use std::cmp::Reverse;
use std::collections::HashMap;

use symtrail_protocol::{Suggestion, Suggestions};
use symtrail_query::{composed, composed_text};

use super::Prefix;
use super::files::MAX_ENTRIES;
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::view::Indexed;

pub fn complete(projects: &[Indexed], typed: &str, most: usize) -> Result<Suggestions> {
    // As in `path:`, these tie the text to the project's root.
    let (root, rest) = typed.split_at(if typed.starts_with("./") { 2 } else { usize::from(typed.starts_with('/')) });
    let rest = &*composed_text(rest);
    let (prefix, slashes) = (Prefix::new(rest), rest.matches('/').count());
    let mut found = HashMap::<&[u8], (usize, Vec<&str>)>::new();
    let mut entries_read = 0;
    for project in projects {
        if entries_read > MAX_ENTRIES {
            break;
        }
        let catalogue = project.catalogue;
        entries_read += catalogue.positions().len();
        for entry in catalogue.entries(catalogue.positions()) {
            let entry = entry?;
            let parts = entry.path.strip_suffix(b"/").unwrap_or(entry.path);
            let start = memchr::memrchr_iter(b'/', parts).nth(slashes).map_or(0, |slash| slash + 1);
            if !prefix.starts(&composed(&parts[start..])) || (start > 0 && !root.is_empty()) || parts.is_empty() {
                continue;
            }
            let files = match FileInfo::of(&entry.record).kind {
                EntryKind::Folder => {
                    let below = catalogue.subtree(entry.path)?;
                    let is_file = |entry: symtrail_index::Entry| FileInfo::of(&entry.record).kind.is_file();
                    if catalogue.entries(below.clone()).flatten().any(is_file) {
                        catalogue.count_shown(below) - 1
                    } else {
                        0
                    }
                }
                kind => usize::from(kind.is_file()),
            };
            if files > 0 {
                let (score, holders) = found.entry(&entry.path[start..]).or_default();
                *score += files;
                holders.extend((holders.last() != Some(&project.name)).then_some(project.name));
            }
        }
    }
    // A query cannot spell a name that is not UTF-8.
    let mut found: Vec<_> =
        found.into_iter().flat_map(|(text, it)| str::from_utf8(text).map(|text| (text, it))).collect();
    found.sort_unstable_by_key(|(text, (score, _))| (Reverse(*score), text.len(), *text));
    let best = found.into_iter().take(most).map(|(text, (score, holders))| Suggestion {
        text: format!("{root}{text}"),
        projects: holders.into_iter().map(str::to_owned).collect(),
        score,
    });
    Ok(Suggestions { best: best.collect(), is_partial: entries_read > MAX_ENTRIES })
}
