//! The language server, message by message.

use serde_json::{Value, json};

use crate::harness::Scratch;
use crate::lsp_editor::Editor;

const POT: &str = "struct Pot {\n  /// Heats <b>water</b>.\n  virtual int boil();\n};\nstruct Kettle : Pot {\n  int boil() override;\n};\n";
const COOK: &str = "#include \"pot.h\"\nint cook(Pot &p) {\n  /* 🍵 é */ return p.boil() + p.boil();\n}\nint dinner(Pot &p) { return cook(p); }\n";

fn kitchen() -> Scratch {
    Scratch::indexed(&[
        ("pot.h", POT),
        ("cook.cpp", COOK),
        ("pot.cpp", "#include \"pot.h\"\r\nint Pot::boil() { return 1; }\r\n"),
    ])
}

fn names(rows: &Value, pointer: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| row.pointer(pointer).unwrap().as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_question_is_answered() {
    let p = kitchen();
    let features = json!({"hover": {"contentFormat": ["markdown"]}, "documentSymbol": {"hierarchicalDocumentSymbolSupport": true}});
    let mut editor = Editor::start(&p, json!({"textDocument": features}));
    assert_eq!(editor.places("definition", "cook.cpp:2:22"), ["pot.cpp:1:9"]);
    assert_eq!(editor.places("definition", "cook.cpp:2:26"), ["pot.cpp:1:9"]);
    assert_eq!(editor.places("declaration", "cook.cpp:2:22"), ["pot.h:2:14"]);
    assert_eq!(editor.places("typeDefinition", "cook.cpp:2:20"), ["pot.h:0:7"]);
    assert_eq!(editor.places("implementation", "cook.cpp:2:22"), ["pot.h:5:6"]);
    assert_eq!(editor.places("implementation", "pot.h:0:7"), ["pot.h:4:7"]);
    assert_eq!(editor.places("references", "pot.h:2:14"), ["cook.cpp:2:22", "cook.cpp:2:33"]);
    assert_eq!(editor.places("documentHighlight", "cook.cpp:2:20"), [":1:14", ":2:20", ":2:31"]);
    let hover = editor.at("hover", "cook.cpp:2:22");
    assert_eq!(
        hover["contents"]["value"],
        "```cpp\nint Pot::boil()\n```\n\nHeats \\<b\\>water\\</b\\>.\n\nmethod definition in Pot"
    );
    assert_eq!(names(&editor.at("documentLink", "cook.cpp:0:0"), "/target"), [editor.uri("pot.h")]);

    editor.open("new.py", "class Pan:\n    def fry(self): pass\ndef stir(): pass\n");
    let symbols = editor.at("documentSymbol", "new.py:0:0");
    assert_eq!([names(&symbols, "/name"), names(&symbols[0]["children"], "/name")], [vec!["Pan", "stir"], vec!["fry"]]);
    assert_eq!(names(&editor.ask("workspace/symbol", json!({"query": "ettl"})), "/name"), ["Kettle"]);
    assert_eq!(names(&editor.ask("workspace/symbol", json!({"query": "fr"})), "/containerName"), ["Pan"]);

    let item = json!({"item": editor.at("prepareCallHierarchy", "cook.cpp:1:4")[0]});
    assert_eq!(names(&editor.ask("callHierarchy/incomingCalls", item.clone()), "/from/name"), ["dinner"]);
    let calls = editor.ask("callHierarchy/outgoingCalls", item);
    assert_eq!(
        (names(&calls, "/to/name"), &calls[0]["fromRanges"][1]["start"]["character"]),
        (vec!["boil".to_owned(); 2], &json!(33))
    );
    assert!(names(&calls, "/to/detail")[1].contains("via Pot::boil"), "{calls}");
    let item = json!({"item": editor.at("prepareTypeHierarchy", "cook.cpp:1:9")[0]});
    let item = json!({"item": editor.ask("typeHierarchy/subtypes", item)[0]});
    assert_eq!(item["item"]["name"], "Kettle");
    assert_eq!(names(&editor.ask("typeHierarchy/supertypes", item), "/name"), ["Pot"]);
    assert!(!editor.has_heard("incomplete"), "{:?}", editor.heard);

    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.process.wait().unwrap().success());
}

#[test]
fn the_parts_of_a_long_list_join_into_the_whole() {
    let p = kitchen();
    (0..300).for_each(|number| p.write(format!("use{number}.cpp"), COOK));
    let mut editor = Editor::start(&p, json!({}));
    let mut params = editor.params("pot.h:2:14");
    params["partialResultToken"] = "parts".into();
    assert_eq!(editor.ask("textDocument/references", params), json!([]));
    let parts = Vec::from_iter(editor.heard.iter().filter_map(|it| it["params"]["value"].as_array().cloned()));
    assert!(parts.len() == 2 && parts[0].len() <= 200 && parts.concat().len() == 602);
    assert_eq!(Value::from(parts.concat()), editor.at("references", "pot.h:2:14"));
}

#[test]
fn columns_count_what_the_editor_prefers() {
    let p = kitchen();
    for (encoding, column) in [("utf-8", 25), ("utf-16", 22), ("utf-32", 21)] {
        let mut editor = Editor::start(&p, json!({"general": {"positionEncodings": ["ebcdic", encoding]}}));
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        let place = format!("cook.cpp:2:{column}");
        assert_eq!(editor.places("references", &place)[0], place);
    }
}

#[test]
fn names_are_followed_from_ir_checks_and_tablegen() {
    let p = Scratch::indexed(&[
        ("a.td", "class Inst;\nmulticlass Op { def _rr : Inst; }\ndefm ADD : Op;\ndef Use { Inst it = ADD_rr; }\n"),
        (
            "a.ll",
            "; RUN: opt %s | FileCheck %s\n; CHECK: [[X:%.*]] = add\n; CHECK: ret [[X]]\ndefine i8 @f(i8 %a) {\n  ret i8 %a\n}\n",
        ),
    ]);
    let mut editor = Editor::start(&p, json!({}));
    assert_eq!(editor.places("definition", "a.td:3:21")[0], "a.td:2:5");
    assert_eq!(editor.places("definition", "a.ll:2:15"), ["a.ll:1:11"]);
    assert_eq!(editor.places("documentHighlight", "a.ll:4:10").len(), 2);

    editor.open(
        "a.td",
        "class Inst;\nmulticlass Op { def _rr : Inst; }\ndefm ZEBRA : Op;\ndef Use { Inst it = ZEBRA_rr; }\n",
    );
    assert_eq!(editor.places("definition", "a.td:3:21")[0], "a.td:2:5");
    let has_it =
        |file: &std::path::PathBuf| std::fs::read(file).is_ok_and(|bytes| bytes.windows(5).any(|it| it == b"ZEBRA"));
    assert_eq!(p.index_files().into_iter().find(has_it), None);
}

#[test]
fn buffers_shadow_the_index_after_any_edits_and_are_never_stored() {
    let (p, mut random) = (kitchen(), fastrand::Rng::with_seed(1));
    let mut editor = Editor::start(&p, json!({}));
    let mut lines = Vec::from_iter(POT.lines().map(str::to_owned));
    editor.open("pot.h", &POT.replace('\n', "\r\n"));
    for step in 0..30 {
        let line = random.usize(..lines.len());
        let added = format!("/*🍵*/ int zebra{step};");
        let is_removal = lines[line].contains("zebra");
        let (end, text) = if is_removal { (line + 1, String::new()) } else { (line, format!("{added}\r\n")) };
        lines.splice(line..end, (!is_removal).then_some(added));
        let range = json!({"start": {"line": line, "character": 0}, "end": {"line": end, "character": 0}});
        let changes = json!([{"range": range, "text": text}]);
        editor.tell(
            "textDocument/didChange",
            json!({"textDocument": {"uri": editor.uri("pot.h")}, "contentChanges": changes}),
        );
        let expected = lines.iter().position(|it| it.contains("virtual")).unwrap();
        assert_eq!(editor.places("declaration", "cook.cpp:2:22"), [format!("pot.h:{expected}:14")]);
    }
    assert!(p.search("zebra").is_empty());
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("pot.h")}}));
    p.write("pot.h", format!("\n{POT}"));
    assert_eq!(editor.places("declaration", "cook.cpp:2:22"), ["pot.h:3:14"]);

    editor.open("../elsewhere.cpp", "#include \"pot.h\"\nKettle kettle;\n");
    assert_eq!(editor.places("definition", "../elsewhere.cpp:1:0"), ["pot.h:5:7"]);
}

#[test]
fn folders_come_and_go_and_need_no_git() {
    let p = Scratch::new();
    p.write_all(&[("a.c", "int pot_a;\n"), ("../q/b.c", "int pot_b;\n")]);
    let mut editor = Editor::start(&p, json!({}));
    let mut after = |change: &str, folder: &std::path::Path| {
        let event = json!({change: [{"uri": format!("file://{}", folder.display())}]});
        editor.tell("workspace/didChangeWorkspaceFolders", json!({"event": event}));
        names(&editor.ask("workspace/symbol", json!({"query": "pot"})), "/name")
    };
    assert_eq!(after("added", &p.root.join("q")), ["pot_a", "pot_b"]);
    assert_eq!(after("removed", &p.tree), ["pot_b"]);
    assert_eq!(after("added", &p.root), ["pot_b"], "the home folder was indexed");
    assert!(editor.has_heard("is not indexed unless"));
    std::fs::remove_dir_all(p.root.join("q")).unwrap();
    assert_eq!(p.rows(&["status"]).len(), 1);
}

#[test]
fn a_first_build_shows_progress_and_open_files_are_answered_meanwhile() {
    let p = Scratch::repository();
    p.write_all(&[("pot.h", POT), ("cook.cpp", COOK)]);
    // An update this big waits for the lock, for longer than a request waits for it.
    p.write("big.txt", "filler\n".repeat(3 << 20));
    let lock = p.hold_write_lock();
    let mut editor = Editor::start(&p, json!({"window": {"workDoneProgress": true}}));
    editor.open("cook.cpp", COOK);
    editor.request("textDocument/definition", editor.params("cook.cpp:4:28"));
    editor.tell("$/cancelRequest", json!({"id": 1}));
    assert_eq!(editor.reply()["error"]["code"], -32800);
    assert_eq!(editor.places("definition", "cook.cpp:4:28"), ["cook.cpp:1:4"]);
    assert!(editor.has_heard("still being built") && editor.has_heard("\"begin\""), "{:?}", editor.heard);
    drop(lock);
    while editor.receive()["params"]["value"]["kind"] != "end" {}
    assert_eq!(editor.places("definition", "cook.cpp:2:22"), ["pot.h:2:14"]);
}

#[test]
fn bad_input_gets_an_error_or_nothing_and_the_server_lives_on() {
    let p = kitchen();
    let mut editor = Editor::start(&p, json!({}));
    for (body, code) in [
        ("{", -32700),
        (&"[".repeat(100_000), -32700),
        ("[1]", -32600),
        (r#"{"id":1.5,"method":"shutdown"}"#, -32600),
        (r#"{"id":1,"method":"textDocument/rename"}"#, -32601),
        (r#"{"id":1,"method":"textDocument/hover","params":7}"#, -32602),
    ] {
        editor.send(body);
        assert_eq!(editor.reply()["error"]["code"], code, "{body:.40}");
    }
    for (header, code) in
        [("Content-Length: many\r\n\r\n{}", -32700), ("Content-Length: 99999999999\r\n\r\n{}", -32600)]
    {
        editor.send_bytes(header.as_bytes());
        assert_eq!(editor.reply()["error"]["code"], code);
    }
    editor.tell("textDocument/didChange", json!({"textDocument": 3}));
    for place in ["cook.cpp:99:0", "cook.cpp:5:0", "cook.cpp:3:99", "cook.cpp:18446744073709551615:0", "gone.c:0:0"] {
        assert!(editor.places("definition", place).is_empty(), "{place}");
    }
    editor.open("huge.c", &"x".repeat(33 << 20));
    editor.request("textDocument/hover", editor.params("huge.c:0:0"));
    assert!(editor.reply()["error"]["message"].as_str().unwrap().contains("over the limit"));
    assert_eq!(editor.places("definition", "cook.cpp:4:28"), ["cook.cpp:1:4"]);
}
