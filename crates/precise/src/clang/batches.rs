//! Groups units so that the headers they share are parsed once.
//!
//! Most of a unit's time goes to declarations in headers, even when their function bodies are skipped. So a batch has
//! a preamble, which a worker precompiles. It holds only headers that every unit of the batch reads first anyway, and
//! so changes nothing but their order.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use foldhash::HashSet;

use super::database::Unit;
use super::flags::Flags;
use super::leading_includes::{Header, HeaderId, IncludeScanner};

/// Precompiling costs about as much as it saves this many units.
pub const PREAMBLE_COST: usize = 3;

pub struct Batch<'a> {
    /// They have the same flags.
    pub units: Vec<&'a Unit>,
    /// A text of `#include` lines.
    pub preamble: Option<String>,
}

struct Member<'a> {
    unit: &'a Unit,
    in_order: Vec<HeaderId>,
    headers: FixedBitSet,
}

pub fn plan<'a>(units: &[&'a Unit]) -> Vec<Batch<'a>> {
    let mut groups: BTreeMap<&Flags, Vec<&Unit>> = BTreeMap::new();
    for unit in units {
        groups.entry(&unit.flags).or_default().push(unit);
    }
    groups.into_iter().flat_map(|(flags, units)| plan_group(flags, units)).collect()
}

fn plan_group<'a>(flags: &Flags, units: Vec<&'a Unit>) -> Vec<Batch<'a>> {
    if units.len() <= PREAMBLE_COST {
        return vec![Batch { units, preamble: None }];
    }
    let mut scanner = IncludeScanner::new(flags);
    let mut members = Vec::new();
    for unit in units {
        let in_order = scanner.headers_of(&unit.file);
        members.push(Member { unit, headers: in_order.iter().copied().collect(), in_order });
    }
    let headers = scanner.headers;
    members.iter_mut().for_each(|member| member.headers.grow(headers.len()));

    let (mut batches, mut loners) = (Vec::new(), Vec::new());
    while let Some(shared) = best_shared_headers(&members, &headers) {
        let tested: HashSet<_> = shared.ones().flat_map(|header| &headers[header].tested_macros).collect();
        let steers_shared = |header: HeaderId| headers[header].defined_macros.iter().any(|name| tested.contains(name));
        let (steering, fitting): (Vec<_>, Vec<_>) = members
            .extract_if(.., |member| shared.is_subset(&member.headers))
            .partition(|member| member.headers.difference(&shared).any(steers_shared));
        loners.extend(steering);
        if let Some(first) = fitting.first() {
            let in_order = first.in_order.iter().filter(|&&header| shared.contains(header));
            let preamble = in_order.map(|&header| format!("#include {}\n", headers[header].spelling)).collect();
            batches.push(batch(&fitting, Some(preamble)));
        }
    }
    loners.extend(members);
    batches.push(batch(&loners, None));
    batches
}

fn batch<'a>(members: &[Member<'a>], preamble: Option<String>) -> Batch<'a> {
    Batch { units: members.iter().map(|member| member.unit).collect(), preamble }
}

/// Grows a set of headers, for ever fewer units, while each step pays for one more preamble. The units that it leaves
/// behind get their turn later.
fn best_shared_headers(members: &[Member], headers: &[Header]) -> Option<FixedBitSet> {
    let none = FixedBitSet::with_capacity(headers.len());
    std::iter::successors(Some(none), |shared| best_extension(shared, members, headers)).skip(1).last()
}

/// The readers of one more header have yet others in common. This is the larger set that saves most, if any does.
fn best_extension(base: &FixedBitSet, members: &[Member], headers: &[Header]) -> Option<FixedBitSet> {
    let size_of = |set: &FixedBitSet| set.ones().map(|header| headers[header].size).sum::<usize>();
    let base_size = size_of(base);
    let sets: Vec<_> = members.iter().map(|member| &member.headers).filter(|set| base.is_subset(set)).collect();
    let candidates = base.zeroes().filter_map(|header| {
        let mut readers = sets.iter().filter(|set| set.contains(header));
        let mut shared = (*readers.next()?).clone();
        let count = 1 + readers.map(|set| shared.intersect_with(set)).count();
        let size = size_of(&shared);
        let saving = (count * (size - base_size)).saturating_sub(PREAMBLE_COST * size);
        (saving > 0).then_some((saving, shared))
    });
    candidates.max_by_key(|(saving, _)| *saving).map(|(_, shared)| shared)
}
