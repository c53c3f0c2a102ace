//! Finds the groups of terms that may hold a fragment.

use symtrail_terms::{ByteSet, Fragment};

use super::{GROUPS, GroupRow, LISTS, TRIGRAMS, TermsTable, TrigramRow, postings, trigram};
use crate::BitSet;
use crate::table::Checked;

/// How many searches of the trigram table one fragment may take. `[a-z][a-z]` alone takes 676.
const MAX_SEARCHES: usize = 1500;

/// Reading this many bytes of a trigram's list takes as long as scanning one group would.
const LIST_BYTES_PER_GROUP: usize = 200;

/// The same, when the list is skipped through with [`postings::retain`] and not decoded.
const STEPPED_BYTES_PER_GROUP: usize = 1000;

/// Skipping pays once the list has this many bytes for each group that is still a candidate.
const BYTES_PER_STEP: usize = 4;

impl<'a> TermsTable<'a> {
    /// The groups that may have a term with the fragment, and how many they are.
    pub(super) fn groups_for(self, fragment: &Fragment) -> Checked<(BitSet, usize)> {
        let mut groups = BitSet::with_capacity(self.group_count());
        if let Some(term) = fragment.exact_term() {
            let starts_no_later =
                |group: &GroupRow| Ok(self.terms(group)?.next().is_some_and(|first| *first.rest <= *term));
            let group = self.table.seek(GROUPS, starts_no_later)?.checked_sub(1);
            groups.extend(group);
            return Ok((groups, usize::from(group.is_some())));
        }
        let mut choices = Vec::new();
        let mut searches = 0;
        for window in windows(fragment) {
            searches += search_count(&window);
            if searches > MAX_SEARCHES {
                break;
            }
            let rows = self.trigrams_matching(&window)?;
            choices.push((rows.iter().map(|row| row.list_len.get() as usize).sum::<usize>(), rows));
        }
        choices.sort_by_key(|(bytes, _)| *bytes);

        groups.insert_range(..);
        let mut count = groups.len();
        for (bytes, rows) in choices {
            match rows[..] {
                [row] if (count * BYTES_PER_STEP..=count * STEPPED_BYTES_PER_GROUP).contains(&bytes) => {
                    count -= postings::retain(self.list(row)?, &mut groups);
                }
                _ if bytes > count * LIST_BYTES_PER_GROUP => {}
                _ => {
                    let mut holding = BitSet::with_capacity(groups.len());
                    for row in rows {
                        let added = postings::add_to(self.list(row)?, 0, &mut holding);
                        added.ok_or_else(|| self.table.damage("a group is out of range"))?;
                    }
                    groups.intersect_with(&holding);
                    count = groups.count_ones(..);
                }
            }
        }
        Ok((groups, count))
    }

    fn list(self, row: &TrigramRow) -> Checked<&'a [u8]> {
        self.table.bytes(LISTS, row.list_offset.get(), row.list_len.get() as usize)
    }

    fn trigrams_matching(self, [firsts, seconds, thirds]: &[ByteSet; 3]) -> Checked<Vec<&'a TrigramRow>> {
        let (low, high) = (thirds.iter().next().unwrap_or(0), thirds.iter().last().unwrap_or(0));
        let mut rows = Vec::new();
        for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
            let (low, high) = (trigram([first, second, low]), trigram([first, second, high]));
            let start = self.table.seek(TRIGRAMS, |row: &TrigramRow| Ok(row.trigram.get() < low))?;
            for at in start..self.table.count::<TrigramRow>(TRIGRAMS) {
                let row: &TrigramRow = self.table.row(TRIGRAMS, at)?;
                if row.trigram.get() > high {
                    break;
                }
                rows.extend(thirds.contains(row.trigram.get() as u8).then_some(row));
            }
        }
        Ok(rows)
    }
}

/// The fragment's trigrams, as byte sets in the form that the trigram index uses. The cheapest to look up come first.
fn windows(fragment: &Fragment) -> Vec<[ByteSet; 3]> {
    let edge = ByteSet::of(0);
    let folded = fragment.bytes.iter().map(|set| set.iter().map(|byte| byte.to_ascii_lowercase()).collect());
    let before = fragment.starts_term.then_some(edge);
    let mut positions: Vec<ByteSet> =
        before.into_iter().chain(folded).chain(fragment.ends_term.then_some(edge)).collect();
    positions.resize(positions.len().max(3), (0..=u8::MAX).collect());
    let mut windows: Vec<[ByteSet; 3]> = positions.array_windows().copied().collect();
    windows.dedup();
    windows.sort_by_cached_key(search_count);
    windows
}

fn search_count([firsts, seconds, _]: &[ByteSet; 3]) -> usize {
    firsts.iter().count() * seconds.iter().count()
}
