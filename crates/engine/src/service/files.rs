//! The requests that read a file, as it is now or as it once was.

use std::io::{Read, Seek, SeekFrom};
use std::ops::ControlFlow;

use symtrail_protocol::{
    BlameRun, CommitDetails, Error, FindPastPath, GetCommit, LineMatch, Location, Part, PastPath, PathContent,
    PathVersion, RawFile, ReadPassages, Result, SearchPastFile,
};

use super::Call;
use crate::browse::{Opened, RawBytes};
use crate::document::ViewedFile;
use crate::history::{History, PastNode};

/// How much of a file one [`ReadRawPart`](symtrail_protocol::ReadRawPart) gives.
const RAW_PART_BYTES: u64 = 256 << 10;

impl Call<'_, '_> {
    pub(super) fn open(&self, PathVersion { location, past }: &PathVersion) -> Result<Opened> {
        match past {
            Some(past) => {
                self.with_history(location, |history| history.open(&self.past_node(history, location, past)?))
            }
            None => Ok(self.view_at(location)?.open(&location.project, &location.path)?),
        }
    }

    pub(super) fn read_raw(&self, PathVersion { location, past }: &PathVersion) -> Result<RawFile> {
        if let Some(past) = past {
            let bytes =
                self.with_history(location, |history| history.bytes(&self.past_node(history, location, past)?))?;
            return Ok(RawFile::Whole(bytes.to_vec()));
        }
        Ok(match self.view_at(location)?.raw(&location.project, &location.path)? {
            RawBytes::Stored(bytes) => RawFile::Whole(bytes),
            RawBytes::OnDisk { file, version } => {
                *self.session.raw_file.lock() = Some(file);
                RawFile::InParts { version }
            }
        })
    }

    pub(super) fn read_raw_part(&self, offset: u64) -> Result<Vec<u8>> {
        let (file, mut part) = (self.session.raw_file.lock(), Vec::new());
        let mut file = file.as_ref().ok_or_else(|| Error::Invalid("no file is being read in parts".to_owned()))?;
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.take(RAW_PART_BYTES).read_to_end(&mut part));
        read.map(|_| part).map_err(|error| Error::Unavailable(format!("cannot read the file: {error}")))
    }

    /// Calls `read` if the path is a text file.
    pub(super) fn if_document<T>(
        &self,
        path: &PathVersion,
        read: impl FnOnce(&ViewedFile) -> crate::error::Result<T>,
    ) -> Result<Option<T>> {
        let view = self.view_at(&path.location)?;
        let stored = if path.past.is_none() { view.document(&path.location)? } else { None };
        let document = if stored.is_some() { stored } else { ViewedFile::loaded(self.open(path)?) };
        Ok(document.as_ref().map(read).transpose()?)
    }

    pub(super) fn read_passages(&mut self, ReadPassages { path, lines, chosen_run }: &ReadPassages) -> Result<()> {
        let reader = Call { session: self.session, cancel: self.cancel, sink: &mut |_| ControlFlow::Continue(()) };
        let read = reader.if_document(path, |document| {
            document.for_each_window(lines.clone(), |window| {
                let passage = Part::Passage(window.passage(*chosen_run));
                self.cancel.paused(|| (self.sink)(passage))
            })
        });
        read?.ok_or_else(|| not_text(&path.location))
    }

    pub(super) fn with_history<T>(
        &self,
        location: &Location,
        ask: impl FnOnce(&History) -> crate::error::Result<T>,
    ) -> Result<T> {
        Ok(ask(&self.view_at(location)?.history(location)?)?)
    }

    pub(super) fn find_past_path(&self, FindPastPath { location, revision }: &FindPastPath) -> Result<PastPath> {
        let node = self.with_history(location, |history| history.at(revision))?;
        let past = node.past_path();
        self.remember(location, [node]);
        Ok(past)
    }

    pub(super) fn commit(&self, GetCommit { location, revision }: &GetCommit) -> Result<CommitDetails> {
        let (details, nodes) = self.with_history(location, |history| history.commit(revision))?;
        self.remember(location, nodes);
        Ok(details)
    }

    pub(super) fn search_past_file(
        &self,
        SearchPastFile { query, path, most }: &SearchPastFile,
    ) -> Result<(Vec<LineMatch>, usize)> {
        let PathContent::Text(file) = self.open(path)?.content else { return Err(not_text(&path.location)) };
        Ok(self.view_at(&path.location)?.search_text(query, &file, *most)?)
    }

    pub(super) fn blame(&self, path @ PathVersion { location, past }: &PathVersion) -> Result<Vec<BlameRun>> {
        let PathContent::Text(file) = self.open(path)?.content else { return Err(not_text(location)) };
        self.with_history(location, |history| {
            let node = past.as_ref().map(|past| self.past_node(history, location, past)).transpose()?;
            history.blame(node.as_ref(), &file.text)
        })
    }

    pub(super) fn remember(&self, location: &Location, nodes: impl IntoIterator<Item = PastNode>) {
        let keyed = nodes.into_iter().map(|node| ((location.project.clone(), node.past_path()), node));
        self.session.past_nodes.lock().extend(keyed);
    }

    pub(super) fn past_node(
        &self,
        history: &History,
        location: &Location,
        past: &PastPath,
    ) -> crate::error::Result<PastNode> {
        let known = self.session.past_nodes.lock().get(&(location.project.clone(), past.clone())).cloned();
        known.map_or_else(|| history.find(past), Ok)
    }
}

fn not_text(location: &Location) -> Error {
    Error::Invalid(format!("{location} is not a text file"))
}
