//! Subversion, through `svn`. A working copy holds no history, so every question goes to its repository.
//!
//! Paths are from the top of the working copy. Before a branch was made, that top had another path in the repository.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::de::DeserializeOwned;
use symtrail_cancel::Cancel;

use crate::adapter::{Commits, Entry, Listed, Program};
use crate::process::output;
use crate::{
    BULK_LIMITS, Changeset, Error, NodeKind, ObjectId, Result, RunLimits, Tags, TreeEntry, cached, one_per_line,
    split_steps,
};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The codes with which `svn` says that a path does not exist at a revision.
const NOT_FOUND: [&str; 3] = ["E160013", "E200009", "E195012"];

/// A working copy.
#[derive(Hash)]
pub struct Subversion {
    top: PathBuf,
    /// The servers that may be asked.
    hosts: Vec<String>,
}

/// Where the top of the working copy has been in its repository.
struct Locations {
    repository: String,
    /// Each path with the first revision at which it holds, newest first.
    since: Vec<(u64, String)>,
}

/// The parts of what `svn --xml` prints that are read here.
mod xml {
    use serde::Deserialize;

    #[derive(Deserialize)]
    pub struct Info {
        pub entry: InfoEntry,
    }

    #[derive(Deserialize)]
    pub struct InfoEntry {
        #[serde(rename = "relative-url")]
        pub path: String,
        pub repository: Repository,
    }

    #[derive(Deserialize)]
    pub struct Repository {
        pub root: String,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct Log {
        pub logentry: Vec<LogEntry>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct LogEntry {
        #[serde(rename = "@revision")]
        pub revision: u64,
        pub author: String,
        pub date: String,
        pub msg: String,
        pub paths: Paths,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct Paths {
        pub path: Vec<ChangedPath>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct ChangedPath {
        #[serde(rename = "$text")]
        pub path: String,
        #[serde(rename = "@action")]
        pub action: String,
        #[serde(rename = "@kind")]
        pub kind: String,
        #[serde(rename = "@copyfrom-path")]
        pub source: Option<String>,
        #[serde(rename = "@copyfrom-rev")]
        pub source_revision: u64,
    }

    /// A listing, or a blame.
    #[derive(Deserialize)]
    pub struct Listing {
        #[serde(alias = "target")]
        pub list: Entries,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct Entries {
        pub entry: Vec<Entry>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct Entry {
        #[serde(rename = "@kind")]
        pub kind: String,
        pub name: String,
        pub size: u64,
        pub commit: LogEntry,
    }
}

fn number(id: &ObjectId) -> u64 {
    id.as_str().parse().unwrap_or(0)
}

/// `path` from `folder`, if it is that folder or lies in it.
fn relative<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn or_none<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Exited(_, _, message)) if NOT_FOUND.iter().any(|code| message.contains(code)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl Locations {
    fn top_at(&self, revision: u64) -> &str {
        self.since.iter().find(|(first, _)| *first <= revision).or(self.since.last()).map_or("", |(_, path)| path)
    }

    fn url_of(&self, absolute: &[u8], revision: u64) -> String {
        format!("{}{}@{revision}", self.repository, percent_encode(absolute.trim_end_with(|c| c == '/'), ESCAPED))
    }

    fn url(&self, path: &[u8], revision: u64) -> String {
        self.url_of(&[self.top_at(revision).trim_end_matches('/').as_bytes(), b"/", path].concat(), revision)
    }
}

impl Subversion {
    /// The working copy at `top`, which may ask only the servers on `hosts`.
    pub fn at(top: &Path, hosts: &[String]) -> Option<Subversion> {
        let is_there = top.join(".svn").symlink_metadata().ok()?.is_dir() && top.join(".svn/wc.db").is_file();
        is_there.then(|| Subversion { top: top.to_owned(), hosts: hosts.to_vec() })
    }

    /// An update changes `wc.db`, and so ends all that is kept.
    fn run(&self, program: &str, args: &[&str], limits: RunLimits, cancel: &Cancel) -> Result<Arc<[u8]>> {
        cached((self, args), &[self.top.join(".svn/wc.db")], || {
            let mut command = Command::new(program);
            command.current_dir(&self.top).env("LC_ALL", "C.UTF-8").args(args);
            command.args(["--non-interactive", "--no-auth-cache"].iter().filter(|_| program == "svn"));
            output(command, limits, cancel)
        })
    }

    fn ask<T: DeserializeOwned>(&self, args: &[&str], cancel: &Cancel) -> Result<T> {
        let output = self.run("svn", &[args, &["--xml"]].concat(), BULK_LIMITS, cancel)?;
        quick_xml::de::from_str(&output.to_str_lossy()).map_err(|error| Error::Failed("svn", error.to_string()))
    }

    /// Every address that is asked comes from here, so this is where a server must be allowed.
    fn locations(&self, cancel: &Cancel) -> Result<Locations> {
        let xml::InfoEntry { path, repository } = self.ask::<xml::Info>(&["info", "."], cancel)?.entry;
        let url = url::Url::parse(&repository.root).map_err(|error| Error::Failed("svn", error.to_string()))?;
        let host = url.host_str().unwrap_or_default();
        if !(url.scheme() == "file" && host.is_empty() || self.hosts.iter().any(|it| it.eq_ignore_ascii_case(host))) {
            return Err(Error::HostNotAllowed(host.to_owned()));
        }
        let mut locations = Locations { repository: repository.root, since: Vec::new() };
        let top = percent_decode_str(path.trim_start_matches('^')).decode_utf8_lossy().into_owned();
        let mut next = Some((top, self.current(cancel)?.map_or(0, |id| number(&id))));
        while let Some((top, last)) = next.take() {
            let (range, url) = (format!("0:{last}"), locations.url_of(top.as_bytes(), last));
            let oldest = self.ask::<xml::Log>(
                &["log", "--verbose", "--quiet", "--stop-on-copy", "--limit", "1", "-r", &range, &url],
                cancel,
            )?;
            let oldest = oldest.logentry.into_iter().next().unwrap_or_default();
            let copies = oldest
                .paths
                .path
                .iter()
                .filter_map(|it| Some((relative(&it.path, &top)?, it.source.as_ref()?, it.source_revision)));
            next = copies
                .min_by_key(|(rest, ..)| rest.len())
                .filter(|(.., from)| *from < last)
                .map(|(rest, source, from)| (format!("{source}/{rest}"), from));
            locations.since.push((oldest.revision, top));
        }
        Ok(locations)
    }

    fn files_below(&self, url: &str, cancel: &Cancel) -> Result<Vec<String>> {
        let listing = self.ask::<xml::Listing>(&["list", "--recursive", url], cancel)?.list.entry;
        Ok(listing.into_iter().filter(|entry| entry.kind == "file").map(|entry| entry.name).collect())
    }

    /// A folder that is copied or deleted stands for all its files.
    fn listed(&self, entry: &xml::LogEntry, locations: &Locations, cancel: &Cancel) -> Result<Listed> {
        let (mut listed, revision) = (Listed::default(), entry.revision);
        let inside = |path: &str| relative(locations.top_at(revision), path).filter(|it| !it.is_empty()).map(Vec::from);
        let mut paths = Vec::from_iter(&entry.paths.path);
        paths.sort_by_key(|changed| &changed.path);
        for changed in paths {
            let Some(path) = inside(&changed.path) else { continue };
            let below = |folder: &[u8], name: &String| [folder, b"/", name.as_bytes()].concat();
            let source = changed.source.as_deref().and_then(inside);
            match (&*changed.kind, &*changed.action) {
                ("dir", "D") => {
                    let files = or_none(self.files_below(&locations.url(&path, revision - 1), cancel))?;
                    listed.deleted.extend(files.iter().flatten().map(|name| below(&path, name)));
                }
                ("dir", _) if changed.source.is_some() => {
                    for name in self.files_below(&locations.url(&path, revision), cancel)? {
                        listed.sources.extend(source.iter().map(|source| (below(&path, &name), below(source, &name))));
                        listed.added.push(below(&path, &name));
                    }
                }
                ("dir", _) => {}
                (_, "D") => listed.deleted.push(path),
                (_, "A") => {
                    listed.sources.extend(source.map(|source| (path.clone(), source)));
                    listed.added.push(path);
                }
                _ => listed.modified.push(path),
            }
        }
        listed.added.sort();
        listed.added.dedup();
        listed.modified.retain(|path| listed.added.binary_search(path).is_err());
        Ok(listed)
    }
}

impl Program for Subversion {
    const NAME: &str = "Subversion";
    const PATCH_PREFIX_BYTES: usize = 0;

    fn top(&self) -> &Path {
        &self.top
    }

    /// A commit leaves the rest of a working copy at its old revision, so this is the newest of all.
    fn current(&self, cancel: &Cancel) -> Result<Option<ObjectId>> {
        let range = self.run("svnversion", &["."], RunLimits::default(), cancel)?;
        let newest = range.split(|byte| !byte.is_ascii_digit()).filter_map(|it| it.to_str().ok()?.parse().ok()).max();
        Ok(newest.filter(|&revision| revision > 0).map(ObjectId::numbered))
    }

    fn resolve(&self, revision: &str, cancel: &Cancel) -> Result<Option<ObjectId>> {
        let (Some(current), (name, steps)) = (self.current(cancel)?.map(|id| number(&id)), split_steps(revision))
        else {
            return Ok(None);
        };
        let start =
            if matches!(name, "HEAD" | "BASE") { Some(current) } else { name.trim_start_matches('r').parse().ok() };
        let back =
            steps.split(['^', '~']).skip(1).try_fold(0u64, |sum, count| sum.checked_add(count.parse().unwrap_or(1)));
        let found = start.filter(|&start| start <= current).zip(back).and_then(|(start, back)| start.checked_sub(back));
        Ok(found.filter(|&revision| revision > 0).map(ObjectId::numbered))
    }

    fn tags(&self, _cancel: &Cancel) -> Result<Tags> {
        Ok(Tags(Arc::default()))
    }

    fn log(&self, commits: Commits, with_changes: bool, cancel: &Cancel) -> Result<Vec<Entry>> {
        let locations = self.locations(cancel)?;
        let (path, newest, oldest, count) = match commits {
            Commits::Listed(ids) => (
                &b""[..],
                ids.iter().map(number).max().unwrap_or(0),
                ids.iter().map(number).min().unwrap_or(0),
                usize::MAX,
            ),
            Commits::OfFolder(start, path, count) | Commits::OfFile(start, path, count) => {
                (path, number(start), 1, count)
            }
        };
        let (range, limit) = (format!("{newest}:{oldest}"), count.clamp(1, i32::MAX as usize).to_string());
        let url = locations.url(path, newest);
        let args = ["log", "-r", &range, "--limit", &limit, &url, "--verbose"];
        let log: Option<xml::Log> = or_none(self.ask(&args[..args.len() - usize::from(!with_changes)], cancel))?;
        let mut entries = log.unwrap_or_default().logentry;
        if let Commits::Listed(ids) = commits {
            entries.retain(|entry| ids.contains(&ObjectId::numbered(entry.revision)));
        }
        // A path's log goes on where it was copied from, which may be outside the working copy.
        let first = locations.since.last().map_or(0, |(first, _)| *first);
        let entry = |entry: xml::LogEntry| {
            let listed = self.listed(&entry, &locations, cancel)?;
            let time = entry.date.parse().map_or(0, jiff::Timestamp::as_second);
            let parents =
                Vec::from_iter((entry.revision > first.max(1)).then(|| ObjectId::numbered(entry.revision - 1)));
            let (id, message) = (ObjectId::numbered(entry.revision), entry.msg.trim().to_owned());
            let commit = Changeset {
                id,
                parents,
                author: entry.author,
                author_email: String::new(),
                time,
                committed: time,
                message,
            };
            let changes = listed.changes(&commit);
            Ok((commit, changes))
        };
        if let (Commits::OfFolder(start, [_, ..], _), false) = (commits, entries.is_empty()) {
            let own = self.ancestry(start, true, cancel)?;
            let own: std::collections::HashSet<&[u8]> = own.lines().collect();
            entries.retain(|entry| own.contains(entry.revision.to_string().as_bytes()));
        }
        entries.into_iter().map(entry).collect()
    }

    fn ancestry(&self, tip: &ObjectId, _with_merges: bool, cancel: &Cancel) -> Result<Vec<u8>> {
        let (range, url) = (format!("{tip}:1"), self.locations(cancel)?.url(b"", number(tip)));
        let log = self.ask::<xml::Log>(&["log", "--with-no-revprops", "-r", &range, &url], cancel)?;
        Ok(one_per_line(Vec::from_iter(log.logentry.iter().map(|entry| ObjectId::numbered(entry.revision))).iter()))
    }

    fn list(&self, commit: &ObjectId, folder: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>> {
        let url = self.locations(cancel)?.url(folder, number(commit));
        let entries =
            or_none(self.ask::<xml::Listing>(&["list", &url], cancel))?.into_iter().flat_map(|it| it.list.entry);
        let entry = |entry: xml::Entry| {
            let kind = if entry.kind == "dir" { NodeKind::Folder } else { NodeKind::File };
            TreeEntry { name: entry.name.into(), kind, id: commit.clone(), size: entry.size }
        };
        Ok(entries.map(entry).collect())
    }

    fn cat(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Arc<[u8]>> {
        let url = self.locations(cancel)?.url(path, number(commit));
        self.run("svn", &["cat", "--ignore-keywords", &url], RunLimits::BLOB, cancel)
    }

    fn annotate(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Vec<(ObjectId, Option<u32>)>> {
        let url = self.locations(cancel)?.url(path, number(commit));
        let lines = self.ask::<xml::Listing>(&["blame", "--force", &url], cancel)?.list.entry;
        Ok(lines.into_iter().map(|line| (ObjectId::numbered(line.commit.revision), None)).collect())
    }

    fn patches(&self, commits: &[ObjectId], cancel: &Cancel) -> Result<Vec<Vec<u8>>> {
        let locations = self.locations(cancel)?;
        let patch = |commit: &ObjectId| {
            let url = locations.url(b"", number(commit));
            let args = [
                "diff",
                "--internal-diff",
                "--ignore-properties",
                "--notice-ancestry",
                "-x",
                "-U0",
                "-c",
                commit.as_str(),
                &url,
            ];
            Ok(or_none(self.run("svn", &args, BULK_LIMITS, cancel))?.unwrap_or_default().to_vec())
        };
        commits.iter().map(patch).collect()
    }
}
