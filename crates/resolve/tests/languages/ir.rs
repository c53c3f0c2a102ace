//! LLVM IR and MIR.

use crate::{DEF, REFS, check};

#[test]
fn values_and_labels_belong_to_their_function() {
    check(
        DEF,
        r#"
--- a.ll
define i32 @first(i32 %«n»n.in,
                  ptr %"«quoted»a b") {
entry:
  br label %«loop?»loop
«loop»loop:
  %i = phi i32 [ %«n?»n.in, %entry ], [ %«next?»i.next, %loop ]
  %«next»i.next = load i32, ptr %"«quoted?»a b"
  br label %loop
}
define void @second() { ret i32 %«none?»i.next }
@table = constant ptr blockaddress(@first, %«loop?»loop)"#,
    );
}

#[test]
fn what_has_no_name_is_numbered() {
    check(
        DEF,
        "
--- a.ll
define i32 @f(«0»i32, { i8, i8 } %pair, «1»i32 signext, ...) {
  «2»call void @g()
  «3»call i32 @h(i32 %«0?»0,
                 i32 %«1?»1)
  switch i32 %«3?»3, label %«4?»4 [
    i32 0, label %«6?»6
  ]
«4»; <label>:4
  %5 = phi i32 [ 0, %«2?»2 ]
  ret i32 %5
«6»6:
  ret i32 0
}",
    );
}

#[test]
fn each_sigil_has_its_own_names_in_the_file() {
    check(
        DEF,
        r#"
--- a.ll
%«type»0 = type { %"«pair?»a pair" }
%"«pair»a pair" = type opaque
$«comdat»f = comdat any
@«global»0 = global i8 0
define void @f(ptr %«value»0) #«group?»0 comdat($«comdat?»f) {
  load %«type?»0, ptr %«value?»0, !range !«node?»0
  call void @«declared?»g(ptr @«global?»0, ptr @«none?»other)
}
declare void @«declared»g(ptr, ptr)
attributes #«group»0 = { nounwind }
!«node»0 = !{}
--- b.ll
@other = global i8 0"#,
    );
}

#[test]
fn the_parts_of_a_split_file_are_apart() {
    check(
        REFS,
        "
--- a.ll
;--- one.ll
@g = global i8 0
;--- two.ll
@«g g?»g = global i8 1
@p = global ptr @«g»g",
    );
}

#[test]
fn references_stay_in_scope() {
    check(
        REFS,
        "
--- a.ll
; RUN: opt -S < %s | FileCheck %s
; CHECK-LABEL: @«f»f.1(
; CHECK: ret i32 %x
define i32 @«f f?»f.1(i32 %«x»x) {
  %x.1 = call i32 @«f»f.1(i32 %«x x?»x) ; not %x
  ret i32 %x.1
}
define i32 @f.10(i32 %x) {
  ret i32 %x
}",
    );
}

/// `check` starts a file at `--- `, so the marker of the IR is written without its space.
#[test]
fn machine_names_belong_to_their_function() {
    check(
        DEF,
        "
--- a.mir
---|
  define void @«name»f(ptr %«p»p.in) {
  «entry»entry:
    ret void
  }
...
---
name: «name name?»f
registers:
  - { id: «0»0, class: gpr }
stack:
  - { id: «stack»0, size: 4 }
body: |
  «bb»bb.0 (%«entry?»ir-block.entry):
    %«0»0:gpr = LOAD %«stack?»stack.0.x :: (load 4 from %«p?»ir.p.in)
    undef %«named»sum.lo = ADD %«0?»0.lo, implicit-def dead %«flag»1
    JUMP %«bb?»bb.0, %«named?»sum, %«flag?»1, $r0
...
---
name: g
body: |
  bb.0:
    %0 = ADD undef %«read»1, undef %«read?»1, %«none?»stack.0",
    );
}

#[test]
fn machine_references_tell_the_tables_apart() {
    check(
        REFS,
        "
--- a.mir
name: f
stack:
  - { id: «stack stack?»0 }
liveins:
  - { reg: '$r0', virtual-reg: '%«0»0' }
body: |
  «bb bb?»bb.0:
    successors: %«bb»bb.0(0x80000000)
    %«0 0?»0 = LOAD %«stack»stack.0, 0, %10
    USE %«0»0",
    );
}

#[test]
fn a_broken_function_does_not_hide_the_next() {
    check(
        DEF,
        "
--- a.ll
define void @f(i32 %a {
  %«b»b = call i32 @«g?»g(
  %c = add i32 %«b?»b, \"
define void @«g»g() {
  ret i32 %«none?»b",
    );
}
