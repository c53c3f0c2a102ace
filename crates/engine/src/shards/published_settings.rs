//! The settings that a publisher sends, which also list its git checkouts.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::projects::{Checkout, Settings};
use crate::view::View;

impl View {
    /// Its settings, with the checkouts that there are now added. Those are stored too.
    pub(super) fn settings_with_checkouts(&self) -> Result<Settings> {
        let found = self.checkouts()?;
        let stored = self.engine.store.edit_settings(|stored: &mut Settings| -> Result<_> {
            stored.add_checkouts(&found);
            Ok(stored.checkouts.clone())
        });
        let mut settings = Settings { checkouts: stored?, ..Settings::clone(&self.settings) };
        settings.add_checkouts(&found);
        Ok(settings)
    }

    fn checkouts(&self) -> Result<Vec<Checkout>> {
        let roots = self.settings.all_folders();
        let mut tops = BTreeSet::from_iter(roots.iter().flat_map(|root| root.ancestors()).map(Path::to_owned));
        for (name, project) in self.settings.projects.iter().filter(|(_, project)| project.pin.is_none()) {
            let Some(indexed) = self.indexed(name)? else { continue };
            for position in indexed.catalogue.positions() {
                let info = indexed.catalogue.record(position)?.as_ref().map(FileInfo::of);
                if info.is_some_and(|info| info.kind == EntryKind::Folder && info.has_git)
                    && let Some(entry) = indexed.catalogue.entry(position)?
                {
                    tops.insert(project.tree().disk_path(entry.path.strip_suffix(b"/").unwrap_or(entry.path)));
                }
            }
        }
        Ok(tops.into_iter().filter_map(Checkout::at).collect())
    }
}
