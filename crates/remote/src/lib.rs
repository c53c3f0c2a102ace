//! All that symtrail asks of other machines. This crate knows nothing of indexes.
//!
//! - [`Owner`] lists the repositories of a user or an organisation on GitHub, GitLab or Gitea.
//! - [`Origin`] keeps a bare mirror of one. Its git is the only one that may reach the network.
//! - [`TeamServer`] is a running `symtrail serve` as a `Service`, for `--server`.

#![warn(missing_docs)]

mod hosts;
mod http;
mod mirror;
mod server;

pub use hosts::{Host, Listed, ListingError, Owner, Token};
pub use mirror::{GitUrl, Origin};
pub use server::TeamServer;
