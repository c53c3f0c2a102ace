//! A small index with some bytes replaced and its checksums made right again. A reader may report damage, but may not
//! panic, hang or allocate without bound.

mod sample;

use std::sync::LazyLock;

use symtrail_index::{BitSet, BlockCache, Catalogue, Id, Reach, Result, Snapshot, Transaction};
use symtrail_query::{Pattern, PatternOptions};
use symtrail_terms::Plan;

use sample::{PROJECT, Sample};

static SAMPLE: LazyLock<Sample> = LazyLock::new(Sample::new);

static PLANS: LazyLock<[Plan; 4]> = LazyLock::new(|| {
    [r"\bname3\b", "ame1.*long", "(?i)FILE|->", "[a-z]{2}7"]
        .map(|regex| Pattern::new(&[regex], PatternOptions::default()).expect("it is a regex").plan())
});

pub fn check(edits: &[u8]) {
    let Ok(snapshot) = SAMPLE.damaged(edits).snapshot(&Snapshot::default(), |_| true) else { return };
    let Some(project) = snapshot.project(PROJECT) else { return };
    _ = project.facts().map(|facts| facts.map(|facts| (facts.head().is_ok(), facts.record(1), facts.record(2))));
    _ = snapshot.for_each_known_entry(&[PROJECT.to_owned()], |_| {});
    if let Ok(catalogue) = project.catalogue() {
        browse(&catalogue);
        for &segment in &project.segments {
            PLANS.iter().for_each(|plan| _ = search(&snapshot, &catalogue, segment, plan));
            _ = find_tagged(&snapshot, &catalogue, segment);
        }
        for entry in catalogue.entries(catalogue.positions()).flatten() {
            _ = entry.record.content.map(|id| read(&snapshot, id));
            _ = entry.record.analysis.map(|id| (snapshot.analysis_head(id).is_ok(), snapshot.analysis_body(id)));
        }
    }
    // A query's own update builds on whatever it finds.
    let mut transaction = Transaction::in_memory(snapshot);
    _ = transaction.change_project(PROJECT, &[sample::change("src/05.c", None)]);
    _ = transaction.compact(u64::MAX, &symtrail_cancel::Cancel::NEVER);
}

fn browse(catalogue: &Catalogue) {
    _ = (catalogue.find(b"src/07.c"), catalogue.files_named(b"03.c"), catalogue.with_read_errors());
    for folder in [&b""[..], b"src/"] {
        _ = catalogue.subtree(folder).and_then(|subtree| catalogue.children(folder, subtree));
    }
}

fn search(snapshot: &Snapshot, catalogue: &Catalogue, id: u32, plan: &Plan) -> Result<()> {
    let segment = snapshot.segment(id)?;
    for reach in [Reach::Line, Reach::File] {
        let contents = segment.contents_in(&segment.blocks_admitted(plan, reach)?)?;
        let mut files = BitSet::with_capacity(catalogue.positions().end);
        catalogue.add_files_with_content(id, &contents, &mut files)?;
        assert_eq!(files.len(), catalogue.positions().end);
    }
    Ok(())
}

fn find_tagged(snapshot: &Snapshot, catalogue: &Catalogue, id: u32) -> Result<()> {
    let (mut analyses, mut files) = (BitSet::new(), BitSet::new());
    snapshot.segment(id)?.add_analyses_tagged(1, &mut analyses)?;
    catalogue.add_files_with_analysis(id, &analyses, &mut files)?;
    files.ones().try_for_each(|file| catalogue.entry(file).map(drop))
}

fn read(snapshot: &Snapshot, id: Id) -> Result<()> {
    let content = snapshot.content(id)?;
    _ = (content.block_at(content.bytes() / 2), content.original());
    assert_eq!(content.text(&mut BlockCache::default())?.len(), content.bytes());
    Ok(())
}
