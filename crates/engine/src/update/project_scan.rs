use encoding_rs::Encoding;
use symtrail_index::{Change, Edit, Entry, ProjectState, Record, Snapshot, Transaction};
use symtrail_languages::LANGUAGES;
use symtrail_platform::folder_identity;
use symtrail_protocol::Phase;

use super::revision::read_revisions;
use crate::analysis::ANALYSER_VERSION;
use crate::engine::Engine;
use crate::engine::now;
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::metadata::IndexMetadata;
use crate::progress::Progress;
use crate::project_settings::{FileRules, ProjectSettings};
use crate::source::{
    FileToRead, Focus, Lister, READER_VERSION, ScanOptions, TreeDiff, TreeReader, UNMOUNTED, Watch, holds_no_files,
    scan_tree,
};

/// A job is what one thread reads in a row. Neighbouring files then share blocks.
pub const JOB_BYTES: u64 = 512 << 10;
pub const JOB_FILES: usize = 256;

/// One segment takes no more input than this, which bounds the memory that its tables need.
pub const SEGMENT_BYTES: u64 = 2 << 30;

/// What is kept of a file that has been read, until the catalogue is written: its detail, and its record.
type Read = (Box<[u8]>, Option<Record>);

/// What one scan of a project found. For a revision that is only whether its commit or options have changed.
pub struct ProjectScan<'a> {
    pub name: &'a str,
    pub project: &'a ProjectSettings,
    pub focus: &'a Focus,
    lister: Lister<'a>,
    /// What the tree was compared with.
    pub basis: Option<ProjectState>,
    pub diff: TreeDiff,
    notes: IndexMetadata,
    has_new_notes: bool,
    /// Nothing but a revision's commit has changed, which seldom leaves much to read.
    has_only_moved: bool,
    /// Why the tree could not be scanned. The project then stays as it is stored.
    pub scan_error: Option<String>,
}

impl Engine {
    pub(crate) fn scan<'a>(
        &self,
        snapshot: &Snapshot,
        name: &'a str,
        project: &'a ProjectSettings,
        focus: &'a Focus,
    ) -> Result<ProjectScan<'a>> {
        self.scan_watching(snapshot, name, project, focus, None)
    }

    pub(crate) fn scan_watching<'a>(
        &self,
        snapshot: &Snapshot,
        name: &'a str,
        project: &'a ProjectSettings,
        focus: &'a Focus,
        watch: Option<Watch>,
    ) -> Result<ProjectScan<'a>> {
        let lister = Lister::new(project, self.folder())?;
        let (basis, old) = IndexMetadata::find(snapshot, name, project).unzip();
        let catalogue = basis.map(ProjectState::catalogue).transpose()?;
        let build = lister.tree.build_folder();
        let build_identity = build.and_then(|build| folder_identity(build).ok());
        let old_build = old.filter(|old| old.options == project.options).and_then(|old| old.build_identity.clone());
        let is_build_unmounted =
            old_build.is_some() && build_identity != old_build && build.is_some_and(holds_no_files);
        let notes = IndexMetadata {
            build_identity: build_identity.filter(|_| !is_build_unmounted).or(old_build),
            committed: old.map_or(0, |old| old.committed),
            updated: old.map_or(0, |old| old.updated),
            ..IndexMetadata::new(project)
        };
        let has_new_notes = !old.is_some_and(|old| old.is_as_good_as(&notes));
        let has_only_moved = has_new_notes
            && old
                .is_some_and(|old| IndexMetadata { commit: notes.commit.clone(), ..old.clone() }.is_as_good_as(&notes));
        let old_rules =
            old.filter(|old| old.options != notes.options).map(|old| FileRules::new(&old.options)).transpose()?;
        let has_new_analyser = old.is_some_and(|old| old.analyser_version != ANALYSER_VERSION)
            || old_rules.as_ref().is_some_and(|old| old.macros != lister.rules.macros);
        let has_new_reader = old.is_some_and(|old| old.reader_version != READER_VERSION);
        let reading = |rules: &FileRules, entry: &Entry| {
            (rules.encoding(entry.path, Encoding::for_label(entry.detail)), rules.language(entry.path))
        };
        let changed_languages = old.map(IndexMetadata::changed_languages).unwrap_or_default();
        // A new version of a language may also claim files that were stored as another.
        let is_in_changed_language = |entry: &Entry| {
            changed_languages.contains(&FileInfo::of(&entry.record).language)
                || changed_languages.contains(&LANGUAGES.detect(entry.path, ""))
        };
        let must_read = |entry: &Entry| {
            has_new_analyser
                || (!changed_languages.is_empty() && is_in_changed_language(entry))
                || (has_new_reader && FileInfo::of(&entry.record).kind == EntryKind::Binary)
                || old_rules.as_ref().is_some_and(|old| reading(old, entry) != reading(&lister.rules, entry))
        };

        let is_another_folder = old.is_some_and(|old| old.root_identity != notes.root_identity);
        let outcome = if project.pin.is_some() {
            Ok(TreeDiff::default())
        } else if is_another_folder
            && catalogue.is_some_and(|stored| stored.positions().len() > 1)
            && holds_no_files(&project.root)
        {
            Err(UNMOUNTED.to_owned())
        } else {
            let focus = if has_new_notes { &Focus::Everywhere } else { focus };
            let has_same_rules = old_rules.is_none() && !has_new_analyser && changed_languages.is_empty();
            let options = ScanOptions {
                must_list: has_new_notes,
                must_read: &must_read,
                has_same_rules,
                is_build_unmounted,
                watch,
            };
            let outcome = match scan_tree(&lister, catalogue, focus, &options)? {
                Ok(diff) if diff.has_changed_link && *focus != Focus::Everywhere => {
                    scan_tree(&lister, catalogue, &Focus::Everywhere, &options)?
                }
                outcome => outcome,
            };
            outcome.map_err(|error| error.to_string())
        };
        let (diff, scan_error) = match outcome {
            Ok(diff) => (diff, project.pin.as_ref().and_then(|pin| pin.scan_error.clone())),
            Err(cause) => (TreeDiff::default(), Some(format!("cannot read {}: {cause}", project.root.display()))),
        };
        Ok(ProjectScan {
            name,
            project,
            focus,
            lister,
            basis: basis.cloned(),
            diff,
            notes,
            has_new_notes,
            has_only_moved,
            scan_error,
        })
    }
}

impl ProjectScan<'_> {
    pub fn has_news(&self) -> bool {
        let TreeDiff { changes, to_read, .. } = &self.diff;
        self.scan_error.is_none()
            && !self.project.awaits_fetch()
            && (self.has_new_notes || !changes.is_empty() || !to_read.is_empty())
    }

    pub fn bytes_to_read(&self) -> u64 {
        self.diff.to_read.iter().map(|file| file.size).sum()
    }

    /// Whether there may be far more to read than [`ProjectScan::bytes_to_read`] says.
    pub fn is_open_ended(&self) -> bool {
        self.project.pin.is_some() && self.has_news() && !self.has_only_moved
    }

    /// Whether `snapshot` holds what this scan was compared with.
    pub fn fits(&self, snapshot: &Snapshot) -> bool {
        self.basis.as_ref() == IndexMetadata::find(snapshot, self.name, self.project).map(|(state, _)| state)
    }
}

struct Job<'a> {
    scan: usize,
    files: &'a [FileToRead],
    bytes: u64,
}

/// Reads what the scans found into the transaction, and returns how many files and bytes that was. A revision that
/// cannot be read gets a scan error.
pub fn apply(transaction: &mut Transaction, scans: &mut [ProjectScan], progress: &Progress) -> Result<(usize, u64)> {
    read_folders(transaction, scans, progress)?;
    let mut files = scans.iter().map(|scan| scan.diff.to_read.len()).sum();
    let mut bytes = scans.iter().map(ProjectScan::bytes_to_read).sum();
    let moved = Vec::from_iter(scans.iter_mut().filter(|scan| scan.has_news() && scan.project.pin.is_some()));
    let outcomes =
        read_revisions(transaction, &Vec::from_iter(moved.iter().map(|scan| (scan.name, &scan.notes))), progress)?;
    for (scan, outcome) in moved.into_iter().zip(outcomes) {
        match outcome {
            Ok((more_files, more_bytes)) => (files, bytes) = (files + more_files, bytes + more_bytes),
            Err(error) => scan.scan_error = Some(format!("cannot read {}: {error}", scan.project.root.display())),
        }
    }
    Ok((files, bytes))
}

fn read_folders(transaction: &mut Transaction, scans: &[ProjectScan], progress: &Progress) -> Result<()> {
    let jobs: Vec<Job> = scans.iter().enumerate().flat_map(|(number, scan)| jobs(number, scan)).collect();
    let names = scans.iter().filter(|scan| scan.has_news()).map(|scan| scan.name.to_owned()).collect();
    progress.begin(Phase::Reading, names, jobs.iter().map(|job| job.bytes).sum());

    let held = |file: &FileToRead| file.path.len() + size_of::<(FileToRead, Read)>();
    let bytes_held = jobs.iter().flat_map(|job| job.files).map(held).sum();

    let mut read: Vec<Vec<Read>> = scans.iter().map(|it| Vec::with_capacity(it.diff.to_read.len())).collect();
    for jobs in runs(&jobs, usize::MAX, SEGMENT_BYTES, |job| job.bytes) {
        let results = transaction.add_segment(jobs, bytes_held, |job, worker| {
            let lister = &scans[job.scan].lister;
            let (mut reader, files) = (TreeReader::new(lister), TreeReader::opened(lister, job.files));
            let changes = files.map(|it| progress.advance(it.file.size).and_then(|()| reader.read(it, worker)));
            changes.map(|change| change.map(|it| (it.detail.into(), it.record))).collect::<Result<Vec<Read>, _>>()
        })?;
        jobs.iter().zip(results).for_each(|(job, results)| read[job.scan].extend(results));
    }

    for (scan, read) in scans.iter().zip(read).filter(|(scan, _)| scan.has_news() && scan.project.pin.is_none()) {
        let stored = scan.basis.as_ref().map(ProjectState::catalogue).transpose()?;
        let mut edits: Vec<Edit> = scan.diff.changes.iter().map(Change::edit).collect();
        edits.reserve_exact(read.len());
        for (FileToRead { path, .. }, (detail, record)) in scan.diff.to_read.iter().zip(&read) {
            let entry = record.map(|record| Entry { path, detail, record });
            let old = stored.map(|catalogue| catalogue.find(path)).transpose()?.flatten();
            if old.is_none_or(|(_, old)| Some(old) != entry) {
                edits.push((path, entry));
            }
        }
        if scan.basis.is_none() {
            transaction.retain_projects(|name| name != scan.name);
        }
        let notes =
            IndexMetadata { updated: if edits.is_empty() { scan.notes.updated } else { now() }, ..scan.notes.clone() };
        transaction.edit_project(scan.name, edits)?;
        transaction.annotate(scan.name, &notes);
    }
    Ok(())
}

fn jobs<'a>(number: usize, scan: &'a ProjectScan) -> impl Iterator<Item = Job<'a>> {
    let runs = runs(&scan.diff.to_read, JOB_FILES, JOB_BYTES, |file| file.size);
    runs.map(move |files| Job { scan: number, files, bytes: files.iter().map(|file| file.size).sum() })
}

/// Cuts `items` into runs that each end once they reach either limit.
pub fn runs<T>(mut items: &[T], most: usize, enough_bytes: u64, bytes: fn(&T) -> u64) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take(most).take_while(|item| {
            let has_room = total < enough_bytes;
            total += bytes(item);
            has_room
        });
        items.split_off(..fitting.count()).filter(|run| !run.is_empty())
    })
}
