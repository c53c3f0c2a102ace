//! Keeps a project that has `readers` from being open under another name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use symtrail_platform::relative_bytes;

use super::FileRules;
use crate::{Config, Error, Result, Settings};

impl Settings {
    /// Refuses settings in which an open project has newly come to hold files of a closed one. A table in the config
    /// file may open a part of a closed folder, since it names just that part.
    pub(crate) fn refuse_exposure(&self, before: &Settings, config: &Config) -> Result<()> {
        let known = before.exposures()?;
        let is_meant = |open: &str| config.projects().any(|(name, ..)| name == open);
        let exposures = self.exposures()?;
        let Some(Exposure { open, closed, is_inside }) =
            exposures.difference(&known).find(|exposure| !(exposure.is_inside && is_meant(exposure.open)))
        else {
            return Ok(());
        };
        let cure = match is_inside {
            true => format!("give it a [projects.{open}] table"),
            false => format!("exclude that folder from {open}, give it the same `readers`"),
        };
        Err(Error::Invalid(format!(
            "project {open} would show everyone files of {closed}, which has `readers`; {cure}, or remove it"
        )))
    }

    fn exposures<'a>(&'a self) -> Result<BTreeSet<Exposure<'a>>> {
        let (closed, open): (Vec<_>, Vec<_>) = self.sources().partition(|(name, _)| self.readers.contains_key(*name));
        let mut exposures = BTreeSet::new();
        let folders = |(name, root): (&'a String, &Path)| (name, root.to_owned(), self.build_folder_of(name));
        let open: Vec<_> = open.into_iter().filter(|_| !closed.is_empty()).map(folders).collect();
        for (closed, root, build) in closed.into_iter().map(folders) {
            for closed_folder in [root].into_iter().chain(build) {
                for (open, open_root, open_build) in &open {
                    let is_inside = [open_root].into_iter().chain(open_build).any(|it| it.starts_with(&closed_folder));
                    let is_built_round = open_build.as_ref().is_some_and(|build| closed_folder.starts_with(build));
                    if is_inside || is_built_round || self.takes_in(open, &closed_folder)? {
                        exposures.insert(Exposure { open, closed, is_inside });
                    }
                }
            }
        }
        Ok(exposures)
    }

    fn build_folder_of(&self, source: &str) -> Option<PathBuf> {
        let written = self.projects.get(source)?.tree().build_folder()?.to_owned();
        Some(dunce::canonicalize(&written).unwrap_or(written))
    }

    fn takes_in(&self, source: &str, folder: &Path) -> Result<bool> {
        let Some((root, options)) = self.source(source) else { return Ok(false) };
        let Some(path) = relative_bytes(root, folder) else { return Ok(false) };
        let rules = FileRules::new(options)?;
        let mut ends = memchr::memchr_iter(b'/', &path).chain([path.len()]);
        Ok(!ends.any(|end| rules.excludes(&path[..end], true)))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Exposure<'a> {
    open: &'a str,
    closed: &'a str,
    /// Whether the open folder is the closed one or lies in it. If not, it lies round it.
    is_inside: bool,
}
