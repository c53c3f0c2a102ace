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

use self::layer::{BY_ANALYSIS, BY_CONTENT, HIDDEN, Layer, NOTED, POSITIONS};
use crate::table::{Checked, Table, partition_point};
use crate::{BitSet, Id, Result};

/// An entry's place in path order, within one snapshot. Some positions hold nothing.
pub type Position = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub stamp: u64,
    pub size: u64,
    /// Seconds since 1970.
    pub modified: i64,
    pub content: Option<Id>,
    pub analysis: Option<Id>,
    /// The caller's own bits.
    pub attributes: u32,
    /// Whether [`Catalogue::noted`] lists it.
    pub is_noted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub path: &'a [u8],
    /// The caller's own bytes, such as a link's target.
    pub detail: &'a [u8],
    pub record: Record,
}

#[derive(Clone, Copy)]
pub struct Catalogue<'a> {
    base: Layer<'a>,
    delta: Option<Layer<'a>>,
    positions: &'a [U32],
    hidden: &'a [U32],
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(base: &'a Table, delta: Option<&'a Table>) -> Checked<Catalogue<'a>> {
        let delta = delta.map(Layer);
        let numbers = |section| delta.map_or(Ok(&[][..]), |delta| delta.numbers(section));
        Ok(Catalogue { base: Layer(base), delta, positions: numbers(POSITIONS)?, hidden: numbers(HIDDEN)? })
    }

    pub fn positions(&self) -> Range<Position> {
        0..self.base.len() + self.positions.len()
    }

    #[inline]
    pub fn entry(&self, position: Position) -> Result<Option<Entry<'a>>> {
        let (layer, number, is_live) = self.locate(position);
        Ok(is_live.then(|| layer.entry(number)).transpose()?)
    }

    /// As [`Catalogue::entry`], without reading the path.
    #[inline]
    pub fn record(&self, position: Position) -> Result<Option<Record>> {
        let (layer, number, is_live) = self.locate(position);
        Ok(is_live.then(|| layer.record(number)).transpose()?)
    }

    pub fn entries(&self, positions: Range<Position>) -> impl Iterator<Item = Result<Entry<'a>>> + use<'a> {
        let catalogue = *self;
        positions.filter_map(move |position| catalogue.entry(position).transpose())
    }

    pub fn find(&self, path: &[u8]) -> Result<Option<(Position, Entry<'a>)>> {
        let position = self.seek(self.positions(), |other| other < path)?;
        let entry = if self.positions().contains(&position) { self.entry(position)? } else { None };
        Ok(entry.filter(|entry| entry.path == path).map(|entry| (position, entry)))
    }

    /// The positions of a folder and of all that lies below it.
    pub fn subtree(&self, folder: &[u8]) -> Result<Range<Position>> {
        let start = self.seek(self.positions(), |other| other < folder)?;
        Ok(start..self.seek(start..self.positions().end, |other| other.starts_with(folder))?)
    }

    /// What lies directly in the folder whose subtree is given, each with its own subtree.
    pub fn children(&self, folder: &[u8], subtree: Range<Position>) -> Result<Vec<(Entry<'a>, Range<Position>)>> {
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

    /// Adds the files whose analysis is one of a segment's `ordinals`.
    pub fn add_files_with_analysis(&self, segment: u32, ordinals: &BitSet, files: &mut BitSet) -> Result<()> {
        self.add_linked(BY_ANALYSIS, segment, ordinals, files)
    }

    /// The files with content that have this name, in any folder.
    pub fn files_named(&self, name: &[u8]) -> Result<Vec<(Position, Entry<'a>)>> {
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

    pub fn noted(&self) -> Result<Vec<Entry<'a>>> {
        let mut positions = Vec::new();
        for (layer, is_delta) in self.layers() {
            let numbers = layer.numbers(NOTED)?.iter();
            positions.extend(numbers.filter_map(|number| self.position_of(is_delta, number.get() as usize)));
        }
        positions.sort_unstable();
        positions.into_iter().filter_map(|position| self.entry(position).transpose()).collect()
    }

    fn add_linked(&self, links: usize, segment: u32, ordinals: &BitSet, files: &mut BitSet) -> Result<()> {
        for (layer, is_delta) in self.layers() {
            layer.linked(links, segment, ordinals, |number| {
                if let Some(position) = self.position_of(is_delta, number) {
                    files.grow_and_insert(layer.0.below(position, self.positions().end)?);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn layers(&self) -> impl Iterator<Item = (Layer<'a>, bool)> {
        [(self.base, false)].into_iter().chain(self.delta.map(|delta| (delta, true)))
    }

    /// A hidden entry keeps its position and path, just after the entry that replaced it.
    fn seek(&self, positions: Range<Position>, is_before: impl Fn(&[u8]) -> bool) -> Checked<Position> {
        partition_point(positions, |position| {
            let (layer, number, _) = self.locate(position);
            Ok(is_before(layer.entry(number)?.path))
        })
    }

    #[inline]
    fn locate(&self, position: Position) -> (Layer<'a>, usize, bool) {
        let Some(delta) = self.delta else { return (self.base, position, true) };
        match self.positions.binary_search_by_key(&position, |position| position.get() as usize) {
            Ok(number) => (delta, number, true),
            Err(before) => {
                // Positions that repeat lead past the end, which reads as damage.
                let number = position.checked_sub(before).unwrap_or(self.base.len());
                (self.base, number, !self.is_hidden(number))
            }
        }
    }

    #[inline]
    fn position_of(&self, is_delta: bool, number: usize) -> Option<Position> {
        if is_delta {
            return self.positions.get(number).map(|position| position.get() as usize);
        }
        let base_entries_before = |delta: usize| (self.positions[delta].get() as usize).saturating_sub(delta);
        let before = partition_point(0..self.positions.len(), |delta| Ok(base_entries_before(delta) <= number)).ok()?;
        (!self.is_hidden(number)).then_some(number + before)
    }

    fn is_hidden(&self, number: usize) -> bool {
        self.hidden.binary_search_by_key(&number, |hidden| hidden.get() as usize).is_ok()
    }
}
