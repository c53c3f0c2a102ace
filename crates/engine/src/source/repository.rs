//! What a git repository says about its work tree, read straight from its files. No program is run.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::ByteSlice;
use gix_config::file::{Metadata, includes, init};
use gix_config::source::Kind;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};
use symtrail_platform::{Folder, os_bytes, path_from_bytes};

pub struct Repository {
    git_folder: PathBuf,
    /// `info/exclude`, then the user's own ignore file.
    exclude_files: Vec<PathBuf>,
    pub ignores_case: bool,
    hash: gix_hash::Kind,
    excludes: OnceLock<Vec<IgnoreFile>>,
    tracked: OnceLock<Result<gix_index::File, String>>,
}

pub struct IgnoreFile {
    patterns: Vec<Pattern>,
    case: Case,
}

impl IgnoreFile {
    /// What the last pattern that matches says, if any does. `path` starts from the file's folder.
    pub fn ignores(&self, path: &[u8], is_folder: bool) -> Option<bool> {
        let name_at = path.rfind_byte(b'/').map(|slash| slash + 1);
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        let matches = |pattern: &&Pattern| {
            pattern.matches_repo_relative_path(path.into(), name_at, Some(is_folder), self.case, mode)
        };
        self.patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
    }
}

pub fn enclosing_work_tree(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| git_folder(folder).is_some()).map(Path::to_owned)
}

/// `.git`, or where it points in a submodule or linked work tree. A pointer counts even if it leads nowhere, so that
/// a work tree whose repository has moved still keeps its ignored files out.
fn git_folder(work_tree: &Path) -> Option<PathBuf> {
    let dot_git = work_tree.join(".git");
    match read_small(&dot_git) {
        Some(pointer) => Some(work_tree.join(path_from_bytes(pointer.strip_prefix(b"gitdir:")?.trim_ascii()))),
        None => dot_git.join("HEAD").exists().then_some(dot_git),
    }
}

impl Repository {
    /// `None` unless `work_tree` is the top of a work tree.
    pub fn at(work_tree: &Path) -> Option<Repository> {
        let git_folder = git_folder(work_tree)?;
        let common = read_small(&git_folder.join("commondir")).unwrap_or_default();
        let common = git_folder.join(path_from_bytes(common.trim_ascii()));
        let config = read_config(&common);
        let home = std::env::home_dir();
        let context = gix_config::path::interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
        let own_excludes = match config.path("core.excludesFile") {
            Some(path) => path.interpolate(context).ok().map(|path| work_tree.join(path)),
            None => {
                let config_home =
                    std::env::var_os("XDG_CONFIG_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
                config_home.or(home.map(|home| home.join(".config"))).map(|folder| folder.join("git/ignore"))
            }
        };
        let is_sha256 = config.string("extensions.objectFormat").is_some_and(|format| format == "sha256");
        Some(Repository {
            exclude_files: [common.join("info/exclude")].into_iter().chain(own_excludes).collect(),
            ignores_case: matches!(config.boolean("core.ignoreCase"), Ok(Some(true))),
            hash: if is_sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 },
            git_folder,
            excludes: OnceLock::new(),
            tracked: OnceLock::new(),
        })
    }

    /// The files outside the work tree that decide what it holds.
    pub fn rule_files(&self) -> impl Iterator<Item = PathBuf> {
        [self.git_folder.join("index")].into_iter().chain(self.exclude_files.iter().cloned())
    }

    /// In order of precedence.
    pub fn excludes(&self) -> &[IgnoreFile] {
        let read = |path: &PathBuf| Some(self.read_ignore_file(&dunce::canonicalize(path).ok()?));
        self.excludes.get_or_init(|| self.exclude_files.iter().filter_map(read).collect())
    }

    pub fn read_ignore_file(&self, path: &Path) -> IgnoreFile {
        let bytes = read_small(path).unwrap_or_default();
        let patterns = gix_ignore::parse(&bytes, false).map(|(pattern, ..)| pattern).collect();
        IgnoreFile { patterns, case: if self.ignores_case { Case::Fold } else { Case::Sensitive } }
    }

    /// Whether git tracks this path, or anything below it. The index is read only when this is first asked.
    pub fn tracks(&self, path: &[u8]) -> Result<bool, String> {
        let index = self.tracked.get_or_init(|| {
            let file = self.git_folder.join("index");
            gix_index::File::at_or_default(&file, self.hash, true, Default::default())
                .map_err(|error| format!("cannot tell which ignored files git tracks: {}: {error}", file.display()))
        });
        let index = index.as_ref().map_err(Clone::clone)?;
        let first_from = |path: &[u8]| {
            let at = index.entries().partition_point(|entry| entry.path(index).as_bytes() < path);
            index.entries().get(at).map_or(&[][..], |entry| entry.path(index).as_bytes())
        };
        let below = [path, b"/"].concat();
        Ok(first_from(path) == path || first_from(&below).starts_with(&below))
    }
}

fn read_config(git_folder: &Path) -> gix_config::File {
    let shared = [Kind::System, Kind::Global].into_iter().flat_map(Kind::sources);
    let shared =
        shared.filter_map(|source| Some((*source, source.storage_location(&mut |name| std::env::var_os(name))?)));
    let files =
        shared.chain([(gix_config::Source::Local, git_folder.join("config"))]).filter(|(_, path)| path.is_file());
    let home = std::env::home_dir();
    let paths = gix_config::path::interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
    let conditions = includes::conditional::Context { git_dir: Some(git_folder), branch_name: None };
    let options =
        init::Options { includes: includes::Options::follow(paths, conditions), lossy: true, ..Default::default() };
    let files = files.map(|(source, path)| Metadata::from(source).at(path));
    gix_config::File::from_paths_metadata(files, options).ok().flatten().unwrap_or_default()
}

/// The start of a regular file. Like git, this follows no link; nor does it open a pipe.
fn read_small(path: &Path) -> Option<Vec<u8>> {
    const MAX_BYTES: u64 = 16 << 20;
    let (file, _) = Folder::open(path.parent()?).ok()?.open_file(&os_bytes(path.file_name()?)).ok()?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
