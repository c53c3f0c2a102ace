//! The tools for agents, on standard input and output and at `/mcp`.

use std::fs;

use serde_json::json;

use crate::access::{ACCESS, PROJECTS, serve_configured, two_projects};
use crate::harness::{BINARY, NOTHING, Ran, Scratch, tool};
use crate::mcp_session::{Piped, Posted, Session, cursor};

const POT: &str = "int boil(int heat) {\n  return heat + 1;\n}\nint cook(void) { return boil(2); }\n";
const HOST: &str = "Host: localhost";

#[test]
fn each_tool_answers_in_a_tree_that_had_no_index() {
    let p = Scratch::repository();
    p.commit_files("Add a pot\n\nIt boils.", &[("src/old.c", POT), ("a_test.c", "// boil\n")]);
    p.git(&["mv", "src/old.c", "src/pot.c"]);
    p.commit_files("Rename it", &[]);
    p.write("src/pot.c", POT.replace("+ 1", "+ 7"));
    let agent = &mut Piped::start(&p, ".", &[]);

    let (definition, call) = ("int boil(int heat) {", "int cook(void) { return boil(2); }");
    assert_eq!(
        agent.call("search", json!({ "query": "boil" })),
        format!(
            "3 lines in 2 files, best first.\n\nboil: function definition, src/pot.c:1-3\nint boil(int heat)\n\
         1 call outside tests: cook src/pot.c:4\nNo test names it.\nsrc/pot.c\n1: {definition}  [function]\n4: {call}  [in cook()]\na_test.c\n1: // boil"
        )
    );
    assert_eq!(
        agent.rows("grep", json!({ "pattern": "BOIL", "ignore_case": true, "files_only": true })),
        ["src/pot.c: 2", "a_test.c: 1"]
    );
    assert_eq!(
        agent.rows("grep", json!({ "pattern": "+ 7", "literal": true, "context": 1 })),
        ["src/pot.c", &format!("1-{definition}"), "2:  return heat + 7;", "3-}"]
    );
    for arguments in
        [json!({ "query": "spot" }), json!({ "query": "p/src/*.c" }), json!({ "query": "*.c", "path": "src" })]
    {
        assert_eq!(agent.rows("files", arguments), ["src/pot.c"]);
    }
    assert_eq!(agent.rows("files", json!({})), ["src/", "a_test.c: 1 line"]);
    assert_eq!(
        agent.rows("read", json!({ "path": "src/pot.c", "start_line": 2, "end_line": 3 })),
        ["2\t  return heat + 7;", "3\t}"]
    );
    assert_eq!(agent.rows("read", json!({ "path": "src/pot.c", "revision": "HEAD~" }))[1], "2\t  return heat + 1;");
    assert_eq!(agent.rows("outline", json!({ "path": "src" })), ["src/pot.c", "1-3 function boil", "4 function cook"]);
    assert_eq!(
        agent.rows("def", json!({ "target": "src/pot.c:4:boil" })),
        ["src/pot.c", &format!("1:5: {definition}  [function definition]"), "2\t  return heat + 7;", "3\t}"]
    );
    let refs = agent.call("refs", json!({ "target": "src/pot.c:1:5" }));
    assert!(refs.starts_with("refs boil: 2 results in 1 file, best first. Precision: 2 `scope`"), "{refs}");
    assert_eq!(
        agent.rows("callers", json!({ "target": "src/pot.c:1:boil" })),
        ["src/pot.c", &format!("4:25: {call}  [in cook()]")]
    );

    let log = agent.rows("log", json!({ "path": "src/pot.c" }));
    assert!(log.len() == 2 && log[1].ends_with(" Test: Add a pot  [as src/old.c]"), "{log:?}");
    let blame = agent.rows("blame", json!({ "path": "src/pot.c", "end_line": 2 }));
    assert!(log[1].starts_with(&blame[0]), "{blame:?}");
    assert_eq!(blame[1..], [&format!("1\t{definition}"), "Not committed", "2\t  return heat + 7;"]);
    let commit = agent.rows("log", json!({ "commit": blame[0].split(' ').next(), "path": "src/old.c" }));
    assert_eq!(commit[2..6], ["    It boils.", "src/old.c (added)", "@@ -0,0 +1,4 @@", &format!("+{definition}")]);
}

#[test]
fn what_an_agent_writes_loosely_still_leads_to_the_answer() {
    let p = Scratch::indexed(&[
        ("a.c", "// the pot\n// is empty\n"),
        ("b.c", "// empty\n// pot is empty\n"),
        ("pot.c", POT),
    ]);
    p.write("other.c", "static int boil(void) { return 0; }\n");
    let agent = &mut Piped::start(&p, ".", &[]);
    let rows = agent.rows("search", json!({ "query": "pot is empty" }));
    assert_eq!(rows, ["b.c", "2: // pot is empty", "1: // empty", "a.c", "2: // is empty", "1: // the pot"]);
    assert!(agent.call("search", json!({ "query": "emtpy" })).ends_with("spelled much like it: empty"));
    assert!(agent.call("def", json!({ "target": "boil" })).contains("several things have this name"));
    assert_eq!(agent.rows("callers", json!({ "target": "pot.c:boil" }))[0], "pot.c");
    assert_eq!(agent.rows("callers", json!({ "target": "other.c:boil" })), NOTHING);
    agent.refuses("def", json!({ "target": "a.c:boil" }), "a.c defines `boil` 0 times");
}

#[test]
fn bad_calls_name_their_cause() {
    let p = Scratch::indexed(&[("src/pot.c", POT), ("../outside.c", "int x;\n")]);
    let agent = &mut Piped::start(&p, ".", &[]);
    for (tool, arguments, cause) in [
        ("search", json!({ "qeury": "a" }), "no parameter `qeury`; it takes"),
        ("search", json!({}), "missing field `query`"),
        ("search", json!({ "query": "(a" }), "^"),
        ("search", json!({ "query": "a", "project": "q" }), "there is no project q; the projects are p"),
        ("search", json!({ "query": "a", "cursor": "7" }), "`cursor` is not from this call"),
        ("search", json!({ "query": "a", "max_bytes": 10 }), "from 4000 to 1000000"),
        ("grep", json!({ "pattern": "a", "context": -1 }), "context: invalid value"),
        ("read", json!({ "path": "lib/pot.c" }), "the nearest are src/pot.c"),
        ("read", json!({ "path": "../outside.c" }), "is not indexed"),
        ("read", json!({ "path": "x".repeat(100_000) }), "there is no file or folder"),
        ("read", json!({ "path": "src/pot.c", "start_line": 9 }), "the file has 4 lines"),
        ("def", json!({ "target": "src/pot.c:4" }), "lacks a column"),
        ("log", json!({}), "in no repository"),
    ] {
        agent.refuses(tool, arguments, cause);
    }
    assert_eq!(agent.ask("tools/call", json!({ "name": "write" }))["error"]["code"], -32602);
}

#[test]
fn projects_and_paths_are_chosen_as_on_the_command_line() {
    let p = Scratch::indexed(&[("p/a.c", "int pot;\n"), ("b.c", "int pot;\n"), ("../q/c.c", "int pot;\n")]);
    p.write("../case.c", "int f() { return pot; }\n");
    p.run(&["index", "../q"]).ok();
    let [b, c] = ["p/b.c", "q/c.c"].map(|path| p.root.join(path).display().to_string());
    let files = |agent: &mut Piped, project: &str| agent.rows("files", json!({ "query": "*.c", "project": project }));

    let inside = &mut Piped::start(&p, "p", &[]);
    assert_eq!(files(inside, ""), [&b, "a.c"]);
    assert_eq!(files(inside, "q"), [c.as_str()]);
    assert_eq!(inside.rows("search", json!({ "query": "pot project:q" }))[0], c);
    for path in ["a.c", "./a.c", "p/a.c", "p/p/a.c", "../p/a.c", &p.tree.join("p/a.c").display().to_string()] {
        assert_eq!(inside.call("read", json!({ "path": path })), "a.c: 1 line.\n\n1\tint pot;");
    }
    assert!(inside.rows("def", json!({ "target": "../../case.c:1:pot" })).contains(&b));
    assert_eq!(files(&mut Piped::start(&p, "..", &[]), ""), ["p/b.c", "p/p/a.c", "q/c.c"]);

    let confined = &mut Piped::start(&p, ".", &["--project", "q"]);
    assert_eq!(files(confined, ""), [c]);
    confined.refuses("read", json!({ "path": "b.c" }), "in no project that is searched");
    p.run(&["mcp", "--project", "r"]).fails_with("there is no project r");
}

#[cfg(target_os = "linux")]
#[test]
fn an_odd_file_name_is_one_line_that_leads_back_to_its_file() {
    let p = Scratch::indexed(&[]);
    p.write(symtrail_protocol::path_from_bytes(b"caf\xe9\n1: x.c"), "int pot;\n");
    let agent = &mut Piped::start(&p, ".", &[]);
    let rows = agent.rows("grep", json!({ "pattern": "int pot" }));
    assert_eq!(rows, [r"caf\xE9\n1:\x20x.c", "1:int pot;"]);
    assert_eq!(agent.rows("search", json!({ "query": "pot", "path": rows[0] })).len(), 2);
}

#[test]
fn pages_lose_and_repeat_nothing() {
    let many: String = (1..=10_000).map(|line| format!("hit {line}\n")).collect();
    let long = format!("{}hit{}", "\"é\u{1}".repeat(15_000), "x".repeat(8 << 20));
    let p = Scratch::indexed(&[("a.txt", &many), ("b.txt", &long), ("c.txt", &long[..60_003])]);
    let agent = &mut Piped::start(&p, ".", &[]);

    let grep = agent.whole("grep", json!({ "pattern": r"hit \d" }));
    assert!(
        grep.lines().eq(["a.txt".to_owned()].into_iter().chain((1..=10_000).map(|line| format!("{line}:hit {line}"))))
    );
    let search = agent.whole("search", json!({ "query": "hit", "max_bytes": 50_000 }));
    assert!(
        search.lines().filter(|row| row.contains(": hit ")).eq((1..=10_000).map(|line| format!("{line}: hit {line}")))
    );
    assert!(search.lines().take(9).any(|row| row.starts_with("1:60001: …")), "one file hid the others");
    assert!(agent.whole("read", json!({ "path": "b.txt", "max_bytes": 1_000_000 })) == format!("1\t{long}"));
    assert!(agent.whole("read", json!({ "path": "c.txt" })) == format!("1\t{}", &long[..60_003]));
    assert_eq!(agent.rows("read", json!({ "path": "c.txt", "start_column": 60_001 })), ["1:60001\thit"]);

    let first = agent.call("grep", json!({ "pattern": "hit" }));
    let next = json!({ "pattern": "hit", "cursor": cursor(&first) });
    agent.refuses("grep", json!({ "pattern": "hits", "cursor": cursor(&first) }), "not from this call");
    p.write("a.txt", many.replacen("hit 1\n", "miss\n", 1));
    let again = agent.call("grep", next);
    assert!(again.contains("the earlier pages have changed") && again.contains("\n\na.txt\n2:hit 2\n"), "{again}");
}

#[test]
fn an_edit_made_just_before_a_call_is_in_its_answer() {
    let p = Scratch::indexed(&[("a.c", "int v0;\n")]);
    // No watcher hears of a write through this link.
    fs::hard_link(p.tree.join("a.c"), p.root.join("link")).unwrap();
    let server = p.serve(&["--base-path", "/source"]);
    let agents: [&mut dyn Session; 2] =
        [&mut Posted { server: &server, headers: HOST }, &mut Piped::start(&p, "..", &[])];
    for version in 1..9 {
        let agent = &mut *agents[version % 2];
        fs::write(p.root.join("link"), format!("int v{version};\n")).unwrap();
        assert_eq!(agent.rows("grep", json!({ "pattern": r"v\d" })), ["p/a.c", &format!("1:int v{version};")]);
        p.write(format!("new{version}/b.h"), "int fresh;\n");
        assert_eq!(agent.rows("read", json!({ "path": format!("new{version}/b.h") })), ["1\tint fresh;"]);
    }
}

#[test]
fn a_folder_of_the_chosen_project_wins_over_another_project_of_that_name() {
    let p = Scratch::repository();
    p.commit_files("Add a doomed file", &[("q/gone.c", "int gone;\n")]);
    p.git(&["rm", "q/gone.c"]);
    p.write_all(&[("q/a.c", "int inner;\n"), ("../q/a.c", "int outer;\n"), ("../elsewhere/b.c", "")]);
    p.run(&["index", ".", "../q"]).ok();
    let agent = &mut Piped::start(&p, "../elsewhere", &[]);
    assert!(agent.call("read", json!({ "project": "p", "path": "q/a.c" })).contains("int inner;"));
    assert!(agent.call("read", json!({ "path": "q/a.c" })).contains("int outer;"));
    assert!(agent.call("log", json!({ "project": "p", "path": "q/gone.c" })).contains("Add a doomed file"));
}

#[test]
fn a_call_during_a_build_says_so_and_closing_the_input_leaves_a_sound_index() {
    let p = Scratch::repository();
    (0..400).for_each(|file| p.write(format!("{file}.c"), format!("int f{file}(int a) {{ return a; }}\n").repeat(300)));
    for args in [&["--timeout", "0.001", "--no-refresh"][..], &["--timeout", "0.001"]] {
        let mut hasty = Piped::start(&p, ".", args);
        assert_eq!(hasty.ask("tools/list", json!({}))["result"]["tools"].as_array().unwrap().len(), 11);
        hasty.refuses("search", json!({ "query": "f7" }), "The index is not ready, so nothing was searched.");
    }
    p.run(&["verify"]).ok();
    let patient = &mut Piped::start(&p, ".", &["--timeout", "100", "--no-refresh"]);
    assert_eq!(patient.rows("grep", json!({ "pattern": "f399", "files_only": true })), ["399.c: 300"]);

    let lock = p.hold_write_lock();
    p.write("../q/a.c", "int late;\n");
    let server = p.serve(&["../q"]);
    let agent = &mut Posted { server: &server, headers: HOST };
    agent.refuses("search", json!({ "query": "late" }), "Waiting for another writer");
    drop(lock);
    assert_eq!(agent.rows("grep", json!({ "pattern": "int late" })), ["q/a.c", "1:int late;"]);
}

#[test]
fn over_http_a_caller_gets_only_its_own_projects_and_nothing_from_the_disk() {
    let p = two_projects(&["cors_origins = [\"https://ide.example\"]", ACCESS, PROJECTS].concat());
    let server = serve_configured(&p, &[]);
    let agent = &mut Posted { server: &server, headers: "Host: localhost\r\nX-Forwarded-User: bo" };
    assert_eq!(agent.rows("files", json!({ "query": "c" })), ["p/a.c"]);
    assert_eq!(agent.rows("refs", json!({ "target": "hidden_fn" })), NOTHING);
    agent.refuses("grep", json!({ "pattern": "int", "project": "skunkworks" }), "the projects are p");
    let [open, hidden] = ["p/a.c", "skunkworks/hush.c"].map(|path| p.root.join(path).display().to_string());
    for path in
        ["skunkworks/hush.c", "../skunkworks/hush.c", "p/../skunkworks/hush.c", "../config.toml", &open, &hidden]
    {
        agent.refuses("read", json!({ "path": path }), "there is no file or folder");
        agent.refuses("outline", json!({ "path": path }), "there is no file or folder");
        agent.refuses("def", json!({ "target": format!("{path}:1:5") }), "there is no file or folder");
    }

    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }).to_string();
    let token = "Authorization: Bearer test";
    for (headers, status) in [
        (format!("{HOST}\r\n{token}\r\nOrigin: http://localhost"), 200),
        (format!("{HOST}\r\n{token}\r\nOrigin: https://ide.example"), 200),
        (format!("{HOST}\r\n{token}\r\nOrigin: http://localhost:3000"), 403),
        (format!("{HOST}\r\n{token}\r\nOrigin: null"), 403),
        (format!("Host: other.example\r\n{token}"), 403),
        (format!("{HOST}\r\nAuthorization: Bearer wrong"), 401),
    ] {
        assert_eq!(Posted { server: &server, headers: &headers }.post(&list).0, status, "{headers}");
    }
    assert_eq!(agent.post(&" ".repeat((1 << 20) + 1)).0, 413);
}

#[test]
fn the_official_client_works_over_both_transports() {
    let Some(python) = tool("mcp").map(|mcp| mcp.with_file_name("python")) else { return };
    let p = two_projects(&[ACCESS, PROJECTS].concat());
    let server = serve_configured(&p, &["--base-path", "/source"]);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/mcp_sdk.py");
    Ran::of(p.program(python.to_str().unwrap()).args([script, BINARY, &format!("{}mcp", server.url)])).ok();
}

#[test]
fn a_glob_that_starts_with_a_project_says_nothing_of_the_others() {
    let p = two_projects(&[ACCESS, PROJECTS].concat());
    let server = serve_configured(&p, &[]);
    let agent = &mut Posted { server: &server, headers: "Host: localhost\r\nX-Forwarded-User: ana" };
    assert_eq!(agent.rows("files", json!({ "query": "p/*.c" })), ["p/a.c"]);
    let counts = agent.rows("grep", json!({ "pattern": "int common", "glob": "!p/a.c", "files_only": true }));
    assert_eq!(counts, ["skunkworks/a.c: 1"]);
}

#[test]
fn a_qualified_name_is_found_in_a_file_and_an_empty_answer_says_what_to_try() {
    let p = Scratch::indexed(&[("a.cpp", "struct A { void go() {} };\nstruct B { void go() {} };\n"), ("b.cpp", "")]);
    let agent = &mut Piped::start(&p, ".", &[]);
    assert!(agent.rows("def", json!({ "target": "a.cpp:B::go" }))[1].starts_with("2:17:"));
    assert!(agent.call("callers", json!({ "target": "A::gone" })).contains("refs:gone goes"));
    assert!(agent.call("refs", json!({ "target": "A::go", "within": "b.cpp" })).contains("1 more outside `within`"));
}

#[test]
fn a_search_for_a_name_with_one_definition_leads_with_what_is_asked_next() {
    let p = Scratch::indexed(&[
        ("pot.h", "/// Heats the water.\nint boil(int cups);\n"),
        ("pot.c", "#include \"pot.h\"\nint boil(int cups) {\n  return cups;\n}\nint cook(void) { return boil(2); }\n"),
        ("tests/pot_test.c", "#include \"../pot.h\"\nint main(void) { return boil(0); }\nstatic int cook(void) {}\n"),
    ]);
    let mut agent = Piped::start(&p, ".", &[]);
    let lead = [
        "boil: function definition, pot.c:2-4",
        "// Heats the water.",
        "int boil(int cups)",
        "1 call outside tests: cook pot.c:5",
        "Tests: tests/pot_test.c:2",
    ];
    assert_eq!(agent.rows("search", json!({ "query": "boil" }))[..5], lead);
    assert_eq!(agent.rows("grep", json!({ "pattern": "boil", "context": 1.0 }))[..5], lead);
    assert_eq!(agent.rows("search", json!({ "query": "cook" }))[0], "pot.c");
    p.write("jug.cpp", "struct Jug {\n  Jug() {}\n};\n");
    assert_eq!(agent.rows("search", json!({ "query": "Jug" }))[0], "Jug: struct definition, jug.cpp:1-3");
    agent.refuses("grep", json!({ "pattern": "boil", "context": 1.5 }), "context");
}

#[test]
fn the_list_of_tools_is_small_and_has_records() {
    let p = Scratch::indexed(&[("a.td", "class Pot<int n> { int cups = !mul(n, 2); }\ndef Kettle : Pot<3>;\n")]);
    let mut agent = Piped::start(&p, ".", &[]);
    let list = agent.ask("tools/list", json!({})).to_string();
    assert!(list.len() < 5400, "{} bytes", list.len());
    let card = agent.call("record", json!({ "target": "Kettle" }));
    assert!(card.contains("def Kettle : Pot {\n  int cups = 6;"), "{card}");
}

#[test]
fn a_lead_does_not_deny_tests_that_it_could_not_search() {
    let p = Scratch::indexed(&[("pot.c", "int boil(void) { return 1; }\n")]);
    p.write("tests/huge.c", "int a = boil();\n".repeat(5000));
    std::fs::File::options().write(true).open(p.tree.join("tests/huge.c")).unwrap().set_len(600 << 20).unwrap();
    let answer = Piped::start(&p, ".", &[]).call("search", json!({ "query": "boil" }));
    assert!(answer.contains("Not every test could be searched.") && !answer.contains("No test"), "{answer}");
}
