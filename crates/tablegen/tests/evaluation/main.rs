//! What evaluating TableGen gives.

mod backend;
mod bad_input;
mod names;
mod values;

use std::collections::HashMap;

use symtrail_cancel::Cancel;
use symtrail_tablegen::{Alias, Card, Catalog, Limits};

const ROOT: &str = "root.td";

/// Small enough to be met at once.
const LIMITS: Limits = Limits { depth: 2_000, steps: 300_000, records: 2_000, bytes: 64 << 20, cancel: Cancel::NEVER };

/// Evaluates `fixture`, in which a line `--- path` starts a file after the root, and checks each of its claims:
///
/// | Claim | Meaning |
/// |---|---|
/// | `//> defs: A B` | These are all the records. |
/// | `//> X.size: 4` | The value of a field. |
/// | `//> Mnemonic add: A B` | The records that have this alias. |
/// | `//> limit: depth` | The limit that was met. Without this claim, none may be. |
#[track_caller]
fn check(fixture: &str) {
    let mut files = fixture.split("\n--- ");
    let mut sources = HashMap::from([(ROOT, files.next().unwrap())]);
    sources.extend(files.map(|file| file.split_once('\n').unwrap()));
    let evaluated = Catalog::evaluate(&sources, ROOT.as_bytes(), LIMITS);
    let catalog = Catalog::from_bytes(evaluated.as_bytes().to_vec()).unwrap();
    assert!(catalog.is_current(&sources));
    assert_eq!(catalog.limit_met().is_some(), fixture.contains("//> limit:"), "{:?}", catalog.limit_met());
    for (_, claim) in fixture.lines().filter_map(|line| line.split_once("//> ")) {
        let (subject, expected) = claim.split_once(':').unwrap();
        let found = match (subject.split_once(' '), subject.split_once('.')) {
            (Some((sort, spelling)), _) => {
                catalog.aliased(alias(sort), spelling).iter().map(|it| it.name).collect::<Vec<_>>().join(" ")
            }
            (_, Some((record, field))) => {
                let card = Card::evaluate(&sources, ROOT.as_bytes(), record, LIMITS).expect(record);
                card.fields.into_iter().find(|it| it.name == field).expect(field).value
            }
            _ if subject == "limit" => catalog.limit_met().unwrap().word().to_owned(),
            _ => catalog.records().map(|it| it.name).collect::<Vec<_>>().join(" "),
        };
        assert_eq!(found, expected.trim(), "{subject}");
    }
}

fn alias(name: &str) -> Alias {
    use Alias::*;
    let all = [Register, AssemblyRegister, Intrinsic, Mnemonic, Cpu, Feature, Builtin, Code];
    all.into_iter().find(|alias| format!("{alias:?}") == name).unwrap()
}
