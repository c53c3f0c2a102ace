//! Merges sorted runs into a `.terms` table. The vocabulary is cut into parts, which merge in parallel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use foldhash::HashMap;
use rayon::prelude::*;
use zerocopy::little_endian::{U32, U64};

use super::postings::{self, push_varint, read_gaps, write_gaps, write_varints};
use super::{GROUP_TERMS, GroupRow, SortedRun, TrigramRow, trigram};
use crate::Result;
use crate::table::{Destination, TableFile, TableWriter};

/// Within these bounds, a small vocabulary is cut so that each thread has a part.
const MIN_PART_BYTES: usize = 256 << 10;
const MAX_PART_BYTES: usize = 4 << 20;

/// With fewer lists of trigrams, waking another thread costs more than it saves.
const LISTS_PER_TASK: usize = 8192;

pub fn write_terms(runs: &[SortedRun], block_count: usize, destination: &Destination) -> Result<TableFile> {
    let mut table = TableWriter::create(destination, "terms")?;
    let mut groups: Vec<GroupRow> = Vec::new();
    // For each trigram, its last group so far and the list of all its groups.
    let mut trigrams: HashMap<u32, (u32, Vec<u8>)> = HashMap::default();
    for wave in part_bounds(runs).chunks(2 * rayon::current_num_threads()) {
        runs.iter().for_each(SortedRun::release);
        let parts: Vec<VocabularyPart> =
            wave.par_iter().map(|(first, end)| VocabularyPart::merge(runs, first, *end, block_count)).collect();
        for part in parts {
            for (trigram, mut list) in part.trigrams {
                list.iter_mut().for_each(|group| *group += groups.len() as u32);
                let (last, varints) = trigrams.entry(trigram).or_default();
                let write = if varints.is_empty() { write_varints } else { write_gaps };
                write(&list, *last, varints);
                *last = list[list.len() - 1];
            }
            let (terms_base, postings_base) = (table.append(&part.terms)?, table.append(&part.postings)?);
            groups.extend(part.groups.into_iter().map(|group| GroupRow {
                terms_offset: group.terms_offset + terms_base,
                postings_offset: group.postings_offset + postings_base,
                ..group
            }));
        }
    }
    table.end_section();
    table.section(&groups[..])?;

    let mut lists = Vec::from_iter(trigrams.into_iter().map(|(trigram, (_, varints))| (trigram, varints)));
    lists.sort_unstable_by_key(|(trigram, _)| *trigram);
    let finish = |(_, list): &mut (u32, Vec<u8>)| *list = postings::finish(std::mem::take(list), groups.len());
    lists.par_iter_mut().with_min_len(LISTS_PER_TASK).for_each(finish);
    let mut rows = Vec::with_capacity(lists.len());
    for (trigram, list) in lists {
        let (list_len, list_offset) = (U32::new(list.len() as u32), table.append(&list)?.into());
        rows.push(TrigramRow { trigram: trigram.into(), list_len, list_offset });
    }
    table.end_section();
    table.section(&rows[..])?;
    table.finish()
}

/// Cuts the vocabulary into parts of about equal bytes. Returns each part's first term, and the first term after it.
fn part_bounds(runs: &[SortedRun]) -> Vec<(&[u8], Option<&[u8]>)> {
    let mut weighed = Vec::new();
    for run in runs {
        let ends = run.samples().skip(1).map(|(_, offset)| offset).chain([run.len()]);
        weighed.extend(run.samples().zip(ends).map(|((term, start), end)| (term, end - start)));
        run.release();
    }
    weighed.sort_unstable();
    let share = runs.iter().map(SortedRun::len).sum::<usize>() / rayon::current_num_threads();
    let part_bytes = share.clamp(MIN_PART_BYTES, MAX_PART_BYTES);
    let mut firsts: Vec<&[u8]> = vec![b""];
    let mut bytes = 0;
    for (term, len) in weighed {
        if bytes >= part_bytes {
            firsts.push(term);
            bytes = 0;
        }
        bytes += len;
    }
    firsts.iter().enumerate().map(|(part, first)| (*first, firsts.get(part + 1).copied())).collect()
}

/// The merged output for one part. Its offsets and group numbers count from the start of the part.
#[derive(Default)]
struct VocabularyPart<'a> {
    terms: Vec<u8>,
    postings: Vec<u8>,
    groups: Vec<GroupRow>,
    trigrams: HashMap<u32, Vec<u32>>,
    previous: &'a [u8],
    term_count: usize,
}

impl<'a> VocabularyPart<'a> {
    fn merge(runs: &'a [SortedRun], first: &[u8], end: Option<&[u8]>, block_count: usize) -> VocabularyPart<'a> {
        let is_inside = |(term, _): &(&[u8], &[u8])| end.is_none_or(|end| *term < end);
        let mut sources: Vec<_> = runs.iter().map(|run| run.entries_from(first).take_while(is_inside)).collect();
        let mut heads = BinaryHeap::new();
        for (number, source) in sources.iter_mut().enumerate() {
            heads.extend(source.next().map(|(term, gaps)| Reverse((term, number, gaps))));
        }
        let mut part = VocabularyPart::default();
        let mut blocks = Vec::new();
        while let Some(&Reverse((term, ..))) = heads.peek() {
            blocks.clear();
            while let Some(mut head) = heads.peek_mut().filter(|head| head.0.0 == term) {
                let Reverse((_, number, gaps)) = *head;
                blocks.extend(read_gaps(gaps, 0));
                match sources[number].next() {
                    Some((term, gaps)) => *head = Reverse((term, number, gaps)),
                    None => drop(PeekMut::pop(head)),
                }
            }
            // The stable sort merges lists that are in order already.
            blocks.sort();
            blocks.dedup();
            part.add(term, &blocks, block_count);
        }
        part
    }

    fn add(&mut self, term: &'a [u8], blocks: &[u32], block_count: usize) {
        if self.term_count.is_multiple_of(GROUP_TERMS) {
            let (terms_offset, postings_offset) =
                (U64::new(self.terms.len() as u64), U64::new(self.postings.len() as u64));
            self.groups.push(GroupRow {
                terms_offset,
                terms_len: U32::ZERO,
                postings_offset,
                first_block: blocks[0].into(),
            });
            self.previous = b"";
        }
        let group = self.groups.len() - 1;
        let shared = term.iter().zip(self.previous).take_while(|(a, b)| a == b).count();
        let (terms_start, postings_start) = (self.terms.len(), self.postings.len());
        postings::write(blocks, self.groups[group].first_block.get(), block_count, &mut self.postings);
        self.terms.extend([shared as u8, (term.len() - shared) as u8]);
        self.terms.extend_from_slice(&term[shared..]);
        push_varint(&mut self.terms, (self.postings.len() - postings_start) as u32);
        self.groups[group].terms_len += (self.terms.len() - terms_start) as u32;

        // The trigrams that end within the shared bytes came with the term before.
        let byte = |at: Option<usize>| at.and_then(|at| term.get(at)).map_or(0, u8::to_ascii_lowercase);
        for last in shared.max(1)..term.len() + 2 {
            let bytes = [byte(last.checked_sub(2)), byte(Some(last - 1)), byte(Some(last))];
            let list = self.trigrams.entry(trigram(bytes)).or_default();
            if list.last() != Some(&(group as u32)) {
                list.push(group as u32);
            }
        }
        self.previous = term;
        self.term_count += 1;
    }
}

#[cfg(test)]
mod tests {
    use symtrail_terms::{ByteSet, Fragment};

    use super::*;
    use crate::terms::{Inverter, TermsTable};

    #[test]
    fn many_runs_and_parts_give_each_term_its_own_blocks() {
        const BLOCKS: usize = 300;
        let term = |number: usize| format!("{:x}_{}", number.wrapping_mul(0x9e37_79b9) as u32, "pad".repeat(30));
        let holds =
            |block: usize, number: usize| number % BLOCKS == block || (number < 50 && block.is_multiple_of(number + 1));
        let mut inverters = [0, 1].map(|_| Inverter::new(Destination::Memory, 1 << 20));
        for block in 0..BLOCKS {
            let numbers = (0..50).filter(|number| holds(block, *number)).chain((block..50_000).step_by(BLOCKS));
            let text = numbers.map(term).collect::<Vec<_>>().join(" ");
            inverters[block % 2].add_block(block as u32, text.as_bytes()).unwrap();
        }
        let runs: Vec<SortedRun> = inverters.into_iter().flat_map(|inverter| inverter.finish().unwrap()).collect();
        assert!(runs.len() > 4 && part_bounds(&runs).len() > 1);

        let file = write_terms(&runs, BLOCKS, &Destination::Memory).unwrap();
        let terms = TermsTable { table: file.table().unwrap(), block_count: BLOCKS };
        let blocks_with = |text: &str, starts_term, ends_term| {
            let fragment = Fragment { bytes: text.bytes().map(ByteSet::of).collect(), starts_term, ends_term };
            terms.blocks_with(&fragment, &terms.groups_for(&fragment).unwrap().0).unwrap().ones().collect::<Vec<_>>()
        };
        for number in (0..50).chain((50..50_000).step_by(499)) {
            let expected: Vec<usize> = (0..BLOCKS).filter(|block| holds(*block, number)).collect();
            assert_eq!(blocks_with(&term(number)[..12], true, false), expected, "term {number}");
        }
        assert_eq!(blocks_with("padpad", false, true).len(), BLOCKS);
    }
}
