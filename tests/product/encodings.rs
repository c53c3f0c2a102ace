//! Source files are read whatever bytes they hold, or an empty answer names them.

use serde_json::json;

use crate::harness::{NOTHING, Scratch};
use crate::mcp_session::{Piped, Session};

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_stray_nul_leaves_a_source_file_text() {
    let source = "export function cacheKey(parts: string[]) {\n  return parts.join(\"\0\");\n}\n";
    let p = Scratch::repository();
    p.commit_files("Start", &[("key.ts", source), ("key.bin", source)]);
    p.run(&["index", ".", "--rev", ".", "--rev", "main"]).ok();
    for project in ["p", "p@main"] {
        assert_eq!(p.places(&["def", "cacheKey", "--project", project]), ["key.ts:1"]);
        assert_eq!(p.places(&["grep", r#"join\("\x00"\)"#, "--project", project]), ["key.ts:2"]);
    }
    assert_eq!(p.run(&["grep", "join"]).out, "key.ts:2:  return parts.join(\"\\x00\");\n");
    let server = p.serve(&[]).settled();
    assert_eq!(server.get("/raw/p/key.ts").body, source);
    server.get("/xref/p/key.ts?r=main").has("cacheKey");
}

#[test]
fn an_empty_answer_names_the_files_whose_encoding_is_not_known() {
    let p = Scratch::new();
    p.write("wide.c", utf16("int shelves;\r\n"));
    p.write("old.c", b"// Gr\xf6\xdfe\nint size;\n");
    let names = |said: &str, file: &str| said.contains(file) && said.contains("--encoding");
    assert!(names(&p.run(&["index", "."]).ok().err, "wide.c"));
    for (word, file) in [("shelves", "p/wide.c"), ("Größe", "p/old.c")] {
        for command in ["grep", "search", "def", "refs"] {
            let ran = p.run(&[command, word]);
            assert!(ran.status == Some(1) && names(&ran.err, file), "{command}: {ran:?}");
        }
    }
    // Nothing is said if something was found, or if those files could not have matched.
    for query in ["size", "shelves path:old"] {
        assert_eq!(p.run(&["search", query]).err, "");
    }
    assert!(names(&p.run(&["grep", "shelves", "wide.c"]).fails_with("was not searched").err, "wide.c"));

    let mut session = Piped::start(&p, ".", &[]);
    for (tool, parameter) in [("grep", "pattern"), ("search", "query"), ("def", "target")] {
        assert!(names(&session.call(tool, json!({ parameter: "shelves" })), "wide.c"), "{tool}");
    }
    let server = p.serve(&[]).settled();
    for page in
        ["search?query", "search?full", "api/search?query", "api/v1/search?full", "def?target", "api/def?target"]
    {
        assert!(names(&server.get(&format!("/{page}=shelves")).body, "wide.c"), "{page}");
    }
    drop(server);

    p.run(&["index", "--encoding", "wide.c=utf-16le"]).ok();
    assert_eq!(p.search("shelves"), ["wide.c:1"]);
    assert_eq!(p.run(&["search", "absent"]).err, "");
}

#[test]
fn declared_encodings_are_followed_as_they_change() {
    let p = Scratch::repository();
    p.write("a.c", b"// Gr\xf6\xdfe\n");
    p.write("sub/b.rc", utf16("// Größe\n"));
    p.write("sub/c.c", "// Größe\n");
    p.write(".gitignore", "*.o\n");
    let found_with = |file: &str, attributes: &str| {
        // Only files with settled times are taken as unchanged.
        std::thread::sleep(std::time::Duration::from_millis(100));
        p.run(&["index", "."]).ok();
        p.write(file, attributes);
        p.search("Größe")
    };
    let top = "[attr]wide text working-tree-encoding=UTF-16LE\r\n*.c working-tree-encoding=ISO-8859-1\r\n";
    assert_eq!(found_with(".gitattributes", top), ["a.c:1"]);
    let all = ["a.c:1", "sub/b.rc:1", "sub/c.c:1"];
    assert_eq!(found_with("sub/.gitattributes", "*.rc wide\nc.c -working-tree-encoding\n"), all);
    assert_eq!(found_with(".git/info/attributes", "*.rc !working-tree-encoding\n"), ["a.c:1", "sub/c.c:1"]);
    assert_eq!(found_with(".git/info/attributes", ""), all);
    p.write("a.c", b"\n// Gr\xf6\xdfe\n");
    assert_eq!(p.search("Größe path:a.c"), ["a.c:2"]);
    assert_eq!(found_with(".gitattributes", ""), ["sub/c.c:1"]);
}

#[test]
fn a_commit_holds_a_declared_file_as_utf_8() {
    let p = Scratch::repository();
    p.write("src/declared.c", b"// Gr\xf6\xdfe\n");
    p.write("src/other.txt", b"// Gr\xf6\xdfe\n");
    p.commit_files("Start", &[(".gitattributes", "*.c working-tree-encoding=ISO-8859-1\n")]);
    p.run(&["index", "src", "--rev", ".", "--rev", "main"]).ok();
    let found_in = |project| p.places(&["search", "Größe", "--project", project]);
    assert_eq!(["src", "src@main"].map(found_in), [["declared.c:1"]; 2]);
    p.run(&["index", "--encoding", "latin1"]).ok();
    assert_eq!(["src", "src@main"].map(found_in), [["declared.c:1", "other.txt:1"]; 2]);
    p.serve(&[]).settled().get("/xref/src/declared.c?r=main").has("Größe");
    assert_eq!(p.places(&["grep", "Ã", "--project", "src*"]), NOTHING);
}
