//! An index folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use symtrail_index::{Cache, ItemKey, Store};

use crate::error::Result;

/// The caches for `hist:`. Each has a bound of its own, so that bulky messages cannot push out the changes, which cost
/// far more to read.
pub const HISTORY_CACHES: [&str; 4] = [ANCESTRIES, MESSAGES, SEARCHES, TOUCHES];
pub const SEARCHES: &str = "searches";
pub const ANCESTRIES: &str = "ancestries";
pub const MESSAGES: &str = "messages";
pub const TOUCHES: &str = "touches";

/// An index folder, which may not exist yet.
#[derive(Clone)]
pub struct Engine {
    pub(crate) store: Store,
    /// `None` if the daemon is not to be used.
    pub(crate) daemon: Option<DaemonStarter>,
}

/// See [`Engine::with_daemon`].
#[derive(Clone)]
pub(crate) struct DaemonStarter {
    pub slow: SlowCheck,
    pub start: Arc<StartDaemon>,
}

/// A check for changes is slow if it reaches both of these.
#[derive(Clone, Copy, Debug, Default)]
pub struct SlowCheck {
    /// How long it took.
    pub time: Duration,
    /// How many files and folders it covered. A busy machine can make any check take long.
    pub entries: usize,
}

type StartDaemon = dyn Fn(&[String]) + Send + Sync;

impl Engine {
    /// Touches nothing. A folder that does not exist is an empty index.
    pub fn new(index: &Path) -> Engine {
        Engine { store: Store::new(std::path::absolute(index).unwrap_or_else(|_| index.to_owned())), daemon: None }
    }

    /// The folder's absolute path.
    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    /// The same with its links resolved, as far as it exists.
    pub(crate) fn real_folder(&self) -> PathBuf {
        symtrail_platform::resolve_existing(self.folder()).unwrap_or_else(|| self.folder().to_owned())
    }

    /// Whether a project has ever been added.
    pub fn exists(&self) -> bool {
        self.store.has_settings()
    }

    pub(crate) fn cache(&self, project: &str) -> Cache {
        self.store.cache(&project_key(project))
    }

    /// No project's name holds a `/`, so this is no project's own cache.
    pub(crate) fn history_cache(&self, source: &str, which: &str) -> Cache {
        self.cache(&format!("{source}/{which}"))
    }

    /// Checks every byte of the index, and says in words what is wrong.
    pub fn verify(&self) -> Result<Vec<String>> {
        Ok(self.store.verify()?.iter().map(ToString::to_string).collect())
    }
}

pub fn project_key(name: &str) -> ItemKey {
    blake3::hash(name.as_bytes()).into()
}

/// In seconds since 1970.
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}
