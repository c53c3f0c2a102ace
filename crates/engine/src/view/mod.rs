//! Some projects at one moment.

mod withheld;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use symtrail_cancel::Cancel;
use symtrail_index::{BitSet, Catalogue, EntryPosition, Id, ItemKey, ProjectState, Record, Snapshot};
use symtrail_outline::Outline;
use symtrail_protocol::{Location, OtherShards, UnsavedFile, Warning};

use crate::engine::Engine;
use crate::error::{Error, Result, missing};
use crate::file_info::FileInfo;
use crate::metadata::IndexMetadata;
use crate::projects::Settings;

pub use withheld::Withheld;

/// Some projects at one moment. The modules above this one add the methods that answer questions about them.
#[derive(Clone)]
pub struct View {
    pub(crate) engine: Engine,
    pub(crate) settings: Arc<Settings>,
    pub(crate) snapshot: Arc<Snapshot>,
    /// Why a project could not be brought up to date.
    pub(crate) scan_errors: Arc<BTreeMap<String, String>>,
    /// The projects that are being read now.
    pub(crate) updating: Arc<BTreeSet<String>>,
    /// By project, the folders that may have been closed ones, and were gone from disk before that could be told.
    pub(crate) untraced: Arc<BTreeMap<String, Vec<Vec<u8>>>>,
    /// By project, what this view's caller may not see of it.
    pub(crate) withheld: Arc<BTreeMap<String, Withheld>>,
    /// An editor's buffers. Those of the projects' own files are in `snapshot` too.
    pub(crate) unsaved: Arc<[UnsavedFile]>,
    /// Takes the place of the cache on disk for what may have been worked out from those.
    pub(crate) unsaved_cache: Option<Arc<MemoryCache>>,
    pub(crate) is_unrestricted: bool,
    /// Whether a question may be about a file that no project has. Through a server it may not.
    pub(crate) may_read_disk: bool,
    /// On a node of a cluster, which has no trees: by project, how its compiler facts stood at the publisher.
    pub(crate) published: Option<Arc<BTreeMap<String, CompilerState>>>,
    /// Reaches the projects that other shards hold.
    pub(crate) other_shards: Option<OtherShards>,
    pub(crate) cancel: Cancel,
}

/// What only the trees can tell about a project's compiler facts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CompilerState {
    pub outdated_units: Vec<u32>,
    pub problems: Vec<String>,
}

/// By project and key.
pub type MemoryCache = parking_lot::Mutex<BTreeMap<(String, ItemKey), Vec<u8>>>;

/// A project that has been indexed.
#[derive(Clone, Copy)]
pub struct Indexed<'a> {
    pub name: &'a str,
    pub state: &'a ProjectState,
    pub catalogue: Catalogue<'a>,
    /// Analyses of another version are not read.
    pub has_current_analyses: bool,
}

impl Indexed<'_> {
    pub fn analysis(&self, record: &Record) -> Option<Id> {
        record.analysis.filter(|_| self.has_current_analyses)
    }

    /// The positions of a file, or of a folder and all below it.
    pub fn positions_of(&self, path: &[u8]) -> Result<Range<EntryPosition>> {
        let positions = match self.catalogue.find(path)? {
            _ if path.is_empty() => self.catalogue.positions(),
            Some((_, entry)) if FileInfo::of(&entry.record).kind.is_hidden() => 0..0,
            Some((position, _)) => position..position + 1,
            None => self.catalogue.subtree(&[path, b"/"].concat())?,
        };
        match self.catalogue.entries(positions.clone()).next() {
            Some(_) => Ok(positions),
            None => Err(missing(self.name, path)),
        }
    }
}

impl View {
    pub(crate) fn new(engine: &Engine, settings: Settings, snapshot: Snapshot) -> View {
        View {
            engine: engine.clone(),
            settings: Arc::new(settings),
            snapshot: Arc::new(snapshot),
            scan_errors: Arc::default(),
            updating: Arc::default(),
            untraced: Arc::default(),
            withheld: Arc::default(),
            unsaved: Arc::default(),
            unsaved_cache: None,
            is_unrestricted: true,
            may_read_disk: true,
            published: None,
            other_shards: None,
            cancel: Cancel::default(),
        }
    }

    /// The same view, in which long work ends as if out of time once `cancel` says so.
    pub fn until(&self, cancel: Cancel) -> View {
        View { cancel, ..self.clone() }
    }

    /// Fails on a node, where a project's folder is that of another machine.
    pub(crate) fn need_trees(&self) -> Result<()> {
        let refusal = || Error::Unavailable("only the shard's `symtrail publish --watch` can read that".to_owned());
        if self.published.is_some() { Err(refusal()) } else { Ok(()) }
    }

    /// It changes with any of the project's files that this view has.
    pub(crate) fn project_version(&self, name: &str) -> String {
        let stored = self.snapshot.project(name).map_or("", |it| it.catalogue_version());
        match self.withheld_folders(name) {
            Some(withheld) => format!("{stored} {}", blake3::hash(&bstr::join("\0", &withheld.folders))),
            None => stored.to_owned(),
        }
    }

    pub fn is_reading(&self, name: &str) -> bool {
        self.updating.contains(name)
    }

    /// Whether the index has a file or folder there. A project always has its root.
    pub fn contains(&self, location: &Location) -> Result<bool> {
        match self.indexed(&location.project)?.map(|indexed| indexed.positions_of(&location.path)) {
            Some(Ok(_)) => Ok(true),
            Some(Err(Error::NotFound(_))) | None => Ok(location.path.is_empty()),
            Some(Err(error)) => Err(error),
        }
    }

    pub fn has_file(&self, location: &Location) -> Result<bool> {
        let Some(indexed) = self.indexed(&location.project)? else { return Ok(false) };
        Ok(indexed.catalogue.find(&location.path)?.is_some_and(|(_, entry)| FileInfo::of(&entry.record).kind.is_file()))
    }

    pub fn is_indexed(&self, name: &str) -> bool {
        self.settings
            .projects
            .get(name)
            .is_some_and(|project| IndexMetadata::find(&self.snapshot, name, project).is_some())
    }

    pub(crate) fn indexed(&self, name: &str) -> Result<Option<Indexed<'_>>> {
        let Some((name, project)) = self.settings.projects.get_key_value(name) else {
            return self.settings.project(name).map(|_| None);
        };
        let Some((state, notes)) = IndexMetadata::find(&self.snapshot, name, project) else { return Ok(None) };
        let has_current_analyses = notes.has_current_analyses();
        let withheld = self.withheld.get(name).map_or(&[][..], |withheld| &withheld.positions);
        Ok(Some(Indexed { name, state, catalogue: state.catalogue()?.without(withheld), has_current_analyses }))
    }

    /// The key of a file's text, if the project has such a text file.
    pub(crate) fn version_of(&self, project: &Indexed, path: &str) -> Result<Option<ItemKey>> {
        let content = project.catalogue.find(path.as_bytes())?.and_then(|(_, entry)| entry.record.content);
        content.map(|id| Ok(*self.snapshot.content(id)?.key())).transpose()
    }

    pub(crate) fn outline_of(&self, analysis: Option<Id>) -> Result<Outline> {
        let body = analysis.map(|id| self.snapshot.analysis_body(id)).transpose()?;
        Ok(body.and_then(|body| Outline::decode(&body)).unwrap_or_default())
    }

    /// The positions of the files whose analysis has one of these tags.
    pub(crate) fn files_tagged(
        &self,
        project: &Indexed,
        tags: impl IntoIterator<Item = u32, IntoIter: Clone>,
    ) -> Result<BitSet> {
        let (tags, mut files) = (tags.into_iter(), BitSet::new());
        for id in project.state.segments.iter().filter(|_| project.has_current_analyses) {
            let (segment, mut analyses) = (self.snapshot.segment(*id)?, BitSet::new());
            tags.clone().try_for_each(|tag| segment.add_analyses_tagged(tag, &mut analyses))?;
            project.catalogue.add_files_with_analysis(*id, &analyses, &mut files)?;
        }
        Ok(files)
    }

    /// Why an answer about a project may be missing or out of date.
    pub(crate) fn warning_about(&self, name: &str, is_indexed: bool) -> Option<Warning> {
        let project = name.to_owned();
        Some(match (self.scan_errors.get(name).cloned(), self.updating.contains(name), is_indexed) {
            (Some(cause), _, true) => Warning::ProjectOutOfDate { project, cause },
            (Some(cause), _, false) => Warning::ProjectUnreadable { project, cause },
            (None, true, true) => Warning::ProjectUpdating(project),
            (None, true, false) => Warning::ProjectBeingIndexed(project),
            (None, false, false) => Warning::ProjectNotIndexed(project),
            (None, false, true) => return None,
        })
    }
}
