use std::collections::BTreeMap;

use proptest::prelude::*;
use symtrail_index::{BitSet, Change, Error, Id, NewContent, Reach, Record, Snapshot, Store, Transaction};
use symtrail_query::{Pattern, PatternOptions};

fn change(path: &str, record: Option<Record>) -> Change {
    Change { path: path.into(), detail: Vec::new(), record }
}

/// Each text is padded, so that it has a block to itself.
fn store_texts(transaction: &mut Transaction, texts: &[&str]) -> Vec<Id> {
    let add = transaction.add_segment(texts, 0, |text, worker| {
        let mut key = [0; 32];
        key.iter_mut().zip(text.bytes()).for_each(|(slot, byte)| *slot = byte);
        let padded = format!("{text}\n{}", " ".repeat(9000));
        worker.add_content(&key, &NewContent { text: padded.as_bytes(), form: 0, original: None })
    });
    add.unwrap()
}

#[test]
fn a_plan_admits_only_the_blocks_that_can_match() {
    let long = format!("x{}needle{}", "a".repeat(300), "b".repeat(300));
    let texts = ["p->getParent()", "EXP 0", "EXPORT", "“word”", "\u{212a}elvin", "kelvin", "ABCD_1234", &long, "Jq"];
    let mut transaction = Transaction::in_memory(Snapshot::default());
    let ids = store_texts(&mut transaction, &texts);
    let segment = transaction.snapshot().segment(0).unwrap();
    for (regex, expected) in [
        ("->getPar", &[0][..]),
        (r"\bEXP\b", &[1]),
        ("EXP", &[1, 2]),
        (r"\bword\b", &[3]),
        ("(?i)KELVIN", &[4, 5]),
        (r"[A-Z]{4}_\d{4}", &[6]),
        ("aaneedlebb", &[7]),
        ("Jq", &[8]),
        ("absent|missing", &[]),
    ] {
        let plan = Pattern::new(&[regex], PatternOptions::default()).unwrap().plan();
        let contents = segment.contents_in(&segment.blocks_admitted(&plan, Reach::Line).unwrap()).unwrap();
        let admitted: Vec<usize> =
            (0..texts.len()).filter(|text| contents.contains(ids[*text].ordinal as usize)).collect();
        assert_eq!(admitted, expected, "{regex}");
    }
}

#[test]
fn a_reader_keeps_its_snapshot_while_writers_move_on() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path().to_owned());
    let commit = |text: &str| {
        let mut transaction = Transaction::on_disk(store.lock().unwrap(), &Snapshot::default()).unwrap();
        let content = store_texts(&mut transaction, &[text]).pop();
        transaction.change_project("p", &[change("a", Some(Record { content, ..Record::default() }))]).unwrap();
        transaction.commit().unwrap();
    };
    let read = |snapshot: &Snapshot| {
        let (_, entry) = snapshot.project("p").unwrap().catalogue().unwrap().find(b"a").unwrap().unwrap();
        snapshot
            .content(entry.record.content.unwrap())
            .unwrap()
            .text(&mut Default::default())
            .unwrap()
            .trim_ascii()
            .to_vec()
    };
    commit("first");
    let before = store.snapshot(&Snapshot::default(), |_| true).unwrap();
    commit("second");
    let after = store.snapshot(&before, |_| true).unwrap();
    assert_eq!((read(&before), read(&after), after.segment_count()), (b"first".to_vec(), b"second".to_vec(), 1));
}

#[test]
fn an_index_of_a_newer_format_is_refused_and_not_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let body = " symtrail 99\n{}\n";
    std::fs::write(folder.path().join("manifest"), format!("{:08x}{body}", crc32fast::hash(body.as_bytes()))).unwrap();
    let refusal = Transaction::repairing(Store::new(folder.path().to_owned()).lock().unwrap()).err();
    assert!(matches!(refusal, Some(Error::NewerFormat { found: 99, .. })));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    /// The base is big enough for most commits to go to the delta, and for some to fold it in.
    #[test]
    fn a_layered_catalogue_equals_a_map(commits in prop::collection::vec(prop::collection::vec((0..900u32, prop::option::of(0..40u32)), 1..8), 1..10)) {
        let path = |number: u32| format!("{number:03}");
        let record = |ordinal: u32| Record { content: Some(Id { segment: 0, ordinal }), has_read_error: ordinal == 7, ..Record::default() };
        let first: Vec<_> = (0..900).step_by(2).map(|number| (number, Some(number % 40))).collect();
        let mut model = BTreeMap::new();
        let mut transaction = Transaction::in_memory(Snapshot::default());
        for commit in [first].into_iter().chain(commits) {
            let changes: Vec<_> = commit.iter().map(|(number, ordinal)| change(&path(*number), ordinal.map(record))).collect();
            transaction.change_project("p", &changes).unwrap();
            model.extend(commit.iter().map(|(number, ordinal)| (path(*number).into_bytes(), ordinal.map(record))));
            model.retain(|_, record| record.is_some());

            let catalogue = transaction.snapshot().project("p").unwrap().catalogue().unwrap();
            let entries = catalogue.entries(catalogue.positions()).map(|entry| entry.map(|entry| (entry.path.to_vec(), Some(entry.record))));
            prop_assert_eq!(entries.map(Result::unwrap).collect::<Vec<_>>(), Vec::from_iter(model.clone()));
            for (number, _) in &commit {
                let found = catalogue.find(path(*number).as_bytes()).unwrap().map(|(_, entry)| entry.record);
                prop_assert_eq!(found, model.get(path(*number).as_bytes()).copied().flatten());
            }
            let sevens: Vec<&[u8]> = model.iter().filter(|(_, known)| **known == Some(record(7))).map(|(path, _)| &path[..]).collect();
            let mut files = BitSet::with_capacity(catalogue.positions().end);
            catalogue.add_files_with_content(0, &BitSet::from_iter([7]), &mut files).unwrap();
            prop_assert_eq!(&files.ones().map(|file| catalogue.entry(file).unwrap().unwrap().path).collect::<Vec<_>>(), &sevens);
            prop_assert_eq!(&catalogue.with_read_errors().unwrap().iter().map(|entry| entry.path).collect::<Vec<_>>(), &sevens);
        }
    }
}

#[test]
fn an_index_that_another_is_making_is_not_taken_for_foreign_files() {
    for _ in 0..100 {
        let folder = tempfile::tempdir().unwrap();
        let store = symtrail_index::Store::new(folder.path().join("index"));
        std::thread::scope(|scope| {
            let set = |number: &mut u8| {
                *number = 7;
                Ok::<_, symtrail_index::Error>(())
            };
            let store = &store;
            let writer = scope.spawn(move || store.edit_settings(set).unwrap());
            while !writer.is_finished() {
                assert!([0, 7].contains(&store.settings::<u8>().unwrap()));
            }
        });
    }
}
