//! Which projects a cluster has, which shard holds each, and who may read it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use symtrail_protocol::{Caller, IndexStatus, Query, Value};

use super::{Allowance, Shard, ShardView};
use crate::access::Denied;
use crate::engine::Engine;
use crate::error::Result;
use crate::projects::{Checkouts, ClosedFolder, Config, ProjectGrants, Settings};
use crate::view::View;

/// What the front's own config file adds to the settings of the shards.
#[derive(Clone, Debug, Default)]
pub struct SiteRules {
    groups: BTreeMap<String, Vec<String>>,
    default_projects: Vec<String>,
    grants: ProjectGrants,
    /// What a changed file grants, while it is not in force yet.
    pub pending: Option<ProjectGrants>,
}

impl SiteRules {
    /// The file's `readers` and `default_readers` can only close projects, and never open any.
    pub fn of(config: &Config) -> SiteRules {
        let (groups, default_projects) =
            (config.groups().unwrap_or_default(), config.default_projects().unwrap_or_default());
        SiteRules { groups, default_projects, grants: ProjectGrants::of(config), pending: None }
    }

    fn denied_to(&self, caller: &Caller, settings: &Settings) -> Denied {
        let grants = || [&self.grants].into_iter().chain(&self.pending).filter(|grants| grants.closes_any());
        let sources = settings.sources().map(|(source, _)| source).take_while(|_| grants().next().is_some());
        let is_denied = |source: &&String| {
            grants().any(|grants| grants.shuts_out(caller, source, settings.readers_of(source).is_some()))
        };
        sources.filter(is_denied).cloned().collect()
    }
}

/// The projects of all shards.
pub struct Directory {
    shards: Vec<Arc<Shard>>,
    rules: SiteRules,
    /// By what each shard denies to a caller.
    listings: Mutex<HashMap<Vec<Denied>, Arc<Listing>>>,
}

/// The projects that one caller may read. Shards are known by their place in the [`Directory`].
pub struct Listing {
    view: View,
    owners: HashMap<String, usize>,
    /// One for each shard.
    pub allowances: Vec<Allowance>,
    /// The projects whose name an earlier shard has too, each after its own shard. They are not searched.
    pub shadowed: Vec<(usize, String)>,
}

impl Directory {
    /// Of two shards that have a project of one name, the first answers for it.
    pub fn new(shards: Vec<Arc<Shard>>, rules: SiteRules) -> Directory {
        Directory { shards, rules, listings: Mutex::default() }
    }

    /// What `caller` may read.
    pub fn listing_for(&self, caller: &Caller) -> Arc<Listing> {
        let denied_by = |shard: &Arc<Shard>| {
            let mut denied = self.rules.denied_to(caller, &shard.view.settings);
            denied.extend(shard.view.settings.denied_to(caller, shard.pending.as_deref()));
            denied
        };
        let denied = Vec::from_iter(self.shards.iter().map(denied_by));
        self.listings.lock().entry(denied).or_insert_with_key(|denied| self.list(caller, denied).into()).clone()
    }

    /// The size of all shards together.
    pub fn index_status(&self) -> IndexStatus {
        let each = || self.shards.iter().map(|shard| &shard.status);
        IndexStatus {
            bytes: each().map(|it| it.bytes).sum(),
            segments: each().map(|it| it.segments).sum(),
            remotes: each().flat_map(|it| it.remotes.clone()).collect(),
        }
    }

    /// The folders of the sources that are `denied` by `readers` of their own, and their other checkouts, in path order.
    fn closed_folders(&self, denied: &[Denied]) -> Vec<ClosedFolder> {
        let mut closed = BTreeSet::new();
        for (Shard { view, pending, .. }, denied) in self.shards.iter().map(Arc::as_ref).zip(denied) {
            let grants = || [&self.rules.grants].into_iter().chain(&self.rules.pending).chain(pending.as_deref());
            let has_readers =
                |source: &String| grants().any(|it| it.tables.get(source).is_some_and(|it| it.readers.is_some()));
            let roots = view.settings.sources().filter(|(source, _)| has_readers(source));
            let all = roots
                .map(|(source, root)| ClosedFolder::unseen(source, root))
                .chain(view.settings.closed_folders.clone());
            closed.extend(all.filter(|folder| denied.contains(&folder.owner)));
        }
        if !closed.is_empty() {
            Checkouts::new(self.shards.iter().flat_map(|shard| &shard.view.settings.checkouts)).trace(&mut closed);
        }
        let mut closed = Vec::from_iter(closed);
        closed.sort_by(|a, b| a.path.cmp(&b.path));
        closed
    }

    fn list(&self, caller: &Caller, denied: &[Denied]) -> Listing {
        let (mut all, mut owners, mut shadowed) = (Settings::default(), HashMap::new(), Vec::new());
        let closed = self.closed_folders(denied);
        let (mut allowances, mut scan_errors, mut updating) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
        let (mut groups, mut defaults) =
            (Vec::from_iter(&self.rules.groups), Vec::from_iter(&self.rules.default_projects));
        let mut is_unrestricted = true;
        for (number, (shard, denied)) in self.shards.iter().zip(denied).enumerate() {
            let closed = overlapping(&closed, &shard.view.settings, denied);
            let view = shard.without(caller, denied.clone(), &closed);
            let (taken, own): (Vec<_>, Vec<_>) =
                view.settings.project_names().into_iter().partition(|it| owners.contains_key(it));
            shadowed.extend(taken.into_iter().map(|name| (number, name)));
            owners.extend(own.iter().map(|name| (name.clone(), number)));
            all.projects.extend(own.iter().map(|name| (name.clone(), view.settings.projects[name].clone())));
            all.revision_sources.extend(view.settings.revision_sources.clone());
            scan_errors.extend(BTreeMap::clone(&view.scan_errors));
            updating.extend(BTreeSet::clone(&view.updating));
            groups.extend(&shard.view.settings.groups);
            defaults.extend(&shard.view.settings.default_projects);
            is_unrestricted &= view.is_unrestricted();
            allowances.push(Allowance { projects: own, closed });
        }
        for (name, globs) in groups {
            all.groups.entry(name.clone()).or_default().extend(globs.iter().cloned());
        }
        all.default_projects = BTreeSet::from_iter(defaults).into_iter().cloned().collect();
        let view = View {
            scan_errors: scan_errors.into(),
            updating: updating.into(),
            published: Some(Arc::default()),
            may_read_disk: false,
            is_unrestricted,
            ..View::new(
                &Engine::new(Path::new("")),
                if is_unrestricted { all } else { all.without(&Denied::new()) },
                Default::default(),
            )
        };
        Listing { view, owners, allowances, shadowed }
    }
}

/// Those of `closed` that hold, or lie in, a folder of a source that is not `denied`. One path means one folder on all machines.
fn overlapping(closed: &[ClosedFolder], settings: &Settings, denied: &Denied) -> BTreeSet<ClosedFolder> {
    let from = |path: &Path| &closed[closed.partition_point(|folder| folder.path.as_path() < path)..];
    let mut found = BTreeSet::new();
    let sources = settings.sources().filter(|(source, _)| !closed.is_empty() && !denied.contains(*source));
    for root in sources.flat_map(|(source, _)| settings.folders_of(source)) {
        let root = root.as_path();
        let above =
            root.ancestors().flat_map(|above| from(above).iter().take_while(move |folder| folder.path == above));
        found.extend(above.chain(from(root).iter().take_while(|folder| folder.path.starts_with(root))).cloned());
    }
    found
}

impl Listing {
    /// It knows the projects and their groups, and holds none of their files.
    pub fn view(&self) -> ShardView {
        ShardView(self.view.clone())
    }

    /// Whether nothing is hidden from the caller.
    pub fn is_unrestricted(&self) -> bool {
        self.view.is_unrestricted()
    }

    /// The same with only the projects that these names, groups and globs stand for.
    pub fn restricted_to(&self, names: &[String]) -> Result<Listing> {
        let kept = self.view.settings.select(names)?;
        let is_kept = |name: &&String| kept.binary_search(name).is_ok();
        let narrow = |it: &Allowance| Allowance {
            projects: it.projects.iter().filter(is_kept).cloned().collect(),
            closed: it.closed.clone(),
        };
        Ok(Listing {
            view: self.view.with_only(&kept),
            owners: kept.iter().map(|name| (name.clone(), self.owners[name])).collect(),
            allowances: self.allowances.iter().map(narrow).collect(),
            shadowed: self.shadowed.clone(),
        })
    }

    /// The shard that holds a project.
    pub fn shard_of(&self, project: &str) -> Result<usize> {
        self.view.settings.project(project).map(|_| self.owners[project])
    }

    /// The projects that these names, groups and globs stand for. No names mean all.
    pub fn select(&self, names: &[String]) -> Result<Vec<String>> {
        self.view.settings.select(names)
    }

    /// Those of `projects` that the query's `project:` terms do not rule out.
    pub fn admitted(&self, query: &Query, projects: Vec<String>) -> Result<Vec<String>> {
        if query.names_a_project() { self.view.settings.projects_admitted(query, projects) } else { Ok(projects) }
    }

    /// The query with each `project:` term spelled out in the projects of one shard, which knows of no others.
    pub fn query_for(&self, shard: usize, query: &Query) -> Result<Query> {
        let all = |parts: &[Query]| parts.iter().map(|part| self.query_for(shard, part)).collect::<Result<Vec<_>>>();
        Ok(match query {
            Query::And(parts) => Query::And(all(parts)?),
            Query::Or(parts) => Query::Or(all(parts)?),
            Query::Not(inner) => Query::Not(self.query_for(shard, inner)?.into()),
            Query::Preferred(inner, weight) => Query::Preferred(self.query_for(shard, inner)?.into(), *weight),
            Query::Project(_) => match self.admitted(query, self.allowances[shard].projects.clone())? {
                // No project's name is empty.
                names if names.is_empty() => Query::Project(Value::Regex("^$".to_owned())),
                names => Query::Project(Value::Quoted(names.join(","))),
            },
            other => other.clone(),
        })
    }
}
