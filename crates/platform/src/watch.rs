//! Change notifications from the operating system.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// macOS and Windows watch a whole tree at no extra cost. Elsewhere each folder takes a watch of its own, so
/// only the indexed ones are watched, and an ignored build folder costs nothing.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

/// A sign that something may have changed. Hints can be late, or missing on a network file system, so they never
/// replace a full scan.
#[derive(Debug)]
pub enum Hint {
    /// This path was created, changed or removed.
    Changed(PathBuf),
    /// Events were lost.
    Overflow,
}

/// Why a folder cannot be watched.
#[derive(Debug)]
pub struct WatchError(notify::Error);

impl std::fmt::Display for WatchError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.kind {
            ErrorKind::MaxFilesWatch if cfg!(target_os = "linux") => {
                f.write_str("the system's watch limit is reached; raise fs.inotify.max_user_watches")
            }
            _ => self.0.fmt(f),
        }
    }
}

/// Watches folders until it is dropped.
pub struct Watcher {
    inner: RecommendedWatcher,
    trees: HashSet<PathBuf>,
}

impl Watcher {
    /// Starts a watcher with no folders. `report` is called on the watcher's own thread.
    pub fn new(report: impl Fn(Hint) + Send + 'static) -> Result<Watcher, WatchError> {
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            Ok(event) if !event.need_rescan() => event.paths.into_iter().map(Hint::Changed).for_each(&report),
            _ => report(Hint::Overflow),
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        Ok(Watcher { inner: RecommendedWatcher::new(handler, config).map_err(WatchError)?, trees: HashSet::new() })
    }

    /// Reports changes to the entries of `folder`, which is `tree` or below it. A folder that is missing or that we may
    /// not read is not an error, since the next scan finds that out.
    pub fn watch(&mut self, tree: &Path, folder: &Path) -> Result<(), WatchError> {
        let outcome = if !WATCHES_TREES || !folder.starts_with(tree) {
            self.inner.watch(folder, RecursiveMode::NonRecursive)
        } else if self.trees.insert(tree.to_owned()) || folder == tree {
            self.inner.watch(tree, RecursiveMode::Recursive)
        } else {
            Ok(())
        };
        outcome.or_else(|error| if has_nothing_to_watch(&error) { Ok(()) } else { Err(WatchError(error)) })
    }
}

/// After any other error the folder's files may still be read, and their changes would go unreported.
fn has_nothing_to_watch(error: &notify::Error) -> bool {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match &error.kind {
        ErrorKind::Io(error) => matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
        kind => matches!(kind, ErrorKind::PathNotFound),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_that_is_gone_counts_as_watched_after_an_error() {
        let (mut watcher, tree) = (Watcher::new(drop).unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
        assert!(watcher.watch(tree, &tree.join("gone")).is_ok());
        assert!(watcher.watch(tree, &tree.join("Cargo.toml/below")).is_ok());
        assert!(watcher.watch(tree, &tree.join("too-long".repeat(1000))).is_err());
    }
}
