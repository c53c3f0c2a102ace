//! The repositories that are fetched from elsewhere. Each is a source with revisions, whose folder is a bare mirror in
//! the index. Nothing here reaches the network.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use symtrail_protocol::{Options, Strings};
use symtrail_query::Globs;
use symtrail_remote::{GitUrl, Host, Listed, Owner, Token};

use super::config::resolve;
use super::revisions::{IN_PLACE_OF_SLASH, RevisionSource};
use super::sources::is_barred_from_names;
use crate::error::{Error, Result};
use crate::projects::Settings;

pub const DEFAULT_INTERVAL: Duration = Duration::from_secs(600);
const MIN_INTERVAL: Duration = Duration::from_secs(1);

/// One `[[remotes]]` table of the config file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RemoteConfig {
    host: Host,
    url: Option<String>,
    owner: String,
    #[serde(alias = "token-env")]
    token_env: Option<String>,
    #[serde(alias = "token-file")]
    token_file: Option<String>,
    #[serde(default)]
    include: Strings,
    #[serde(default)]
    exclude: Strings,
    forks: Option<bool>,
    archived: Option<bool>,
    rev: Option<Strings>,
    pub readers: Option<Strings>,
    interval: Option<String>,
}

/// An owner whose repositories become projects. It holds where its token is, and never the token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remote {
    host: Host,
    url: String,
    owner: String,
    token_env: Option<String>,
    token_file: Option<PathBuf>,
    include: Vec<String>,
    exclude: Vec<String>,
    forks: bool,
    archived: bool,
    options: Options,
    readers: Option<Vec<String>>,
    pub interval: Duration,
    /// The `[projects.NAME]` tables with no folder of their own, which may be for its repositories.
    tables: BTreeMap<String, (Options, Option<Vec<String>>)>,
}

/// How the last listing of a [`Remote`] went. Times are in seconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub listed: Option<u64>,
    pub error: Option<String>,
    /// The end of the host's rate limit.
    pub not_before: Option<u64>,
}

/// What makes a source a mirror.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mirror {
    pub url: GitUrl,
    /// `None` for a URL that was named by itself.
    pub member: Option<Member>,
    /// When it was last known to be current, and when git last said so, in seconds since 1970.
    pub fetched: Option<u64>,
    pub compared: Option<u64>,
    /// The digest of its refs, and the host's [`Listed::version`], at that time.
    pub refs: Option<String>,
    pub version: Option<String>,
    /// Why the last fetch failed.
    pub error: Option<String>,
}

/// A mirror's place in a [`Remote`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub remote: String,
    pub id: u64,
    path: String,
    is_private: bool,
}

impl RemoteConfig {
    /// What the remote is called in messages and in the settings.
    pub fn name(&self) -> String {
        let url = self.url.as_deref().or(self.host.default_url()).unwrap_or_default();
        format!("{}/{}", url.trim_end_matches('/'), self.owner.trim_matches('/'))
    }

    /// `options` are those for every project, and relative paths start at `folder`. The error says what is wrong.
    pub fn checked(&self, options: &Options, folder: &Path) -> Result<Remote, String> {
        let url = self.url.as_deref().or(self.host.default_url()).ok_or("it needs the `url` of its host")?;
        Owner::check_url(url)?;
        let is_variable =
            |name: &String| name.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_');
        if !self.token_env.iter().all(is_variable) {
            return Err("`token_env` takes the name of a variable, in capitals, and not the token itself".to_owned());
        }
        if self.owner.trim_matches('/').is_empty() || (self.token_env.is_some() && self.token_file.is_some()) {
            return Err("it needs an `owner`, and at most one of `token_env` and `token_file`".to_owned());
        }
        [&self.include, &self.exclude]
            .into_iter()
            .try_for_each(|globs| Globs::new(&globs.0).map(drop))
            .map_err(|it| it.to_string())?;
        let parse = |written: &str| {
            let span =
                written.parse::<jiff::Span>().ok()?.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
            Duration::try_from(span).ok().filter(|interval| *interval >= MIN_INTERVAL)
        };
        let interval = self.interval.as_deref().map_or(Some(DEFAULT_INTERVAL), parse);
        Ok(Remote {
            host: self.host,
            url: url.to_owned(),
            owner: self.owner.trim_matches('/').to_owned(),
            token_env: self.token_env.clone(),
            token_file: self.token_file.as_ref().and_then(|path| std::path::absolute(resolve(folder, path)).ok()),
            include: self.include.0.clone(),
            exclude: self.exclude.0.clone(),
            forks: self.forks.unwrap_or(true),
            archived: self.archived.unwrap_or(true),
            options: options.extended_by(&Options { rev: self.rev.clone().map(|it| it.0), ..Options::default() }),
            readers: self.readers.clone().map(|it| it.0),
            interval: interval.ok_or("`interval` is a time of at least a second, such as \"10m\" or \"1h\"")?,
            tables: BTreeMap::new(),
        })
    }
}

impl Remote {
    pub(super) fn with_tables(self, tables: BTreeMap<String, (Options, Option<Vec<String>>)>) -> Remote {
        Remote { tables, ..self }
    }

    /// Reads the token anew, since it may have been replaced.
    pub fn owner(&self) -> Result<Owner, String> {
        let written = match (&self.token_env, &self.token_file) {
            (Some(name), _) => {
                Some((format!("the variable {name}"), std::env::var(name).map_err(|_| "it is not set".to_owned())))
            }
            (_, Some(path)) => {
                Some((path.display().to_string(), std::fs::read_to_string(path).map_err(|it| it.to_string())))
            }
            _ => None,
        };
        let token = written.map(|(place, text)| {
            let token = text.and_then(|text| Token::new(&text).ok_or_else(|| "it does not hold one word".to_owned()));
            token.map_err(|cause| format!("there is no token in {place}: {cause}"))
        });
        Owner::new(self.host, &self.url, &self.owner, token.transpose()?)
    }

    /// Those of `listed` that are to be projects.
    pub fn chosen(&self, mut listed: Vec<Listed>) -> Result<Vec<Listed>> {
        let (include, exclude) = (Globs::new(&self.include)?, Globs::new(&self.exclude)?);
        listed.retain(|it| {
            let path = it.path.as_bytes();
            (self.include.is_empty() || include.covers(path))
                && (self.exclude.is_empty() || !exclude.covers(path))
                && (self.forks || !it.is_fork)
                && (self.archived || !it.is_archived)
        });
        Ok(listed)
    }
}

/// No name from a host is ever a part of this path.
fn mirror_folder(index: &Path, identity: &str) -> PathBuf {
    index.join("mirrors").join(format!("{}.git", &blake3::hash(identity.as_bytes()).to_hex()[..32]))
}

/// `path` as the name of a project.
pub(super) fn project_name(path: &str) -> String {
    let name = path.replace('/', IN_PLACE_OF_SLASH).replace(|c| is_barred_from_names(c) || c == '@', "_");
    if name.trim_matches('.').is_empty() { format!("_{name}") } else { name }
}

impl Mirror {
    fn new(url: GitUrl, member: Option<Member>) -> Mirror {
        Mirror { url, member, fetched: None, compared: None, refs: None, version: None, error: None }
    }

    pub fn remote(&self) -> Option<&String> {
        self.member.as_ref().map(|member| &member.remote)
    }
}

impl Settings {
    /// Each mirror, after the name of its source and its folder.
    pub(crate) fn mirrors(&self) -> impl Iterator<Item = (&String, &Path, &Mirror)> {
        self.revision_sources.iter().filter_map(|(name, source)| Some((name, &*source.root, source.mirror.as_ref()?)))
    }

    pub(crate) fn mirror_of(&self, project: &str) -> Option<&Mirror> {
        self.revision_sources.get(self.source_name(project))?.mirror.as_ref()
    }

    /// The sources that are repositories of these remotes.
    pub(crate) fn members_of<'a>(&'a self, remotes: &'a [String]) -> impl Iterator<Item = String> {
        self.mirrors()
            .filter(|(.., it)| it.remote().is_some_and(|it| remotes.contains(it)))
            .map(|(name, ..)| name.clone())
    }

    /// Adds a URL that was named by itself, and returns the name of its source.
    pub(super) fn add_url(
        &mut self,
        name: Option<&str>,
        url: &GitUrl,
        options: &Options,
        index: &Path,
    ) -> Result<String> {
        let root = mirror_folder(index, &url.to_string());
        let known = self.mirrors().find(|(_, folder, _)| *folder == root).map(|(name, ..)| name.clone());
        let name = match (known, name) {
            (Some(known), Some(name)) if known != name => {
                return Err(Error::Invalid(format!(
                    "{url} is already project {known}; run `symtrail remove {known}` first"
                )));
            }
            (Some(known), _) => known,
            (None, name) => self.given_name(name.unwrap_or(&project_name(url.name())), &root)?,
        };
        let new = || RevisionSource::of_mirror(root.clone(), Mirror::new(url.clone(), None));
        self.revision_sources.entry(name.clone()).or_insert_with(new);
        self.set_options(&name, &root, options, true);
        Ok(name)
    }

    pub(super) fn set_remote(&mut self, name: &str, remote: Remote) {
        self.remotes.insert(name.to_owned(), remote);
        Vec::from_iter(self.members_of(&[name.to_owned()])).iter().for_each(|source| self.apply_remote(source));
    }

    /// Gives a member the options and the readers that its remote has for it.
    fn apply_remote(&mut self, source: &str) {
        let Some((root, member)) = self
            .revision_sources
            .get(source)
            .and_then(|it| Some((it.root.clone(), it.mirror.as_ref()?.member.clone()?)))
        else {
            return;
        };
        let Some(remote) = self.remotes.get(&member.remote) else { return };
        let (own, readers) = remote.tables.get(source).cloned().unwrap_or_default();
        let is_closed = member.is_private && self.default_readers.is_none();
        let (options, readers) =
            (remote.options.extended_by(&own), readers.or(remote.readers.clone()).or(is_closed.then(Vec::new)));
        self.set_options(source, &root, &options, true);
        match readers {
            Some(readers) => drop(self.readers.insert(source.to_owned(), readers)),
            None => self.reopen(source),
        }
    }

    fn reopen(&mut self, source: &str) {
        if self.readers.remove(source).is_some() {
            self.closed_folders.retain(|folder| folder.owner != source);
        }
    }

    /// Makes `listed` the members of a remote. Returns the sources that are gone, each with its folder if that is too.
    pub(crate) fn set_members(
        &mut self,
        remote: &str,
        listed: &[Listed],
        index: &Path,
    ) -> Vec<(String, Option<PathBuf>)> {
        let Some(owner) = self.remotes.get(remote).map(|it| it.owner.clone()) else { return Vec::new() };
        let members = self
            .mirrors()
            .filter_map(|(name, _, it)| Some((it.member.clone().filter(|it| it.remote == remote)?, name.clone())));
        let (mut names, mut renamed, mut gone) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        // All old names are freed first, since two repositories may have swapped theirs.
        for (member, name) in Vec::from_iter(members) {
            let now = listed.iter().find(|it| it.id == member.id);
            if now.is_some_and(|it| it.path == member.path) {
                names.insert(member.id, name);
            } else if let Some(source) = self.revision_sources.get(&name).cloned() {
                self.remove(&name);
                self.reopen(&name);
                gone.push((name, now.is_none().then(|| source.root.clone())));
                renamed.extend(source.mirror.map(|mirror| (member.id, mirror)));
            }
        }
        for repository in listed {
            let name = names.remove(&repository.id).unwrap_or_else(|| {
                let (own, long) =
                    (project_name(&repository.path), project_name(&format!("{owner}/{}", repository.path)));
                let name = if self.source(&own).is_none() && !self.readers.contains_key(&own) {
                    own
                } else {
                    self.free_name(&long)
                };
                let mirror =
                    renamed.remove(&repository.id).unwrap_or_else(|| Mirror::new(repository.url.clone(), None));
                let root = mirror_folder(index, &format!("{remote}\n{}", repository.id));
                self.revision_sources.insert(name.clone(), RevisionSource::of_mirror(root, mirror));
                name
            });
            if let Some(mirror) = self.revision_sources.get_mut(&name).and_then(|source| source.mirror.as_mut()) {
                let Listed { id, path, url, is_private, .. } = repository.clone();
                (mirror.url, mirror.member) = (url, Some(Member { remote: remote.to_owned(), id, path, is_private }));
            }
            self.apply_remote(&name);
        }
        gone
    }
}

/// With what a fetch leaves beside it.
pub fn remove_mirror(folder: &Path) {
    let _ = std::fs::remove_dir_all(folder);
    let _ = std::fs::remove_dir_all(folder.with_extension("new"));
    let _ = std::fs::remove_file(folder.with_extension("lock"));
}
