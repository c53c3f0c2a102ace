//! What the index holds, and what it left out.

use bstr::ByteSlice;
use symtrail_protocol::{Freshness, IndexStatus, LastFetch, ProjectStatus, ProjectSummary};

use crate::analysis::is_partly_parsed;
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::metadata::IndexMetadata;
use crate::view::View;

impl View {
    pub fn index_status(&self) -> IndexStatus {
        let remote = |name: &String| {
            let listing = self.settings.listings.get(name).cloned().unwrap_or_default();
            (name.clone(), LastFetch { time: listing.listed, error: listing.error })
        };
        let remotes = self.settings.remotes.keys().map(remote).collect();
        IndexStatus { bytes: self.snapshot.stored_bytes(), segments: self.snapshot.segment_count(), remotes }
    }

    fn last_fetch(&self, project: &str) -> Option<LastFetch> {
        self.settings.mirror_of(project).map(|mirror| LastFetch { time: mirror.fetched, error: mirror.error.clone() })
    }

    pub fn summaries(&self) -> Result<Vec<ProjectSummary>> {
        let summary = |(name, project)| {
            let stored = IndexMetadata::find(&self.snapshot, name, project);
            let mut totals = None;
            if let Some(indexed) = self.indexed(name)? {
                let (catalogue, (files, bytes)) = (indexed.catalogue, totals.insert((0, 0)));
                for position in catalogue.positions() {
                    if let Some(record) =
                        catalogue.record(position)?.filter(|record| FileInfo::of(record).kind.is_file())
                    {
                        (*files, *bytes) = (*files + 1, *bytes + record.size);
                    }
                }
            }
            Ok(ProjectSummary {
                name: name.to_owned(),
                files: totals.map(|(files, _)| files),
                bytes: totals.map_or(0, |(_, bytes)| bytes),
                updated: stored.map(|(_, notes)| notes.updated),
                is_updating: self.updating.contains(name),
                scan_error: self.scan_errors.get(name).cloned(),
            })
        };
        self.settings.projects.iter().map(|(name, project)| (name.as_str(), project)).map(summary).collect()
    }

    pub fn freshness(&self, name: &str) -> Result<Freshness> {
        let stored = IndexMetadata::find(&self.snapshot, name, self.settings.project(name)?);
        let unread = self.indexed(name)?.map(|indexed| indexed.catalogue.with_read_errors()).transpose()?;
        Ok(Freshness {
            warning: self.warning_about(name, true),
            updated: stored.as_ref().map(|(_, notes)| notes.updated),
            is_updating: self.updating.contains(name),
            scan_error: self.scan_errors.get(name).cloned(),
            fetch: self.last_fetch(name),
            unread: unread.map_or(0, |with_read_errors| {
                with_read_errors.iter().filter(|it| !FileInfo::of(&it.record).may_be_wide_text).count()
            }),
        })
    }

    pub fn project_status(&self, name: &str) -> Result<ProjectStatus> {
        let project = self.settings.project(name)?;
        let stored = IndexMetadata::find(&self.snapshot, name, project);
        let mirror = self.settings.mirror_of(name);
        let mut status = ProjectStatus {
            project: name.to_owned(),
            source: mirror.map_or_else(|| project.root.display().to_string(), |it| it.url.to_string()),
            fetch: self.last_fetch(name),
            options: project.options.clone(),
            readers: self.settings.readers_of(name).map(<[String]>::to_vec),
            closed_by: self.settings.closed_by(name),
            indexed: stored.is_some(),
            problem: self.warning_about(name, stored.is_some()).map(|warning| warning.to_string()),
            ..Default::default()
        };
        let Some(((_, notes), indexed)) = stored.zip(self.indexed(name)?) else { return Ok(status) };
        status.updated = Some(notes.updated);
        status.commit.clone_from(&notes.commit);
        status.compiler = self.uses_compiler_facts(name).then(|| self.compiler_status(&indexed)).transpose()?;
        status.without_ctags = self
            .files_lacking_ctags(&indexed)?
            .iter()
            .map(|file| file.entry.path.to_str_lossy().into_owned())
            .collect();
        let (catalogue, has_current_analyses) = (indexed.catalogue, indexed.has_current_analyses);
        for entry in catalogue.entries(catalogue.positions()) {
            let entry = entry?;
            let info = FileInfo::of(&entry.record);
            if info.kind.is_file() {
                (status.files, status.bytes) = (status.files + 1, status.bytes + entry.record.size);
            }
            if let Some(content) = entry.record.content {
                status.lines += u64::from(self.snapshot.content(content)?.lines());
            }
            let head = entry.record.analysis.filter(|_| has_current_analyses).map(|id| self.snapshot.analysis_head(id));
            if head.transpose()?.is_some_and(is_partly_parsed) {
                status.partly_parsed.push(entry.path.to_str_lossy().into_owned());
            }
            let list = match info.kind {
                _ if info.is_missing => {
                    let (path, cause) = (entry.path.as_bstr(), entry.detail.as_bstr());
                    status.problem.get_or_insert_with(|| format!("{name}/{path} may be out of date: {cause}"));
                    continue;
                }
                _ if info.may_be_wide_text => &mut status.unknown_encoding,
                _ if entry.record.has_read_error => {
                    let path = if entry.path.is_empty() { b"./" } else { entry.path };
                    status.unread.push(format!("{}: {}", path.as_bstr(), entry.detail.as_bstr()));
                    continue;
                }
                EntryKind::Text if info.has_invalid_bytes => &mut status.invalid_bytes,
                EntryKind::Folder if info.has_git && project.pin.is_some() => &mut status.submodules,
                EntryKind::Text | EntryKind::Folder | EntryKind::Unread => continue,
                EntryKind::Binary => &mut status.binary,
                EntryKind::Link => &mut status.links,
                EntryKind::Special => &mut status.special,
                EntryKind::Excluded => &mut status.excluded,
                EntryKind::Ignored => &mut status.ignored,
            };
            list.push(entry.path.to_str_lossy().into_owned());
        }
        Ok(status)
    }
}
