//! Keeps a project that has `readers` from being open under another name.

use std::collections::BTreeSet;
use std::path::Path;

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
            false => format!("exclude that folder from {open}, give it `readers` too"),
        };
        Err(Error::Invalid(format!(
            "project {open} would show everyone files of {closed}, which has `readers`; {cure}, or remove it"
        )))
    }

    fn exposures(&self) -> Result<BTreeSet<Exposure<'_>>> {
        let (closed, open): (Vec<_>, Vec<_>) = self.sources().partition(|(name, _)| self.readers.contains_key(*name));
        let mut exposures = BTreeSet::new();
        for (closed, closed_root) in closed {
            for (open, open_root) in &open {
                let is_inside = open_root.starts_with(closed_root);
                if is_inside || self.takes_in(open, closed_root)? {
                    exposures.insert(Exposure { open, closed, is_inside });
                }
            }
        }
        Ok(exposures)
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
