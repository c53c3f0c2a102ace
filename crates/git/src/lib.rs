//! History, read through the `git` program when it is asked for. This crate knows no index and no project.
//!
//! A [`Repository`] is found from a path. [`Repository::git`] is the only way to run git: its [`Command`] shuts out
//! every setting that would start another program or reach the network, and the [`Process`] is bounded in time and
//! output, and ends when it is cancelled or dropped. What a user typed becomes an [`ObjectId`] through
//! [`Repository::resolve`] before any other command sees it.

mod command;
mod error;
mod process;
mod repository;
mod revision;
mod slots;

pub use command::{Command, Subcommand};
pub use error::{Error, Result};
pub use process::{Cancel, Limits, Process};
pub use repository::Repository;
pub use revision::ObjectId;
