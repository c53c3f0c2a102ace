//! Adds projects to the settings, and removes them.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::{os_bytes, path_from_bytes};
use symtrail_protocol::{Options, UpdateIndex, Warning};
use symtrail_query::Globs;
use symtrail_remote::GitUrl;

use crate::engine::{Engine, HISTORY_CACHES};
use crate::error::{Error, Result};
use crate::paths::expand_home;
use crate::project_settings::{FileRules, anchored, check_compiler_input};
use crate::projects::{Config, Settings, remove_mirror};

/// A folder to index, or a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The project's name, if it is not the folder's.
    pub name: Option<String>,
    /// Where it is.
    pub folder: PathBuf,
}

impl Source {
    /// A source that takes its folder's name.
    pub fn unnamed(folder: PathBuf) -> Source {
        Source { name: None, folder }
    }

    /// `None` for a folder.
    pub(super) fn url(&self) -> Result<Option<GitUrl>> {
        self.folder.to_str().and_then(GitUrl::parse).transpose().map_err(Error::Invalid)
    }

    /// `DIR` or `NAME=DIR`, where a URL may stand for the `DIR`. A folder that exists is a `DIR` even if it has `=` in its name.
    pub fn parse(written: &OsStr) -> Source {
        match os_bytes(written).split_once_str("=") {
            Some((name, folder)) if !Path::new(written).is_dir() && name.find_byteset(b"/\\").is_none() => {
                Source { name: Some(name.to_str_lossy().into_owned()), folder: expand_home(&path_from_bytes(folder)) }
            }
            _ => Source::unnamed(written.into()),
        }
    }
}

/// What `index` or `serve` was given.
#[derive(Debug, Default)]
pub struct Registration {
    /// The folders that were named.
    pub sources: Vec<Source>,
    /// The folders whose subfolders are projects.
    pub source_roots: Vec<PathBuf>,
    /// The options from the command line.
    pub options: Options,
    /// The config file, or the default if there is none.
    pub config: Config,
}

impl Registration {
    /// If not, it is about every project in the index.
    pub fn names_sources(&self) -> bool {
        let in_config =
            self.config.projects().count() + self.config.source_roots().count() + self.config.remote_names().len();
        self.sources.len() + self.source_roots.len() + in_config > 0
    }

    /// The source roots that it is about, with their links resolved.
    pub fn source_roots(&self, settings: &Settings) -> Vec<PathBuf> {
        let named = self.source_roots.iter().cloned().chain(self.config.source_roots());
        match self.names_sources() {
            true => named.filter_map(|root| dunce::canonicalize(root).ok()).collect(),
            false => settings.source_roots.iter().map(|root| root.path.clone()).collect(),
        }
    }

    /// The remotes that it is about.
    pub fn remotes(&self, settings: &Settings) -> Vec<String> {
        if self.names_sources() { self.config.remote_names() } else { settings.remotes.keys().cloned().collect() }
    }

    /// Returns the names of the sources. `index` is the index's own folder, which never becomes a project by itself.
    fn apply(&self, settings: &mut Settings, index: &Path) -> Result<Vec<String>> {
        let before = settings.clone();
        let mut sources = self.add_sources(settings, index)?;
        settings.refuse_unknown_revisions(&self.config.options().extended_by(&self.options), &sources, &before)?;
        for (name, _, own) in self.config.projects() {
            settings.refuse_unknown_revisions(&own, &[name.to_owned()], &before)?;
        }
        for (name, readers) in self.config.readers() {
            match readers {
                Some(readers) => settings.readers.insert(name.clone(), readers.clone()),
                None => settings.readers.remove(name),
            };
        }
        self.config.apply_defaults(settings);
        let remotes = self.remotes(settings);
        let given = self.config.remotes(&self.options)?.into_iter();
        let known = settings.remotes.clone().into_iter().filter(|(name, _)| !self.config.remote_names().contains(name));
        known.chain(given).for_each(|(name, remote)| settings.set_remote(&name, remote));
        sources.extend(settings.members_of(&remotes));
        settings.closed_folders.retain(|folder| settings.readers.contains_key(&folder.owner));
        if self.config.source_roots().next().is_some() {
            settings.tables.retain(|name, _| !sources.contains(name));
        }
        for (name, opens) in self.config.opens() {
            // In a cluster, it may be a project of another shard.
            if self.config.cluster.is_none()
                && let Some(unknown) =
                    opens.iter().find(|it| settings.source(it).is_none() && !settings.readers.contains_key(*it))
            {
                return Err(Error::Invalid(format!("[projects.{name}] opens {unknown}, which is not a project")));
            }
            settings.latecomers.remove(&name);
            settings.tables.insert(name, opens);
        }
        Ok(sources)
    }

    fn add_sources(&self, settings: &mut Settings, index: &Path) -> Result<Vec<String>> {
        let (config, given) = (&self.config, anchored(&self.options, Path::new(""))?);
        let common = config.options().extended_by(&given);
        FileRules::new(&common)?;
        settings.groups = config.groups().unwrap_or_else(|| settings.groups.clone());
        settings.groups.values().try_for_each(|globs| Globs::new(globs).map(drop))?;
        settings.default_projects = config.default_projects().unwrap_or_else(|| settings.default_projects.clone());
        if !self.names_sources() {
            for root in settings.source_roots.clone() {
                // A source root that is missing for now shows as its projects being missing.
                let _ = settings.add_subfolders(&root, false, index);
            }
            settings.source_roots.iter_mut().for_each(|root| root.options = root.options.replaced_by(&common));
            let sources: Vec<_> = settings.sources().map(|(name, root)| (name.clone(), root.to_owned())).collect();
            sources.iter().for_each(|(name, root)| settings.set_options(name, root, &common, false));
            return Ok(sources.into_iter().map(|(name, _)| name).collect());
        }

        // A config file says all there is to say about the sources that it names.
        let whole = Options::cleared().extended_by(&common);
        let mut names = Vec::new();
        self.sources.iter().try_for_each(|source| settings.refuse_taken_name(source))?;
        for source in &self.sources {
            names.push(settings.add(source, &common, index)?);
        }
        let roots = self.source_roots.iter().map(|root| (root.clone(), &common));
        let mut in_config = Vec::new();
        for (name, folder, own) in config.projects() {
            let source = Source { name: Some(name.to_owned()), folder };
            let rev = config.options().extended_by(&own).extended_by(&given).rev;
            settings.add(&source, &Options { rev, ..Options::default() }, index)?;
            in_config.push((
                source,
                Options::cleared()
                    .extended_by(&config.options())
                    .extended_by(&anchored(&own, &config.folder)?)
                    .extended_by(&given),
            ));
        }
        for (root, options) in roots.chain(config.source_roots().map(|root| (root, &whole))) {
            names.extend(settings.add_source_root(&root, options, index)?);
        }
        // Last, so that a project's own table wins over the source root that it lies in.
        for (source, options) in in_config {
            names.push(settings.add(&source, &options, index)?);
        }
        Ok(names)
    }
}

impl Engine {
    /// Reads what `index` or `serve` was given. With no source, on an empty index, it is the work tree round the
    /// process's working directory.
    pub fn registration(&self, request: UpdateIndex, notify: impl FnOnce(Warning)) -> Result<Registration> {
        let UpdateIndex { sources, source_roots, options, config } = request;
        let mut registration = Registration {
            sources: sources.iter().map(|source| Source::parse(source)).collect(),
            source_roots: source_roots.into_iter().map(PathBuf::from).collect(),
            options,
            config: config.map(|path| Config::load(path.as_ref())).transpose()?.unwrap_or_default(),
        };
        let settings = self.settings()?;
        if !registration.names_sources()
            && settings.project_names().is_empty()
            && settings.remotes.is_empty()
            && let Some(tree) = settings.unindexed_work_tree(".".as_ref())
        {
            notify(Warning::WorkTreeChosen(tree.display().to_string()));
            registration.sources.push(Source::unnamed(tree));
        }
        Ok(registration)
    }

    /// Remembers the sources and options, and returns the sources that they name. It reads no files.
    pub fn register(&self, registration: &Registration) -> Result<Vec<String>> {
        check_compiler_input(&anchored(&registration.options, Path::new(""))?)?;
        let sources = self.change_settings(|settings, index| registration.apply(settings, index))?;
        // A closed folder can be recognised after a rename only if it was seen before.
        self.change_settings_if_writable(|settings, _| {
            settings.trace_closed_folders([]);
            Ok(())
        })?;
        self.current_settings()?;
        Ok(sources)
    }

    /// As [`Engine::register`], and drops whatever else the index has.
    pub fn register_only(&self, registration: &Registration) -> Result<Vec<String>> {
        let before = self.settings()?;
        // A source root that is unmounted for now is still named.
        let named = registration.config.source_roots().map(|root| dunce::canonicalize(&root).unwrap_or(root));
        let roots = Vec::from_iter(named);
        // A name may now stand for another folder or URL.
        let is_elsewhere = |name: &str, folder: &Path| match (before.mirror_of(name), before.source(name)) {
            (Some(mirror), _) => {
                Source::unnamed(folder.to_owned()).url().is_ok_and(|url| url.as_ref() != Some(&mirror.url))
            }
            (None, Some((root, _))) => dunce::canonicalize(folder).is_ok_and(|folder| folder != root),
            (None, None) => false,
        };
        let was_in_root = |root: &Path| {
            before.source_roots.iter().any(|it| root.parent() == Some(&it.path) && !roots.contains(&it.path))
        };
        let moved = registration
            .config
            .projects()
            .filter(|(name, folder, _)| is_elsewhere(name, folder))
            .map(|(name, ..)| name);
        let moved = moved.chain(before.sources().filter(|(_, root)| was_in_root(root)).map(|(name, _)| name.as_str()));
        let moved = Vec::from_iter(BTreeSet::from_iter(moved).into_iter().map(str::to_owned));
        if !moved.is_empty() {
            self.unregister(&moved)?;
        }
        self.change_settings(|settings, _| {
            settings.source_roots.retain(|root| roots.contains(&root.path));
            settings.source_roots.iter_mut().for_each(|root| root.removed.clear());
            Ok(())
        })?;
        let (sources, settings) = (self.register(registration)?, self.settings()?);
        let remotes = registration.remotes(&settings);
        let others = settings.sources().map(|(name, _)| name).filter(|name| !sources.contains(name));
        let others = BTreeSet::from_iter(others.chain(settings.remotes.keys().filter(|name| !remotes.contains(name))));
        if !others.is_empty() {
            self.unregister(&Vec::from_iter(others.into_iter().cloned()))?;
        }
        Ok(sources)
    }

    /// Makes a project of each new folder in these source roots. Returns every source that lies directly in them.
    pub fn register_new_folders(&self, roots: &[PathBuf]) -> Result<Vec<String>> {
        self.change_settings(|settings, index| {
            let (before, mut names) = (settings.clone(), Vec::new());
            for root in before.source_roots.iter().filter(|root| roots.contains(&root.path)) {
                names.extend(settings.add_subfolders(root, false, index)?);
            }
            Ok(names)
        })
    }

    /// Tries the change on a copy first, so that a mistake creates nothing and no change needs no write access.
    fn change_settings<T>(&self, change: impl Fn(&mut Settings, &Path) -> Result<T>) -> Result<T> {
        let index = || self.real_folder();
        let stored = self.settings()?;
        let mut settings = stored.clone();
        let outcome = change(&mut settings, &index())?;
        if settings == stored { Ok(outcome) } else { self.store.edit_settings(|settings| change(settings, &index())) }
    }

    /// For a change that only records what can be found out again.
    pub(super) fn change_settings_if_writable(
        &self,
        change: impl Fn(&mut Settings, &Path) -> Result<()>,
    ) -> Result<()> {
        match self.change_settings(change) {
            Err(Error::Index(symtrail_index::Error::Io { .. })) => Ok(()),
            outcome => outcome,
        }
    }

    /// Drops projects from the settings. Their files stay in the index until its next commit.
    pub(crate) fn unregister(&self, names: &[String]) -> Result<()> {
        let known = self.settings()?;
        let (remotes, mut names): (Vec<_>, Vec<_>) =
            names.iter().cloned().partition(|name| known.remotes.contains_key(name));
        names.extend(known.members_of(&remotes));
        let names = &names;
        let mut of_projects = names.iter().filter(|name| !known.revision_sources.contains_key(*name));
        of_projects.try_for_each(|name| known.project(name).map(drop))?;
        self.store.edit_settings(|settings: &mut Settings| {
            // A folder in a source root may come back by itself, and must not come back open.
            let may_return = |name: &str| {
                let in_root = |folder: &Path| known.source_roots.iter().any(|root| folder.parent() == Some(&root.path));
                known.source(name).is_some_and(|(folder, _)| in_root(folder))
            };
            // Once a folder's files are gone from the index and from disk, its path is free for other files.
            let roots: Vec<&Path> = names.iter().filter_map(|name| Some(known.source(name)?.0)).collect();
            settings
                .closed_folders
                .retain(|it| it.path.exists() || names.contains(&it.owner) || !roots.contains(&&*it.path));
            names.iter().for_each(|name| settings.remove(name));
            remotes.iter().for_each(|name| _ = (settings.remotes.remove(name), settings.listings.remove(name)));
            for name in names {
                if !may_return(name) && !settings.has_copies_of(name) {
                    settings.readers.remove(name);
                    settings.closed_folders.retain(|folder| folder.owner != *name);
                }
            }
            settings.source_roots.iter_mut().for_each(|root| root.removed.extend(names.iter().cloned()));
            Ok::<_, Error>(())
        })?;
        names.iter().chain(&known.projects_of(names)).for_each(|name| self.clear_caches(name));
        known.mirrors().filter(|(name, ..)| names.contains(name)).for_each(|(_, folder, _)| remove_mirror(folder));
        Ok(())
    }

    /// Deletes what is kept for a project apart from its tables.
    pub(crate) fn clear_caches(&self, name: &str) {
        self.cache(name).clear();
        HISTORY_CACHES.iter().for_each(|which| self.history_cache(name, which).clear());
        self.store.clear_unit_results(&crate::engine::project_key(name));
    }
}
