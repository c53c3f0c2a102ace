//! SCIP indexes made by scip-python.

use serde_json::json;

use crate::harness::{Ran, Scratch, copy_folder, tool};

const POTS: &str = "\u{feff}class Vessel:\r
    def boil(self): ...\r
class Pot(Vessel):\r
    def boil(self): return 1\r
";

const COOK: &str = "from kitchen.pots import Pot, Vessel as Any
def cook(pot: Pot, other: Any):
    label = 'é😀'; pot.boil()
    other.boil()
";

/// A package in `app/`, and its SCIP index beside the tree.
fn package() -> Option<Scratch> {
    let indexer = tool("scip-python")?;
    let p = Scratch::new();
    p.write_all(&[("app/kitchen/__init__.py", ""), ("app/kitchen/pots.py", POTS), ("app/kitchen/cook.py", COOK)]);
    // An empty list of packages spares it a call to pip.
    p.write("../packages.json", "[]");
    let mut indexer = p.program(indexer.to_str().unwrap());
    indexer.current_dir(p.tree.join("app")).args(["index", ".", "--project-name=kitchen", "--project-version=1"]);
    Ran::of(indexer.args(["--environment=../../packages.json", "--output=../../index.scip"])).ok();
    Some(p)
}

#[test]
fn the_project_may_lie_above_or_below_the_index_s_root_here_or_elsewhere() {
    let Some(p) = package() else { return };
    copy_folder(&p.tree, &p.root.join("copy"));
    for (root, folder) in
        [(".", "app/kitchen/"), ("app/kitchen", ""), ("../copy", "app/kitchen/"), ("../copy/app/kitchen", "")]
    {
        p.run(&["index", &format!("it={root}"), "--scip", "../index.scip"]).ok();
        assert_eq!(p.compiler_status()["outdated_files"], json!([]), "{root}");
        for (question, target, expected) in [
            ("def", "cook.py:3:boil", "pots.py:4"),
            ("def", "cook.py:4:boil", "pots.py:2"),
            ("def", "pots.py:3:Vessel", "pots.py:1"),
            ("derived", "pots.py:1:Vessel", "pots.py:3"),
            ("callers", "pots.py:4:boil", "cook.py:3"),
        ] {
            let rows = p.labelled(&[question, &format!("{root}/{folder}{target}"), "--direct"]);
            assert_eq!(rows, [format!("{folder}{expected} compiler")], "{root}: {question} {target}");
        }
        p.run(&["remove", "it"]).ok();
    }
}
