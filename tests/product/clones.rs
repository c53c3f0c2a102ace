//! Shallow and partial clones give the history that they have, and say what they lack.

use serde_json::json;

use crate::harness::Scratch;
use crate::history::{body, commit, logged};
use crate::mcp_session::{Piped, Session};

/// `m.c` is renamed to `n.c` with an edit, edited again, and renamed to `k.c` without one. The clone is project `c`.
fn cloned(option: &str) -> (Scratch, [String; 5]) {
    let p = Scratch::repository();
    let first = commit(&p, "Start", &[("m.c", &body()), ("other.c", "int other;\n")]);
    p.git(&["mv", "m.c", "n.c"]);
    let second = commit(&p, "Rework", &[("n.c", &(body() + "int x;\n"))]);
    let third = commit(&p, "Mend the kettle", &[("n.c", &(body() + "int y;\n"))]);
    p.git(&["mv", "n.c", "k.c"]);
    let fourth = commit(&p, "Move", &[]);
    let fifth = commit(&p, "Newcomer", &[("new.c", "int newcomer;\n")]);
    p.git(&["config", "uploadpack.allowFilter", "true"]);
    p.git(&["clone", option, &format!("file://{}", p.tree.display()), "../c"]);
    p.run(&["index", "../c"]).ok();
    (p, [first, second, third, fourth, fifth])
}

#[test]
fn every_front_end_says_that_a_shallow_clone_is_cut() {
    let (p, [first, _, _, oldest, _]) = cloned("--depth=2");
    let server = p.serve(&[]).settled();
    let says = |address: &str| server.get(address).body.contains("shallow clone");
    let files = ["history/c/FILE", "rss/c/FILE", "xref/c/FILE?a=true", "xref/c/FILE?a=json"];
    for page in files.into_iter().chain(["api/v1/history?path=/c/FILE", "api/v1/annotation?path=/c/FILE"]) {
        assert_eq!(
            ["k.c", "new.c"].map(|file| says(&format!("/{}", page.replace("FILE", file)))),
            [true, false],
            "{page}"
        );
    }
    for address in
        ["/history/c/", "/history/c/m.c", &format!("/commit/c/?r={oldest}"), &format!("/raw/c/k.c?r={first}")]
    {
        assert!(says(address), "{address}");
    }
    assert!(!says("/commit/c/"));
    let tags = &server.get("/api/v1/history?path=/c/k.c").json()["entries"][0]["tags"];
    assert!(tags.as_str().unwrap().starts_with("INCOMPLETE: this is a shallow clone"));
    assert_eq!(server.get("/api/v1/search?hist=kettle").has("shallow clone").status, 503);
    let reply = server.get("/api/v1/search?hist=newcomer").has("shallow clone").json();
    assert_eq!(Vec::from_iter(reply["results"].as_object().unwrap().keys()), ["/c/new.c"]);

    let agent = &mut Piped::start(&p, "../c", &[]);
    for (tool, arguments) in
        [("log", json!({ "path": "k.c" })), ("blame", json!({ "path": "k.c" })), ("log", json!({ "commit": oldest }))]
    {
        let answer = agent.call(tool, arguments);
        assert!(answer.contains("INCOMPLETE: this is a shallow clone"), "{answer}");
    }
}

#[test]
fn a_blobless_clone_has_logs_and_hist_up_to_a_rename_that_needs_blobs() {
    let (p, ids) = cloned("--filter=blob:none");
    let server = p.serve(&[]).settled();
    assert_eq!(logged(&server, "/history/c/k.c"), [3, 2, 1].map(|row| &ids[row][..8]));
    server.get("/history/c/k.c").has("may have had another name");
    assert!(!server.get("/history/c/new.c").has("Newcomer").body.contains("Incomplete"));
    server.get("/rss/c/").has("Rework");
    server.get(&format!("/commit/c/?r={}", ids[1])).has("2 files changed").has("has not fetched");
    server.get("/xref/c/k.c?a=true").has("the partial clone has not fetched");
    assert_eq!(server.get(&format!("/raw/c/n.c?r={}", ids[1])).has("the partial clone has not fetched").status, 503);
    let answer = Piped::start(&p, "../c", &[]).call("log", json!({ "commit": ids[1] }));
    assert!(answer.contains("Rework") && answer.contains("has not fetched"), "{answer}");

    assert_eq!(p.run_in("../c", &["search", "hist:kettle"]).ok().out, "k.c\n");
    assert_eq!(p.run_in("../c", &["search", "hist:start"]).fails_with("partial clone").out, "other.c\n");

    p.git(&["-C", "../c", "fetch", "--refetch", "--no-filter"]);
    assert_eq!(logged(&server, "/history/c/k.c").len(), 4);
    assert_eq!(p.run_in("../c", &["search", "hist:start"]).ok().out, "k.c\nother.c\n");
}

#[test]
fn a_treeless_clone_has_the_log_of_the_whole_and_says_why_it_has_no_other() {
    let (p, _) = cloned("--filter=tree:0");
    let server = p.serve(&[]).settled();
    assert_eq!(logged(&server, "/history/c/").len(), 5);
    assert_eq!(server.get("/history/c/k.c").has("the partial clone has not fetched").status, 503);
    p.run_in("../c", &["search", "hist:kettle"]).fails_with("the partial clone has not fetched");
}

#[test]
fn a_file_that_a_filter_stores_is_not_called_uncommitted() {
    let p = Scratch::repository();
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 4\n", "0".repeat(64));
    commit(&p, "Add", &[("large.csv", &pointer), ("key.conf", "\0GITCRYPT\0\u{1}")]);
    p.write_all(&[("large.csv", "a,b\n"), ("key.conf", "a=b\n")]);
    let server = p.serve(&["."]).settled();
    server.get("/xref/p/large.csv?a=true").has("There is no blame: this file is in Git LFS");
    server.get("/xref/p/key.conf?a=true").has("There is no blame: this file was committed as binary data");
}

#[cfg(unix)]
#[test]
fn a_git_that_is_too_old_is_named_and_not_used() {
    use crate::harness::{BINARY, Ran};

    let p = Scratch::repository();
    commit(&p, "Add", &[("a.c", "int a;\n")]);
    let calls = p.root.join("calls");
    let script = format!("echo \"$@\" >>'{}'\necho git version 2.31.8", calls.display());
    crate::history::write_script(&p, "../bin/git", &script);
    let ran = Ran::of(p.program(BINARY).env("PATH", p.root.join("bin")).args(["search", "hist:add"]));
    ran.fails_with("needs git 2.32 or later, and the one on the PATH says `git version 2.31.8`");
    assert_eq!(std::fs::read_to_string(calls).unwrap(), "version\n");
}
