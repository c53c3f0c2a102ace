use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::catalogue::layer_entries;
use crate::manifest::{Manifest, ProjectFiles, TableName};
use crate::table::TableFile;
use crate::{Catalogue, Content, Damage, Entry, Error, Facts, Id, Result, Segment};

/// The index at one moment. It stays readable whatever writers do later.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) next_segment: u32,
    pub(crate) segments: BTreeMap<u32, Segment>,
    pub(crate) projects: BTreeMap<String, Arc<ProjectState>>,
}

#[derive(Clone)]
pub struct ProjectState {
    pub(crate) base: Arc<TableFile>,
    pub(crate) delta: Option<Arc<TableFile>>,
    pub(crate) facts: Option<Arc<TableFile>>,
    /// The segments that its files refer to.
    pub segments: Vec<u32>,
    pub notes: serde_json::Value,
}

impl ProjectState {
    pub fn catalogue(&self) -> Result<Catalogue<'_>> {
        let delta = self.delta.as_deref().map(TableFile::table).transpose()?;
        Ok(Catalogue::new(self.base.table()?, delta)?)
    }

    pub fn has_facts(&self) -> bool {
        self.facts.is_some()
    }

    pub fn facts(&self) -> Result<Option<Facts<'_>>> {
        Ok(self.facts.as_deref().map(TableFile::table).transpose()?.map(Facts))
    }

    /// Differs after any change to the catalogue, and not for a change to the facts.
    pub fn catalogue_version(&self) -> &str {
        &self.delta.as_ref().unwrap_or(&self.base).name.name
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = &Arc<TableFile>> {
        [&self.base].into_iter().chain(&self.delta).chain(&self.facts)
    }

    fn files(&self) -> ProjectFiles {
        let (base, delta) = (self.base.name.clone(), self.delta.as_ref().map(|delta| delta.name.clone()));
        let facts = self.facts.as_ref().map(|facts| facts.name.clone());
        ProjectFiles { base, delta, facts, segments: self.segments.clone(), notes: self.notes.clone() }
    }
}

impl PartialEq for ProjectState {
    fn eq(&self, other: &ProjectState) -> bool {
        self.files() == other.files()
    }
}

impl Snapshot {
    /// Tables that `previous` has open are shared with it.
    pub(crate) fn new(manifest: &Manifest, folder: &Path, previous: &Snapshot) -> Snapshot {
        let mut open: HashMap<_, _> = previous.tables().map(|table| (&table.name, table.clone())).collect();
        for name in manifest.tables() {
            open.entry(name).or_insert_with(|| Arc::new(TableFile::on_disk(name.clone(), folder.join(&name.name))));
        }
        let table = |name: &TableName| open[name].clone();
        let segments = manifest.segments.iter().map(|(id, files)| {
            let (text, analyses, terms) = (table(&files.text), table(&files.analyses), table(&files.terms));
            (*id, Segment { text, analyses, terms, terms_version: files.terms_version })
        });
        let projects = manifest.projects.iter().map(|(name, files)| {
            let (base, delta, facts) =
                (table(&files.base), files.delta.as_ref().map(table), files.facts.as_ref().map(table));
            let state =
                ProjectState { base, delta, facts, segments: files.segments.clone(), notes: files.notes.clone() };
            (name.clone(), Arc::new(state))
        });
        Snapshot { next_segment: manifest.next_segment, segments: segments.collect(), projects: projects.collect() }
    }

    pub fn project(&self, name: &str) -> Option<&ProjectState> {
        self.projects.get(name).map(Arc::as_ref)
    }

    pub fn project_names(&self) -> impl Iterator<Item = &str> {
        self.projects.keys().map(String::as_str)
    }

    /// Reports the entries in the catalogues of these projects, and those of a shared base only once. Some may have
    /// been replaced or removed since, but whatever they refer to can still be read.
    pub fn for_each_known_entry<'a>(&'a self, projects: &[String], mut report: impl FnMut(Entry<'a>)) -> Result<()> {
        let is_stored = |id: Option<Id>| id.is_none_or(|id| self.segments.contains_key(&id.segment));
        for table in distinct(projects.iter().filter_map(|name| self.project(name)).flat_map(ProjectState::tables)) {
            for entry in layer_entries(table.table()?) {
                let entry = entry?;
                if is_stored(entry.record.content) && is_stored(entry.record.analysis) {
                    report(entry);
                }
            }
        }
        Ok(())
    }

    pub fn segment(&self, id: u32) -> Result<&Segment> {
        self.segments.get(&id).ok_or_else(|| Damage::new("manifest", format!("it lacks segment {id}")).into())
    }

    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    pub fn content(&self, id: Id) -> Result<Content<'_>> {
        self.segment(id.segment)?.content(id.ordinal)
    }

    pub fn analysis_head(&self, id: Id) -> Result<&[u8]> {
        Ok(self.segment(id.segment)?.analyses()?.head(id.ordinal)?)
    }

    pub fn analysis_body(&self, id: Id) -> Result<Vec<u8>> {
        Ok(self.segment(id.segment)?.analyses()?.body(id.ordinal)?)
    }

    pub fn stored_bytes(&self) -> u64 {
        self.tables().map(|table| table.name.len).sum()
    }

    /// Checks every byte of every table, and returns what is wrong.
    pub fn verify(&self) -> Result<Vec<Damage>> {
        let faults = self.tables().filter_map(|table| match table.verify() {
            Ok(()) => None,
            Err(Error::Damaged(damage)) => Some(Ok(damage)),
            Err(error) => Some(Err(error)),
        });
        faults.collect()
    }

    /// A table that has been written to while in use. Nothing more may be read from this snapshot then.
    pub fn altered_table(&self) -> Option<Damage> {
        let altered = self.tables().find(|table| table.is_altered())?;
        Some(Damage::new(&altered.name.name, "it was changed while in use"))
    }

    pub(crate) fn find(&self, ordinal_in: impl Fn(&Segment) -> Result<Option<u32>>) -> Result<Option<Id>> {
        for (id, segment) in &self.segments {
            if let Some(ordinal) = ordinal_in(segment)? {
                return Ok(Some(Id { segment: *id, ordinal }));
            }
        }
        Ok(None)
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = &Arc<TableFile>> {
        let of_projects = self.projects.values().flat_map(|project| project.tables());
        distinct(self.segments.values().flat_map(Segment::tables).chain(of_projects))
    }

    pub(crate) fn manifest(&self) -> Manifest {
        Manifest {
            next_segment: self.next_segment,
            segments: self.segments.iter().map(|(id, segment)| (*id, segment.files())).collect(),
            projects: self.projects.iter().map(|(name, project)| (name.clone(), project.files())).collect(),
        }
    }
}

/// Projects can share a table.
pub(crate) fn distinct<'a>(
    tables: impl Iterator<Item = &'a Arc<TableFile>>,
) -> impl Iterator<Item = &'a Arc<TableFile>> {
    let mut seen = HashSet::new();
    tables.filter(move |table| seen.insert(&table.name))
}
