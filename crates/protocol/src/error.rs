//! Why a request has no answer.

use serde::{Deserialize, Serialize};
use symtrail_query::QueryError;

use crate::ProgressReport;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request has no answer. An answer that only lacks something has [`Warning`](crate::Warning)s instead.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// The query, pattern or glob cannot be used.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// Something else in the request cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// It does not exist, or is hidden from the caller.
    #[error("{0}")]
    NotFound(String),
    /// It exists, and cannot be read now.
    #[error("{0}")]
    Unavailable(String),
    /// A partial clone lacks the file or folder that was needed.
    #[error("{0}")]
    NotFetched(String),
    /// The index was not brought up to date within the session's patience.
    #[error("the index is not ready: {}", .0.summary())]
    NotReady(ProgressReport),
    /// The server can no longer check for changed files.
    #[error("the server cannot check for changes")]
    NotFollowing,
    /// A question was cancelled, or ran out of time, before it had any answer.
    #[error("the search passed its time limit")]
    TimedOut,
    /// An update was cancelled, and left the index as it was.
    #[error("{0}")]
    Interrupted(String),
    /// The index is damaged. A server then repairs it.
    #[error("{0}")]
    Damaged(String),
    /// The index, git or the service itself failed.
    #[error("{0}")]
    Failed(String),
}
