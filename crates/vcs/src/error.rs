//! The errors of this crate.

use std::io;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a repository gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program of this name is not installed.
    #[error("history needs the {0} program, which is not on the PATH")]
    NoProgram(String),
    /// The installed program is too old to be run safely.
    #[error("history needs {needed} or later, and the one on the PATH says `{found}`")]
    OldProgram {
        /// The program and its version.
        needed: &'static str,
        /// What it gave as its version.
        found: String,
    },
    /// A working copy's history is on this server, which the config does not name.
    #[error(
        "its history is on the server {0}; add that to `subversion_hosts` in the config file to let symtrail ask it"
    )]
    HostNotAllowed(String),
    /// The text is not a plain revision. It may be a range or an option.
    #[error("`{0}` is not a revision; write a branch, a tag or a commit id")]
    MalformedRevision(String),
    /// The revision does not exist, or it is private. The two are never told apart.
    #[error(
        "there is no revision {revision} in the history of a branch, a tag or an indexed commit{}",
        if *is_shallow { "; this is a shallow clone, so older history is missing" } else { "" }
    )]
    UnknownRevision {
        /// What was asked for.
        revision: String,
        /// Whether the repository is a shallow clone, which may simply lack the commit.
        is_shallow: bool,
    },
    /// A partial clone lacks an object. It holds git's own message.
    #[error(
        "this needs old files or folders that the partial clone has not fetched, and symtrail never fetches; \
         `git fetch --refetch --no-filter` gets them (git said: {0})"
    )]
    NotFetched(String),
    /// A program exited with an error. It holds its name, its status and the last line of its message.
    #[error("{0} failed: {2}")]
    Exited(String, Option<i32>, String),
    /// A program gave what it should not have. It holds its name, and what was wrong.
    #[error("{0} failed: {1}")]
    Failed(&'static str, String),
    /// A program was killed at its time limit.
    #[error("reading history passed its time limit")]
    TimedOut,
    /// A program's output passed the limit, which is given in bytes.
    #[error("the answer from history is over the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// The caller cancelled the work.
    #[error("reading history was stopped")]
    Cancelled,
    /// A program could not be started, or a file or pipe could not be read.
    #[error("cannot read history: {0}")]
    Io(io::Error),
}

/// Reading from a [`Process`](crate::Process) wraps an [`Error`] in an [`io::Error`]. This unwraps it again.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(Error::Io)
    }
}
