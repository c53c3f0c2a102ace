//! The values of fields.

use crate::check;

#[test]
fn the_latest_assignment_wins() {
    check(
        "class Base { int a = 1; int b = 1; int c = 1; int d = 1; int sum = !add(a, b, c, d); }
         class Extra { int d = 50; }
         multiclass M { let a = 2, b = 2 in def _x : Base { let b = 3; let c = 3; } }
         let c = 4 in defm X : M, Extra;
         //> X_x.sum: 59",
    );
}

#[test]
fn arguments_have_defaults_and_names() {
    check(
        r#"class A<int x, int y = !add(x, 1), string z = NAME> { list<int> both = [x, y]; string name = z; }
           class B<int x> : A<x> { int x = x; }
           def P : B<1>;            //> P.both: [1, 2]
           def Q : A<y = 5, x = 4>; //> Q.both: [4, 5]
           //> P.x: 1
           //> P.name: "P""#,
    );
}

#[test]
fn bits_are_set_in_parts() {
    check(
        "class Op<bits<3> code> { bits<2> reg; bits<8> Inst; let Inst{7-5} = code; let Inst{1...0} = reg; }
         def X : Op<6> { let Inst{4} = 1; bits<4> joined = {0b10, Inst{7}, 0}; int low = Inst{6-4}; }
         //> X.Inst: 0b1101????
         //> X.joined: 0b1010
         //> X.low: 5",
    );
}

#[test]
fn a_let_may_add_to_what_is_there() {
    check(
        r#"class Base { list<int> all = [2]; string append = "a"; }
           let prepend all = [1] in def X : Base { let append all = [3]; let append append = "b"; }
           //> X.all: [1, 2, 3]
           //> X.append: "ab""#,
    );
}

#[test]
fn a_class_may_recurse() {
    check(
        "class Upto<int n> { list<int> ret = !if(!eq(n, 0), [], Upto<!sub(n, 1)>.ret # [n]); }
         def X { int count = !size(Upto<200>.ret); } //> X.count: 200",
    );
}

#[test]
fn operators() {
    for (expression, expected) in [
        (r#"!cond(!lt(2, 1): "a", true: "b",)"#, r#""b""#),
        ("[!shl(1, 4), !srl(-1, 60), !div(7, 2), !logtwo(9), !xor(5, 1), !not(0)]", "[16, 15, 3, 3, 4, 1]"),
        (r#"!toupper(!subst("a", "o", !substr("banana", 1, 3))) # "\t" "z""#, r#""ONO\tz""#),
        (r#"[!find("abc", "c"), !size("abc"), !empty([]<int>)]"#, "[2, 3, 1]"),
        (r#"!interleave(!filter(n, !tail([1, 2, 3, 4]), !ne(n, 3)), "_")"#, r#""2_4""#),
        ("!foldl(0, !listremove([1, 2, 3], [2]), sum, n, !add(sum, n))", "4"),
        ("!listflatten([!listsplat(7, 2), [5, 6, 8][2...1], [9][0,]])", "[7, 7, 8, 6, 9]"),
        (r#"!con((op 1:$a), !dag(op, [2, 3], ["b", ?]), (op $c))"#, "(op 1:$a, 2:$b, 3, ?:$c)"),
        ("!foreach(n, (op 1, (op 2)), !subst(op, other, n))", "(other 1, (other 2))"),
        (r#"!setdagarg(!setdagop((op 1:$a), other), "a", !getdagarg<int>((op 5), 0))"#, "(other 5:$a)"),
        (r#"[!isa<Kind>(op), !isa<Kind>(other), !exists<Kind>("none"), !initialized(?)]"#, "[1, 0, 0, 0]"),
        (r#"[!cast<Kind>("o" # "p"), !head(!instances<Kind>())]"#, "[op, op]"),
        (r#"[!div(1, 0), !cast<Kind>("none"), !future(1)]"#, "[<unknown>, <unknown>, <unknown>]"),
    ] {
        check(&format!("class Kind; def op : Kind; def other; def X {{ Any v = {expression}; }} //> X.v: {expected}"));
    }
}
