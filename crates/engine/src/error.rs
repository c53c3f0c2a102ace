use symtrail_query::QueryError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Query(#[from] QueryError),
    /// An option, source or config file that cannot be used.
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    /// It exists, and cannot be read now.
    #[error("{0}")]
    Unavailable(String),
    /// What clang found for a unit was damaged where it is stored. Another run parses the unit again.
    #[error("{0}")]
    LostResult(String),
    #[error("the search passed its time limit")]
    TimedOut,
    #[error(transparent)]
    Index(#[from] symtrail_index::Error),
    #[error(transparent)]
    Git(symtrail_git::Error),
}

impl Error {
    pub fn is_interruption(&self) -> bool {
        matches!(self, Error::Index(symtrail_index::Error::Interrupted))
    }

    /// Whether a partial clone lacks the file or folder that was needed.
    pub fn is_not_fetched(&self) -> bool {
        matches!(self, Error::Git(symtrail_git::Error::NotFetched(_)))
    }

    pub fn is_damage(&self) -> bool {
        matches!(self, Error::Index(symtrail_index::Error::Damaged(_)))
    }
}

impl From<symtrail_git::Error> for Error {
    fn from(error: symtrail_git::Error) -> Error {
        use symtrail_git::Error::*;
        match error {
            MalformedRevision(_) => Error::Invalid(error.to_string()),
            UnknownRevision { .. } | NoProgram | OldProgram(_) => Error::NotFound(error.to_string()),
            _ => Error::Git(error),
        }
    }
}

impl From<symtrail_index::Damage> for Error {
    fn from(damage: symtrail_index::Damage) -> Error {
        Error::Index(damage.into())
    }
}
