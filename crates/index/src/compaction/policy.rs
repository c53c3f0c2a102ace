//! Chooses which segments to rewrite.
//!
//! Work is *due* when it would pay: six segments are of like size, or one is a third dead. A caller does as much of
//! that as its budget allows. Work is *overdue* when putting it off would let the index grow without bound: six
//! segments are in one size tier, or one is half dead. Overdue work copies each byte only a few times in its life, so
//! the writes that led to it have paid for it.

use super::SegmentUsage;

/// Segments are merged once this many are of like size, so each byte is copied a logarithmic number of times.
const MERGE_COUNT: usize = 6;

/// Where each size tier ends. All segments in the first count as alike. One beyond the last is never merged, since
/// that would cost more than one more segment costs queries.
const TIER_ENDS: [u64; 4] = [1 << 20, 8 << 20, 64 << 20, 512 << 20];

/// How much a compaction may copy.
#[derive(Clone, Copy, Debug)]
pub struct CompactionBudget {
    /// The limit in bytes, before compression.
    pub bytes: u64,
    /// Whether to go past that limit where the index would otherwise grow without bound.
    pub allows_overdue_work: bool,
}

impl From<u64> for CompactionBudget {
    fn from(bytes: u64) -> CompactionBudget {
        CompactionBudget { bytes, allows_overdue_work: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SegmentFigures {
    pub segment: u32,
    pub usage: SegmentUsage,
    pub has_old_terms: bool,
}

impl SegmentFigures {
    fn tier(&self) -> usize {
        TIER_ENDS.partition_point(|end| *end <= self.usage.live_bytes)
    }
}

/// The segments to rewrite as one, if any. `candidates` are sorted by their live bytes.
pub fn next_group(candidates: &[SegmentFigures], budget: CompactionBudget) -> Option<&[SegmentFigures]> {
    let mergeable = &candidates[..candidates.partition_point(|candidate| candidate.tier() < TIER_ENDS.len())];
    let alone = |is_wanted: &dyn Fn(SegmentUsage) -> bool, most_bytes: u64| {
        let mut affordable = candidates.iter().take_while(|candidate| candidate.usage.live_bytes <= most_bytes);
        affordable.find(|it| it.has_old_terms || is_wanted(it.usage)).map(std::slice::from_ref)
    };
    let overdue = || {
        let full_tier = mergeable.chunk_by(|a, b| a.tier() == b.tier()).find(|tier| tier.len() >= MERGE_COUNT);
        full_tier.or_else(|| alone(&|usage| usage.dead_bytes > usage.live_bytes, u64::MAX))
    };
    due_merge(mergeable, budget.bytes)
        .or_else(|| alone(&|usage| usage.dead_bytes > usage.live_bytes / 2, budget.bytes))
        .or_else(|| budget.allows_overdue_work.then(overdue).flatten())
}

/// The longest run of the smallest segments that fits the budget, and whose largest is no bigger than the rest
/// together.
fn due_merge(candidates: &[SegmentFigures], most_bytes: u64) -> Option<&[SegmentFigures]> {
    let (mut total, mut group) = (0, None);
    for (count, candidate) in (1..).zip(candidates) {
        let is_of_like_size = candidate.usage.live_bytes <= TIER_ENDS[0].max(total);
        total += candidate.usage.live_bytes;
        if count >= MERGE_COUNT && is_of_like_size && total <= most_bytes {
            group = Some(&candidates[..count]);
        }
    }
    group
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn segment(live_bytes: u64) -> SegmentFigures {
        SegmentFigures { segment: 0, usage: SegmentUsage { live_bytes, ..Default::default() }, has_old_terms: false }
    }

    proptest! {
        /// Each step adds a segment of up to 64 MiB, and may kill a share of an older one.
        #[test]
        fn a_small_budget_keeps_any_index_compact_and_copies_little(
            steps in prop::collection::vec((8..27u32, any::<prop::sample::Index>(), 0..4u64), 1..400),
        ) {
            let budget = CompactionBudget { bytes: 8 << 20, allows_overdue_work: true };
            let (mut segments, mut written, mut copied) = (Vec::new(), 0, 0);
            for (size_bits, victim, quarters) in &steps {
                segments.push(segment(1 << size_bits));
                written += 1 << size_bits;
                let victim = victim.index(segments.len());
                let usage = &mut segments[victim].usage;
                let killed = usage.live_bytes * quarters / 4;
                (usage.live_bytes, usage.dead_bytes) = (usage.live_bytes - killed, usage.dead_bytes + killed);
                loop {
                    segments.sort_by_key(|it| it.usage.live_bytes);
                    let Some(group) = next_group(&segments, budget) else { break };
                    let start = segments.element_offset(&group[0]).unwrap();
                    let (range, bytes) = (start..start + group.len(), group.iter().map(|it| it.usage.live_bytes).sum());
                    segments.splice(range, [segment(bytes)]);
                    copied += bytes;
                }
                prop_assert!(segments.iter().filter(|it| it.tier() < TIER_ENDS.len()).count() <= 20);
                prop_assert!(segments.iter().all(|it| it.usage.dead_bytes <= it.usage.live_bytes));
            }
            prop_assert!(copied <= 6 * written + steps.len() as u64 * TIER_ENDS[0], "{copied} for {written}");
        }
    }
}
