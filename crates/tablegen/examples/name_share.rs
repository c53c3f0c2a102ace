//! Compares the names that we find with those that `llvm-tblgen` prints.
//!
//! ```text
//! cargo run --release -p symtrail-tablegen --example name_share -- LLVM_TREE llvm-tblgen-15 [TARGET]…
//! ```
//!
//! Instructions, registers and intrinsics come from `--dump-json`, and register tuples from the enum of
//! `-gen-register-info`. Anonymous records are compared by count, since their numbers depend on the order in which
//! `llvm-tblgen` happens to fold values.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;
use symtrail_tablegen::{Catalog, Category, Limits, Sources};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DEFAULT_TARGETS: [&str; 4] = ["AMDGPU", "NVPTX", "X86", "AArch64"];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [tree, tblgen, targets @ ..] = &arguments[..] else {
        return Err("usage: name_share LLVM_TREE TBLGEN [TARGET]…".into());
    };
    // Either the whole project or its `llvm` folder will do.
    let llvm = Some(Path::new(tree).join("llvm")).filter(|inner| inner.is_dir()).unwrap_or_else(|| tree.into());
    let targets = if targets.is_empty() { &DEFAULT_TARGETS.map(String::from) } else { targets };
    targets.iter().try_for_each(|target| compare(&llvm, tblgen, target))
}

/// `target` is a folder, or `folder/root` when the root has another name, as in `PowerPC/PPC`.
fn compare(llvm: &Path, tblgen: &str, target: &str) -> Result<()> {
    let (folder, name) = target.split_once('/').unwrap_or((target, target));
    let folders = Folders([llvm.join("lib/Target").join(folder), llvm.join("include")]);
    let root = folders.0[0].join(format!("{name}.td"));
    let run = |action: &str| -> Result<String> {
        let includes = folders.0.iter().map(|folder| format!("-I{}", folder.display()));
        let output = Command::new(tblgen).arg(action).args(includes).arg(&root).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    };

    let start = Instant::now();
    let catalog = Catalog::evaluate(&folders, root.to_string_lossy().as_bytes(), Limits::default());
    let (records, kilobytes) = (catalog.records().count(), catalog.as_bytes().len() / 1000);
    println!("{target}: {records} records in {:.2?}, {kilobytes} KB", start.elapsed());
    catalog.limit_met().into_iter().for_each(|limit| println!("  met the limit on {}", limit.word()));
    let ours = |category| catalog.records().filter(move |it| it.category == category).map(|it| it.name);

    let dump: Dump = serde_json::from_str(&run("--dump-json")?)?;
    let theirs = |class: &str| dump.instances.get(class).into_iter().flatten().map(String::as_str);
    let register_info = run("-gen-register-info")?;
    let plain: BTreeSet<&str> = theirs("Register").collect();
    let (our_registers, our_tuples): (Vec<_>, Vec<_>) = ours(Category::Register).partition(|it| plain.contains(it));
    report("instructions", theirs("Instruction"), ours(Category::Instruction));
    report("registers", theirs("Register"), our_registers);
    report("intrinsics", theirs("Intrinsic"), ours(Category::Intrinsic));
    report("tuples", register_enum(&register_info).filter(|name| !plain.contains(name)), our_tuples);
    Ok(())
}

fn report<'a>(what: &str, theirs: impl IntoIterator<Item = &'a str>, ours: impl IntoIterator<Item = &'a str>) {
    let is_anonymous = |name: &&str| name.contains("anonymous_");
    let (their_anonymous, theirs): (BTreeSet<_>, BTreeSet<_>) = theirs.into_iter().partition(is_anonymous);
    let (our_anonymous, ours): (BTreeSet<_>, BTreeSet<_>) = ours.into_iter().partition(is_anonymous);
    let found = theirs.intersection(&ours).count();
    let share = if theirs.is_empty() { 100.0 } else { 100.0 * found as f64 / theirs.len() as f64 };
    print!("  {what:12} {share:6.2}%  {found} of {}, and {} too many", theirs.len(), ours.len() - found);
    println!("; anonymous: {} of {}", our_anonymous.len(), their_anonymous.len());
    theirs.difference(&ours).take(3).for_each(|name| println!("    missing {name}"));
    ours.difference(&theirs).take(3).for_each(|name| println!("    extra {name}"));
}

fn register_enum(generated: &str) -> impl Iterator<Item = &str> {
    let rows = generated.lines().skip_while(|line| !line.contains("NoRegister")).skip(1);
    rows.map_while(|row| Some(row.split_once(" = ")?.0.trim()))
}

#[derive(Deserialize)]
struct Dump {
    #[serde(rename = "!instanceof")]
    instances: HashMap<String, Vec<String>>,
}

/// The include path.
struct Folders([PathBuf; 2]);

impl Sources for Folders {
    fn locate(&self, _includer: &[u8], written: &str) -> Option<Vec<u8>> {
        let found = self.0.iter().map(|folder| folder.join(written)).find(|path| path.is_file())?;
        Some(found.to_str()?.into())
    }

    fn text(&self, path: &[u8]) -> Option<Arc<str>> {
        Some(String::from_utf8_lossy(&std::fs::read(str::from_utf8(path).ok()?).ok()?).into())
    }

    fn hash(&self, _path: &[u8]) -> Option<[u8; 32]> {
        None
    }
}
