//! Source trees, on disk or in a commit: which files belong to a project, what has changed, and reading them.

mod absence;
mod commit;
mod git_rules;
mod lister;
mod look;
mod read;
mod repository;
mod tree;

pub use absence::{UNMOUNTED, holds_no_files};
pub use commit::{BlobToRead, CommitFiles, CommitReader};
pub use git_rules::{GitRules, is_version_control_name, rule_files};
pub use lister::{Lister, Verdict};
pub use look::{Findings, Focus, Premises, look};
pub use read::{FileToRead, LoadedText, MAX_FILE_BYTES, TreeReader, load_text};
pub use repository::enclosing_work_tree;
pub use tree::Tree;

/// The folder that holds `path`, with its `/`, and the last part of `path`, without one.
pub fn split_path(path: &[u8]) -> (&[u8], &[u8]) {
    let path = path.strip_suffix(b"/").unwrap_or(path);
    path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1))
}
