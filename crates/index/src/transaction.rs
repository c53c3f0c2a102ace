use std::collections::BTreeSet;
use std::sync::Arc;

use crate::catalogue::write_on_nearest;
use crate::error::At;
use crate::segment_writer::write_segment;
use crate::snapshot::distinct;
use crate::table::{Destination, TableFile};
use crate::{
    Catalogue, Change, Damage, Edit, Entry, Error, NewFacts, ProjectState, Result, SegmentWorker, Snapshot, WriteLock,
};

/// The making of the next snapshot. Nobody else sees any of it before [`Transaction::commit`].
pub struct Transaction {
    pub(crate) snapshot: Snapshot,
    pub(crate) destination: Destination,
    lock: Option<WriteLock>,
    /// What the caller holds meanwhile, which comes out of a build's budget of memory.
    pub bytes_held: usize,
}

impl Transaction {
    /// Starts from the current index. `previous` only lends its open tables.
    pub fn on_disk(lock: WriteLock, previous: &Snapshot) -> Result<Transaction> {
        let snapshot = lock.store.snapshot(previous, |_| false)?;
        Transaction::locked(lock, snapshot)
    }

    /// As [`Transaction::on_disk`], but checks every byte first and returns what was wrong. Terms are made
    /// anew at the next compaction. Facts are dropped, and so is a project that lost anything else, to be read again.
    pub fn repairing(lock: WriteLock) -> Result<(Transaction, Vec<Damage>)> {
        let mut snapshot = match lock.store.snapshot(&Snapshot::default(), |_| false) {
            Err(Error::Damaged(damage)) => return Ok((Transaction::locked(lock, Snapshot::default())?, vec![damage])),
            snapshot => snapshot?,
        };
        let faults = snapshot.verify()?;
        let is_sound = |table: &TableFile| faults.iter().all(|damage| damage.file != table.name.name);
        let Snapshot { segments, projects, .. } = &mut snapshot;
        segments.retain(|_, segment| is_sound(&segment.text) && is_sound(&segment.analyses));
        for segment in segments.values_mut().filter(|segment| !is_sound(&segment.terms)) {
            segment.terms_version = 0;
        }
        for project in projects.values_mut() {
            Arc::make_mut(project).facts.take_if(|facts| !is_sound(facts));
        }
        projects.retain(|_, project| {
            project.tables().all(|table| is_sound(table)) && project.segments.iter().all(|id| segments.contains_key(id))
        });
        Ok((Transaction::locked(lock, snapshot)?, faults))
    }

    /// For a reader that must not wait for the lock, or may not write.
    pub fn in_memory(snapshot: Snapshot) -> Transaction {
        Transaction { snapshot, destination: Destination::Memory, lock: None, bytes_held: 0 }
    }

    fn locked(lock: WriteLock, snapshot: Snapshot) -> Result<Transaction> {
        let tables = lock.store.tables();
        std::fs::create_dir_all(&tables).at(&tables)?;
        lock.sweep();
        Ok(Transaction { snapshot, destination: Destination::Folder(tables), lock: Some(lock), bytes_held: 0 })
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Calls `add` on each job, on all cores, and keeps what it stores as one new segment.
    pub fn add_segment<J: Sync, R: Send>(
        &mut self,
        jobs: &[J],
        add: impl Fn(&J, &mut SegmentWorker) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let id = self.snapshot.next_segment;
        let (segment, results) = write_segment(id, &self.snapshot, &self.destination, self.bytes_held, jobs, add)?;
        if let Some(segment) = segment {
            self.snapshot.segments.insert(id, segment);
            self.snapshot.next_segment += 1;
        }
        Ok(results)
    }

    /// Applies `changes` to a project's catalogue, which is made if there is none.
    pub fn change_project(&mut self, name: &str, changes: &[Change]) -> Result<()> {
        self.edit_project(name, changes.iter().map(Change::edit).collect())
    }

    /// The same, for a caller that has the paths already.
    pub fn edit_project(&mut self, name: &str, edits: Vec<Edit>) -> Result<()> {
        let old = self.snapshot.project(name);
        if old.is_some() && edits.is_empty() {
            return Ok(());
        }
        let (layer, is_delta) =
            Catalogue::write(old.map(ProjectState::catalogue).transpose()?, edits, &self.destination)?;
        let (base, delta) = match old.filter(|_| is_delta) {
            Some(old) => (old.base.clone(), Some(Arc::new(layer))),
            None => (Arc::new(layer), None),
        };
        self.set_layers(name, base, delta)
    }

    /// Makes `entries`, which are in path order, a project's whole catalogue. If one of the `relatives` is much like
    /// it, only the difference is written.
    pub fn replace_project(&mut self, name: &str, entries: &[Entry], relatives: &[String]) -> Result<()> {
        let relatives = relatives.iter().filter_map(|name| self.snapshot.project(name));
        let bases: Vec<_> = distinct(relatives.map(|project| &project.base)).collect();
        let tables = bases.iter().map(|base| base.table()).collect::<Result<Vec<_>>>()?;
        let (base, delta) = match write_on_nearest(&tables, entries, &self.destination)? {
            (delta, Some(nearest)) => (bases[nearest].clone(), Some(Arc::new(delta))),
            (base, None) => (Arc::new(base), None),
        };
        self.set_layers(name, base, delta)
    }

    pub(crate) fn set_layers(&mut self, name: &str, base: Arc<TableFile>, delta: Option<Arc<TableFile>>) -> Result<()> {
        let old = self.snapshot.project(name);
        let notes = old.map(|old| old.notes.clone()).unwrap_or_default();
        let facts = old.and_then(|old| old.facts.clone());
        let mut project = ProjectState { base, delta, facts, segments: Vec::new(), notes };
        project.segments = segments_used(&project.catalogue()?)?;
        self.snapshot.projects.insert(name.to_owned(), Arc::new(project));
        Ok(())
    }

    pub fn annotate(&mut self, name: &str, notes: serde_json::Value) {
        if let Some(project) = self.snapshot.projects.get_mut(name) {
            Arc::make_mut(project).notes = notes;
        }
    }

    /// Replaces a project's facts. They stay with it through every later change to its files.
    pub fn set_facts(&mut self, name: &str, facts: Option<NewFacts>) -> Result<()> {
        if let Some(project) = self.snapshot.projects.get_mut(name) {
            Arc::make_mut(project).facts = facts.map(|facts| facts.write(&self.destination)).transpose()?.map(Arc::new);
        }
        Ok(())
    }

    pub fn retain_projects(&mut self, keep: impl Fn(&str) -> bool) {
        self.snapshot.projects.retain(|name, _| keep(name));
    }

    pub fn commit(mut self) -> Result<Snapshot> {
        let Snapshot { segments, projects, .. } = &mut self.snapshot;
        let used: BTreeSet<u32> = projects.values().flat_map(|project| &project.segments).copied().collect();
        segments.retain(|id, _| used.contains(id));
        if let Some(lock) = &self.lock {
            // Opened now, since the next writer may remove them. A failure shows when the table is read.
            segments.values().flat_map(|segment| segment.tables()).for_each(|table| drop(table.table()));
            let manifest = self.snapshot.manifest();
            if !lock.store.manifest().is_ok_and(|stored| stored == manifest) {
                lock.publish(&manifest)?;
            }
        }
        Ok(std::mem::take(&mut self.snapshot))
    }
}

/// Whether it committed or failed, what the manifest does not name is no longer needed.
impl Drop for Transaction {
    fn drop(&mut self) {
        self.lock.iter().for_each(WriteLock::sweep);
    }
}

fn segments_used(catalogue: &Catalogue) -> Result<Vec<u32>> {
    let mut used = BTreeSet::new();
    for position in catalogue.positions() {
        let ids = catalogue.record(position)?.into_iter().flat_map(|record| [record.content, record.analysis]);
        used.extend(ids.flatten().map(|id| id.segment));
    }
    Ok(used.into_iter().collect())
}
