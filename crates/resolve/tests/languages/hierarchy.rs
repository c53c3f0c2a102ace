//! How far `derived` and `overrides` follow a class whose own base is only a guess.

use crate::check;

/// `Fake` extends a `Pot` that cannot be resolved, in a test. `Stranger` extends some other `Fake`.
const DOUBTFUL_BASE: &str = r#"
--- pot.h
namespace kitchen { struct «class?»Pot { virtual void «method?»boil(); }; }
--- tests/fake.h
struct «class~»Fake : missing::Pot {};
--- tests/leaky.cpp
#include "fake.h"
struct «class~»Leaky : Fake { void «method~»boil() override {} };
--- other/stranger.cpp
struct Stranger : elsewhere::Fake { void boil() override {} };"#;

#[test]
fn a_doubtful_test_class_keeps_the_subclasses_that_include_it() {
    check(|resolver, target| resolver.derived(target), &DOUBTFUL_BASE.replace("«method?»", ""));
    check(|resolver, target| resolver.overrides(target), &DOUBTFUL_BASE.replace("«class?»", ""));
}
