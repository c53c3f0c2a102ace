use std::collections::BTreeSet;

use zerocopy::little_endian::U32;

use super::{Catalogue, Entry, Record, layer};
use crate::Result;
use crate::table::{Destination, TableFile};

/// A delta is folded into a new base once it holds more than this share of the entries.
const DELTA_SHARE: usize = 16;

/// Sets or removes the entry at one path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// See [`Entry::path`].
    pub path: Vec<u8>,
    /// See [`Entry::detail`].
    pub detail: Vec<u8>,
    /// `None` removes the entry.
    pub record: Option<Record>,
}

/// A change that borrows its text: a path, and its entry unless that is removed.
pub type Edit<'a> = (&'a [u8], Option<Entry<'a>>);

impl Change {
    /// The path's new entry, or `None` if it is removed.
    pub fn entry(&self) -> Option<Entry<'_>> {
        self.record.map(|record| Entry { path: &self.path, detail: &self.detail, record })
    }

    /// The same change, with its text borrowed.
    pub fn edit(&self) -> Edit<'_> {
        (&self.path, self.entry())
    }
}

impl<'a> Catalogue<'a> {
    /// What the delta does to the base: first the entries that it takes out, and then those that it puts in.
    pub fn delta_edits(&self) -> Result<Vec<Edit<'a>>> {
        let hidden = self.hidden.iter().map(|number| Ok((self.base.entry(number.get() as usize)?.path, None)));
        let added = self.delta.into_iter().flat_map(|delta| (0..delta.len()).map(move |number| delta.entry(number)));
        hidden.chain(added.map(|entry| Ok(entry.map(|it| (it.path, Some(it)))?))).collect()
    }

    /// Writes the layer that results from `edits`, where the last edit of a path wins. Also returns whether that layer
    /// is a delta on the old base.
    pub(crate) fn write(
        old: Option<Catalogue<'a>>,
        mut edits: Vec<Edit<'a>>,
        to: &Destination,
    ) -> Result<(TableFile, bool)> {
        let on_delta =
            old.filter(|old| old.positions.len() + old.hidden.len() + edits.len() <= old.base.len() / DELTA_SHARE);
        let kept: Vec<Entry> = match (on_delta, old) {
            (Some(Catalogue { delta: Some(delta), .. }), _) => {
                (0..delta.len()).map(|number| delta.entry(number)).collect::<Result<_, _>>()?
            }
            (None, Some(old)) => old.entries(old.positions()).collect::<Result<_>>()?,
            _ => Vec::new(),
        };
        edits.reverse();
        edits.extend(kept.iter().map(|entry| (entry.path, Some(*entry))));
        // Sorting numbers takes a twentieth of the memory that a stable sort of the edits would.
        let mut order = Vec::from_iter(0..edits.len() as u32);
        order.sort_by_key(|&number| edits[number as usize].0);
        order.dedup_by_key(|number| edits[*number as usize].0);
        let edits = order.iter().map(|&number| edits[number as usize]);
        let entries = edits.clone().filter_map(|(_, entry)| entry);
        let Some(old) = on_delta else {
            drop(kept);
            return Ok((layer::write(to, entries, &[], &[])?, false));
        };

        let mut hidden: BTreeSet<U32> = old.hidden.iter().copied().collect();
        let mut positions = Vec::new();
        let mut next_kept = 0;
        for (path, entry) in edits {
            // Where the old delta has this path, its place in the base is known, and any entry there is hidden already.
            let number = if kept.get(next_kept).is_some_and(|kept| kept.path == path) {
                let position = old.positions.get(next_kept).map_or(0, |position| position.get() as usize);
                next_kept += 1;
                position.saturating_sub(next_kept - 1)
            } else {
                let number = old.base.seek(path)?;
                if number < old.base.len() && old.base.entry(number)?.path == path {
                    hidden.insert(U32::new(number as u32));
                }
                number
            };
            positions.extend(entry.map(|_| U32::new((number + positions.len()) as u32)));
        }
        Ok((layer::write(to, entries, &positions, &Vec::from_iter(hidden))?, true))
    }
}
