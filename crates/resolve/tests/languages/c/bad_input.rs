use proptest::prelude::*;
use symtrail_cancel::Cancel;
use symtrail_resolve::{FileId, MemoryProject, Precision, ResolveTarget, Resolver};

use crate::{DEF, check};

const PIECES: &str = "struct class enum namespace using typedef template typename operator auto int const new this \
                      if for else return decltype a a a B B std M(a) container_of é 1 \" ( ( ) ) { { } } [ ] < > :: : ; ; , \
                      = * & && ~ . -> ... ? \n#if\t1\n \n#else\n \n#endif\n \n#define \n#include\t\"a.cpp\"\n";

#[test]
fn cycles_end() {
    check(
        DEF,
        "
--- a.h
#include \"b.h\"
struct A : B {};
typedef D C;
namespace p = q;
--- b.h
#include \"a.h\"
struct B : A, B, B::B {};
typedef C D;
namespace q = p;
template <class T> struct Grow : Grow<Grow<T>>, Grow<T *> { Grow<Grow<T>> operator->(); };
--- a.cpp
#include \"a.h\"
auto again() { return again(); }
void f(A a, C c, Grow<int> grow) {
    auto self = self.next;
    use(a.«x?»missing, c.«x?»missing, grow->«x?»missing, self.«x?»missing, again().«x?»missing, p::«x?»missing);
}",
    );
}

#[test]
fn arrows_are_followed_as_far_as_the_budget_allows() {
    let proxies: String = (0..9).map(|n| format!("struct P{} {{ P{n} operator->(); int size; }};\n", n + 1)).collect();
    check(
        DEF,
        &format!(
            "
--- a.cpp
struct Pot {{ int «x»size; }};
struct P0 {{ Pot *operator->(); }};
{proxies}
int f(P9 proxy) {{ return proxy->«x?»size; }}"
        ),
    );
}

#[test]
fn a_base_beyond_the_budget_may_hide_a_function() {
    let classes: String = (0..200).map(|n| format!("struct C{} : C{n} {{}};\n", n + 1)).collect();
    let user = "#include \"a.h\"\nstruct Far : C200 { void f() { boil(); } };";
    let header = format!("void boil();\nstruct C0 {{ void boil(); }};\n{classes}");
    let project = MemoryProject::from_iter([("a.cpp", user), ("a.h", &header)]);
    let offset = user.rfind("boil").unwrap() as u32;
    let answer = Resolver::new(&project, Cancel::NEVER).def(ResolveTarget::Position { file: FileId(0), offset });
    assert_eq!(Vec::from_iter(answer.occurrences.iter().map(|found| found.precision)), [Precision::Name]);
    assert!(!answer.notes.is_empty());
}

#[test]
fn a_half_written_function_keeps_its_locals() {
    check(
        DEF,
        "
--- a.cpp
struct Pot { int «size»size; };
void f(Pot «pot»pot) {
    { use(1, ; }
    if («pot?»pot.«size?»size",
    );
}

/// A test's thread has the same small stack as the threads of a server.
#[test]
fn depth_and_length_take_bounded_stack() {
    let shapes = [
        ("(", ")"),
        ("{", "}"),
        ("*", ""),
        ("f(", ")"),
        ("a.self().", ""),
        ("a + ", ""),
        ("(A)", ""),
        ("Box<", ">()"),
        ("[]{ return ", "; }()"),
        ("1; if (int b = 1) ; else ", ""),
        ("1; auto b = b.wrap(); ", ""),
        ("1 : A b = 1, c = ", ""),
        ("{ .a = ", "}"),
    ];
    for (open, close) in shapes {
        let text = format!(
            "struct A {{ A self(); int last; }}; A f(A); A f(int); template <class T> struct Box {{ Box<Box> wrap(); }};
             void g(A a, Box<A> b) {{ auto v = {}a.last{}; v.last; b.last; }}",
            open.repeat(5_000),
            close.repeat(5_000),
        );
        let project = MemoryProject::from_iter([("a.cpp", text)]);
        assert!(!Resolver::new(&project, Cancel::NEVER).refs(ResolveTarget::Name("A::last")).occurrences.is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(300))]

    #[test]
    fn any_name_in_any_text_is_among_its_own_references(
        start in prop::sample::select(&["", "void f(B a) { ", "struct B { B a(); ", "template <class a> struct B : "][..]),
        pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..30),
        path in prop::sample::select(&["a.cpp", "a.cpp", "a.c", "a.m"][..]),
    ) {
        let text = format!("{start}{}", pieces.join(" "));
        let project = MemoryProject::from_iter([(path, text.as_str())]);
        let resolver = Resolver::new(&project, Cancel::NEVER);
        for (space, _) in text.match_indices(' ') {
            let offset = space as u32 + 1;
            let target = ResolveTarget::Position { file: FileId(0), offset };
            for question in [Resolver::decls, Resolver::callees, Resolver::derived, Resolver::overrides] {
                question(&resolver, target);
            }
            let is_name = ["a ", "B "].iter().any(|name| text[offset as usize..].starts_with(name));
            if !resolver.def(target).occurrences.is_empty() && is_name {
                prop_assert!(resolver.refs(target).occurrences.iter().any(|found| found.offset == offset), "at {offset}");
            }
        }
    }
}
