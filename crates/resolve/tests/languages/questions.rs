//! The questions other than `def`.

use symtrail_cancel::Cancel;
use symtrail_resolve::{Enough, FileId, MemoryProject, QuestionSettings, ResolveTarget, Resolver, Uses};

use crate::{DEF, DERIVED, OVERRIDES, REFS, check};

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
fn derived_through_imports_that_rename() {
    check(
        DERIVED,
        "
--- pots.py
class «py?»Pot: pass
--- pans.py
class Pot: pass
--- kitchen.py
from pots import Pot as Vessel
from pans import Pot as Flat
class «py»Urn(Vessel): pass
class Wok(Flat): pass
--- shop.py
from kitchen import Vessel as Pot, Urn as Big
class «py»Jug(Pot): pass
class «py»Vat(Big): pass
--- circle.py
from elsewhere import Pot as Lid, Lid as Pot
--- stove.ts
export default class «ts?»Stove {}
--- gas.ts
import Heater from './stove';
export default class «ts»Gas extends Heater {}
--- camp.ts
import Burner from './gas';
class «ts»Camp extends Burner {}
--- src/lib.rs
mod warm { pub trait «rust?»Warm {} }
use warm::Warm as Hot;
struct Cup;
impl Hot for «rust»Cup {}",
    );
}

#[test]
fn an_alias_does_not_count_as_a_generation() {
    let project = MemoryProject::from_iter([
        ("a.py", "class A: pass\nclass B(A): pass\n"),
        ("b.py", "from a import A as X, B\nclass C(B, X): pass\nclass D(C): pass\nclass E(D): pass\n"),
    ]);
    let settings = QuestionSettings { depth: Some(2), ..Default::default() };
    let resolver = Resolver::new(&project, Cancel::NEVER).with_settings(settings);
    let found = resolver.derived(ResolveTarget::Name("A")).occurrences;
    assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.name)), ["B", "C", "D"]);
}

#[test]
fn a_default_export_is_followed_through_imports_that_do_not_name_its_module() {
    let modules = "
--- stove/Stove.ts
export default class «it?»«refs»Stove {}
--- stove/index.ts
export { default } from './Stove';
--- stove/gas.ts
import «refs»A from '.';
class «derived»Gas extends «refs»A {}
--- stove/deep/camp.ts
import «refs»B from '..';
class «derived»Camp extends «refs»B {}
--- stove/deep/other.ts
import C from '.';
class Lamp extends C {}
--- stove/deep/index.ts
export default class {}
--- oven.ts
import «refs»D from './stove';
class «derived»Oven extends «refs»D {}";
    check(DERIVED, &modules.replace("«refs»", "").replace("«derived»", "«it»"));
    check(REFS, &modules.replace("«derived»", "").replace("«refs»", "«it»"));
}

#[test]
fn a_default_export_is_followed_through_its_package_and_through_a_wrapper() {
    check(
        REFS,
        r#"
--- packages/boil/package.json
{"name": "boil", "main": "src/main.ts"}
--- packages/boil/src/main.ts
export default function «boil?»«boil»boil() {}
--- app/cook.ts
import «boil»heat from 'boil';
«boil»heat();
--- app/Kettle.ts
export default class «kettle?»«kettle»Kettle {}
--- app/wrapped.ts
import «kettle»Kettle from './Kettle';
export default «kettle»Kettle;
--- app/tea.ts
import «kettle»Pot from './wrapped';
new «kettle»Pot('Kettle');"#,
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

#[test]
fn named_arguments_refer_to_a_parameter_from_any_file() {
    check(
        REFS,
        "
--- a.py
def boil(«py? py»heat=1): return «py»heat
def fry(**rest): pass
--- b.py
from a import boil as cook, fry
def f(thing, heat=2): cook(«py? py»heat=heat); fry(heat=1); thing.boil(«py~»heat=1)
--- a.kt
fun boil(«kt? kt»heat: Int) {}
--- b.kt
fun f() { val heat = 1; boil(«kt»heat = heat) }
--- A.cs
class A { public static void Boil(int «cs? cs»heat) {} }
--- B.cs
class B { void F() { A.Boil(«cs»heat: 1); } }
--- a.php
<?php function boil($«php? php»heat) {}
--- b.php
<?php boil(«php»heat: 1);
--- a.rb
class Pot; def self.boil(«rb? rb»heat:); end; end
--- b.rb
Pot.boil(«rb»heat: 1)",
    );
}

#[test]
fn format_strings_capture_names() {
    check(
        REFS,
        r#"
--- a.rs
struct Pot { «field? field»size: u8 }
fn f(«x? x»size: usize) {
    println!("{«x? x»size} {{size}} size Pot {«x»size:?} {:.«x»size$}", g("{size}"));
}"#,
    );
}

#[test]
fn a_path_from_outside_may_reach_an_implementation() {
    check(
        REFS,
        "
--- a.rs
struct Pot;
impl From<Pot> for String { fn «x? x»from(pot: Pot) -> String {} }
impl From<u8> for Pot { fn «y? y»from(size: u8) -> Pot {} }
fn f(pot: Pot) { String::«x~»from(pot); Pot::«y»from(1); From::«x~ y~»from(1); }",
    );
}

#[test]
fn declaring_an_object_calls_its_constructor() {
    check(
        |resolver, target| resolver.callers(target),
        "
--- a.cpp
struct Pot { «x?»Pot(int = 0); };
«x~»Pot shared(1);
Pot make(Pot from, Pot *other) {
    «x~»Pot a(1); «x~»Pot b{1}; «x~»Pot c; Pot *d; Pot &e = a; Pot f = make(«x~»Pot{1}, new «x~»Pot);
}",
    );
}

#[test]
fn callers_of_a_typed_name_follow_aliases() {
    let user = "from m import helper as h\nh()\n";
    let project = MemoryProject::from_iter([("m.py", "def helper(): pass\n"), ("use.py", user)]);
    let callers = Resolver::new(&project, Cancel::NEVER).callers(ResolveTarget::Name("helper")).occurrences;
    assert_eq!(callers.iter().map(|it| it.offset as usize).collect::<Vec<_>>(), [user.find("h()").unwrap()]);
}

#[test]
fn a_typed_name_may_be_qualified_by_its_module() {
    let project = MemoryProject::from_iter([
        ("my-pot/src/lib.rs", "mod m; fn mk() {}"),
        ("my-pot/src/m.rs", "fn mk() {} struct S; impl S { fn mk() {} }"),
        ("my-pot/src/n/m/mod.rs", "fn mk() {}"),
        ("pk/m.py", "def helper(): pass"),
        ("pk/__init__.py", "def helper(): pass"),
    ]);
    for (name, files) in [
        ("m::mk", &[1, 2][..]),
        ("crate::m::mk", &[1]),
        ("crate::mk", &[0]),
        ("my_pot::n::m::mk", &[2]),
        ("m::S::mk", &[1]),
        ("n::mk", &[]),
        ("pk.m.helper", &[3]),
        ("pk.helper", &[4]),
        ("other.m.helper", &[]),
    ] {
        let found = Resolver::new(&project, Cancel::NEVER).def(ResolveTarget::Name(name)).occurrences;
        assert_eq!(found.iter().map(|it| it.file.0).collect::<Vec<_>>(), files, "{name}");
    }
}

#[test]
fn a_list_of_calls_that_is_due_at_once_still_has_a_row() {
    let namesakes = (0..300).map(|number| (format!("a{number}.c"), "void f(int boil) {}".to_owned()));
    let calling =
        (0..300).map(|number| (format!("z{number}.c"), "#include \"pot.h\"\nvoid g() { boil(); }".to_owned()));
    let header = ("pot.h".to_owned(), "void boil();".to_owned());
    let project = MemoryProject::from_iter([header].into_iter().chain(namesakes).chain(calling));
    let target = ResolveTarget::Position { file: FileId(0), offset: 5 };
    let enough = Enough { rows: 200, by: Some(std::time::Instant::now()) };
    let answer = Resolver::new(&project, Cancel::NEVER).uses(target, Uses::Calls, Some(enough));
    assert!(answer.has_more && !answer.occurrences.is_empty());
}
