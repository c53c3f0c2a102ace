//! Who may read which project. This is the one place that enforces it: a caller gets a [`View`] from which the other
//! projects are absent, so no question can reach or name them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::{ProjectGrants, Settings, View};

/// Marks a team among `readers`.
pub const TEAM_MARK: char = '@';

pub(crate) type Hidden = BTreeSet<String>;

/// Whom a server answers. The default is nobody in particular.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller {
    pub user: Option<String>,
    pub teams: Vec<String>,
}

impl Caller {
    fn is_among(&self, readers: &[String]) -> bool {
        readers.iter().any(|reader| match reader.strip_prefix(TEAM_MARK) {
            Some(team) => self.teams.iter().any(|own| own == team),
            None => self.user.as_ref() == Some(reader),
        })
    }
}

impl Settings {
    /// Who may read a project through a server. `None` is whoever the server lets in.
    pub fn readers_of(&self, project: &str) -> Option<&[String]> {
        self.readers.get(self.source_name(project)).map(Vec::as_slice)
    }

    /// The sources that the caller may not read, by these settings or by the `pending` grants of a changed config file.
    pub(crate) fn hidden_from(&self, caller: &Caller, pending: Option<&ProjectGrants>) -> Hidden {
        let tables = pending.iter().flat_map(|pending| &pending.tables);
        let lists = self.readers.iter().chain(tables.filter_map(|(name, table)| Some((name, table.readers.as_ref()?))));
        let denied = lists.filter(|(_, readers)| !caller.is_among(readers)).map(|(source, _)| source);
        let dropped = pending.iter().flat_map(|it| self.sources().filter(|(source, root)| it.drops(source, root)));
        denied.chain(dropped.map(|(source, _)| source)).cloned().collect()
    }

    fn without(&self, hidden: &BTreeSet<String>) -> Settings {
        let mut shown = self.clone();
        shown.projects.retain(|name, _| !hidden.contains(self.source_name(name)));
        shown.revision_sources.retain(|source, _| !hidden.contains(source));
        shown.readers.retain(|source, _| !hidden.contains(source));
        shown.source_roots.clear();
        // A group's name can tell of a project too.
        let has_members = |group: &String| shown.select(&[group]).is_ok_and(|members| !members.is_empty());
        shown.groups = self.groups.clone().into_iter().filter(|(group, _)| has_members(group)).collect();
        let defaults = self.default_projects.iter().filter(|name| shown.select(&[name]).is_ok());
        shown.default_projects = defaults.cloned().collect();
        shown
    }
}

impl View {
    pub(crate) fn without(&self, hidden: &BTreeSet<String>) -> View {
        let settings = self.settings.without(hidden);
        let (mut obstacles, mut updating) = ((*self.obstacles).clone(), (*self.updating).clone());
        obstacles.retain(|name, _| settings.projects.contains_key(name));
        // The cause may quote a path on the server, even one of a closed project.
        obstacles.values_mut().for_each(|cause| *cause = "it cannot be read now".to_owned());
        updating.retain(|name| settings.projects.contains_key(name));
        View {
            settings: Arc::new(settings),
            obstacles: Arc::new(obstacles),
            updating: Arc::new(updating),
            is_unrestricted: false,
            ..self.clone()
        }
    }

    /// If not, figures about the whole index would tell of projects that the caller may not read.
    pub fn is_unrestricted(&self) -> bool {
        self.is_unrestricted
    }
}
