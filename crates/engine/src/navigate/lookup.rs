//! Answers the [`Lookup`]s of other shards.

use symtrail_outline::Key;
use symtrail_protocol::{
    FileLookup, FileVersion, Found, Location, Lookup, StoredContent, StoredFile, StoredPlace, StoredProject, Warning,
};
use symtrail_resolve::{FileId, Project};

use crate::error::Result;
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
                (found.versions, found.incomplete) = (self.versions_of(&projects), incomplete);
            }
            Lookup::Files(lookup) => {
                let projects = Coverage::new(self, projects)?.projects;
                found.versions = self.versions_of(&projects);
                for indexed in &projects {
                    let files = Some(self.stored_files(indexed, lookup)?).filter(|files| !files.is_empty());
                    found.projects.extend(files.map(|files| self.stored_project(indexed, files)));
                }
            }
            Lookup::Contents { files, with_text } => {
                for file @ FileVersion { location, .. } in files {
                    match self.stored_content(file, *with_text)? {
                        Some(content) => found.contents.push((location.clone(), content)),
                        None => Warning::add_new(
                            &mut found.incomplete,
                            [Warning::ProjectUpdating(location.project.clone())],
                        ),
                    }
                }
            }
            Lookup::FilesEndingIn(written) => found.files = self.own_files_ending_in(written, projects)?,
            Lookup::Definitions { name, as_function } => found = self.own_definitions(name, *as_function, projects)?,
            Lookup::Places(places) => {
                found.places = places.iter().map(|place| self.stored_place(place)).collect::<Result<_>>()?;
            }
        }
        Ok(found)
    }

    /// See [`Found::versions`].
    fn versions_of(&self, projects: &[Indexed]) -> u64 {
        let hash = |Indexed { name, .. }: &Indexed| {
            let mut bytes = [0; 8];
            blake3::Hasher::new()
                .update(format!("{name}/{}", self.project_version(name)).as_bytes())
                .finalize_xof()
                .fill(&mut bytes);
            u64::from_le_bytes(bytes)
        };
        projects.iter().map(hash).fold(0, u64::wrapping_add)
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

    /// `None` if the file has changed.
    fn stored_content(&self, wanted: &FileVersion, with_text: bool) -> Result<Option<StoredContent>> {
        // A lookup may name a file that has no text.
        if wanted.hash == [0; 32] {
            return Ok(Some(StoredContent::default()));
        }
        let Some(indexed) = self.indexed(&wanted.location.project)? else { return Ok(None) };
        let project = IndexedProject::new(self, &indexed, None);
        let is_same =
            |file: &FileId| (project.content_hash(*file), project.language(*file)) == (wanted.hash, wanted.language);
        let read = |file| -> Result<StoredContent> {
            let analysis = project.file(file).and_then(|file| indexed.analysis(&file.entry.record));
            let outline = analysis.map(|id| self.snapshot.analysis_body(id)).transpose()?.unwrap_or_default().to_vec();
            Ok(StoredContent { outline, text: with_text.then(|| project.text(file)).flatten().unwrap_or_default() })
        };
        let content = project.file_at(&wanted.location.path).filter(is_same).map(read).transpose()?;
        project.check().map(|()| content)
    }
}
