//! A unit whose command or inputs have changed no longer answers as the compiler.

use serde_json::json;

use super::{parsed, write_database};
use crate::harness::Scratch;

const UNIT: &str = "#include \"t.h\"\nvoid put(int);\nvoid put(double);\nvoid go(T v) { put(v); }\n";
const SWITCH: &str = "#ifdef WIDE\ntypedef double T;\n#else\ntypedef int T;\n#endif\n";
const WIDE: &str = "typedef double T;\n";
const COMMAND: &str = "c++ @flags.rsp -I../first -Inew/deep -Iignored -I../sdk";

#[test]
fn every_kind_of_change_takes_the_label_from_its_unit_alone() {
    type Change = fn(&Scratch);
    let changes: [(&str, Change); 8] = [
        ("t.h", |p| p.write("t.h", WIDE)),
        ("../sdk/t.h", |p| p.write("../sdk/t.h", WIDE)),
        ("ignored/t.h", |p| p.write("ignored/t.h", WIDE)),
        ("../sdk/t.h", |p| p.write("t.h", WIDE)),
        ("../sdk/t.h", |p| p.write("new/deep/t.h", WIDE)),
        ("../sdk/t.h", |p| p.write("../first/t.h", WIDE)),
        ("t.h", |p| p.write("flags.rsp", "-DWIDE")),
        ("t.h", |p| write_commands(p, &format!("{COMMAND} -DWIDE"))),
    ];
    for (number, (header, change)) in changes.into_iter().enumerate() {
        let other = ("b.cpp", "int b();\nint c() { return b(); }\n");
        let files = [("a.cpp", UNIT), other, (header, SWITCH), ("flags.rsp", ""), ("../first/other.h", "")];
        let Some(p) = parsed(&files, "c++", &["b.cpp"]) else { return };
        write_commands(&p, COMMAND);
        p.run(&["index", "--exclude", "ignored/"]).ok();
        assert_eq!(p.labelled(&["def", "a.cpp:4:put"]), ["a.cpp:2 compiler"], "change {number}");

        change(&p);
        for question in [["def", "a.cpp:4:put"], ["refs", "put"], ["callees", "go"]] {
            let rows = p.labelled(&question);
            assert!(!rows.is_empty() && !rows.concat().contains("compiler"), "change {number}: {rows:?}");
        }
        assert_eq!(p.labelled(&["def", "b.cpp:2:b"]), ["b.cpp:1 compiler"], "change {number}");
        assert_eq!(p.compiler_status()["outdated_units"], json!(["a.cpp"]), "change {number}");
        p.run(&["index"]).ok();
        assert_eq!(p.labelled(&["def", "a.cpp:4:put"]), ["a.cpp:3 compiler"], "change {number}");
    }
}

/// Gives `a.cpp` this command, and `b.cpp` one that never changes.
fn write_commands(p: &Scratch, command: &str) {
    let entry = |file, command| json!({"directory": p.tree, "file": file, "command": command});
    p.write("compile_commands.json", json!([entry("a.cpp", command), entry("b.cpp", "c++")]).to_string());
}

#[test]
fn a_change_that_alters_no_input_keeps_the_label() {
    let Some(p) = parsed(&[("a.cpp", UNIT), ("t.h", SWITCH)], "c++", &["a.cpp"]) else { return };
    p.write_all(&[("t.h", SWITCH), ("unrelated.h", WIDE)]);
    write_database(&p, "c++ -Wall", &["a.cpp"]);
    assert_eq!(p.labelled(&["def", "a.cpp:4:put"]), ["a.cpp:2 compiler"]);
}

#[test]
fn a_change_that_alters_no_fact_gets_the_label_back_at_the_next_run() {
    let Some(p) = parsed(&[("a.cpp", UNIT), ("../sdk/t.h", SWITCH)], "c++ -I../sdk", &["a.cpp"]) else { return };
    p.write("../sdk/t.h", format!("{SWITCH}// A remark.\n"));
    assert_eq!(p.compiler_status()["units_done"], 0);
    p.run(&["index"]).ok();
    assert_eq!(p.labelled(&["def", "a.cpp:4:put"]), ["a.cpp:2 compiler"]);
}

#[test]
fn a_header_loses_the_label_with_the_last_unit_that_read_it_that_way() {
    let header = "#ifdef WIDE\nint wide();\n#endif\nint plain();\n";
    let (wide, plain) = ("#define WIDE\n#include \"h.h\"\n", "#include \"h.h\"\n");
    let files = [("h.h", header), ("a.cpp", wide), ("b.cpp", plain), ("c.cpp", plain)];
    let Some(p) = parsed(&files, "c++", &["a.cpp", "b.cpp", "c.cpp"]) else { return };
    p.write("b.cpp", "");
    assert_eq!(p.labelled(&["decls", "wide"]), ["h.h:2 compiler"]);
    p.write("a.cpp", plain);
    assert_eq!(p.labelled(&["decls", "wide"]), ["h.h:2 name"]);
}
