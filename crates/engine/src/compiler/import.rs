//! Imports a SCIP index: finds the files that it describes, and decides which of them it still describes correctly.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bstr::ByteSlice;
use symtrail_outline::scope_separator;
use symtrail_precise::scip::{CurrentFile, Index, PathMapping, ScipDocument};
use symtrail_precise::table::{Expected, UnitNumber, content_on_disk};

use super::gathering::{Gathering, StoredFile};
use super::report::FactsReport;
use crate::error::Result;
use crate::project_settings::{ProjectSettings, Tree};

/// A document of the index, as a file of the project.
struct DescribedFile {
    path: String,
    on_disk: PathBuf,
    /// What the file must be for the document to hold.
    expected: Expected,
}

/// Adds the facts of each document that fits its file. `old` is the summary of the table that is being replaced.
pub fn add_to(gathering: &mut Gathering, index: &Index, project: &ProjectSettings, old: &FactsReport) -> Result<()> {
    let tree = project.tree();
    let local = local_mapping(&index.root(), &tree).filter(|mapping| files_found(gathering, index, mapping) > 0);
    // File times mean something only if the indexer ran on this very tree.
    let indexed_at = gathering.report.scip_modified.filter(|_| local.is_some());
    let mapping = local.unwrap_or_else(|| guess_mapping(gathering, index, project));
    let paths: Vec<Option<String>> = index.documents().map(|it| mapping.project_path(it.path())).collect();
    let disk_paths = paths.iter().flatten().map(|path| tree.disk_path(path.as_bytes()));
    let edits = indexed_at.map(|time| LaterEdits::new(time, disk_paths));
    // A document that has fitted one text fits no other, unless the indexer has run again.
    if old.scip == gathering.report.scip && indexed_at.is_none_or(|time| old.scip_modified == Some(time)) {
        gathering.report.fitted = old.fitted.clone();
    }

    let mut files = Vec::new();
    for (document, path) in index.documents().zip(paths) {
        let file = path.map(|path| {
            let on_disk = tree.disk_path(path.as_bytes());
            let was_edited = !document.embeds_text() && edits.as_ref().is_some_and(|edits| edits.include(&on_disk));
            let expected = add_document(gathering, document, &path, &on_disk, was_edited)?;
            Ok::<_, crate::error::Error>(DescribedFile { path, on_disk, expected })
        });
        files.push(file.transpose()?);
    }
    add_dependencies(gathering, index, &files);
    Ok(())
}

/// Returns what the file must be for the facts of this document, and of those that use it, to hold.
fn add_document(
    gathering: &mut Gathering,
    document: ScipDocument,
    path: &str,
    on_disk: &Path,
    was_edited: bool,
) -> Result<Expected> {
    let fitted = gathering.report.fitted.get(path).copied();
    let file = gathering.read(path)?;
    let is_absent = file.is_none() && fitted.is_none();
    let may_fit = |file: &StoredFile| fitted.map_or(!was_edited, |version| version == file.version);
    if let Some(file) = file.filter(may_fit) {
        let source = CurrentFile {
            path,
            content: file.content,
            text: &file.text,
            has_byte_order_mark: file.has_byte_order_mark,
            outline: &gathering.view.outline_of(file.analysis)?,
            scope_separator: scope_separator(file.language),
        };
        if let Some(facts) = document.facts(&source) {
            gathering.report.fitted.insert(path.to_owned(), file.version);
            gathering.add(facts, &file)?;
            return Ok(Expected::Content(Some(file.content)));
        }
    }
    gathering.leave_out(path.to_owned())?;
    Ok(if is_absent && !was_edited { Expected::Content(content_on_disk(on_disk)) } else { Expected::Outdated })
}

/// Makes each document a unit, which depends on the documents that define the names in it.
fn add_dependencies(gathering: &mut Gathering, index: &Index, files: &[Option<DescribedFile>]) {
    let dependencies = &mut gathering.dependencies;
    let first = dependencies.next_unit();
    for (document, file) in index.documents().zip(files) {
        let (modules, others) = document.dependencies();
        // A module mentions all its submodules, so following those would make every file depend on every other.
        let inputs = file.iter().chain(modules.iter().flat_map(|&module| &files[module]));
        let inputs = inputs.map(|input| (&*input.on_disk, input.expected));
        let imports = others.into_iter().map(|other| first + other as UnitNumber).collect();
        let unit = dependencies.add_unit(Vec::new(), None, inputs, imports);
        // For a file that clang reads too, clang's facts count.
        if let Some(file) = file.as_ref().filter(|file| !dependencies.has_readers(&file.path)) {
            dependencies.add_readers(file.path.clone(), &[unit]);
        }
    }
}

/// Tells the files that were edited after the index was written from those of a tree that was copied with its index.
struct LaterEdits {
    indexed_at: SystemTime,
    has_older_file: bool,
}

impl LaterEdits {
    fn new(indexed_at: SystemTime, mut files: impl Iterator<Item = PathBuf>) -> LaterEdits {
        let is_older = |file| fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|time| time <= indexed_at);
        LaterEdits { indexed_at, has_older_file: files.any(is_older) }
    }

    fn include(&self, file: &Path) -> bool {
        fs::metadata(file).is_ok_and(|metadata| {
            let existed = metadata.created().is_ok_and(|time| time < self.indexed_at);
            metadata.modified().is_ok_and(|time| time > self.indexed_at) && (self.has_older_file || existed)
        })
    }
}

/// The mapping for paths that start at `folder`, if that is in the project or holds it.
fn local_mapping(folder: &Path, tree: &Tree) -> Option<PathMapping> {
    let folder = dunce::canonicalize(folder).ok()?;
    match tree.project_path(&folder) {
        Some(inside) => Some(PathMapping::index_below(&inside.to_path_lossy())),
        None => tree.root.strip_prefix(&folder).ok().map(PathMapping::project_below),
    }
}

/// For an index from another machine or another checkout: the mapping that finds most of its files.
fn guess_mapping(gathering: &Gathering, index: &Index, project: &ProjectSettings) -> PathMapping {
    let beside = project.options.scip_index().and_then(|file| local_mapping(file.parent()?, &project.tree()));
    let mappings = beside.into_iter().chain(PathMapping::guesses(&index.root(), &project.root));
    mappings.min_by_key(|mapping| Reverse(files_found(gathering, index, mapping))).unwrap_or_default()
}

fn files_found(gathering: &Gathering, index: &Index, mapping: &PathMapping) -> usize {
    index.documents().filter_map(|it| mapping.project_path(it.path())).filter(|path| gathering.has(path)).count()
}
