//! The head of a project's table of facts: the postcard encoding of a [`FactsReport`]. One that cannot be read counts
//! as none, so the table is made again.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use symtrail_index::ItemKey;
use symtrail_precise::ContentHash;
use symtrail_precise::clang::{DropReason, Parsed};
use symtrail_precise::scip::IndexFile;
use symtrail_precise::table::{self, FactTable};
use symtrail_protocol::figures::counted;

use crate::error::Result;
use crate::view::{Indexed, View};

/// What a table was made from.
#[derive(Default, Serialize, Deserialize)]
pub struct FactsReport {
    table_version: u32,
    clang: Option<[u8; 32]>,
    pub scip: Option<ContentHash>,
    /// When the SCIP index was written.
    pub scip_modified: Option<SystemTime>,
    pub units: BTreeSet<String>,
    /// Each flag that units were parsed without, with the reason and the number of units.
    pub dropped_flags: Vec<String>,
    /// Each unit that failed, with its first error.
    pub failures: BTreeMap<String, String>,
    /// The version of each file that a document of the SCIP index has fitted.
    pub fitted: BTreeMap<String, ItemKey>,
    /// The files whose facts could not be used, each with the version that the project had, if any.
    pub left_out: BTreeMap<String, Option<ItemKey>>,
}

impl FactsReport {
    /// Starts the summary of a table that will be made from clang's results and a SCIP index.
    pub fn new(parsed: Option<&Parsed>, scip: Option<&IndexFile>) -> FactsReport {
        let failures = parsed.iter().flat_map(|parsed| &parsed.failures);
        let dropped_flags = parsed.iter().flat_map(|parsed| &parsed.dropped_flags).map(|((flag, reason), units)| {
            let reason = match reason {
                DropReason::NotPassed => "not passed on",
                DropReason::Refused => "libclang does not support it",
            };
            format!("{flag}: {reason} ({})", counted(*units, "unit"))
        });
        FactsReport {
            table_version: table::VERSION,
            clang: parsed.map(|parsed| parsed.fingerprint),
            scip: scip.map(IndexFile::hash),
            scip_modified: scip.and_then(IndexFile::modified),
            units: parsed.iter().flat_map(|parsed| parsed.sources().cloned()).collect(),
            dropped_flags: dropped_flags.collect(),
            failures: failures.map(|failure| (failure.unit.clone(), failure.first_error.clone())).collect(),
            ..FactsReport::default()
        }
    }

    pub fn of(indexed: &Indexed) -> Result<Option<FactsReport>> {
        let head = indexed.state.facts()?.map(|facts| facts.head()).transpose()?;
        let report: Option<FactsReport> = head.and_then(|head| postcard::from_bytes(head).ok());
        Ok(report.filter(|report| report.table_version == table::VERSION))
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("plain data can always be encoded")
    }

    /// Whether a table made from the inputs of `new` could hold nothing that this one lacks.
    pub fn still_holds(
        &self,
        new: &FactsReport,
        parsed: Option<&Parsed>,
        view: &View,
        indexed: &Indexed,
    ) -> Result<bool> {
        for (path, version) in &self.left_out {
            if view.version_of(indexed, path)? != *version {
                return Ok(false);
            }
        }
        let has_same_sources = (self.clang, self.scip, self.scip_modified) == (new.clang, new.scip, new.scip_modified);
        let has_same_inputs = |table: &FactTable| {
            table.database_stamp() == parsed.map(Parsed::database_stamp) && table.has_current_inputs()
        };
        Ok(has_same_sources && with_table(indexed, has_same_inputs)?)
    }
}

/// Reads the project's table, and reports any damage that the reading met.
pub fn with_table<T>(indexed: &Indexed, read: impl FnOnce(&FactTable) -> T) -> Result<T> {
    let (facts, failure) = (indexed.state.facts()?, Cell::new(None));
    let outcome = read(&FactTable::new(|key| facts?.record(key).map_err(|error| failure.set(Some(error))).ok()?));
    failure.take().map_or(Ok(outcome), |error| Err(error.into()))
}
