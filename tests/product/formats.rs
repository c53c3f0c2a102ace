//! Indexes of other versions: each in `tests/fixtures/indexes` must open, and a newer one is refused.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::{NOTHING, Scratch, copy_folder, eventually};

const SEALED: [&str; 3] = ["manifest", "settings", "settings.copy"];

/// A copy of each fixture, the oldest first.
fn fixtures() -> Vec<Scratch> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/indexes");
    let copy = |fixture: PathBuf| {
        let p = Scratch::new();
        copy_folder(&fixture, &p.index);
        p
    };
    let all: Vec<_> = (1..).map(|n| folder.join(n.to_string())).take_while(|path| path.exists()).map(copy).collect();
    assert!(!all.is_empty());
    all
}

/// Changes a sealed file, and gives it the right checksum.
fn reseal(file: &Path, from: &str, to: &str) {
    let body = fs::read_to_string(file).unwrap()[8..].replace(from, to);
    fs::write(file, format!("{:08x}{body}", crc32fast::hash(body.as_bytes()))).unwrap();
}

/// Makes the fixture's tree the scratch one.
fn move_tree(p: &Scratch) {
    SEALED.iter().for_each(|name| reseal(&p.index.join(name), r#""/srv/fixture/p""#, &json!(p.tree).to_string()));
}

fn stored(p: &Scratch, project: &str, args: &[&str]) -> Vec<String> {
    p.places(&[args, &["--no-refresh", "--project", project]].concat())
}

#[test]
fn every_fixture_is_searched_without_its_tree() {
    for p in fixtures() {
        p.run(&["verify"]).ok();
        assert_eq!(stored(&p, "p", &["grep", "boil"]), ["cook.cpp:2", "pot.cpp:2", "pot.h:2"]);
        assert_eq!(stored(&p, "p@v1", &["grep", "boil"]), ["pot.cpp:2", "pot.h:2"]);
        assert_eq!(stored(&p, "p", &["grep", "café$"]), ["menu.txt:1"]);
        let status = &p.rows(&["status", "--no-refresh"])[0];
        assert_eq!((&status["options"]["exclude"], &status["excluded"]), (&json!(["*.key"]), &json!(["secret.key"])));
    }
}

/// If this fails after a change of format, add a fixture with `tests/fixtures/make-index`.
#[test]
fn the_newest_fixture_has_the_outlines_and_terms_of_this_version() {
    let p = fixtures().pop().unwrap();
    assert_eq!(stored(&p, "p", &["def", "p/cook.cpp:2:boil"]), ["pot.cpp:2"]);
    assert_eq!(stored(&p, "p@v1", &["search", "defs:Pot"]), ["pot.h:1"]);
    move_tree(&p);
    let tables = p.index_files();
    assert_eq!(tables.iter().filter(|file| file.extension() == Some("catalogue".as_ref())).count(), 3);
    // Old terms would be made anew.
    p.run(&["index"]).fails_with("is it mounted?");
    assert_eq!(p.index_files(), tables);
}

#[test]
fn every_fixture_is_brought_up_to_date_and_keeps_its_options_and_readers() {
    for p in fixtures() {
        move_tree(&p);
        p.git(&["init"]);
        p.commit_files("Fry", &[("pot.h", "void fry() {}\n"), ("other.key", "fry\n")]);
        p.git(&["tag", "v1"]);
        p.write("pan.c", "void cook() { fry(); }\n");
        p.run(&["index"]).ok();
        p.run(&["verify"]).ok();
        assert_eq!(stored(&p, "p*", &["grep", "boil"]), NOTHING);
        assert_eq!(stored(&p, "p", &["refs", "fry"]), ["pot.h:1", "pan.c:1"]);
        assert_eq!(stored(&p, "p@v1", &["grep", "fry"]), ["pot.h:1"]);
        let server = p.serve(&[]);
        assert_eq!(["/raw/p/pot.h", "/raw/p@v1/pot.h"].map(|page| server.get(page).status), [404; 2]);
    }
}

#[test]
fn another_version_of_one_language_reads_only_its_files_again() {
    let p = Scratch::indexed(&[
        ("pot.c", "void boil(void) {}\n"),
        ("pan.go", "package pan\nfunc Fry() {}\n"),
        ("stir.py", "def stir(): pass\n"),
        ("whisk", "#!/usr/bin/env python3\ndef whisk(): pass\n"),
    ]);
    let read_by_index = |expected: &str| {
        let said = p.run(&["index"]).ok().err;
        assert!(said.contains(expected), "{said}");
    };
    // A file that was written just before it was indexed is read once more.
    eventually(|| p.run(&["index"]).ok().err.contains("read 0 files"), true);

    // The languages' versions come just before the reader's, and the last of two equal keys counts.
    reseal(&p.index.join("manifest"), r#"},"reader_version":"#, r#","python":999},"reader_version":"#);
    read_by_index("read 2 files");
    read_by_index("read 0 files");
    assert_eq!(stored(&p, "p", &["def", "whisk"]), ["whisk:2"]);
    assert_eq!(stored(&p, "p", &["def", "Fry"]), ["pan.go:2"]);
}

#[test]
fn an_index_of_a_newer_version_is_refused_and_left_as_it_is() {
    for newer in [&SEALED[..], &SEALED[..1]] {
        let p = Scratch::indexed(&[("a.c", "needle\n"), ("../q/b.c", "needle\n")]);
        for file in newer.iter().map(|name| p.index.join(name)) {
            let header = fs::read_to_string(&file).unwrap().split_inclusive('\n').next().unwrap()[8..].to_owned();
            reseal(&file, &header, " symtrail 999\n");
        }
        p.write("a.c", "edited\n");
        let contents = || p.index_files().into_iter().map(|file| (fs::read(&file).unwrap(), file)).collect::<Vec<_>>();
        let before = contents();
        for command in
            ["index", "index ../q", "grep needle", "def x", "status", "verify", "remove p", "serve --listen 0"]
        {
            p.run(&Vec::from_iter(command.split(' '))).fails_with("has format 999, written by a newer symtrail");
            assert!(contents() == before, "{command}");
        }
    }
}
