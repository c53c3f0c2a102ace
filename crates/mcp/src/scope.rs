//! Which projects a call covers, what its paths mean, and how paths are written back.

use std::cell::RefCell;
use std::path::{Component, Path};
use std::rc::Rc;
use std::time::Duration;

use bstr::{ByteSlice, ByteVec};
use symtrail_engine::{Cancel, Error, Location, Query, Result, Settings, TargetFile, View, os_bytes, path_from_bytes};

use crate::source::Source;

/// How many paths a message offers.
const PATHS_OFFERED: usize = 5;

pub struct Scope<'a> {
    source: &'a dyn Source,
    settings: Settings,
    /// The projects that the call may reach through a path or a query.
    allowed: Vec<String>,
    /// Those that it covers otherwise.
    pub projects: Vec<String>,
    cancel: Cancel,
    /// The last look, and the projects that it was for.
    looked: RefCell<Option<(Vec<String>, Rc<View>)>>,
}

impl<'a> Scope<'a> {
    /// `named` is a list with commas, or empty. `paths` are the paths and targets in the call.
    pub fn new(source: &'a dyn Source, named: &str, paths: &[&str], cancel: Cancel) -> Result<Scope<'a>> {
        let settings = source.settings_for(paths)?;
        let named: Vec<&str> = named.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        let allowed = settings.select(&named)?;
        if allowed.is_empty() {
            let advice = source.working_folder().map(|_| "; start in a git work tree, or run `symtrail index DIR`");
            return Err(Error::NotFound(format!("there is no project to search{}", advice.unwrap_or_default())));
        }
        let projects = if named.is_empty() { source.usual_projects(&settings) } else { allowed.clone() };
        Ok(Scope { source, settings, allowed, projects, cancel, looked: RefCell::default() })
    }

    pub fn time_limit(&self) -> Duration {
        self.source.time_limit()
    }

    /// A query that says `project:` chooses for itself.
    pub fn projects_for(&self, query: &Query) -> Result<Vec<String>> {
        match query.names_a_project() {
            true => self.settings.projects_admitted(query, self.allowed.clone()),
            false => Ok(self.projects.clone()),
        }
    }

    pub fn view(&self, projects: &[String]) -> Result<Rc<View>> {
        let mut looked = self.looked.borrow_mut();
        if let Some((_, view)) = looked.as_ref().filter(|(seen, _)| projects.iter().all(|name| seen.contains(name))) {
            return Ok(view.clone());
        }
        let view = Rc::new(self.source.view(&self.settings, projects, &self.cancel)?.until(self.cancel.clone()));
        *looked = Some((projects.to_vec(), view.clone()));
        Ok(view)
    }

    pub fn view_of(&self, location: &Location) -> Result<Rc<View>> {
        self.view(std::slice::from_ref(&location.project))
    }

    /// A file outside every project is read beside those that are covered.
    pub fn view_of_target(&self, file: &TargetFile) -> Result<Rc<View>> {
        file.location().map_or_else(|| self.view(&self.projects), |location| self.view_of(location))
    }

    /// The file or folder that was written, or with none the root of each covered project.
    pub fn places(&self, written: Option<&str>) -> Result<Vec<Location>> {
        match written {
            Some(written) => Ok(vec![self.locate(written)?]),
            None => Ok(self.projects.iter().map(|name| Location { project: name.clone(), path: Vec::new() }).collect()),
        }
    }

    pub fn locate(&self, written: &str) -> Result<Location> {
        self.find(written)?.ok_or_else(|| self.not_found(written))
    }

    /// As [`Scope::locate`], for what may have been deleted.
    pub fn locate_in_history(&self, written: &str) -> Result<Location> {
        let likeliest = || {
            let in_only_project = self.in_each_project(written.as_ref()).pop().filter(|_| self.projects.len() == 1);
            self.as_full_path(written.as_ref()).into_iter().next().or(in_only_project)
        };
        self.find(written)?.or_else(likeliest).ok_or_else(|| self.not_found(written))
    }

    /// As [`Scope::locate`], but a file on disk may lie outside every project, as a reduced test does.
    pub fn locate_target(&self, written: &str) -> Result<TargetFile> {
        let on_disk = self.source.working_folder().map(|folder| folder.join(written)).filter(|path| path.is_file());
        let Some(on_disk) = on_disk else { return self.locate(written).map(TargetFile::Indexed) };
        Ok(match self.settings.locate_on_disk(&on_disk, &self.allowed) {
            Some(location) if self.view_of(&location)?.has_file(&location)? => TargetFile::Indexed(location),
            _ => TargetFile::Outside(on_disk),
        })
    }

    /// The first reading of the path that names something. A project often has a folder of its own name.
    fn find(&self, written: &str) -> Result<Option<Location>> {
        let unescaped = written.contains('\\').then(|| Vec::unescape_bytes(written));
        for path in [Path::new(written).into()].into_iter().chain(unescaped.as_deref().map(path_from_bytes)) {
            for location in self.as_full_path(&path) {
                if let Some(location) = existing(&*self.view_of(&location)?, location)? {
                    return Ok(Some(location));
                }
            }
            let mut found = Vec::new();
            for location in self.in_each_project(&path) {
                found.extend(existing(&*self.view(&self.projects)?, location)?);
            }
            if found.len() > 1 {
                return Err(Error::Invalid(format!("several projects have `{written}`: {}", self.offer(&found))));
            }
            if !found.is_empty() {
                return Ok(found.pop());
            }
        }
        Ok(None)
    }

    /// As a path on disk, whether or not its last part exists, and as `PROJECT/path`.
    fn as_full_path(&self, path: &Path) -> Vec<Location> {
        let on_disk = self.source.working_folder().and_then(|folder| {
            let path = folder.join(path);
            self.settings.locate_on_disk(&path, &self.allowed).or_else(|| {
                let folder = self.settings.locate_on_disk(path.parent()?, &self.allowed)?;
                self.by_name(&Path::new(&folder.project).join(path_from_bytes(&folder.path)).join(path.file_name()?))
            })
        });
        on_disk.into_iter().chain(self.by_name(path)).collect()
    }

    fn in_each_project(&self, path: &Path) -> Vec<Location> {
        let path = path.strip_prefix("/").unwrap_or(path);
        self.projects.iter().filter_map(|name| self.by_name(&Path::new(name).join(path))).collect()
    }

    fn by_name(&self, path: &Path) -> Option<Location> {
        let goes_up = path.components().any(|part| part == Component::ParentDir);
        self.settings.locate_by_name(path).filter(|location| !goes_up && self.allowed.contains(&location.project))
    }

    /// Why the first of `places` that is left out was not searched.
    fn why_not_searched(&self, mut places: impl Iterator<Item = Location>) -> Option<String> {
        places.find_map(|place| {
            let view = self.view_of(&place).ok()?;
            view.why_not_searched(&view.as_indexed(place).ok()?).ok()?
        })
    }

    /// A note for an empty answer, if its project leaves out the working folder.
    pub fn working_folder_note(&self) -> Option<String> {
        self.why_not_searched(self.settings.locate_on_disk(self.source.working_folder()?, &self.projects).into_iter())
    }

    fn not_found(&self, written: &str) -> Error {
        let readings = self.as_full_path(written.as_ref()).into_iter().chain(self.in_each_project(written.as_ref()));
        if let Some(reason) = self.why_not_searched(readings) {
            return Error::NotFound(format!("`{written}` is not indexed; {reason}"));
        }
        let is_on_disk = self.source.working_folder().is_some_and(|folder| folder.join(written).exists());
        if is_on_disk {
            return Error::NotFound(format!("`{written}` is not indexed: it is in no project that is searched"));
        }
        let advice = match self.similar_files(written).unwrap_or_default() {
            similar if similar.is_empty() => "`files` finds a path from part of its name".to_owned(),
            similar => format!("the nearest are {}", self.offer(&similar)),
        };
        Error::NotFound(format!("there is no file or folder `{written}`; {advice}"))
    }

    fn similar_files(&self, written: &str) -> Result<Vec<Location>> {
        let name = Path::new(written).file_name().unwrap_or_default().to_string_lossy();
        let view = self.view(&self.projects)?;
        let mut found = view.find_files(written, &self.projects, PATHS_OFFERED)?.files;
        if found.is_empty() {
            found = view.find_files(&name, &self.projects, PATHS_OFFERED)?.files;
        }
        Ok(found.into_iter().map(|file| Location { project: file.project, path: file.path }).collect())
    }

    fn offer(&self, locations: &[Location]) -> String {
        let paths = locations.iter().take(PATHS_OFFERED).map(|Location { project, path }| self.show(project, path));
        paths.collect::<Vec<_>>().join(", ")
    }

    /// A path that the agent can pass back, and on its own machine can open.
    pub fn show(&self, project: &str, path: &[u8]) -> String {
        let on_disk = self.source.working_folder().zip(self.settings.on_disk(project, path));
        let bytes = match on_disk {
            Some((folder, (_, path))) => os_bytes(path.strip_prefix(folder).unwrap_or(&path).as_os_str()).into_owned(),
            None => bstr::join("/", [project.as_bytes(), path].into_iter().filter(|part| !part.is_empty())),
        };
        if bytes.is_empty() { ".".to_owned() } else { path_text(&bytes) }
    }

    /// A note that names the projects which are not covered, if there are any.
    pub fn other_projects(&self) -> Option<String> {
        let others: Vec<&str> =
            self.allowed.iter().filter(|name| !self.projects.contains(name)).map(|name| &**name).collect();
        (!others.is_empty()).then(|| format!("`project` can also be {}", others.join(", ")))
    }
}

/// The place as the index spells it, if the index has it.
fn existing(view: &View, typed: Location) -> Result<Option<Location>> {
    let location = view.as_indexed(typed)?;
    Ok(view.contains(&location)?.then_some(location))
}

/// One line of UTF-8, from which [`Scope::locate`] gets the bytes back.
pub fn path_text(path: &[u8]) -> String {
    let plain = path.to_str().ok().filter(|text| !text.contains(char::is_control));
    plain.map_or_else(|| path.escape_bytes().to_string(), str::to_owned)
}

pub fn project_names(places: &[Location]) -> Vec<String> {
    places.iter().map(|place| place.project.clone()).collect()
}
