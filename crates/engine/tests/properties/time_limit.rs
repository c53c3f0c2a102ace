//! An answer that the time limit cut short says so.

use std::time::Duration;

use symtrail_engine::{Question, Target};

use crate::{TIME_LIMIT, current, indexed, projects};

#[test]
fn navigation_says_when_time_ran_out() {
    let folder = tempfile::tempdir().unwrap();
    let tree = folder.path().join("p");
    std::fs::create_dir(&tree).unwrap();
    std::fs::write(tree.join("a.c"), "int cups;\nint count(void) { return cups; }\n").unwrap();
    let view = current(&indexed(&folder.path().join("index"), &tree));
    let refs = |limit| view.navigate(Question::Refs, &Target::Name("cups".into()), &projects(), limit).unwrap();

    let whole = refs(TIME_LIMIT);
    assert_eq!((whole.results.len(), whole.incomplete.len()), (2, 0));
    let sentence = "Time ran out before every file was read, so some results may be missing.";
    assert_eq!(refs(Duration::ZERO).incomplete, [sentence]);
}
