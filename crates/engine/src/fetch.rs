//! Lists remotes and fetches mirrors. Only `index` and `serve` do this, and never a query.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{fs, thread};

use parking_lot::Mutex;
use symtrail_cancel::Cancel;
use symtrail_platform::Lock;
use symtrail_remote::{Listed, ListingError, Origin, Owner};

use crate::engine::Engine;
use crate::engine::now;
use crate::error::{Error, Result};
use crate::projects::{Listing, Mirror, Remote, Settings, remove_mirror};

/// How many repositories are fetched at once. Most of a fetch is waiting.
const WORKERS: usize = 8;

/// Finished fetches are stored together, since each change of the settings waits for the disk.
const GATHERING: Duration = Duration::from_millis(500);

/// git is asked this often even if the host says that nothing was pushed.
const MAX_SECONDS_UNCOMPARED: u64 = 24 * 3600;

/// What to fetch in one round.
#[derive(Clone, Debug, Default)]
pub struct Round {
    /// These are listed, and all their members fetched.
    pub remotes: Vec<String>,
    /// Those of these sources that are mirrors of no remote are fetched.
    pub sources: Vec<String>,
    /// Whether to wait for a mirror that someone else is fetching. Otherwise it is left to them.
    pub waits: bool,
}

struct Job {
    folder: PathBuf,
    origin: Result<Origin, String>,
    before: Mirror,
    /// The host's version of it, where that is known.
    version: Option<String>,
}

impl Engine {
    /// Calls `on_fetched` with some sources at a time, once a fetch has changed them. Failures are stored
    /// in the settings, and only one of the index itself is an error here.
    pub(crate) fn fetch(
        &self,
        round: &Round,
        cancel: &Cancel,
        mut on_fetched: impl FnMut(&[String]) -> Result<()>,
    ) -> Result<()> {
        let settings = self.settings()?;
        let named =
            settings.mirrors().filter(|(name, _, mirror)| mirror.member.is_none() && round.sources.contains(name));
        let job = |(_, folder, mirror): (_, &Path, &Mirror)| Job {
            folder: folder.to_owned(),
            origin: Ok(mirror.url.clone().into()),
            before: mirror.clone(),
            version: None,
        };
        let mut jobs = Vec::from_iter(named.map(job));
        let listings = thread::scope(|threads| {
            let remotes = round.remotes.iter().filter_map(|name| settings.remotes.get_key_value(name));
            let running =
                Vec::from_iter(remotes.map(|(name, remote)| threads.spawn(|| self.list(name, remote, &settings))));
            running.into_iter().map(|it| it.join().expect("listing does not panic")).collect::<Result<Vec<_>>>()
        })?;
        jobs.extend(listings.into_iter().flatten());

        let (queue, (done, outcomes)) = (Mutex::new(jobs.into_iter()), mpsc::channel());
        thread::scope(|threads| {
            for (done, queue) in std::iter::repeat_n((done, &queue), WORKERS) {
                threads.spawn(move || -> Option<()> {
                    loop {
                        let job = queue.lock().next()?;
                        let Some(mirror) = job.run(round.waits, cancel) else { continue };
                        done.send((job.folder, mirror)).ok().filter(|()| !cancel.is_cancelled())?;
                    }
                });
            }
            let outcomes = outcomes;
            while let Ok(first) = outcomes.recv() {
                let until = Instant::now() + GATHERING;
                let more =
                    std::iter::from_fn(|| outcomes.recv_timeout(until.checked_duration_since(Instant::now())?).ok());
                let batch: HashMap<PathBuf, Mirror> = std::iter::once(first).chain(more).collect();
                if cancel.is_cancelled() {
                    return Err(symtrail_index::Error::Interrupted.into());
                }
                let changed = self
                    .store
                    .edit_settings(|settings: &mut Settings| Ok::<_, Error>(settings.note_fetches(&batch)))?;
                if !changed.is_empty() {
                    on_fetched(&changed)?;
                }
            }
            Ok(())
        })
    }

    /// Brings a remote's members up to date in the settings. If it cannot be listed, they all stay.
    fn list(&self, name: &str, remote: &Remote, before: &Settings) -> Result<Vec<Job>> {
        let (owner, last) = (remote.owner(), before.listings.get(name).cloned().unwrap_or_default());
        let known =
            before.mirrors().filter_map(|(.., it)| it.member.as_ref()).filter(|it| it.remote == name).map(|it| it.id);
        let outcome = match (&owner, last.not_before.filter(|time| *time > now())) {
            (_, Some(_)) => Err(last),
            (owner, None) => {
                owner.as_ref().map_err(|cause| cause.clone().into()).and_then(|it| whole_list(it, known)).map_err(
                    |error| {
                        let seconds = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
                        Listing { error: Some(error.cause), not_before: error.not_before.map(seconds), ..last }
                    },
                )
            }
        };
        let listed = outcome.clone().ok().map(|listed| remote.chosen(listed)).transpose()?;
        let (gone, settings) = self.store.edit_settings(|settings: &mut Settings| {
            let gone = listed.as_ref().map(|listed| settings.set_members(name, listed, &self.real_folder()));
            let listing = outcome.clone().err().unwrap_or(Listing { listed: Some(now()), ..Listing::default() });
            settings.listings.insert(name.to_owned(), listing);
            Ok::<_, Error>((gone.unwrap_or_default(), settings.clone()))
        })?;
        for (source, folder) in gone {
            self.clear_caches(&source);
            folder.iter().for_each(|folder| remove_mirror(folder));
        }
        let versions: HashMap<u64, Option<String>> =
            listed.into_iter().flatten().map(|it| (it.id, it.version)).collect();
        let jobs = settings.mirrors().filter_map(|(_, folder, mirror)| {
            let member = mirror.member.as_ref().filter(|it| it.remote == name)?;
            let origin = owner.as_ref().map(|owner| owner.origin(mirror.url.clone())).map_err(String::clone);
            let version = versions.get(&member.id).cloned().flatten();
            Some(Job { folder: folder.to_owned(), origin, before: mirror.clone(), version })
        });
        Ok(jobs.collect())
    }
}

/// Pages can shift while they are read, so a repository that is missing from them is asked for by itself.
fn whole_list(owner: &Owner, known: impl Iterator<Item = u64>) -> Result<Vec<Listed>, ListingError> {
    let mut listed = owner.list()?;
    for id in known {
        if !listed.iter().any(|it| it.id == id) {
            listed.extend(owner.find(id)?);
        }
    }
    Ok(listed)
}

impl Job {
    /// The mirror as it is afterwards. `None` if someone else is fetching it.
    fn run(&self, waits: bool, cancel: &Cancel) -> Option<Mirror> {
        let (Job { folder, before, version, .. }, began) = (self, Some(now()));
        let is_recent = before.compared.is_some_and(|time| now().abs_diff(time) < MAX_SECONDS_UNCOMPARED);
        if version.is_some() && before.version == *version && before.error.is_none() && is_recent && folder.exists() {
            return Some(Mirror { fetched: began, ..before.clone() });
        }
        let path = folder.with_extension("lock");
        let lock = fs::create_dir_all(folder.parent()?)
            .and_then(|()| if waits { Lock::wait(&path).map(Some) } else { Lock::attempt(&path) });
        let outcome = lock.transpose()?.map_err(|error| error.to_string()).and_then(|_lock| {
            self.origin.as_ref().map_err(String::clone)?.mirror(folder, before.refs.as_deref(), cancel)
        });
        Some(match outcome {
            Ok(refs) => Mirror {
                fetched: began,
                compared: began,
                refs: Some(refs),
                version: version.clone(),
                error: None,
                ..before.clone()
            },
            Err(cause) => Mirror { error: Some(cause), ..before.clone() },
        })
    }
}
