//! Answers the [`Lookup`]s of other shards.

use symtrail_outline::Key;
use symtrail_protocol::{FileLookup, Found, Location, Lookup, StoredFile, StoredPlace, StoredProject};
use symtrail_resolve::{FileId, Project};

use crate::error::{Error, Result};
use crate::resolver_input::IndexedProject;
use crate::search::Coverage;
use crate::view::{Indexed, View};

impl View {
    pub fn look_up(&self, lookup: &Lookup, projects: &[String]) -> Result<Found> {
        let mut found = Found::default();
        match lookup {
            Lookup::Projects => {
                let Coverage { projects, incomplete } = Coverage::new(self, projects)?;
                found.projects = projects.iter().map(|indexed| self.stored_project(indexed, Vec::new())).collect();
                found.incomplete = incomplete;
            }
            Lookup::Files(lookup) => {
                for indexed in &Coverage::new(self, projects)?.projects {
                    let files = Some(self.stored_files(indexed, lookup)?).filter(|files| !files.is_empty());
                    found.projects.extend(files.map(|files| self.stored_project(indexed, files)));
                }
            }
            Lookup::Outline(location, hash) => {
                let analysis = self.with_version(location, hash, |project, file| {
                    project.file(file).and_then(|file| file.project.analysis(&file.entry.record))
                })?;
                found.outline =
                    analysis.map(|id| self.snapshot.analysis_body(id)).transpose()?.unwrap_or_default().to_vec();
            }
            Lookup::Text(location, hash) => {
                let text = self.with_version(location, hash, |project, file| project.text(file))?;
                found.text = text.unwrap_or_default().to_string();
            }
            Lookup::FilesEndingIn(written) => found.files = self.own_files_ending_in(written, projects)?,
            Lookup::Definitions(name) => found = self.own_definitions(name, projects)?,
            Lookup::Places(places) => {
                found.places = places.iter().map(|place| self.stored_place(place)).collect::<Result<_>>()?;
            }
        }
        Ok(found)
    }

    fn stored_place(&self, typed: &Location) -> Result<StoredPlace> {
        let location = self.as_indexed(typed.clone())?;
        let exists = self.contains(&location)?;
        Ok(StoredPlace { reason: if exists { None } else { self.why_not_searched(&location)? }, location, exists })
    }

    fn stored_project(&self, indexed: &Indexed, files: Vec<StoredFile>) -> StoredProject {
        StoredProject {
            name: indexed.name.to_owned(),
            version: self.project_version(indexed.name),
            positions: indexed.catalogue.positions().end as u32,
            revision: IndexedProject::new(self, indexed, None).revision().map(str::to_owned),
            files,
        }
    }

    fn stored_files(&self, indexed: &Indexed, lookup: &FileLookup) -> Result<Vec<StoredFile>> {
        let project = IndexedProject::new(self, indexed, None);
        let ids = match lookup {
            FileLookup::WithKey(key) => project.files_with_key(Key(*key)),
            FileLookup::Mentioning(word) => project.files_mentioning(word),
            FileLookup::MentioningCaseless(word) => project.caseless_files_mentioning(word),
            FileLookup::At(path) => Vec::from_iter(project.file_at(path)),
            FileLookup::EndingWith(suffix) => project.files_ending_with(suffix),
        };
        let describe = |file: FileId| StoredFile {
            position: file.0,
            path: project.path(file).into_owned(),
            language: project.language(file),
            hash: project.content_hash(file),
        };
        let files = ids.into_iter().map(describe).collect();
        project.check().map(|()| files)
    }

    /// Calls `read` if the file's text still has this hash.
    fn with_version<T>(
        &self,
        location: &Location,
        hash: &[u8; 32],
        read: impl FnOnce(&IndexedProject, FileId) -> Option<T>,
    ) -> Result<Option<T>> {
        if *hash == [0; 32] {
            return Ok(None);
        }
        let changed = || Error::Unavailable(format!("{location} has just changed"));
        let indexed = self.indexed(&location.project)?.ok_or_else(changed)?;
        let project = IndexedProject::new(self, &indexed, None);
        let file = project.file_at(&location.path).filter(|file| project.content_hash(*file) == *hash);
        let outcome = file.map(|file| read(&project, file));
        project.check()?;
        outcome.ok_or_else(changed)
    }
}
