//! Keeps segments few and mostly live, by copying what projects still use into a new one.

mod policy;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use symtrail_cancel::Cancel;

pub use policy::CompactionBudget;
pub use usage::SegmentUsage;

use self::policy::{SegmentFigures, next_group};
use self::usage::LiveItems;
use crate::catalogue::write_with_records;
use crate::segment_writer::write_segment;
use crate::table::TableFile;
use crate::{
    BitSet, BlockCache, Entry, Error, Id, NewAnalysis, NewContent, ProjectState, Record, Result, SegmentWorker,
    Snapshot, Transaction,
};

const ITEMS_PER_JOB: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SegmentItem {
    Content(Id),
    Analysis(Id),
}

impl Transaction {
    /// Merges small segments and rewrites wasteful ones, as far as `budget` allows. Returns whether more is due.
    pub fn compact(&mut self, budget: impl Into<CompactionBudget>, cancel: &Cancel) -> Result<bool> {
        let mut budget = budget.into();
        // A damaged catalogue can keep a rewritten segment in use, and that must not make this loop endless.
        let mut rewritten = BTreeSet::new();
        loop {
            let mut candidates = Vec::new();
            for &segment in self.snapshot.segments_in_use().difference(&rewritten) {
                let has_old_terms = !self.snapshot.segment(segment)?.has_current_terms();
                candidates.push(SegmentFigures { segment, usage: self.snapshot.usage(segment)?, has_old_terms });
            }
            candidates.sort_by_key(|candidate| candidate.usage.live_bytes);
            let Some(group) = next_group(&candidates, budget) else {
                return Ok(next_group(&candidates, u64::MAX.into()).is_some());
            };
            budget.bytes = budget.bytes.saturating_sub(group.iter().map(|it| it.usage.live_bytes).sum());
            let group: BTreeSet<u32> = group.iter().map(|candidate| candidate.segment).collect();
            self.rewrite(&group, cancel)?;
            rewritten.extend(group);
        }
    }

    /// Copies what is live in the `group` of segments into a new one, and points the catalogues at the copies.
    fn rewrite(&mut self, group: &BTreeSet<u32>, cancel: &Cancel) -> Result<()> {
        let mut items = Vec::new();
        let mut tags: HashMap<Id, Vec<u32>> = HashMap::default();
        for &segment in group {
            let LiveItems { contents, analyses } = self.snapshot.live_items(segment)?;
            let id = |ordinal: usize| Id { segment, ordinal: ordinal as u32 };
            items.extend(
                contents
                    .ones()
                    .map(id)
                    .map(SegmentItem::Content)
                    .chain(analyses.ones().map(id).map(SegmentItem::Analysis)),
            );
            if !analyses.is_clear() {
                let stored = self.snapshot.segment(segment)?.analyses()?.tags();
                stored.for_each(|tag, ordinal| tags.entry(id(ordinal as usize)).or_default().push(tag))?;
            }
        }
        let jobs: Vec<&[SegmentItem]> = items.chunks(ITEMS_PER_JOB).collect();
        let id = self.snapshot.next_segment;
        let (segment, copies) =
            write_segment(id, &Snapshot::default(), &self.destination, 0, &jobs, |items, worker| {
                if cancel.is_cancelled() { Err(Error::Interrupted) } else { copy(&self.snapshot, items, &tags, worker) }
            })?;
        self.snapshot.segments.extend(segment.map(|segment| (id, segment)));
        self.snapshot.next_segment += 1;

        let moved: HashMap<SegmentItem, Id> = items.iter().copied().zip(copies.into_iter().flatten()).collect();
        let follow =
            |id: Option<Id>, item: fn(Id) -> SegmentItem| id.map(|id| moved.get(&item(id)).copied().unwrap_or(id));
        let followed = |record: Record| Record {
            content: follow(record.content, SegmentItem::Content),
            analysis: follow(record.analysis, SegmentItem::Analysis),
            ..record
        };
        let mut by_base: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, project) in &self.snapshot.projects {
            by_base.entry(project.base.name.name.clone()).or_default().push((name.clone(), project.clone()));
        }
        for sharers in by_base.values() {
            if sharers.iter().any(|(_, project)| project.segments.iter().any(|id| group.contains(id))) {
                self.change_records(sharers, group, &followed)?;
            }
        }
        Ok(())
    }

    /// Applies `change` to the records that refer to the `group` of segments. The `sharers` are the projects of one
    /// base layer, and still share a base afterwards.
    fn change_records(
        &mut self,
        sharers: &[(String, Arc<ProjectState>)],
        group: &BTreeSet<u32>,
        change: &dyn Fn(Record) -> Record,
    ) -> Result<()> {
        if let [(name, project)] = sharers {
            let (catalogue, mut files, mut edits) = (project.catalogue()?, BitSet::new(), Vec::new());
            for &segment in group {
                files.union_with(&self.snapshot.files_using(project, segment)?);
            }
            for position in files.ones() {
                let entry = catalogue.entry(position)?.map(|entry| Entry { record: change(entry.record), ..entry });
                edits.extend(entry.map(|entry| (entry.path, Some(entry))));
            }
            return self.edit_project(name, edits);
        }
        let destination = self.destination.clone();
        let changed = |layer: &Arc<TableFile>| -> Result<_> {
            Ok(write_with_records(layer.table()?, group, change, &destination)?.map_or_else(|| layer.clone(), Arc::new))
        };
        let base = changed(&sharers[0].1.base)?;
        for (name, project) in sharers {
            self.set_layers(name, base.clone(), project.delta.as_ref().map(changed).transpose()?)?;
        }
        Ok(())
    }
}

fn copy(
    from: &Snapshot,
    items: &[SegmentItem],
    tags: &HashMap<Id, Vec<u32>>,
    worker: &mut SegmentWorker,
) -> Result<Vec<Id>> {
    let mut cache = BlockCache::default();
    let copies = items.iter().map(|item| match *item {
        SegmentItem::Content(id) => {
            let content = from.content(id)?;
            let (text, original) = (content.text(&mut cache)?, content.original()?);
            worker.add_content(
                content.key(),
                &NewContent { text: &text, form: content.form(), original: original.as_deref() },
            )
        }
        SegmentItem::Analysis(id) => {
            let (head, body) = (from.analysis_head(id)?.to_vec(), from.analysis_body(id)?);
            let analysis = NewAnalysis { head, body, tags: tags.get(&id).cloned().unwrap_or_default() };
            worker.add_analysis(from.segment(id.segment)?.analyses()?.key(id.ordinal)?, || analysis)
        }
    });
    copies.collect()
}
