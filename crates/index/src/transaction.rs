//! Changes to the index, which become visible all at once.

use std::sync::{Arc, OnceLock};

use crate::catalogue::write_on_nearest;
use crate::error::WithPath;
use crate::manifest::Manifest;
use crate::segment_writer::write_segment;
use crate::snapshot::distinct;
use crate::table::{Destination, TableFile};
use crate::{
    Catalogue, Change, Damage, Edit, Entry, Error, NewFacts, Notes, ProjectState, Result, SegmentWorker, Snapshot,
    WriteLock,
};

/// Builds the next snapshot. Nobody else sees any of it before [`Transaction::commit`].
pub struct Transaction {
    pub(crate) snapshot: Snapshot,
    pub(crate) destination: Destination,
    lock: Option<WriteLock>,
    /// The manifest that is on disk, where that is known.
    stored: Option<Manifest>,
}

impl Transaction {
    /// Starts from the current index on disk. Tables that `previous` has open are reused.
    pub fn on_disk(lock: WriteLock, previous: &Snapshot) -> Result<Transaction> {
        let snapshot = lock.store.snapshot(previous, |_| false)?;
        let stored = snapshot.manifest();
        Transaction::locked(lock, snapshot, Some(stored))
    }

    /// Like [`Transaction::on_disk`], but verifies every checksum first and returns the damage. Damaged terms are
    /// rebuilt at the next compaction, and damaged facts are dropped. A project with any other damage is dropped, to be
    /// read again.
    pub fn repairing(lock: WriteLock) -> Result<(Transaction, Vec<Damage>)> {
        let mut snapshot = match lock.store.snapshot(&Snapshot::default(), |_| false) {
            Err(Error::Damaged(damage)) => {
                return Ok((Transaction::locked(lock, Snapshot::default(), None)?, vec![damage]));
            }
            snapshot => snapshot?,
        };
        let (faults, stored) = (snapshot.verify()?, snapshot.manifest());
        let is_sound = |table: &TableFile| faults.iter().all(|damage| damage.file != table.name.name);
        let Snapshot { segments, projects, .. } = &mut snapshot;
        segments.retain(|_, segment| is_sound(&segment.text) && is_sound(&segment.analyses));
        for segment in segments.values_mut() {
            // Counting again costs little beside checking every byte.
            segment.usage = None;
            if !is_sound(&segment.terms) {
                segment.terms_version = 0;
            }
        }
        for project in projects.values_mut() {
            Arc::make_mut(project).facts.take_if(|facts| !is_sound(facts));
        }
        projects.retain(|_, project| {
            project.tables().all(|table| is_sound(table)) && project.segments.iter().all(|id| segments.contains_key(id))
        });
        Ok((Transaction::locked(lock, snapshot, Some(stored))?, faults))
    }

    /// Starts a transaction that writes nothing to disk, for a reader that must not wait for the lock or may not write.
    pub fn in_memory(snapshot: Snapshot) -> Transaction {
        Transaction { snapshot, destination: Destination::Memory, lock: None, stored: None }
    }

    fn locked(lock: WriteLock, snapshot: Snapshot, stored: Option<Manifest>) -> Result<Transaction> {
        let tables = lock.store.tables();
        std::fs::create_dir_all(&tables).with_path(&tables)?;
        stored.iter().for_each(|manifest| lock.remove_unused_tables(manifest));
        Ok(Transaction { snapshot, destination: Destination::Folder(tables), lock: Some(lock), stored })
    }

    /// The index with the changes so far.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Calls `add` on each job, on all cores, and keeps what it stores as one new segment. `bytes_held` is the memory
    /// that the caller holds meanwhile, which comes out of the build's budget.
    pub fn add_segment<J: Sync, R: Send>(
        &mut self,
        jobs: &[J],
        bytes_held: usize,
        add: impl Fn(&J, &mut SegmentWorker) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let id = self.snapshot.next_segment;
        let (segment, results) = write_segment(id, &self.snapshot, &self.destination, bytes_held, jobs, add)?;
        if let Some(segment) = segment {
            self.snapshot.segments.insert(id, segment);
            self.snapshot.next_segment += 1;
        }
        Ok(results)
    }

    /// Applies `changes` to a project's catalogue, and creates the project if it is new.
    pub fn change_project(&mut self, name: &str, changes: &[Change]) -> Result<()> {
        self.edit_project(name, changes.iter().map(Change::edit).collect())
    }

    /// Like [`Transaction::change_project`], with borrowed paths.
    pub fn edit_project(&mut self, name: &str, edits: Vec<Edit>) -> Result<()> {
        let old = self.snapshot.projects.get(name).cloned();
        if old.is_some() && edits.is_empty() {
            return Ok(());
        }
        let catalogue = old.as_deref().map(ProjectState::catalogue).transpose()?;
        if let Some(catalogue) = catalogue {
            for (path, new) in &edits {
                if let Some((_, old)) = catalogue.find(path)? {
                    self.snapshot.release(old.record, new.map(|new| new.record));
                }
            }
        }
        let (layer, is_delta) = Catalogue::write(catalogue, edits, &self.destination)?;
        let (base, delta) = match old.as_ref().filter(|_| is_delta) {
            Some(old) => (old.base.clone(), Some(Arc::new(layer))),
            None => (Arc::new(layer), None),
        };
        self.set_layers(name, base, delta)
    }

    /// Makes `entries`, which are in path order, a project's whole catalogue. If one of the `relatives` is much like
    /// it, only the difference is written.
    pub fn replace_project(&mut self, name: &str, entries: &[Entry], relatives: &[String]) -> Result<()> {
        if let Some(old) = self.snapshot.projects.get(name).cloned() {
            let catalogue = old.catalogue()?;
            for old in catalogue.entries(catalogue.positions()) {
                let old = old?;
                let new = entries.binary_search_by_key(&old.path, |entry| entry.path).ok();
                self.snapshot.release(old.record, new.map(|number| entries[number].record));
            }
        }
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
        let mut project = ProjectState { base, delta, facts, segments: Vec::new(), notes, contents: OnceLock::new() };
        project.segments = project.catalogue()?.segments_used()?;
        self.snapshot.projects.insert(name.to_owned(), Arc::new(project));
        Ok(())
    }

    /// Stores the caller's own metadata with a project.
    pub fn annotate(&mut self, name: &str, notes: &impl serde::Serialize) {
        if let Some(project) = self.snapshot.projects.get_mut(name) {
            Arc::make_mut(project).notes = Notes::of(notes);
        }
    }

    /// Replaces a project's facts. They stay with it through every later change to its files.
    pub fn set_facts(&mut self, name: &str, facts: Option<NewFacts>) -> Result<()> {
        if let Some(project) = self.snapshot.projects.get_mut(name) {
            Arc::make_mut(project).facts = facts.map(|facts| facts.write(&self.destination)).transpose()?.map(Arc::new);
        }
        Ok(())
    }

    /// Drops each project for which `keep` is false.
    pub fn retain_projects(&mut self, keep: impl Fn(&str) -> bool) {
        let Snapshot { segments, projects, .. } = &mut self.snapshot;
        for (_, removed) in projects.extract_if(.., |name, _| !keep(name)) {
            for id in &removed.segments {
                segments.entry(*id).and_modify(|segment| segment.usage = None);
            }
        }
    }

    /// Drops unused segments, makes the changes visible to other processes, and returns the new snapshot.
    pub fn commit(mut self) -> Result<Snapshot> {
        let (used, segments) = (self.snapshot.segments_in_use(), &mut self.snapshot.segments);
        segments.retain(|id, _| used.contains(id));
        if let Some(lock) = &self.lock {
            self.snapshot.open_tables(|_| false);
            let manifest = self.snapshot.manifest();
            // After a failure, either manifest may be the one on disk.
            if self.stored.take().is_none_or(|stored| stored != manifest) {
                lock.replace_manifest(&manifest)?;
            }
            self.stored = Some(manifest);
        }
        Ok(std::mem::take(&mut self.snapshot))
    }
}

/// Whether the transaction committed or failed, the tables that the manifest does not name are no longer needed.
impl Drop for Transaction {
    fn drop(&mut self) {
        if let Some(lock) = &self.lock
            && let Some(manifest) = self.stored.take().or_else(|| lock.store.manifest().ok())
        {
            lock.remove_unused_tables(&manifest);
        }
    }
}
