//! Keeps a running server in step with its config file and its source roots.
//!
//! A changed file is taken up in two steps. What it withdraws takes effect first, whatever else is wrong with it. What
//! it adds takes effect only if all of it can be used.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, anyhow, bail};
use symtrail_cli::{ExitReason, ServeArgs, say};
use symtrail_cluster::Front;
use symtrail_engine::{Config, Engine, Grants, Live, ProjectGrants, Registration, Selection, SiteRules};
use symtrail_platform::Hangups;
use symtrail_protocol::Cancel;
use symtrail_web::{Controls, ServerOptions};

use crate::serve::{say_what_is_withheld, selection, server_options};

/// How often the file is read. Polling is cheap, and unlike a watch it works on a network file system and through a
/// link that is pointed elsewhere.
const TICK: Duration = Duration::from_millis(400);

/// How often a file that was not taken up is tried again, since what it lacked, such as a folder, may have come.
const RETRY: Duration = Duration::from_secs(3);

/// What the server does now.
pub struct Serving {
    pub registration: Registration,
    pub options: ServerOptions,
    pub selection: Selection,
}

/// What the config file governs, apart from who gets into a site.
pub enum Content {
    /// The projects of a site on one machine.
    Index(Arc<Live>),
    /// The projects of a publisher, which has an index to itself.
    Shard(Arc<Live>),
    /// A front, whose projects the publishers decide.
    Cluster(Front),
}

impl Content {
    fn live(&self) -> Option<&Live> {
        if let Content::Index(live) | Content::Shard(live) = self { Some(live) } else { None }
    }

    fn limit_to(&self, grants: Option<ProjectGrants>) {
        match self {
            Content::Index(live) | Content::Shard(live) => live.limit_to(grants),
            Content::Cluster(front) => front.change_rules(|rules| rules.pending = grants),
        }
    }
}

pub struct Reloader {
    engine: Engine,
    args: ServeArgs,
    hangups: Hangups,
    /// `None` if there is none, or it is a pipe, as from `--config <(…)`, which can be read only once.
    config_file: Option<PathBuf>,
    config: Settling<Result<Vec<u8>, String>>,
    folders: Settling<BTreeSet<PathBuf>>,
    /// Why the file was not taken up, and when to try it again.
    problem: Option<(String, Instant)>,
}

/// A value counts as changed only once it has been the same twice running, so a half-written file is not taken.
struct Settling<T> {
    taken: T,
    last_seen: T,
}

impl<T: Clone + PartialEq> Settling<T> {
    fn new(value: T) -> Settling<T> {
        Settling { taken: value.clone(), last_seen: value }
    }

    /// With `is_settled`, the value is known to be whole, and counts as changed even if it is the same.
    fn has_changed_to(&mut self, seen: T, is_settled: bool) -> bool {
        let has_changed = is_settled || (seen == self.last_seen && seen != self.taken);
        if has_changed {
            self.taken = seen.clone();
        }
        self.last_seen = seen;
        has_changed
    }
}

impl Reloader {
    /// Call it before the config file is first loaded, so that no change falls between.
    pub fn new(engine: &Engine, args: &ServeArgs, hangups: Hangups) -> Reloader {
        let config_file = args.sources.config.clone().filter(|path| path.is_file());
        let config = Settling::new(config_file.as_deref().map_or(Ok(Vec::new()), config_bytes));
        let folders = Settling::new(BTreeSet::new());
        Reloader { engine: engine.clone(), args: args.clone(), hangups, config_file, config, folders, problem: None }
    }

    pub fn follow(mut self, mut serving: Serving, content: Content, controls: Option<Controls>) {
        thread::spawn(move || {
            let _ = catch_unwind(AssertUnwindSafe(|| self.run(&mut serving, &content, controls.as_ref())));
            say("stopping, since the config file can no longer be followed and so no access could be withdrawn");
            std::process::exit(ExitReason::Trouble as i32);
        });
    }

    /// Never returns.
    fn run(&mut self, serving: &mut Serving, content: &Content, controls: Option<&Controls>) {
        let mut roots = self.source_roots(serving);
        loop {
            thread::sleep(TICK);
            let is_asked = self.hangups.take();
            if let Some(path) = self.config_file.clone() {
                let is_new = self.config.has_changed_to(config_bytes(&path), is_asked);
                if is_new || self.problem.as_ref().is_some_and(|(_, retry)| Instant::now() >= *retry) {
                    self.reload(&path, is_new, serving, content, controls);
                    roots = self.source_roots(serving);
                }
            }
            if let Some(live) = content.live()
                && self.folders.has_changed_to(entries_of(&roots), is_asked)
                && let Err(error) = self.take_new_folders(&roots, serving, live)
            {
                say(&format!("cannot add the new folders of a source root: {error:#}"));
            }
        }
    }

    fn reload(
        &mut self,
        path: &Path,
        is_new: bool,
        serving: &mut Serving,
        content: &Content,
        controls: Option<&Controls>,
    ) {
        if is_new {
            self.withdraw(serving, content, controls);
        }
        let known = self.problem.take().map(|(problem, _)| problem);
        let problem = self.take_config(path, serving, content, controls).err().map(|error| format!("{error:#}"));
        controls.inspect(|controls| controls.set_config_problem(problem.clone()));
        match &problem {
            None => say(&format!("reloaded {}", path.display())),
            Some(_) if problem == known && !is_new => {}
            Some(problem) => say(&format!("keeping the old config, less any access that the new one lacks: {problem}")),
        }
        self.problem = problem.map(|problem| (problem, Instant::now() + RETRY));
    }

    /// Leaves callers only what both the config in force and the changed file give them.
    fn withdraw(&self, serving: &Serving, content: &Content, controls: Option<&Controls>) {
        // A server that only its owner can use has nothing to withdraw.
        if !serving.options.is_shared() {
            return;
        }
        let bytes = self.config.taken.as_deref().unwrap_or_default();
        let Grants { access, public, cors_origins, projects } = Grants::read(bytes, &serving.registration.config);
        let pending =
            ServerOptions { access, is_public: self.args.public || public, cors_origins, ..serving.options.clone() };
        content.limit_to(Some(projects));
        controls.inspect(|controls| controls.narrow(&serving.options, &pending));
    }

    /// Changes nothing unless all of the file can be used.
    fn take_config(
        &self,
        path: &Path,
        serving: &mut Serving,
        content: &Content,
        controls: Option<&Controls>,
    ) -> Result<()> {
        let config = Config::parse(path, self.config.taken.as_ref().map_err(|cause| anyhow!("{cause}"))?)?;
        let old = &serving.registration;
        let (sources, source_roots, options) = (old.sources.clone(), old.source_roots.clone(), old.options.clone());
        let registration = Registration { sources, source_roots, options, config };
        let options = server_options(&self.args, &registration.config, serving.options.owner_token.clone());
        // A file that was emptied or cut short is still valid TOML.
        if serving.options.access.is_some() && options.access.is_none() {
            bail!("it no longer has an [access] table; restart the server if that is meant");
        }
        if old.names_sources() && !registration.names_sources() {
            bail!("it no longer names any project; restart the server if that is meant");
        }
        let rules =
            controls.map(|controls| controls.check(&options)).transpose().map_err(|message| anyhow!(message))?;
        // What the file closes must be closed before those whom it lets in are let in.
        let selection = self.take_projects(&registration, &options, content)?;
        controls.zip(rules).into_iter().for_each(|(controls, rules)| controls.adopt(rules));
        content.limit_to(None);
        if (&options.listen, &options.base_path) != (&serving.options.listen, &serving.options.base_path) {
            say("a new `listen` or `base_path` takes effect at the next start");
        }
        if registration.config.cluster != old.config.cluster {
            say("a changed [cluster] table takes effect at the next start");
        }
        *serving = Serving { registration, options, selection };
        Ok(())
    }

    fn take_projects(
        &self,
        registration: &Registration,
        options: &ServerOptions,
        content: &Content,
    ) -> Result<Selection> {
        let (live, sources) = match content {
            Content::Index(live) => (live, self.engine.register(registration)?),
            Content::Shard(live) => (live, self.engine.register_only(registration)?),
            Content::Cluster(front) => {
                front.change_rules(|rules| *rules = SiteRules::of(&registration.config));
                return Ok(Selection::default());
            }
        };
        let settings = self.engine.settings()?;
        let selection = selection(registration, &settings, &sources, options);
        live.serve(selection.clone());
        if !live.scan_now(&[], &Cancel::NEVER) {
            bail!("the index cannot be read now");
        }
        if let Content::Index(_) = content {
            say_what_is_withheld(&settings, &sources, options);
        }
        Ok(selection)
    }

    fn take_new_folders(&self, roots: &[PathBuf], serving: &mut Serving, live: &Live) -> Result<()> {
        let in_roots = self.engine.register_new_folders(roots)?;
        if let Some(sources) = &mut serving.selection.sources {
            *sources = sources.drain(..).chain(in_roots).collect::<BTreeSet<_>>().into_iter().collect();
            live.serve(serving.selection.clone());
        }
        Ok(())
    }

    fn source_roots(&self, serving: &Serving) -> Vec<PathBuf> {
        serving.registration.source_roots(&self.engine.settings().unwrap_or_default())
    }
}

fn config_bytes(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| format!("{}: {error}", path.display()))
}

fn entries_of(roots: &[PathBuf]) -> BTreeSet<PathBuf> {
    roots.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()).collect()
}
