//! What must hold of any program, checked against simple models.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use symtrail_sema::*;

use crate::language::{Program, spell};

/// A written type that is made from `leaves`.
fn written(leaves: &'static [&str]) -> impl Strategy<Value = String> {
    select(leaves).prop_map(str::to_owned).prop_recursive(2, 4, 2, |inner| {
        (select(&["Pair", "libTuple"][..]), inner.clone(), inner)
            .prop_map(|(name, first, second)| format!("{name}({first}, {second})"))
    })
}

/// The model of substitution, which replaces the parameters `X` and `Y` in the text.
fn substitute(text: &str, [x, y]: &[String; 2]) -> String {
    text.replace('X', x).replace('Y', y)
}

fn branch(program: &Program, width: u32, depth: u32, runs: &Cell<u32>, deepest: &Cell<u32>) {
    program.bounded(|| {
        runs.set(runs.get() + 1);
        deepest.set(deepest.get().max(depth));
        (0..width).for_each(|_| branch(program, width, depth + 1, runs, deepest));
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn substitution_through_bases_equals_rewriting_the_text(
        start in prop::array::uniform2(written(&["int", "text"])),
        bases in vec(prop::array::uniform2(written(&["X", "Y", "int"])), 0..4),
        field in written(&["X", "Y", "text"]),
    ) {
        let mut text = format!("Pair(A, B)\nC{}(X, Y) {{ field: {field} }}\n", bases.len());
        let mut arguments = start.clone();
        for (level, [x, y]) in bases.iter().enumerate() {
            text += &format!("C{level}(X, Y) : C{}({x}, {y})\n", level + 1);
            arguments = [substitute(x, &arguments), substitute(y, &arguments)];
        }
        let owner = substitute("C0(X, Y)", &start);
        let program = Program::parse(&text);
        prop_assert_eq!(spell(&program.field_type(&program.type_of(&owner), "field")), substitute(&field, &arguments));
    }

    #[test]
    fn inference_undoes_substitution(
        arguments in prop::array::uniform2(written(&["int", "text"])),
        pattern in written(&["X", "Y", "int"]),
    ) {
        let text = format!("Pair(A, B)\nC(X, Y) {{ field: {pattern} }}");
        let value = substitute(&pattern, &arguments);
        let program = Program::parse(&text);
        let inferred = program.construct("C", &[program.type_of(&value)]).unwrap();
        prop_assert_eq!(&spell(&program.field_type(&inferred, "field")), &value);
    }

    /// Bases are drawn freely, so most programs have cycles, and many of those branch.
    #[test]
    fn a_search_through_any_bases_ends_and_misses_nothing_in_silence(bases in vec(vec(0..6usize, 0..3), 6)) {
        let line = |(class, bases): (usize, &Vec<usize>)| {
            let bases = Vec::from_iter(bases.iter().map(|base| format!("C{base}"))).join(", ");
            format!("C{class} : {bases} {{ f{class}: int }}\n")
        };
        let text: String = bases.iter().enumerate().map(line).collect();
        let mut reachable = vec![0];
        for _ in 0..bases.len() {
            reachable = (0..bases.len()).filter(|&it| it == 0 || reachable.iter().any(|&from| bases[from].contains(&it))).collect();
        }
        let program = Program::parse(&text);
        let found = program.lookup(&program.type_of("C0"), "f5");
        prop_assert!(program.visits.get() <= MAX_STEPS);
        match found.instances().next() {
            Some(field) => prop_assert!(field.decl.0 == "C5" && reachable.contains(&5)),
            None => prop_assert!(!reachable.contains(&5) || found.gaps == [LookupGap::OverBudget]),
        }
    }

    #[test]
    fn endless_recursion_spends_exactly_its_budget(width in 1..6u32, names in 1..3) {
        let program = Program::default();
        for _ in 0..names {
            let (runs, deepest) = (Cell::new(0), Cell::new(0));
            program.budget().reset();
            branch(&program, width, 1, &runs, &deepest);
            prop_assert_eq!((runs.get(), deepest.get()), (if width == 1 { MAX_DEPTH } else { MAX_STEPS }, MAX_DEPTH));
        }
    }
}
