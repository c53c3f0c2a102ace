//! Lays an editor's buffers over a view, in a transaction that writes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use parking_lot::Mutex;
use symtrail_index::{BlockCache, Change, Record, Snapshot, Transaction};
use symtrail_protocol::{Location, UnsavedFile};

use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::metadata::IndexMetadata;
use crate::paths::split_path;
use crate::project_settings::FileRules;
use crate::source::{FileDecoder, Loaded};
use crate::view::{MemoryCache, View};

/// What a process keeps of its work on buffers. An editor asks many things between two edits.
#[derive(Default)]
pub struct Overlays {
    /// The last snapshot with buffers, and a digest of what it was made from.
    last: Mutex<Option<(blake3::Hash, Arc<Snapshot>)>>,
    cache: Arc<MemoryCache>,
}

impl View {
    /// The same view with `files` in place of what `projects` have at their paths. A project that has no index yet gets
    /// just those.
    pub(crate) fn with_unsaved(
        mut self,
        files: &Arc<[UnsavedFile]>,
        projects: &[String],
        kept: &Overlays,
    ) -> Result<View> {
        let (mut edited, mut hasher) = (BTreeMap::<String, Vec<_>>::new(), blake3::Hasher::new());
        let mut add = |part: &[u8]| _ = hasher.update(&part.len().to_le_bytes()).update(part);
        for UnsavedFile { path, text } in files.iter() {
            let Some(location) = self.settings.locate_file(Path::new(path), projects) else { continue };
            if self.takes_other_text(&location, Path::new(path), text)? {
                [location.project.as_bytes(), &location.path, text.as_bytes()].into_iter().for_each(&mut add);
                edited.entry(location.project).or_default().push((location.path, text));
            }
        }
        (self.unsaved, self.unsaved_cache) = (files.clone(), (!files.is_empty()).then(|| kept.cache.clone()));
        if edited.is_empty() {
            return Ok(self);
        }
        for name in projects {
            add(name.as_bytes());
            add(self.snapshot.project(name).map_or("", |it| it.catalogue_version()).as_bytes());
        }

        let (digest, mut last) = (hasher.finalize(), kept.last.lock());
        if last.as_ref().is_none_or(|(known, _)| *known != digest) {
            let mut transaction = Transaction::in_memory(Snapshot::clone(&self.snapshot));
            edited.iter().try_for_each(|(project, files)| self.lay_over(project, files, &mut transaction))?;
            *last = Some((digest, transaction.commit()?.into()));
        }
        let unindexed = BTreeSet::from_iter(edited.into_keys().filter(|name| !self.is_indexed(name)));
        self.updating = (&unindexed | &self.updating).into();
        last.iter().for_each(|(_, snapshot)| self.snapshot = snapshot.clone());
        Ok(self)
    }

    /// Whether the project has a file there with other text, or would take a new one.
    fn takes_other_text(&self, Location { project, path }: &Location, on_disk: &Path, text: &str) -> Result<bool> {
        let Some(indexed) = self.indexed(project)? else { return Ok(true) };
        let Some((_, entry)) = indexed.catalogue.find(path)? else {
            return Ok(!on_disk.exists() && indexed.catalogue.find(split_path(path).0)?.is_some());
        };
        let Some(id) = entry.record.content else { return Ok(FileInfo::of(&entry.record).kind.is_file()) };
        let stored = self.snapshot.content(id)?;
        Ok(stored.bytes() != text.len() || stored.text(&mut BlockCache::default())? != text.as_bytes())
    }

    fn lay_over(&self, name: &str, files: &[(Vec<u8>, &Arc<str>)], transaction: &mut Transaction) -> Result<()> {
        let project = self.settings.project(name)?;
        let (rules, tree) = (FileRules::new(&project.options)?, project.tree());
        let mut changes = transaction.add_segment(files, 0, |(path, text), worker| {
            let decoder = FileDecoder { path, rules: &rules, encoding: UTF_8 };
            let record = Record { size: text.len() as u64, ..Record::default() };
            Loaded { decoder, bytes: Ok(text.as_bytes()), is_built: tree.is_built(path) }.store(record, b"", worker)
        })?;
        let is_new = !self.is_indexed(name);
        if is_new {
            let record = Some(Record { attributes: FileInfo::new(EntryKind::Folder).bits(), ..Record::default() });
            let above =
                |path| std::iter::successors(Some(path), |it: &&[u8]| (!it.is_empty()).then(|| split_path(it).0));
            let folders = BTreeSet::from_iter(files.iter().flat_map(|(path, _)| above(&path[..]).skip(1)));
            changes.extend(folders.into_iter().map(|path| Change { path: path.to_vec(), detail: Vec::new(), record }));
            transaction.retain_projects(|other| other != name);
        }
        transaction.change_project(name, &changes)?;
        if is_new {
            transaction.annotate(name, &IndexMetadata::new(project));
        }
        Ok(())
    }
}
