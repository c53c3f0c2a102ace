//! Tests of the whole crate, through a toy language.

mod language;
mod properties;

use std::cell::Cell;

use language::{Program, Toy, spell};
use symtrail_sema::*;

const CLASSES: &str = "
    Pair(A, B) { first: A, second: B }
    List(T) { head: T, map: libFunction(T, int) }
    Map(K, V = K) : List(Pair(K, V)) { key: K }
    Index : Map(text, List(int)) { key: int }
    Widget : libView, Pair(int, int)
    Plugin : Lost, Pair(int, text)
    Call(In, Out, Log = text) { inputs: List(In), body: libFunction(In, Out) }
    Grow(T) { next: Grow(List(T)) }";

#[test]
fn a_member_has_the_arguments_that_each_base_passes_on() {
    let program = Program::parse(CLASSES);
    for (owner, field, expected) in [
        ("Pair(int, text)", "second", "text"),
        ("Index", "head", "Pair(text, List(int))"),
        ("Index", "map", "libFunction(Pair(text, List(int)), int)"),
        ("Index", "key", "int"),
        ("Map(int)", "head", "Pair(int, int)"),
        ("List", "head", "unknown"),
    ] {
        assert_eq!(spell(&program.field_type(&program.type_of(owner), field)), expected, "{owner}.{field}");
    }
}

#[test]
fn the_three_outcomes_are_kept_apart() {
    let program = Program::parse(CLASSES);
    let describe = |owner: Type<_>, name| {
        let found = program.lookup(&owner, name);
        match found.outcome() {
            Outcome::Found => "found".to_owned(),
            Outcome::External { owner, name } => format!("{}.{name}", spell(owner.unwrap())),
            Outcome::Unresolved => format!("{} candidates, {:?}", found.referents.len(), found.gaps),
        }
    };
    for (owner, name, expected) in [
        ("Widget", "first", "found"),
        ("Widget", "draw", "libView.draw"),
        ("libTuple(int)", "size", "libTuple(int).size"),
        ("Plugin", "draw", r#"0 candidates, [MissingBase("Lost")]"#),
        ("Plugin", "first", r#"1 candidates, [MissingBase("Lost")]"#),
        ("Lost", "draw", "0 candidates, []"),
    ] {
        assert_eq!(describe(program.type_of(owner), name), expected, "{owner}.{name}");
    }
    for guessed in ["Widget", "libView"] {
        assert_eq!(describe(program.type_of(guessed).guess_if(true), "first"), "1 candidates, []");
    }
}

#[test]
fn an_ancestor_comes_with_its_distance_and_arguments() {
    let program = Program::parse(CLASSES);
    let find = |descendant, wanted| program.find_ancestor(&program.type_of(descendant), &program.type_of(wanted));
    let Ancestry::Inherits { distance, ancestor } = find("Index", "List") else { panic!("not found") };
    assert_eq!((distance, spell(&ancestor).as_str()), (2, "List(Pair(text, List(int)))"));
    assert!(matches!(find("Index", "Pair"), Ancestry::Unrelated));
    assert!(matches!(find("Plugin", "List"), Ancestry::Unknown));
}

#[test]
fn arguments_are_inferred_through_bases_and_function_types() {
    let program = Program::parse(CLASSES);
    let call = |values: [_; 2]| program.construct("Call", &values.map(|it| program.type_of(it))).map(|it| spell(&it));
    assert_eq!(call(["Map(int)", "libFunction(text, int)"]).unwrap(), "Call(Pair(int, int), int, text)");
    assert_eq!(call(["Lost", "libFunction(text, int)"]).unwrap(), "Call(text, int, text)");
    assert_eq!(call(["Pair(int, int)", "libFunction(text, int)"]), None);
    assert_eq!(call(["List(int)", "libFunction(int)"]), None);
}

#[test]
fn a_variadic_parameter_takes_the_remaining_arguments() {
    let actual = ["a", "b", "c"].map(Type::<Toy>::primitive);
    let mut inference = Inference::new(Vec::new(), 2);
    let patterns = [ArgumentPattern::Required(0), ArgumentPattern::Rest(1)].into_iter();
    let verdict = inference.match_arguments(&Program::default(), patterns, &actual, |inference, position, actual| {
        inference.infer(position, actual.clone());
        Some(true)
    });
    assert_eq!(verdict, Some(true));
    assert_eq!(Vec::from_iter(inference.into_arguments().iter().map(spell)), ["a", "b", "c"]);
}

#[test]
fn a_type_that_keeps_growing_stops_at_the_nesting_limit() {
    let program = Program::parse(CLASSES);
    let mut grown = program.type_of("Grow(int)");
    let depths = (0..1_000).map(|_| {
        grown = program.field_type(&grown, "next");
        spell(&grown).matches('(').count()
    });
    assert_eq!(depths.max(), Some(MAX_NESTING.into()));
}

#[test]
fn a_search_that_runs_out_of_depth_or_time_says_so() {
    let chain: String = (0..200).map(|level| format!("C{level} : C{} {{ f{level}: int }}\n", level + 1)).collect();
    let mut program = Program::parse(&chain);
    let bottom = program.type_of("C0");
    assert!(matches!(program.lookup(&bottom, "f100").outcome(), Outcome::Found));
    assert_eq!(program.lookup(&bottom, "f150").gaps, [LookupGap::OverBudget]);
    assert!(matches!(program.find_ancestor(&bottom, &program.type_of("C150")), Ancestry::Unknown));

    program.is_late = true;
    assert!(matches!(program.lookup(&bottom, "f3").outcome(), Outcome::Found));
    assert_eq!(program.lookup(&bottom, "f100").gaps, [LookupGap::OverBudget]);
}

#[test]
fn a_memo_ends_cycles_and_keeps_only_whole_results() {
    let (program, table, runs) = (Program::default(), MemoTable::default(), Cell::new(0));
    let ask = || {
        program.memoized(&table, "key", || {
            runs.set(runs.get() + 1);
            program.memoized(&table, "key", || 100) + program.bounded(|| 7)
        })
    };
    (1..MAX_STEPS).for_each(|_| program.bounded(|| ()));
    assert_eq!(ask(), 0);
    program.budget().reset();
    assert_eq!((ask(), ask(), runs.get()), (7, 7, 2));
}
