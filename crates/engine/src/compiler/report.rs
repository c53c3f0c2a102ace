//! The head of a project's table of facts: the postcard encoding of a [`Report`]. One that cannot be read counts as
//! none, so the table is made again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use symtrail_index::Key;
use symtrail_precise::{ContentHash, table};

use super::units::Units;
use crate::view::Indexed;
use crate::{Result, View};

/// What a table was made from.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    table_version: u32,
    clang: Option<[u8; 32]>,
    pub scip: Option<ContentHash>,
    pub units: BTreeSet<String>,
    /// Each unit that failed, with its first error.
    pub failures: BTreeMap<String, String>,
    /// The version of each file that a document of the SCIP index has fitted.
    pub fitted: BTreeMap<String, Key>,
    /// The files whose facts could not be used, each with the version that the project had, if any.
    pub left_out: BTreeMap<String, Option<Key>>,
}

impl Report {
    pub fn new(units: Option<&Units>, scip: Option<ContentHash>) -> Report {
        let failures = units.iter().flat_map(|units| &units.parsed.failures);
        Report {
            table_version: table::VERSION,
            clang: units.map(|units| units.parsed.fingerprint),
            scip,
            units: units.map(|units| units.paths.clone()).unwrap_or_default(),
            failures: failures.map(|failure| (failure.unit.clone(), failure.first_error.clone())).collect(),
            ..Report::default()
        }
    }

    pub fn of(indexed: &Indexed) -> Result<Option<Report>> {
        let head = indexed.state.facts()?.map(|facts| facts.head()).transpose()?;
        let report: Option<Report> = head.and_then(|head| postcard::from_bytes(head).ok());
        Ok(report.filter(|report| report.table_version == table::VERSION))
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("plain data can always be encoded")
    }

    /// Whether a table made from the inputs of `new` could hold nothing that this one lacks.
    pub fn still_holds(&self, new: &Report, view: &View, indexed: &Indexed) -> Result<bool> {
        for (path, version) in &self.left_out {
            if view.version_of(indexed, path)? != *version {
                return Ok(false);
            }
        }
        Ok((self.clang, self.scip, &self.units) == (new.clang, new.scip, &new.units))
    }
}
