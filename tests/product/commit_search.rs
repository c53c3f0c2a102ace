//! `hist:`, which finds files by their commits.

use std::fs;

use crate::harness::{BINARY, NOTHING, Ran, Scratch};

const BODY: &str = "int one;\nint two;\nint three;\nint four;\n";

/// `a.c` becomes `d/b.c`, and a new file takes its name.
fn kitchen() -> Scratch {
    let p = Scratch::repository();
    p.commit_files("Add the Kettle\n\nIt boils water.", &[("a.c", BODY)]);
    p.commit_files("Add a pot", &[("pot.c", "int pot;\n")]);
    fs::remove_file(p.tree.join("a.c")).unwrap();
    p.commit_files("Move house", &[("d/b.c", BODY)]);
    p.write("a.c", "int newcomer;\n");
    p.git(&["add", "."]);
    p.git(&["commit", "--author=Ana Lopez <ana@example.invalid>", "-m", "Take the name"]);
    p
}

#[test]
fn files_are_found_by_message_author_and_id_across_renames() {
    let p = kitchen();
    let id = Ran::of(p.program("git").args(["rev-parse", "HEAD~2"])).out;
    for (query, expected) in [
        ("hist:kettle", &["d/b.c"][..]),
        ("hist:KETTLE", &[]),
        ("hist:KETTLE case:no", &["d/b.c"]),
        ("hist:\"boils water\"", &["d/b.c"]),
        ("hist:/^Add.a/", &["pot.c"]),
        ("hist:k*le", &["d/b.c"]),
        ("hist:lopez", &["a.c"]),
        ("hist:ana@example", &["a.c"]),
        (&format!("hist:{}", &id[..7]), &["pot.c"]),
        (&format!("hist:{}", &id[1..9]), &[]),
        ("hist:(kettle move)", &["d/b.c"]),
        ("hist:add three", &["d/b.c:3"]),
        ("hist:pot OR newcomer", &["a.c:1", "pot.c"]),
        ("path:*.c -hist:add", &["a.c"]),
    ] {
        let mut found = p.search(query);
        found.sort();
        assert_eq!(found, expected, "{query}");
    }
    assert_eq!(p.serve(&[]).settled().found("int+hist:kettle"), ["d/b.c"]);
}

#[test]
fn an_edit_on_a_branch_follows_a_rename_that_it_never_saw() {
    let p = Scratch::repository();
    p.commit_files("Start", &[("old.c", BODY)]);
    p.git(&["branch", "side"]);
    p.git(&["mv", "old.c", "new.c"]);
    p.git(&["commit", "-m", "Rename"]);
    p.git(&["switch", "side"]);
    p.commit_files("Polish", &[("old.c", &format!("{BODY}int five;\n"))]);
    p.git(&["merge", "-m", "Merge", "main"]);
    assert_eq!(p.search("hist:polish"), ["new.c"]);
}

#[test]
fn history_is_read_only_when_asked_and_is_never_stale() {
    let p = kitchen();
    p.run(&["index", "."]).ok();
    assert!(!p.index.join("cache").exists());
    assert_eq!(p.search("hist:whistle"), NOTHING);
    p.commit_files("Whistle", &[("pot.c", "int lid;\n")]);
    assert_eq!(p.search("hist:whistle"), ["pot.c"]);
    p.git(&["commit", "--amend", "-m", "Hum"]);
    assert_eq!(p.search("hist:whistle"), NOTHING);
    assert_eq!(p.search("hist:hum"), ["pot.c"]);
    let without_git = Ran::of(p.program(BINARY).env("PATH", "").args(["search", "hist:hum"]));
    assert_eq!(without_git.ok().out, "pot.c\n");
}

#[test]
fn every_repository_of_a_project_counts_and_a_revision_ends_at_its_commit() {
    let p = kitchen();
    p.git(&["init", "../outer"]);
    p.git(&["-C", "../outer", "submodule", "add", "../p", "sub"]);
    p.git(&["clone", ".", "../many/one"]);
    p.git(&["clone", ".", "../many/two"]);
    p.run(&["index", "../outer", "../many", "part=d"]).ok();
    p.run(&["index", ".", "--rev", "HEAD~2"]).ok();
    let found = |query| p.places(&["search", "--project", "*", query]);
    assert_eq!(found("hist:kettle"), ["one/d/b.c", "two/d/b.c", "sub/d/b.c", "a.c"]);
    assert_eq!(found("hist:move project:part"), ["b.c"]);
    assert_eq!(found("hist:move project:p@*"), NOTHING);
}

#[test]
fn an_answer_says_what_history_it_lacks() {
    let p = kitchen();
    p.git(&["clone", "--no-local", "--depth=2", ".", "../shallow"]);
    p.write("../plain/a.c", BODY);
    p.run(&["index", ".", "../plain"]).ok();
    assert_eq!(p.run_in("../shallow", &["search", "hist:e"]).fails_with("shallow clone").out, "a.c\n");
    p.run_in("../plain", &["search", "hist:kettle"]).fails_with("needs a git repository");
    p.run(&["search", "--timeout", "0.000001", "hist:kettle"]).fails_with("the history of p was not read to its start");
    let without_git = Ran::of(p.program(BINARY).env("PATH", "").args(["search", "hist:kettle OR newcomer"]));
    assert_eq!(without_git.fails_with("the git program").out, "a.c:1:int newcomer;\n");
}

#[test]
fn a_file_is_not_followed_out_of_its_project() {
    let p = Scratch::repository();
    p.commit_files("Embargoed", &[("priv/x.c", BODY), ("pub/a.c", "int a;\n")]);
    p.git(&["mv", "priv/x.c", "pub/x.c"]);
    p.commit_files("Publish", &[]);
    p.run(&["index", "pub"]).ok();
    p.run(&["index", ".", "--exclude", "priv"]).ok();
    for (project, folder) in [("pub", ""), ("p", "pub/")] {
        let found = |query| p.places(&["search", "--project", project, query]);
        assert_eq!(found("hist:embargoed"), [format!("{folder}a.c")]);
        assert_eq!(found("hist:publish"), [format!("{folder}x.c")]);
    }
}
