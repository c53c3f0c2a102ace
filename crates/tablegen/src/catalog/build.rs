//! Writing down what an evaluation found.

use foldhash::{HashMap, HashSet};

use super::layout::{CatalogReader, CatalogTable, CatalogWriter, NONE};
use crate::backend::{self, literal_start};
use crate::eval::{Evaluator, Record, SourcePosition};
use crate::{Limit, Sources};

pub(super) fn build(evaluator: &mut Evaluator, sources: &dyn Sources) -> CatalogReader {
    let mut writer = CatalogWriter::default();
    write_inputs(&mut writer, evaluator, sources);

    let mut listings = Vec::new();
    let mut names = HashSet::default();
    backend::list(evaluator, |listing| listings.extend(names.insert(listing.name).then_some(listing)));
    listings.sort_unstable_by_key(|listing| listing.name);

    let mut steps = HashMap::default();
    let mut aliases = Vec::new();
    for listing in listings {
        let classes = listing.record.direct_classes().collect::<Vec<_>>().join(" ");
        let step = write_steps(&mut writer, &mut steps, listing.record);
        let [name, classes, namespace] = [listing.name, &classes, listing.namespace].map(|text| writer.string(text));
        let record = writer.push(CatalogTable::Records, [name, step, classes, namespace, listing.category as u32]);
        let named = listing.aliases.into_iter().filter(|(_, text)| !text.is_empty());
        aliases.extend(named.map(|(alias, text)| (alias as u32, alias.normal_form(&text).into_owned(), record)));
    }
    aliases.sort_by(|left, right| (left.0, literal_start(&left.1)).cmp(&(right.0, literal_start(&right.1))));
    for (alias, text, record) in aliases {
        let text = writer.string(text);
        writer.push(CatalogTable::Aliases, [alias, text, record]);
    }
    let limit = Limit::ALL.iter().position(|&limit| Some(limit) == evaluator.budget.met);
    writer.finish(limit.map_or(0, |place| place as u32 + 1))
}

fn write_inputs(writer: &mut CatalogWriter, evaluator: &Evaluator, sources: &dyn Sources) {
    for path in &evaluator.files {
        let row = [writer.string(path), writer.string(sources.hash(path).unwrap_or_default())];
        writer.push(CatalogTable::Files, row);
    }
    for include in &evaluator.includes {
        let written = writer.string(include.written);
        writer.push(CatalogTable::Includes, [include.includer, written, include.found.unwrap_or(NONE)]);
    }
}

fn write_steps<'a>(writer: &mut CatalogWriter, known: &mut HashMap<[u32; 3], u32>, record: &'a Record<'a>) -> u32 {
    let outward: Vec<SourcePosition> = record.positions().collect();
    outward.into_iter().rev().fold(NONE, |before, SourcePosition { file, offset }| {
        let row = [file, offset, before];
        *known.entry(row).or_insert_with(|| writer.push(CatalogTable::Steps, row))
    })
}
