//! The projects that `--rev` makes. Each is pinned to a commit in the settings, and the pins follow the repository.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gix_ignore::glob::{wildmatch, wildmatch::Mode};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use symtrail_cancel::Cancel;
use symtrail_git::Repository;
use symtrail_protocol::Options;

use super::sources::is_barred_from_names;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::project_settings::{Pin, ProjectSettings, stored_path};
use crate::projects::{Mirror, Settings};

/// Among revisions, this stands for the folder as it is. No branch or tag can have that name.
pub const CHECKOUT: &str = ".";

/// Takes the place of a `/` in a project's name. No branch or tag can hold it, so two never get the same name.
pub(super) const IN_PLACE_OF_SLASH: &str = "~";

/// In a mirror, this revision is always indexed, and has the name of its source.
const DEFAULT_BRANCH: &str = "HEAD";

/// A source whose revisions are projects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionSource {
    #[serde(with = "stored_path")]
    pub root: PathBuf,
    pub options: Options,
    /// Revisions that were removed, and must not come back by themselves.
    pub removed: BTreeSet<String>,
    /// Names and globs that once stood for something, and now do not.
    #[serde(default)]
    lapsed: BTreeSet<String>,
    /// Of the repository's refs, when the pins were last set.
    tips_stamp: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mirror: Option<Mirror>,
}

/// What a source's revisions stand for now.
struct Tips {
    stamp: Option<u64>,
    commits: Vec<(String, String)>,
}

/// The repository that holds a source, and the source's path in it.
pub fn repository_of(root: &Path) -> Result<(Repository, Vec<u8>)> {
    Repository::holding(root, b"").ok_or_else(|| Error::Unavailable("it is not in a git repository".to_owned()))
}

/// The revisions that names and globs stand for, in name order.
fn find(root: &Path, written: &[&str]) -> Result<Tips> {
    let ((repository, _), cancel) = (repository_of(root)?, &Cancel::NEVER);
    let stamp = repository.tips_stamp(written);
    let (globs, mut names): (Vec<&str>, Vec<&str>) = written.iter().partition(|name| name.contains(['*', '?', '[']));
    let all = if globs.is_empty() { Vec::new() } else { repository.tip_names(cancel)? };
    names.extend(all.iter().map(String::as_str).filter(|name| globs.iter().any(|glob| fits(name, glob))));
    let names = BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect();
    let commits = repository.resolve_all(names, cancel)?.into_iter().map(|(name, id)| (name, id.to_string()));
    Ok(Tips { stamp, commits: commits.collect() })
}

fn fits(name: &str, glob: &str) -> bool {
    wildmatch(glob.into(), name.into(), Mode::NO_MATCH_SLASH_LITERAL)
}

impl RevisionSource {
    pub(super) fn of_mirror(root: PathBuf, mirror: Mirror) -> RevisionSource {
        let (removed, lapsed) = Default::default();
        RevisionSource { root, options: Options::default(), removed, lapsed, tips_stamp: None, mirror: Some(mirror) }
    }

    fn find_tips(&self) -> Result<Tips> {
        let Some(mirror) = &self.mirror else { return find(&self.root, &self.options.revisions()) };
        // Until its first fetch it is a project with no commit, so that answers say what they lack.
        let commits = match mirror.fetched {
            None => vec![(DEFAULT_BRANCH.to_owned(), String::new())],
            Some(_) if !self.root.exists() => {
                return Err(Error::Unavailable("its mirror is gone; run `symtrail index`".to_owned()));
            }
            Some(_) => find(&self.root, &[vec![DEFAULT_BRANCH], self.options.revisions()].concat())?.commits,
        };
        Ok(Tips { stamp: Some(0), commits })
    }

    fn may_have_moved(&self) -> bool {
        // Only a fetch moves the refs of a mirror, and that clears the stamp.
        if self.mirror.is_some() {
            return self.tips_stamp.is_none();
        }
        let stamp_now = || repository_of(&self.root).ok()?.0.tips_stamp(&self.options.revisions());
        self.tips_stamp.is_none() || stamp_now() != self.tips_stamp
    }
}

impl Engine {
    /// The settings, with each revision pinned to where it is now, and without the work trees that a query added and
    /// that have been deleted. Where the index cannot be written, that is not remembered.
    ///
    /// git runs only for a repository in which some ref has changed.
    pub fn current_settings(&self) -> Result<Settings> {
        let stored = self.settings()?;
        let mut settings = stored.clone();
        settings.drop_deleted_work_trees().iter().for_each(|name| self.clear_caches(name));
        let scan_errors = settings.follow_revisions();
        if settings != stored {
            // If someone else got in first, their pins are as new as these.
            let outcome = self.store.edit_settings(|latest: &mut Settings| {
                if *latest == stored {
                    latest.clone_from(&settings);
                }
                Ok(())
            });
            match outcome {
                Ok(()) | Err(symtrail_index::Error::Io { .. }) => {}
                Err(error) => return Err(error.into()),
            }
        }
        for pin in settings.projects.values_mut().filter_map(|project| project.pin.as_mut()) {
            pin.scan_error =
                scan_errors.iter().find(|(source, _)| *source == pin.source).map(|(_, cause)| cause.clone());
        }
        Ok(settings)
    }
}

impl Settings {
    pub(crate) fn may_revisions_have_moved(&self) -> bool {
        self.revision_sources.values().any(RevisionSource::may_have_moved)
    }

    /// Each remembered revision that stands for nothing any more, after the name of its source.
    pub fn lapsed_revisions(&self) -> impl Iterator<Item = (&String, &String)> {
        let sources = self.revision_sources.iter();
        sources.flat_map(|(name, source)| source.lapsed.iter().map(move |revision| (name, revision)))
    }

    /// Sets the pins anew. Returns each source that could not be asked, with the reason; its pins stay.
    fn follow_revisions(&mut self) -> Vec<(String, String)> {
        let mut scan_errors = Vec::new();
        let moved = self.revision_sources.iter().filter(|(_, source)| source.may_have_moved());
        let moved = Vec::from_iter(moved.map(|(name, source)| (name.clone(), source.clone())));
        // The pool of threads is not started for the usual command, in which nothing has moved.
        let tips: Vec<_> = match &moved[..] {
            [] | [_] => moved.iter().map(|(_, source)| source.find_tips()).collect(),
            _ => moved.par_iter().map(|(_, source)| source.find_tips()).collect(),
        };
        for ((name, source), tips) in moved.into_iter().zip(tips) {
            match tips {
                Ok(tips) => self.pin(&name, source, tips),
                Err(error) => scan_errors.push((name, format!("cannot read {}: {error}", source.root.display()))),
            }
        }
        let failures = self.mirrors().filter_map(|(name, _, it)| {
            Some((name.clone(), format!("cannot fetch {}: {}", it.url, it.error.as_ref()?)))
        });
        failures.chain(scan_errors).collect()
    }

    /// Stores the mirrors as their fetches left them, each by its folder. Returns the sources that have changed.
    pub(crate) fn note_fetches(&mut self, fetched: &HashMap<PathBuf, Mirror>) -> Vec<String> {
        let sources = self.revision_sources.iter_mut().filter_map(|(name, source)| {
            let (new, old) = (fetched.get(&source.root)?, source.mirror.as_mut()?);
            source
                .tips_stamp
                .take_if(|_| new.refs != old.refs || new.refs.as_deref() == Some("") && new.compared != old.compared);
            *old = Mirror { url: old.url.clone(), member: old.member.take(), ..new.clone() };
            source.tips_stamp.is_none().then(|| name.clone())
        });
        sources.collect()
    }

    fn pin(&mut self, name: &str, source: RevisionSource, tips: Tips) {
        let pins = self.projects.values().filter_map(|project| project.pin.as_ref()).filter(|pin| pin.source == name);
        let has_lapsed = |written: &&str| {
            (source.lapsed.contains(*written) || pins.clone().any(|pin| fits(&pin.revision, written)))
                && !tips.commits.iter().any(|(revision, _)| fits(revision, written))
        };
        let lapsed = source.options.revisions().into_iter().filter(has_lapsed).map(str::to_owned).collect();
        self.unpin(name);
        for (revision, commit) in tips.commits.into_iter().filter(|(revision, _)| !source.removed.contains(revision)) {
            let project = match source.mirror.is_some() && revision == DEFAULT_BRANCH {
                true => name.to_owned(),
                false => {
                    self.free_name(&format!("{name}@{}", revision.replace(is_barred_from_names, IN_PLACE_OF_SLASH)))
                }
            };
            let pin = Pin { source: name.to_owned(), revision, commit, scan_error: None };
            let (root, options) = (source.root.clone(), source.options.for_a_revision());
            self.projects.insert(project, ProjectSettings { root, options, pin: Some(pin) });
        }
        self.revision_sources.insert(name.to_owned(), RevisionSource { tips_stamp: tips.stamp, lapsed, ..source });
    }

    fn unpin(&mut self, source: &str) {
        self.projects.retain(|_, project| project.pin.as_ref().is_none_or(|pin| pin.source != source));
    }

    /// Remembers which revisions a source has and how they are read. Naming them `anew` brings removed ones back.
    pub(super) fn set_revisions(&mut self, name: &str, root: &Path, options: &Options, anew: bool) {
        let old = self.revision_sources.remove(name);
        let mirror = old.as_ref().and_then(|old| old.mirror.clone());
        if mirror.is_none() && options.revisions().iter().all(|revision| *revision == CHECKOUT) {
            return self.unpin(name);
        }
        let removed = old.as_ref().filter(|_| !anew).map(|old| old.removed.clone()).unwrap_or_default();
        let lapsed = old.as_ref().map(|old| old.lapsed.clone()).unwrap_or_default();
        let unchanged = old.filter(|old| old.options == *options && old.removed == removed);
        let new = || RevisionSource {
            root: root.to_owned(),
            options: options.clone(),
            removed,
            lapsed,
            tips_stamp: None,
            mirror,
        };
        self.revision_sources.insert(name.to_owned(), unchanged.unwrap_or_else(new));
    }

    /// Drops a project. A source's name takes all its revisions with it.
    pub(super) fn remove(&mut self, name: &str) {
        if let Some(pin) = self.projects.remove(name).and_then(|project| project.pin)
            && let Some(source) = self.revision_sources.get_mut(&pin.source)
        {
            source.removed.insert(pin.revision);
        }
        self.revision_sources.remove(name);
        self.unpin(name);
        self.tables.remove(name);
        self.latecomers.remove(name);
        self.adopted.remove(name);
    }

    /// Each revision in `given` must be in one of the `sources`, since it may be mistyped. One that `before` had for
    /// such a source may have been deleted since.
    pub(super) fn refuse_unknown_revisions(
        &self,
        given: &Options,
        sources: &[String],
        before: &Settings,
    ) -> Result<()> {
        for revision in given.revisions().into_iter().filter(|revision| *revision != CHECKOUT) {
            let was_known = |name| before.source(name).is_some_and(|(_, had)| had.revisions().contains(&revision));
            let mut fault = None;
            let is_found = |(root, _): (&Path, _)| {
                let found = find(root, &[revision]);
                let cause = found.as_ref().map_or_else(Error::to_string, |_| "it has no such revision".to_owned());
                fault = Some(format!("cannot index {revision} of {}: {cause}", root.display()));
                found.is_ok_and(|tips| !tips.commits.is_empty())
            };
            // A mirror may not have been fetched yet.
            let is_known =
                sources.iter().map(String::as_str).any(|name| was_known(name) || self.mirror_of(name).is_some())
                    || sources.iter().filter_map(|name| self.source(name)).any(is_found);
            fault.filter(|_| !is_known).map_or(Ok(()), |fault| Err(Error::Invalid(fault)))?;
        }
        Ok(())
    }

    /// The name under which a project's folder was given. A checkout and its revisions share it.
    pub(crate) fn source_name<'a>(&'a self, project: &'a str) -> &'a str {
        self.projects.get(project).and_then(|project| project.pin.as_ref()).map_or(project, |pin| &pin.source)
    }

    /// The projects of these sources, in name order.
    pub fn projects_of(&self, sources: &[impl AsRef<str>]) -> Vec<String> {
        let sources: BTreeSet<&str> = sources.iter().map(AsRef::as_ref).collect();
        self.projects.keys().filter(|name| sources.contains(self.source_name(name))).cloned().collect()
    }
}
