//! The timer that stands in for `opengrok-mirror`.
#![cfg(target_os = "linux")]

use super::found;
use crate::harness::{Ran, Scratch, eventually};

const CONTRIB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/contrib");

#[test]
fn a_fetched_commit_appears_on_the_site() {
    let scratch = Scratch::repository();
    scratch.commit_files("First", &[("a.c", "int first;\n")]);
    for clone in ["../src/a diverged", "../src/plain", "../src/nested/inner", "../src/pinned"] {
        scratch.git(&["clone", ".", clone]);
    }
    scratch.git(&["clone", "--bare", ".", "../src/bare.git"]);
    scratch.git(&["-C", "../src/pinned", "checkout", "--detach"]);
    scratch.git(&["-C", "../src/a diverged", "commit", "--allow-empty", "-m", "Local work"]);
    scratch.run(&["index", "bare=../src/bare.git", "--rev", "main"]).ok();
    scratch.run(&["index", "--source-root", "../src"]).ok();
    let server = scratch.serve(&[]).settled();

    scratch.commit_files("Second", &[("b.c", "int second;\n")]);
    let mirror = || Ran::of(scratch.program(&format!("{CONTRIB}/symtrail-mirror")).arg("../src"));
    let ran = mirror();
    assert_eq!((ran.status, ran.err.matches("was not updated").count()), (Some(1), 1), "{ran:?}");
    assert!(ran.err.contains("../src/a diverged was not updated"));
    let holders = || {
        server.get("/api/v1/search?def=second").json()["results"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    eventually(holders, ["/bare@main/b.c", "/nested/inner/b.c", "/plain/b.c"]);
    assert_eq!(found(&server, "hist=second & projects=plain"), ["b.c"]);
    server.get("/history/plain/").has("Second");

    scratch.git(&["-C", "../src/a diverged", "reset", "--hard", "HEAD~"]);
    assert_eq!(mirror().ok().err, "");
}
