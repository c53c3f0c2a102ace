//! Which back end a test's names lead to.

use crate::{DEF, check};

/// Two back ends with the same names.
const TREE: &str = r#"
--- include/Target/Target.td
class Target;
class Instruction<string text> { string AsmString = text; }
class Register<string name> { string AsmName = name; }
class Processor<string name> { string Name = name; }
class SubtargetFeature<string name> { string Name = name; }
--- lib/Target/Ant/Ant.td
include "Target/Target.td"
def Ant : Target;
def «ant»ADD : Instruction<"add.u8 $a">;
def «register»R0 : Register<"r0">;
def «cpu»Tiny : Processor<"tiny-1">;
def «feature»Legs : SubtargetFeature<"six-legs">;
--- lib/Target/Ant/TargetInfo/AntTargetInfo.cpp
RegisterTarget<Triple::ant32> X(getTheAnt(), "«arch»ant-32", "Ant", "Ant");
--- lib/Target/Bee/Bee.td
include "Target/Target.td"
def Bee : Target;
def «bee»ADD : Instruction<"add.u8 $a">;
--- lib/Target/Bee/TargetInfo/BeeTargetInfo.cpp
RegisterTarget<Triple::bee> X(getTheBee(), "bee", "Bee", "Bee");
--- lib/Support/Triple.cpp
auto Arch = StringSwitch<ArchType>(Name).Cases("emmet", "pismire", Triple::ant32);"#;

#[track_caller]
fn check_in_tree(tests: &str) {
    check(DEF, &[TREE, tests].concat());
}

#[test]
fn a_check_is_for_the_targets_of_its_run_lines() {
    check_in_tree(
        "
--- test/Bee/a.ll
; RUN: llc -mtriple=bee -march=«arch?»ant-32 -mcpu=«cpu?»tiny-1 -mattr=+x,-«feature?»six-legs | FileCheck %s
; RUN: llc -mtriple beev2-none | FileCheck %s --check-prefix=B
; RUN: opt -S | FileCheck %s --check-prefix=IR
; CHECK: «ant?»add.u8 r0
; B: 1f: 0a ff «bee?»add.u8 r0
; IR: «none?»add.u8",
    );
}

#[test]
fn without_a_flag_the_triple_decides_and_then_the_folder() {
    check_in_tree(
        r#"
--- test/Bee/a.ll
target triple = "pismire-unknown-linux"
define void @f() "target-cpu"="«cpu?»tiny-1" {
  call void asm "«ant?»add.u8 r0", "~{«register?»R0}"()
}
--- test/Ant/a.mir
name: f
body: |
  bb.0:
    $«register?»r0 = nsw «ant?»ADD
--- test/Bee/a.s
start: «bee?»add.u8 r0"#,
    );
}

#[test]
fn old_mir_writes_physical_registers_with_a_percent_sign() {
    check_in_tree("\n--- test/Ant/a.mir\nname: f\nbody: |\n  %«register?»r0 = ADD");
}
