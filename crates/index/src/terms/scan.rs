//! Matches a fragment against stored terms by the shift-and algorithm, with one bit of state for each of its positions.
//! The state after each byte is kept, so the prefix that a term shares with the one before is not read again.

use rayon::prelude::*;
use symtrail_terms::Fragment;

use super::{GROUPS, StoredTerm, TermsTable};
use crate::BitSet;
use crate::table::Checked;

/// With fewer groups, waking another thread costs more than it saves.
pub const GROUPS_PER_TASK: usize = 1024;

impl TermsTable<'_> {
    /// The blocks of every term in `groups` that holds the fragment.
    pub(super) fn blocks_with(self, fragment: &Fragment, groups: &BitSet) -> Checked<BitSet> {
        let scan = |groups: &[usize]| {
            let mut matcher = FragmentMatcher::new(fragment);
            let mut blocks = BitSet::with_capacity(self.block_count);
            for group in groups {
                for term in self.terms(self.table.row(GROUPS, *group)?)? {
                    if matcher.matches(&term) {
                        self.add_blocks(&term, &mut blocks)?;
                    }
                }
            }
            Ok(blocks)
        };
        let groups: Vec<usize> = groups.ones().collect();
        if groups.len() < 2 * GROUPS_PER_TASK {
            return scan(&groups);
        }
        let nothing = || BitSet::with_capacity(self.block_count);
        groups.par_chunks(GROUPS_PER_TASK).map(scan).try_reduce(nothing, |a, b| Ok(&a | &b))
    }
}

/// Enough for the longest term that the two length bytes can describe, even in a damaged table.
const STATES: usize = 512;

pub struct FragmentMatcher {
    /// For each byte, the positions of the fragment that allow it.
    allowed: [u64; 256],
    last_position: u64,
    /// 1 if a match may start past a term's first byte.
    restart: u64,
    ends_term: bool,
    /// After each length of the current term: the positions reached now, and those reached at any point.
    states: [(u64, u64); STATES],
}

impl FragmentMatcher {
    pub fn new(fragment: &Fragment) -> FragmentMatcher {
        let mut allowed = [0; 256];
        for (position, set) in fragment.bytes.iter().enumerate() {
            set.iter().for_each(|byte| allowed[usize::from(byte)] |= 1 << position);
        }
        FragmentMatcher {
            allowed,
            last_position: 1 << (fragment.bytes.len() - 1),
            restart: u64::from(!fragment.starts_term),
            ends_term: fragment.ends_term,
            states: [(0, 0); STATES],
        }
    }

    #[inline]
    pub(super) fn matches(&mut self, term: &StoredTerm) -> bool {
        let (mut now, mut ever) = self.states[term.shared];
        let mut start = self.restart | u64::from(term.shared == 0);
        for (byte, state) in term.rest.iter().zip(&mut self.states[term.shared + 1..]) {
            now = (now << 1 | start) & self.allowed[usize::from(*byte)];
            ever |= now;
            *state = (now, ever);
            start = self.restart;
        }
        (if self.ends_term { now } else { ever }) & self.last_position != 0
    }
}
