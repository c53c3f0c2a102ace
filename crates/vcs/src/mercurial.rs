//! Mercurial, through `hg`. It reads no config file at all, so no hook, extension or alias can run.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bstr::ByteSlice;
use serde::Deserialize;
use symtrail_cancel::Cancel;
use symtrail_platform::path_from_bytes;

use crate::adapter::{Commits, Entry, Listed, Program};
use crate::process::output;
use crate::{
    BULK_LIMITS, Changeset, Error, NodeKind, ObjectId, Result, RunLimits, Tags, TreeEntry, cached, split_steps,
};

/// The first that can be told to skip a repository's own config.
const OLDEST: [u32; 2] = [5, 4];

/// A repository can ask for the first three by its requirements alone. They would reach the network.
const SETTINGS: [&str; 6] = [
    "extensions.lfs=!",
    "extensions.largefiles=!",
    "extensions.git=!",
    "subrepos.allowed=false",
    "diff.git=true",
    "diff.unified=0",
];

const COMMIT_FIELDS: &str =
    "node=node, p1=p1node, p2=p2node, name=person(author), address=email(author), date=date, desc=desc";
const CHANGE_FIELDS: &str = "added=file_adds, deleted=file_dels, modified=file_mods, sources=file_copies";

static IS_CHECKED: AtomicBool = AtomicBool::new(false);

/// A working directory.
#[derive(Hash)]
pub struct Mercurial {
    top: PathBuf,
}

#[derive(Deserialize)]
struct Logged {
    node: String,
    p1: String,
    p2: String,
    name: String,
    address: String,
    date: (f64, i32),
    desc: String,
    #[serde(default)]
    added: Vec<String>,
    #[serde(default)]
    deleted: Vec<String>,
    #[serde(default)]
    modified: Vec<String>,
    #[serde(default)]
    sources: HashMap<String, String>,
}

impl Mercurial {
    /// The repository whose working directory is `top`. Unless it `may_share`, it must have a store of its own, since a
    /// tree can point at any other.
    pub fn at(top: &Path, may_share: bool) -> Option<Mercurial> {
        let kind = |name: &str| top.join(name).symlink_metadata().ok().map(|it| it.file_type());
        let is_own = || kind(".hg/sharedpath").is_none() && kind(".hg/store").is_none_or(|it| it.is_dir());
        (kind(".hg")?.is_dir() && (may_share || is_own())).then(|| Mercurial { top: top.to_owned() })
    }

    /// The output is kept while the files `inputs`, in `.hg`, are unchanged.
    fn run(&self, args: &[&OsStr], inputs: &[&str], limits: RunLimits, cancel: &Cancel) -> Result<Arc<[u8]>> {
        let inputs = Vec::from_iter(inputs.iter().map(|name| self.top.join(".hg").join(name)));
        cached((self, args), &inputs, || {
            check_version(cancel)?;
            let mut command = isolated_hg();
            command.current_dir(&self.top).args(["--repository", ".", "--noninteractive"]);
            command.args(SETTINGS.iter().flat_map(|setting| ["--config", setting])).args(args);
            output(command, limits, cancel)
        })
    }

    fn run_log(&self, revset: &str, template: &str, inputs: &[&str], cancel: &Cancel) -> Result<Arc<[u8]>> {
        self.run(
            &["log", "--copies", "--rev", revset, "--template", template].map(OsStr::new),
            inputs,
            BULK_LIMITS,
            cancel,
        )
    }
}

fn isolated_hg() -> Command {
    let mut command = Command::new("hg");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"HG")) {
        command.env_remove(name);
    }
    command.envs([("HGRCPATH", ""), ("HGRCSKIPREPO", "1"), ("HGPLAIN", "1"), ("HGENCODING", "utf-8")]);
    command
}

fn check_version(cancel: &Cancel) -> Result<()> {
    if !IS_CHECKED.load(Relaxed) {
        let mut command = isolated_hg();
        // An old one would read the config of the repository that it starts in.
        command.current_dir(std::path::MAIN_SEPARATOR_STR).args(["version", "--template", "{ver}"]);
        let version = output(command, RunLimits::default(), cancel)?.to_str_lossy().into_owned();
        if version.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse::<u32>().ok()).lt(OLDEST) {
            return Err(Error::OldProgram { needed: "Mercurial 5.4", found: version });
        }
        IS_CHECKED.store(true, Relaxed);
    }
    Ok(())
}

/// Any bytes as a string of a revset.
fn quoted(text: &[u8]) -> String {
    format!("'{}'", String::from_iter(text.iter().map(|byte| format!("\\x{byte:02x}"))))
}

fn pattern(kind: &str, path: &[u8]) -> OsString {
    path_from_bytes(&[kind.as_bytes(), b":", path].concat()).into_owned().into()
}

fn commit_id(hex: &[u8]) -> Option<ObjectId> {
    ObjectId::parse(hex).filter(|_| hex.iter().any(|digit| *digit != b'0'))
}

fn revset_of(ids: &[ObjectId]) -> String {
    Vec::from_iter(ids.iter().map(ObjectId::as_str)).join("+")
}

/// What a name means depends on these.
const MOVING: [&str; 7] =
    ["dirstate", "bookmarks", "localtags", "store", "store/00changelog.i", "store/phaseroots", "store/obsstore"];

impl Program for Mercurial {
    const NAME: &str = "Mercurial";
    const PATCH_PREFIX_BYTES: usize = 2;

    fn top(&self) -> &Path {
        &self.top
    }

    fn current(&self, cancel: &Cancel) -> Result<Option<ObjectId>> {
        Ok(commit_id(&self.run_log(".", "{node}", &["dirstate"], cancel)?))
    }

    fn resolve(&self, revision: &str, cancel: &Cancel) -> Result<Option<ObjectId>> {
        let (name, steps) = split_steps(revision);
        let name = quoted(if name == "HEAD" { "." } else { name }.as_bytes());
        let revset = format!("(present({name}) and all() and (not secret() or ::.)){steps}");
        Ok(commit_id(&self.run_log(&revset, "{node}", &MOVING, cancel)?))
    }

    fn tags(&self, cancel: &Cancel) -> Result<Tags> {
        let template = r"{ifeq(tag, 'tip', '', '{node} {node} {tag}\n')}";
        self.run(&["tags", "--template", template].map(OsStr::new), &MOVING, RunLimits::default(), cancel).map(Tags)
    }

    fn log(&self, commits: Commits, with_changes: bool, cancel: &Cancel) -> Result<Vec<Entry>> {
        let newest =
            |revset: String, count: usize| format!("first(sort({revset}, -rev), {})", count.min(i32::MAX as usize));
        let below =
            |start: &ObjectId, path: &[u8]| format!("::{start} and file({})", quoted(&[b"path:", path].concat()));
        let revset = match commits {
            Commits::Listed(ids) => revset_of(ids),
            Commits::OfFolder(start, [], count) => newest(format!("::{start}"), count),
            Commits::OfFolder(start, path, count) => newest(below(start, path), count),
            Commits::OfFile(start, path, count) => {
                let (folder, name) = path.rsplit_once_str("/").unwrap_or((b"", path));
                // Only a file that exists can be followed.
                match self.list(start, folder, cancel)?.iter().any(|entry| entry.name == name) {
                    true => newest(format!("follow({}, {start})", quoted(&[b"path:", path].concat())), count),
                    false => newest(below(start, path), count),
                }
            }
        };
        let fields = [COMMIT_FIELDS, CHANGE_FIELDS][..1 + usize::from(with_changes)].join(", ");
        let output = self.run_log(&revset, &format!("{{dict({fields})|json}}\n"), &[], cancel)?;
        let entry = |line: &str| {
            let it: Logged = serde_json::from_str(line).map_err(|error| Error::Failed("hg", error.to_string()))?;
            let id = commit_id(it.node.as_bytes())
                .ok_or_else(|| Error::Failed("hg", format!("{} is no commit", it.node)))?;
            let parents = [it.p1, it.p2].iter().filter_map(|parent| commit_id(parent.as_bytes())).collect();
            let (time, author_email) =
                (it.date.0 as i64, if it.address.contains('@') { it.address } else { String::new() });
            let commit =
                Changeset { id, parents, author: it.name, author_email, time, committed: time, message: it.desc };
            let [added, deleted, modified] =
                [it.added, it.deleted, it.modified].map(|paths| paths.into_iter().map(Vec::from).collect());
            let sources = it.sources.into_iter().map(|(path, source)| (path.into(), source.into())).collect();
            let changes = Listed { added, deleted, modified, sources }.changes(&commit);
            Ok((commit, changes))
        };
        output.to_str_lossy().lines().map(entry).collect()
    }

    fn ancestry(&self, tip: &ObjectId, with_merges: bool, cancel: &Cancel) -> Result<Vec<u8>> {
        let revset = format!("reverse(::{tip}){}", if with_merges { "" } else { " and not merge()" });
        Ok(self.run_log(&revset, "{node}\n", &[], cancel)?.to_vec())
    }

    fn list(&self, commit: &ObjectId, folder: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>> {
        // A size costs a read of the file, so only the folder's own files get one.
        let (prefix, depth) =
            if folder.is_empty() { (0, 0) } else { (folder.len() + 1, folder.find_iter("/").count() + 1) };
        let template = format!(r"{{if(search(r'^([^/]*/){{{depth}}}[^/]*$', path), '{{size}}{{flags}}')}} {{path}}\0");
        let files = pattern("path", if folder.is_empty() { b"." } else { folder });
        let args = ["files", "--rev", commit.as_str(), "--template", &template, "--"].map(OsStr::new);
        let output = match self.run(&[&args[..], &[&files]].concat(), &[], RunLimits::default(), cancel) {
            Err(Error::Exited(_, Some(1), _)) => return Ok(Vec::new()),
            output => output?,
        };
        let entries = output.split_str("\0").filter_map(|record| {
            let (facts, path) = record.split_once_str(" ")?;
            let (rest, size) =
                (path.get(prefix..)?, facts.trim_end_with(char::is_alphabetic).to_str().ok()?.parse().unwrap_or(0));
            let (name, kind) = match rest.split_once_str("/") {
                Some((name, _)) => (name, NodeKind::Folder),
                None => (rest, if facts.ends_with(b"l") { NodeKind::Link } else { NodeKind::File }),
            };
            Some((name, TreeEntry { name: name.to_vec(), kind, id: commit.clone(), size }))
        });
        Ok(BTreeMap::from_iter(entries).into_values().collect())
    }

    fn cat(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Arc<[u8]>> {
        let (args, file) = (["cat", "--rev", commit.as_str(), "--"].map(OsStr::new), pattern("path", path));
        self.run(&[&args[..], &[&file]].concat(), &[], RunLimits::BLOB, cancel)
    }

    fn annotate(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Vec<(ObjectId, Option<u32>)>> {
        let args =
            ["annotate", "--text", "--rev", commit.as_str(), "--template", r"{lines % '{node} {lineno}\n'}", "--"];
        let file = pattern("path", path);
        let output = self.run(&[&args.map(OsStr::new)[..], &[&file]].concat(), &[], RunLimits::default(), cancel)?;
        let lines = output.lines().filter_map(|line| line.split_once_str(" "));
        Ok(lines.filter_map(|(id, number)| Some((commit_id(id)?, number.to_str().ok()?.parse().ok()))).collect())
    }

    fn patches(&self, commits: &[ObjectId], cancel: &Cancel) -> Result<Vec<Vec<u8>>> {
        let output = self.run_log(&revset_of(commits), r"{diff()}\0", &[], cancel)?;
        Ok(output.split_str("\0").map(<[u8]>::to_vec).collect())
    }
}
