//! A folder that vanishes or is unmounted keeps its index, and answers say so. Files that are deleted do not.

use std::fs;

use crate::harness::{NOTHING, Scratch, eventually};

#[test]
fn a_tree_that_is_away_keeps_its_index() {
    let p = Scratch::indexed(&[("a.c", "needle\n")]);
    let is_kept = |cause: &str| {
        p.run(&["index"]).fails_with(cause);
        assert!(p.run(&["grep", "needle"]).fails_with("may be out of date").out.ends_with("a.c:1:needle\n"));
    };
    fs::rename(&p.tree, p.root.join("away")).unwrap();
    is_kept("cannot read");
    fs::create_dir(&p.tree).unwrap();
    is_kept("is it mounted?");
    p.write_all(&[(".keep", ""), ("inner/mount/.keep", "")]);
    is_kept("is it mounted?");

    fs::remove_dir_all(&p.tree).unwrap();
    fs::rename(p.root.join("away"), &p.tree).unwrap();
    fs::remove_file(p.tree.join("a.c")).unwrap();
    assert_eq!(p.search("needle"), NOTHING);
}

#[test]
fn a_server_keeps_the_projects_of_a_source_root_that_is_away() {
    let p = Scratch::new();
    p.write_all(&[("one/a.c", "needle\n"), ("two/b.c", "needle\n")]);
    let (root, away) = (p.tree.to_str().unwrap(), p.root.join("away"));
    p.run(&["index", "--source-root", root]).ok();
    let running = p.serve(&["--source-root", root]).settled();
    fs::rename(&p.tree, &away).unwrap();
    p.run(&["index"]).fails_with("cannot read");
    fs::create_dir(&p.tree).unwrap();
    p.run_in("..", &["index", "--source-root", root]).fails_with("cannot read");

    let servers = [running, p.serve(&["--source-root", root]).settled()];
    for server in &servers {
        eventually(|| server.get("/api/search?query=needle").body.contains("project two may be out of date"), true);
        assert_eq!(server.found("needle"), ["a.c", "b.c"]);
    }
    fs::write(away.join("two/b.c"), "edited\n").unwrap();
    ["one", "two"].iter().for_each(|name| fs::rename(away.join(name), p.tree.join(name)).unwrap());
    for server in &servers {
        eventually(|| server.found("needle"), ["a.c"]);
        eventually(|| server.get("/api/search?query=needle").json()["incomplete"].to_string(), "[]");
    }
}

#[test]
fn a_build_folder_that_is_away_keeps_its_files_while_the_tree_is_followed() {
    let p = Scratch::new();
    p.write("../out/made.h", "needle\n");
    p.run(&["index", ".", "--generated", "../out"]).ok();
    let out = p.root.join("out");
    fs::rename(&out, p.root.join("away")).unwrap();
    p.write("a.c", "needle\n");
    let found = || p.run(&["grep", "-l", "needle"]).fails_with("p/gen/ may be out of date: cannot read");
    assert_eq!(found().out.lines().count(), 2);
    fs::create_dir(&out).unwrap();
    assert_eq!(found().fails_with("is it mounted?").out.lines().count(), 2);
    p.run(&["index"]).fails_with("`index --generated ''` drops it");

    p.write("../out/again.h", "needle\n");
    assert_eq!(p.search("needle"), ["a.c:1", "gen/again.h:1"]);
    fs::remove_file(out.join("again.h")).unwrap();
    assert_eq!(p.search("needle"), ["a.c:1"]);
    p.write("../out/last.h", "needle\n");
    p.run(&["index"]).ok();
    fs::remove_dir_all(&out).unwrap();
    p.run(&["index", "--generated", ""]).ok();
    assert_eq!(p.search("needle"), ["a.c:1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn real_mounts_that_go_leave_the_index_as_it_was() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "needle\n"), ("inner/.keep", ""), ("../out/.keep", ""), ("../q/.keep", "")]);
    let script = r#"
        for folder in inner ../out ../q; do mount -t tmpfs none $folder && echo needle > $folder/b.c; done
        "$0" index . --generated ../out && "$0" index ../q && umount inner ../out ../q && "$0" index"#;
    let Some(mut command) = p.as_own_root(script) else { return };
    crate::harness::Ran::of(&mut command).fails_with("is it mounted?");
    let ran = p.run_in("..", &["grep", "-l", "needle"]).fails_with("project q may be out of date");
    let ran = ran.fails_with("p/inner/ may be out of date").fails_with("p/gen/ may be out of date");
    assert_eq!(ran.out, "p/a.c\nout/b.c\np/inner/b.c\nq/b.c\n");

    fs::remove_dir_all(p.tree.join("inner")).unwrap();
    p.run(&["index", ".", "--generated", ""]).ok();
    assert_eq!(p.search("needle"), ["a.c:1"]);
}
