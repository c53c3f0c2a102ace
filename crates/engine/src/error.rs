use bstr::ByteSlice;
use symtrail_cancel::Cancelled;
use symtrail_lang::Language;
use symtrail_query::QueryError;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the engine could not do something. A session turns it into the protocol's error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A query, pattern or glob that cannot be used.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// An option, source or config file that cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// It does not exist, or is hidden from the caller.
    #[error("{0}")]
    NotFound(String),
    /// It exists, and cannot be read now.
    #[error("{0}")]
    Unavailable(String),
    /// A lookup in the other shards of a cluster failed.
    #[error("{0}")]
    OtherShard(String),
    /// What clang found for a unit was damaged where it is stored. Another run parses the unit again.
    #[error("{0}")]
    LostResult(String),
    /// The work was cancelled, or ran out of time.
    #[error("the search passed its time limit")]
    TimedOut,
    /// The index cannot be read or written.
    #[error(transparent)]
    Index(#[from] symtrail_index::Error),
    /// Reading history failed.
    #[error(transparent)]
    History(symtrail_vcs::Error),
}

impl Error {
    /// Whether an update was cancelled.
    pub fn is_interruption(&self) -> bool {
        matches!(self, Error::Index(symtrail_index::Error::Interrupted))
    }

    /// Whether the index is damaged.
    pub fn is_damage(&self) -> bool {
        matches!(self, Error::Index(symtrail_index::Error::Damaged(_)))
    }
}

impl From<symtrail_vcs::Error> for Error {
    fn from(error: symtrail_vcs::Error) -> Error {
        use symtrail_vcs::Error::*;
        match error {
            MalformedRevision(_) => Error::Invalid(error.to_string()),
            UnknownRevision { .. } | NoProgram(_) | OldProgram { .. } | HostNotAllowed(_) => {
                Error::NotFound(error.to_string())
            }
            _ => Error::History(error),
        }
    }
}

impl From<symtrail_index::Damage> for Error {
    fn from(damage: symtrail_index::Damage) -> Error {
        Error::Index(damage.into())
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Error {
        Error::TimedOut
    }
}

impl From<Error> for symtrail_protocol::Error {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Query(error) => Self::Query(error),
            Error::Invalid(_) => Self::Invalid(message),
            Error::NotFound(_) => Self::NotFound(message),
            Error::Unavailable(_) => Self::Unavailable(message),
            Error::TimedOut => Self::TimedOut,
            Error::Index(symtrail_index::Error::Interrupted) => Self::Interrupted(message),
            Error::Index(symtrail_index::Error::Damaged(_)) => Self::Damaged(message),
            Error::History(symtrail_vcs::Error::NotFetched(_)) => Self::NotFetched(message),
            Error::OtherShard(_) | Error::LostResult(_) | Error::Index(_) | Error::History(_) => Self::Failed(message),
        }
    }
}

/// The error for a path that a project does not have.
pub fn missing(project: &str, path: &[u8]) -> Error {
    Error::NotFound(format!("project {project} has no {}", path.as_bstr()))
}

/// The message for a name that is no language.
pub fn unknown_language(name: &str) -> String {
    let known: Vec<&str> = Language::ALL.iter().map(|language| language.name()).collect();
    format!("`{name}` is not a language; the languages are {}", known.join(", "))
}
