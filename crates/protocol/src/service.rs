//! The one trait between front ends and whatever answers them.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Answer, Caller, Cancel, FileMatch, FoundCommit, Occurrence, Passage, Request, Result, Warning};

/// Answers the requests of one session.
///
/// Requests of a session about the same projects share one check for changes, so their answers agree with each other. A
/// session is short: one command, one HTTP request or one call of a tool. Requests may come from several threads, and
/// from inside a sink.
pub trait Service: Send + Sync {
    /// Answers one request. A big answer goes to `sink` in parts as it is found, and the sink may end it early.
    ///
    /// The time that is spent in `sink`, or on checking for changes, does not count towards the limit of `cancel`.
    fn answer(&self, request: Request, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Answer>;
}

/// Opens sessions. This is all that a front end is given at start-up.
pub type Connector = Arc<dyn Fn(SessionOptions) -> Arc<dyn Service> + Send + Sync>;

/// Takes the parts of an answer in order, and says whether it wants more.
pub type Sink<'a, T> = dyn FnMut(T) -> ControlFlow<()> + 'a;

/// Who is asking, from where, and how current the answers must be.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SessionOptions {
    /// A server shows a caller only the projects that they may read.
    pub caller: Caller,
    /// Where relative paths start. Without one, and on a server, no path is ever read as a path on disk.
    pub working_folder: Option<OsString>,
    /// Names, groups or globs. With any, no other project can be asked about.
    pub only_projects: Vec<String>,
    /// Whether to check for changed files first.
    pub refresh: Refresh,
    /// These take the place of the files at their paths, for this session alone. A server takes none.
    pub unsaved: Vec<UnsavedFile>,
}

/// A file as an editor has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnsavedFile {
    /// Its path on disk, with links resolved. It need not exist.
    pub path: OsString,
    /// Its lines end in LF.
    pub text: Arc<str>,
}

/// Whether a session checks for changed files before it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refresh {
    /// It answers from the index as it is. A server keeps that current by itself, within moments.
    #[default]
    Never,
    /// It checks every file, however long that takes.
    Always,
    /// It checks every file, and fails with [`Error::NotReady`](crate::Error::NotReady) after this long.
    Within(Duration),
    /// As `Never`, except that a project with no index yet is treated as by `Within`.
    IfUnindexed(Duration),
}

impl Refresh {
    /// Whether projects that have an index are checked.
    pub fn checks_files(self) -> bool {
        matches!(self, Refresh::Always | Refresh::Within(_))
    }
}

/// What a service sends before its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Part {
    /// One matching file of a search.
    File(FileMatch),
    /// The definitions of one file.
    Definitions(Vec<Occurrence>),
    /// Some lines of a document.
    Passage(Passage),
    /// One commit of a search of history.
    Commit(Box<FoundCommit>),
    /// Something to tell the user at once. Any request may send these.
    Notice(Warning),
}
