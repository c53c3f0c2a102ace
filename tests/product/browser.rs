//! Runs the tests in `tests/browser`, which drive Chromium.

use std::process::Command;

use crate::harness::{BINARY, Ran, skip, tool};

#[test]
fn the_site_works_in_chromium() {
    if tool("playwright-core").is_none() {
        return;
    }
    if Command::new("chromium").arg("--version").output().is_err() {
        return skip("chromium");
    }
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", "--test-concurrency=1", "tests/browser"]).env("SYMTRAIL", BINARY);
    let ran = Ran::of(node.current_dir(env!("CARGO_MANIFEST_DIR")));
    assert_eq!(ran.status, Some(0), "{}{}", ran.out, ran.err);
}
