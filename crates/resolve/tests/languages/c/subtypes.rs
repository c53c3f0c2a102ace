//! `derived` through templates, typedefs and languages.

use symtrail_cancel::Cancel;
use symtrail_resolve::{MemoryProject, ResolveTarget, Resolver};

use crate::{Question, check};

const DERIVED: Question = |resolver, target| resolver.derived(target);

#[test]
fn a_base_may_come_through_a_template_argument() {
    check(
        DERIVED,
        "
--- pot.h
struct «x?»Pot {};
template <class Base> struct Lidded : Base {};
template <class Base> struct Handled : Lidded<Base> {};
template <class Item> struct Shelf {};
--- a.cpp
#include \"pot.h\"
struct «x»Kettle : Lidded<Pot> {};
struct «x»Urn : Handled<Lidded<Pot>> {};
struct «x»Samovar : Kettle {};
struct Rack : Shelf<Pot> {};
struct Unknown : Missing<Pot> {};",
    );
}

#[test]
fn a_parameter_or_a_member_typedef_is_not_taken_for_its_namesakes() {
    check(
        DERIVED,
        "
--- pot.h
struct «x?»Pot {};
struct «x»Base : Pot {};
struct Traits { using type = Pot; };
struct «x»Kettle : Traits::type {};
--- a.cpp
template <class Base> struct Lidded : Base {};
struct Stranger : Missing::type {};",
    );
}

#[test]
fn a_typed_name_is_answered_for_one_language() {
    let project = MemoryProject::from_iter([
        ("a.h", "namespace a { struct Pot {}; struct Kettle : Pot {}; } namespace b { struct Pot {}; }"),
        ("b.py", "class Pot: pass\nclass Urn(Pot): pass\n"),
    ]);
    let answer = Resolver::new(&project, Cancel::NEVER).derived(ResolveTarget::Name("Pot"));
    assert_eq!(Vec::from_iter(answer.occurrences.iter().map(|row| &row.name)), ["Kettle"]);
    assert!(answer.notes[0].contains("`b.py:1:Pot`"), "{:?}", answer.notes);
}
