//! How much of each segment is still in use, kept in the manifest so that a commit need not count it.
//!
//! Files and projects share contents, so a file that drops its reference to a content may or may not leave it dead.
//! Finding out would mean asking every project that uses the segment. A commit therefore only adds up the bytes whose
//! references it dropped, and a segment is counted again once those could have changed its figures by an eighth.

use serde::{Deserialize, Serialize};

use crate::{BitSet, Id, ProjectState, Record, Result, Snapshot};

/// A segment is counted again once the released bytes pass one part in this many of its live bytes.
const RECOUNT_SHARE: u64 = 8;

/// A segment's bytes of text and analyses, before compression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SegmentUsage {
    /// What some file referred to at the last count.
    pub live_bytes: u64,
    /// What none did.
    pub dead_bytes: u64,
    /// What has lost a reference since. No more than this can have died.
    pub released_bytes: u64,
}

/// The ordinals in one segment that some file refers to.
pub struct LiveItems {
    pub contents: BitSet,
    pub analyses: BitSet,
}

impl Snapshot {
    /// Notes that a file's record goes from `old` to `new`, or with `None` that the file is removed.
    pub(crate) fn release(&mut self, old: Record, new: Option<Record>) {
        let new = new.unwrap_or_default();
        if let Some(id) = old.content.filter(|_| old.content != new.content) {
            self.add_released(id, self.content_bytes(id));
        }
        if let Some(id) = old.analysis.filter(|_| old.analysis != new.analysis) {
            self.add_released(id, self.analysis_bytes(id));
        }
    }

    /// A size that cannot be read voids the figures, and the next count reports the damage.
    fn add_released(&mut self, id: Id, bytes: Result<u64>) {
        if let Some(segment) = self.segments.get_mut(&id.segment) {
            segment.usage = segment.usage.zip(bytes.ok()).map(|(usage, bytes)| SegmentUsage {
                released_bytes: usage.released_bytes.saturating_add(bytes),
                ..usage
            });
        }
    }

    /// The segment's figures, which are counted first if there are none or they may be far off.
    pub(super) fn usage(&mut self, id: u32) -> Result<SegmentUsage> {
        let kept = self.segment(id)?.usage.filter(|usage| usage.released_bytes <= usage.live_bytes / RECOUNT_SHARE);
        let usage = kept.map_or_else(|| self.count_usage(id), Ok)?;
        self.segments.entry(id).and_modify(|segment| segment.usage = Some(usage));
        Ok(usage)
    }

    fn count_usage(&self, segment: u32) -> Result<SegmentUsage> {
        let (live, mut usage) = (self.live_items(segment)?, SegmentUsage::default());
        let mut add = |is_live, bytes| *if is_live { &mut usage.live_bytes } else { &mut usage.dead_bytes } += bytes;
        let id = |ordinal: usize| Id { segment, ordinal: ordinal as u32 };
        for ordinal in 0..live.contents.len() {
            add(live.contents[ordinal], self.content_bytes(id(ordinal))?);
        }
        for ordinal in 0..live.analyses.len() {
            add(live.analyses[ordinal], self.analysis_bytes(id(ordinal))?);
        }
        Ok(usage)
    }

    /// Reads only the records that refer to this segment.
    pub(super) fn live_items(&self, segment: u32) -> Result<LiveItems> {
        let [mut contents, mut analyses] = self.item_counts(segment)?.map(BitSet::with_capacity);
        for project in self.projects.values().filter(|project| project.segments.contains(&segment)) {
            let catalogue = project.catalogue()?;
            for position in self.files_using(project, segment)?.ones() {
                let record = catalogue.record(position)?.unwrap_or_default();
                for (id, live) in [(record.content, &mut contents), (record.analysis, &mut analyses)] {
                    if let Some(id) = id.filter(|id| id.segment == segment) {
                        live.insert(project.base.table()?.check_below(id.ordinal as usize, live.len())?);
                    }
                }
            }
        }
        Ok(LiveItems { contents, analyses })
    }

    /// The positions of the project's files whose content or analysis lies in this segment.
    pub(super) fn files_using(&self, project: &ProjectState, segment: u32) -> Result<BitSet> {
        let [mut contents, mut analyses] = self.item_counts(segment)?.map(BitSet::with_capacity);
        contents.insert_range(..);
        analyses.insert_range(..);
        let (catalogue, mut files) = (project.catalogue()?, BitSet::new());
        catalogue.add_files_with_content(segment, &contents, &mut files)?;
        catalogue.add_files_with_analysis(segment, &analyses, &mut files)?;
        Ok(files)
    }

    fn item_counts(&self, segment: u32) -> Result<[usize; 2]> {
        let segment = self.segment(segment)?;
        Ok([segment.text()?.content_count(), segment.analyses()?.count()])
    }

    fn content_bytes(&self, id: Id) -> Result<u64> {
        Ok(self.content(id)?.bytes() as u64)
    }

    fn analysis_bytes(&self, id: Id) -> Result<u64> {
        Ok(self.segment(id.segment)?.analyses()?.stored_bytes(id.ordinal)?)
    }
}
