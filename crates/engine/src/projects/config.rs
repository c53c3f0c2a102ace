//! The TOML file behind `--config`. An unknown key is an error, since a mistyped one would silently do nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use symtrail_lang::{MacroRow, WriterRow};
use symtrail_protocol::{AccessTable, Options, Strings, TEAM_MARK, check_user_name};
use symtrail_remote::GitUrl;
use toml::de::DeTable;

use super::config_text::{config_text, explain, refuse_invisible};
use super::remotes::RemoteConfig;
use super::{Remote, Settings};
use crate::error::{Error, Result};
use crate::project_settings::FileRules;

/// The config file. The manual describes each key.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Config {
    #[serde(alias = "source-root", alias = "source_roots")]
    source_root: Strings,
    rev: Option<Strings>,
    exclude: Option<Strings>,
    include: Option<Strings>,
    encoding: Option<Strings>,
    types: Option<IndexMap<String, String>>,
    macros: Option<Vec<MacroRow>>,
    writers: Option<Vec<WriterRow>>,
    arch: Option<String>,
    projects: BTreeMap<String, ProjectConfig>,
    groups: Option<BTreeMap<String, Strings>>,
    #[serde(alias = "default-projects")]
    default_projects: Option<Strings>,
    #[serde(alias = "default-readers")]
    pub(super) default_readers: Option<Strings>,
    pub(super) remotes: Vec<RemoteConfig>,
    #[serde(alias = "subversion-hosts")]
    subversion_hosts: Option<Strings>,

    /// The address to serve on.
    pub listen: Option<String>,
    /// The path that every URL lies under.
    #[serde(alias = "base-path")]
    pub base_path: Option<String>,
    /// Whether to open a browser.
    pub open: bool,
    /// Whether to let in everyone, if there is no `[access]` table.
    pub public: bool,
    /// Further `Host` names to answer to.
    pub hosts: Strings,
    /// The origins whose pages may call the API.
    #[serde(alias = "cors-origins")]
    pub cors_origins: Strings,
    /// Whether to log each request.
    #[serde(alias = "log-requests")]
    pub log_requests: Option<bool>,
    /// How the server knows its callers.
    pub access: Option<AccessTable>,
    /// Where a cluster keeps its shards, and how its processes reach each other.
    pub cluster: Option<ClusterTable>,

    /// Relative paths start here.
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

/// The `[cluster]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClusterTable {
    /// An `s3://` or `file://` URL.
    pub store: String,
    /// The URLs of NATS servers, with commas between them.
    pub nats: String,
    /// A NATS `.creds` file.
    #[serde(alias = "nats-credentials")]
    pub nats_credentials: Option<PathBuf>,
    /// The authority that signed the servers' certificates, if the system does not know it.
    #[serde(alias = "nats-ca")]
    pub nats_ca: Option<PathBuf>,
    /// This process's own certificate, if the servers ask for one.
    #[serde(alias = "nats-certificate")]
    pub nats_certificate: Option<PathBuf>,
    /// The key of that certificate.
    #[serde(alias = "nats-key")]
    pub nats_key: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProjectConfig {
    /// By default, its name in a source root.
    path: Option<String>,
    readers: Option<Strings>,
    /// The closed projects whose `readers` do not apply to this one.
    #[serde(default)]
    opens: Strings,
    rev: Option<Strings>,
    generated: Option<String>,
    #[serde(alias = "compile-commands")]
    compile_commands: Option<String>,
    units: Option<Strings>,
    scip: Option<String>,
    exclude: Option<Strings>,
    include: Option<Strings>,
    encoding: Option<Strings>,
    types: Option<IndexMap<String, String>>,
    macros: Option<Vec<MacroRow>>,
    writers: Option<Vec<WriterRow>>,
    arch: Option<String>,
}

impl ProjectConfig {
    fn options(&self) -> Options {
        Options {
            generated: self.generated.clone(),
            compile_commands: self.compile_commands.clone(),
            units: self.units.clone().map(|globs| globs.0),
            scip: self.scip.clone(),
            writers: self.writers.clone(),
            arch: self.arch.clone(),
            ..options([&self.exclude, &self.include, &self.encoding, &self.rev], &self.types, &self.macros)
        }
    }
}

impl Config {
    /// Reads and checks the file.
    pub fn load(path: &Path) -> Result<Config> {
        Config::parse(path, &std::fs::read(path).map_err(|error| fault_in(path, &error))?)
    }

    /// `bytes` are the content of the file at `path`.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Config> {
        let (fault, folder) = (|cause: &dyn fmt::Display| fault_in(path, cause), path.parent().unwrap_or(path));
        let text = config_text(bytes).map_err(|cause| fault(&cause))?;
        let table = DeTable::parse(&text).map_err(|error| fault(&explain(&text, &error)))?;
        refuse_invisible(&text, table.get_ref(), folder).map_err(|cause| fault(&cause))?;
        let mut config: Config = toml::from_str(&text).map_err(|error| fault(&explain(&text, &error)))?;
        if config
            .source_root
            .0
            .iter()
            .chain(config.projects.values().flat_map(|project| &project.path))
            .any(|path| path.trim().is_empty())
        {
            return Err(fault(&"a `path` or `source_root` is empty; write \".\" for the folder of this file"));
        }
        config.folder = folder.to_owned();
        if let Some(ClusterTable { nats_credentials, nats_ca, nats_certificate, nats_key, .. }) = &mut config.cluster {
            for path in [nats_credentials, nats_ca, nats_certificate, nats_key].into_iter().flatten() {
                *path = resolve(folder, &path.to_string_lossy());
            }
        }
        if let Some((name, _)) = config
            .projects
            .iter()
            .find(|(_, it)| it.path.is_none() && config.source_root.0.is_empty() && config.remotes.is_empty())
        {
            return Err(fault(&format!("[projects.{name}] needs a `path`, since the file has no `source_root`")));
        }
        FileRules::new(&config.options()).map_err(|error| fault(&error))?;
        for (name, _, options) in config.projects() {
            FileRules::new(&options)
                .and_then(|_| Ok(options.unit_globs()?))
                .map_err(|error| fault(&format!("in [projects.{name}]: {error}")))?;
        }
        config
            .access
            .iter()
            .try_for_each(AccessTable::check)
            .map_err(|cause| fault(&format!("in [access]: {cause}")))?;
        config.remotes(&Options::default()).map_err(|error| fault(&error))?;
        let of_tables = config.projects.iter().map(|(name, project)| (name.clone(), &project.readers));
        let of_remotes = config.remotes.iter().map(|remote| (remote.name(), &remote.readers));
        for (name, readers) in
            of_tables.chain(of_remotes).chain([("every project".to_owned(), &config.default_readers)])
        {
            let checked = readers.iter().flat_map(|it| &it.0).try_for_each(|reader| config.check_reader(reader));
            checked.map_err(|cause| fault(&format!("in the readers of {name}: {cause}")))?;
        }
        Ok(config)
    }

    /// A file with no `[access]` may be for `index` alone, and leave the teams to the server's.
    fn check_reader(&self, reader: &str) -> Result<(), String> {
        match (reader.strip_prefix(TEAM_MARK), &self.access) {
            (Some(team), Some(access)) if !access.has_team(team) => Err(format!("[access] has no team {team}")),
            (Some(_), _) => Ok(()),
            (None, _) => check_user_name(reader),
        }
    }

    /// Each project's name, and its readers if it has any.
    pub(crate) fn readers(&self) -> impl Iterator<Item = (&String, Option<&Vec<String>>)> {
        self.own_tables().map(|(name, project)| (name, project.readers.as_ref().map(|readers| &readers.0)))
    }

    /// Each project's name, and the closed projects that it opens.
    pub(crate) fn opens(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        self.own_tables().map(|(name, project)| (name.clone(), project.opens.0.clone()))
    }

    /// The options for every project.
    pub(crate) fn options(&self) -> Options {
        let own = options([&self.exclude, &self.include, &self.encoding, &self.rev], &self.types, &self.macros);
        Options { writers: self.writers.clone(), arch: self.arch.clone(), ..own }
    }

    /// Each project's name, folder and own options.
    pub(crate) fn projects(&self) -> impl Iterator<Item = (&str, PathBuf, Options)> {
        self.own_tables().map(|(name, project)| (name.as_str(), self.folder_of(name, project), project.options()))
    }

    fn folder_of(&self, name: &str, project: &ProjectConfig) -> PathBuf {
        let roots: Vec<PathBuf> = self.source_roots().collect();
        let url = project.path.as_ref().filter(|path| GitUrl::parse(path).is_some()).map(PathBuf::from);
        url.or_else(|| folder_of_table(&self.folder, name, project.path.as_deref(), &roots)).unwrap_or_default()
    }

    /// A table with no folder of its own is for a repository of a remote.
    fn is_for_remote(&self, name: &str, project: &ProjectConfig) -> bool {
        !self.remotes.is_empty() && project.path.is_none() && !self.folder_of(name, project).is_dir()
    }

    fn own_tables(&self) -> impl Iterator<Item = (&String, &ProjectConfig)> {
        self.projects.iter().filter(|(name, project)| !self.is_for_remote(name, project))
    }

    pub(crate) fn remote_names(&self) -> Vec<String> {
        self.remotes.iter().map(RemoteConfig::name).collect()
    }

    /// Each remote after its name. `given` are the options of the command line.
    pub(crate) fn remotes(&self, given: &Options) -> Result<BTreeMap<String, Remote>> {
        let tables = self.projects.iter().filter(|(name, project)| self.is_for_remote(name, project));
        let tables = BTreeMap::from_iter(
            tables.map(|(name, it)| (name.clone(), (it.options(), it.readers.clone().map(|it| it.0)))),
        );
        let (options, mut remotes) =
            (Options::cleared().extended_by(&self.options()).extended_by(given), BTreeMap::new());
        for (number, written) in (1..).zip(&self.remotes) {
            let fault = |cause: &str| Error::Invalid(format!("in [[remotes]] number {number}: {cause}"));
            let remote = written.checked(&options, &self.folder).map_err(|cause| fault(&cause))?;
            if remotes.insert(written.name(), remote.with_tables(tables.clone())).is_some() {
                return Err(fault("an earlier one has the same owner"));
            }
        }
        Ok(remotes)
    }

    /// A file with `[access]` or `[cluster]` is a server's or a publisher's own, so what it leaves out is unset. Any other
    /// may be for `index` alone.
    pub(crate) fn apply_defaults(&self, settings: &mut Settings) {
        let is_whole = self.access.is_some() || self.cluster.is_some();
        if self.default_readers.is_some() || is_whole {
            settings.default_readers = self.default_readers.clone().map(|it| it.0);
        }
        if self.subversion_hosts.is_some() || is_whole {
            settings.subversion_hosts = self.subversion_hosts.clone().unwrap_or_default().0;
        }
    }

    pub(crate) fn source_roots(&self) -> impl Iterator<Item = PathBuf> {
        self.source_root.0.iter().map(|root| resolve(&self.folder, root))
    }

    pub(crate) fn groups(&self) -> Option<BTreeMap<String, Vec<String>>> {
        Some(self.groups.as_ref()?.iter().map(|(name, globs)| (name.clone(), globs.0.clone())).collect())
    }

    pub(crate) fn default_projects(&self) -> Option<Vec<String>> {
        Some(self.default_projects.as_ref()?.0.clone())
    }
}

fn fault_in(path: &Path, cause: &dyn fmt::Display) -> Error {
    Error::Invalid(format!("{}: {}", path.display(), cause.to_string().trim_end()))
}

/// A path as it is written in a config file that lies in `folder`.
pub(super) fn resolve(folder: &Path, written: &str) -> PathBuf {
    folder.join(crate::paths::expand_home(Path::new(written)))
}

/// The folder of `[projects.NAME]`: its `path`, or else `NAME` in a source root.
pub(super) fn folder_of_table(folder: &Path, name: &str, path: Option<&str>, roots: &[PathBuf]) -> Option<PathBuf> {
    let in_roots = || roots.iter().map(|root| root.join(name));
    let in_a_root = || in_roots().find(|folder| folder.is_dir()).or_else(|| in_roots().next());
    path.map(|path| resolve(folder, path)).or_else(in_a_root)
}

fn options(
    lists: [&Option<Strings>; 4],
    types: &Option<IndexMap<String, String>>,
    macros: &Option<Vec<MacroRow>>,
) -> Options {
    let [exclude, include, encoding, rev] = lists.map(|list| list.as_ref().map(|list| list.0.clone()));
    let types = types.as_ref().map(|types| types.iter().map(|(glob, language)| format!("{glob}={language}")).collect());
    Options { exclude, include, encoding, rev, types, macros: macros.clone(), ..Options::default() }
}
