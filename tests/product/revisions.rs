//! `--rev`: branches and tags as projects.

use std::fs;

use crate::harness::{BINARY, NOTHING, Ran, Scratch, eventually};

/// Tags `v1` and `v2`, which differ in `version.c`, among enough files for catalogues to be shared.
fn released() -> Scratch {
    let p = Scratch::repository();
    (0..40).for_each(|number| p.write(format!("lib/f{number}.c"), format!("int kept_{number};\n")));
    p.write("use.c", "int version(void);\nint main(void) { return version(); }\n");
    release(&p, "v1");
    release(&p, "v2");
    p
}

fn release(p: &Scratch, tag: &str) {
    p.commit_files(tag, &[("version.c", &format!("int only_in_{tag};\nint version(void) {{ return 0; }}\n"))]);
    p.git(&["tag", "-a", "-m", tag, tag]);
}

/// Asks from outside the work tree, which a query would otherwise add.
#[track_caller]
fn projects_with(p: &Scratch, query: &str) -> Vec<String> {
    let ran = p.run_in("..", &["search", "--json", "-l", query]);
    assert_eq!(ran.status, Some(ran.out.is_empty().into()), "{ran:?}");
    let project =
        |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["project"].as_str().unwrap().to_owned();
    ran.out.lines().map(project).collect()
}

fn catalogue_bytes(p: &Scratch) -> u64 {
    let catalogues = p.index_files().into_iter().filter(|file| file.extension() == Some("catalogue".as_ref()));
    catalogues.map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn a_bare_repository_gives_a_project_for_each_revision() {
    let p = released();
    p.git(&["branch", "release/1.x", "v1"]);
    p.git(&["clone", "--bare", ".", "../bare.git"]);
    p.run(&["index", "k=../bare.git", "--rev", "v*", "--rev", "release/*"]).ok();
    assert_eq!(projects_with(&p, "only_in_v1"), ["k@release~1.x", "k@v1"]);
    assert_eq!(projects_with(&p, "kept_39 project:k"), ["k@release~1.x", "k@v1", "k@v2"]);
    assert_eq!(p.run_in("..", &["grep", "only_in_v2"]).out, "k@v2/version.c:1:int only_in_v2;\n");
    let defined = p.run_in("..", &["def", "k@release~1.x/use.c:2:version"]).ok();
    assert_eq!(defined.out, "k@release~1.x/version.c:2:int version(void) { return 0; }\n");
}

#[test]
fn another_revision_costs_only_what_differs_even_after_compaction() {
    let p = released();
    (0..400).for_each(|number| p.write(format!("more/f{number}.c"), format!("int more_{number};\n")));
    (1..=9).for_each(|number| release(&p, &format!("w{number}")));
    p.run(&["index", ".", "--rev", "w1"]).ok();
    let one = catalogue_bytes(&p);
    assert!(p.run(&["index", ".", "--rev", "w*"]).ok().err.contains("read 8 files"));
    assert!(catalogue_bytes(&p) < one * 3 / 2, "{} after {one}", catalogue_bytes(&p));
    assert_eq!(projects_with(&p, "defs:more_399").len(), 9);
    p.run(&["remove", "p@w1"]).ok();
    assert_eq!(projects_with(&p, "defs:only_in_w7 OR only_in_w1"), ["p@w7"]);
    p.run(&["verify"]).ok();
}

#[test]
fn a_query_follows_branches_and_tags() {
    let p = released();
    p.run(&["index", ".", "--rev", "main", "--rev", "v*"]).ok();
    fs::rename(p.tree.join("lib"), p.tree.join("moved")).unwrap();
    release(&p, "v3");
    p.git(&["tag", "-d", "v1"]);
    let lock = p.hold_write_lock();
    assert_eq!(projects_with(&p, "only_in_"), ["p@main", "p@v2", "p@v3"]);
    drop(lock);
    assert_eq!(projects_with(&p, "kept_39 path:moved"), ["p@main", "p@v3"]);
    assert_eq!(projects_with(&p, "kept_39 path:lib"), ["p@v2"]);

    // Once the refs are at rest, a look runs no git.
    let without_git = || Ran::of(p.program(BINARY).current_dir(&p.root).env("PATH", "").args(["search", "kept_39"]));
    eventually(|| (projects_with(&p, "kept_39").len(), without_git().status), (3, Some(0)));
    release(&p, "v4");
    assert!(without_git().fails_with("may be out of date").out.contains("p@v3/moved/f39.c"));
}

#[test]
fn a_server_follows_them_too() {
    let p = released();
    let server = p.serve(&[".", "--rev", "main", "--rev", "v*"]).settled();
    release(&p, "v3");
    p.git(&["tag", "-d", "v1"]);
    eventually(|| server.found("only_in_v3").len(), 2);
    eventually(|| server.get("/xref/p@v1/").status, 404);
}

#[test]
fn options_are_remembered_and_revisions_can_be_removed() {
    let p = released();
    p.run(&["index", ".", "--rev", "v*", "--rev", "."]).ok();
    p.run(&["remove", "p@v1"]).ok();
    p.run(&["index", "--exclude", "lib/"]).ok();
    assert_eq!(projects_with(&p, "only_in_"), ["p", "p@v2"]);
    assert_eq!(projects_with(&p, "kept_"), NOTHING);
    p.run(&["index", ".", "--rev", "v1"]).ok();
    assert_eq!(projects_with(&p, "only_in_"), ["p", "p@v1"]);
    p.run(&["index", ".", "--rev", ""]).ok();
    assert_eq!(projects_with(&p, "only_in_"), ["p"]);
    p.run(&["remove", "p"]).ok();

    p.write("../sources.toml", "[projects.part]\npath = 'p/lib'\nrev = ['v1', 'v2']\n");
    p.run(&["index", "--config", "../sources.toml"]).ok();
    assert_eq!(p.run_in("..", &["search", "-l", "kept_39 OR only_in"]).out, "part@v1/f39.c\npart@v2/f39.c\n");
    p.run(&["remove", "part"]).ok();
    assert_eq!(projects_with(&p, "kept"), NOTHING);
}

#[test]
fn a_mistaken_revision_is_refused_and_creates_nothing() {
    let p = released();
    for revision in ["v9", "x*", "--output=written", "v1..v2", "v1:use.c", "v1\nv2"] {
        p.run(&["index", ".", &format!("--rev={revision}")]).fails_with("it has no such revision");
    }
    p.write("../plain/a.c", "");
    p.run(&["index", "../plain", "--rev", "v1"]).fails_with("not in a git repository");
    assert!(!p.index.exists());
}

#[cfg(unix)]
#[test]
fn odd_files_behave_as_on_disk() {
    let p = released();
    let binary = [&b"\0\xff"[..], &[7; 300_000]].concat();
    p.write("a.bin", &binary);
    p.write("latin.txt", b"caf\xe9\r\n");
    std::os::unix::fs::symlink("../outside", p.tree.join("link")).unwrap();
    p.git(&["clone", ".", "inner"]);
    release(&p, "v3");
    p.run(&["index", ".", "--rev", "v3"]).ok();
    let status = &p.rows(&["status"])[0];
    let lists = ["binary", "links", "submodules", "invalid_bytes"].map(|list| status[list][0].as_str());
    assert_eq!(lists, ["a.bin", "link", "inner/", "latin.txt"].map(Some));
    assert!(p.run(&["index", "--encoding", "*.txt=latin1"]).ok().err.contains("read 1 file"));
    assert_eq!(projects_with(&p, "café"), ["p@v3"]);

    fs::remove_file(p.tree.join("a.bin")).unwrap();
    let server = p.serve(&[]).settled();
    assert!(server.get("/raw/p@v3/a.bin").bytes == binary);
    assert_eq!(server.get("/raw/p@v3/latin.txt").bytes, b"caf\xe9\r\n");
    server.get("/xref/p@v3/link").has("symbolic link to ../outside");
    assert!(!server.get("/xref/p@v3/").body.contains("1970"));
}

#[test]
fn a_revision_whose_blobs_are_missing_says_so_and_fetches_nothing() {
    let p = released();
    p.git(&["config", "uploadpack.allowFilter", "true"]);
    p.git(&["clone", "--bare", "--no-local", "--filter=blob:none", ".", "../thin.git"]);
    let packs = || fs::read_dir(p.root.join("thin.git/objects/pack")).unwrap().count();
    let before = packs();
    p.run(&["index", "k=../thin.git", "--rev", "v1"]).fails_with("cannot read");
    p.serve(&[]).settled().get("/api/search?query=kept").has("k@v1 was not searched");
    assert_eq!(packs(), before);
}

#[test]
fn a_file_page_leads_to_the_same_file_in_other_revisions() {
    let p = released();
    release(&p, "v3");
    let server = p.serve(&[".", "--rev", "v[12]"]).settled();
    let page = server.get("/xref/p@v1/version.c");
    page.has("href=\"/xref/p@v2/version.c\"");
    let compare = page.body.split('"').find(|part| part.starts_with("/diff/") && part.contains("r1=")).unwrap();
    server.get(&compare.replace("&#38;", "&")).has("only_in_v1").has("only_in_v2");
    server.get("/xref/p@v1/use.c").has("identical");
    assert!(server.get("/xref/p@v1/use.c?def=2:25").headers.contains("location: /xref/p@v1/version.c"));
    assert!(!server.get("/history/p@v2/version.c").has("v2").body.contains(">v3<"));
}

#[test]
fn a_bare_repository_is_never_read_as_files() {
    let p = released();
    for bare in ["../root/bare.git", "../root/plain/deep.git", "untracked.git", "tracked.git"] {
        p.git(&["clone", "--bare", ".", bare]);
        p.git(&["-C", bare, "config", "remote.origin.url", "password"]);
    }
    p.git(&["add", "tracked.git/config"]);
    for rev in [&[][..], &["--rev", ""], &["--rev", "."]] {
        p.run(&[&["index", "../root/bare.git"], rev].concat()).fails_with("--rev");
    }
    p.run(&["index", ".", "--source-root", "../root"]).ok();
    assert_eq!(p.places(&["grep", "-l", "--project", "*", "password"]), ["tracked.git/config"]);
    let server = p.serve(&[]).settled();
    for path in ["bare.git", "plain/deep.git", "p/untracked.git"] {
        assert_eq!(server.get(&format!("/raw/{path}/config")).status, 404, "{path}");
    }
}

#[test]
fn only_the_past_of_indexed_revisions_is_served() {
    let p = released();
    release(&p, "v3");
    p.run(&["index", ".", "--rev", "v2"]).ok();
    let statuses = || {
        let server = p.serve(&[]).settled();
        ["v1", "v2", "v3", "HEAD"].map(|revision| server.get(&format!("/raw/p@v2/version.c?r={revision}")).status)
    };
    assert_eq!(statuses(), [200, 200, 404, 404]);
    p.run(&["index", ".", "--rev", "v2", "--rev", "main"]).ok();
    assert_eq!(statuses(), [200; 4]);
}

#[test]
fn a_revision_that_stands_for_nothing_any_more_is_named() {
    let p = released();
    p.git(&["branch", "topic"]);
    p.run(&["index", ".", "--rev", "topic", "--rev", "v*"]).ok();
    p.git(&["branch", "-D", "topic"]);
    let names_it = |command| p.run_in("..", &[command]).ok().err.contains("p: --rev topic stands for nothing");
    assert_eq!(["status", "index", "status"].map(names_it), [true; 3]);
    p.git(&["branch", "topic"]);
    assert_eq!(["status", "index"].map(names_it), [false; 2]);
}
