//! Reads history by running the `git` program on demand. This crate knows nothing of indexes or projects.
//!
//! [`Repository::holding`] finds the repository for a path. [`Repository::git`] is the only way to run git on it. The
//! [`GitCommand`] that it returns overrides every setting that could start another program or reach the network. The
//! running [`Process`] has limits on its time and output, and is killed when it is cancelled or dropped.
//!
//! [`Repository::resolve`] turns a revision that a user typed into an [`ObjectId`], and refuses commits that are not
//! public. No other command sees the user's text. Logs, blame and file contents are methods that take such ids, so
//! their results can be cached.

#![warn(missing_docs)]

mod blame;
mod bulk_log;
mod cache;
mod clones;
mod command;
mod contents;
mod error;
mod head_and_tags;
mod lineage;
mod log;
mod process;
mod refs;
mod repository;
mod revision;
mod scan;
mod search;
mod slots;
mod trust;
mod version;
mod whole_tree;

pub use blame::{BlamedLine, LineOrigin};
pub use bulk_log::{MESSAGE_FORMAT, Touch, parse_messages, parse_touches};
pub use clones::Renames;
pub use command::{GitCommand, Subcommand};
pub use contents::{GitEntry, NodeKind};
pub use error::{Error, Result};
pub use head_and_tags::Tags;
pub use lineage::Lineage;
pub use log::{FileChange, FileLog, FileState, GitCommit, parse_log};
pub use process::{Process, RunLimits};
pub use repository::{GIT_FOLDER_NAMES, Repository};
pub use revision::{ObjectId, PublicHistory};
pub use scan::{ChangeFilter, ChangeScan, LineTest};
pub use search::{LineChange, parse_line_log};
use symtrail_cancel::Cancel;
pub use whole_tree::{Blobs, Member, MemberKind};

/// The parsers of git's output, exposed for the fuzzer.
#[doc(hidden)]
pub mod parsers {
    pub use crate::{
        blame::parse_blame, contents::parse_node, log::parse_log, search::parse_line_log, whole_tree::parse_member,
    };
}
