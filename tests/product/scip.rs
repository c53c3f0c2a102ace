//! SCIP indexes from real indexers. The tests in this file use scip-typescript.

mod python;
mod rust;

use std::fs;

use serde_json::json;

use crate::harness::{Ran, Scratch, tool};

const POTS: &str = "export interface Vessel {
  boil(): void;
}
export class Pot implements Vessel {
  boil(): void {}
}
export class Temper {
  boil(): void {}
}
export function first<T>(items: T[]): T { return items[0]; }
";

const COOK: &str = "import { Pot, Temper, first as pick } from './pots';
export function cook(pots: Pot[], tempers: Temper[]) {
  /* é😀 */ pick(pots).boil();
  pick(tempers).boil();
}
";

/// A package in `web/` with its SCIP index beside the tree, and not yet indexed by us.
fn package() -> Option<Scratch> {
    let p = Scratch::new();
    p.write_all(&[
        ("web/pots.ts", POTS),
        ("web/cook.ts", COOK),
        ("web/alone.ts", "export function rinse() {}\nrinse();\n"),
        ("web/tsconfig.json", r#"{"compilerOptions":{"lib":["es5"]}}"#),
    ]);
    p.write("web/package.json", r#"{"name":"kitchen","version":"1.0.0"}"#);
    run_indexer(&p)?;
    Some(p)
}

fn run_indexer(p: &Scratch) -> Option<()> {
    let mut indexer = p.program(tool("scip-typescript")?.to_str().unwrap());
    Ran::of(indexer.current_dir(p.tree.join("web")).args(["index", "--output", "../../web.scip"])).ok();
    Some(())
}

#[test]
fn a_real_index_answers_every_question() {
    let Some(p) = package() else { return };
    p.run(&["index", ".", "--scip", "../web.scip"]).ok();
    for (question, target, expected) in [
        ("def", "web/cook.ts:3:boil", &["web/pots.ts:5 compiler"][..]),
        ("def", "web/cook.ts:4:boil", &["web/pots.ts:8 compiler"]),
        ("def", "web/cook.ts:4:pick", &["web/pots.ts:10 compiler"]),
        ("def", "web/cook.ts:4:tempers", &["web/cook.ts:2 compiler"]),
        ("def", "web/cook.ts:1:46", &["web/pots.ts:1 compiler"]),
        ("refs", "Temper.boil", &["web/pots.ts:8 compiler", "web/cook.ts:4 compiler"]),
        ("callers", "Pot.boil", &["web/cook.ts:3 compiler"]),
        ("callees", "cook", &["web/pots.ts:10 compiler", "web/pots.ts:5 compiler", "web/pots.ts:8 compiler"]),
        ("derived", "Vessel", &["web/pots.ts:4 compiler"]),
        ("overrides", "Vessel.boil", &["web/pots.ts:5 compiler"]),
    ] {
        assert_eq!(p.labelled(&[question, target]), expected, "{question} {target}");
    }
    let call = &p.rows(&["callers", "Pot.boil"])[0];
    assert_eq!([&call["column"], &call["kind"], &call["scope"]], [&json!(27), &json!("method"), &json!("Pot")]);
}

#[test]
fn an_outdated_or_malformed_index_shifts_nothing() {
    let Some(p) = package() else { return };
    p.write("web/pots.ts", format!("// Pots.\n{POTS}"));
    assert!(p.run(&["index", ".", "--scip", "../web.scip"]).ok().err.contains("web/pots.ts"));
    assert_eq!(p.compiler_status()["outdated_files"], json!(["web/pots.ts"]));
    assert_eq!(p.labelled(&["def", "web/cook.ts:2:Temper"]), ["web/pots.ts:8 scope"]);

    // The second edit leaves every range in place, and changes what a name means.
    p.write("web/pots.ts", POTS);
    run_indexer(&p);
    p.run(&["index"]).ok();
    p.write("web/cook.ts", COOK.replace("pots: Pot[]", "pots: any[]"));
    p.run(&["index"]).ok();
    assert_eq!(p.compiler_status()["outdated_files"], json!(["web/cook.ts"]));
    p.write("web/cook.ts", COOK);
    p.run(&["index"]).ok();

    let whole = fs::read(p.root.join("web.scip")).unwrap();
    for bytes in [&whole[..whole.len() - 7], b"", b"not an index"] {
        fs::write(p.root.join("bad.scip"), bytes).unwrap();
        p.run(&["index", "--scip", "../bad.scip"]).fails_with("as a SCIP index");
    }
    p.run(&["index"]).ok();
    fs::write(p.root.join("web.scip"), &whole[..whole.len() - 7]).unwrap();
    p.run(&["index"]).fails_with("as a SCIP index");
    assert_eq!(p.labelled(&["def", "web/cook.ts:3:boil"]), ["web/pots.ts:5 compiler"]);
    p.run(&["verify"]).ok();
}

#[test]
fn an_edit_that_moves_no_name_is_noticed_before_the_first_import() {
    let Some(p) = package() else { return };
    p.write("web/cook.ts", COOK.replace("pots: Pot[]", "pots: any[]"));
    p.run(&["index", ".", "--scip", "../web.scip"]).ok();
    assert_eq!(p.compiler_status()["outdated_files"], json!(["web/cook.ts"]));
    assert!(!p.labelled(&["def", "web/cook.ts:3:boil"]).concat().contains("compiler"));
}

#[test]
fn an_edit_takes_the_label_from_the_files_that_depend_on_it() {
    let Some(p) = package() else { return };
    p.run(&["index", ".", "--scip", "../web.scip"]).ok();
    p.write("web/pots.ts", POTS.replace("): T {", "): Temper {"));
    // A query notices the edit, and so does a table that is made afterwards.
    for _ in 0..2 {
        assert_eq!(p.labelled(&["def", "web/cook.ts:4:tempers"]), ["web/cook.ts:2 scope"]);
        assert_eq!(p.labelled(&["def", "web/alone.ts:2:rinse"]), ["web/alone.ts:1 compiler"]);
        assert_eq!(p.compiler_status()["dependent_files"], json!(["web/cook.ts"]));
        p.run(&["index"]).ok();
    }
    p.write("web/pots.ts", POTS);
    p.run(&["index"]).ok();
    assert_eq!(p.labelled(&["def", "web/cook.ts:3:boil"]), ["web/pots.ts:5 compiler"]);
}
