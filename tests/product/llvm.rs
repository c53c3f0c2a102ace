//! A name followed through TableGen, MIR, C++ and the lines of a lit test.

use std::fs;

use serde_json::json;

use crate::harness::Scratch;

const ROOT: &str = "llvm/lib/Target/Toy/Toy.td";
const OPS: &str = "llvm/lib/Target/Toy/ToyOps.td";
const TEST: &str = "llvm/test/CodeGen/Toy/add.mir";

fn back_end() -> Scratch {
    let classes = "class Instruction { string Namespace = \"\"; string AsmString = \"\"; }\nclass Target;\n";
    let ops = "class Op<string text> : Instruction { let Namespace = \"Toy\"; let AsmString = text; }\n\
               multiclass Sized<string text> {\n  def _32 : Op<text # \".w\">;\n  def _64 : Op<text # \".d\">;\n}\n\
               defm PLUS : Sized<\"plus\">;\n";
    let test = "# RUN: llc -mtriple=toy %s | FileCheck %s --check-prefix=FAST\n\
                # RUN: llc -mtriple=toy -O0 %s \\\n# RUN:   | FileCheck %s --check-prefix=SLOW\n\
                # FAST: one\n# SLOW: two\n# GONE-NEXT: three\n---\nname: f\nbody: |\n  bb.0:\n    %0 = PLUS_32 1\n    PLUS_64 %0\n...\n";
    Scratch::indexed(&[
        ("llvm/include/llvm/Target/Target.td", classes),
        (ROOT, "include \"llvm/Target/Target.td\"\ninclude \"ToyOps.td\"\ndef Toy : Target;\n"),
        (OPS, ops),
        ("llvm/lib/Target/Toy/ToyISel.cpp", "int pick() { return Toy::PLUS_32; }\n"),
        (TEST, test),
    ])
}

#[test]
fn an_opcode_leads_to_its_record_and_back() {
    let p = back_end();
    assert_eq!(p.places(&["def", &format!("{TEST}:11:PLUS_32")])[0], format!("{OPS}:6"));
    assert_eq!(p.places(&["def", &format!("{TEST}:12:%0")]), [format!("{TEST}:11")]);
    let uses = p.places(&["refs", &format!("{TEST}:11:PLUS_32")]);
    assert!(
        uses.contains(&"llvm/lib/Target/Toy/ToyISel.cpp:1".into()) && uses.contains(&format!("{TEST}:11")),
        "{uses:?}"
    );
    assert!(!uses.contains(&format!("{TEST}:12")));

    let card = &p.rows(&["record", &format!("{TEST}:11:PLUS_32")])[0];
    assert_eq!(card["name"], "PLUS_32");
    assert!(
        card["fields"]
            .as_array()
            .unwrap()
            .contains(&json!({"name": "AsmString", "type": "string", "value": "\"plus.w\""}))
    );
    let server = p.serve(&[]).settled();
    server.get(&format!("/xref/p/{TEST}?refs=11:10")).has("?record=11%3A10").has("<h2>C++</h2>");
    server.get(&format!("/xref/p/{TEST}?record=11:10")).has("Record <code>PLUS_32</code>").has("plus.w");
    assert_eq!(server.get("/api/record?target=pick").status, 404);
}

#[test]
fn evaluated_records_follow_edits_and_survive_a_damaged_cache() {
    let p = back_end();
    let def = || p.places(&["def", &format!("{TEST}:11:PLUS_32")]).remove(0);
    assert_eq!(def(), format!("{OPS}:6"));
    p.write(OPS, format!("// moved\n{}", fs::read_to_string(p.tree.join(OPS)).unwrap()));
    assert_eq!(def(), format!("{OPS}:7"));

    let cache = fs::read_dir(p.index.join("cache")).unwrap().next().unwrap().unwrap().path();
    let entries: Vec<_> = fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!entries.is_empty());
    entries.iter().for_each(|entry| fs::write(entry, "garbled").unwrap());
    assert_eq!(def(), format!("{OPS}:7"));
    p.run(&["remove", "p"]).ok();
    assert!(!cache.exists());
}

#[test]
fn choosing_a_run_line_dims_the_checks_that_it_does_not_run() {
    let p = back_end();
    let server = p.serve(&[]).settled();
    let lines_with = |query: &str, mark: &str| {
        let page = server.get(&format!("/xref/p/{TEST}{query}")).body;
        let source = page.split_once("<pre>").unwrap().1;
        (1..)
            .zip(source.lines())
            .filter(|(_, line)| line.contains(mark))
            .map(|(number, _)| number)
            .collect::<Vec<u32>>()
    };
    assert_eq!(lines_with("", "href=\"?run="), [1, 2]);
    assert_eq!(lines_with("", "never-run"), [6]);
    assert_eq!(lines_with("", "skipped"), [0; 0]);
    assert_eq!(lines_with("?run=1", "skipped"), [5]);
    assert_eq!((lines_with("?run=2", "skipped"), lines_with("?run=2", "chosen")), (vec![4], vec![2, 3]));
}

#[test]
fn the_check_lines_of_any_language_hold_references() {
    let p = Scratch::indexed(&[(
        "t.c",
        "// RUN: cc %s | FileCheck %s\n// CHECK: call @boil\n// boil the water\nvoid boil();\n",
    )]);
    assert_eq!(p.search("refs:boil"), ["t.c:2", "t.c:4"]);
}
