//! Which projects a request covers, and what a typed path means. Every front end goes through this.

use std::path::{Component, Path, PathBuf};

use symtrail_protocol::{
    Error, Found, LocatePath, Location, Lookup, PathLookup, ProjectFolders, Query, Refresh, Result, StoredPlace,
    TargetFile, Warning, sentences,
};

use super::{Call, ViewSource};
use crate::projects::Settings;

/// How many paths the error for an ambiguous one lists.
const PATHS_LISTED: usize = 5;

impl Call<'_, '_> {
    pub(super) fn select_projects(&mut self, names: &[String], query: Option<&Query>) -> Result<Vec<String>> {
        if let Some(query) = query.filter(|query| query.names_a_project()) {
            let settings = self.settings()?;
            return Ok(settings.projects_admitted(query, settings.select(names)?)?);
        }
        if let Some(folder) = self.session.working_folder.as_deref().filter(|_| self.chooses_projects(names)) {
            self.adopt(self.settings()?.unindexed_work_tree(folder))?;
            let settings = self.settings()?;
            if let Some(here) = settings.locate_on_disk(folder, &settings.project_names()) {
                return Ok(vec![here.project]);
            }
        }
        Ok(self.settings()?.select(names)?)
    }

    /// Tries each reading in turn, since a project often has a folder of its own name.
    pub(super) fn locate_path(&mut self, request: &LocatePath) -> Result<PathLookup> {
        let LocatePath { path, names, prefers_disk, allows_outside } = request;
        let (path, found) = (Path::new(path), |location| Ok(PathLookup::Found(TargetFile::Indexed(location))));
        let on_disk = self.working_folder().map(|folder| folder.join(path));
        let visitor = on_disk.clone().filter(|file| *allows_outside && file.is_file());
        if let Some(on_disk) = on_disk.as_deref().filter(|_| self.chooses_projects(names)) {
            self.adopt_for(on_disk, *prefers_disk && visitor.is_none())?;
        }
        let settings = self.settings()?;
        let allowed = settings.select(names)?;

        let in_project = on_disk.as_deref().and_then(|on_disk| settings.locate_on_disk(on_disk, &allowed));
        match (&in_project, visitor) {
            (Some(location), None) if *prefers_disk => return found(self.normalized(location.clone())?),
            (Some(location), _) if let Some(location) = self.existing(location)? => return found(location),
            (_, Some(file)) => {
                let beside = in_project.map(|location| location.project);
                return Ok(PathLookup::Found(TargetFile::Outside { path: file.into(), beside }));
            }
            _ => {}
        }
        // A project that `names` leave out comes last, since a chosen one may have a folder of that name.
        let (named, named_other) = match by_name(&settings, path) {
            Some(location) if !allowed.contains(&location.project) => (None, Some(location)),
            named => (named, None),
        };
        if let Some(location) = self.only_existing(named.as_slice(), path)? {
            return found(location);
        }
        let is_on_disk = in_project.is_some() || on_disk.as_deref().is_some_and(Path::exists);
        let covered = if is_on_disk && *prefers_disk { Vec::new() } else { self.select_projects(names, None)? };
        let settings = self.settings()?;
        let relative = path.strip_prefix("/").unwrap_or(path);
        let from_roots =
            Vec::from_iter(covered.iter().filter_map(|name| by_name(&settings, &Path::new(name).join(relative))));
        for places in [&from_roots[..], named_other.as_slice()] {
            if let Some(location) = self.only_existing(places, path)? {
                return found(location);
            }
        }

        let deleted = on_disk.as_deref().and_then(|on_disk| settings.locate_file(on_disk, &allowed));
        let in_only_project =
            from_roots.first().filter(|_| covered.len() == 1 && !(*prefers_disk && path.has_root())).cloned();
        let readings = Vec::from_iter([in_project, deleted, named, in_only_project, named_other].into_iter().flatten());
        let why = |location: &Location| {
            if let Some(mut places) = self.on_shards(std::slice::from_ref(location)).ok()? {
                return places.pop()?.reason;
            }
            self.view_of(&location.project).ok()?.why_not_searched(&self.normalized(location.clone()).ok()?).ok()?
        };
        let left_out = readings.iter().chain(&from_roots).find_map(|location| Some((location.clone(), why(location)?)));
        let (place, reason) = left_out.unzip();
        let likeliest = place.filter(|place| readings.contains(place)).or(readings.into_iter().next());
        Ok(PathLookup::NotIndexed { likeliest, reason, is_on_disk })
    }

    pub(super) fn normalized(&self, location: Location) -> Result<Location> {
        // Most paths need no view, and so no check for changes.
        if location.path.is_ascii() {
            Ok(location)
        } else if let Some(mut places) = self.on_shards(std::slice::from_ref(&location))? {
            Ok(places.pop().map_or(location, |place| place.location))
        } else {
            Ok(self.view_of(&location.project)?.as_indexed(location)?)
        }
    }

    pub(super) fn locate_working_folder(&self, projects: &[String]) -> Result<Option<Location>> {
        let settings = self.settings()?;
        Ok(self.working_folder().and_then(|folder| settings.locate_on_disk(folder, projects)))
    }

    pub(super) fn folders(&self, project: &str) -> Result<Option<ProjectFolders>> {
        let settings = self.settings()?;
        Ok(settings.checkout(project).filter(|_| self.working_folder().is_some()).map(|project| {
            let tree = project.tree();
            let build = tree.build_name().zip(tree.build_folder()).map(|(name, folder)| (name.to_vec(), folder.into()));
            ProjectFolders { root: tree.root.into(), build }
        }))
    }

    /// Whether nobody has named the projects, so that the working folder decides.
    fn chooses_projects(&self, names: &[String]) -> bool {
        names.is_empty() && self.session.only_projects.is_empty()
    }

    /// Adds the work tree that holds a path, if it is the working folder's or is nested in a project, which would
    /// otherwise answer for it. With `adopts_any`, any other unindexed work tree is added too.
    fn adopt_for(&mut self, on_disk: &Path, adopts_any: bool) -> Result<()> {
        let settings = self.settings()?;
        let own = || self.working_folder().and_then(|folder| settings.unindexed_work_tree(folder));
        let tree = settings.unindexed_work_tree(on_disk).filter(|tree| adopts_any || own().as_ref() == Some(tree));
        self.adopt(tree.or_else(|| settings.nested_work_tree(on_disk)))
    }

    pub(super) fn adopt(&mut self, tree: Option<PathBuf>) -> Result<()> {
        let Some(tree) = tree else { return Ok(()) };
        let mut settings = Settings::clone(&*self.settings()?);
        let project = self.local()?.engine.adopt(&tree, &mut settings)?;
        let settings = self.session.settings.lock().insert(settings.into()).clone();
        self.notify(Warning::ProjectAdded { project: project.clone(), folder: tree.display().to_string() });
        if self.session.refresh == Refresh::Never {
            // Nothing else will build its first index.
            self.local()?.view(&settings, &[project], Refresh::Always, &self.cancel.without_time_limit())?;
        }
        Ok(())
    }

    /// At the front of a cluster, what the shards have at these places. Elsewhere `None`.
    fn on_shards(&self, places: &[Location]) -> Result<Option<Vec<StoredPlace>>> {
        let ViewSource::Fixed(view) = &self.session.source else { return Ok(None) };
        let Some(look_up) = &view.other_shards else { return Ok(None) };
        let Found { mut places, incomplete, .. } = look_up(Lookup::Places(places.to_vec()))?;
        if !incomplete.is_empty() && !places.iter().any(|place| place.exists) {
            return Err(Error::Failed(sentences(&incomplete).join("; ")));
        }
        places.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(Some(places))
    }

    /// The place as the index spells it, if the index has it.
    fn existing(&self, typed: &Location) -> Result<Option<Location>> {
        let view = self.view_of(&typed.project)?;
        let location = view.as_indexed(typed.clone())?;
        Ok(view.contains(&location)?.then_some(location))
    }

    fn only_existing(&self, places: &[Location], typed: &Path) -> Result<Option<Location>> {
        if places.len() > 1 {
            // One check for changes then serves them all.
            self.view(&Vec::from_iter(places.iter().map(|place| place.project.clone())))?;
        }
        let mut found: Vec<Location> = match self.on_shards(places)? {
            Some(places) => places.into_iter().filter(|place| place.exists).map(|place| place.location).collect(),
            None => places.iter().filter_map(|place| self.existing(place).transpose()).collect::<Result<_>>()?,
        };
        if found.len() > 1 {
            let paths = Vec::from_iter(found.iter().take(PATHS_LISTED).map(Location::to_string));
            return Err(Error::Invalid(format!("several projects have `{}`: {}", typed.display(), paths.join(", "))));
        }
        Ok(found.pop())
    }
}

/// Reads a path as `PROJECT/path`.
fn by_name(settings: &Settings, path: &Path) -> Option<Location> {
    settings.locate_by_name(path).filter(|_| !path.components().any(|part| part == Component::ParentDir))
}
