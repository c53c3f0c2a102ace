//! The TableGen parser and evaluator. The first file is the root.

use std::collections::HashMap;

use symtrail_cancel::Cancel;
use symtrail_tablegen::{Card, Catalog, Limits, Names};

use crate::input::{files, some_of};

/// Small, so that an endless program does not stall the fuzzer.
pub(crate) const LIMITS: Limits =
    Limits { depth: 200, steps: 20_000, records: 200, bytes: 8 << 20, cancel: Cancel::NEVER };

pub fn check(bytes: &[u8]) {
    let files = files(bytes);
    let Some((root, _)) = files.first() else { return };
    let sources: HashMap<&str, &str> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let text = sources[root.as_str()];
    let names = Names::read(text);
    for name in (0..text.len() as u32).filter_map(|offset| names.at(offset)) {
        assert!(text.get(name.range.start as usize..name.range.end as usize).is_some(), "{name:?}");
    }

    let catalog = Catalog::evaluate(&sources, root.as_bytes(), LIMITS);
    assert!(catalog.is_current(&sources));
    for record in some_of(catalog.records().collect(), 2) {
        assert!(catalog.record(record.name).is_some());
        for place in record.chain() {
            assert!(catalog.made_at(place).iter().any(|made| made.name == record.name));
        }
        record.aliases().for_each(|(alias, spelling)| drop(catalog.aliased(alias, spelling)));
        Card::evaluate(&sources, root.as_bytes(), record.name, LIMITS);
    }
}
