//! Which files are read, and how.

use std::fs;

use serde_json::json;

use crate::harness::{NOTHING, Scratch};

#[test]
fn every_way_to_save_a_file_gives_the_same_lines_and_its_own_bytes() {
    let utf16: Vec<u8> = "\u{feff}one\r\ntwo\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [(&str, &[u8]); 6] = [
        ("cr", b"one\rtwo\r"),
        ("crlf", b"one\r\ntwo\r\n"),
        ("lf", b"one\ntwo"),
        ("mark", b"\xef\xbb\xbfone\ntwo\n"),
        ("mixed", b"one\r\ntwo\n"),
        ("wide", &utf16),
    ];
    let p = Scratch::new();
    saved.iter().for_each(|(name, bytes)| p.write(name, bytes));
    let server = p.serve(&["."]).settled();
    for (name, bytes) in saved {
        assert_eq!(p.run(&["grep", "-U", r"^one$\ntwo$", name]).out, format!("{name}:1:one\n{name}:2:two\n"));
        assert_eq!(server.get(&format!("/raw/p/{name}")).bytes, bytes);
    }
}

#[test]
fn an_encoding_is_remembered_and_rereads_what_it_affects() {
    let p = Scratch::new();
    p.write("old.txt", b"caf\xe9 needle\n");
    p.write("new.c", "café\n");
    let said = p.run(&["index", "."]).ok().err;
    assert!(said.contains("--encoding") && said.contains("old.txt"), "{said}");
    assert_eq!(p.search("needle"), ["old.txt:1"]);

    p.run(&["index", ".", "--encoding", "*.txt=latin1"]).ok();
    p.write("later.txt", b"caf\xe9\n");
    assert_eq!(p.search("café"), ["later.txt:1", "new.c:1", "old.txt:1"]);
    p.run(&["index", "--encoding", ""]).ok();
    assert_eq!(p.search("café"), ["new.c:1"]);
    p.run(&["index", "--encoding", "latin-one"]).fails_with("`latin-one` is not an encoding");
}

#[test]
fn what_is_left_out_is_named() {
    let p = Scratch::new();
    p.write_all(&[
        ("a.c", "needle"),
        ("font.bin", "needle\0"),
        ("out/b.c", "needle"),
        (".svn/c", "needle"),
        (".dot", "needle"),
    ]);
    p.run(&["index", ".", "--exclude", "out/"]).ok();
    assert_eq!(p.search("needle"), [".dot:1", "a.c:1"]);
    assert_eq!(p.search("path:font"), ["font.bin"]);
    let status = &p.rows(&["status"])[0];
    assert_eq!(
        [&status["binary"], &status["excluded"], &status["ignored"]],
        [&json!(["font.bin"]), &json!(["out"]), &json!([".svn"])]
    );
}

#[test]
fn a_text_file_over_the_limit_makes_answers_about_it_incomplete() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "needle\n"), ("huge.log", &"x".repeat(100_000)), ("huge.img", "")]);
    for name in ["huge.log", "huge.img"] {
        fs::File::options().write(true).open(p.tree.join(name)).unwrap().set_len(600 << 20).unwrap();
    }
    assert!(!p.run(&["index", "."]).fails_with("huge.log: it is over the limit of 512 MiB").err.contains("huge.img"));
    assert_eq!(p.run(&["grep", "needle"]).fails_with("p/huge.log was not searched").out, "a.c:1:needle\n");
    assert_eq!(p.search("needle path:*.c"), ["a.c:1"]);
}

#[test]
fn an_edit_that_keeps_size_and_date_is_seen() {
    let p = Scratch::indexed(&[("a.c", "alpha\n")]);
    let date = fs::metadata(p.tree.join("a.c")).unwrap().modified().unwrap();
    p.write("a.c", "bravo\n");
    fs::File::options().write(true).open(p.tree.join("a.c")).unwrap().set_modified(date).unwrap();
    assert_eq!(p.places(&["search", "--no-refresh", "bravo"]), NOTHING);
    assert_eq!(p.search("bravo"), ["a.c:1"]);
}

#[test]
fn an_index_inside_its_tree_is_not_indexed() {
    let p = Scratch::new();
    p.write("a.c", "symtrail\n");
    p.run(&["--index", "here", "index", "."]).ok();
    assert_eq!(p.places(&["--index", "here", "search", "symtrail"]), ["a.c:1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn links_are_not_followed_and_any_name_can_be_opened() {
    use std::os::unix::ffi::OsStrExt;
    let p = Scratch::new();
    p.write("../private/key", "secret\n");
    p.write(std::ffi::OsStr::from_bytes(b"caf\xe9 #1.c"), "needle\n");
    p.write("sub/blob", "\0public");
    std::os::unix::fs::symlink("../private", p.tree.join("link")).unwrap();
    crate::harness::Ran::of(p.program("mkfifo").arg("pipe")).ok();
    let server = p.serve(&["."]).settled();
    assert_eq!(p.search("secret"), NOTHING);
    assert_eq!(p.rows(&["search", "needle"])[0]["path_bytes"], json!(b"caf\xe9 #1.c"));
    server.get("/search?query=needle").has(r#"href="/xref/p/caf%E9%20%231.c#1""#);
    server.get("/xref/p/caf%E9%20%231.c").has("needle");
    server.get("/xref/p/link").has("symbolic link to ../private");
    for target in ["/raw/p/link/key", "/raw/p/../private/key", "/raw/p/%2e%2e/private/key", "/raw/p/pipe"] {
        assert_eq!(server.get(target).status, 404, "{target}");
    }

    // A binary file is read from disk, where a link may have taken its folder's place.
    assert_eq!(server.get("/raw/p/sub/blob").body, "\0public");
    p.write("../private/blob", "secret");
    fs::remove_dir_all(p.tree.join("sub")).unwrap();
    std::os::unix::fs::symlink("../private", p.tree.join("sub")).unwrap();
    assert!(server.get("/raw/p/sub/blob").status >= 400);
}
