//! Lists the terms that hold a fragment, for completion and spelling.

use symtrail_terms::Fragment;

use super::scan::FragmentMatcher;
use super::{GROUPS, TermsTable};
use crate::table::Checked;

impl TermsTable<'_> {
    /// Reports each such term in byte order, with the length of its postings. Returns whether `most_groups` was enough.
    pub fn walk(self, fragment: &Fragment, most_groups: usize, mut report: impl FnMut(&[u8], usize)) -> Checked<bool> {
        let (groups, count) = self.groups_for(fragment)?;
        let (mut matcher, mut spelling) = (FragmentMatcher::new(fragment), Vec::new());
        for group in groups.ones().take(most_groups) {
            for term in self.terms(self.table.row(GROUPS, group)?)? {
                spelling.truncate(term.shared);
                spelling.extend_from_slice(term.rest);
                if matcher.matches(&term) {
                    report(&spelling, term.postings_len);
                }
            }
        }
        Ok(count <= most_groups)
    }
}
