//! The lines that include, import or build a file.

use symtrail_cancel::Cancel;
use symtrail_resolve::{MemoryProject, Project, ResolveTarget, Resolver};

use crate::{Question, check, read_fixture};

/// The question stands anywhere in the file that it is about.
const INCLUDERS: Question = |resolver, target| match target {
    ResolveTarget::Position { file, .. } => resolver.includers(&[file]),
    ResolveTarget::Name(_) => unreachable!(),
};

#[test]
fn an_include_counts_only_for_the_file_that_it_leads_to() {
    check(
        INCLUDERS,
        "
--- a/lid.h
«a?»
--- b/lid.h
«b?»
--- a/pot.c
#include \"«a»lid.h\"
// #include \"lid.h\"
--- b/pan.c
#include \"«b»lid.h\"
#include \"../a/«a»lid.h\"
",
    );
}

#[test]
fn a_module_is_imported_without_the_name_of_its_file() {
    check(
        INCLUDERS,
        "
--- kitchen/__init__.py
«package?»
--- kitchen/pot.py
«pot?»def boil(): pass
def stir(): pass
--- cook.py
from «package»kitchen.«pot»pot import boil, stir
from «package»kitchen import «pot»pot
--- go.mod
module example.org/m
--- lid/a.go
«go?»package lid
--- lid/b.go
package lid
--- main.go
package main
import \"example.org/m/«go»lid\"
var top = lid.Top
--- Cargo.toml
[package]
name = \"m\"
--- src/urn.rs
«urn?»pub struct Urn; pub struct Tap;
--- src/lib.rs
pub mod «urn»urn;
pub use self::«urn»urn::{Tap, Urn};
--- ui/index.ts
«index?»export const a = 1;
--- app.ts
import { a } from './«index»ui';
--- ui/near.ts
import { a } from '«index».';
--- ui/deep/far.js
const all = require('«index»../');
const other = require('.');
--- src/k/Pot.java
«java?»package k; public class Pot {}
--- src/Cook.java
import k.«java»Pot; class Cook {}
",
    );
}

#[test]
fn a_source_leads_to_the_lines_and_the_options_that_build_it() {
    let fixture = "
--- Makefile
obj-$(CONFIG_KITCHEN) += «folder»kitchen/
--- kitchen/Makefile
«folder?»obj-$(CONFIG_POTS) += «boil lid»pots.o
pots-y := stir.o \\
\t«boil»boil.o
ifdef CONFIG_LIDS
pots-y += «lid»lid.o
endif
CFLAGS_boil.o := -O2
# obj-y += boil.o
--- kitchen/boil.c
«boil?»
--- kitchen/lid.S
«lid?»
--- other/Makefile
obj-y += boil.o
--- other/boil.c
--- app/CMakeLists.txt
add_library(app
  «main»main.cpp) # main.cpp
--- app/main.cpp
«main?»
";
    check(INCLUDERS, fixture);
    let project = MemoryProject::from_iter(read_fixture(fixture).0);
    let answer = Resolver::new(&project, Cancel::NEVER).includers(&[project.file_at(b"kitchen/lid.S").unwrap()]);
    assert_eq!(answer.notes, ["The build of `kitchen/lid.S` depends on `CONFIG_LIDS`, `CONFIG_POTS`."]);
    assert_eq!(answer.occurrences[1].via.as_deref(), Some("pots.o"));
}
