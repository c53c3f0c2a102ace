//! The records of a class that no outline lists: those that are anonymous, or made by a loop or a defm.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use symtrail_frontend::{AnswerRow, FileId, Precision, Session, Site};
use symtrail_lang::Language;
use symtrail_outline::{Kind, Role};

use super::{Root, root};
use crate::include_graph::{outermost, tree};

/// Adds them to `found`, which holds the subclasses of `classes` and the records that the outlines list.
pub(crate) fn derived_records(
    session: &Session,
    classes: &[Site],
    found: &mut Vec<AnswerRow>,
    notes: &mut Vec<String>,
) {
    let is_tablegen = |file| session.project.language(file) == Language::TableGen;
    let asked = classes.iter().filter_map(|&site| session.symbol(site));
    let asked = asked.filter(|(document, class)| class.kind == Kind::Class && is_tablegen(document.file));
    let mut family: Vec<(FileId, &str)> = asked.map(|(document, class)| (document.file, class.name)).collect();
    let mut roots: Vec<FileId> = family.iter().flat_map(|&(file, _)| outermost(session, file, |_| true)).collect();
    roots.sort_by_cached_key(|&file| session.project.path(file));
    roots.dedup();
    let roots: Vec<&Root> =
        roots.into_par_iter().filter(|_| !session.is_out_of_time()).map(|file| root(session, file)).collect();
    let subclasses = found.iter().filter(|it| it.kind == Some(Kind::Class) && it.precision == Precision::Scope);
    family.extend(subclasses.map(|class| (class.file, class.name.as_str())));

    let mut seen: HashSet<(FileId, u32, &str)> = found.iter().map(|it| (it.file, it.offset, &*it.name)).collect();
    let mut records = Vec::new();
    for root in roots {
        notes.extend(root.notes());
        let files: HashMap<&[u8], FileId> =
            root.catalog.files().filter_map(|path| Some((path, root.file_at(session, path)?))).collect();
        let included = tree(session, root.file);
        let names: HashSet<&str> = family.iter().filter(|(file, _)| included.contains(file)).map(|it| it.1).collect();
        let first = records.len();
        for entry in root.catalog.records().filter(|entry| entry.classes().any(|class| names.contains(class))) {
            let place = entry.chain().first().and_then(|place| Some((*files.get(place.path)?, place.offset)));
            // Anonymous records are listed once for each line that makes any.
            let identity = if entry.is_anonymous() { "" } else { entry.name };
            let place = place.filter(|&(file, offset)| seen.insert((file, offset, identity)));
            records.extend(place.map(|(file, offset)| occurrence(file, offset, entry.name)));
        }
        records[first..].sort_by_key(|record| (record.file, record.offset));
    }
    found.append(&mut records);
}

fn occurrence(file: FileId, offset: u32, name: &str) -> AnswerRow {
    AnswerRow::new(file, offset, name, Some(Kind::Record), Role::Definition)
}
