use std::collections::{BTreeMap, BTreeSet};

use symtrail_index::{Catalogue, ProjectState, Snapshot};

use crate::analysis::ANALYSER_VERSION;
use crate::projects::ProjectSettings;
use crate::update::Notes;
use crate::{Engine, Result, Settings};

/// Some projects at one moment. Every question about them is a method here.
#[derive(Clone)]
pub struct View {
    pub(crate) engine: Engine,
    pub(crate) settings: Settings,
    pub(crate) snapshot: Snapshot,
    /// Why a project could not be brought up to date.
    pub(crate) obstacles: BTreeMap<String, String>,
    /// The projects that are being read now.
    pub(crate) updating: BTreeSet<String>,
}

/// A project that has been indexed.
#[derive(Clone, Copy)]
pub(crate) struct Indexed<'a> {
    pub name: &'a str,
    pub state: &'a ProjectState,
    pub catalogue: Catalogue<'a>,
    /// Analyses of another version are not read.
    pub has_current_analyses: bool,
}

impl View {
    pub(crate) fn new(engine: &Engine, settings: Settings, snapshot: Snapshot) -> View {
        View { engine: engine.clone(), settings, snapshot, obstacles: BTreeMap::new(), updating: BTreeSet::new() }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The projects that a search form starts with. None means all.
    pub fn default_projects(&self) -> Vec<String> {
        let each =
            self.settings.default_projects.iter().flat_map(|name| self.settings.select(&[name]).unwrap_or_default());
        each.collect()
    }

    /// Whether some project is being read, so that answers about it are incomplete.
    pub fn is_updating(&self) -> bool {
        !self.updating.is_empty()
    }

    pub fn is_indexed(&self, name: &str) -> bool {
        self.settings.projects.get(name).is_some_and(|project| Notes::find(&self.snapshot, name, project).is_some())
    }

    pub(crate) fn indexed(&self, name: &str) -> Result<Option<Indexed<'_>>> {
        let project: &ProjectSettings = self.settings.project(name)?;
        let Some((name, _)) = self.settings.projects.get_key_value(name) else { return Ok(None) };
        let Some((state, notes)) = Notes::find(&self.snapshot, name, project) else { return Ok(None) };
        let has_current_analyses = notes.analyser_version == ANALYSER_VERSION;
        Ok(Some(Indexed { name, state, catalogue: state.catalogue()?, has_current_analyses }))
    }

    /// Why an answer about a project may be missing or out of date, in words.
    pub(crate) fn caveat(&self, name: &str, is_indexed: bool) -> Option<String> {
        match (self.obstacles.get(name), self.updating.contains(name), is_indexed) {
            (Some(obstacle), _, true) => Some(format!("project {name} may be out of date: {obstacle}")),
            (Some(obstacle), _, false) => Some(format!("project {name} was not searched: {obstacle}")),
            (None, true, true) => {
                Some(format!("project {name} is being brought up to date, so recent changes may be missing"))
            }
            (None, true, false) => Some(format!("project {name} is still being indexed, and was not searched")),
            (None, false, false) => Some(format!("project {name} is not indexed yet, and was not searched")),
            (None, false, true) => None,
        }
    }
}

impl Settings {
    pub(crate) fn restricted_to(&self, projects: &[String]) -> Settings {
        let kept = projects.iter().filter_map(|name| Some((name.clone(), self.projects.get(name)?.clone())));
        Settings { projects: kept.collect(), ..self.clone() }
    }
}
