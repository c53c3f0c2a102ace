//! Who may read which project. This is the one place that enforces it: a caller gets a [`View`] from which the other
//! projects, and their folders within wider ones, are absent. So no question can reach or name them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use symtrail_platform::relative_bytes;
use symtrail_protocol::Caller;

use crate::error::Result;
use crate::project_settings::ProjectSettings;
use crate::projects::{ClosedFolder, Mirror, ProjectGrants, Settings, table_opens};
use crate::view::{View, Withheld};

/// The sources whose files a caller may not read.
pub(crate) type Denied = BTreeSet<String>;

/// What is left of one view, under one set of pending grants, for each kind of caller that has asked.
#[derive(Default)]
pub(crate) struct RestrictedViews {
    whole: Weak<View>,
    pending: Option<Arc<ProjectGrants>>,
    views: HashMap<(Denied, BTreeSet<ClosedFolder>), Arc<View>>,
}

impl RestrictedViews {
    /// `elsewhere` are closed folders that the view's own settings may not know of, as those of another shard.
    pub fn of(
        &mut self,
        view: &Arc<View>,
        denied: Denied,
        elsewhere: &BTreeSet<ClosedFolder>,
        pending: Option<Arc<ProjectGrants>>,
    ) -> Arc<View> {
        if denied.is_empty() && elsewhere.is_empty() {
            return view.clone();
        }
        if self.whole.as_ptr() != Arc::as_ptr(view) || self.pending != pending {
            *self = RestrictedViews { whole: Arc::downgrade(view), pending: pending.clone(), views: HashMap::new() };
        }
        let restrict = |(denied, _): &(Denied, _)| Arc::new(view.without(denied, elsewhere, pending.as_deref()));
        self.views.entry((denied, elsewhere.clone())).or_insert_with_key(restrict).clone()
    }
}

impl Settings {
    /// Who may read a project through a server. `None` is whoever the server lets in.
    pub fn readers_of(&self, project: &str) -> Option<&[String]> {
        self.readers.get(self.source_name(project)).or(self.default_readers.as_ref()).map(Vec::as_slice)
    }

    /// The sources that the caller may not read, by these settings or by the `pending` grants of a changed config file.
    pub(crate) fn denied_to(&self, caller: &Caller, pending: Option<&ProjectGrants>) -> Denied {
        let tables = pending.iter().flat_map(|pending| &pending.tables);
        let lists = self.readers.iter().chain(tables.filter_map(|(name, table)| Some((name, table.readers.as_ref()?))));
        let denied = lists.filter(|(_, readers)| !caller.is_among(readers)).map(|(source, _)| source);
        let dropped = pending.iter().flat_map(|it| self.sources().filter(|(source, root)| it.drops(source, root)));
        let is_shut_out = |readers: Option<&[String]>| readers.is_some_and(|readers| !caller.is_among(readers));
        let by_default =
            self.sources().take_while(|_| self.default_readers.is_some() || pending.is_some()).filter(|(source, _)| {
                let remote = self.mirror_of(source).and_then(Mirror::remote);
                is_shut_out(self.readers_of(source))
                    || is_shut_out(pending.and_then(|it| it.readers_without_table(source, remote)))
            });
        denied.chain(dropped.chain(by_default).map(|(source, _)| source)).cloned().collect()
    }

    pub(crate) fn without(&self, hidden: &BTreeSet<String>) -> Settings {
        let mut shown = self.clone();
        shown.projects.retain(|name, _| !hidden.contains(self.source_name(name)));
        shown.revision_sources.retain(|source, _| !hidden.contains(source));
        shown.readers.retain(|source, _| !hidden.contains(source));
        shown.closed_folders.retain(|folder| !hidden.contains(&folder.owner));
        shown.source_roots.clear();
        shown.listings.clear();
        shown.checkouts.clear();
        // An error may quote a path on the server.
        let errors = shown.revision_sources.values_mut().filter_map(|source| source.mirror.as_mut()?.error.as_mut());
        errors.for_each(|cause| *cause = "the server's log says why".to_owned());
        // A group's name can tell of a project too.
        let has_members = |group: &String| shown.select(&[group]).is_ok_and(|members| !members.is_empty());
        shown.groups = self.groups.clone().into_iter().filter(|(group, _)| has_members(group)).collect();
        let defaults = self.default_projects.iter().filter(|name| shown.select(&[name]).is_ok());
        shown.default_projects = defaults.cloned().collect();
        shown
    }
}

impl View {
    /// The view of a caller who may not read the `denied` sources.
    fn without(&self, denied: &Denied, elsewhere: &BTreeSet<ClosedFolder>, pending: Option<&ProjectGrants>) -> View {
        let mut closed = self.settings.closed_folders.clone();
        closed.extend(pending.into_iter().flat_map(ProjectGrants::closed_folders));
        closed.retain(|folder| denied.contains(&folder.owner));
        closed.extend(elsewhere.iter().cloned());
        let closed = Arc::new(closed);

        let (mut hidden, mut withheld) = (denied.clone(), BTreeMap::new());
        for (name, project) in &self.settings.projects {
            let source = self.settings.source_name(name);
            if denied.contains(source) {
                continue;
            }
            let still_opens = |folder: &&ClosedFolder| {
                let table = |grants: &ProjectGrants| {
                    grants.tables.get(source).is_some_and(|it| table_opens(it.folder.as_deref(), &it.opens, folder))
                };
                self.settings.opens(source, folder) && pending.is_none_or(table)
            };
            let (opened, applying): (Vec<_>, Vec<_>) = closed.iter().partition(still_opens);
            let opened = opened.into_iter().map(|folder| folder.owner.clone()).collect();
            // What cannot be worked out is not shown.
            match self.withheld_of(name, project, &applying) {
                Ok(Some(part)) => {
                    drop(withheld.insert(name.clone(), Withheld { closed: closed.clone(), opened, ..part }))
                }
                Ok(None) | Err(_) => drop(hidden.insert(source.to_owned())),
            }
        }

        let settings = self.settings.without(&hidden);
        let (mut scan_errors, mut updating) = ((*self.scan_errors).clone(), (*self.updating).clone());
        scan_errors.retain(|name, _| settings.projects.contains_key(name));
        // The cause may quote a path on the server, even one of a closed project.
        scan_errors.values_mut().for_each(|cause| *cause = "it cannot be read now".to_owned());
        updating.retain(|name| settings.projects.contains_key(name));
        View {
            settings: Arc::new(settings),
            scan_errors: Arc::new(scan_errors),
            updating: Arc::new(updating),
            withheld: Arc::new(withheld),
            is_unrestricted: false,
            ..self.clone()
        }
    }

    /// `None` if the whole project lies in one of the `closed` folders.
    fn withheld_of(&self, name: &str, project: &ProjectSettings, closed: &[&ClosedFolder]) -> Result<Option<Withheld>> {
        let tree = project.tree();
        let mut folders = self.untraced.get(name).cloned().unwrap_or_default();
        for ClosedFolder { path, .. } in closed {
            if project.root.starts_with(path) {
                return Ok(None);
            }
            // A build folder in the tree has its sources under `gen/`, and its other files in place.
            folders.extend(relative_bytes(&project.root, path).into_iter().chain(tree.project_path(path)));
            let holds_build = tree.build_folder().is_some_and(|build| build.starts_with(path));
            folders.extend(tree.build_name().filter(|_| holds_build).map(<[u8]>::to_vec));
        }
        folders.sort();
        folders.dedup();
        let mut positions = Vec::new();
        if let Some(indexed) = self.indexed(name)? {
            for folder in &folders {
                positions.push(indexed.catalogue.subtree(&[folder, &b"/"[..]].concat())?);
                // A folder that the project excludes has an entry like a file's.
                positions.extend(indexed.catalogue.find(folder)?.map(|(position, _)| position..position + 1));
            }
        }
        Ok(Some(Withheld { folders, positions, ..Withheld::default() }))
    }
}
