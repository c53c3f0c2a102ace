//! Completion and the file finder.

use serde_json::json;

use crate::harness::{NOTHING, Scratch, Server, eventually};

fn listed(server: &Server, target: &str, list: &str, key: &str) -> Vec<String> {
    let reply = server.get(target).json();
    reply[list].as_array().unwrap().iter().map(|row| row[key].as_str().unwrap().to_owned()).collect()
}

fn completions(server: &Server, term: &str) -> Vec<String> {
    listed(server, &format!("/api/complete?term={term}"), "completions", "text")
}

#[test]
fn each_field_completes_with_what_it_would_find() {
    let p = Scratch::indexed(&[
        ("lib/pot.cpp", "struct Kettle { void boil() {} void bolt() {} int lid; };\nvoid f() { kettle_use(); }\n"),
        ("lib/kettles/a b.py", "# kettle_note\ngrößer = 1\n"),
    ]);
    let server = p.serve(&[]).settled();
    for (term, expected) in [
        ("defs:ket", &["defs:Kettle"][..]),
        ("defs:KET", &[]),
        ("defs:Kettle::bo", &["defs:Kettle::boil", "defs:Kettle::bolt"]),
        ("refs:kettle_", &["refs:kettle_use"]),
        ("full:kettle_", &["full:kettle_use", "full:kettle_note"]),
        ("refs:gr%C3%B6", &["refs:größer"]),
        ("ket", &["Kettle", "kettle_use", "kettle_note", "path:kettles/"]),
        ("path:lib/", &["path:lib/pot.cpp", "path:lib/kettles/"]),
        ("path:./ket", &[]),
        ("file:a", &["file:\"a b.py\""]),
        ("la", &["lang:"]),
        ("lang:", &["lang:cpp", "lang:python"]),
        ("kind:class|fu", &["kind:class|function"]),
        ("project:", &["project:p"]),
    ] {
        assert_eq!(completions(&server, term), expected, "{term}");
    }
    server.get(&format!("/api/complete?term={}", "x".repeat(2000))).has("the limit is 1024");
}

#[test]
fn words_of_other_projects_and_of_deleted_text_are_not_offered() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "int secret_old;\n"), ("b.c", "int secret_kept;\n"), ("../q/c.c", "int secret_other;\n")]);
    let server = p.serve(&[".", "../q"]).settled();
    p.write("a.c", "\n");
    for field in ["defs", "refs", "full"] {
        eventually(|| completions(&server, &format!("{field}:sec&project=p")), [format!("{field}:secret_kept")]);
    }
    assert_eq!(server.get("/api/complete?term=secret_o").json()["completions"][0]["projects"], json!(["q"]));
    assert_eq!(completions(&server, "path:c&project=p"), NOTHING);
}

#[test]
fn the_file_finder_prefers_names_and_main_code() {
    let names = ["in/st/ru.txt", "test/Instr.cpp", "lib/deep/Instr.cpp", "lib/é/InstrInfo.cpp", "other.c"];
    let p = Scratch::indexed(&names.map(|name| (name, "")));
    let server = p.serve(&[]).settled();
    let found = |name: &str| listed(&server, &format!("/api/files?name={name}"), "files", "path");
    assert_eq!(found("instr"), [names[2], names[3], names[1], names[0]]);
    assert_eq!(found("instr+test"), [names[1]]);
    assert_eq!(found("p/other.c"), [names[4]]);
    assert_eq!(found("zz"), NOTHING);

    let reply = server.get("/api/files?name=Info&limit=1").json();
    let url = "/xref/p/lib/%C3%A9/InstrInfo.cpp";
    assert_eq!(reply["files"], json!([{"project": "p", "path": names[3], "url": url, "matched": [11, 12, 13, 14]}]));
    assert_eq!(server.get("/api/files?limit=1").json()["total_files"], 5);

    p.write_all(&[("si-instr-info-test.ll", ""), ("lib/SIInstrInfo.h", "")]);
    eventually(|| found("siinstrinfo"), ["lib/SIInstrInfo.h", "si-instr-info-test.ll"]);
}
