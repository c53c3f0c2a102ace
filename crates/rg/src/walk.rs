//! Lists files by ripgrep's rules, and enters only the folders that lead to the index's shortlist.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use foldhash::HashSet;
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};
use ignore::{DirEntry, IncrementalIgnore, WalkBuilder};
use symtrail_protocol::{os_bytes, path_from_bytes};

use crate::command_line::{CommandLine, SortKey};
use crate::flags::{Flag, Flags, parse};

/// The paths that a walk must reach, spelled as it spells them.
#[derive(Default)]
struct Route {
    /// Each with all that lies below it.
    ends: HashSet<Vec<u8>>,
    /// The folders above those.
    ways: HashSet<Vec<u8>>,
}

impl Route {
    fn add(&mut self, end: &Path) {
        for folder in end.ancestors().skip(1) {
            if !self.ways.insert(spelling(folder)) {
                break;
            }
        }
        self.ends.insert(spelling(end));
    }

    fn covers(&self, path: &Path) -> bool {
        !self.ends.is_empty() && path.ancestors().any(|it| self.ends.contains(&*os_bytes(it.as_os_str())))
    }

    fn passes(&self, entry: &DirEntry) -> bool {
        self.ways.contains(&*os_bytes(entry.path().as_os_str())) || self.covers(entry.path())
    }
}

/// As [`Path::ancestors`] gives it, with no `/` or `/.` at its end.
fn spelling(path: &Path) -> Vec<u8> {
    os_bytes(path.components().as_path().as_os_str()).into_owned()
}

/// One result of a walk.
pub enum Step {
    File { path: PathBuf, is_named: bool },
    Error(String),
    FaultInRules(String),
}

pub struct Walk {
    everywhere: WalkBuilder,
    route: Route,
    /// For each path of the command line, what judges a file below it with no walk. There are none if the order matters,
    /// or a rule needs more than the file's path.
    judges: Vec<IncrementalIgnore>,
    /// The files that those have let through.
    judged: Vec<PathBuf>,
    /// Whether the rules let a file through that the route then passed over.
    has_skipped_file: Arc<AtomicBool>,
    sort: Option<(SortKey, bool)>,
    /// What is wrong with the files of rules that have been read.
    pub faults: Vec<ignore::Error>,
}

impl Walk {
    pub fn new(line: &CommandLine) -> Result<Walk> {
        use Flag::*;
        let (flags, here, sort) = (&line.flags, std::env::current_dir()?, line.sort()?);
        let mut everywhere = WalkBuilder::new(&line.paths[0]);
        line.paths[1..].iter().fold(&mut everywhere, WalkBuilder::add);
        let named_files = flags.each(&[IgnoreFile]).filter_map(|(_, path)| path.filter(|_| !flags.has(NoIgnoreFiles)));
        let faults = named_files.filter_map(|path| everywhere.add_ignore(path)).collect();
        everywhere.current_dir(&here).overrides(globs(flags, &here)?).types(types(flags)?);
        everywhere.max_depth(flags.value(MaxDepth)?).max_filesize(line.size(MaxFilesize)?);
        everywhere
            .hidden(!flags.has(Hidden))
            .follow_links(flags.has(Follow))
            .same_file_system(flags.has(OneFileSystem));
        everywhere.ignore(!flags.has(NoIgnoreDot)).parents(!flags.has(NoIgnoreParent));
        everywhere.git_global(!flags.has(NoIgnoreGlobal)).git_exclude(!flags.has(NoIgnoreExclude));
        everywhere.require_git(!flags.has(NoRequireGit)).ignore_case_insensitive(flags.has(IgnoreFileCaseInsensitive));
        everywhere.skip_stdout(flags.mode() != Some(Files));
        if !flags.has(NoIgnoreDot) {
            everywhere.add_custom_ignore_filename(".rgignore");
        }
        if sort == Some((SortKey::Path, false)) {
            everywhere.sort_by_file_name(Ord::cmp);
        }
        let needs_walk =
            sort.is_some() || flags.value(Threads)? == Some(1usize) || flags.has(Follow) || flags.has(OneFileSystem);
        let judges = if needs_walk { Vec::new() } else { everywhere.build_matchers() };
        Ok(Walk {
            everywhere,
            route: Route::default(),
            judges,
            judged: Vec::new(),
            has_skipped_file: Arc::default(),
            sort,
            faults,
        })
    }

    /// Adds `paths` below `root`, which is the path with this `number` on the command line. An empty one is all of it.
    pub fn reach(&mut self, number: usize, root: &Path, mut paths: Vec<Vec<u8>>) {
        paths.sort_unstable();
        paths.dedup();
        let output = same_file::Handle::stdout().ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()));
        for below in paths {
            let parts = below.split(|byte| *byte == b'/').filter(|part| !part.is_empty());
            let below = PathBuf::from_iter(parts.map(path_from_bytes));
            let path = root.join(&below);
            // Listing a folder takes far longer than judging the few files in it that may match.
            let Some(judge) = self.judges.get_mut(number).filter(|_| below != Path::new("")) else {
                self.route.add(&path);
                continue;
            };
            let ((as_file, fault), as_folder) = (judge.matched_with_errors(&below, false), judge.matched(&below, true));
            self.faults.extend(fault);
            if as_file.is_ignore() && as_folder.is_ignore() {
                continue;
            }
            let is_output = || output.is_some() && same_file::Handle::from_path(&path).ok() == output;
            match path.symlink_metadata() {
                Ok(metadata) if metadata.is_file() => {
                    self.judged.extend((!as_file.is_ignore() && !is_output()).then_some(path));
                }
                Ok(_) if as_folder.is_ignore() => {}
                _ => self.route.add(&path),
            }
        }
    }

    /// The files that were reached, in the order that was asked for.
    pub fn steps(&mut self) -> impl Iterator<Item = Step> + Send + use<> {
        let route = Arc::new(std::mem::take(&mut self.route));
        let mut judged = std::mem::take(&mut self.judged);
        judged.retain(|path| !route.covers(path));
        let walked = self.entries(route).flat_map(|entry| match entry {
            Ok(entry) => {
                let (fault, is_named) =
                    (entry.error().map(|it| Step::FaultInRules(it.to_string())), entry.depth() == 0);
                [fault, is_searched(&entry).then(|| Step::File { path: entry.into_path(), is_named })]
            }
            Err(error) => [Some(Step::Error(error.to_string())), None],
        });
        judged.into_iter().map(|path| Step::File { path, is_named: false }).chain(walked.flatten())
    }

    fn entries(&self, route: Arc<Route>) -> Box<dyn Iterator<Item = Result<DirEntry, ignore::Error>> + Send> {
        let (mut builder, has_skipped_file) = (self.everywhere.clone(), self.has_skipped_file.clone());
        builder.filter_entry(move |entry| {
            let passes = route.passes(entry);
            has_skipped_file.fetch_or(!passes && is_searched(entry), Relaxed);
            passes
        });
        let Some((key, is_reversed)) = self.sort.filter(|sort| *sort != (SortKey::Path, false)) else {
            return Box::new(builder.build());
        };
        let place = |entry: &DirEntry| {
            let time = entry.path().metadata().ok().and_then(|metadata| match key {
                SortKey::Path => None,
                SortKey::Modified => metadata.modified().ok(),
                SortKey::Accessed => metadata.accessed().ok(),
                SortKey::Created => metadata.created().ok(),
            });
            (time.is_none(), time, (key == SortKey::Path).then(|| entry.path().to_owned()))
        };
        let mut entries = Vec::from_iter(builder.build().map(|entry| (entry.as_ref().ok().map(place), entry)));
        entries.sort_by(|(a, _), (b, _)| if is_reversed { b.cmp(a) } else { a.cmp(b) });
        Box::new(entries.into_iter().map(|(_, entry)| entry))
    }

    /// Whether the rules let any file through, on the route or off it.
    pub fn has_any_file(&self) -> bool {
        self.has_skipped_file.load(Relaxed) || self.everywhere.build().flatten().any(|entry| is_searched(&entry))
    }
}

/// A path that was named is read even if it is a pipe or a device.
fn is_searched(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|it| it.is_file()) || (entry.depth() == 0 && !entry.path().is_dir())
}

fn globs(flags: &Flags, here: &Path) -> Result<Override> {
    let mut builder = OverrideBuilder::new(here);
    for (flag, ignores_case) in [(Flag::Glob, flags.has(Flag::GlobCaseInsensitive)), (Flag::Iglob, true)] {
        builder.case_insensitive(ignores_case)?;
        flags.texts(flag)?.iter().try_fold(&mut builder, |builder, glob| builder.add(glob))?;
    }
    Ok(builder.build()?)
}

fn types(flags: &Flags) -> Result<Types> {
    let mut changes = flags.each(&[Flag::Type, Flag::TypeNot, Flag::TypeAdd, Flag::TypeClear]).peekable();
    let mut builder = TypesBuilder::new();
    // There are hundreds of them.
    if changes.peek().is_some() {
        builder.add_defaults();
    }
    for (flag, value) in changes {
        let text: String = parse(flag, value.unwrap_or_default())?;
        match flag {
            Flag::Type => drop(builder.select(&text)),
            Flag::TypeNot => drop(builder.negate(&text)),
            Flag::TypeClear => drop(builder.clear(&text)),
            _ => builder.add_def(&text)?,
        }
    }
    Ok(builder.build()?)
}
