use serde_json::{Value, json};

use crate::harness::{NOTHING, Scratch, place};

const HEADER: &str = "struct Pot {\n  virtual void boil();\n};\nstruct Urn : Pot {\n  void boil() override {}\n};\n\
                      struct Temper {\n  void boil();\n};\n";
const SOURCE: &str = "#include \"pot.h\"\nvoid Pot::boil() {}\nvoid cook(Pot *pot, Temper temper) {\n  pot->boil();\n  \
                      temper.boil();\n}\n";

fn kitchen() -> Scratch {
    Scratch::indexed(&[("include/pot.h", HEADER), ("src/cook.cpp", SOURCE)])
}

#[test]
fn each_question_is_answered_from_a_position_or_a_name() {
    let p = kitchen();
    for (question, target, expected) in [
        ("def", "src/cook.cpp:4:9", &["src/cook.cpp:2"][..]),
        ("def", "p/src/cook.cpp:4:boil", &["src/cook.cpp:2"]),
        ("def", "src/cook.cpp:1:12", &["include/pot.h:1"]),
        ("def", "Urn::boil", &["include/pot.h:5"]),
        ("decls", "src/cook.cpp:5:boil", &["include/pot.h:8"]),
        ("refs", "Temper::boil", &["include/pot.h:8", "src/cook.cpp:5"]),
        ("derived", "Pot", &["include/pot.h:4"]),
        ("overrides", "Pot::boil", &["include/pot.h:5"]),
        ("callers", "Temper::boil", &["src/cook.cpp:5"]),
        ("callees", "cook", &["src/cook.cpp:2", "include/pot.h:8", "include/pot.h:5"]),
        ("outline", "src", &["src/cook.cpp:2", "src/cook.cpp:3"]),
        ("def", "absent", &[]),
    ] {
        assert_eq!(p.places(&[question, target]), expected, "{question} {target}");
    }
    assert_eq!(p.rows(&["outline", "include/pot.h"])[0]["language"], "cpp");
    let row = json!({"project": "p", "path": "src/cook.cpp", "line": 2, "column": 11, "text": "void Pot::boil() {}",
        "name": "boil", "kind": "method", "scope": "Pot", "role": "definition", "precision": "scope", "language": "cpp"});
    assert_eq!(p.rows(&["def", "src/cook.cpp:4:8"]), [row]);
    assert_eq!(p.run(&["def", "cook"]).out, "src/cook.cpp:3:void cook(Pot *pot, Temper temper) {\n");
}

#[test]
fn a_bad_target_names_its_cause() {
    let p = kitchen();
    p.run(&["def", "src/cook.cpp:4"]).fails_with("lacks a column");
    p.run(&["def", "src/cook.cpp:40:1"]).fails_with("there is no line 40; the file has 6");
    p.run(&["def", "src/cook.cpp:4:99"]).fails_with("line 4 has no column 99");
    p.run(&["def", "src/cook.cpp:4:stir"]).fails_with("does not have the name `stir`");
    p.run(&["def", "src/none.cpp:4:1"]).fails_with("has no src/none.cpp");
}

#[test]
fn a_file_outside_the_project_resolves_against_it() {
    let p = kitchen();
    p.write("../reduced.cpp", "#include \"pot.h\"\nvoid test(Urn urn) { urn.boil(); }\n");
    assert_eq!(p.places(&["def", "../reduced.cpp:2:boil"]), ["include/pot.h:5"]);
    assert_eq!(p.rows(&["outline", "../reduced.cpp"])[0]["name"], "test");
    let server = p.serve(&[]).settled();
    assert_eq!(server.get("/api/def?target=../reduced.cpp:2:boil").status, 404);
}

#[test]
fn answers_follow_edits() {
    let p = kitchen();
    p.write("include/pot.h", format!("\n\n{HEADER}"));
    assert_eq!(p.places(&["def", "src/cook.cpp:3:Temper"]), ["include/pot.h:9"]);
}

#[test]
fn queries_know_definitions_and_their_kinds() {
    let p = kitchen();
    p.write_all(&[
        ("a.c", "// Temper\nint use = 1;\nSYSCALL_DEFINE0(nap)\n{\n}\n"),
        ("b.py", "def Temper():\n  pass\n"),
    ]);
    assert_eq!(p.search("defs:boil"), ["include/pot.h:5", "src/cook.cpp:2"]);
    assert_eq!(p.search("defs:Pot::boil"), ["src/cook.cpp:2"]);
    assert_eq!(
        (p.search("defs:Urn::*"), p.search("defs:Urn.boil")),
        (vec!["include/pot.h:5".into()], vec!["include/pot.h:5".into()])
    );
    assert_eq!(
        [p.search("defs:pot::boil"), p.search("defs:boil in:comment"), p.search("kind:function -Temper")],
        [NOTHING; 3]
    );
    assert_eq!(p.search("defs:sys_n*"), ["a.c:3"]);
    assert_eq!(p.search("defs:temper"), NOTHING);
    assert_eq!(p.search("emp kind:struct"), ["include/pot.h:7"]);
    assert_eq!(p.search("kind:struct|function path:*.h"), ["include/pot.h:1", "include/pot.h:4", "include/pot.h:7"]);
    assert_eq!(p.places(&["search", "-l", "Temper"]), ["include/pot.h", "b.py", "a.c", "src/cook.cpp"]);
    p.write("Makefile", "pot.o: pot.c\n");
    assert_eq!([p.search("defs:pot.o"), p.search("defs:pot.*")], [["Makefile:1"]; 2]);
    let rows = p.rows(&["search", "boil path:cook"]);
    assert_eq!(
        [&rows[0]["defines"], &rows[0]["enclosing"], &rows[1]["enclosing"]],
        [&json!("method"), &Value::Null, &json!("cook")]
    );
    p.run(&["search", "kind:teapot"]).fails_with("`teapot` is not a kind");
}

#[test]
fn the_config_file_adds_macros_that_define_names() {
    let p = Scratch::indexed(&[("a.c", "HANDLER(open) {\n}\n")]);
    assert_eq!(p.places(&["def", "on_open"]), NOTHING);
    p.write("../c.toml", "[[macros]]\nmacro = 'HANDLER'\nname = 'on_$1'\nkind = 'function'\n");
    p.run(&["index", "--config", "../c.toml"]).ok();
    assert_eq!(p.places(&["def", "on_open"]), ["a.c:1"]);
}

#[test]
fn a_file_that_cannot_be_parsed_is_searched_and_counted() {
    let p = Scratch::indexed(&[("broken.py", "def whole(): pass\nclass ((( needle\n")]);
    assert_eq!(
        (p.search("needle"), p.places(&["def", "whole"])),
        (vec!["broken.py:2".to_owned()], vec!["broken.py:1".to_owned()])
    );
    assert_eq!(p.rows(&["status"])[0]["partly_parsed"], json!(["broken.py"]));
}

#[test]
fn names_on_a_page_lead_to_definitions_and_references() {
    let p = kitchen();
    p.write("late.c", format!("{}int late;\n", "// late\n".repeat(20)));
    let server = p.serve(&[]).settled();
    let page = server.get("/xref/p/src/cook.cpp");
    page.has(r#"<a href="?def=4:8">boil</a>"#)
        .has(r#"<a name="cook" href="?refs=3:6" class="xf intelliWindow-symbol" data-definition-place="def">cook</a>"#)
        .has(r#"<a href="?def=1:10">"#);
    assert!(server.get("/xref/p/src/cook.cpp?def=4:8").headers.contains("location: /xref/p/src/cook.cpp#2"));
    server.get("/xref/p/src/cook.cpp?refs=5:10").has("temper.<b>boil</b>();</a> <i>in cook()</i>").has("2 results");
    server.get("/def?target=boil").has("Definitions of <code>boil</code>").has("by name only");

    let results =
        |target: &str| server.get(target).json()["results"].as_array().unwrap().iter().map(place).collect::<Vec<_>>();
    assert_eq!(results("/api/def?target=p/src/cook.cpp:4:8"), ["src/cook.cpp:2"]);
    assert_eq!(results("/api/outline?target=p/late.c"), ["late.c:21"]);
    let lines = &server.get("/api/search?query=late&lines=2").json()["files"][0]["lines"];
    assert_eq!([place(&lines[0]), place(&lines[1])], ["late.c:1", "late.c:21"]);
    assert_eq!(server.get("/api/def").status, 400);
}

#[test]
fn a_page_marks_uses_with_several_definitions_and_definitions_with_no_use() {
    let source = "#if A\n#define N 1\n#else\n#define N 2\n#endif\nint used = N;\nint idle = used;\nint shared;\n";
    let p = Scratch::indexed(&[("a.c", source), ("b.c", "extern int shared;\nint get(void) { return shared; }\n")]);
    let server = p.serve(&[]).settled();
    let expected = json!({"several": ["6:12"], "unreferenced": ["7:5"], "complete": true});
    assert_eq!(server.get("/xref/p/a.c?links=json").json(), expected);
    let expected = json!({"several": [], "unreferenced": ["7:5"], "complete": true});
    assert_eq!(server.get("/xref/p/a.c?links=json&line=7&last=8").json(), expected);
    let page = server.get("/xref/p/a.c?links=true");
    page.has(r#"<a class="several" href="?def=6:12">N"#).has(r#"data-unused href="?refs=7:5""#);
    page.has(r#"<a name="used" href="?refs=6:5""#).has(r#"<a href="?def=7:12">used"#);
}

#[test]
fn a_member_that_is_reached_through_a_guessed_base_is_only_a_guess() {
    let p = Scratch::indexed(&[
        ("lib/value.h", "namespace ir { struct Value { void rename() {} }; struct User : Value {}; }\n"),
        ("other/foo.cpp", "struct Foo : Value {};\n"),
    ]);
    let precisions = ["User::rename", "Foo::rename"].map(|name| p.rows(&["def", name])[0]["precision"].clone());
    assert_eq!(precisions, ["scope", "name"]);
}

#[test]
fn a_guess_about_a_class_in_a_test_stays_in_that_file() {
    let p = Scratch::indexed(&[
        ("lib/root.h", "namespace ir { struct Root {}; }\n"),
        ("test/one.cpp", "struct A : Root {};\nstruct B : A {};\nstruct C : B, Root {};\n"),
        ("test/two.cpp", "struct Stranger : A {};\n"),
    ]);
    assert_eq!(p.places(&["derived", "ir::Root"]), ["test/one.cpp:1", "test/one.cpp:3", "test/one.cpp:2"]);
}

#[test]
fn small_neighbours_do_not_count_as_spelling_an_unused_name() {
    let p = Scratch::new();
    p.write("a.c", "void lonely(void) {}\n");
    (0..1500).for_each(|number| p.write(format!("b{number}.c"), format!("// {}\n", number % 100)));
    assert_eq!(p.serve(&["."]).settled().get("/xref/p/a.c?links=json").json()["unreferenced"], json!(["1:6"]));
}

#[test]
fn a_page_of_references_has_each_line_once_and_only_the_tabs_that_suit() {
    let p = Scratch::indexed(&[("a.c", "int f(int x);\nint g(void) { return f(f(1)); }\n")]);
    let page = p.serve(&[]).settled().get("/refs?target=f");
    page.has("return <b>f</b>(<b>f</b>(1));").has("Callers");
    assert!(!page.body.contains("Derived types"));
}

#[test]
fn an_import_of_an_empty_file_leads_to_its_first_line() {
    let before = "# Text that shares a block with the empty file.\n".repeat(2_000);
    let p = Scratch::indexed(&[("a.py", &before), ("tea/__init__.py", ""), ("z.py", &format!("import tea\n{before}"))]);
    assert_eq!(p.run(&["def", "z.py:1:tea"]).ok().out, "tea/__init__.py:1:\n");
}

#[test]
fn type_leads_to_the_class_of_a_value() {
    let p = Scratch::indexed(&[
        (
            "a.cpp",
            "#include <vector>\nstruct Pot {};\nPot *make();\nvoid f(std::vector<Pot> all, int n) {\n  auto it = make();\n  auto odd = lost(it, n);\n}\n",
        ),
        ("b.py", "class Pan: pass\ndef make(): return Pan()\nit = make()\nprint(it)\n"),
        ("c.rs", "struct Jug;\nfn f(all: Vec<Jug>) { for it in all { drop(it) } }\n"),
    ]);
    for (target, place) in [
        ("a.cpp:5:it", "a.cpp:2"),
        ("a.cpp:6:it", "a.cpp:2"),
        ("a.cpp:3:make", "a.cpp:2"),
        ("a.cpp:4:all", "a.cpp:2"),
        ("b.py:3:it", "b.py:1"),
        ("b.py:4:it", "b.py:1"),
        ("b.py:2:make", "b.py:1"),
        ("c.rs:2:all", "c.rs:1"),
        ("c.rs:2:it", "c.rs:1"),
    ] {
        assert_eq!(p.places(&["type", target]), [place], "{target}");
    }
    assert!(p.places(&["type", "a.cpp:6:n"]).is_empty());
    p.run(&["type", "a.cpp:6:odd"]).fails_with("could not be worked out");
}

#[test]
fn the_page_of_a_type_offers_the_questions_of_its_value() {
    let p = Scratch::indexed(&[("a.c", "struct pot {};\nstruct pot kettle;\n")]);
    let page = p.serve(&[]).settled().get("/type?target=kettle");
    assert!(!page.has("Declarations").body.contains("Derived types") && !page.body.contains("Hierarchy"));
}

#[test]
fn a_destructor_does_not_call_the_constructor() {
    let p =
        Scratch::indexed(&[("a.cpp", "struct Cup { Cup(int); ~Cup(); };\nCup::Cup(int) {}\nvoid f() { Cup c(1); }\n")]);
    assert_eq!(p.places(&["callers", "a.cpp:2:6"]), ["a.cpp:3"]);
}

#[test]
fn a_name_that_is_asked_for_with_its_mark_gets_a_hint() {
    let p = Scratch::indexed(&[("a.rb", "def empty?\nend\n")]);
    assert!(p.run(&["def", "empty?"]).err.contains("try `empty`"));
}
