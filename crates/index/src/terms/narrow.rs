//! Narrows a set of blocks by a plan. Skipping any part of a plan only admits more blocks, so a part is
//! looked up only while that is cheaper than reading the blocks it might rule out.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use symtrail_terms::{Fragment, Plan};

use super::TermsTable;
use crate::table::Checked;
use crate::text::TextTable;
use crate::{BitSet, Reach};

/// Reading a block takes as long as scanning about twice this many groups of terms.
const GROUPS_PER_BLOCK: usize = 6;

/// A part that scans no more groups than this is evaluated at once, since estimating the others would take longer.
const CHEAP_GROUPS: usize = 32;

pub struct PlanEvaluator<'a> {
    terms: TermsTable<'a>,
    text: TextTable<'a>,
    reach: Reach,
    lookups: HashMap<&'a Fragment, FragmentLookup>,
}

enum FragmentLookup {
    /// The groups that may hold the fragment, and their number. They have not been scanned yet.
    Groups(BitSet, usize),
    /// The blocks that hold it.
    Blocks(BitSet),
}

impl<'a> PlanEvaluator<'a> {
    pub fn new(terms: TermsTable<'a>, text: TextTable<'a>, reach: Reach) -> PlanEvaluator<'a> {
        PlanEvaluator { terms, text, reach, lookups: HashMap::default() }
    }

    pub fn narrow(&mut self, plan: &'a Plan, blocks: &mut BitSet) -> Checked<()> {
        match plan {
            Plan::Anything => {}
            Plan::All(parts) => {
                let is_exact =
                    |part: &&Plan| matches!(part, Plan::Fragment(fragment) if fragment.exact_term().is_some());
                let (exact, others): (Vec<_>, Vec<_>) = parts.iter().partition(is_exact);
                // Whole terms need no trigrams, and often leave nothing for the others to rule out.
                exact.into_iter().try_for_each(|part| self.narrow(part, blocks))?;
                let mut lookups: usize = others.iter().map(|part| lookup_count(part)).sum();
                let mut costly = Vec::new();
                for part in others {
                    if blocks.count_ones(..) <= lookups.min(blocks.len() / 2) {
                        return Ok(());
                    }
                    lookups -= lookup_count(part);
                    match self.cost(part)? {
                        ..=CHEAP_GROUPS => self.narrow(part, blocks)?,
                        cost => costly.push((cost, part)),
                    }
                }
                costly.sort_by_key(|(cost, _)| *cost);
                costly.into_iter().try_for_each(|(_, part)| self.narrow(part, blocks))?;
            }
            _ if blocks.is_clear() || self.cost(plan)? > blocks.count_ones(..) * GROUPS_PER_BLOCK => {}
            Plan::Any(parts) => {
                let mut admitted = BitSet::with_capacity(blocks.len());
                for part in parts {
                    let mut by_part = blocks.clone();
                    self.narrow(part, &mut by_part)?;
                    admitted.union_with(&by_part);
                }
                *blocks = admitted;
            }
            Plan::Similar(similar) => {
                let mut holding = self.terms.blocks_with_similar(similar)?;
                if self.reach == Reach::File {
                    self.text.extend_to_whole_contents(&mut holding)?;
                }
                blocks.intersect_with(&holding);
            }
            Plan::Fragment(fragment) => {
                let (terms, text, reach) = (self.terms, self.text, self.reach);
                let lookup = self.lookup(fragment)?;
                if let FragmentLookup::Groups(groups, _) = lookup {
                    let mut holding = terms.blocks_with(fragment, groups)?;
                    if reach == Reach::File {
                        text.extend_to_whole_contents(&mut holding)?;
                    }
                    *lookup = FragmentLookup::Blocks(holding);
                }
                if let FragmentLookup::Blocks(holding) = lookup {
                    blocks.intersect_with(holding);
                }
            }
        }
        Ok(())
    }

    /// About the fewest groups that must be scanned for the plan to rule anything out.
    pub fn cost(&mut self, plan: &'a Plan) -> Checked<usize> {
        Ok(match plan {
            Plan::Anything => 0,
            Plan::Similar(similar) => self.terms.groups_for_similar(similar)?.count_ones(..),
            Plan::Fragment(fragment) => match self.lookup(fragment)? {
                FragmentLookup::Groups(_, count) => *count,
                FragmentLookup::Blocks(_) => 0,
            },
            Plan::All(parts) => parts.iter().try_fold(usize::MAX, |least, part| {
                Ok(if least <= CHEAP_GROUPS { least } else { self.cost(part)?.min(least) })
            })?,
            Plan::Any(parts) => parts.iter().try_fold(0, |sum, part| Ok(self.cost(part)?.saturating_add(sum)))?,
        })
    }

    fn lookup(&mut self, fragment: &'a Fragment) -> Checked<&mut FragmentLookup> {
        Ok(match self.lookups.entry(fragment) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let (groups, count) = self.terms.groups_for(fragment)?;
                new.insert(FragmentLookup::Groups(groups, count))
            }
        })
    }
}

fn lookup_count(plan: &Plan) -> usize {
    match plan {
        Plan::All(parts) | Plan::Any(parts) => parts.iter().map(lookup_count).sum(),
        _ => 1,
    }
}
