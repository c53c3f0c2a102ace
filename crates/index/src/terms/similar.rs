//! Finds the terms that are a few edits from a word.

use rayon::prelude::*;
use symtrail_terms::Similar;

use super::scan::GROUPS_PER_TASK;
use super::{GROUPS, TermsTable};
use crate::BitSet;
use crate::table::Checked;

impl TermsTable<'_> {
    pub(super) fn groups_for_similar(self, similar: &Similar) -> Checked<BitSet> {
        let (fragments, mut groups) = (similar.fragments(), BitSet::with_capacity(self.group_count()));
        groups.set_range(.., fragments.is_empty());
        fragments.iter().try_fold(groups, |groups, fragment| Ok(&groups | &self.groups_for(fragment)?.0))
    }

    pub(super) fn blocks_with_similar(self, similar: &Similar) -> Checked<BitSet> {
        let nothing = || BitSet::with_capacity(self.block_count);
        let scan = |groups: &[usize]| {
            let (mut blocks, mut folded) = (nothing(), Vec::new());
            for group in groups {
                for term in self.terms(self.table.row(GROUPS, *group)?)? {
                    folded.truncate(term.shared);
                    folded.extend(term.rest.iter().map(u8::to_ascii_lowercase));
                    if similar.matches(&folded) {
                        self.add_blocks(&term, &mut blocks)?;
                    }
                }
            }
            Ok(blocks)
        };
        let groups: Vec<usize> = self.groups_for_similar(similar)?.ones().collect();
        groups.par_chunks(GROUPS_PER_TASK).map(scan).try_reduce(nothing, |a, b| Ok(&a | &b))
    }
}
