//! Source that is broken, endless or absurd.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::select;
use symtrail_cancel::Cancel;
use symtrail_tablegen::{Alias, Card, Catalog, Limit, Limits, Names};

use crate::{LIMITS, ROOT, check};

#[test]
fn what_follows_an_error_is_still_read() {
    check(
        r#"def A : Missing<1, (;
           def B { int x = ; string s = "open
           def C { int y = 2; } } @
           class : ;
           def D { int loop = loop; }
           //> defs: A B C D
           //> C.y: 2
           //> D.loop: <unknown>"#,
    );
}

#[test]
fn endless_programs_meet_a_limit() {
    check(
        "class Loop<int n> { int ret = Loop<n>.ret; } def X#Loop<0>.ret; def After;\n//> limit: depth\n//> defs: After",
    );
    check("multiclass M { defm a : M; } defm X : M; //> limit: depth");
    check("multiclass M : M; defm X : M; //> limit: depth");
    check("foreach i = 0...9999 in def R#i; //> limit: records");
    check("def Before; foreach i = 0...999 in foreach j = 0...999 in {}\n//> limit: steps\n//> defs: Before");
    check("foreach i = 0...9999999999 in {} //> limit: memory");
    check(r#"def !foldl("a", !range(99), text, i, text # text); //> limit: steps"#);
}

#[test]
fn an_evaluation_stops_at_its_deadline() {
    let sources = HashMap::from([(ROOT, "foreach i = 0...99 in def R#i;")]);
    let catalog = Catalog::evaluate(&sources, ROOT.as_bytes(), Limits { cancel: Cancel::when(|| true), ..LIMITS });
    assert_eq!((catalog.limit_met(), catalog.records().count()), (Some(Limit::Time), 0));
}

#[test]
fn a_catalog_knows_when_it_is_stale() {
    let sources = HashMap::from([(ROOT, "include \"a.td\" include \"b.td\""), ("a.td", "def A;")]);
    let catalog = Catalog::evaluate(&sources, ROOT.as_bytes(), LIMITS);
    for (path, text, is_current) in [("a.td", "def B;", false), ("b.td", "", false), ("c.td", "", true)] {
        let mut changed = sources.clone();
        changed.insert(path, text);
        assert_eq!(catalog.is_current(&changed), is_current, "{path}");
    }
}

#[test]
fn deep_nesting_fits_a_small_stack() {
    let repeated = |open: &str, close: &str| format!("def X {{ int x = {}a{}", open.repeat(5_000), close.repeat(5_000));
    let texts = [
        repeated("(a ", ")"),
        repeated("[", "].a.a.a.a.a.a.a.a # a"),
        repeated("!foreach(a, a, A<", ">)"),
        repeated("", ".a"),
        "let a = 1 in ".repeat(5_000),
        "multiclass M { foreach a = b in if a then {".repeat(5_000),
    ];
    let read = move || texts.iter().for_each(|text| drop(Names::read(text)));
    std::thread::Builder::new().stack_size(2 << 20).spawn(read).unwrap().join().unwrap();
}

#[test]
fn the_default_depth_fits_its_stack() {
    for step in ["L<n>.ret", "!foreach(i, [1], L<n>.ret)", "\"a\" # L<n>.ret", "!foldl(0, [1], a, b, [L<n>.ret][0]{0})"]
    {
        let text = format!("class L<int n> {{ int ret = {step}; }} def X#L<0>.ret;");
        let catalog = Catalog::evaluate(&HashMap::from([(ROOT, &*text)]), ROOT.as_bytes(), Limits::default());
        assert_eq!(catalog.limit_met(), Some(Limit::Depth));
    }
}

const PIECES: &str = "class multiclass def defm defvar defset let in foreach if then else int bits<2> list<A> A A B a a \
                      NAME : ; ; , = # . ... - < > { } { } [ ] ( ) ? \" \"a\" [{ }] /* 0 1 0b10 -9223372036854775808 é $a \
                      !cast<A> !foreach( !substr( !range( !shl( !con( \n#ifdef \n#else \n#endif";

proptest! {
    #![proptest_config(ProptestConfig::with_cases(400))]

    #[test]
    fn any_text_can_be_evaluated(pieces in prop::collection::vec(select(PIECES.split(' ').collect::<Vec<_>>()), 0..60)) {
        let text = format!("class A<int a = 1> {{ bits<2> B = a; }} def X : A {{ int x = {}", pieces.join(" "));
        let sources = HashMap::from([(ROOT, &*text)]);
        Names::read(&text);
        Catalog::evaluate(&sources, ROOT.as_bytes(), LIMITS);
        prop_assert!(Card::evaluate(&sources, ROOT.as_bytes(), "X", LIMITS).is_some());
    }

    #[test]
    fn a_damaged_catalog_is_safe_to_ask(place: prop::sample::Index, byte: u8) {
        let sources = HashMap::from([(ROOT, "class Register; multiclass M { def a : Register; } defm X : M;")]);
        let mut bytes = Catalog::evaluate(&sources, ROOT.as_bytes(), LIMITS).as_bytes().to_vec();
        *place.get_mut(&mut bytes) = byte;
        let catalog = Catalog::from_bytes(bytes).unwrap_or_default();
        catalog.is_current(&sources);
        for entry in catalog.records().chain(catalog.aliased(Alias::Register, "xa")) {
            entry.chain().into_iter().for_each(|place| drop(catalog.made_at(place)));
            entry.aliases().for_each(drop);
        }
    }
}
