use std::collections::{BTreeMap, BTreeSet};

use zerocopy::little_endian::U32;

use super::{Catalogue, Entry, Record, layer};
use crate::Result;
use crate::table::{Destination, TableFile};

/// A delta is folded into a new base once it holds more than this share of the entries.
const DELTA_SHARE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: Vec<u8>,
    pub detail: Vec<u8>,
    /// `None` removes the entry.
    pub record: Option<Record>,
}

impl Change {
    pub fn entry(&self) -> Option<Entry<'_>> {
        Some(Entry { path: &self.path, detail: &self.detail, record: self.record? })
    }
}

impl Catalogue<'_> {
    /// Writes the layer that applies `changes`, and says whether it is a delta on the old base.
    pub(crate) fn write(old: Option<Catalogue>, changes: &[Change], to: &Destination) -> Result<(TableFile, bool)> {
        let on_delta =
            old.filter(|old| old.positions.len() + old.hidden.len() + changes.len() <= old.base.len() / DELTA_SHARE);
        let kept: Vec<Entry> = match (on_delta, old) {
            (Some(Catalogue { delta: Some(delta), .. }), _) => {
                (0..delta.len()).map(|number| delta.entry(number)).collect::<Result<_, _>>()?
            }
            (None, Some(old)) => old.entries(old.positions()).collect::<Result<_>>()?,
            _ => Vec::new(),
        };
        let kept = kept.into_iter().map(|entry| (entry.path, Some(entry)));
        let mut by_path: BTreeMap<&[u8], Option<Entry>> = kept.collect();
        by_path.extend(changes.iter().map(|change| (&change.path[..], change.entry())));
        let entries: Vec<Entry> = by_path.values().flatten().copied().collect();
        let Some(old) = on_delta else { return Ok((layer::write(to, &entries, &[], &[])?, false)) };

        let mut hidden: BTreeSet<U32> = old.hidden.iter().copied().collect();
        let mut positions = Vec::new();
        for (path, entry) in by_path {
            let number = old.base.seek(path)?;
            if number < old.base.len() && old.base.entry(number)?.path == path {
                hidden.insert(U32::new(number as u32));
            }
            positions.extend(entry.map(|_| U32::new((number + positions.len()) as u32)));
        }
        Ok((layer::write(to, &entries, &positions, &Vec::from_iter(hidden))?, true))
    }
}
