//! The programs of `opengrokfs`, which scrape pages.

use super::site;
use crate::harness::{Ran, tool};

#[test]
fn oggrep_and_ogcscope_find_files() {
    let Some((oggrep, ogcscope)) = tool("oggrep").zip(tool("ogcscope")) else { return };
    let (scratch, server) = site("");
    let client = |program: &std::path::Path| {
        let mut command = scratch.program(program.to_str().unwrap());
        command.env("no_proxy", "*").args(["--url", &server.url, "--project", "p"]);
        command
    };
    let files =
        |ran: Ran| Vec::from_iter(ran.ok().out.lines().map(|line| line.split([':', ' ']).next().unwrap().to_owned()));
    assert_eq!(files(Ran::of(client(&oggrep).arg("\"kettle boils\" OR heater"))), ["/p/notes.txt", "/p/src/main.c"]);
    let refusal = Ran::of(client(&oggrep).arg("heat()"));
    assert!(refusal.status == Some(1) && refusal.err.contains("this group is empty"), "{refusal:?}");

    // Each has one match, which a browser would be sent on to.
    scratch.write("../commands", "1main\n7notes\nq\n");
    let answers = Ran::of(client(&ogcscope).stdin(std::fs::File::open(scratch.root.join("commands")).unwrap()));
    assert_eq!(files(answers), [">>", "/p/src/main.c", ">>", "/p/notes.txt", ">>"]);
}
