//! Reads everything but the text into memory ahead of need. A server's first thousand searches would otherwise each pay
//! for a few hundred page faults and checksums.

use std::sync::Arc;

use crate::Snapshot;
use crate::table::TableFile;

/// A smaller table is warm after a search or two.
const MIN_BYTES: u64 = 1 << 20;

impl Snapshot {
    /// Starts a thread that warms the tables which have not been warmed before.
    pub fn warm_in_background(&self) {
        let segments = || self.segments.values();
        let lookups = segments().map(|it| &it.terms).chain(self.projects.values().map(|project| &project.base));
        let whole = lookups.chain(segments().map(|it| &it.analyses)).map(|file| (file, 0));
        // Section 0 of the text is the bulk of the index, of which a search reads little.
        let wanted = segments().map(|it| (&it.text, 1)).chain(whole);
        let cold = wanted.filter(|(file, _)| file.name.len >= MIN_BYTES && file.claim_warming());
        let cold: Vec<(Arc<TableFile>, usize)> = cold.map(|(file, from)| (file.clone(), from)).collect();
        if !cold.is_empty() {
            // Damage is left for the search that meets it to report.
            std::thread::spawn(move || {
                cold.iter().for_each(|(file, from)| drop(file.table().map(|table| table.check_sections(*from))))
            });
        }
    }
}
