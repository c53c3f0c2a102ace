//! Lists files by ripgrep's rules, and enters only the folders that lead to the index's shortlist.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use foldhash::HashSet;
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};
use ignore::{DirEntry, WalkBuilder};
use symtrail_protocol::{os_bytes, path_from_bytes};

use crate::command_line::{CommandLine, SortKey};
use crate::flags::{Flag, Flags, parse};

/// The paths that a walk must reach, spelled as it spells them.
#[derive(Default)]
pub struct Route {
    /// Each with all that lies below it.
    ends: HashSet<Vec<u8>>,
    /// The folders above those.
    ways: HashSet<Vec<u8>>,
}

impl Route {
    /// `paths` start from `root`, and an empty one stands for all of it.
    pub fn add(&mut self, root: &Path, paths: &[Vec<u8>]) {
        for path in paths {
            let parts = path.split(|byte| *byte == b'/').filter(|part| !part.is_empty());
            let end = parts.fold(root.to_owned(), |folder, part| folder.join(path_from_bytes(part)));
            for folder in end.ancestors().skip(1) {
                if !self.ways.insert(spelling(folder)) {
                    break;
                }
            }
            self.ends.insert(spelling(&end));
        }
    }

    fn passes(&self, entry: &DirEntry) -> bool {
        let path = entry.path();
        let mut at_or_above = path.ancestors().take(entry.depth() + 1);
        self.ways.contains(&*os_bytes(path.as_os_str()))
            || at_or_above.any(|it| self.ends.contains(&*os_bytes(it.as_os_str())))
    }
}

/// As [`Path::ancestors`] gives it, with no `/` or `/.` at its end.
fn spelling(path: &Path) -> Vec<u8> {
    os_bytes(path.components().as_path().as_os_str()).into_owned()
}

pub struct Walk {
    everywhere: WalkBuilder,
    route: Arc<Route>,
    /// Whether the rules let a file through that the route then passed over.
    has_skipped_file: Arc<AtomicBool>,
    sort: Option<(SortKey, bool)>,
    /// What is wrong with the files that `--ignore-file` names.
    pub faults: Vec<ignore::Error>,
}

impl Walk {
    pub fn new(line: &CommandLine, route: Route) -> Result<Walk> {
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
        Ok(Walk { everywhere, route: route.into(), has_skipped_file: Arc::default(), sort, faults })
    }

    /// The entries on the route, folders too, in the order that was asked for.
    pub fn entries(&self) -> Box<dyn Iterator<Item = Result<DirEntry, ignore::Error>> + Send> {
        let (mut builder, route, has_skipped_file) =
            (self.everywhere.clone(), self.route.clone(), self.has_skipped_file.clone());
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
pub fn is_searched(entry: &DirEntry) -> bool {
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
