//! `readers` follows a project's files: through renames, other checkouts and wider projects.

use std::fs;

use crate::access::{ACCESS, serve_configured, status_for};
use crate::harness::{Ran, Scratch, Server, eventually};

const FIRMWARE: &str = "[projects.firmware]\nreaders = 'ana'\n";

/// The tree is a source root that holds the repositories `open` and `firmware`. Only ana may read the second.
fn source_root(tables: &str) -> Scratch {
    let p = Scratch::new();
    p.write("../config.toml", ["source_root = 'p'\n", ACCESS, tables].concat());
    for (name, text) in [("open", "int shown;\n"), ("firmware", "int swordfish;\n")] {
        p.write_all(&[(&format!("{name}/k.c"), text), (&format!("{name}/sdk/k.c"), text)]);
        for command in [&["init", "--initial-branch=main"][..], &["add", "."], &["commit", "-m", name]] {
            p.git(&[&["-C", name], command].concat());
        }
    }
    p
}

/// The status of a request for ana, and then for bo.
fn statuses(server: &Server, target: &str) -> [u16; 2] {
    ["ana", "bo"].map(|user| status_for(server, &format!("X-Forwarded-User: {user}"), target))
}

/// Waits until ana can read the file. Bo must not be able to at any moment.
#[track_caller]
fn assert_comes_closed(server: &Server, path: &str) {
    let for_ana = || {
        let [ana, bo] = statuses(server, &format!("/raw/{path}"));
        assert_eq!(bo, 404, "{path}");
        ana
    };
    eventually(for_ana, 200);
}

fn rename(p: &Scratch, from: &str, to: &str) {
    fs::rename(p.tree.join(from), p.tree.join(to)).unwrap();
}

#[test]
fn every_checkout_of_a_closed_repository_is_closed() {
    let p = source_root(FIRMWARE);
    p.git(&["-C", "firmware", "remote", "add", "origin", "ssh://example.invalid/firmware.git"]);
    let server = serve_configured(&p, &[]).settled();
    p.git(&["-C", "firmware", "worktree", "add", "../fix"]);
    p.git(&["clone", "firmware", "clone"]);
    p.git(&["clone", "--shared", "clone", "../borrower"]);
    p.git(&["-C", "../borrower", "remote", "remove", "origin"]);
    p.git(&["clone", "firmware", "../second"]);
    p.git(&["-C", "../second", "remote", "set-url", "origin", "ssh://example.invalid/firmware"]);
    Ran::of(p.program("cp").args(["-r", "firmware", "../copy"])).ok();
    p.git(&["-C", "../copy", "remote", "remove", "origin"]);
    ["borrower", "second", "copy"].iter().for_each(|name| rename(&p, &format!("../{name}"), name));
    std::os::unix::fs::symlink("firmware/sdk", p.tree.join("link")).unwrap();
    p.git(&["-C", "open", "worktree", "add", "../open-fix"]);

    for name in ["fix", "clone", "borrower", "second", "copy", "link"] {
        assert_comes_closed(&server, &format!("{name}/k.c"));
        assert_eq!(statuses(&server, &format!("/history/{name}/")), [200, 404], "{name}");
    }
    eventually(|| statuses(&server, "/raw/open-fix/k.c"), [200, 200]);
    assert!(p.run(&["status", "--project", "fix"]).ok().out.contains("holds files of firmware"));
    assert!(server.said().contains("p/fix holds files of firmware, so only its readers see it"));
}

#[test]
fn a_folder_stays_closed_when_it_is_renamed_or_the_evidence_goes() {
    let p = source_root(FIRMWARE);
    p.git(&["-C", "firmware", "worktree", "add", "../fix"]);
    let server = serve_configured(&p, &[]).settled();
    rename(&p, "firmware", "firmware.old");
    p.write("firmware/k.c", "int newer;\n");
    assert_comes_closed(&server, "firmware.old/k.c");
    drop(server);

    fs::remove_dir_all(p.tree.join("firmware.old/.git")).unwrap();
    fs::remove_file(p.tree.join("fix/.git")).unwrap();
    rename(&p, "firmware.old", "attic");
    let server = p.serve(&["--config", "../config.toml"]);
    ["attic/k.c", "fix/k.c", "firmware/k.c"].iter().for_each(|path| assert_comes_closed(&server, path));

    p.write("../config.toml", ["source_root = 'p'\n", ACCESS, "[projects.firmware]\n"].concat());
    eventually(|| statuses(&server, "/raw/attic/k.c"), [200, 200]);
}

#[test]
fn the_repository_that_a_closed_one_was_forked_from_stays_open() {
    let p = source_root("[projects.fork]\nreaders = 'ana'\n");
    p.git(&["clone", "--shared", "open", "fork"]);
    p.git(&["clone", "open", "sibling"]);
    let server = serve_configured(&p, &[]).settled();
    let all = ["fork", "open", "sibling"].map(|name| statuses(&server, &format!("/raw/{name}/k.c")));
    assert_eq!(all, [[200, 404], [200, 200], [200, 200]]);
}

#[test]
fn only_a_table_opens_files_of_a_closed_project() {
    let tables = "[projects.sdk]\npath = 'p/firmware/sdk'\n[projects.release]\nopens = 'firmware'\n\
        [projects.fix]\nreaders = ['ana', 'bo']\n[projects.tagged]\npath = 'p/firmware'\nrev = 'main'\n";
    let p = source_root(&[FIRMWARE, tables].concat());
    p.git(&["-C", "firmware", "worktree", "add", "../release"]);
    p.git(&["-C", "firmware", "worktree", "add", "../fix"]);
    let server = serve_configured(&p, &[]).settled();
    let all = ["sdk", "release", "fix", "tagged@main"].map(|name| statuses(&server, &format!("/raw/{name}/k.c")));
    assert_eq!(all, [[200, 200], [200, 200], [200, 404], [200, 404]]);

    let slip = "[projects.soon]\npath = 'not-cloned-yet'\n";
    let withdrawn = tables.replace("opens = 'firmware'", "");
    p.write("../config.toml", ["source_root = 'p'\n", ACCESS, FIRMWARE, &withdrawn, slip].concat());
    eventually(|| statuses(&server, "/raw/release/k.c"), [200, 404]);
    assert_eq!(statuses(&server, "/raw/sdk/k.c"), [200, 200]);

    p.write("../config.toml", "[projects.sdk]\npath = 'p/firmware/sdk'\nopens = 'frimware'\n");
    p.run(&["index", "--config", "../config.toml"]).fails_with("opens frimware, which is not a project");
}

#[test]
fn a_closed_folder_is_not_opened_by_naming_it_again_or_by_removing_its_project() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "int a;\n"), ("../hush/sdk/k.c", "int swordfish;\n"), ("../out/made.h", "int made;\n")]);
    p.write(
        "../config.toml",
        [ACCESS, "[projects.hush]\npath = 'hush'\ngenerated = 'out'\nreaders = 'ana'\n"].concat(),
    );
    p.run(&["index", "--config", "../config.toml"]).ok();
    p.run(&["index", "other=../hush", "../hush/sdk", "../out"]).ok();
    p.run(&["index", ".", "--generated", "../hush"]).ok();
    p.run(&["remove", "hush"]).ok();
    p.write("../access.toml", ACCESS);
    let server = p.serve(&["--config", "../access.toml"]).settled();
    for path in ["other/sdk/k.c", "sdk/k.c", "out/made.h", "p/gen/sdk/k.c"] {
        assert_eq!(statuses(&server, &format!("/raw/{path}")), [200, 404], "{path}");
    }
    assert_eq!(statuses(&server, "/raw/p/a.c"), [200, 200]);
}

const WIDE: &str = "[projects.all]\npath = 'p'\nrev = ['.', 'main']\n";
const HR: &str = "[projects.hr]\npath = 'p/hr'\nreaders = 'ana'\n";

/// One repository, which has the folder `hr` if it is asked for.
fn wide_repository(has_closed_folder: bool) -> Scratch {
    let p = Scratch::repository();
    p.commit_files("Add the app", &[("app/a.c", "struct base {};\nint common;\n"), ("hr.txt", "common\n")]);
    if has_closed_folder {
        let files =
            [("hr/hush.cpp", "struct swordfish : base {};\nint pay() { return common; }\n"), ("hr/x.bin", "\0")];
        p.commit_files("Raise the swordfish", &files);
    }
    p.write("../config.toml", [ACCESS, WIDE, if has_closed_folder { HR } else { "" }].concat());
    p
}

#[test]
fn a_wider_project_is_just_as_if_it_did_not_have_the_closed_folder() {
    let trees = [true, false].map(wide_repository);
    let [with, without] = trees.each_ref().map(|p| serve_configured(p, &[]).settled());
    let get = |server: &Server, user: &str, target: &str| {
        let reply = server.get_with(target, &format!("Host: localhost\r\nX-Forwarded-User: {user}"));
        (reply.status, reply.body)
    };
    for target in [
        "/api/search?query=common",
        "/api/search?query=swordfish",
        "/api/search?query=path:hr",
        "/api/search?query=hist:raise",
        "/api/refs?target=common",
        "/api/derived?target=base",
        "/api/def?target=all/hr/hush.cpp:1:8",
        "/api/outline?target=all",
        "/api/files?name=hush",
        "/api/complete?term=path:h",
        "/api/v1/projects/all/files",
        "/api/v1/file/content?path=/all/hr/hush.cpp",
        "/api/v1/history?path=/all/hr",
        "/raw/all/hr/x.bin",
        "/raw/all/hr/hush.cpp?r=main",
        "/raw/all@main/hr/hush.cpp",
        "/xref/all/hr/",
        "/history/all/hr/hush.cpp",
    ] {
        assert_eq!(get(&with, "bo", target), get(&without, "bo", target), "{target}");
        assert_ne!(get(&with, "ana", target), get(&without, "ana", target), "{target}");
    }
    for target in [
        "/xref/all/",
        "/xref/all/?r=main",
        "/history/all/",
        "/rss/all/",
        "/commit/all/?r=main",
        "/status/all",
        "/search?query=swordfis",
        "/api/complete?term=swor",
        "/api/v1/list?path=/all",
        "/api/v1/history?path=/all&withFiles=true",
    ] {
        let body = get(&with, "bo", target).1;
        assert!(!["swordfish", "hush", "x.bin", "/hr/"].iter().any(|word| body.contains(word)), "{target}: {body}");
    }
    assert!(
        get(&with, "bo", "/status/all").1.contains("2 files")
            && get(&with, "bo", "/history/all/").1.contains("Add the")
    );
}

#[test]
fn within_a_wider_project_it_stays_closed_under_a_new_name_and_in_a_second_checkout() {
    let p = wide_repository(true);
    let server = serve_configured(&p, &[]).settled();
    p.git(&["worktree", "add", "fix"]);
    assert_comes_closed(&server, "all/fix/hr/hush.cpp");
    eventually(|| statuses(&server, "/raw/all/fix/app/a.c"), [200, 200]);
    rename(&p, "hr", "app/people");
    assert_comes_closed(&server, "all/app/people/hush.cpp");
    rename(&p, "app", "lib");
    assert_comes_closed(&server, "all/lib/people/hush.cpp");
    assert_eq!(statuses(&server, "/raw/all/hr/hush.cpp?r=main"), [200, 404]);
    eventually(|| statuses(&server, "/raw/all/lib/a.c"), [200, 200]);
}

#[test]
fn closing_a_folder_takes_effect_beside_a_slip() {
    let p = wide_repository(true);
    p.git(&["worktree", "add", "fix"]);
    p.write("../config.toml", [ACCESS, WIDE].concat());
    let server = serve_configured(&p, &[]).settled();
    assert_eq!(statuses(&server, "/raw/all/fix/hr/hush.cpp"), [200, 200]);
    p.write("../config.toml", [ACCESS, WIDE, HR, "[projects.soon]\npath = 'not-cloned-yet'\n"].concat());
    for path in ["all/hr/hush.cpp", "all/fix/hr/hush.cpp"] {
        eventually(|| statuses(&server, &format!("/raw/{path}")), [200, 404]);
    }
}
