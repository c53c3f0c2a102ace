//! Keeps segments few and mostly live, by copying what projects still use into a new one.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use crate::catalogue::write_with_records;
use crate::segment_writer::write_segment;
use crate::table::TableFile;
use crate::{
    BitSet, BlockCache, Change, Error, Id, NewAnalysis, NewContent, ProjectState, Record, Result, SegmentWorker,
    Snapshot, Transaction,
};

/// Segments are merged once this many are of like size, so each byte is copied a logarithmic number of times.
const MERGE_COUNT: usize = 6;

/// Below this size, all segments count as alike.
const SMALL_BYTES: u64 = 1 << 20;

/// From this size on, merging would cost more than one more segment costs queries.
const LARGE_BYTES: u64 = 512 << 20;

const ITEMS_PER_JOB: usize = 64;

struct Usage {
    segment: u32,
    contents: BitSet,
    analyses: BitSet,
    live_bytes: u64,
    /// A third of it is dead, or its terms are out of date.
    is_due: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Content(Id),
    Analysis(Id),
}

impl Transaction {
    /// Does whatever compaction is due that copies no more than `budget` bytes. Returns whether some was put off.
    pub fn compact(&mut self, budget: u64, is_interrupted: &(dyn Fn() -> bool + Sync)) -> Result<bool> {
        let mut is_put_off = false;
        for mut group in groups_due(usage(&self.snapshot)?) {
            if group.iter().map(|usage| usage.live_bytes).sum::<u64>() > budget {
                is_put_off = true;
            } else {
                group.sort_by_key(|usage| usage.segment);
                self.rewrite(&group, is_interrupted)?;
            }
        }
        Ok(is_put_off)
    }

    fn rewrite(&mut self, group: &[Usage], is_interrupted: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let mut items = Vec::new();
        let mut tags: HashMap<Id, Vec<u32>> = HashMap::default();
        for Usage { segment, contents, analyses, .. } in group {
            let id = |ordinal: usize| Id { segment: *segment, ordinal: ordinal as u32 };
            items.extend(contents.ones().map(id).map(Item::Content).chain(analyses.ones().map(id).map(Item::Analysis)));
            if !analyses.is_clear() {
                let stored = self.snapshot.segment(*segment)?.analyses()?.tags();
                stored.for_each(|tag, ordinal| tags.entry(id(ordinal as usize)).or_default().push(tag))?;
            }
        }
        let jobs: Vec<&[Item]> = items.chunks(ITEMS_PER_JOB).collect();
        let id = self.snapshot.next_segment;
        let (segment, copies) =
            write_segment(id, &Snapshot::default(), &self.destination, 0, &jobs, |items, worker| {
                if is_interrupted() { Err(Error::Interrupted) } else { copy(&self.snapshot, items, &tags, worker) }
            })?;
        self.snapshot.segments.extend(segment.map(|segment| (id, segment)));
        self.snapshot.next_segment += 1;

        let moved: HashMap<Item, Id> = items.iter().copied().zip(copies.into_iter().flatten()).collect();
        let follow = |id: Option<Id>, item: fn(Id) -> Item| id.map(|id| moved.get(&item(id)).copied().unwrap_or(id));
        let followed = |record: Record| Record {
            content: follow(record.content, Item::Content),
            analysis: follow(record.analysis, Item::Analysis),
            ..record
        };
        let mut by_base: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (name, project) in &self.snapshot.projects {
            by_base.entry(project.base.name.name.clone()).or_default().push((name.clone(), project.clone()));
        }
        for sharers in by_base.values() {
            if sharers.iter().any(|(_, project)| group.iter().any(|usage| project.segments.contains(&usage.segment))) {
                self.change_records(sharers, &followed)?;
            }
        }
        Ok(())
    }

    /// `sharers` have one base, and still do afterwards.
    fn change_records(
        &mut self,
        sharers: &[(String, Arc<ProjectState>)],
        change: &dyn Fn(Record) -> Record,
    ) -> Result<()> {
        if let [(name, project)] = sharers {
            let catalogue = project.catalogue()?;
            let mut changes = Vec::new();
            for entry in catalogue.entries(catalogue.positions()) {
                let entry = entry?;
                let record = change(entry.record);
                if record != entry.record {
                    changes.push(Change {
                        path: entry.path.to_vec(),
                        detail: entry.detail.to_vec(),
                        record: Some(record),
                    });
                }
            }
            return self.change_project(name, &changes);
        }
        let destination = self.destination.clone();
        let changed = |layer: &Arc<TableFile>| -> Result<_> {
            Ok(write_with_records(layer.table()?, change, &destination)?.map_or_else(|| layer.clone(), Arc::new))
        };
        let base = changed(&sharers[0].1.base)?;
        for (name, project) in sharers {
            self.set_layers(name, base.clone(), project.delta.as_ref().map(changed).transpose()?)?;
        }
        Ok(())
    }
}

fn copy(from: &Snapshot, items: &[Item], tags: &HashMap<Id, Vec<u32>>, worker: &mut SegmentWorker) -> Result<Vec<Id>> {
    let mut cache = BlockCache::default();
    let copies = items.iter().map(|item| match *item {
        Item::Content(id) => {
            let content = from.content(id)?;
            let (text, original) = (content.text(&mut cache)?, content.original()?);
            worker.add_content(
                content.key(),
                &NewContent { text: &text, form: content.form(), original: original.as_deref() },
            )
        }
        Item::Analysis(id) => {
            let (head, body) = (from.analysis_head(id)?.to_vec(), from.analysis_body(id)?);
            let analysis = NewAnalysis { head, body, tags: tags.get(&id).cloned().unwrap_or_default() };
            worker.add_analysis(from.segment(id.segment)?.analyses()?.key(id.ordinal)?, || analysis)
        }
    });
    copies.collect()
}

/// What projects use of each segment. One that nothing uses is left out, since a commit drops it.
fn usage(snapshot: &Snapshot) -> Result<Vec<Usage>> {
    let mut used: BTreeMap<u32, [BitSet; 2]> = BTreeMap::new();
    for project in snapshot.projects.values() {
        let catalogue = project.catalogue()?;
        for position in catalogue.positions() {
            let Some(record) = catalogue.record(position)? else { continue };
            for (kind, id) in [record.content, record.analysis].into_iter().enumerate() {
                let Some(id) = id else { continue };
                let ordinals = &mut used.entry(id.segment).or_default()[kind];
                if id.ordinal as usize >= ordinals.len() {
                    let segment = snapshot.segment(id.segment)?;
                    ordinals.grow([segment.text()?.content_count(), segment.analyses()?.count()][kind]);
                }
                ordinals.insert(project.base.table()?.below(id.ordinal as usize, ordinals.len())?);
            }
        }
    }
    let usages = used.into_iter().map(|(id, [contents, analyses])| {
        let segment = snapshot.segment(id)?;
        let (text, table) = (segment.text()?, segment.analyses()?);
        let mut dead_and_live = [0, 0];
        for ordinal in 0..text.content_count() {
            dead_and_live[usize::from(contents.contains(ordinal))] += text.content(ordinal as u32)?.bytes() as u64;
        }
        for ordinal in 0..table.count() {
            dead_and_live[usize::from(analyses.contains(ordinal))] += table.stored_bytes(ordinal as u32)?;
        }
        let [dead_bytes, live_bytes] = dead_and_live;
        let is_due = dead_bytes * 2 > live_bytes || !segment.has_current_terms();
        Ok(Usage { segment: id, contents, analyses, live_bytes, is_due })
    });
    usages.collect()
}

/// Each group becomes one segment.
fn groups_due(mut usages: Vec<Usage>) -> Vec<Vec<Usage>> {
    usages.sort_by_key(|usage| usage.live_bytes);
    let (mut smaller_bytes, mut merged) = (0, 0);
    for (rank, usage) in usages.iter().enumerate().take_while(|(_, usage)| usage.live_bytes < LARGE_BYTES) {
        if rank + 1 >= MERGE_COUNT && usage.live_bytes <= smaller_bytes.max(SMALL_BYTES) {
            merged = rank + 1;
        }
        smaller_bytes += usage.live_bytes;
    }
    let alone = usages.split_off(merged).into_iter().filter(|usage| usage.is_due).map(|usage| vec![usage]);
    [usages].into_iter().chain(alone).filter(|group| !group.is_empty()).collect()
}
