//! Questions about the projects that are revisions.

use std::io::Read;

use symtrail_cancel::Cancel;
use symtrail_protocol::figures::bytes;
use symtrail_protocol::{Location, OtherRevision};
use symtrail_vcs::ObjectId;

use crate::error::{Error, Result};
use crate::file_info::FileInfo;
use crate::metadata::IndexMetadata;
use crate::projects::repository_of;
use crate::source::MAX_FILE_BYTES;
use crate::view::View;

impl View {
    /// The commit whose files a revision shows, and from which its history starts. `None` for a folder on disk.
    pub fn pinned_commit(&self, project: &str) -> Option<ObjectId> {
        let settings = self.settings.projects.get(project)?;
        let indexed =
            IndexMetadata::find(&self.snapshot, project, settings).and_then(|(_, notes)| notes.commit.clone());
        ObjectId::parse(indexed.as_ref().unwrap_or(&settings.pin.as_ref()?.commit).as_bytes())
    }

    /// When a revision was committed, which is the date of all its files.
    pub(crate) fn pinned_time(&self, project: &str) -> Option<i64> {
        let (_, notes) = IndexMetadata::find(&self.snapshot, project, self.settings.projects.get(project)?)?;
        notes.commit.as_ref().map(|_| notes.committed)
    }

    /// The other indexed revisions that have a file at this path, and the checkout if it does.
    pub fn other_revisions(&self, Location { project, path }: &Location) -> Result<Vec<OtherRevision>> {
        let file_in = |name: &str| -> Result<_> {
            let entry = self.indexed(name)?.map(|indexed| indexed.catalogue.find(path)).transpose()?.flatten();
            Ok(entry.map(|(_, entry)| entry.record).filter(|record| FileInfo::of(record).kind.is_file()))
        };
        let own = file_in(project)?.and_then(|record| record.content);
        let mut other_revisions = Vec::new();
        for other in self.settings.projects_of(&[self.settings.source_name(project)]) {
            if other != *project
                && let Some(record) = file_in(&other)?
            {
                let is_identical = own.is_some() && record.content == own;
                other_revisions.push(OtherRevision { project: other, is_identical });
            }
        }
        Ok(other_revisions)
    }

    /// The bytes of a revision's file, from the repository. `blob` is the detail of its entry.
    pub(crate) fn pinned_bytes(&self, project: &str, blob: &[u8], size: u64) -> Result<Vec<u8>> {
        let too_big = || Error::Unavailable(format!("the file is over the limit of {}", bytes(MAX_FILE_BYTES)));
        let blob = ObjectId::parse(blob).filter(|_| size <= MAX_FILE_BYTES).ok_or_else(too_big)?;
        let (repository, _) = repository_of(&self.settings.project(project)?.root)?;
        let mut content = Vec::with_capacity(size as usize);
        let read = repository.blobs([&blob].into_iter(), &Cancel::NEVER)?.next_blob()?.read_to_end(&mut content);
        read.map_err(symtrail_vcs::Error::from)?;
        Ok(content)
    }
}
