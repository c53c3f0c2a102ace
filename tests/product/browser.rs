//! Runs the tests in `tests/browser`, which drive Chromium and Firefox.

use std::process::Command;

use crate::harness::{BINARY, Ran, skip, tool};

#[test]
fn the_site_works_in_browsers() {
    if tool("playwright-core").is_none() {
        return;
    }
    if let Some(lacking) =
        ["chromium", "firefox-esr"].iter().find(|it| Command::new(it).arg("--version").output().is_err())
    {
        return skip(lacking);
    }
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", "--test-concurrency=1", "tests/browser"]).env("SYMTRAIL", BINARY);
    let ran = Ran::of(node.current_dir(env!("CARGO_MANIFEST_DIR")));
    assert_eq!(ran.status, Some(0), "{}{}", ran.out, ran.err);
}
