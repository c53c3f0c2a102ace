//! Source trees, on disk or in a commit: which files belong to a project, what has changed, and reading them.

mod absence;
mod attributes;
mod commit;
mod git_config;
mod git_rules;
mod lister;
mod read;
mod repository;
mod rule_file;
mod scan;
mod tracked;

pub use absence::{UNMOUNTED, holds_no_files};
pub use commit::{BlobToRead, CommitFiles, CommitReader};
pub use git_rules::{GitRules, declared_encoding, is_version_control_name, rule_files};
pub use lister::{Lister, Verdict};
pub use read::{
    FileDecoder, FileToRead, Loaded, LoadedText, MAX_FILE_BYTES, READER_VERSION, TreeReader, decode_blob, load_text,
};
pub use repository::{enclosing_work_tree, is_linked_work_tree, is_work_tree};
pub use scan::{Focus, ScanOptions, TreeDiff, Watch, folders_holding, scan_tree};
