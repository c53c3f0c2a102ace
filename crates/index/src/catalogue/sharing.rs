//! One base for many projects. Revisions of a tree are nearly alike, so each is a delta on the base of another.

use std::collections::BTreeSet;

use zerocopy::little_endian::U32;

use super::layer::{self, CatalogueLayer, HIDDEN, POSITIONS};
use super::{Entry, Record};
use crate::Result;
use crate::table::{Destination, Table, TableFile};

/// The changes that turn a base layer into a given list of entries.
#[derive(Default)]
struct Delta<'a> {
    entries: Vec<Entry<'a>>,
    positions: Vec<U32>,
    hidden: Vec<U32>,
}

impl<'a> Delta<'a> {
    /// Returns `None` unless the delta is smaller than `limit`.
    fn between(base: CatalogueLayer, entries: &[Entry<'a>], limit: usize) -> Result<Option<Delta<'a>>> {
        let (mut delta, mut next) = (Delta::default(), 0);
        let old = |number: usize| (number < base.len()).then(|| base.entry(number)).transpose();
        for entry in entries {
            while old(next)?.is_some_and(|old| old.path < entry.path) {
                delta.hidden.push(U32::new(next as u32));
                next += 1;
            }
            if old(next)? == Some(*entry) {
                next += 1;
            } else {
                delta.positions.push(U32::new((next + delta.entries.len()) as u32));
                delta.entries.push(*entry);
            }
            if delta.size() >= limit {
                return Ok(None);
            }
        }
        delta.hidden.extend((next as u32..base.len() as u32).map(U32::new));
        Ok((delta.size() < limit).then_some(delta))
    }

    fn size(&self) -> usize {
        self.entries.len() + self.hidden.len()
    }
}

/// Writes `entries` as a delta on the nearest of `bases`, and says which that is. If none is near, they become a base.
pub fn write_on_nearest(bases: &[&Table], entries: &[Entry], to: &Destination) -> Result<(TableFile, Option<usize>)> {
    let mut nearest: Option<(usize, Delta)> = None;
    for (number, base) in bases.iter().enumerate() {
        // A changed entry counts twice, so a new base begins where a quarter of the entries differ.
        let limit = nearest.as_ref().map_or(entries.len() / 2, |(_, delta)| delta.size());
        nearest = Delta::between(CatalogueLayer(base), entries, limit)?.map(|delta| (number, delta)).or(nearest);
    }
    Ok(match nearest {
        Some((number, delta)) => {
            (layer::write(to, delta.entries.iter().copied(), &delta.positions, &delta.hidden)?, Some(number))
        }
        None => (layer::write(to, entries.iter().copied(), &[], &[])?, None),
    })
}

/// Writes a copy of one layer with each record changed in its place, so that deltas on it still fit. Returns `None`
/// if the layer does not refer to any of the `segments` that the change concerns.
pub fn write_with_records(
    table: &Table,
    segments: &BTreeSet<u32>,
    change: impl Fn(Record) -> Record,
    to: &Destination,
) -> Result<Option<TableFile>> {
    if segments.is_disjoint(&CatalogueLayer(table).segments_used(|_| true)?) {
        return Ok(None);
    }
    let mut entries = layer_entries(table).collect::<Result<Vec<_>>>()?;
    entries.iter_mut().for_each(|entry| entry.record = change(entry.record));
    layer::write(
        to,
        entries.iter().copied(),
        CatalogueLayer(table).numbers(POSITIONS)?,
        CatalogueLayer(table).numbers(HIDDEN)?,
    )
    .map(Some)
}

/// All the entries of one layer, whether or not a delta hides them.
pub fn layer_entries(table: &Table) -> impl Iterator<Item = Result<Entry<'_>>> {
    (0..CatalogueLayer(table).len()).map(|number| Ok(CatalogueLayer(table).entry(number)?))
}
