//! Keeps a running server in step with its config file and its source roots.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Result, anyhow, bail};
use symtrail_engine::{Cancel, Config, Engine, Live, Registration};
use symtrail_web::{Controls, ServerOptions};

use super::serve::server_options;
use crate::args::ServeArgs;
use crate::output::say;

/// Looking is cheap, and unlike a watch it sees a link that is pointed elsewhere and a network file system.
const TICK: Duration = Duration::from_millis(400);

/// What the server does now.
pub struct Serving {
    pub registration: Registration,
    pub options: ServerOptions,
    /// `None` is every project in the index.
    pub sources: Option<Vec<String>>,
}

pub struct Reloader {
    engine: Engine,
    args: ServeArgs,
    config: Settling<Option<Vec<u8>>>,
    folders: Settling<BTreeSet<PathBuf>>,
}

/// A value counts as changed only once it has been the same twice running, so a half-written file is not taken.
#[derive(Default)]
struct Settling<T> {
    taken: T,
    last_seen: T,
}

impl<T: Clone + PartialEq> Settling<T> {
    fn has_changed_to(&mut self, seen: T) -> bool {
        let has_changed = seen == self.last_seen && seen != self.taken;
        if has_changed {
            self.taken = seen.clone();
        }
        self.last_seen = seen;
        has_changed
    }
}

impl Reloader {
    /// Call it before the config file is first loaded, so that no change falls between.
    pub fn new(engine: &Engine, args: &ServeArgs) -> Reloader {
        let config = Settling { taken: config_bytes(args), last_seen: None };
        Reloader { engine: engine.clone(), args: args.clone(), config, folders: Settling::default() }
    }

    pub fn follow(mut self, mut serving: Serving, live: Arc<Live>, controls: Controls) {
        thread::spawn(move || {
            let mut roots = self.source_roots(&serving);
            loop {
                thread::sleep(TICK);
                if self.config.has_changed_to(config_bytes(&self.args))
                    && let Some(path) = &self.args.sources.config
                {
                    match self.take_config(path, &mut serving, &live, &controls) {
                        Ok(()) => say(&format!("reloaded {}", path.display())),
                        Err(error) => say(&format!("keeping the old config: {error:#}")),
                    }
                    roots = self.source_roots(&serving);
                }
                if self.folders.has_changed_to(entries_of(&roots))
                    && let Err(error) = self.take_new_folders(&roots, &mut serving, &live)
                {
                    say(&format!("cannot add the new folders of a source root: {error:#}"));
                }
            }
        });
    }

    /// Changes nothing unless all of the file can be used.
    fn take_config(&self, path: &Path, serving: &mut Serving, live: &Live, controls: &Controls) -> Result<()> {
        let old = &serving.registration;
        let (sources, source_roots, options) = (old.sources.clone(), old.source_roots.clone(), old.options.clone());
        let registration = Registration { sources, source_roots, options, config: Config::load(path)? };
        let options = server_options(&self.args, &registration.config);
        // A file that was emptied or cut short is still valid TOML.
        if serving.options.access.is_some() && options.access.is_none() {
            bail!("it no longer has an [access] table; restart the server if that is meant");
        }
        if old.names_sources() && !registration.names_sources() {
            bail!("it no longer names any project; restart the server if that is meant");
        }
        let rules = controls.check(&options).map_err(|message| anyhow!(message))?;
        let projects = self.engine.register(&registration)?;
        let settings = self.engine.settings()?;
        let sources = registration.names_sources().then(|| settings.sources_of(&projects));
        // What the file closes must be closed before those whom it lets in are let in.
        live.serve(sources.clone());
        live.look_at(&[], Duration::MAX, &Cancel::default());
        controls.adopt(rules);
        if (&options.listen, &options.base_path) != (&serving.options.listen, &serving.options.base_path) {
            say("a new `listen` or `base_path` takes effect at the next start");
        }
        *serving = Serving { registration, options, sources };
        Ok(())
    }

    fn take_new_folders(&self, roots: &[PathBuf], serving: &mut Serving, live: &Live) -> Result<()> {
        let in_roots = self.engine.register_new_folders(roots)?;
        if let Some(sources) = &mut serving.sources {
            *sources = sources.drain(..).chain(in_roots).collect::<BTreeSet<_>>().into_iter().collect();
            live.serve(serving.sources.clone());
        }
        Ok(())
    }

    fn source_roots(&self, serving: &Serving) -> Vec<PathBuf> {
        serving.registration.source_roots(&self.engine.settings().unwrap_or_default())
    }
}

fn config_bytes(args: &ServeArgs) -> Option<Vec<u8>> {
    // A pipe, as from `--config <(…)`, can be read only once.
    fs::read(args.sources.config.as_ref().filter(|path| path.is_file())?).ok()
}

fn entries_of(roots: &[PathBuf]) -> BTreeSet<PathBuf> {
    roots.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()).collect()
}
