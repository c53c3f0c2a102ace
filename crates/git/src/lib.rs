//! Reads history by running the `git` program on demand. This crate knows nothing of indexes or projects.
//!
//! [`Repository::holding`] finds the repository for a path. [`Repository::git`] is the only way to run git on it. The
//! [`GitCommand`] that it returns overrides every setting that could start another program or reach the network. The
//! running [`Process`] has limits on its time and output, and is killed when it is cancelled or dropped.
//!
//! [`Repository::resolve`] turns a revision that a user typed into an [`ObjectId`], and refuses commits that are not
//! public. No other command sees the user's text. Logs, blame and file contents are methods that take such ids, so
//! their results can be cached. `vcs` offers them through the trait that the engine asks.

#![warn(missing_docs)]

mod blame;
mod bulk_log;
mod clones;
mod command;
mod contents;
mod head_and_tags;
mod lineage;
mod log;
mod refs;
mod repository;
mod revision;
mod scan;
mod search;
mod trust;
mod vcs;
mod version;
mod whole_tree;

pub use command::{GitCommand, Subcommand};
pub use lineage::Lineage;
pub use repository::{GIT_FOLDER_NAMES, Repository};
use symtrail_cancel::Cancel;
use symtrail_vcs::*;
pub use whole_tree::{Blobs, Member, MemberKind};

/// The parsers of git's output, exposed for the fuzzer.
#[doc(hidden)]
pub mod parsers {
    pub use crate::{
        blame::parse_blame, contents::parse_node, log::parse_log, search::parse_line_log, whole_tree::parse_member,
    };
}
