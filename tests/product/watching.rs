//! A running server follows its trees and the index.

use std::fs;

#[cfg(unix)]
use crate::harness::Ran;
use crate::harness::{NOTHING, Scratch, eventually};

#[test]
fn edits_moves_and_removals_reach_the_site() {
    for is_lock_held in [false, true] {
        let p = Scratch::indexed(&[("a.c", "alpha\n"), ("old/deep/b.c", "alpha\n")]);
        let server = p.serve(&[]).settled();
        let _lock = is_lock_held.then(|| p.hold_write_lock());
        p.write_all(&[("a.c", "bravo\n"), ("new/deep/c.c", "alpha\n")]);
        eventually(|| server.found("alpha"), ["new/deep/c.c", "old/deep/b.c"]);
        fs::rename(p.tree.join("old"), p.tree.join("moved")).unwrap();
        eventually(|| server.found("alpha"), ["moved/deep/b.c", "new/deep/c.c"]);
        p.write("moved/deep/b.c", "bravo\n");
        fs::remove_dir_all(p.tree.join("new")).unwrap();
        eventually(|| server.found("alpha"), NOTHING);
        assert_eq!(server.found("bravo"), ["a.c", "moved/deep/b.c"]);
    }
}

#[test]
fn the_site_follows_index_and_remove_unless_it_was_given_sources() {
    let p = Scratch::indexed(&[("a.c", "needle\n"), ("../q/b.c", "needle\n")]);
    let (all, one) = (p.serve(&[]).settled(), p.serve(&["."]).settled());
    p.run(&["index", "../q"]).ok();
    eventually(|| all.found("needle"), ["a.c", "b.c"]);
    assert_eq!((one.found("needle"), one.get("/xref/q/").status), (vec!["a.c".to_owned()], 404));
    p.run(&["remove", "p"]).ok();
    eventually(|| all.found("needle"), ["b.c"]);
}

#[test]
fn before_a_first_index_files_open_and_a_search_says_what_it_lacks() {
    let p = Scratch::new();
    p.write_all(&[("src/a.c", "int needle;\n"), ("secret/key", "needle\n")]);
    let lock = p.hold_write_lock();
    let server = p.serve(&[".", "--exclude", "secret"]);
    server.get("/").has("<progress").has("Being indexed");
    assert!(!server.get("/xref/p/").has("src/").body.contains("secret"));
    server.get("/xref/p/src/a.c").has("needle");
    assert_eq!(server.get("/raw/p/src/a.c").body, "int needle;\n");
    assert_eq!(
        ["/raw/p/secret/key", "/xref/p/secret/", "/raw/p/src/../secret/key"].map(|page| server.get(page).status),
        [404; 3]
    );
    server.get("/api/search?query=needle").has("project p is still being indexed");
    drop(lock);
    let server = server.settled();
    assert_eq!(server.found("needle"), ["src/a.c"]);
    assert!(server.said().contains("p: 1 file"));
}

/// The limit is lowered inside a user namespace of the test's own.
#[cfg(target_os = "linux")]
#[test]
fn at_the_watch_limit_the_server_says_so_and_polls() {
    let p = Scratch::indexed(&[("a/b/c/d.c", "alpha\n")]);
    let script = r#"echo 2 > /proc/sys/user/max_inotify_watches && exec "$0" serve --listen 0"#;
    let Some(mut command) = p.as_own_root(script) else { return };
    let server = crate::harness::Server::start(&mut command).settled();
    p.write("a/b/c/d.c", "bravo\n");
    eventually(|| server.found("bravo"), ["a/b/c/d.c"]);
    assert!(server.said().contains("watch limit is reached"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_stops_the_server_cleanly() {
    let p = Scratch::indexed(&[("a.c", "x\n")]);
    let mut server = p.serve(&[]);
    Ran::of(p.program("kill").args(["-INT", &server.process.id().to_string()])).ok();
    assert_eq!(server.process.wait().unwrap().code(), Some(0));
}

#[test]
fn an_index_that_is_deleted_under_a_server_is_made_again() {
    let p = Scratch::indexed(&[("a.c", "needle\n")]);
    let server = p.serve(&[]).settled();
    fs::rename(&p.index, p.root.join("deleted")).unwrap();
    eventually(|| p.index.join("tables").exists(), true);
    eventually(|| server.found("needle"), ["a.c"]);
}
