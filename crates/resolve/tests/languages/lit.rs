//! RUN and check lines.

use proptest::prelude::*;
use proptest::sample::select;
use symtrail_cancel::Cancel;
use symtrail_lang::TokenKind;
use symtrail_languages::LANGUAGES;
use symtrail_resolve::{FileId, MemoryProject, ResolveTarget, Resolver};

use crate::{DEF, REFS, check};

#[test]
fn a_prefix_leads_to_the_run_lines_that_enable_it() {
    check(
        DEF,
        r"
--- a.c
// RUN: cc %s 2>&1 | «default»FileCheck %s
// RUN: cc %s | FileCheck %s --check-prefixes=«all»ALL,\
// RUN:   «old»old-1
// DEFINE: %{check} = FileCheck %s -check-prefix «all»ALL -check-prefix=%{prefix}
// DEFINE: %{prefix} = «new»NEW
// RUN: cc %s | %{check}
// «default?»CHECK: a
// «all?»ALL-COUNT-2: a
int a; // «old?»old-1-NEXT: a
// NEW-«new?»NOT: a
// «none?»OLD-NEXT: a",
    );
    check(
        REFS,
        "
--- a.s
# RUN: as %s | FileCheck %s --check-prefixes=«v v?»V1,V10
# «v»V1: a
# V10: a
# COM: V1: a
nop # «v»V1-NEXT: V1",
    );
}

#[test]
fn a_variable_has_a_binding_for_each_call() {
    check(
        DEF,
        "
--- a.test
RUN: a | FileCheck %s --check-prefixes=ALL,A -D«given»FILE=%t
RUN: b | FileCheck %s --check-prefixes=ALL,B
A: [[R:r0]] [[«a both»R:r[0-9]+]] [[«a?»R]]
B: s[[[«both»R:[0-9]+]]:[[#%x,«n»N:]]]
ALL-LABEL: f
A: {{[[R:]]}} [[«a?»R]] [[«given?»FILE]] [[«none?»N]]
B: [[#add(«n?»N, @LINE)]] [[«none?»FILE]]
ALL: [[«both?»R]]
--- b.test
RUN: a | FileCheck %s --enable-var-scope
CHECK: [[LOCAL:.]] [[$«global»KEPT:.]]
CHECK-LABEL: f
CHECK: [[«none?»LOCAL]] [[$«global?»KEPT]]",
    );
    check(
        REFS,
        "
--- a.test
RUN: a | FileCheck %s --check-prefix=A
RUN: b | FileCheck %s --check-prefix=B
A: [[«r r?»R:.]]
B: [[R:.]] [[R]]
A: [[«r»R]] R [[R2]]
A: [[R:.]] [[R]]",
    );
}

#[test]
fn a_label_leads_to_its_function() {
    check(
        DEF,
        "
--- a.ll
; RUN: llc < %s | FileCheck %s
; CHECK-«f?»LABEL: {{^}}«f?»_f.1:
define void @«f»f.1() {
}
--- a.mir
# RUN: llc %s | FileCheck %s
# CHECK-LABEL: name: «g?»g
name: «g»g
--- a.cpp
// RUN: cc %s | FileCheck %s
// CHECK-LABEL: define void @«get?»_ZN3Box3getEv(
struct Box { void «get»get() {} };
--- a.mlir
// RUN: opt %s | FileCheck %s
// CHECK-LABEL: func @«h?»h(
func.func @h2() { call @h() }
func.func private @«h»h()",
    );
}

const REGISTRATIONS: &str = r#"
--- lib/Fold.cpp
#define DEBUG_TYPE "«legacy»fold-loads"
static cl::opt<bool>
    Eager("«flag»fold-eagerly", cl::desc("fold-loads"));
static cl::opt<Mode> How("fold-mode", cl::values(clEnumValN(Fast, "«choice»fast", "")));
// cl::opt<bool> Old("fold-eagerly");
INITIALIZE_PASS(Fold, DEBUG_TYPE, "Fold loads", false, false)
--- lib/Passes.cpp
FUNCTION_PASS("«pass»tidy", TidyPass())
--- tools/llc/llc.cpp
«tool»static cl::opt<char> Level("«level»O");
--- tools/opt/opt.cpp
static cl::opt<char> Level("O");"#;

#[test]
fn flags_and_passes_lead_to_their_registrations() {
    let test = "
--- test/a.ll
; RUN: not «tool?»llc -«level?»O2 -run-pass «legacy?»fold-loads --«flag?»fold-eagerly=0 -fold-mode=«choice?»fast
; RUN: opt -passes='function(unroll<a;b>,«pass?»tidy)' -«legacy?»fold-loads | grep -«none?»O";
    check(DEF, &[REGISTRATIONS, test].concat());
    let tests = "
--- test/a.ll
; RUN: llc -«flag flag?»fold-eagerly
--- test/b.mir
# RUN: llc -«flag»fold-eagerly -fold-eagerly-too";
    check(REFS, &[REGISTRATIONS, tests].concat());
}

const PIECES: &str = "RUN: DEFINE: FileCheck --check-prefix= -D -D# CHECK: CHECK-LABEL: A: A %{a} [[ ]] [[# {{ }} \\ : ; # \
    // | = , \" ' ( ) { } < % @ ! $ . - --- ---| ... define declare name: id: type asm label bb.0 %ir. %0 0 a a _ZN9é é";

proptest! {
    #![proptest_config(ProptestConfig::with_cases(96))]

    #[test]
    fn any_position_in_any_test_has_an_answer(
        pieces in prop::collection::vec(
            (select(PIECES.split_whitespace().collect::<Vec<_>>()), select(&["", "", " ", " ", "\n", "\n; "][..])),
            0..32,
        ),
    ) {
        let body: String = pieces.iter().flat_map(|&(piece, gap)| [piece, gap]).collect();
        let text = format!("; RUN: llc | FileCheck\n{body}");
        for path in ["a.ll", "a.mir", "a.s"] {
            let mut end = 0;
            for token in LANGUAGES.tokens(LANGUAGES.detect(path.as_bytes(), &text), &text) {
                prop_assert!(end <= token.range.start && text.get(token.range.clone()).is_some_and(|it| !it.is_empty()));
                prop_assert!(token.kind != TokenKind::Name || !text[token.range.clone()].contains('\n'));
                end = token.range.end;
            }
            let project = MemoryProject::from_iter([(path, text.as_str())]);
            let resolver = Resolver::new(&project, Cancel::NEVER);
            for offset in 0..=text.len() as u32 {
                resolver.refs(ResolveTarget::Position { file: FileId(0), offset });
            }
        }
    }
}
