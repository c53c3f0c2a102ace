//! Work trees that a query adds by itself.

use std::fs;

use crate::harness::{Scratch, eventually};

/// The work tree `p` has been added by a query.
fn adopted() -> Scratch {
    let p = Scratch::repository();
    p.commit_files("First", &[("a.c", "int needle;\n")]);
    p.run(&["grep", "needle"]).ok();
    p
}

#[test]
fn only_a_private_server_has_it_until_it_is_named() {
    let p = adopted();
    assert_eq!(p.serve(&[]).settled().get("/raw/p/a.c").status, 200);
    let server = p.serve(&["--public"]).settled();
    assert_eq!(server.get("/raw/p/a.c").status, 404);
    p.run(&["index"]).ok();
    p.git(&["worktree", "add", "../later"]);
    p.run_in("../later", &["grep", "needle"]).ok();
    p.run(&["index", "."]).ok();
    eventually(|| server.get("/raw/p/a.c").status, 200);
    assert_eq!(server.get("/raw/later/a.c").status, 404);
    assert!(server.said().contains("p was added by a query, so it is not served"));
}

#[test]
fn it_leaves_the_index_when_it_is_deleted_and_a_named_one_does_not() {
    let p = adopted();
    for tree in ["../short", "../named"] {
        p.git(&["worktree", "add", tree]);
        p.run_in(tree, &["grep", "needle"]).ok();
    }
    p.run(&["index", "../named"]).ok();
    p.git(&["worktree", "remove", "../short"]);
    assert_eq!(p.run_in("..", &["grep", "needle"]).ok().out.lines().count(), 2);
    assert!(!p.run(&["status"]).ok().out.contains("short"));

    fs::remove_dir_all(p.root.join("named")).unwrap();
    p.run_in("..", &["grep", "needle"]).fails_with("project named may be out of date");
}

#[test]
fn the_query_that_adds_it_builds_its_index_even_with_no_refresh() {
    let p = Scratch::repository();
    p.commit_files("First", &[("a.c", "int needle;\n")]);
    assert_eq!(p.places(&["grep", "--no-refresh", "-l", "needle"]), ["a.c"]);
}
