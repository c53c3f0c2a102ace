//! Turns one thread's blocks into sorted runs of terms and postings, within a memory budget.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::postings::{push_varint, take_varint, write_gaps};
use crate::Result;
use crate::table::{Bytes, Destination};

/// A run notes where every so many terms start, so that threads can merge different parts of it.
const TERMS_PER_MARK: usize = 1024;

/// A term up to this length is its own hash table key, so comparing it does not read its text.
const INLINE_BYTES: usize = 15;
const LONG_TERM: u64 = u64::MAX;

/// The memory that a term and a posting take at the peak, while they are sorted into a run.
const BYTES_PER_TERM: usize = 80;
const BYTES_PER_POSTING: usize = 10;

/// Terms in byte order, each as `u8` length, bytes, varint length of postings, and postings as gaps.
pub struct SortedRun {
    bytes: Bytes,
    marks: Vec<usize>,
}

impl SortedRun {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Unmaps the pages that have been read, if the run was spilled to a file. It can still be read afterwards.
    pub fn release(&self) {
        if let Bytes::Mapped(mapped) = &self.bytes {
            symtrail_platform::release(mapped, mapped.len());
        }
    }

    /// Evenly spaced terms, with their offsets.
    pub fn samples(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.marks.iter().filter_map(|mark| Some((self.entries_at(*mark).next()?.0, *mark)))
    }

    /// Each term from `first` on, with its postings.
    pub fn entries_from(&self, first: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
        let after =
            self.marks.partition_point(|mark| self.entries_at(*mark).next().is_some_and(|(term, _)| term < first));
        self.entries_at(after.checked_sub(1).map_or(0, |mark| self.marks[mark]))
            .skip_while(move |(term, _)| *term < first)
    }

    fn entries_at(&self, offset: usize) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut rest = &self.bytes[offset..];
        std::iter::from_fn(move || {
            let (len, after) = rest.split_first()?;
            let (term, mut after) = after.split_at(usize::from(*len));
            let postings_len = take_varint(&mut after)? as usize;
            let postings;
            (postings, rest) = after.split_at(postings_len);
            Some((term, postings))
        })
    }
}

struct TermSlot {
    /// A short term's bytes, or a long one's hash and [`LONG_TERM`].
    key: [u64; 2],
    term: u32,
    last_block: u32,
}

pub struct Inverter {
    destination: Destination,
    budget: usize,
    hasher: RandomState,
    slots: HashTable<TermSlot>,
    vocabulary: TermArena,
    /// The distinct terms of each block in turn.
    postings: Vec<u32>,
    /// Each block, with where its terms start in `postings`.
    blocks: Vec<(u32, usize)>,
    runs: Vec<SortedRun>,
}

/// Terms numbered in order of first sight.
struct TermArena {
    text: Vec<u8>,
    bounds: Vec<u32>,
}

impl TermArena {
    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn get(&self, term: u32) -> &[u8] {
        &self.text[self.bounds[term as usize] as usize..self.bounds[term as usize + 1] as usize]
    }

    fn push(&mut self, term: &[u8]) -> u32 {
        self.text.extend_from_slice(term);
        self.bounds.push(self.text.len() as u32);
        self.len() as u32 - 1
    }

    fn sorted(&self) -> Vec<u32> {
        let head = |term: &[u8]| {
            let mut head = [0; 12];
            head[..term.len().min(12)].copy_from_slice(&term[..term.len().min(12)]);
            head.as_chunks().0.iter().fold(0u128, |key, part| key << 32 | u128::from(u32::from_be_bytes(*part)))
        };
        // Most comparisons are settled by the first 12 bytes, which are kept beside the number.
        let mut keys: Vec<u128> =
            (0..self.len() as u32).map(|term| head(self.get(term)) << 32 | u128::from(term)).collect();
        keys.sort_unstable();
        for tied in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            tied.sort_unstable_by_key(|key| self.get(*key as u32));
        }
        keys.into_iter().map(|key| key as u32).collect()
    }
}

impl Inverter {
    pub fn new(destination: Destination, budget: usize) -> Inverter {
        Inverter {
            destination,
            budget,
            hasher: RandomState::default(),
            slots: HashTable::new(),
            vocabulary: TermArena { text: Vec::new(), bounds: vec![0] },
            postings: Vec::new(),
            blocks: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Adds the terms of one block. Blocks must come in ascending order.
    pub fn add_block(&mut self, block: u32, text: &[u8]) -> Result<()> {
        self.blocks.push((block, self.postings.len()));
        let mut outcome = Ok(());
        symtrail_terms::split(text, |term| {
            // One line can be a whole file, so the budget is kept inside a block too.
            if self.add_term(block, &text[term.start..], term.len()) && self.is_full() && outcome.is_ok() {
                outcome = self.end_run();
                self.blocks.push((block, 0));
            }
        });
        if self.is_full() { outcome.and_then(|()| self.end_run()) } else { outcome }
    }

    pub fn finish(mut self) -> Result<Vec<SortedRun>> {
        self.end_run()?;
        Ok(self.runs)
    }

    /// The term is the first `len` bytes of `text`. Returns whether it is new to this run.
    #[inline(always)]
    fn add_term(&mut self, block: u32, text: &[u8], len: usize) -> bool {
        let bytes = &text[..len];
        let key = if len <= INLINE_BYTES { inline_key(text, len) } else { [self.hasher.hash_one(bytes), LONG_TERM] };
        let hash_of = |key: &[u64; 2]| self.hasher.hash_one((key[0], key[1]));
        let is_same =
            |slot: &TermSlot| slot.key == key && (len <= INLINE_BYTES || self.vocabulary.get(slot.term) == bytes);
        if let Some(slot) = self.slots.find_mut(hash_of(&key), is_same) {
            // Whether the block has had the term is hard to predict, so this does not branch on it.
            self.postings.push(slot.term);
            self.postings.truncate(self.postings.len() - usize::from(slot.last_block == block));
            slot.last_block = block;
            return false;
        }
        let term = self.vocabulary.push(bytes);
        self.slots.insert_unique(hash_of(&key), TermSlot { key, term, last_block: block }, |slot| hash_of(&slot.key));
        self.postings.push(term);
        true
    }

    fn is_full(&self) -> bool {
        let terms = self.vocabulary.len() * BYTES_PER_TERM + 2 * self.vocabulary.text.len();
        terms + self.postings.len() * BYTES_PER_POSTING > self.budget
    }

    #[cold]
    fn end_run(&mut self) -> Result<()> {
        let order = self.vocabulary.sorted();
        let (ends, blocks) = self.blocks_by_term();
        let (mut bytes, mut marks, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
        for (rank, term) in order.into_iter().enumerate() {
            if rank % TERMS_PER_MARK == 0 {
                marks.push(bytes.len());
            }
            let start = term.checked_sub(1).map_or(0, |before| ends[before as usize]);
            gaps.clear();
            write_gaps(&blocks[start as usize..ends[term as usize] as usize], 0, &mut gaps);
            let text = self.vocabulary.get(term);
            bytes.push(text.len() as u8);
            bytes.extend_from_slice(text);
            push_varint(&mut bytes, gaps.len() as u32);
            bytes.extend_from_slice(&gaps);
        }
        self.slots.clear();
        self.vocabulary.text.clear();
        self.vocabulary.bounds.truncate(1);
        self.postings.clear();
        self.blocks.clear();
        self.runs.push(SortedRun { bytes: self.destination.spill(bytes)?, marks });
        Ok(())
    }

    /// A counting sort of the postings by term. Returns where each term's blocks end, and all the blocks in that order.
    fn blocks_by_term(&self) -> (Vec<u32>, Vec<u32>) {
        let mut next = vec![0u32; self.vocabulary.len()];
        self.postings.iter().for_each(|term| next[*term as usize] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut blocks = vec![0; self.postings.len()];
        let ends = self.blocks.iter().skip(1).map(|(_, start)| *start).chain([self.postings.len()]);
        for ((block, start), end) in self.blocks.iter().zip(ends) {
            for term in &self.postings[*start..end] {
                blocks[next[*term as usize] as usize] = *block;
                next[*term as usize] += 1;
            }
        }
        (next, blocks)
    }
}

/// No term holds a zero byte, so padding with zeros keeps terms apart.
#[inline(always)]
fn inline_key(text: &[u8], len: usize) -> [u64; 2] {
    let bytes = text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..len].copy_from_slice(&text[..len]);
        padded
    });
    let key = u128::from_le_bytes(bytes) & ((1 << (len * 8)) - 1);
    [key as u64, (key >> 64) as u64]
}
