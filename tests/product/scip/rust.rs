//! SCIP indexes made by rust-analyzer.

use std::process::Command;

use serde_json::json;

use crate::harness::{Ran, Scratch, skip};

/// It has an `Add` of its own, since the source of the standard library may not be installed.
const POTS: &str = "\u{feff}pub trait Vessel { fn boil(&self) -> u32; }
pub struct Pot { pub size: u32 }
impl Vessel for Pot { fn boil(&self) -> u32 { self.size + 1 } }
impl Pot { pub fn new(size: u32) -> Self { Self { size } } }
impl Add for Pot { type Output = Pot; fn add(self, other: Pot) -> Pot { other } }
#[lang = \"add\"] pub trait Add<Other = Self> { type Output; fn add(self, other: Other) -> Self::Output; }
";

const COOK: &str = "use crate::pots::{Pot, Vessel};\r
pub fn cook(pot: Pot) -> u32 {\r
    /* é😀 */ let both = pot + Pot::new(1)\r
        + Pot::new(2);\r
    both.boil()\r
}\r
pub fn stir() { fn inner() {} inner() }\r
pub fn rest() { fn inner() {} inner() }\r
";

/// A workspace with one member in `kitchen/`, and its SCIP index beside the tree.
fn workspace() -> Option<Scratch> {
    // The toolchain is found through the real home folder, so this does not use the scratch one.
    let indexer = || Command::new("rust-analyzer");
    if !indexer().arg("--version").output().is_ok_and(|output| output.status.success()) {
        skip("rust-analyzer");
        return None;
    }
    let p = Scratch::new();
    p.write_all(&[
        ("Cargo.toml", "[workspace]\nmembers = ['kitchen']\nresolver = '2'\n"),
        ("kitchen/Cargo.toml", "[package]\nname = 'kitchen'\nversion = '0.1.0'\nedition = '2021'\n"),
        ("kitchen/src/lib.rs", " #![feature(lang_items)] pub mod cook; pub mod pots;"),
        ("kitchen/src/pots.rs", POTS),
        ("kitchen/src/cook.rs", COOK),
        // Otherwise rust-analyzer would try to download that source.
        ("../indexer.json", r#"{"cargo": {"sysroot": null}}"#),
    ]);
    let mut indexer = indexer();
    indexer.current_dir(&p.tree).env("CARGO_TARGET_DIR", p.root.join("target")).env("CARGO_NET_OFFLINE", "true");
    Ran::of(indexer.args(["scip", ".", "--output", "../index.scip", "--config-path", "../indexer.json"])).ok();
    Some(p)
}

#[test]
fn every_file_gets_facts_in_a_project_below_the_index_s_root() {
    let Some(p) = workspace() else { return };
    p.run(&["index", "kitchen", "--scip", "../index.scip"]).ok();
    let status = p.compiler_status();
    assert_eq!(json!([status["files"], status["outdated_files"]]), json!([3, []]));
    for (question, target, expected) in [
        ("def", "kitchen/src/cook.rs:5:boil", &["src/pots.rs:3 compiler"][..]),
        ("def", "kitchen/src/cook.rs:3:new", &["src/pots.rs:4 compiler"]),
        ("def", "kitchen/src/cook.rs:4:9", &["src/pots.rs:5 compiler"]),
        ("def", "kitchen/src/cook.rs:1:Vessel", &["src/pots.rs:1 compiler"]),
        ("def", "kitchen/src/cook.rs:1:pots", &["src/pots.rs:1 compiler"]),
        ("callers", "Pot::new", &["src/cook.rs:3 compiler", "src/cook.rs:4 compiler"]),
        // The index has one symbol for both nested functions, and no implementations.
        ("def", "kitchen/src/cook.rs:8:31", &["src/cook.rs:8 scope"]),
        ("derived", "Vessel", &["src/pots.rs:3 scope"]),
        ("overrides", "Vessel::boil", &["src/pots.rs:3 scope"]),
    ] {
        assert_eq!(p.labelled(&[question, target]), expected, "{question} {target}");
    }
    assert_eq!(p.rows(&["def", "kitchen/src/cook.rs:5:boil"])[0]["scope"], "Pot");
}
