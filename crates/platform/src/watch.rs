use std::collections::HashSet;
use std::path::{Path, PathBuf};

use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// macOS and Windows watch a whole tree at no extra cost. Elsewhere each folder takes a watch of its own, so
/// only the indexed ones are watched, and an ignored build folder costs nothing.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

/// A reason to look. Hints can be late, or missing on a network file system, so they never replace a full look.
#[derive(Debug)]
pub enum Hint {
    Changed(PathBuf),
    /// Events were lost.
    Overflow,
}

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

pub struct Watcher {
    inner: RecommendedWatcher,
    trees: HashSet<PathBuf>,
}

impl Watcher {
    pub fn new(report: impl Fn(Hint) + Send + 'static) -> Result<Watcher, WatchError> {
        let handler = move |event: notify::Result<Event>| match event {
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            Ok(event) if !event.need_rescan() => event.paths.into_iter().map(Hint::Changed).for_each(&report),
            _ => report(Hint::Overflow),
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        Ok(Watcher { inner: RecommendedWatcher::new(handler, config).map_err(WatchError)?, trees: HashSet::new() })
    }

    /// Reports changes to what lies directly in `folder`, which is `tree` or below it. A folder that is gone
    /// or closed to us is no error: the next look finds that out.
    pub fn watch(&mut self, tree: &Path, folder: &Path) -> Result<(), WatchError> {
        let outcome = if !WATCHES_TREES || !folder.starts_with(tree) {
            self.inner.watch(folder, RecursiveMode::NonRecursive)
        } else if self.trees.insert(tree.to_owned()) || folder == tree {
            self.inner.watch(tree, RecursiveMode::Recursive)
        } else {
            Ok(())
        };
        match outcome {
            Err(error) if !matches!(error.kind, ErrorKind::PathNotFound | ErrorKind::Io(_)) => Err(WatchError(error)),
            _ => Ok(()),
        }
    }
}
