//! History, read through the `git` program when it is asked for. This crate knows no index and no project.
//!
//! A [`Repository`] is found from a path. [`Repository::git`] is the only way to run git: its [`Command`] shuts out
//! every setting that would start another program or reach the network, and the [`Process`] is bounded in time and
//! output, and ends when it is cancelled or dropped. What a user typed becomes an [`ObjectId`] through
//! [`Repository::resolve`] before any other command sees it.
//!
//! Logs, blame and contents are methods of the repository. They take ids, so `cache` can keep their answers.

mod ancestry;
mod blame;
mod cache;
mod command;
mod contents;
mod diff;
mod error;
mod log;
mod names;
mod process;
mod repository;
mod revision;
mod slots;
mod tips;
mod trust;
mod whole_tree;

pub use ancestry::{MESSAGE_FORMAT, Touch, parse_messages, parse_touches};
pub use blame::{BlamedLine, LineOrigin};
pub use command::{Command, Subcommand};
pub use contents::{Node, NodeKind};
pub use diff::{Line, Section, compare, line_map, patch};
pub use error::{Error, Result};
pub use log::{Commit, FileChange, FileState};
pub use names::Tags;
pub use process::{Cancel, Limits, Process};
pub use repository::{GIT_FOLDER_NAMES, Repository};
pub use revision::ObjectId;
pub use whole_tree::{Blobs, Member, MemberKind};

/// For the fuzzer, which has no git to run.
#[doc(hidden)]
pub mod parsers {
    pub use crate::{blame::parse_blame, contents::parse_node, log::parse_log, whole_tree::parse_member};
}
