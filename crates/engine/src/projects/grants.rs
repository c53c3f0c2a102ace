//! What a changed config file still grants, read so that no mistake elsewhere in it can keep access open.
//!
//! Until a server has taken up the whole file, a caller gets only what both the old config and these grants allow. So
//! this reader cannot fail: whatever it cannot read grants nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use symtrail_lang::line_around;
use symtrail_protocol::{AccessTable, Caller, Strings};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::config::{ProjectConfig, folder_of_table, resolve};
use super::config_text::config_text;
use super::remotes::RemoteConfig;
use super::{ClosedFolder, Config};

/// The parts of a config file that say who gets in and what they may read.
#[derive(Debug, Default)]
pub struct Grants {
    /// The `[access]` table, without the entries that could not be read.
    pub access: Option<AccessTable>,
    /// Whether the file lets in everyone.
    pub public: bool,
    /// The origins whose pages may call the API.
    pub cors_origins: Vec<String>,
    /// What stays open of the projects.
    pub projects: ProjectGrants,
}

/// What a changed config file leaves open of the projects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectGrants {
    pub(crate) tables: BTreeMap<String, TableGrant>,
    /// The tables and source roots that the old file had and this one lacks.
    dropped_tables: BTreeSet<String>,
    dropped_roots: Vec<PathBuf>,
    /// Who may read the sources that nothing else gives readers.
    default_readers: Option<Vec<String>>,
    /// The remotes that could be read, each with its readers. The members of any other are not served.
    remotes: BTreeMap<String, Option<Vec<String>>>,
    /// The file has a `readers` that belongs to no project, so any project may have been meant.
    has_stray_readers: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TableGrant {
    pub folder: Option<PathBuf>,
    pub readers: Option<Vec<String>>,
    pub opens: Vec<String>,
}

impl ProjectGrants {
    /// The `readers` and `default_readers` of a file that could be read.
    pub(crate) fn of(config: &Config) -> ProjectGrants {
        let table =
            |readers: Option<&Vec<String>>| TableGrant { folder: None, readers: readers.cloned(), opens: Vec::new() };
        let tables = config.readers().map(|(name, readers)| (name.clone(), table(readers))).collect();
        ProjectGrants {
            tables,
            default_readers: config.default_readers.clone().map(|it| it.0),
            ..ProjectGrants::default()
        }
    }

    pub(crate) fn closes_any(&self) -> bool {
        self.has_stray_readers || self.default_readers.is_some() || self.tables.values().any(|it| it.readers.is_some())
    }

    /// For a source that another file defines. If it `has_readers` there, the default does not apply.
    pub(crate) fn shuts_out(&self, caller: &Caller, source: &str, has_readers: bool) -> bool {
        let own = self.tables.get(source).and_then(|table| table.readers.as_ref());
        let readers = own.or(self.default_readers.as_ref().filter(|_| !has_readers));
        self.has_stray_readers || readers.is_some_and(|readers| !caller.is_among(readers))
    }

    /// The folders of the tables that have `readers`.
    pub(crate) fn closed_folders(&self) -> impl Iterator<Item = ClosedFolder> {
        let closed = self.tables.iter().filter(|(_, table)| table.readers.is_some());
        closed.filter_map(|(name, table)| Some(ClosedFolder::new(name, table.folder.clone()?)))
    }

    /// Who may read a source that has no `readers` in a table. `None` is anyone.
    pub(crate) fn readers_without_table(&self, source: &str, remote: Option<&String>) -> Option<&[String]> {
        match remote.map(|name| self.remotes.get(name)) {
            Some(None) => Some(&[]),
            _ if self.tables.get(source).is_some_and(|table| table.readers.is_some()) => None,
            of_remote => of_remote.flatten().and_then(Option::as_deref).or(self.default_readers.as_deref()),
        }
    }

    /// Whether the source must not be served to anyone.
    pub(crate) fn drops(&self, source: &str, root: &Path) -> bool {
        let was_in_root = || self.dropped_roots.iter().any(|dropped| is_in_source_root(dropped, source, root));
        self.has_stray_readers
            || self.dropped_tables.contains(source)
            || (!self.tables.contains_key(source) && was_in_root())
    }
}

/// A folder in a source root may be a link to somewhere else.
fn is_in_source_root(source_root: &Path, source: &str, root: &Path) -> bool {
    root.parent() == Some(source_root) || dunce::canonicalize(source_root.join(source)).is_ok_and(|it| it == root)
}

impl Grants {
    /// `bytes` are the new content of the file that `old` was loaded from.
    pub fn read(bytes: &[u8], old: &Config) -> Grants {
        let text = config_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
        let (mended, bad_lines) = without_bad_lines(&text);
        let top = DeTable::parse_recoverable(&mended).0;
        let (file, top) = (Salvage { text: &text, bad_lines }, top.get_ref());
        Grants {
            access: table(entry(top, "access")).map(|access| file.access(access)),
            public: file.is_true(entry(top, "public")),
            cors_origins: file.strings(entry(top, "cors_origins")),
            projects: file.projects(top, old),
        }
    }
}

/// The parser skips much after some errors, so it is given the text again with those lines blank. Table headers and
/// `readers` stay, since even a broken one says which project to close. Also returns every line that had an error.
fn without_bad_lines(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut mended, mut bad_lines) = (text.to_owned(), Vec::new());
    loop {
        let errors = DeTable::parse_recoverable(&mended).1;
        let lines = errors.iter().filter_map(|error| Some(line_around(text, error.span()?.start)));
        let Some(line) = lines.filter(|line| !bad_lines.contains(line)).min_by_key(|line| line.start) else {
            return (mended, bad_lines);
        };
        if !["[", "readers", "default"].iter().any(|start| text[line.clone()].trim_start().starts_with(start)) {
            mended.replace_range(line.clone(), &" ".repeat(line.len()));
        }
        bad_lines.push(line);
    }
}

type Value<'a> = &'a Spanned<DeValue<'a>>;

/// Reads values, except those on a line with a syntax error: `// bo = "…"` was meant to be a comment.
struct Salvage<'a> {
    text: &'a str,
    bad_lines: Vec<Range<usize>>,
}

impl Salvage<'_> {
    fn access(&self, access: &DeTable) -> AccessTable {
        let lists = |name| {
            let entries = table(entry(access, name)).into_iter().flatten();
            entries.map(|(key, value)| (key.get_ref().to_string(), Strings(self.strings(Some(value))))).collect()
        };
        AccessTable {
            user_header: self.strings(entry(access, "user_header")).pop(),
            trusted_proxies: Strings(self.strings(entry(access, "trusted_proxies"))),
            proxy_accounts: entry(access, "proxy_accounts").map(|listed| Strings(self.strings(Some(listed)))),
            tokens: lists("tokens"),
            teams: lists("teams"),
            teams_header: self.strings(entry(access, "teams_header")).pop(),
            anonymous: self.is_true(entry(access, "anonymous")),
        }
    }

    fn projects(&self, top: &DeTable, old: &Config) -> ProjectGrants {
        let roots = self.strings(entry(top, "source_root").or(entry(top, "source_roots")));
        let roots: Vec<PathBuf> = roots.iter().map(|root| resolve(&old.folder, root)).collect();
        let (mut tables, mut placed) = (BTreeMap::new(), Vec::new());
        for (name, value) in table(entry(top, "projects")).into_iter().flatten() {
            let field = |key| entry(table(Some(value))?, key);
            placed.extend(field("readers").map(Spanned::span).filter(|it| !self.has_bad_header(name.span(), it)));
            // An unknown key may be a misspelt `readers`.
            let is_unclear = ProjectConfig::deserialize(ValueDeserializer::from(value.clone())).is_err();
            let readers = (is_unclear || field("readers").is_some()).then(|| self.strings(field("readers")));
            let path = self.strings(field("path")).pop();
            let folder = folder_of_table(&old.folder, name.get_ref(), path.as_deref(), &roots);
            let folder = folder.and_then(|folder| dunce::canonicalize(folder).ok());
            tables.insert(
                name.get_ref().to_string(),
                TableGrant { folder, readers, opens: self.strings(field("opens")) },
            );
        }
        let resolved = |root: &PathBuf| dunce::canonicalize(root).ok();
        let roots: Vec<PathBuf> = roots.iter().filter_map(resolved).collect();
        let is_kept = |name: &str, folder: &PathBuf| {
            let folder = resolved(folder).unwrap_or_default();
            tables.contains_key(name) || roots.iter().any(|root| is_in_source_root(root, name, &folder))
        };
        let dropped = old.projects().filter(|(name, folder, _)| !is_kept(name, folder));
        let old_roots = old.source_roots().filter_map(|root| resolved(&root));
        let written = entry(top, "remotes").and_then(|it| it.get_ref().as_array()).into_iter().flatten();
        let remotes = written.filter_map(|value| {
            let remote = RemoteConfig::deserialize(ValueDeserializer::from(value.clone())).ok()?;
            Some((
                remote.name(),
                remote.readers.map(|_| self.strings(table(Some(value)).and_then(|it| entry(it, "readers")))),
            ))
        });
        let is_default = |key: &str| key.starts_with("default") && !key.ends_with("projects");
        let mut defaults = top.iter().filter(|(key, _)| is_default(key.get_ref()));
        ProjectGrants {
            remotes: remotes.collect(),
            // A key that is nearly right counts too.
            default_readers: defaults.next().map(|(_, value)| self.strings(Some(value))),
            dropped_tables: dropped.map(|(name, ..)| name.to_owned()).collect(),
            dropped_roots: old_roots.filter(|root| !roots.contains(root)).collect(),
            has_stray_readers: self.readers_written(top) > placed.len(),
            tables,
        }
    }

    /// After a broken `[projects.NAME]` line, the parser puts that table's keys into the table before it.
    fn has_bad_header(&self, table: Range<usize>, value: &Range<usize>) -> bool {
        let mut between = self.bad_lines.iter().filter(|line| table.start < line.start && line.end < value.start);
        between.any(|line| self.text[line.clone()].contains("project"))
    }

    /// How many `readers` keys the file has, wherever they stand. The parser may skip some in a file with syntax
    /// errors, so the lines of such a file are counted too.
    fn readers_written(&self, top: &DeTable) -> usize {
        let is_key = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || "_-]./".contains(c));
        let lines = self.text.lines().filter(|_| !self.bad_lines.is_empty());
        let as_text = lines.filter(|line| line.trim_start().strip_prefix("readers").is_some_and(is_key)).count();
        as_text.max(count_readers(top))
    }

    fn strings(&self, value: Option<Value>) -> Vec<String> {
        match value.map(|value| (value.get_ref(), value.span())) {
            Some((DeValue::Array(items), _)) => items.iter().flat_map(|item| self.strings(Some(item))).collect(),
            Some((DeValue::String(string), span)) if self.is_sound(&span) => vec![string.to_string()],
            _ => Vec::new(),
        }
    }

    fn is_true(&self, value: Option<Value>) -> bool {
        value.is_some_and(|value| value.get_ref().as_bool() == Some(true) && self.is_sound(&value.span()))
    }

    fn is_sound(&self, span: &Range<usize>) -> bool {
        !self.bad_lines.iter().any(|line| line.contains(&span.start))
    }
}

/// In `teams`, `tokens`, `groups` and `projects`, a key is a name that the user chose, and may well be `readers`.
fn count_readers(within: &DeTable) -> usize {
    let count = |(key, value): (&Spanned<toml::de::DeString>, Value)| match (&**key.get_ref(), table(Some(value))) {
        ("teams" | "tokens" | "groups", Some(_)) => 0,
        (_, Some(inner)) => count_readers(inner) + usize::from(entry(inner, "default_readers").is_some()),
        (key, None) => usize::from(key == "readers"),
    };
    within.iter().map(count).sum()
}

/// Keys may be written with `-` in place of `_`.
fn entry<'a>(table: &'a DeTable<'a>, key: &str) -> Option<Value<'a>> {
    table.iter().find(|(written, _)| written.get_ref().replace('-', "_") == key).map(|(_, value)| value)
}

fn table<'a>(value: Option<Value<'a>>) -> Option<&'a DeTable<'a>> {
    value?.get_ref().as_table()
}
