//! The questions other than `def`.

use crate::{DEF, Question, check};

const REFS: Question = |resolver, target| resolver.refs(target);
const DERIVED: Question = |resolver, target| resolver.derived(target);
const OVERRIDES: Question = |resolver, target| resolver.overrides(target);

#[test]
fn refs_keep_the_doubtful_and_drop_the_rest() {
    check(
        REFS,
        "
--- a.py
class Pot:
    def «x? x»boil(self): self.«x»boil()
class Pan:
    def boil(self): self.boil()
def f(thing, boil): thing.«x~»boil(boil)",
    );
}

#[test]
fn refs_follow_aliases() {
    check(
        REFS,
        "
--- a.py
def «x? x»boil(): pass
--- b.py
from a import «x»boil as «x»heat
--- c.py
from b import «x»heat
«x»heat()
--- pot.js
export default function «y? y»pour() {}
--- main.js
import «y»tip from './pot';
«y»tip();",
    );
}

#[test]
fn a_field_that_a_subclass_assigns_is_the_same_field() {
    check(
        REFS,
        "
--- a.py
class Pan:
    def f(self): self.«x? x»size = 1
class Pot(Pan):
    def g(self): self.«x»size = self.«x»size + 1
class Cup:
    size = 3",
    );
}

#[test]
fn shorthand_refers_to_both_field_and_variable() {
    check(
        REFS,
        "
--- a.rs
struct Pot { «x? x»size: u8 }
fn f(«y? y»size: u8) { Pot { «x y»size }; vec![Pot { «x y»size }]; }",
    );
}

#[test]
fn a_hyphenated_name_is_one_name() {
    let fixture = "
--- a.sh
«x? x y~»brew-tea() { :; }
«x~»brew-«y?»tea; brew-tea-slowly # brew-tea";
    check(REFS, &fixture.replace("«y?»", ""));
    check(DEF, &fixture.replace("x? ", ""));
}

#[test]
fn calls() {
    check(
        |resolver, target| resolver.callers(target),
        "
--- a.rb
def «x?»boil; end
def f; «x»boil; «x»boil 1; end
def g(boil); boil; end",
    );
    check(
        |resolver, target| resolver.callees(target),
        "
--- a.go
package a
type Pot struct{}
func (p Pot) «x»Boil() {}
func «x»Make() Pot {}
func «x?»f() { Make().Boil() }",
    );
}

#[test]
fn derived() {
    check(
        DERIVED,
        "
--- A.java
interface «java?»Hot {}
class «java»Pan implements Hot {}
class «java»Pot extends Pan { Hot other = new Hot() «java»{}; }
--- a.rs
trait «rust?»Warm {}
impl Warm for «rust»Cup {}
--- a.go
package a
type «go?»Boiler interface { Boil(); Pour() }
type «go~»Urn struct{}
type Egg struct{}
func (Urn) Boil() {}
func (Urn) Pour() {}
func (Egg) Boil() {}",
    );
}

#[test]
fn overrides() {
    check(
        OVERRIDES,
        "
--- A.java
interface Hot { void «java?»heat(); }
class Pan implements Hot { public void «java»heat() {} void heat(int n) {} }
class Pot { Hot other = new Hot() { public void «java»heat() {} }; }
--- a.rs
trait Warm { fn «rust?»heat(&self); }
impl Warm for Cup { fn «rust»heat(&self) {} }
--- a.go
package a
type Boiler interface { «go?»Boil() }
type Urn struct{}
func (Urn) «go~»Boil() {}",
    );
}
