//! Indirect calls, writers, includers and chains of calls, with their options, through each front end.

use serde_json::json;

use crate::harness::{Scratch, place};
use crate::mcp_session::{Piped, Session};

const FILES: [(&str, &str); 7] = [
    ("include/ops.h", "struct ops { int (*boil)(int); int heat; };\n"),
    (
        "drivers/pot.c",
        "#include \"ops.h\"\nint pot_boil(int n) { return n; }\nstruct ops pot = { .boil = pot_boil, .heat = 3 };\n",
    ),
    (
        "core/cook.c",
        "#include \"ops.h\"\nint cook(struct ops *ops) {\n  ops->heat++;\n  return ops->boil(ops->heat);\n}\n\
         int dinner(int n) { return n ? dinner(n - 1) : cook(0); }\n",
    ),
    ("tests/check.c", "int pot_boil(int);\nint check(void) { return pot_boil(1); }\n"),
    ("drivers/Makefile", "obj-$(CONFIG_POT) += pot.o\n"),
    ("Makefile", "obj-y += drivers/\n"),
    ("Kconfig", "config POT\n\tbool\nconfig LID\n\tselect POT\n"),
];

#[test]
fn callers_follow_fields_and_can_be_narrowed_or_unfolded() {
    let p = Scratch::indexed(&FILES);
    let callers = |options: &[&str]| p.places(&[&["callers", "drivers/pot.c:2:pot_boil"], options].concat());
    assert_eq!(callers(&[]), ["tests/check.c:2", "core/cook.c:4"]);
    assert_eq!(callers(&["--direct"]), ["tests/check.c:2"]);
    for options in [&["--no-tests"][..], &["--within", "core"], &["--within", "p/core/*.c"], &["--within", "!check.c"]]
    {
        assert_eq!(callers(options), ["core/cook.c:4"], "{options:?}");
    }
    let rows = p.rows(&["callers", "pot_boil", "--depth", "9", "--no-tests"]);
    let shown = Vec::from_iter(rows.iter().map(|row| format!("{} {} {}", row["depth"], place(row), row["via"])));
    assert_eq!(shown, ["1 core/cook.c:4 \"ops::boil\"", "2 core/cook.c:6 null", "3 core/cook.c:6 null"]);

    let piped = p.run_in("core", &["callers", "pot_boil", "--within", ".", "--vimgrep"]).ok();
    assert_eq!(piped.out, "cook.c:4:15:  return ops->boil(ops->heat);\n");
    assert!(piped.err.contains("1 of these 1 rows are indirect"), "{}", piped.err);
    let nothing = p.run(&["callers", "pot_boil", "--within", "docs"]);
    assert!(
        nothing.status == Some(1) && nothing.err.contains("in the files that the filters leave"),
        "{}",
        nothing.err
    );
    p.run(&["callers", "pot_boil", "--depth", "0"]).fails_with("a depth is a whole number from 1 to 64");
    p.run(&["callers", "pot_boil", "--within", "["]).fails_with("bad glob");
}

#[test]
fn an_import_does_not_pass_a_function_on() {
    let p = Scratch::indexed(&[("stove.py", "def light(): pass\n"), ("main.py", "from stove import light\nlight()\n")]);
    let callers = p.run(&["callers", "light"]).ok();
    assert_eq!((callers.out.lines().count(), &*callers.err), (1, ""));
}

#[test]
fn writers_includers_and_paths_are_commands() {
    let p = Scratch::indexed(&FILES);
    assert_eq!(p.places(&["writers", "ops::heat"]), ["core/cook.c:3", "drivers/pot.c:3"]);
    assert_eq!(p.places(&["refs", "ops::heat", "--reads"]), ["core/cook.c:3", "core/cook.c:4"]);
    assert_eq!(p.places(&["overrides", "ops::boil"]), ["drivers/pot.c:2"]);
    for question in
        [["includers", "ops.h"], ["includers", "core/cook.c:1:1"], ["refs", "core/cook.c:1:ops.h"], ["refs", "ops.h"]]
    {
        assert_eq!(p.places(&question), ["core/cook.c:1", "drivers/pot.c:1"], "{question:?}");
    }
    assert_eq!(p.places(&["includers", "drivers/pot.c", "--depth", "2"]), ["drivers/Makefile:1", "Makefile:1"]);
    assert!(p.run(&["includers", "drivers/pot.c"]).ok().err.contains("depends on `CONFIG_POT`"));
    p.run(&["includers", "core/cook.c:3:ops"]).fails_with("no include or import");
    p.run(&["includers", "nowhere.h"]).fails_with("is no indexed file");
    assert_eq!(p.rows(&["refs", "CONFIG_POT"])[1]["enclosing"], "config LID");

    assert_eq!(p.places(&["path", "dinner", "drivers/pot.c:2:pot_boil"]), ["core/cook.c:6", "core/cook.c:4"]);
    for options in [&["--direct"][..], &["--depth", "1"]] {
        let none = p.run(&[&["path", "dinner", "pot_boil"], options].concat());
        assert!(none.status == Some(1) && none.err.contains("No chain of"), "{}", none.err);
    }
    p.run(&["path", "dinner", "supper"]).fails_with("`supper` is no function");
}

#[test]
fn the_config_file_names_the_architecture_and_more_writers() {
    let p = Scratch::new();
    p.write_all(&[
        ("arch/arm64/include/asm/io.h", "#define read_port() 1\n"),
        ("arch/riscv/include/asm/io.h", "#define read_port() 2\n"),
        ("a.c", "#include <asm/io.h>\nint last;\nvoid f(void) { SAVE(read_port(), last); }\n"),
    ]);
    p.write("../s.toml", "arch = 'riscv'\n[projects.p]\npath = 'p'\n[[writers]]\nmacro = 'SAVE'\nargument = 2\n");
    p.run(&["index", "--config", "../s.toml"]).ok();
    assert_eq!(p.places(&["def", "a.c:3:read_port"])[0], "arch/riscv/include/asm/io.h:1");
    assert_eq!(p.places(&["def", "a.c:3:read_port", "--arch", "aarch64"])[0], "arch/arm64/include/asm/io.h:1");
    assert_eq!(p.places(&["writers", "a.c:2:last"]), ["a.c:3"]);
}

#[test]
fn they_are_endpoints_and_pages() {
    let p = Scratch::indexed(&FILES);
    let server = p.serve(&[]).settled();
    let places =
        |address: &str| Vec::from_iter(server.get(address).json()["results"].as_array().unwrap().iter().map(place));
    assert_eq!(places("/api/callers?target=pot_boil&no_tests=true"), ["core/cook.c:4"]);
    assert_eq!(places("/api/writers?target=ops::heat&within=drivers"), ["drivers/pot.c:3"]);
    assert_eq!(places("/api/includers?target=p/drivers/pot.c"), ["drivers/Makefile:1"]);
    assert_eq!(places("/api/path?from=dinner&to=pot_boil"), ["core/cook.c:6", "core/cook.c:4"]);
    assert_eq!(server.get("/api/callers?target=cook&direct=yes").status, 400);

    server.get("/callers?target=pot_boil").has("via ops::boil");
    server.get("/calls?target=pot_boil").has("via ops::boil").has("Direct calls only");
    server.get("/path?from=dinner&to=pot_boil").has("1 chain of 2 calls").has("<svg").has(">ops::boil</text>");
    server.get("/path?from=dinner&to=%3Cb%3E").has("`&#60;b&#62;` is no function").has("name=\"to\"");
    server.get("/xref/p/drivers/pot.c").has("/includers?target=p%2Fdrivers%2Fpot.c");
    let card = server.get("/xref/p/core/cook.c?part=card&at=4:15").json();
    assert_eq!(card["questions"], json!([["writers", "Writers"], ["callers", "Callers"], ["overrides", "Overrides"]]));
    assert_eq!(server.get("/xref/p/core/cook.c?part=card&at=3:8").json()["questions"], json!([["writers", "Writers"]]));
}

#[test]
fn a_string_or_a_comment_with_a_meaning_is_a_link() {
    let driver =
        "struct id a = { .compatible = \"acme,pot\", .name = \"pot\" };\nint b; // expected-error {{too hot}} here\n";
    let server = Scratch::indexed(&[("a.c", driver)]);
    let page = server.serve(&[]).settled().get("/xref/p/a.c");
    page.has("<a href=\"?def=1:32\"><span class=\"s\">acme,pot</span></a>").has(">too hot</span></a>");
    assert!(!page.body.contains(">pot</span></a>"));
}

#[test]
fn agents_have_them_too() {
    let p = Scratch::indexed(&FILES);
    let agent = &mut Piped::start(&p, ".", &[]);
    let call = "4:15: return ops->boil(ops->heat);  [in cook(), via ops::boil]";
    assert_eq!(agent.rows("callers", json!({ "target": "pot_boil", "within": "co*" })), ["core/cook.c", call]);
    let chain = agent.rows("callers", json!({ "target": "pot_boil", "from": "dinner" }));
    assert_eq!((chain.len(), &chain[2]), (3, &format!(">{call}")));
    let writers = agent.rows("refs", json!({ "target": "ops::heat", "relation": "writers", "within": "core" }));
    assert_eq!(writers[..2], ["core/cook.c", "3:8: ops->heat++;  [in cook()]"]);
    assert_eq!(
        agent.rows("refs", json!({ "target": "drivers/pot.c", "relation": "includers" }))[0],
        "drivers/Makefile"
    );
}
