//! Tables whose checksums are right and whose numbers are not, as a faulty writer would leave them.

use std::sync::Arc;

use crate::table::{Destination, TableFile, TableWriter};
use crate::{BitSet, Change, Error, Id, NewAnalysis, NewContent, Record, Result, Snapshot, Transaction};

const FIRST: Id = Id { segment: 0, ordinal: 0 };
const HUGE: &[u8] = &[0xff; 4];

/// One text and one of three analyses under 40 paths, two of them in a delta.
fn sample() -> Snapshot {
    let mut transaction = Transaction::in_memory(Snapshot::default());
    let added = transaction.add_segment(&[()], 0, |(), worker| {
        worker.add_content(&[0; 32], &NewContent { text: b"text\n", form: 0, original: None })?;
        worker.add_analysis(&[1; 32], NewAnalysis::default)?;
        worker.add_analysis(&[2; 32], NewAnalysis::default)?;
        worker.add_analysis(&[0; 32], || NewAnalysis { tags: vec![1], ..NewAnalysis::default() })
    });
    let record = Some(Record { content: Some(FIRST), analysis: added.unwrap().pop(), ..Record::default() });
    let changes: Vec<_> = (0..40).map(|name| Change { path: vec![name], detail: Vec::new(), record }).collect();
    transaction.change_project("p", &changes[..38]).unwrap();
    transaction.change_project("p", &changes[38..]).unwrap();
    transaction.commit().unwrap()
}

fn overwrite(file: &mut Arc<TableFile>, section: usize, at: usize, new: &[u8]) {
    let (table, mut writer) = (file.table().unwrap(), TableWriter::create(&Destination::Memory, "test").unwrap());
    for number in 0..8 {
        let mut bytes = table.all_rows::<u8>(number).unwrap_or_default().to_vec();
        if number == section {
            bytes[at..at + new.len()].copy_from_slice(new);
        }
        writer.section(&bytes[..]).unwrap();
    }
    *file = Arc::new(writer.finish().unwrap());
}

fn read_all(snapshot: Snapshot) -> Result<()> {
    let (segment, catalogue) = (snapshot.segment(0)?, snapshot.projects["p"].catalogue()?);
    let mut found = BitSet::new();
    snapshot.content(FIRST)?.text(&mut Default::default())?;
    segment.add_analyses_tagged(1, &mut found)?;
    catalogue.add_files_with_content(0, &segment.contents_in(&BitSet::from_iter([0]))?, &mut found)?;
    catalogue.entries(catalogue.positions()).try_for_each(|entry| entry.map(drop))?;
    Transaction::in_memory(snapshot).compact(u64::MAX, &symtrail_cancel::Cancel::NEVER).map(drop)
}

#[test]
fn a_number_out_of_range_is_damage() {
    type Pick = fn(&mut Snapshot) -> &mut Arc<TableFile>;
    let text: Pick = |snapshot| &mut snapshot.segments.get_mut(&0).unwrap().text;
    let analyses: Pick = |snapshot| &mut snapshot.segments.get_mut(&0).unwrap().analyses;
    let base: Pick = |snapshot| &mut Arc::make_mut(snapshot.projects.get_mut("p").unwrap()).base;
    let delta: Pick = |snapshot| Arc::make_mut(snapshot.projects.get_mut("p").unwrap()).delta.as_mut().unwrap();
    read_all(sample()).unwrap();
    for (what, pick, section, at, bytes, fault) in [
        ("a block's length", text, 1, 12, HUGE, "too short"),
        ("a block's member", text, 2, 0, HUGE, "a number is out of range"),
        ("a content's count of blocks", text, 3, 36, &[0; 4], "wrong length"),
        ("a tag's analysis", analyses, 3, 0, &[1 << 2 | 3, 0, 0, 0], "a number is out of range"),
        ("an entry's content", base, 1, 40, HUGE, "a number is out of range"),
        ("a link's content", base, 2, 0, HUGE, "a number is out of range"),
        ("a link's entry", base, 2, 8, HUGE, "a number is out of range"),
        ("the positions of a delta", delta, 6, 0, &[0; 8], "out of range"),
    ] {
        let mut snapshot = sample();
        overwrite(pick(&mut snapshot), section, at, bytes);
        let error = read_all(snapshot).expect_err(what);
        assert!(matches!(error, Error::Damaged(_)) && error.to_string().contains(fault), "{what}: {error}");
    }
}
