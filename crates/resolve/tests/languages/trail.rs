use symtrail_cancel::Cancel;
use symtrail_resolve::{MemoryProject, ResolveTarget, Resolver};

use crate::{DEF, Question, REFS, check, read_fixture};

/// Two small back ends, with marks for the tests below.
const BACK_ENDS: &str = r#"
--- include/llvm/IR/Intrinsics.td
class Intrinsic { string LLVMName = ""; }
class ClangBuiltin<string name> { string ClangBuiltinName = name; }
def int_toy_load : Intrinsic;
def «intrinsic»int_toy_load_wide : Intrinsic, ClangBuiltin<"__builtin_toy_" # "wide">;
--- include/llvm/Target/Target.td
include "llvm/IR/Intrinsics.td"
class Target;
class Instruction { string Namespace = ""; string AsmString = ""; }
class Register<string name> { string AsmName = name; }
class RegisterClass<dag members> { dag MemberList = members; }
class RegisterTuples<list<dag> parts> { list<dag> SubRegs = parts; }
class SubtargetFeature<string name> { string Name = name; }
class Processor<string name> { string Name = name; }
class SDNode<string opcode> { string Opcode = opcode; }
class ComplexPattern<string select> { string SelectFunc = select; }
def add; def rotl; def sequence;
def «copy»COPY : Instruction { let Namespace = "TargetOpcode"; }
--- lib/Target/Toy/Toy.td
include "llvm/Target/Target.td"
def «target»Toy : Target;
class Op<string text> : Instruction { let Namespace = "TY"; let AsmString = text; }
multiclass Forms<string text> { def «chain»_rr : Op<text # " $a, $b">; def _ri : Op<text # "i $a">; }
defm «chain add»ADD : Forms<"add">;
def «load»LOAD : Op<"ld.${space}.$type $a">;
foreach i = 0...3 in def «register»R#i : Register<"x" # i>;
def «class»GPR : RegisterClass<(sequence "R%u", 0, 3)>;
def «pair»Pairs : RegisterTuples<[(add GPR), (rotl GPR, 1)]>;
class Lanes<int count> : SubtargetFeature<"lanes" # count>;
def «feature»FeatureWide : Lanes<8>;
«cpu»def : Processor<"toy2">;
--- lib/Target/Toy/TargetInfo/ToyTargetInfo.cpp
RegisterTarget<Triple::toy> X(get(), "toy", "Toy");
--- lib/Target/Rival/Rival.td
include "llvm/Target/Target.td"
def Rival : Target;
def ADD_rr : Instruction { let Namespace = "Rival"; let AsmString = "add $a"; }
def R1 : Register<"r1">;
--- lib/Target/Rival/TargetInfo/RivalTargetInfo.cpp
RegisterTarget<Triple::rival> X(get(), "rival", "Rival");"#;

#[track_caller]
fn check_with_back_ends(question: Question, fixture: &str) {
    check(question, &format!("{BACK_ENDS}{fixture}"));
}

#[test]
fn tests_lead_to_the_records_of_their_target() {
    check_with_back_ends(
        DEF,
        r#"
--- test/a.mir
# RUN: llc -march=toy -mcpu=«cpu?»toy2 -mattr=+«feature?»lanes8 %s
---
name: f
body: |
  bb.0:
    %0:«class?»gpr = «chain?»ADD_rr $«register?»r1, $«pair?»r3_r0
    %1 = «copy?»COPY %0
...
--- test/a.ll
; RUN: llc -mtriple=toy < %s | FileCheck %s
; CHECK: «load?»ld.global.u8 x1
define void @f() {
  call void asm "", "~{«pair?»R0_R1},~{«register?»x2}"()
  call void @«intrinsic?»llvm.toy.load.wide.v4i32()
}"#,
    );
}

#[test]
fn cpp_leads_to_records_without_generated_headers() {
    check_with_back_ends(
        DEF,
        "
--- lib/Target/Toy/ToyInstrInfo.cpp
struct ToyInstrInfo : «target?»ToyGenInstrInfo {};
void f(Thing thing) {
  use(TY::«chain?»ADD_rr, TY::«copy?»COPY, TY::«pair?»R1_R2, TY::«class?»GPRRegClassID, Toy::«feature?»FeatureWide);
  use(Intrinsic::«intrinsic?»toy_load_wide, «intrinsic?»__builtin_toy_wide(), Other::«none?»LOAD, thing.«none?»LOAD);
}
using namespace Toy;
int g() { return «feature?»FeatureWide; }",
    );
}

#[test]
fn a_generated_enumerator_also_leads_to_its_record() {
    check_with_back_ends(
        DEF,
        "
--- gen/lib/Target/Toy/ToyGenInstrInfo.inc
namespace TY { enum { «load load?»LOAD = 1, «end end?»INSTRUCTION_LIST_END }; }
--- lib/Target/Toy/ToyInstrInfo.cpp
#include \"ToyGenInstrInfo.inc\"
int f() { return TY::«load?»LOAD; }",
    );
}

#[test]
fn refs_on_a_record_cross_languages() {
    check_with_back_ends(
        REFS,
        r#"
--- lib/Target/Toy/Patterns.td
include "Toy.td"
def : Op<""> { dag Result = («add»ADD_rr); string Twin = "«add~»ADD_rr"; }
--- lib/Target/Toy/ToyISel.cpp
int f() { return TY::«add add?»ADD_rr + TY::ADD_ri + Intrinsic::«intrinsic»toy_load_wide; } // TY::ADD_rr
--- lib/Target/Rival/RivalISel.cpp
int f() { return Rival::ADD_rr; }
--- test/a.mir
# RUN: llc -march=toy %s | FileCheck %s
# CHECK: «add»ADD_rr
---
name: f
body: |
  bb.0:
    $«register? register»r1 = «add»ADD_rr $r2
...
--- test/b.ll
; RUN: llc -march=toy < %s | FileCheck %s
; CHECK: «add~»add x1, x2
; CHECK: addi x1
declare void @llvm.toy.load.i8()
define void @f() {
  call void @«intrinsic intrinsic?»llvm.toy.load.wide.i8()
}
--- test/rival.ll
; RUN: llc -march=rival < %s | FileCheck %s
; CHECK: add r1"#,
    );
}

#[test]
fn strings_link_to_cpp_and_back() {
    let fixture = r#"
--- lib/Target/Toy/Nodes.td
include "Toy.td"
def toy_max : SDNode<"ToyISD::«max? max_use»MAX">;
def addr : ComplexPattern<"«select? select_use»SelectAddr<2>">;
def int_toy_nop : Intrinsic, ClangBuiltin<"«builtin?»__builtin_toy_nop">;
--- lib/Target/Toy/Computed.td
include "Toy.td"
def «max_use»toy_greater : SDNode<"ToyISD::M" # "AX">;
--- lib/Target/Toy/ToyISel.h
namespace ToyISD { enum Node { «max max_use max_use?»MAX }; }
struct ToyISel { bool «select select_use select_use?»SelectAddr() { return true; } };
--- lib/Target/Rival/RivalISel.h
namespace RivalISD { enum Node { MAX }; }
struct RivalISel { bool SelectAddr() { return true; } };
--- clang/BuiltinsToy.def
BUILTIN(«builtin»__builtin_toy_nop, "v", "n")"#;
    check_with_back_ends(DEF, &fixture.replace("_use?", "_use"));
    check_with_back_ends(REFS, &fixture.replace("max? ", "").replace("select? ", "").replace("builtin?", "builtin"));
}

#[test]
fn overrides_pass_through_generated_classes() {
    check(
        |resolver, target| resolver.overrides(target),
        r#"
--- include/TargetInstrInfo.h
namespace llvm { struct TargetInstrInfo { virtual void «copy?»copyReg(int); }; }
--- lib/ToyInstrInfo.h
#include "TargetInstrInfo.h"
namespace llvm {
struct ToyInstrInfo : ToyGenInstrInfo { void «copy»copyReg(int) override {} };
struct ToyRegisterInfo : ToyGenRegisterInfo { void copyReg(int) {} };
}"#,
    );
}

#[test]
fn a_typed_name_may_be_one_that_is_spelled_nowhere() {
    let (files, marks) = read_fixture(BACK_ENDS);
    let project = MemoryProject::from_iter(files);
    for (name, label) in [("ADD_ri", "add"), ("Toy::R2_R3", "pair"), ("llvm.toy.load.wide.i8", "intrinsic")] {
        let answer = Resolver::new(&project, Cancel::NEVER).def(ResolveTarget::Name(name));
        let expected = marks.iter().find(|mark| mark.label == label).map(|mark| (mark.file, mark.offset));
        assert_eq!(answer.occurrences.first().map(|it| (it.file, it.offset)), expected, "{name}");
    }
}
