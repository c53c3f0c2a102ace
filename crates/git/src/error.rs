use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("history needs the git program, which is not on the PATH")]
    NoProgram,
    #[error("`{0}` is not a revision; write a branch, a tag or a commit id")]
    MalformedRevision(String),
    #[error("there is no revision {0}")]
    UnknownRevision(String),
    /// What git said.
    #[error("git failed: {0}")]
    Failed(String),
    #[error("git passed its time limit")]
    TimedOut,
    #[error("git's answer is over the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("git was stopped")]
    Cancelled,
    #[error("cannot run git: {0}")]
    Io(io::Error),
}

/// Reading a [`Process`](crate::Process) carries these errors inside [`io::Error`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(Error::Io)
    }
}
