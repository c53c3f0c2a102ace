//! The work trees that a query adds by itself. Nobody asked for them to be served, or to be kept.

use std::path::Path;

use symtrail_protocol::Options;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::projects::{Settings, Source};
use crate::source::is_work_tree;

impl Engine {
    /// Adds a tree for the sake of a query. Where the index cannot be written, it is added to `settings` alone.
    pub fn adopt(&self, tree: &Path, settings: &mut Settings) -> Result<String> {
        match self.store.edit_settings(|stored: &mut Settings| stored.adopt(tree).map(|name| (name, stored.clone()))) {
            Ok((name, stored)) => {
                *settings = stored;
                Ok(name)
            }
            Err(Error::Index(symtrail_index::Error::Io { .. })) => settings.adopt(tree),
            Err(error) => Err(error),
        }
    }
}

impl Settings {
    fn adopt(&mut self, tree: &Path) -> Result<String> {
        let was_given = self.sources().any(|(name, root)| root == tree && !self.adopted.contains(name));
        let had_checkout = self.projects.values().any(|project| project.root == tree && project.pin.is_none());
        let name = self.add_folder(&Source::unnamed(tree.to_owned()), &Options::default())?;
        // Of a source that was given with `--rev`, only the checkout is new. Its revisions have names of their own.
        if !(was_given && had_checkout) {
            self.adopted.insert(name.clone());
            self.adopted_folders.extend((!is_work_tree(tree)).then(|| name.clone()));
        }
        Ok(name)
    }

    /// Whether a query added this project by itself, and nobody has named it since.
    pub fn is_adopted(&self, project: &str) -> bool {
        self.adopted.contains(project)
    }

    /// Returns their names. A query in such a tree adds it again if it comes back.
    pub(super) fn drop_deleted_work_trees(&mut self) -> Vec<String> {
        let is_there =
            |name, root: &Path| if self.adopted_folders.contains(name) { root.is_dir() } else { is_work_tree(root) };
        let is_deleted =
            |name: &String| self.projects.get_key_value(name).is_none_or(|(name, it)| !is_there(name, &it.root));
        let deleted: Vec<String> = self.adopted.extract_if(.., is_deleted).collect();
        self.projects.retain(|name, _| !deleted.contains(name));
        self.adopted_folders.retain(|name| self.adopted.contains(name));
        deleted
    }
}
