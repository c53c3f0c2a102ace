//! An answer that the time limit cut short says so.

use std::time::Duration;

use symtrail_protocol::{Navigate, Question, Target, sentences};

use crate::{current, indexed, projects};

#[test]
fn navigation_says_when_time_ran_out() {
    let folder = tempfile::tempdir().unwrap();
    let tree = folder.path().join("p");
    std::fs::create_dir(&tree).unwrap();
    std::fs::write(tree.join("a.c"), "int cups;\nint count(void) { return cups; }\n").unwrap();
    let client = current(&indexed(&folder.path().join("index"), &tree));
    let request = Navigate::new(Question::Refs, Target::Name("cups".into()), projects());
    let refs = |limit| client.within(limit).ask(request.clone()).unwrap();

    let whole = refs(Duration::MAX);
    assert_eq!((whole.results.len(), whole.incomplete.len()), (2, 0));
    let sentence = "Time ran out before every file was read, so some results may be missing.";
    assert_eq!(sentences(&refs(Duration::ZERO).incomplete), [sentence]);
}
