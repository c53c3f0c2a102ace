//! Rules files out for a program that searches their bytes on disk.
//!
//! The index holds decoded text, and not every file. So it vouches only for a file whose terms are those of its bytes,
//! and lists everything else.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};

use encoding_rs::{Encoding, UTF_8};
use symtrail_index::{Entry, EntryPosition};
use symtrail_platform::relative_bytes;
use symtrail_protocol::{ByteLookup, Location, Shortlist};
use symtrail_query::{Contexts, Pattern};

use super::ordered::for_each_ordered;
use super::probe::{Finder, Probe};
use super::reader::{Stretch, TextReader};
use crate::candidates::Candidates;
use crate::decode::{has_cr_line_ends, is_verbatim};
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::indexed_file::File;
use crate::project_settings::FileRules;
use crate::view::{Indexed, View};

/// A list pays if it is this short, or holds no more than one entry in so many.
const SHORT: (usize, usize) = (1000, 2);

impl View {
    pub fn shortlist(&self, Location { project, path }: &Location, lookup: &ByteLookup) -> Result<Shortlist> {
        let settings = self.settings.project(project)?;
        let (tree, rules) = (settings.tree(), FileRules::new(&settings.options)?);
        let indexed =
            self.indexed(project)?.filter(|_| !self.scan_errors.contains_key(project) && !tree.is_built(path));
        let (Some(indexed), Ok(pattern)) = (indexed, Pattern::new(&lookup.patterns, lookup.options)) else {
            return Ok(Shortlist::Everything);
        };
        let folder = if path.is_empty() { Vec::new() } else { [path, &b"/"[..]].concat() };
        if indexed.catalogue.find(&folder)?.is_none() {
            return Ok(Shortlist::Everything);
        }
        let positions =
            if path.is_empty() { indexed.catalogue.positions() } else { indexed.catalogue.subtree(&folder)? };
        let most = SHORT.0.max(positions.len() / SHORT.1);
        let is_utf8 = pattern.is_utf8();
        let Some(mut paths) = self.paths_that_may_match(&indexed, positions, pattern, lookup)? else {
            return Ok(Shortlist::Everything);
        };

        // The catalogue has no entry for the index's own folder, and a build folder's entries are under another name.
        let on_disk = dunce::canonicalize(self.engine.folder()).ok();
        let elsewhere = on_disk.as_deref().into_iter().chain(tree.build_folder());
        paths.extend(elsewhere.filter_map(|it| relative_bytes(tree.root, it)));
        paths.extend(
            self.paths_beyond(
                &indexed,
                Beyond { rules: &rules, links: lookup.follows_links, invalid_bytes: !is_utf8 },
            )?,
        );
        let below = Vec::from_iter(paths.iter().filter_map(|path| Some(path.strip_prefix(&folder[..])?.to_vec())));
        Ok(if below.len() > most { Shortlist::Everything } else { Shortlist::Paths(below) })
    }

    /// The files at `positions` that the index does not rule out. `None` if that seems to be most of them.
    fn paths_that_may_match<'a>(
        &'a self,
        indexed: &'a Indexed<'a>,
        positions: Range<EntryPosition>,
        pattern: Pattern,
        lookup: &ByteLookup,
    ) -> Result<Option<Vec<Vec<u8>>>> {
        let candidates = Candidates::find(self, &[*indexed], &pattern.plan(), lookup.options.multiline)?;
        let admitted = candidates.files(indexed)?;
        let is_wide = admitted.count_ones(..) > SHORT.0.max(positions.len() / 2);
        let within = admitted.ones().filter(|it| positions.contains(it));
        let files = within.filter_map(|it| Some(File::at(indexed, it).transpose()?.map(|file| (file, ()))));

        // Small files share a block, so most candidates have no match. The stored text shows that sooner than the disk.
        let pattern = if lookup.ends_lines_at_cr { pattern.without_anchors()? } else { pattern };
        let finder = Finder { pattern: &pattern, contexts: Contexts::ANY, reference: None };
        let work = |file: &File<'a>, (): &(), reader: &mut TextReader<'a>| {
            let File { entry, info, .. } = file;
            let content = entry.record.content.map(|id| self.snapshot.content(id)).transpose()?;
            // Across lines, `--multiline-dotall` changes what a pattern means.
            let may_match = lookup.options.multiline || !content.as_ref().is_some_and(is_verbatim) || {
                let probe = Probe::Text { finder, admitted: candidates.blocks(file), on: None };
                let find = |stretch: &Stretch| {
                    probe.find_in(stretch, info.language, &self.cancel, |_, _| ControlFlow::Break(()))
                };
                reader.for_each_stretch(file, std::slice::from_ref(&probe), find)?.is_break()
            };
            Ok(Some(may_match.then(|| entry.path.to_vec())))
        };
        let (mut paths, mut seen) = (Vec::new(), 0);
        let flow = for_each_ordered(&mut TextReader::new(self, &self.cancel), files, work, |path, _| {
            paths.extend(path);
            seen += 1;
            let is_in_vain = is_wide && seen > SHORT.0 && paths.len() > seen * 3 / 4;
            Ok(if is_in_vain { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(flow.is_continue().then_some(paths))
    }

    /// The paths in which a match may be, whatever terms the index has. Some may be gone.
    ///
    /// Finding those of the catalogue's base takes longer than the rest of a search, so they are kept while it stays.
    fn paths_beyond(&self, indexed: &Indexed, beyond: Beyond) -> Result<Vec<Vec<u8>>> {
        let (base, cache) = (indexed.catalogue.base(), self.engine.cache(indexed.name));
        let key = blake3::hash(format!("beyond the index {} {}", beyond.links, beyond.invalid_bytes).as_bytes()).into();
        let version =
            format!("{} {:?}", indexed.state.base_version(), self.settings.project(indexed.name)?.options.encoding);
        let kept = cache.get(&key).and_then(|bytes| postcard::from_bytes::<(String, Vec<Vec<u8>>)>(&bytes).ok());
        let mut paths = Vec::new();
        match kept.filter(|(kept_version, _)| *kept_version == version) {
            Some((_, kept)) => paths = kept,
            None => {
                base.entries(base.positions()).try_for_each(|entry| self.add_if_beyond(&entry?, beyond, &mut paths))?;
                if base.positions().len() > SHORT.0 {
                    postcard::to_stdvec(&(version, &paths)).into_iter().for_each(|bytes| cache.put(&key, &bytes));
                }
            }
        }
        let edits = indexed.catalogue.delta_edits()?;
        let edited = HashSet::<&[u8]>::from_iter(edits.iter().map(|(path, _)| *path));
        paths.retain(|path| !edited.contains(&path[..]));
        let mut newer = edits.into_iter().filter_map(|(_, entry)| entry);
        newer.try_for_each(|entry| self.add_if_beyond(&entry, beyond, &mut paths))?;
        Ok(paths)
    }

    fn add_if_beyond(
        &self,
        &Entry { path, detail, record }: &Entry,
        beyond: Beyond,
        paths: &mut Vec<Vec<u8>>,
    ) -> Result<()> {
        let (info, rules) = (FileInfo::of(&record), beyond.rules);
        let is_beyond = match info.kind {
            EntryKind::Text => {
                let may_be_recoded = !detail.is_empty() || rules.sets_encodings();
                // A CR that ends our lines ends none of ripgrep's, so a match may span blocks. A content of the base whose
                // entry has been replaced may be gone.
                let content =
                    record.content.and_then(|id| self.snapshot.content(id).ok()).filter(|it| it.blocks().len() > 1);
                (info.has_invalid_bytes && beyond.invalid_bytes)
                    || (may_be_recoded && rules.encoding(path, Encoding::for_label(detail)) != UTF_8)
                    || content.map_or(Ok(false), |it| has_cr_line_ends(&it))?
            }
            EntryKind::Binary => !info.has_early_nul,
            EntryKind::Folder => record.has_read_error,
            EntryKind::Link => beyond.links,
            EntryKind::Special => false,
            EntryKind::Unread | EntryKind::Excluded | EntryKind::Ignored => true,
        };
        paths.extend(is_beyond.then(|| path.to_vec()));
        paths.extend(info.has_git.then(|| [path, b".git"].concat()));
        Ok(())
    }
}

/// What counts as beyond the index for one search.
#[derive(Clone, Copy)]
struct Beyond<'a> {
    rules: &'a FileRules,
    links: bool,
    invalid_bytes: bool,
}
