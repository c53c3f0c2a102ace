//! The errors of this crate.

use std::io;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why git gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// git is not installed.
    #[error("history needs the git program, which is not on the PATH")]
    NoProgram,
    /// The installed git is older than 2.32. It holds what `git version` printed.
    #[error("history needs git 2.32 or later, and the one on the PATH says `{0}`")]
    OldProgram(String),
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
    /// git exited with an error. It holds the last line of its message.
    #[error("git failed: {0}")]
    Failed(String),
    /// git was killed at its time limit.
    #[error("git passed its time limit")]
    TimedOut,
    /// git's output passed the limit, which is given in bytes.
    #[error("git's answer is over the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// The caller cancelled the work.
    #[error("git was stopped")]
    Cancelled,
    /// git could not be started, or a file or pipe could not be read.
    #[error("cannot run git: {0}")]
    Io(io::Error),
}

/// Reading from a [`Process`](crate::Process) wraps an [`Error`] in an [`io::Error`]. This unwraps it again.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(Error::Io)
    }
}
