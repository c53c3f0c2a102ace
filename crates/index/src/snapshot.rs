use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::catalogue::layer_entries;
use crate::manifest::{Manifest, ProjectFiles, TableName};
use crate::table::TableFile;
use crate::{BitSet, Catalogue, Content, Damage, Entry, Error, Facts, Id, Notes, Result, Segment};

/// Opening more tables than this is worth starting threads for.
const MANY_TABLES: usize = 128;

/// The index at one moment. It stays readable whatever writers do later.
#[derive(Clone, Default)]
pub struct Snapshot {
    pub(crate) next_segment: u32,
    pub(crate) segments: BTreeMap<u32, Segment>,
    pub(crate) projects: BTreeMap<String, Arc<ProjectState>>,
}

/// One project's tables and metadata, within a snapshot.
#[derive(Clone)]
pub struct ProjectState {
    pub(crate) base: Arc<TableFile>,
    pub(crate) delta: Option<Arc<TableFile>>,
    pub(crate) facts: Option<Arc<TableFile>>,
    /// The segments that its files refer to.
    pub segments: Vec<u32>,
    /// The metadata that the caller stored with [`Transaction::annotate`](crate::Transaction::annotate).
    pub notes: Notes,
    /// For each of `segments`, a range of ordinals that holds every content of its files.
    pub(crate) contents: OnceLock<Vec<Range<usize>>>,
}

impl ProjectState {
    /// The project's files and folders.
    pub fn catalogue(&self) -> Result<Catalogue<'_>> {
        let delta = self.delta.as_deref().map(TableFile::table).transpose()?;
        Ok(Catalogue::new(self.base.table()?, delta)?)
    }

    /// Whether a file may have one of a segment's contents. It reads no table after the first call, so it is a quick
    /// way past the many projects that have none.
    pub fn may_use(&self, segment: u32, contents: &BitSet) -> Result<bool> {
        let ranges = match self.contents.get() {
            Some(ranges) => ranges,
            None => {
                let catalogue = self.catalogue()?;
                let ranges = self.segments.iter().map(|&id| catalogue.content_ordinals(id)).collect::<Result<_>>()?;
                self.contents.get_or_init(|| ranges)
            }
        };
        let range = self.segments.iter().zip(ranges).find(|(id, _)| **id == segment).map(|(_, range)| range);
        Ok(range.is_some_and(|it| {
            it.start < it.end.min(contents.len())
                && contents.contains_any_in_range(it.start..it.end.min(contents.len()))
        }))
    }

    /// Whether it has compiler facts. This opens no table.
    pub fn has_facts(&self) -> bool {
        self.facts.is_some()
    }

    /// Its compiler facts, if it has any.
    pub fn facts(&self) -> Result<Option<Facts<'_>>> {
        Ok(self.facts.as_deref().map(TableFile::table).transpose()?.map(Facts))
    }

    /// A string that changes with the catalogue, and not with the compiler facts.
    pub fn catalogue_version(&self) -> &str {
        &self.delta.as_ref().unwrap_or(&self.base).name.name
    }

    /// A string that changes with the catalogue's base layer.
    pub fn base_version(&self) -> &str {
        &self.base.name.name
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
        let bytes = manifest.tables().fold(0, |sum: u64, table| sum.saturating_add(table.len));
        for name in manifest.tables() {
            let file = || TableFile::on_disk(name.clone(), folder.join(&name.name)).in_index_of(bytes);
            open.entry(name).or_insert_with(|| Arc::new(file()));
        }
        let table = |name: &TableName| open[name].clone();
        let segments = manifest.segments.iter().map(|(id, files)| {
            let (text, analyses, terms) = (table(&files.text), table(&files.analyses), table(&files.terms));
            (*id, Segment { text, analyses, terms, terms_version: files.terms_version, usage: files.usage })
        });
        let projects = manifest.projects.iter().map(|(name, files)| {
            let (base, delta, facts) =
                (table(&files.base), files.delta.as_ref().map(table), files.facts.as_ref().map(table));
            let (segments, notes) = (files.segments.clone(), files.notes.clone());
            let state = ProjectState { base, delta, facts, segments, notes, contents: OnceLock::new() };
            // An unchanged project keeps what has been worked out about it.
            let known = previous.projects.get(name).filter(|known| ***known == state);
            (name.clone(), known.map_or_else(|| Arc::new(state), Arc::clone))
        });
        Snapshot { next_segment: manifest.next_segment, segments: segments.collect(), projects: projects.collect() }
    }

    /// Opens the tables of every segment and of the `wanted` projects, so that a later commit cannot take them away.
    /// Returns whether all of them opened; one that did not is reported when it is read.
    pub fn open_tables(&self, wanted: impl Fn(&str) -> bool) -> bool {
        let projects = self.projects.iter().filter(|(name, _)| wanted(name));
        let of_segments = self.segments.values().flat_map(Segment::tables);
        let tables = of_segments.chain(projects.flat_map(|(_, project)| project.tables()));
        let (tables, fails) = (Vec::from_iter(tables), |table: &&&Arc<TableFile>| table.table().is_err());
        0 == if tables.len() > MANY_TABLES {
            tables.par_iter().filter(fails).count()
        } else {
            tables.iter().filter(fails).count()
        }
    }

    /// The project of that name, if it has been indexed.
    pub fn project(&self, name: &str) -> Option<&ProjectState> {
        self.projects.get(name).map(Arc::as_ref)
    }

    /// The names of the indexed projects, in order.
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

    /// The segment with this id. A missing one means that the index is damaged.
    pub fn segment(&self, id: u32) -> Result<&Segment> {
        self.segments.get(&id).ok_or_else(|| Damage::new("manifest", format!("it lacks segment {id}")).into())
    }

    /// How many segments a search must consult.
    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    /// The stored text with this id.
    pub fn content(&self, id: Id) -> Result<Content<'_>> {
        self.segment(id.segment)?.content(id.ordinal)
    }

    /// The uncompressed part of an analysis; see [`NewAnalysis::head`](crate::NewAnalysis::head).
    pub fn analysis_head(&self, id: Id) -> Result<&[u8]> {
        Ok(self.segment(id.segment)?.analyses()?.head(id.ordinal)?)
    }

    /// The rest of an analysis, decompressed.
    pub fn analysis_body(&self, id: Id) -> Result<Vec<u8>> {
        Ok(self.segment(id.segment)?.analyses()?.body(id.ordinal)?)
    }

    /// Takes the text that has been read out of the process's memory. The system's cache still has it.
    pub fn release_text(&self) {
        self.segments.values().flat_map(|segment| segment.text.table()).for_each(|text| text.release_first_section());
    }

    /// The size of all tables on disk.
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

    /// Finds a table that something has overwritten while it was mapped. If there is one, this snapshot must not be
    /// read again.
    pub fn altered_table(&self) -> Option<Damage> {
        let altered = self.tables().find(|table| table.is_altered())?;
        Some(Damage::new(&altered.name.name, "it was changed while in use"))
    }

    pub(crate) fn segments_in_use(&self) -> BTreeSet<u32> {
        let mut used = BTreeSet::new();
        used.extend(self.projects.values().flat_map(|project| &project.segments));
        used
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

/// Drops repeats, since projects can share a table.
pub(crate) fn distinct<'a>(
    tables: impl Iterator<Item = &'a Arc<TableFile>>,
) -> impl Iterator<Item = &'a Arc<TableFile>> {
    let mut seen = HashSet::default();
    tables.filter(move |table| seen.insert(&table.name))
}
