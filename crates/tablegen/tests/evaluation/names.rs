//! The names that records get.

use crate::check;

#[test]
fn a_defm_is_a_prefix_unless_the_name_uses_it() {
    check(
        r#"multiclass Inner { def ""; def _a; def Pre#NAME; defvar own = NAME # "v"; def own; }
           multiclass Outer : Inner { defm _in : Inner; }
           defm X : Outer;
           //> defs: PreX PreX_in X X_a X_in X_in_a X_inv Xv"#,
    );
}

#[test]
fn only_locals_are_replaced_in_a_name() {
    check(
        r#"def B; defvar global = "no";
           foreach i = [1] in { defvar local = "yes"; def A#B#global#local#i; }
           def !strconcat("C", global);
           def 8bit#;
           //> defs: 8bit ABglobalyes1 B Cno"#,
    );
}

#[test]
fn loops_take_every_form_of_range() {
    check(
        "foreach i = 0-1 in def A#i;
         foreach i = {3...2, 5} in def B#i;
         foreach i = 7 in def C#i;
         foreach i = !range(0, 6, 3) in if !eq(i, 0) then def D#i; else { def E#i; }
         //> defs: A0 A1 B2 B3 B5 C7 D0 E3",
    );
}

#[test]
fn a_name_may_come_from_a_field() {
    check(
        r#"class Info<int n> { string Suffix = "_" # !mul(n, 8); }
           defset list<Info> All = { def One : Info<1>; def Two : Info<2>; }
           foreach info = All in def X#info.Suffix;
           def Y#Info<4>.Suffix;
           //> defs: One Two X_16 X_8 Y_32"#,
    );
}

#[test]
fn the_syntax_of_llvm_3_is_read() {
    check(
        r#"class Op { field bits<2> Code; int dump = 1; }
           multiclass M { def #NAME#_rr : Op; def NAME#8 : Op; }
           let Code<1-0> = 2 in defm X : M;
           //> defs: X8 X_rr
           //> X8.Code: 0b10"#,
    );
}

#[test]
fn includes_and_the_preprocessor() {
    check(
        r#"include "guarded.td"
           include "missing.td"
           #ifdef GUARD
           def Seen;
           #ifdef OTHER
           def Unseen;
           #endif
           #else
           def Otherwise;
           #endif
           //> defs: Inner Seen
--- guarded.td
           #ifndef GUARD
           #define GUARD
           include "root.td"
           /* def /* nested */ Commented; */ def Inner;
           #endif"#,
    );
}
