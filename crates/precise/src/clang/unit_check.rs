//! One pass over the stored records: which units need parsing, and what the others add up to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::database::Unit;
use super::record::{BodyCoverage, Input, ParsedUnit, Presence, ReadingHash};
use super::{DropReason, DroppedFlags, UnitFailure, UnitKey, UnitStore, chunk};
use crate::ContentHash;

/// The chunks of each version of each file. A file has two versions only if it was edited during the run.
pub type Chunks = BTreeMap<String, BTreeMap<ContentHash, BTreeSet<UnitKey>>>;

/// What a record must pass to count, besides being there.
#[derive(Clone, Copy)]
pub enum RecordCheck {
    /// Its inputs are as they were, it was not killed, and it did not run out of less time than it would get now.
    Inputs { time_limit: Duration },
    /// The store still has its chunks.
    Chunks,
}

#[derive(Default)]
pub struct UnitCheck<'a> {
    pub stale: Vec<&'a Unit>,
    /// Units to parse with no body skipped, because no unit supplies some of the bodies that they lack.
    pub suppliers: Vec<&'a Unit>,
    pub chunks: Chunks,
    pub failures: Vec<UnitFailure>,
    pub dropped_flags: DroppedFlags,
}

impl<'a> UnitCheck<'a> {
    pub fn take(units: &'a [Unit], store: &dyn UnitStore, check: RecordCheck) -> UnitCheck<'a> {
        let mut unit_check = UnitCheck::default();
        let (contents, presence, has_chunk) = Default::default();
        let mut checker = Checker { store, check, contents, presence, has_chunk };
        let mut supplied = HashSet::<ReadingHash>::default();
        let mut borrowers = Vec::new();
        for unit in units {
            let Some(record) = ParsedUnit::load(store, &unit.key).filter(|record| checker.passes(record)) else {
                unit_check.stale.push(unit);
                continue;
            };
            let mut borrowed = Vec::new();
            for part in record.parts {
                match part.bodies {
                    BodyCoverage::Parsed(reading) => _ = supplied.insert(reading),
                    BodyCoverage::Skipped(reading) => borrowed.push(reading),
                    BodyCoverage::Unread => {}
                }
                unit_check.chunks.entry(part.path).or_default().entry(part.content).or_default().insert(part.chunk);
            }
            borrowers.push((unit, borrowed));
            for source in &unit.sources {
                let failure = |first_error| UnitFailure { unit: source.clone(), first_error };
                unit_check.failures.extend(record.first_error.clone().map(failure));
            }
            let not_passed = unit.dropped_flags.iter().map(|flag| (flag.clone(), DropReason::NotPassed));
            let refused = record.refused_flags.into_iter().map(|flag| (flag, DropReason::Refused));
            for dropped in not_passed.chain(refused).collect::<BTreeSet<_>>() {
                *unit_check.dropped_flags.entry(dropped).or_default() += unit.sources.len();
            }
        }
        for (unit, borrowed) in borrowers {
            if borrowed.iter().any(|reading| !supplied.contains(reading)) {
                supplied.extend(borrowed);
                unit_check.suppliers.push(unit);
            }
        }
        unit_check
    }
}

/// Looks at each file and chunk once, however many units share it.
struct Checker<'a> {
    store: &'a dyn UnitStore,
    check: RecordCheck,
    contents: HashMap<PathBuf, Option<ContentHash>>,
    presence: Presence,
    has_chunk: HashMap<UnitKey, bool>,
}

impl Checker<'_> {
    fn passes(&mut self, record: &ParsedUnit) -> bool {
        match self.check {
            RecordCheck::Inputs { time_limit } => {
                !record.was_killed
                    && record.stopped_after.is_none_or(|limit| limit >= time_limit)
                    && record.probes.iter().all(|probe| self.presence.exists(&probe.path) == probe.exists)
                    && record.inputs.iter().all(|input| self.is_unchanged(input))
            }
            RecordCheck::Chunks => record.parts.iter().all(|part| {
                *self.has_chunk.entry(part.chunk).or_insert_with(|| chunk::fetch(self.store, &part.chunk).is_some())
            }),
        }
    }

    fn is_unchanged(&mut self, input: &Input) -> bool {
        let now = self.contents.entry(input.file.clone()).or_insert_with(|| Input::as_on_disk(&input.file).content);
        *now == input.content
    }
}
