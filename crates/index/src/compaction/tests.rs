//! The figures that a commit keeps agree with a walk over every record, and a small commit makes no such walk.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::SegmentUsage;
use crate::{Change, CompactionBudget, NewAnalysis, NewContent, Record, Snapshot, Store, Transaction};

const QUERY_BUDGET: CompactionBudget = CompactionBudget { bytes: 8 << 20, allows_overdue_work: true };

/// Stores the text of each number, which is the same for equal numbers, and returns the changes that give it a path.
fn store(transaction: &mut Transaction, files: &[(u32, Option<u32>)]) -> Vec<Change> {
    let changes = transaction.add_segment(files, 0, |&(path, text), worker| {
        let mut record = None;
        if let Some(text) = text {
            let (key, body) = (std::array::from_fn(|at| text.to_le_bytes()[at % 4]), vec![0; text as usize % 7]);
            let text = format!("word{text}\n").repeat(1 + text as usize % 5);
            let content = worker.add_content(&key, &NewContent { text: text.as_bytes(), form: 0, original: None })?;
            let analysis = worker.add_analysis(&key, || NewAnalysis { body, ..NewAnalysis::default() })?;
            record = Some(Record { content: Some(content), analysis: Some(analysis), ..Record::default() });
        }
        Ok(Change { path: format!("{path:06}").into(), detail: Vec::new(), record })
    });
    changes.unwrap()
}

/// The live bytes of each segment, from every record of every project. Also checks each project's list of segments.
fn full_recount(snapshot: &Snapshot) -> BTreeMap<u32, u64> {
    let mut items = BTreeSet::new();
    for project in snapshot.projects.values() {
        let (catalogue, mut segments) = (project.catalogue().unwrap(), BTreeSet::new());
        for entry in catalogue.entries(catalogue.positions()) {
            let record = entry.unwrap().record;
            let (content, analysis) = (record.content.unwrap(), record.analysis.unwrap());
            items.insert((content, "content", snapshot.content(content).unwrap().bytes()));
            items.insert((analysis, "analysis", snapshot.analysis_body(analysis).unwrap().len()));
            segments.extend([content.segment, analysis.segment]);
        }
        assert_eq!(project.segments, Vec::from_iter(segments));
    }
    let mut live = BTreeMap::new();
    items.into_iter().for_each(|(id, _, bytes)| *live.entry(id.segment).or_default() += bytes as u64);
    live
}

#[derive(Clone, Debug)]
enum ProjectChange {
    Edit(Vec<(u32, Option<u32>)>),
    /// Makes the project a revision that differs from its relatives in these files.
    Replace(Vec<(u32, Option<u32>)>),
    Remove,
}

fn step() -> impl Strategy<Value = ProjectChange> {
    // The first 200 texts are those that each project starts with, so edits also share and revive contents.
    let files = || prop::collection::vec((0..220u32, prop::option::weighted(0.8, 0..400u32)), 1..12);
    prop_oneof![6 => files().prop_map(ProjectChange::Edit), 2 => files().prop_map(ProjectChange::Replace), 1 => Just(ProjectChange::Remove)]
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn kept_figures_agree_with_a_full_recount(steps in prop::collection::vec((0..3usize, step(), any::<bool>()), 1..12)) {
        let names = ["a", "b", "c"].map(String::from);
        let start: Vec<_> = (0..200).map(|number| (number, Some(number))).collect();
        let mut snapshot = Snapshot::default();
        for (project, step, has_budget) in steps {
            let (name, before) = (&names[project], snapshot.clone());
            let mut transaction = Transaction::in_memory(snapshot);
            match step {
                ProjectChange::Edit(files) => {
                    let files = if before.project(name).is_some() { files } else { [&start[..], &files].concat() };
                    let changes = store(&mut transaction, &files);
                    transaction.change_project(name, &changes).unwrap();
                }
                ProjectChange::Replace(files) => {
                    let files = BTreeMap::from_iter(start.iter().copied().chain(files));
                    let changes = store(&mut transaction, &Vec::from_iter(files));
                    transaction.replace_project(name, &Vec::from_iter(changes.iter().filter_map(Change::entry)), &names).unwrap();
                }
                ProjectChange::Remove => transaction.retain_projects(|other| other != name),
            }
            transaction.compact(if has_budget { QUERY_BUDGET } else { 0.into() }, &symtrail_cancel::Cancel::NEVER).unwrap();
            snapshot = transaction.commit().unwrap();

            let recounted = full_recount(&snapshot);
            prop_assert!(snapshot.segments.keys().eq(recounted.keys()));
            for (id, live) in recounted {
                let kept = snapshot.segments[&id].usage.unwrap();
                let counts = |usage: SegmentUsage| (usage.live_bytes, usage.dead_bytes);
                // Figures that were counted in this commit are exact. Older ones miss no more than they say.
                if before.segments.get(&id).is_none_or(|old| counts(old.usage.unwrap()) != counts(kept)) {
                    prop_assert_eq!(kept.live_bytes, live);
                }
                prop_assert!(kept.live_bytes <= live + kept.released_bytes && kept.released_bytes * 8 <= kept.live_bytes);
            }
        }
    }
}

#[test]
fn small_commits_read_few_pages_and_no_other_project() {
    let folder = tempfile::tempdir().unwrap();
    let index = Store::new(folder.path().to_owned());
    let begin = || Transaction::on_disk(index.lock().unwrap(), &Snapshot::default()).unwrap();
    let mut transaction = begin();
    let changes = store(&mut transaction, &Vec::from_iter((0..42_000).map(|number| (number, Some(number)))));
    transaction.change_project("edited", &changes[..40_000]).unwrap();
    transaction.change_project("other", &changes[40_000..]).unwrap();
    transaction.compact(QUERY_BUDGET, &symtrail_cancel::Cancel::NEVER).unwrap();
    transaction.commit().unwrap();

    let mut merges = 0;
    for number in 0..14 {
        let mut transaction = begin();
        let before = transaction.snapshot().clone();
        let changes = store(&mut transaction, &[(number * 1000, Some(100_000 + number))]);
        transaction.change_project("edited", &changes).unwrap();
        transaction.compact(QUERY_BUDGET, &symtrail_cancel::Cancel::NEVER).unwrap();
        merges += usize::from(transaction.commit().unwrap().segment_count() < before.segment_count());

        let pages_read = |project: &str| before.projects[project].base.table().unwrap().pages_read();
        // The edited project's base layer has about 1,000 pages.
        assert!(pages_read("edited") < 150, "{} pages in commit {number}", pages_read("edited"));
        assert_eq!(pages_read("other"), 0);
    }
    assert_eq!(merges, 2);
}
