//! A project's files and folders, in path order.
//!
//! A catalogue is a base layer and a delta of what changed since, so an edit writes little. A folder's path
//! ends in `/` and the root's is empty, so what lies below a folder follows it without a gap.

mod layer;
mod sharing;
mod update;

use std::ops::Range;

use zerocopy::little_endian::U32;

pub(crate) use sharing::{layer_entries, write_on_nearest, write_with_records};
pub use update::{Change, Edit};

use self::layer::{BY_ANALYSIS, BY_CONTENT, CatalogueLayer, HIDDEN, NOTED, POSITIONS};
use crate::table::{Checked, Table, partition_point};
use crate::{BitSet, Id, Result};

/// An entry's place in path order, within one snapshot. The position of a removed or replaced entry holds nothing.
pub type EntryPosition = usize;

/// What the catalogue knows of one file or folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// A digest of the file's metadata, by which the caller detects a change.
    pub stamp: u64,
    /// The file's size in bytes.
    pub size: u64,
    /// When it was last modified, in seconds since 1970.
    pub modified: i64,
    /// Its stored text, if it is a text file.
    pub content: Option<Id>,
    /// The analysis of that text.
    pub analysis: Option<Id>,
    /// Flags that the caller defines.
    pub attributes: u32,
    /// Whether it could not be read in full. [`Catalogue::with_read_errors`] lists such entries without a scan.
    pub has_read_error: bool,
}

/// A path with its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Relative to the project's root. A folder's ends in `/`.
    pub path: &'a [u8],
    /// Bytes that the caller defines, such as a link's target or an error message.
    pub detail: &'a [u8],
    /// The fixed-size part of the entry.
    pub record: Record,
}

/// A project's entries, read in place from its base layer and delta.
#[derive(Clone, Copy)]
pub struct Catalogue<'a> {
    base: CatalogueLayer<'a>,
    delta: Option<CatalogueLayer<'a>>,
    positions: &'a [U32],
    hidden: &'a [U32],
    withheld: &'a [Range<EntryPosition>],
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(base: &'a Table, delta: Option<&'a Table>) -> Checked<Catalogue<'a>> {
        let delta = delta.map(CatalogueLayer);
        let numbers = |section| delta.map_or(Ok(&[][..]), |delta| delta.numbers(section));
        let (positions, hidden) = (numbers(POSITIONS)?, numbers(HIDDEN)?);
        Ok(Catalogue { base: CatalogueLayer(base), delta, positions, hidden, withheld: &[] })
    }

    /// The same catalogue, in which these positions hold nothing and no lookup leads to them.
    pub fn without(self, withheld: &'a [Range<EntryPosition>]) -> Catalogue<'a> {
        Catalogue { withheld, ..self }
    }

    /// Its base layer alone, as it was before the edits of the delta.
    pub fn base(self) -> Catalogue<'a> {
        Catalogue { base: self.base, delta: None, positions: &[], hidden: &[], withheld: &[] }
    }

    /// How many of these positions have not been taken out by [`Catalogue::without`].
    pub fn count_shown(&self, positions: Range<EntryPosition>) -> usize {
        if self.withheld.is_empty() { positions.len() } else { positions.filter(|it| !self.is_withheld(*it)).count() }
    }

    /// The range of all positions.
    pub fn positions(&self) -> Range<EntryPosition> {
        0..self.base.len() + self.positions.len()
    }

    /// The entry at a position, if it holds one.
    #[inline]
    pub fn entry(&self, position: EntryPosition) -> Result<Option<Entry<'a>>> {
        let (layer, number, is_live) = self.locate(position);
        Ok((is_live && !self.is_withheld(position)).then(|| layer.entry(number)).transpose()?)
    }

    /// As [`Catalogue::entry`], without reading the path.
    #[inline]
    pub fn record(&self, position: EntryPosition) -> Result<Option<Record>> {
        let (layer, number, is_live) = self.locate(position);
        Ok((is_live && !self.is_withheld(position)).then(|| layer.record(number)).transpose()?)
    }

    /// The entries in a range of positions, in path order.
    pub fn entries(&self, positions: Range<EntryPosition>) -> impl Iterator<Item = Result<Entry<'a>>> + use<'a> {
        let catalogue = *self;
        positions.filter_map(move |position| catalogue.entry(position).transpose())
    }

    /// The entry with exactly this path, and its position.
    pub fn find(&self, path: &[u8]) -> Result<Option<(EntryPosition, Entry<'a>)>> {
        let position = self.seek(self.positions(), |other| other < path)?;
        let entry = if self.positions().contains(&position) { self.entry(position)? } else { None };
        Ok(entry.filter(|entry| entry.path == path).map(|entry| (position, entry)))
    }

    /// The positions of a folder and of all that lies below it.
    pub fn subtree(&self, folder: &[u8]) -> Result<Range<EntryPosition>> {
        let start = self.seek(self.positions(), |other| other < folder)?;
        Ok(start..self.seek(start..self.positions().end, |other| other.starts_with(folder))?)
    }

    /// The direct children of a folder, each with its own subtree. `subtree` is the folder's, from
    /// [`Catalogue::subtree`].
    pub fn children(
        &self,
        folder: &[u8],
        subtree: Range<EntryPosition>,
    ) -> Result<Vec<(Entry<'a>, Range<EntryPosition>)>> {
        let mut children = Vec::new();
        let mut next = subtree.start;
        while next < subtree.end {
            let start = next;
            next += 1;
            let Some(entry) = self.entry(start)?.filter(|entry| entry.path != folder) else { continue };
            if entry.path.ends_with(b"/") {
                next = self.seek(next..subtree.end, |other| other.starts_with(entry.path))?;
            }
            children.push((entry, start..next));
        }
        Ok(children)
    }

    /// Adds the files whose content is one of a segment's `ordinals`.
    pub fn add_files_with_content(&self, segment: u32, ordinals: &BitSet, files: &mut BitSet) -> Result<()> {
        self.add_linked(BY_CONTENT, segment, ordinals, files)
    }

    /// A range that holds the ordinal of each of its contents in a segment.
    pub(crate) fn content_ordinals(&self, segment: u32) -> Result<Range<usize>> {
        let ranges =
            self.layers().map(|(layer, _)| layer.ordinals(BY_CONTENT, segment)).collect::<Checked<Vec<_>>>()?;
        let used = ranges.into_iter().filter(|range| !range.is_empty());
        Ok(used.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end)).unwrap_or_default())
    }

    /// Adds the files whose analysis is one of a segment's `ordinals`.
    pub fn add_files_with_analysis(&self, segment: u32, ordinals: &BitSet, files: &mut BitSet) -> Result<()> {
        self.add_linked(BY_ANALYSIS, segment, ordinals, files)
    }

    /// The files with content that have this name, in any folder.
    pub fn files_named(&self, name: &[u8]) -> Result<Vec<(EntryPosition, Entry<'a>)>> {
        let mut files = Vec::new();
        for (layer, is_delta) in self.layers() {
            for number in layer.namesakes(name)? {
                let entry = Some(layer.entry(number)?)
                    .filter(|entry| entry.path.rsplit(|byte| *byte == b'/').next() == Some(name));
                files.extend(self.position_of(is_delta, number).zip(entry));
            }
        }
        files.sort_unstable_by_key(|(position, _)| *position);
        Ok(files)
    }

    /// The entries that could not be read in full, in path order.
    pub fn with_read_errors(&self) -> Result<Vec<Entry<'a>>> {
        let mut positions = Vec::new();
        for (layer, is_delta) in self.layers() {
            let numbers = layer.numbers(NOTED)?.iter();
            positions.extend(numbers.filter_map(|number| self.position_of(is_delta, number.get() as usize)));
        }
        positions.sort_unstable();
        positions.into_iter().filter_map(|position| self.entry(position).transpose()).collect()
    }

    /// The segments that its files refer to, in order.
    pub(crate) fn segments_used(&self) -> Result<Vec<u32>> {
        let mut used = self.base.segments_used(|number| !self.is_hidden(number))?;
        if let Some(delta) = self.delta {
            used.extend(delta.segments_used(|_| true)?);
        }
        Ok(Vec::from_iter(used))
    }

    fn add_linked(&self, links: usize, segment: u32, ordinals: &BitSet, files: &mut BitSet) -> Result<()> {
        for (layer, is_delta) in self.layers() {
            layer.linked(links, segment, ordinals, |number| {
                if let Some(position) = self.position_of(is_delta, number) {
                    files.grow_and_insert(layer.0.check_below(position, self.positions().end)?);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn layers(&self) -> impl Iterator<Item = (CatalogueLayer<'a>, bool)> {
        [(self.base, false)].into_iter().chain(self.delta.map(|delta| (delta, true)))
    }

    /// Binary search by path. It is sound because a hidden entry keeps its position and path, just after its
    /// replacement.
    fn seek(&self, positions: Range<EntryPosition>, is_before: impl Fn(&[u8]) -> bool) -> Checked<EntryPosition> {
        partition_point(positions, |position| {
            let (layer, number, _) = self.locate(position);
            Ok(is_before(layer.entry(number)?.path))
        })
    }

    #[inline]
    fn locate(&self, position: EntryPosition) -> (CatalogueLayer<'a>, usize, bool) {
        let Some(delta) = self.delta else { return (self.base, position, true) };
        match self.positions.binary_search_by_key(&position, |position| position.get() as usize) {
            Ok(number) => (delta, number, true),
            Err(before) => {
                // In a damaged delta positions can repeat. Going past the end then reports the damage.
                let number = position.checked_sub(before).unwrap_or(self.base.len());
                (self.base, number, !self.is_hidden(number))
            }
        }
    }

    #[inline]
    fn position_of(&self, is_delta: bool, number: usize) -> Option<EntryPosition> {
        if is_delta {
            return self
                .positions
                .get(number)
                .map(|position| position.get() as usize)
                .filter(|it| !self.is_withheld(*it));
        }
        let base_entries_before = |delta: usize| (self.positions[delta].get() as usize).saturating_sub(delta);
        let before = partition_point(0..self.positions.len(), |delta| Ok(base_entries_before(delta) <= number)).ok()?;
        (!self.is_hidden(number) && !self.is_withheld(number + before)).then_some(number + before)
    }

    #[inline]
    fn is_withheld(&self, position: EntryPosition) -> bool {
        self.withheld.iter().any(|range| range.contains(&position))
    }

    fn is_hidden(&self, number: usize) -> bool {
        self.hidden.binary_search_by_key(&number, |hidden| hidden.get() as usize).is_ok()
    }
}
