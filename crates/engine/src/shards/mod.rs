//! An index as one shard of a cluster. Nothing here knows how anything travels between machines.
//!
//! A publisher's [`Live`] gives a [`Publication`]. A node opens that over its copy of the tables as a [`Shard`]. The
//! front joins those of all shards, with no tables, in a [`Directory`]. Each of the three gives a caller a
//! [`ShardView`], by the rules of `access`.

mod directory;
mod published_settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use symtrail_index::{Shipment, Snapshot};
use symtrail_protocol::{Caller, IndexStatus, OtherShards, Service};

use crate::access::{Denied, RestrictedViews};
use crate::engine::Engine;
use crate::error::Result;
use crate::live::Live;
use crate::project_settings::ProjectSettings;
use crate::projects::{ClosedFolder, ProjectGrants, Settings};
use crate::view::{CompilerState, View};

pub use directory::{Directory, Listing, SiteRules};

/// All that a node needs beside the tables, to answer as the publisher's own view does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Publication {
    /// The tables.
    pub shipment: Shipment,
    settings: Settings,
    pending: Option<Arc<ProjectGrants>>,
    scan_errors: Arc<BTreeMap<String, String>>,
    updating: Arc<BTreeSet<String>>,
    untraced: Arc<BTreeMap<String, Vec<Vec<u8>>>>,
    compiler: Arc<BTreeMap<String, CompilerState>>,
}

/// What the front lets one caller read of one shard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Allowance {
    /// In name order.
    pub projects: Vec<String>,
    /// The folders that are closed to the caller in any shard, and that overlap a project of this one.
    closed: BTreeSet<ClosedFolder>,
}

impl Publication {
    /// A project or a remote that `older` could answer for, and that this one has yet to read.
    pub fn falls_short_of<'a>(&'a self, older: &Publication) -> Option<&'a String> {
        let is_listed =
            |it: &Publication, name: &String| it.settings.listings.get(name).is_some_and(|it| it.listed.is_some());
        let projects =
            self.settings.projects.keys().filter(|name| older.shipment.has(name) && !self.shipment.has(name));
        projects
            .chain(self.settings.remotes.keys().filter(|name| is_listed(older, name) && !is_listed(self, name)))
            .next()
    }
}

impl Live {
    /// The index as it is served now, and the snapshot that holds its tables.
    pub fn publication(&self) -> Result<(Publication, Arc<Snapshot>)> {
        let (view, pending) = self.whole_view();
        let mut compiler = BTreeMap::new();
        for name in view.settings.projects.keys().filter(|name| view.uses_compiler_facts(name)) {
            compiler.extend(
                view.indexed(name)?.map(|it| view.compiler_state(&it)).transpose()?.map(|it| (name.clone(), it)),
            );
        }
        let publication = Publication {
            shipment: view.snapshot.shipment(|name| view.is_indexed(name)),
            settings: view.settings_with_checkouts()?,
            pending,
            scan_errors: view.scan_errors.clone(),
            updating: view.updating.clone(),
            untraced: view.untraced.clone(),
            compiler: compiler.into(),
        };
        Ok((publication, view.snapshot.clone()))
    }

    /// As [`Shard::view_for`], with the trees and their history.
    pub fn shard_view(&self, caller: &Caller, Allowance { projects, closed }: &Allowance) -> ShardView {
        let unlisted = self.whole_view().0.settings.sources_apart_from(projects);
        ShardView(self.view_without(caller, unlisted, closed).with_only(projects))
    }
}

/// A [`Publication`] that is ready to answer, with no source tree.
pub struct Shard {
    view: Arc<View>,
    pending: Option<Arc<ProjectGrants>>,
    restricted: Mutex<RestrictedViews>,
    status: IndexStatus,
}

impl Shard {
    /// `folder` takes its caches. With an empty `snapshot` it knows only which projects there are, and who may read them.
    pub fn new(folder: &Path, publication: &Publication, snapshot: Snapshot) -> Shard {
        let Publication { shipment, settings, pending, scan_errors, updating, untraced, compiler } =
            publication.clone();
        snapshot.warm_in_background();
        let view = View {
            scan_errors,
            updating,
            untraced,
            published: Some(compiler),
            may_read_disk: false,
            ..View::new(&Engine::new(folder), settings, snapshot)
        };
        let status = IndexStatus {
            bytes: shipment.tables().values().sum(),
            segments: shipment.segment_count(),
            ..view.index_status()
        };
        Shard { view: view.into(), pending, restricted: Mutex::default(), status }
    }

    /// What the caller may read of what the front has `allowed` them. The two may know of different
    /// commits, so a project must be open in both, and one that this shard lacks counts as being indexed.
    ///
    /// With `staleness`, every answer says that it may be out of date for that cause.
    pub fn view_for(&self, caller: &Caller, allowed: &Allowance, staleness: Option<&str>) -> ShardView {
        let listed = &allowed.projects;
        let mut view =
            self.without(caller, self.view.settings.sources_apart_from(listed), &allowed.closed).with_only(listed);
        for name in listed {
            if !view.settings.projects.contains_key(name) {
                let unindexed = ProjectSettings { root: Default::default(), options: Default::default(), pin: None };
                Arc::make_mut(&mut view.settings).projects.insert(name.clone(), unindexed);
                Arc::make_mut(&mut view.updating).insert(name.clone());
            } else if let Some(cause) = staleness {
                Arc::make_mut(&mut view.scan_errors).entry(name.clone()).or_insert_with(|| cause.to_owned());
            }
        }
        ShardView(view)
    }

    fn without(&self, caller: &Caller, mut denied: Denied, closed: &BTreeSet<ClosedFolder>) -> Arc<View> {
        denied.extend(self.view.settings.denied_to(caller, self.pending.as_deref()));
        self.restricted.lock().of(&self.view, denied, closed, self.pending.clone())
    }
}

impl Settings {
    /// The sources that have no project among `listed`.
    fn sources_apart_from(&self, listed: &[String]) -> Denied {
        let kept = BTreeSet::from_iter(listed.iter().map(|name| self.source_name(name)));
        let sources = self.projects.keys().map(|name| self.source_name(name));
        sources.filter(|source| !kept.contains(source)).map(str::to_owned).collect()
    }
}

impl View {
    /// `listed` is in name order.
    fn with_only(&self, listed: &[String]) -> View {
        match self.settings.projects.keys().eq(listed) {
            true => self.clone(),
            false => View { settings: self.settings.restricted_to(listed).into(), ..self.clone() },
        }
    }
}

/// One caller's view, which stays as it is.
#[derive(Clone)]
pub struct ShardView(View);

impl ShardView {
    /// A session on it. With `other_shards`, its questions also reach the projects that it does not hold.
    pub fn service(&self, other_shards: Option<OtherShards>) -> Arc<dyn Service> {
        crate::service::session_on(View { other_shards, ..self.0.clone() })
    }
}
