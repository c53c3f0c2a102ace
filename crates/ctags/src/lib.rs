//! Universal Ctags, run as a helper process. This crate knows no language.
//!
//! A helper gets each text on its standard input, so it opens no file, and it runs in its own sandbox where it has one.
//! It reads no option file. Helpers are kept for the next file, and one that crashes or hangs costs only its file.

#![warn(missing_docs)]

mod helper;
mod program;

use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;

use helper::Helper;
use program::Program;
pub use program::{installation_stamp, version};

/// A file gets this long, and as long again for every [`BYTES_PER_TIME_LIMIT`].
const TIME_LIMIT: Duration = Duration::from_secs(10);
const BYTES_PER_TIME_LIMIT: usize = 2 << 20;

const MAX_IDLE_HELPERS: usize = 32;

/// Each with the options that it was started with. The most recently used is last.
static IDLE: Mutex<Vec<(Vec<String>, Helper)>> = Mutex::new(Vec::new());

/// One definition, as ctags gives it.
#[derive(Debug, Deserialize)]
pub struct Tag {
    /// It may be qualified.
    pub name: String,
    /// From 1.
    pub line: usize,
    /// The parser's own word for it.
    pub kind: String,
    /// The name of what holds it, where the parser follows that.
    pub scope: Option<String>,
    /// Its last line, where the parser knows that.
    pub end: Option<usize>,
}

/// Why a text has no tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// No Universal Ctags with JSON output is on the `PATH`.
    NotInstalled,
    /// It crashed on this text, or took too long.
    Failed,
}

/// The tags of `text`, in no order. `options` must force a language.
pub fn tags(options: Vec<String>, text: &str) -> Result<Vec<Tag>, Failure> {
    let program = Program::find().ok_or(Failure::NotInstalled)?;
    let limit = TIME_LIMIT * (1 + text.len() / BYTES_PER_TIME_LIMIT) as u32;
    let idle = {
        let mut idle = IDLE.lock();
        idle.retain_mut(|(_, helper)| helper.is_running());
        idle.iter().rposition(|(its, _)| *its == options).map(|at| idle.remove(at).1)
    };
    let helper = idle.or_else(|| Helper::start(program.command(), &options)).ok_or(Failure::Failed)?;
    let tags = helper.tags(text, limit).ok_or(Failure::Failed)?;
    let mut idle = IDLE.lock();
    idle.push((options, helper));
    if idle.len() > MAX_IDLE_HELPERS {
        idle.remove(0);
    }
    Ok(tags)
}
