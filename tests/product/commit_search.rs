//! `log` and `blame`, on real repositories and through each front end.

use serde_json::{Value, json};

use crate::harness::{NOTHING, Ran, Scratch};
use crate::mcp_session::{Piped, Session};

fn source(boil: &str, stir: &str) -> String {
    format!(
        "int boil(void) {{\n  return {boil};\n}}\n{}int stir(void) {{\n  return {stir};\n}}\n",
        "// filler\n".repeat(20)
    )
}

fn history() -> Scratch {
    let p = Scratch::repository();
    p.commit_files("add", &[("old.c", &source("kettle", "1")), ("notes/a", "kettle\n")]);
    p.commit_files("both", &[("old.c", &source("kettle + 1", "2"))]);
    p.git(&["mv", "old.c", "a.c"]);
    p.git(&["commit", "-m", "rename", "--author=Other <other@example.invalid>", "--date=2001-02-03T04:05:06Z"]);
    p.commit_files("drop", &[("a.c", &source("0", "2"))]);
    p.run(&["index", "."]).ok();
    p
}

fn subjects(rows: &[Value]) -> Vec<String> {
    rows.iter().map(|row| row["subject"].as_str().unwrap().to_owned()).collect()
}

fn log(p: &Scratch, args: &[&str]) -> Vec<String> {
    subjects(&p.rows(&[&["log"], args].concat()))
}

#[test]
fn commits_are_found_by_path_change_author_message_and_date() {
    let p = history();
    for (args, expected) in [
        (&[][..], &["drop", "rename", "both", "add"][..]),
        (&["-n", "1"], &["drop"]),
        (&["notes"], &["add"]),
        (&["-S", "kettle"], &["drop", "add"]),
        (&["-S", "kettle", "a.c"], &["drop", "add"]),
        (&["-S", "kettle", "notes"], &["add"]),
        (&["-S", "--output=x"], &[]),
        (&["-G", r"kettle \+ \d"], &["drop", "both"]),
        (&["-G", "^kettle$"], &["add"]),
        (&["-G", "return", "-S", "2"], &["both"]),
        (&["-G", "kettle", "--grep", "^[ab]", "--rev", "HEAD~1"], &["both", "add"]),
        (&["--author", "other@"], &["rename"]),
        (&["--until", "2001-02-03", "a.c"], &["rename"]),
        (&["--since", "1 week ago"], &["drop", "both", "add"]),
    ] {
        // The second answer comes from the cache.
        assert_eq!([log(&p, args), log(&p, args)], [expected; 2], "{args:?}");
    }
    let row = &p.rows(&["log", "--author", "Other"])[0];
    assert_eq!(json!([row["project"], row["date"], row["author"]]), json!(["p", "2001-02-03T04:05:06Z", "Other"]));
    assert_eq!(p.rows(&["log", "-G", "^kettle$"])[0]["paths"], json!(["notes/a"]));
    p.commit_files("back", &[("b.c", "kettle\n")]);
    assert_eq!(log(&p, &["-S", "kettle"]), ["back", "drop", "add"]);
    p.run(&["log", "-G", "("]).fails_with("unclosed group");
    p.run(&["log", "--since", "soon"]).fails_with("is no date");
    p.run(&["log", "-S", ""]).fails_with("1 to 16384 bytes");
}

#[test]
fn a_definition_is_followed_through_edits_and_renames() {
    let p = history();
    p.write("a.c", format!("int fresh(void) {{}}\n\n{}", source("0", "2")));
    for target in ["stir", "a.c:26:stir", "a.c:26-28"] {
        assert_eq!(log(&p, &[target]), ["both", "add"], "{target}");
    }
    assert_eq!(log(&p, &["boil", "-S", "kettle"]), ["drop", "add"]);
    let patch = p.run(&["log", "stir", "-p", "-n", "1"]).ok().out;
    assert!(
        patch.contains("old.c\n@@ -22,5 +22,5 @@") && patch.contains("+  return 2;") && !patch.contains("kettle"),
        "{patch}"
    );
    p.run(&["log", "fresh"]).fails_with("none of them is committed");
    assert!(p.run(&["log", "absent"]).err.contains("is no file, folder or definition now"));

    let blamed = p.rows(&["blame", "a.c:1-4"]);
    assert_eq!(
        Vec::from_iter(blamed.iter().map(|row| &row["subject"])),
        [&Value::Null, &Value::Null, &json!("add"), &json!("drop")]
    );
    assert_eq!(json!([blamed[3]["line"], blamed[3]["text"], blamed[3]["path"]]), json!([4, "  return 0;", "a.c"]));
    assert_eq!(subjects(&p.rows(&["blame", "a.c", "--rev", "HEAD~2"]))[..2], ["add", "both"]);
}

#[test]
fn nothing_is_told_of_a_hidden_file_and_inner_repositories_are_searched() {
    let p = history();
    p.commit_files("secret", &[("a.key", "hunter2\n")]);
    p.write("inner/b.c", "hunter2\n");
    p.git(&["-C", "inner", "init"]);
    p.git(&["-C", "inner", "add", "."]);
    p.git(&["-C", "inner", "commit", "-m", "inner"]);
    p.run(&["index", ".", "--exclude", "*.key"]).ok();
    for option in ["-S", "-G"] {
        assert_eq!(log(&p, &[option, "hunter2"]), ["inner"]);
    }
    assert_eq!(log(&p, &["--grep", "secret"]), NOTHING);
    assert_eq!(log(&p, &["-S", "hunter2", "a.key"]), NOTHING);
}

#[test]
fn random_histories_give_git_s_answers() {
    let (p, mut chance) = (Scratch::repository(), fastrand::Rng::with_seed(1));
    // These look like the parts of git's own output.
    let lines = ["pot", "lid pot", "++ pot", "-- lid", "diff --git a/x b/x", "index 1..2", "@@ pot", ""];
    for number in 0..30 {
        for _ in 0..2 {
            let text =
                String::from_iter((0..chance.usize(..6)).map(|_| format!("{}\n", lines[chance.usize(..lines.len())])));
            p.write(["a", "b c", "d/é\"", "d/:e"][chance.usize(..4)], text);
        }
        p.git(&["add", "--all"]);
        p.git(&["commit", "--allow-empty", "-m", &format!("{number}\n\ndiff --git a/x b/x\n+pot")]);
    }
    p.run(&["index", "."]).ok();
    for search in [["-S", "pot"], ["-S", "lid pot"], ["-G", "^lid"], ["-G", "pot$"], ["-G", "index|diff"]] {
        let theirs = Ran::of(p.program("git").args(["log", "-z", "--format=>%s", "--name-only"]).args(search)).ok().out;
        let theirs = Vec::from_iter(theirs.split(['\0', '\n']).filter(|it| !it.is_empty()));
        let fields = |row: &Value| {
            let paths = row["paths"].as_array().unwrap().iter().map(|path| path.as_str().unwrap().to_owned());
            Vec::from_iter([format!(">{}", row["subject"].as_str().unwrap())].into_iter().chain(paths))
        };
        assert_eq!(
            Vec::from_iter(p.rows(&[&["log"][..], &search].concat()).iter().flat_map(fields)),
            theirs,
            "{search:?}"
        );
        assert!(theirs.len() > 4);
    }
}

#[test]
fn they_are_endpoints_pages_and_tools() {
    let p = history();
    let server = p.serve(&[]).settled();
    for (search, expected) in [
        ("text=kettle", &["drop", "add"][..]),
        ("target=boil", &["drop", "both", "add"]),
        ("target=p/a.c&author=test", &["drop", "both", "add"]),
        ("r=HEAD~2", &["both", "add"]),
    ] {
        let (mut found, mut cursor) = (Vec::new(), json!("0.0"));
        while let Some(from) = cursor.as_str() {
            let reply = server.get(&format!("/api/log?{search}&n=1&cursor={from}")).json();
            found.extend(subjects(reply["results"].as_array().unwrap()));
            cursor = reply["cursor"].clone();
        }
        assert_eq!(found, expected, "{search}");
    }
    assert_eq!(server.get("/api/log?cursor=x").status, 400);
    assert_eq!(server.get("/api/blame?target=stir").json()["results"][1]["subject"], "both");
    assert_eq!(server.get("/api/search?query=hist:both").json()["files"][0]["commits"][0]["subject"], "both");
    assert_eq!(p.rows(&["search", "hist:other@ boil"])[0]["commits"][0]["date"], "2001-02-03T04:05:06Z");
    server.get("/search?query=hist:both").has(": both</a>");
    server
        .get("/commits?regex=return+2")
        .has(">both</a>")
        .has("Other changes hidden")
        .has("?refs=24:5&amp;r=")
        .has("class=\"tk\"");
    assert_eq!(server.get("/commits?regex=(").has("name=\"regex\"").has("unclosed group").status, 400);

    let agent = &mut Piped::start(&p, ".", &[]);
    let rows = agent.rows("log", json!({ "text": "kettle" }));
    assert!(rows.len() == 2 && rows[1].ends_with("add  [in notes/a, old.c]"), "{rows:?}");
    assert!(agent.call("log", json!({ "path": "stir" })).contains("a.c:24-26: 2 commits"));
}

#[test]
fn a_patch_keeps_the_file_s_bytes_and_a_change_that_has_no_lines_says_what_it_is() {
    let p = Scratch::repository();
    p.write("dos.txt", b"caf\xe9\r\ntwo\r\n");
    p.commit_files("first", &[("ends.txt", "a\n"), ("run.sh", "true\n"), ("a.bin", "\0\0\0\0")]);
    p.write("dos.txt", b"caf\xe9\r\nthree\r\n");
    p.write_all(&[("ends.txt", "a\r\n"), ("a.bin", "\0\0\0\0\0\0")]);
    p.git(&["add", "--all"]);
    p.git(&["update-index", "--chmod=+x", "run.sh"]);
    p.git(&["commit", "-m", "second"]);
    p.run(&["index", "."]).ok();
    let server = p.serve(&[]).settled();
    let remarks = ["mode changed from 100644 to 100755", "line ends changed from LF to CRLF", "binary, 4 B to 6 B"];
    let (page, printed) = (server.get("/commit/p"), p.run(&["log", "-p", "-n", "1"]).ok().out);
    remarks.iter().for_each(|remark| assert!(page.has(remark).status == 200 && printed.contains(remark), "{printed}"));

    for file in ["dos.txt", "ends.txt"] {
        p.write("../patch", server.get(&format!("/diff/p/{file}?r1=HEAD~1&r2=HEAD&action=download")).bytes);
        p.git(&["apply", "--reverse", "../patch"]);
        p.git(&["diff", "--exit-code", "HEAD~1", "--", file]);
    }
}
