use crate::check;

#[test]
fn assembly() {
    check(
        "a.S",
        "#include <linux/linkage.h> //> File linux/linkage.h
#define WIDTH 4 //> macro WIDTH
.macro save reg //> macro save
.endm
.equ DEPTH, 2 //> constant DEPTH
.set noreorder
/* Note:
   input: r0 */
SYM_FUNC_START(copy) //> function copy
again: nop //> label again
.Lskip:
1: nop
SYM_FUNC_END(copy)",
    );
}

#[test]
fn cmake() {
    check(
        "CMakeLists.txt",
        "include(Tools) //> File Tools
FUNCTION(brew cup) //> function brew
  set(local 1)
endfunction()
set(SIZE 1) //> variable SIZE
set(SIZE 2)
set(${name}_SIZE 1)
#[[
option(HIDDEN \"\")
]]
add_library(
  tea-pot a.c) //> target tea-pot, File a.c",
    );
}

#[test]
fn make() {
    check(
        "Makefile",
        "include rules.mk //> File rules.mk
ifdef X
\tFLAGS := -g //> variable FLAGS
endif
FLAGS += \\
  A=1
.PHONY: all
all check: $(PARTS) //> target all, target check
\tB=2 run
%.o: %.c
define brew //> macro brew
inner: x
endef",
    );
}

#[test]
fn markdown() {
    check(
        "a.md",
        "---
title: x
---
# Tea # //> heading Tea
```sh
# comment
```
Pots in C# //> heading Tea.Pots in C#
---
#hashtag
# Cups //> heading Cups",
    );
}

#[test]
fn llvm_ir_and_mir() {
    check(
        "a.ll",
        r#"%pair = type { i8, i8 } //> type pair
@"a b" = global i8 0 //> variable a b
@0 = global i8 0
declare void @g()
; define void @no()
define i8
  @f.1() { //> function f.1
  %type = add i8 0, 0
}
!0 = !{}"#,
    );
    check(
        "a.mir",
        "--- |
  define void @f() { ret void } //> function f
...
---
name: 'f' //> function f
stack:
  - name: x",
    );
}
