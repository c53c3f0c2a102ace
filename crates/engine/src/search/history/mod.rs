//! `hist:`, the files that matching commits changed. History is read when a query first asks for it.

mod trail;

use std::collections::HashMap;

use symtrail_index::BitSet;
use symtrail_protocol::{Cancel, Commit, HistoryGap, Location, Warning};
use symtrail_query::CommitPattern;
use symtrail_vcs::{ObjectId, Vcs};

use self::trail::{FoundPaths, Trail};
use super::Coverage;
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::history::{Archive, HistoryScope, Origin};
use crate::indexed_file::File;
use crate::paths::split_path;
use crate::view::{Indexed, View};

/// History may take this share of a search's time. The rest is for the files that it found.
const TIME_SHARE: f64 = 0.8;

pub struct HistoryTerm {
    pattern: CommitPattern,
    /// The paths found in each project, once history has been read, each with its newest matching commits.
    found: HashMap<String, FoundPaths>,
}

/// A repository that holds some of a project's files.
struct RepositoryPart {
    repository: Box<dyn Vcs>,
    /// The same folder in the project and in the repository. Each ends in `/`, or is empty.
    in_project: Vec<u8>,
    in_repository: Vec<u8>,
    pinned: Option<ObjectId>,
}

impl HistoryTerm {
    pub fn new(pattern: CommitPattern) -> HistoryTerm {
        HistoryTerm { pattern, found: HashMap::new() }
    }

    pub fn matches(&self, file: &File) -> bool {
        self.found.get(file.project.name).is_some_and(|paths| paths.contains_key(file.entry.path))
    }

    pub fn commits(&self, file: &File) -> impl Iterator<Item = &Commit> {
        let commits = self.found.get(file.project.name).and_then(|paths| paths.get(file.entry.path));
        commits.into_iter().flatten().map(|commit| &**commit)
    }

    /// The positions of the project's files that match.
    pub fn files(&self, project: &Indexed) -> Result<BitSet> {
        let mut files = BitSet::with_capacity(project.catalogue.positions().end);
        for path in self.found.get(project.name).into_iter().flat_map(HashMap::keys) {
            files.extend(project.catalogue.find(path)?.map(|(position, _)| position));
        }
        Ok(files)
    }
}

impl View {
    /// Finds each term's files in the covered projects, and notes what history could not be read.
    pub(super) fn read_history(
        &self,
        mut terms: Vec<&mut HistoryTerm>,
        coverage: &mut Coverage,
        cancel: &Cancel,
    ) -> Result<()> {
        if terms.is_empty() {
            return Ok(());
        }
        let cancel = &cancel.with_time_limit(cancel.time_left().mul_f64(TIME_SHARE));
        let mut has_history = coverage.projects.is_empty();
        for project in &coverage.projects {
            let source = self.settings.source_name(project.name);
            for part in self.parts(project)? {
                has_history = true;
                let archive = Archive { engine: &self.engine, source, repository: &*part.repository, cancel };
                let folder = Location::new(project.name, &part.in_project);
                let scope = HistoryScope::new(self, project.name, &*part.repository)?;
                coverage.incomplete.extend(match search_part(&archive, &part, &scope, project.name, &mut terms) {
                    Ok(gap) => gap.map(|gap| Warning::HistoryCut { folder, gap }),
                    Err(_) if cancel.is_cancelled() => Some(Warning::HistoryTimedOut { folder }),
                    Err(error) => Some(Warning::HistoryFailed { folder, cause: error.to_string() }),
                });
            }
        }
        if !has_history {
            coverage.incomplete.push(Warning::NoRepository);
        }
        Ok(())
    }

    /// The folders of a project at which a repository's files begin, with its system. Each is empty or ends in `/`.
    pub fn repository_folders(&self, project: &str) -> Result<Vec<(Vec<u8>, String)>> {
        let parts = self.indexed(project)?.map(|indexed| self.parts(&indexed)).transpose()?;
        Ok(parts.into_iter().flatten().map(|part| (part.in_project, part.repository.name().to_owned())).collect())
    }

    /// The repository around a project, and for a folder on disk those within it.
    fn parts(&self, project: &Indexed) -> Result<Vec<RepositoryPart>> {
        let pinned = self.pinned_commit(project.name);
        let mut folders = vec![&b""[..]];
        for entry in project.catalogue.entries(project.catalogue.positions()).take_while(|_| pinned.is_none()) {
            let entry = entry?;
            let info = FileInfo::of(&entry.record);
            let (parent, name) = split_path(entry.path);
            let top = match info.kind {
                EntryKind::Folder if info.has_git => entry.path,
                EntryKind::Ignored if matches!(name, b".hg" | b".svn") => parent,
                _ => continue,
            };
            folders.push(top);
        }
        folders.sort();
        folders.dedup();
        let mut parts = Vec::new();
        for folder in folders {
            let origin = self.origin(&Location::new(project.name, folder))?;
            // A `.hg` that is no repository leaves its folder to the one around it.
            if let Some(Origin { repository, mut path, pinned }) =
                origin.filter(|it| folder.is_empty() || it.path.is_empty())
            {
                path.extend((!path.is_empty()).then_some(b'/'));
                parts.push(RepositoryPart { repository, in_project: folder.to_vec(), in_repository: path, pinned });
            }
        }
        Ok(parts)
    }
}

/// Returns what the history lacks. What was found before a failure stands.
fn search_part(
    archive: &Archive,
    part: &RepositoryPart,
    scope: &HistoryScope,
    project: &str,
    terms: &mut [&mut HistoryTerm],
) -> symtrail_vcs::Result<Option<HistoryGap>> {
    let head = || part.repository.current_commit(archive.cancel);
    let Some(tip) = part.pinned.clone().map_or_else(head, |pinned| Ok(Some(pinned)))? else { return Ok(None) };
    let (runs, is_shallow) = archive.runs(&tip)?;
    let mut gap = is_shallow.then_some(HistoryGap::ShallowClone);
    for term in terms {
        let mut trail = Trail::default();
        let outcome = trail.follow(archive, scope, &runs, &term.pattern);
        let paths = trail.found.into_iter().filter_map(|(path, commits)| {
            Some(([&part.in_project, path.strip_prefix(&part.in_repository[..])?].concat(), commits))
        });
        term.found.entry(project.to_owned()).or_default().extend(paths);
        outcome?;
        gap = gap.or(trail.may_miss_renames.then_some(HistoryGap::UnfollowedRename));
    }
    Ok(gap)
}
