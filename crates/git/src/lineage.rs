//! Tells where a checkout's files may have come from, by reading its git folder.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::path_from_bytes;

use crate::Repository;
use crate::repository::{read_at_most, read_config, read_pointer, read_small};

const MAX_ALTERNATES_BYTES: u64 = 1 << 20;

/// git ignores alternates that are nested deeper than this.
const MAX_ALTERNATE_DEPTH: usize = 6;

/// What a git folder says about its relatives. Pointers are taken as written, even if they lead nowhere.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// The git folders on this machine that it takes objects from: its own, its alternates and its local remotes.
    /// Links in them are resolved as far as the folders exist.
    pub git_folders: Vec<PathBuf>,
    /// The address of each remote, without `.git` at its end.
    remotes: Vec<Vec<u8>>,
    origin: Option<Vec<u8>>,
    /// The oldest line in the reflog of `HEAD`, which names a commit, a person and a second.
    first_reflog_line: Option<Vec<u8>>,
}

impl Lineage {
    /// `None` unless `top` is the top of a work tree or a bare repository.
    pub fn of(top: &Path) -> Option<Lineage> {
        let common = common_folder(top)?;
        let mut lineage = Lineage { git_folders: vec![common.clone()], ..Lineage::default() };
        let mut stores = vec![common.join("objects")];
        for _ in 0..MAX_ALTERNATE_DEPTH {
            stores = stores.iter().flat_map(|store| alternates(store)).collect();
            stores.retain(|store| store.parent().is_some_and(|it| !lineage.git_folders.iter().any(|own| own == it)));
            lineage.git_folders.extend(stores.iter().filter_map(|store| Some(store.parent()?.to_owned())));
        }
        let config = read_config(&common);
        for section in config.iter().flat_map(|config| config.sections_by_name("remote")).flatten() {
            let Some(url) = section.value("url") else { continue };
            let on_disk = top.join(path_from_bytes(url.strip_prefix(b"file://").unwrap_or(&url)));
            if url.starts_with(b"/") || url.starts_with(b"file://") || on_disk.exists() {
                lineage.git_folders.push(common_folder(&on_disk).unwrap_or_else(|| resolved(&on_disk)));
            }
            let address = url.trim_end_with(|c| c == '/');
            let address = address.strip_suffix(b".git").unwrap_or(address).to_vec();
            if section.header().subsection_name().is_some_and(|name| name == "origin") {
                lineage.origin = Some(address.clone());
            }
            lineage.remotes.push(address);
        }
        lineage.first_reflog_line =
            read_small(&common.join("logs/HEAD")).and_then(|log| Some(log.lines().next()?.into()));
        Some(lineage)
    }

    /// That of a checkout elsewhere, of which nothing more is known.
    pub fn with_git_folders(git_folders: Vec<PathBuf>) -> Lineage {
        Lineage { git_folders, ..Lineage::default() }
    }

    /// Whether this looks like a second clone of `other`'s origin, or like a copy of its folder. Either is also true of
    /// a repository from which `other` was forked.
    pub fn resembles(&self, other: &Lineage) -> bool {
        other.origin.as_ref().is_some_and(|origin| self.remotes.contains(origin))
            || (self.first_reflog_line.is_some() && self.first_reflog_line == other.first_reflog_line)
    }
}

fn common_folder(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(".git");
    let folder = match read_small(&dot_git) {
        Some(pointer) => top.join(path_from_bytes(pointer.strip_prefix(b"gitdir:")?.trim_ascii())),
        None if Repository::is_bare(top) => top.to_owned(),
        None if dot_git.symlink_metadata().is_ok() => top.join(dot_git.read_link().unwrap_or(dot_git)),
        None => return None,
    };
    let folder = resolved(&folder);
    // git may have pruned `worktrees/NAME`, and with it the pointer to the common folder.
    let owner = || Some(folder.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?.to_owned());
    Some(read_pointer(&folder, "commondir").map(|common| resolved(&common)).or_else(owner).unwrap_or(folder))
}

fn alternates(store: &Path) -> Vec<PathBuf> {
    let listed = read_at_most(&store.join("info/alternates"), MAX_ALTERNATES_BYTES).unwrap_or_default();
    let lines = listed.lines().filter(|line| !line.is_empty() && !line.starts_with(b"#"));
    lines.map(|line| resolved(&store.join(path_from_bytes(line)))).collect()
}

fn resolved(path: &Path) -> PathBuf {
    symtrail_platform::resolve_existing(path).unwrap_or_else(|| path.to_owned())
}
