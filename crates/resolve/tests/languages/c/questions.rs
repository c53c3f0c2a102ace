//! The questions other than `def` at a position, and what an answer says beside its list.

use symtrail_cancel::Cancel;
use symtrail_resolve::{Answer, FileId, MemoryProject, Precision, Project, ResolveTarget, Resolver};

use crate::check;

#[test]
fn refs_drop_only_what_names_something_else() {
    check(
        |resolver, target| resolver.refs(target),
        "
--- pot.h
struct Pot { void «x? x»boil(); void boil(int); };
struct Kettle { void boil(); };
--- pot.cpp
#include \"pot.h\"
void Pot::«x»boil() { «x»boil(); boil(1); /* boil */ }
void f(Kettle kettle, int boil) { kettle.boil(); boil++; unknown().«x~»boil(); }
#define HEAT(thing) thing.«x~»boil()
--- a.c
static int «y? y»count;
int f(void) { return «y»count; }
--- other/b.c
int g(void) { return count; }",
    );
}

#[test]
fn refs_of_a_class_include_its_constructors() {
    check(
        |resolver, target| resolver.refs(target),
        "
--- pot.h
class «x? x»Pot { «x»Pot(); };
--- a.cpp
class «x»Pot;
«x»Pot *pot;
namespace other { class Pot; Pot *pot; }",
    );
}

#[test]
fn refs_of_a_macro_keep_the_calls_that_it_may_replace() {
    check(
        |resolver, target| resolver.refs(target),
        "
--- alloc.h
void *alloc(int);
--- traced.h
#define «x? x»alloc(size) traced(size)
--- a.c
#include \"alloc.h\"
#include \"traced.h\"
void *a(void) { return «x»alloc(1); }
--- b.c
#include \"alloc.h\"
void *b(void) { return alloc(1); }",
    );
}

#[test]
fn decls() {
    check(
        |resolver, target| resolver.decls(target),
        "
--- a.h
int «x»brew(int);
int brew(char *);
--- a.cpp
#include \"a.h\"
int «x?»brew(int cups) { return «x?»brew(cups); }",
    );
}

#[test]
fn callers() {
    check(
        |resolver, target| resolver.callers(target),
        "
--- a.cu
template <class T> void «x?»stir(T) {}
void brew() { «x»stir<int>(1); use(&stir); «x»stir<<<1, 1>>>(2); }",
    );
}

#[test]
fn a_factory_calls_the_constructor() {
    check(
        |resolver, target| resolver.callers(target),
        "
--- a.cpp
namespace home { struct Pot { «x?»Pot(int); }; }
auto a = std::make_unique<home::«x~»Pot>(1);
auto b = std::make_shared<const home::«x~»Pot>(2);
auto c = std::make_unique<home::Pot *>();
std::unique_ptr<home::Pot> d(nullptr);",
    );
}

#[test]
fn callees() {
    check(
        |resolver, target| resolver.callees(target),
        "
--- a.cpp
struct Pot { void «x»stir() {} void rest() {} };
void «x?»brew() { Pot pot(1); pot.stir(); pot.stir(); «x~»outside(); }",
    );
}

const FAMILY: &str = "
--- ware.h
struct «derived?»Ware { virtual void «overrides?»wash(int); };
struct «derived»Pot : Ware { void wash(int) override; void wash(char *); };
using Vessel = Pot;
--- a.cpp
#include \"ware.h\"
void Pot::«overrides»wash(int) {}
template <class T> struct «derived»Urn : Vessel { void «overrides»wash(int times) {} };
struct «derived»Samovar : Urn<int> { void wash(int) const; };
namespace other { struct Ware {}; struct Cup : Ware { void wash(int); }; }";

#[test]
fn derived() {
    check(|resolver, target| resolver.derived(target), &FAMILY.replace("«overrides?»", ""));
}

#[test]
fn overrides() {
    check(|resolver, target| resolver.overrides(target), &FAMILY.replace("«derived?»", ""));
}

fn listed(project: &MemoryProject, answer: &Answer) -> Vec<String> {
    let path = |file| String::from_utf8_lossy(&project.path(file)).into_owned();
    answer.occurrences.iter().map(|it| format!("{} {}::{}", path(it.file), it.scope, it.name)).collect()
}

#[test]
fn typed_names() {
    let project = MemoryProject::from_iter([
        ("a/tests/fake.cpp", "void wash() {}"),
        ("ware.h", "namespace home { struct Ware { void wash(); }; struct Pot : Ware {}; enum Heat { Low }; }"),
        ("ware.cpp", "#include \"ware.h\"\nusing namespace home;\nvoid Ware::wash() {}"),
    ]);
    let def = |name| listed(&project, &Resolver::new(&project, Cancel::NEVER).def(ResolveTarget::Name(name)));
    assert_eq!(def("wash"), ["ware.cpp home::Ware::wash", "a/tests/fake.cpp ::wash"]);
    for name in ["Ware::wash", "home::Ware::wash", "Pot::wash"] {
        assert_eq!(def(name), ["ware.cpp home::Ware::wash"]);
    }
    for name in ["home::Low", "Heat::Low"] {
        assert_eq!(def(name), ["ware.h home::Heat::Low"]);
    }
    assert!(def("shop::Ware::wash").is_empty());
    assert_eq!(Resolver::new(&project, Cancel::NEVER).outline(FileId(2))[0].scope, "home::Ware");
}

#[test]
fn a_missing_base_is_named_and_guides_the_guess() {
    let text = "struct Shelf { int size(); };
struct BasicPotInfo { int size(); };
struct Pot : GeneratedPotInfo { int f() { return size(); } };";
    let project = MemoryProject::from_iter([("a.cpp", text)]);
    let target = ResolveTarget::Position { file: FileId(0), offset: text.rfind("size").unwrap() as u32 };
    let answer = Resolver::new(&project, Cancel::NEVER).def(target);
    assert_eq!(listed(&project, &answer), ["a.cpp BasicPotInfo::size", "a.cpp Shelf::size"]);
    assert_eq!(answer.occurrences[0].precision, Precision::Name);
    assert!(answer.notes[0].contains("`GeneratedPotInfo`"));
}

#[test]
fn a_passed_deadline_is_admitted() {
    let project = MemoryProject::from_iter([("a.c", "int cups;")]);
    let answer = Resolver::new(&project, Cancel::when(|| true)).refs(ResolveTarget::Name("cups"));
    assert!(answer.is_cut_short);
}
