//! Rules files out for a program that searches their bytes on disk.
//!
//! The index holds decoded text, and not every file. So it vouches only for a file whose terms are those of its bytes,
//! and lists everything else.

use std::collections::BTreeSet;

use encoding_rs::{Encoding, UTF_8};
use symtrail_index::Entry;
use symtrail_platform::relative_bytes;
use symtrail_protocol::{ByteLookup, Location, Shortlist};
use symtrail_query::file_plan;

use crate::candidates::Candidates;
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::project_settings::FileRules;
use crate::view::{Indexed, View};

/// A list pays if it is this short, or holds no more than one entry in so many.
const SHORT: (usize, usize) = (1000, 3);

impl View {
    pub fn shortlist(&self, Location { project, path }: &Location, lookup: &ByteLookup) -> Result<Shortlist> {
        let settings = self.settings.project(project)?;
        let (tree, rules) = (settings.tree(), FileRules::new(&settings.options)?);
        let indexed =
            self.indexed(project)?.filter(|_| !self.scan_errors.contains_key(project) && !tree.is_built(path));
        let (Some(indexed), Ok((plan, is_utf8))) = (indexed, file_plan(&lookup.patterns, lookup.options)) else {
            return Ok(Shortlist::Everything);
        };
        let folder = if path.is_empty() { Vec::new() } else { [path, &b"/"[..]].concat() };
        if indexed.catalogue.find(&folder)?.is_none() {
            return Ok(Shortlist::Everything);
        }
        let positions =
            if path.is_empty() { indexed.catalogue.positions() } else { indexed.catalogue.subtree(&folder)? };
        // A CR that ends our lines ends none of ripgrep's, so the terms of a match may be anywhere in a file.
        let candidates = Candidates::find(self, &[indexed], &plan, true)?.files(&indexed)?;

        // The catalogue has no entry for the index's own folder, and a build folder's entries are under another name.
        let on_disk = dunce::canonicalize(self.engine.folder()).ok();
        let elsewhere = on_disk.as_deref().into_iter().chain(tree.build_folder());
        let mut paths = Vec::from_iter(elsewhere.filter_map(|it| relative_bytes(tree.root, it)));
        let most = SHORT.0.max(positions.len() / SHORT.1);
        if candidates.count_ones(..) > most.max(indexed.catalogue.positions().len() / SHORT.1) {
            return Ok(Shortlist::Everything);
        }
        for position in candidates.ones().filter(|it| positions.contains(it)) {
            paths.extend(indexed.catalogue.entry(position)?.map(|entry| entry.path.to_vec()));
        }
        for path in self.unusual_paths(&indexed, &rules)?.into_iter().filter(|it| it.starts_with(&folder)) {
            let Some((_, entry)) = indexed.catalogue.find(&path)? else { continue };
            paths.extend(FileInfo::of(&entry.record).has_git.then(|| [&path, &b".git"[..]].concat()));
            paths.extend(is_beyond_index(&entry, &rules, lookup.follows_links, !is_utf8).then_some(path));
        }
        let below = Vec::from_iter(paths.iter().filter_map(|path| Some(path.strip_prefix(&folder[..])?.to_vec())));
        Ok(if below.len() > most { Shortlist::Everything } else { Shortlist::Paths(below) })
    }

    /// Some paths that include each entry which may be [beyond the index](is_beyond_index), or has a `.git`.
    ///
    /// Finding them takes longer than the rest of a search, so the list is kept while the catalogue's base stays.
    fn unusual_paths(&self, indexed: &Indexed, rules: &FileRules) -> Result<BTreeSet<Vec<u8>>> {
        let (catalogue, cache, key) =
            (indexed.catalogue, self.engine.cache(indexed.name), blake3::hash(b"unusual paths").into());
        let version =
            format!("{} {:?}", indexed.state.base_version(), self.settings.project(indexed.name)?.options.encoding);
        let mut paths = BTreeSet::from_iter(catalogue.delta_edits()?.into_iter().map(|(path, _)| path.to_vec()));
        let kept = cache.get(&key).and_then(|bytes| postcard::from_bytes::<(String, Vec<Vec<u8>>)>(&bytes).ok());
        if let Some((_, kept)) = kept.filter(|(kept_version, _)| *kept_version == version) {
            paths.extend(kept);
            return Ok(paths);
        }
        for entry in catalogue.entries(catalogue.positions()) {
            let entry = entry?;
            let is_unusual = FileInfo::of(&entry.record).has_git || is_beyond_index(&entry, rules, true, true);
            paths.extend(is_unusual.then(|| entry.path.to_vec()));
        }
        if catalogue.positions().len() > SHORT.0 && self.withheld.is_empty() {
            postcard::to_stdvec(&(version, &paths)).into_iter().for_each(|bytes| cache.put(&key, &bytes));
        }
        Ok(paths)
    }
}

/// Whether a match may be at or below an entry, whatever terms the index has for it.
fn is_beyond_index(entry: &Entry, rules: &FileRules, follows_links: bool, seeks_invalid_bytes: bool) -> bool {
    let info = FileInfo::of(&entry.record);
    match info.kind {
        EntryKind::Text => {
            let may_be_recoded = !entry.detail.is_empty() || rules.sets_encodings();
            (info.has_invalid_bytes && seeks_invalid_bytes)
                || (may_be_recoded && rules.encoding(entry.path, Encoding::for_label(entry.detail)) != UTF_8)
        }
        EntryKind::Binary => !info.has_early_nul,
        EntryKind::Folder => entry.record.has_read_error,
        EntryKind::Link => follows_links,
        EntryKind::Special => false,
        EntryKind::Unread | EntryKind::Excluded | EntryKind::Ignored => true,
    }
}
