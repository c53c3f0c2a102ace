//! A server's background threads.

use std::time::Duration;

use symtrail_engine::{Caller, Cancel, Engine, Live, Registration, Selection, Source};

#[test]
fn after_a_thread_dies_no_answer_is_called_current() {
    let folder = tempfile::tempdir().unwrap();
    let tree = folder.path().join("p");
    std::fs::create_dir(&tree).unwrap();
    std::fs::write(tree.join("a.c"), "int a;\n").unwrap();
    let engine = Engine::new(&folder.path().join("index"));
    let projects =
        engine.register(&Registration { sources: vec![Source::unnamed(tree)], ..Default::default() }).unwrap();

    // The follower reports the first index, and reports again while it handles that panic, which ends it.
    let live = Live::start(&engine, Selection::default(), Default::default(), |_, _| panic!("on purpose")).unwrap();
    let look = || live.look_at(&projects, Duration::from_secs(60), &Cancel::default());
    assert!((0..1000).any(|_| !look()));
    assert!((0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        live.is_failing()
    }));
    assert!(!look());
    assert!(live.view_for(&Caller::default()).caveat_of("p").unwrap().contains("may be out of date"));
}
