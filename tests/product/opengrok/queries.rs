use serde_json::json;

use super::{ask, assert_finds, between, found, site};
use crate::harness::Scratch;

#[test]
fn each_field_has_its_own_tokens() {
    let (_scratch, server) = site("");
    let cases = [
        ("full=heat", "heat.c main.c Pot.java"),
        ("full=KETTLE boils", "main.c notes.txt Pot.java"),
        ("full=eat", ""),
        ("full=xff", "pot-lid.h"),
        ("full=1.5", "notes.txt"),
        ("full=5", ""),
        ("full=&", "pot-lid.h"),
        ("q=heater", "notes.txt"),
        ("def=heat", "heat.c Pot.java"),
        ("defs=Heat", ""),
        ("def=level", "heat.c"),
        ("def=steam", "heat.c"),
        ("def=cup", "q.py"),
        ("def=kettle", ""),
        ("def=Pot::size", "Pot.java"),
        ("symbol=kettle", "notes.txt Pot.java"),
        ("refs=stdio", ""),
        ("refs=return", ""),
        ("symbol=kettle & symbol=heater", "notes.txt"),
        ("path=LIB", "pot-lid.h Pot.java"),
        ("path=pot", "Pot.java"),
        ("path=pot-lid", "pot-lid.h"),
        ("path=q", "q.py"),
        ("path=hidden", ""),
        ("path=.hidden", ".hidden"),
        ("path=c/heat", "heat.c"),
        ("path=\"c/heat\"", ""),
        ("path=\"/p/src/heat.c\"", "heat.c"),
        ("type=C", "heat.c main.c pot-lid.h"),
        ("type=cxx", "pot-lid.h"),
        ("type=golang", "r.go"),
        ("type=plain", ".hidden notes.txt"),
        ("type=j*", "Pot.java"),
        ("type=nope", ""),
    ];
    assert_finds(&server, &cases);
}

#[test]
fn every_form_of_query_finds_its_files() {
    let (_scratch, server) = site("");
    let cases = [
        ("full=kettle AND heat", "main.c Pot.java"),
        ("full=level || heater", "heat.c notes.txt"),
        ("full=kettle -heat", "notes.txt"),
        ("full=kettle OR NOT heat", "notes.txt"),
        ("full=heat & path=-src", "Pot.java"),
        ("full=-heat", ""),
        ("full=*:* -kettle & projects=p", ".hidden heat.c pot-lid.h"),
        ("full=\"kettle boils\"", "main.c"),
        ("full=\"boils the kettle\"", "notes.txt"),
        ("full=\"heat(\" & type=java", "Pot.java"),
        ("full=\"kettle boils\"~1", "main.c Pot.java"),
        ("full=\"kettle boils\"~3", "main.c notes.txt Pot.java"),
        ("full=boils.kettle", "main.c Pot.java"),
        ("full=defs:heat path:lib", "Pot.java"),
        ("full=refs:(grip OR size)", "pot-lid.h Pot.java"),
        ("full=nope:heat", ""),
        ("full=*eate?", "notes.txt"),
        ("full=kettle.b*", ""),
        ("full=/LEV.l/", "heat.c"),
        ("full=heat\\(\\)", "heat.c main.c Pot.java"),
        ("full=hexter~1", "notes.txt"),
        ("full=haet~", "heat.c main.c Pot.java"),
        ("full={heat TO heater]", "notes.txt"),
        ("def=/M.*K/", "pot-lid.h"),
        ("def=l*", "heat.c"),
        ("def=Pit~1", "Pot.java"),
        ("def=\"Lid grip\"", "pot-lid.h"),
        ("def=\"grip Lid\"", ""),
        ("symbol=k*e", "notes.txt Pot.java"),
        ("symbol=[gr TO gs]", "pot-lid.h"),
        ("symbol=\"kettle.boils\"", "Pot.java"),
        ("symbol=\"heat boils\"", ""),
        ("symbol=\"heat boils\"~1", "Pot.java"),
        ("path=/pot.+/", "pot-lid.h"),
        ("path=mian~1", "main.c"),
        ("full=heat & query=lang:java", "Pot.java"),
    ];
    assert_finds(&server, &cases);
    assert_eq!(found(&server, "full=level OR heater^3 OR grip^2"), ["notes.txt", "pot-lid.h", "heat.c"]);
    assert_eq!(found(&server, "full=level OR heater OR grip"), ["pot-lid.h", "notes.txt", "heat.c"]);
}

#[test]
fn opengroks_faults_are_not_copied() {
    let (_scratch, server) = site("");
    let cases = [
        ("full=kettle main OR grip", "main.c pot-lid.h"),
        ("path=*.c", "heat.c main.c"),
        ("path=/p/lib/*.h", "pot-lid.h"),
        ("path=p/**/m*.c", "main.c"),
        ("type=cpp", "pot-lid.h"),
        ("type=go", "r.go"),
        ("full=shared & projects=q,r", "q.py r.go"),
    ];
    assert_finds(&server, &cases);
    let lines = |parameters| {
        let reply = ask(&server, "api/v1/search", parameters).json();
        let hits = reply["results"].as_object().unwrap().values().flat_map(|hits| hits.as_array().unwrap());
        Vec::from_iter(
            hits.map(|hit| format!("{} {}", hit["lineNumber"].as_str().unwrap(), hit["line"].as_str().unwrap())),
        )
    };
    assert_eq!(lines("full=\"boils(\""), ["3   void heat() { kettle.<b>boils(</b>); }"]);
    assert_eq!(lines("full=\"boils the kettle\""), ["1 <b>Boils</b>", "3 <b>the kettle</b>"]);
    assert_eq!(lines("full=hexter~1"), ["4 <b>heater</b> 1.5"]);
    assert_eq!(lines("def=level & full=return"), ["1 int heat(int <b>level</b>) {", "3   <b>return</b> steam;"]);

    let dropped = ask(&server, "api/v1/search", "full=heater & symbol=123").json();
    assert_eq!(dropped["notes"], json!(["`123` was dropped from `refs`: it holds no identifier."]));
    ask(&server, "search", "full=heater & refs=123").has("was dropped from");
    let page = ask(&server, "search", "full=boils.kettle & project=p");
    page.has(r#"href="/source/search?query=%22boils.kettle%22&#38;project=p">Search for exactly"#);
    let refusal = ask(&server, "search", "full=heat()");
    assert_eq!((refusal.status, between(&refusal.body, "<title>", "<")), (400, vec!["Search Error"]));
    refusal.has("heat()\n        ^").has(r#"value="heat()""#);
}

#[test]
fn parameters_and_locals_are_definitions_and_their_uses_are_not() {
    let lines = [
        "int f(Box *n,",
        "      int (*n2)(int)) {",
        "  int a, n UNUSED;",
        "  use(a, n); // int n;",
        "  for (auto &n : all) puts(\"int n;\");",
        "  { Box n(1); n other; int n_ = 0; }",
        "  return n;",
        "}",
        "void g(int n);",
    ];
    let java = "class A {\n  void f(int n) {\n    g(n);\n    { String n = s; }\n  }\n}\n";
    let python = "def f(a, n=1):\n    return g(a, n)\n";
    let scratch = Scratch::indexed(&[("a.cpp", &lines.join("\n")), ("A.java", java), ("a.py", python)]);
    let server = scratch.serve(&[]);
    for value in ["n", "/n/"] {
        let lines = |file| {
            let page = ask(&server, &format!("more/p/{file}"), &format!("defs={value}"));
            between(&page.body, r#"<span class="l">"#, "<").join(" ")
        };
        assert_eq!(["a.cpp", "A.java", "a.py"].map(lines), ["1 3 5 6", "2 4", "1"], "{value}");
    }
}

#[test]
fn binary_files_have_types_too() {
    let scratch =
        Scratch::indexed(&[("a.zip", "\0"), ("b.png", "\0"), ("c.so.1", "\0"), ("d.ll", "x"), ("e.inc", "int x;")]);
    let cases = [("type=zip", "a.zip"), ("type=file", "b.png"), ("type=elf", "c.so.1"), ("type=plain", "d.ll e.inc")];
    assert_finds(&scratch.serve(&[]).settled(), &cases);
    assert_eq!(scratch.search("is:binary path:a"), ["a.zip"]);
}

#[test]
fn history_is_searched_by_its_tokens() {
    let scratch = Scratch::repository();
    scratch.write("a.c", "int a;\n");
    scratch.git(&["add", "."]);
    scratch.git(&[
        "commit",
        "-m",
        "Fix the leak in\nqueue.c",
        "--date=1999-03-05T12:00:00Z",
        "--author=Ana <ana@x.test>",
    ]);
    scratch.commit_files("Add leakage checks", &[("b.c", "int b;\n")]);
    scratch.commit_files("Tidy", &[("a.c", "int aa;\n")]);
    let server = scratch.serve(&["."]).settled();
    let id = ask(&server, "api/v1/history", "path=/p/b.c").json()["entries"][0]["revision"].as_str().unwrap()[..8]
        .to_owned();
    let cases = [
        ("hist=LEAK", "a.c"),
        ("hist=leak*", "a.c b.c"),
        ("hist=tidy ana", "a.c"),
        ("hist=the checks", "b.c"),
        ("hist=\"fix a leak in queue\"", "a.c"),
        ("hist=\"leak fix\"", ""),
        ("hist=1999 mar", "a.c"),
        (&format!("hist={id}"), "b.c"),
    ];
    assert_finds(&server, &cases);
    assert_eq!(ask(&server, "search", "hist=tidy").status, 200);
}
