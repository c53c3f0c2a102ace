//! One call's session, the words for a path that is not there, and how paths are written back.

use std::path::Path;

use bstr::{ByteSlice, ByteVec};
use symtrail_protocol::{
    Cancel, Client, DiskPaths, Error, FindFiles, GetFreshness, GetIndexInfo, LocatePath, LocateWorkingFolder, Location,
    LogSubject, PathLookup, Query, Result, SelectProjects, TargetFile, Warning, WhyNotSearched, os_bytes,
    path_from_bytes,
};

use crate::handler::Tools;

/// How many paths a message offers.
const PATHS_OFFERED: usize = 5;

pub struct CallScope<'a> {
    tools: &'a Tools,
    pub client: Client,
    disk_paths: DiskPaths,
    /// The call's `project`.
    names: Vec<String>,
    /// The projects that it covers, unless a path or a query says otherwise.
    pub projects: Vec<String>,
}

impl<'a> CallScope<'a> {
    /// `named` is a list with commas, or empty.
    pub fn new(tools: &'a Tools, named: &str, cancel: Cancel) -> Result<CallScope<'a>> {
        let client = tools.open(cancel);
        let names = Vec::from_iter(named.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned));
        let projects = client.ask(SelectProjects { names: names.clone(), query: None })?;
        if projects.is_empty() {
            let is_local = tools.session.working_folder.is_some();
            let advice = if is_local { "; start in a git work tree, or run `symtrail index DIR`" } else { "" };
            return Err(Error::NotFound(format!("there is no project to search{advice}")));
        }
        Ok(CallScope { tools, disk_paths: DiskPaths::new(&client), client, names, projects })
    }

    /// A client for one search, with the time limit.
    pub fn limited(&self) -> Client {
        self.client.within(self.tools.time_limit)
    }

    pub fn projects_for(&self, query: Option<&Query>) -> Result<Vec<String>> {
        self.client.ask(SelectProjects { names: self.names.clone(), query: query.cloned() })
    }

    /// The file or folder that was written, or with none the root of each covered project.
    pub fn places(&self, written: Option<&str>) -> Result<Vec<Location>> {
        match written {
            Some(written) => Ok(vec![self.locate(written)?]),
            None => Ok(self.projects.iter().map(|name| Location::new(name, b"")).collect()),
        }
    }

    pub fn locate(&self, written: &str) -> Result<Location> {
        match self.look_up(written, false)? {
            PathLookup::Found(TargetFile::Indexed(location)) => Ok(location),
            lookup => Err(self.not_found(written, lookup)),
        }
    }

    /// As [`CallScope::locate`], for what may have been deleted.
    pub fn locate_in_history(&self, written: &str) -> Result<Location> {
        match self.look_up(written, false)? {
            PathLookup::Found(TargetFile::Indexed(place)) | PathLookup::NotIndexed { likeliest: Some(place), .. } => {
                Ok(place)
            }
            lookup => Err(self.not_found(written, lookup)),
        }
    }

    /// What a log is of: what was written, or else each covered project.
    pub fn log_subject(&self, written: Option<&str>) -> Result<LogSubject> {
        match written {
            Some(_) => LogSubject::read(&self.client, written, &self.names, false),
            None => Ok(LogSubject { places: self.places(None)?, ..Default::default() }),
        }
    }

    /// As [`CallScope::locate`], but a file on disk may lie outside every project, as a reduced test does.
    pub fn locate_target(&self, written: &str) -> Result<TargetFile> {
        match self.look_up(written, true)? {
            PathLookup::Found(file) => Ok(file),
            lookup => Err(self.not_found(written, lookup)),
        }
    }

    /// A path that is not found as it is written may have the escapes of [`path_text`].
    fn look_up(&self, written: &str, allows_outside: bool) -> Result<PathLookup> {
        let ask = |path: &Path| {
            self.client.ask(LocatePath {
                path: path.into(),
                names: self.names.clone(),
                prefers_disk: false,
                allows_outside,
            })
        };
        match ask(written.as_ref())? {
            PathLookup::NotIndexed { .. }
                if written.contains('\\')
                    && let found @ PathLookup::Found(_) = ask(&path_from_bytes(&Vec::unescape_bytes(written)))? =>
            {
                Ok(found)
            }
            lookup => Ok(lookup),
        }
    }

    /// A note for an empty answer, if its project leaves out the working folder.
    pub fn working_folder_note(&self) -> Option<Warning> {
        let location = self.client.ask(LocateWorkingFolder { projects: self.projects.clone() }).ok()??;
        self.client.ask(WhyNotSearched { location }).ok()?
    }

    fn not_found(&self, written: &str, lookup: PathLookup) -> Error {
        Error::NotFound(match lookup {
            PathLookup::NotIndexed { reason: Some(reason), .. } => format!("`{written}` is not indexed; {reason}"),
            PathLookup::NotIndexed { is_on_disk: false, .. } => {
                let advice = match self.similar_files(written).unwrap_or_default() {
                    similar if similar.is_empty() => "`files` finds a path from part of its name".to_owned(),
                    similar => format!("the nearest are {}", similar.join(", ")),
                };
                format!("there is no file or folder `{written}`; {advice}")
            }
            _ => format!("`{written}` is not indexed: it is in no project that is searched"),
        })
    }

    fn similar_files(&self, written: &str) -> Result<Vec<String>> {
        let find =
            |letters| self.client.ask(FindFiles { letters, projects: self.projects.clone(), most: PATHS_OFFERED });
        let mut found = find(written.to_owned())?.files;
        if found.is_empty() {
            found = find(Path::new(written).file_name().unwrap_or_default().to_string_lossy().into_owned())?.files;
        }
        Ok(found.iter().map(|file| self.show(&file.project, &file.path)).collect())
    }

    /// A path that the agent can pass back, and on its own machine can open.
    pub fn show(&self, project: &str, path: &[u8]) -> String {
        let bytes = match self.tools.session.working_folder.as_ref().zip(self.disk_paths.of(project, path)) {
            Some((folder, (_, path))) => os_bytes(path.strip_prefix(folder).unwrap_or(&path).as_os_str()).into_owned(),
            None => bstr::join("/", [project.as_bytes(), path].into_iter().filter(|part| !part.is_empty())),
        };
        if bytes.is_empty() { ".".to_owned() } else { path_text(&bytes) }
    }

    /// A note that names the projects which are not covered, if the call named none.
    pub fn other_projects(&self) -> Result<Option<Warning>> {
        let mut others = self.client.ask(GetIndexInfo {})?.projects;
        others.retain(|name| self.names.is_empty() && !self.projects.contains(name));
        Ok((!others.is_empty()).then(|| Warning::Remark(format!("`project` can also be {}", others.join(", ")))))
    }

    /// Why what is opened in a project may be out of date.
    pub fn warning_about(&self, project: &str) -> Result<Option<Warning>> {
        let freshness = self.client.ask(GetFreshness { projects: vec![project.to_owned()] })?;
        Ok(freshness.into_values().next().and_then(|freshness| freshness.warning))
    }
}

/// One line of UTF-8, from which [`CallScope::locate`] gets the bytes back.
pub fn path_text(path: &[u8]) -> String {
    let plain = path.to_str().ok().filter(|text| !text.contains(char::is_control));
    plain.map_or_else(|| path.escape_bytes().to_string(), str::to_owned)
}

pub fn project_names(places: &[Location]) -> Vec<String> {
    places.iter().map(|place| place.project.clone()).collect()
}
