//! Finds the symbols around an offset without reading the others.

use std::cmp::Reverse;

use crate::{Span, SymbolId};

/// Extents in the order of their starts. They need not nest.
#[derive(Clone, Debug)]
pub(crate) struct Extents(Vec<Entry>);

#[derive(Clone, Copy, Debug)]
struct Entry {
    extent: Span,
    id: SymbolId,
    /// The nearest earlier entry that ends later.
    outer: Option<u32>,
}

impl Extents {
    /// They are given in the order of their symbols' ids.
    pub fn new(extents: impl Iterator<Item = Span>) -> Extents {
        let mut entries = Vec::from_iter((0..).zip(extents).map(|(id, extent)| Entry { extent, id, outer: None }));
        // Of two that start together, the later is a child, or a later declarator of the same declaration.
        entries.sort_by_key(|it| (it.extent.start, Reverse(it.extent.end)));
        for at in 1..entries.len() {
            let mut earlier = std::iter::successors(Some(at as u32 - 1), |it| entries[*it as usize].outer);
            entries[at].outer = earlier.find(|it| entries[*it as usize].extent.end > entries[at].extent.end);
        }
        Extents(entries)
    }

    /// The symbols that hold `offset`, innermost first.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = SymbolId> {
        let last = self.0.partition_point(|it| it.extent.start <= offset).checked_sub(1);
        let next = move |at: &usize| match self.0[*at] {
            Entry { extent, .. } if extent.contains(offset) => at.checked_sub(1),
            Entry { outer, .. } => outer.map(|it| it as usize),
        };
        std::iter::successors(last, next)
            .map(|at| &self.0[at])
            .filter(move |it| it.extent.contains(offset))
            .map(|it| it.id)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_finds_what_a_scan_does(spans in prop::collection::vec((0..20u32, 0..12u32), 0..24), offset in 0..32u32) {
            let spans = Vec::from_iter(spans.into_iter().map(|(start, len)| Span { start, end: start + len }));
            let mut expected = Vec::from_iter((0..spans.len() as SymbolId).filter(|id| spans[*id as usize].contains(offset)));
            expected.sort_by_key(|id| (Reverse(spans[*id as usize].start), spans[*id as usize].end, Reverse(*id)));
            prop_assert_eq!(Vec::from_iter(Extents::new(spans.into_iter()).around(offset)), expected);
        }
    }
}
