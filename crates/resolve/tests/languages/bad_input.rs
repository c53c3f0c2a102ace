use proptest::prelude::*;
use proptest::sample::select;
use symtrail_cancel::Cancel;
use symtrail_resolve::{FileId, MemoryProject, ResolveTarget, Resolver};

use crate::{DEF, check};

const EXTENSIONS: &str = "rs go java kt cs py js ts rb php lua sh mk";
const PIECES: &str = "class fn def func function import use from extends impl end let self super crate . :: ( ) { } \
                      [ ] < > = : ; , ' @ $ \\ * <?php a a a B B é a.a B() require";

#[test]
fn cycles_end() {
    check(
        DEF,
        "
--- a.py
from b import *
from b import loop
class A(B): pass
class B(A): pass
x = y.f
y = x.f
A().«none?»missing, «none?»missing, «none?»loop, x.«none?»f
--- b.py
from a import *
from a import loop
--- a.rs
type C = D;
type D = C;
fn f(c: C) { c.«none?»missing }",
    );
}

#[test]
fn a_long_chain_ends() {
    check(DEF, &format!("\n--- a.js\na{}.«none?»c", ".b()".repeat(400)));
}

#[test]
fn every_call_of_a_long_chain_is_resolved() {
    let calls = ".«x»f().g().f()".repeat(4_000);
    let types = "struct T; struct S { T «x? x»f(); }; struct T { T g(); S f(); };";
    let fixture = format!("\n--- a.cpp\n{types}\nvoid h(S s) {{ s{calls}; }}");
    check(|resolver, target| resolver.refs(target), &fixture);
}

#[test]
fn each_of_many_namesakes_has_its_own_uses() {
    let (blocks, rest) = ("{ let x = 1; x; } «x»x;\n".repeat(1_000), "let x = x + 1;\n".repeat(10_000));
    let fixture = format!("\n--- a.rs\nfn g() {{ let «x? x»x = 1;\n{blocks}let x = «x»x;\n{rest}}}");
    check(|resolver, target| resolver.refs(target), &fixture);
}

/// Each namesake is compared with the others, which would take minutes.
#[test]
fn work_on_many_namesakes_stops_at_the_deadline() {
    for (path, piece, count, last) in [
        ("a.cpp", "int a;\n", 20_000, "int b = a"),
        ("a.cpp", "using namespace a;\n", 3_000, "int b = a"),
        ("a.td", "class a;\n", 20_000, "def B : a"),
        ("a.mk", "a ", 20_000, ": a"),
        ("a.py", "from b import *\n", 3_000, "a"),
        ("a.rs", "impl S { fn a() {} }\n", 2_000, "fn g(s: S) { s.a }"),
    ] {
        let text = piece.repeat(count) + last;
        let target = ResolveTarget::Position { file: FileId(0), offset: text.rfind('a').unwrap() as u32 };
        let project = MemoryProject::from_iter([(path, text)]);
        for ask in [Resolver::refs, Resolver::callees, Resolver::derived, Resolver::overrides] {
            let resolver = Resolver::new(&project, Cancel::when(|| true));
            let answer = ask(&resolver, target);
            assert!(answer.is_cut_short || answer.occurrences.is_empty(), "{piece}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn any_position_in_any_text_has_an_answer(
        pieces in prop::collection::vec(
            (select(PIECES.split_whitespace().collect::<Vec<_>>()), select(&["", " ", "\n"][..])),
            0..24,
        ),
    ) {
        let text: String = pieces.iter().flat_map(|&(piece, gap)| [piece, gap]).collect();
        for extension in EXTENSIONS.split(' ') {
            let project = MemoryProject::from_iter([(format!("a.{extension}"), text.as_str())]);
            for (offset, _) in text.match_indices(['a', 'B', 'é']) {
                Resolver::new(&project, Cancel::NEVER).refs(ResolveTarget::Position { file: FileId(0), offset: offset as u32 });
            }
        }
    }
}

/// Each of these would take minutes if the time grew with the square of the text, or doubled with each line.
#[test]
fn typed_languages_take_linear_time() {
    let many = |piece: &str, count: usize| {
        (0..count).map(|n| piece.replace('#', &n.to_string()).replace('%', &(n + 1).to_string())).collect::<String>()
    };
    let class = "class P { «x? x»f(): P {} }\nconst p = new P();\n";
    for fixture in [
        format!("\n--- a.ts\n{class}p{};", ".«x»f()".repeat(5_000)),
        format!("\n--- a.ts\n{class}{}", many("const v# = p; if (v# instanceof P) v#.«x»f();\n", 5_000)),
        format!("\n--- a.ts\n{class}type T0 = P;\n{}let t: T40; p.«x»f()", many("type T% = [T#, T#];\n", 40)),
        format!("\n--- a.py\nclass P:\n def «x? x»f(self): ...\n{}", "p = P()\np.«x»f()\n".repeat(5_000)),
        format!(
            "\n--- A.java\nclass P {{ P «x? x»f(P p) {{ {} }} }}",
            format!("{}p{};", "«x»f(".repeat(40), ")".repeat(40)).repeat(100)
        ),
        format!(
            "\n--- a.go\npackage a\ntype P struct{{}}\nfunc (p P) «x? x»f() P {{\n{}}}",
            "p, e := p.«x»f(), 1\n".repeat(5_000)
        ),
    ] {
        check(crate::REFS, &fixture);
    }
}

#[test]
fn a_type_that_expands_without_end_is_not_followed() {
    check(DEF, "\n--- a.ts\ntype A<T> = T extends any ? A<[T, T]> : 0;\nclass B { «x~»f = 1 }\nlet a: A<B>;\na.«x?»f");
}

#[test]
fn the_variable_of_a_loop_may_share_its_name_with_another() {
    check(
        DEF,
        "\n--- a.js\nclass P { «x~»f() {} }\nfunction g(e) { e instanceof P; for (const e of []) { (e => e.«x?»f())() } }",
    );
}

#[test]
fn half_typed_code_keeps_what_is_around_it() {
    check(
        DEF,
        "
--- a.rs
struct Pot { «rust»size: u8 }
fn f(pot: Pot) { let x = ; pot. }
fn g(pot: Pot) { pot.«rust?»size }
--- a.py
class Pot:
    «python»size = 1
def f(:
def g(pot: Pot): pot.«python?»size
--- a.ts
class Pot { «script»size = 1; f( }
function g(pot: Pot) { pot.«script?»size }",
    );
}
