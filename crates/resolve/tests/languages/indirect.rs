//! Calls through fields, variables and methods that are overridden.

use symtrail_cancel::Cancel;
use symtrail_resolve::{Answer, MemoryProject, ResolveTarget, Resolver};

use crate::{OVERRIDES, Question, check, read_fixture};

const CALLERS: Question = |resolver, target| resolver.indirect_callers(target);
const CALLEES: Question = |resolver, target| resolver.indirect_callees(target);

fn ask(question: Question, name: &str, fixture: &str) -> Answer {
    let project = MemoryProject::from_iter(read_fixture(fixture).0);
    question(&Resolver::new(&project, Cancel::NEVER), ResolveTarget::Name(name))
}

const TABLES: &str = "
--- ops.h
typedef int (*lid_fn)(void);
struct ops { const char *name; int (*«boil_ops?»boil)(int); lid_fn «lid_ops?»lid; };
struct other { int (*boil)(int); };
struct pot { struct ops *ops; struct ops own; };
#define MAYBE(f) ((f) ? (f) : 0)
#define SET_BOIL(o, f) do { (o)->boil = (f); } while (0)
#define CALL(f, ...) f(__VA_ARGS__)
--- drivers.c
#include \"ops.h\"
static int «designated? boil_ops cook»designated(int n) { return n; }
static int «positional? boil_ops cook»positional(int n) { return n; }
static int «assigned? boil_ops cook»assigned(int n) { return n; }
static int «in_array? boil_ops cook»in_array(int n) { return n; }
static int «nested? boil_ops cook»nested(int n) { return n; }
static int «chosen? boil_ops cook»chosen(int n) { return n; }
static int «by_macro? boil_ops cook»by_macro(int n) { return n; }
static int «elsewhere?»elsewhere(int n) { return n; }
static int «lifted? lid_ops»lifted(void) { return 0; }
static int is_hot(void) { return 0; }
static const struct ops first = { .name = \"a\", .boil = designated };
static const struct ops second = { \"b\", &positional, lifted };
static struct ops many[] = { { \"c\", in_array }, [3] = { .boil = MAYBE(chosen) } };
static struct pot outer = { 0, { \"d\", nested } };
static struct other unrelated = { .boil = elsewhere };
void set_up(struct ops *ops) {
    ops->boil = is_hot ? (int (*)(int))assigned : 0;
    SET_BOIL(ops, by_macro);
}
--- core.c
#include \"ops.h\"
int «cook?»cook(struct pot *pot) {
    int (*saved)(int) = pot->ops->boil;
    if (pot->ops->boil)
        pot->ops->«designated positional assigned in_array nested chosen by_macro»boil(1);
    (*pot->own.«designated positional assigned in_array nested chosen by_macro»boil)(2);
    CALL(pot->ops->«designated positional assigned in_array nested chosen by_macro»boil, 3);
    return «designated positional assigned in_array nested chosen by_macro»saved(4);
}
int rest(struct ops *ops, struct other *other) { return ops->«lifted»lid() + other->«elsewhere»boil(1); }
";

/// The fixture with only the questions whose labels are among `asked`.
fn asking(fixture: &str, asked: &str) -> String {
    let is_asked = |label: &&str| label.strip_suffix('?').is_none_or(|it| asked.split(' ').any(|own| own == it));
    let pieces = fixture.split(['«', '»']).enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_owned(),
        _ => format!("«{}»", Vec::from_iter(piece.split(' ').filter(is_asked)).join(" ")),
    });
    pieces.collect()
}

#[test]
fn a_macro_may_name_the_field_or_the_way_to_it() {
    let fixture = "
--- a.c
struct ops { int (*boil)(void); };
struct other { int (*boil)(void); };
struct pot { struct { struct ops *ops; struct other *other; } common; };
#define pot_ops common.ops
#define pot_other common.other
#define CALL_OP(pot, op) ((pot)->pot_ops->op ? (pot)->pot_ops->op() : 0)
#define HAS_OP(pot, op) ((pot)->pot_ops->op != 0)
static int «a?»simmer(void) { return 1; }
struct ops ops = { .boil = simmer };
int cook(struct pot *pot) { return pot->pot_ops->«a»boil() + pot->pot_other->boil(); }
int stew(struct pot *pot) { return HAS_OP(pot, boil) + CALL_OP(pot, «a»boil); }
";
    check(CALLERS, fixture);
}

#[test]
fn a_method_that_takes_or_gives_a_function_satisfies_its_interface() {
    let fixture = "
--- go.mod
module m
--- a.go
package a
type Lister interface { List(each func(string) error) func() }
type Pot struct{}
func (Pot) «a?»List(each func(string) error) func() { return nil }
func all(it Lister) { it.«a»List(nil) }
";
    check(CALLERS, fixture);
}

#[test]
fn a_function_in_a_field_is_called_through_it() {
    check(CALLERS, &asking(TABLES, "designated positional assigned in_array nested chosen by_macro elsewhere lifted"));
    let rows = ask(CALLERS, "designated", TABLES).occurrences;
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.via.as_deref())), [Some("ops::boil"); 4]);
    assert!(ask(CALLERS, "is_hot", TABLES).occurrences.is_empty());
}

#[test]
fn a_field_lists_the_functions_that_are_stored_in_it() {
    check(OVERRIDES, &asking(TABLES, "boil_ops lid_ops"));
    let callees = ask(CALLEES, "cook", TABLES).occurrences;
    let mut names =
        Vec::from_iter(callees.iter().filter(|row| row.via.as_deref() == Some("ops::boil")).map(|row| &*row.name));
    names.sort_unstable();
    assert_eq!(names, ["assigned", "by_macro", "chosen", "designated", "in_array", "nested", "positional"]);
    assert_eq!(callees.len(), names.len());
}

#[test]
fn an_array_or_a_variable_holds_functions_too() {
    let fixture = "
--- a.c
static void «one? table»one(void) {}
static void «two? table»two(void) {}
static void «three?»three(void) {}
static void (*const «table?»table[])(void) = { one, [4] = two };
void (*hook)(void) = three;
void run(int n) { «one two»table[n](); «three»hook(); }
";
    check(CALLERS, &asking(fixture, "one two three"));
    check(OVERRIDES, &asking(fixture, "table"));
}

#[test]
fn copies_between_fields_end_even_in_a_circle() {
    let fixture = "
--- a.c
struct a { void (*«held?»run)(void); };
struct b { void (*go)(void); };
static void «work? held»work(void) {}
void link(struct a *a, struct b *b) { a->run = work; b->go = a->run; a->run = b->go; }
void start(struct b *b) { b->«work»go(); }
";
    check(CALLERS, &asking(fixture, "work"));
    check(OVERRIDES, &asking(fixture, "held"));
}

#[test]
fn a_function_that_is_only_passed_on_says_so() {
    let fixture = "
--- a.c
struct hook { void (*run)(void); void *data; };
void enrol(void (*given)(void), struct hook *hook) { hook->run = given; }
static void handler(void) {}
static void compared(void) {}
int start(void (*other)(void)) {
    enrol(handler, 0);
    return other == compared;
}
";
    let answer = ask(CALLERS, "handler", fixture);
    assert!(answer.occurrences.is_empty());
    assert!(answer.notes[0].starts_with("The address of `handler` is passed on at a.c:6."), "{:?}", answer.notes);
    assert_eq!(ask(CALLERS, "compared", fixture), Answer::default());
    assert_eq!(
        ask(OVERRIDES, "hook::run", fixture).notes,
        ["`hook::run` is also given values that could not be followed, at a.c:2."]
    );
}

#[test]
fn a_virtual_call_reaches_the_overrides_that_its_object_can_have() {
    let fixture = "
--- a.cpp
struct Pot { virtual void boil(); void stir(); };
struct Kettle : Pot { void boil() override; void stir(); };
struct Pan : Pot { void fry() { boil(); } };
struct Wok : Pan { void «wok?»boil() override {} };
void Kettle::«kettle? cook»boil() { Pot::boil(); }
void Kettle::«stir?»stir() {}
void «cook?»cook(Pot *pot) { pot->«kettle wok»boil(); pot->stir(); }
void «fry?»fry(Pan &pan) { pan.«wok»boil(); }
";
    let with_own_call = fixture.replace("fry() { boil", "fry() { «wok»boil");
    check(CALLERS, &asking(&with_own_call, "kettle wok stir"));
    check(CALLEES, &asking(&fixture.replace("«wok?»", "«cook fry»"), "cook fry"));
    assert_eq!(ask(CALLERS, "Kettle::boil", fixture).occurrences[0].via.as_deref(), Some("Pot::boil"));
}

#[test]
fn interfaces_and_traits_lead_to_their_implementations() {
    let go = "
--- go.mod
module kitchen
--- a.go
package kitchen
type Boiler interface { Boil(n int) }
type Fryer interface { Boil(n int); Fry() }
type Pot struct{}
func (Pot) «go?»Boil(n int) {}
type Step struct { name string; run func() }
func «named?»named() {}
func «listed?»listed() {}
var steps = []Step{{name: \"a\", run: named}, {\"b\", listed}}
func cook(b Boiler, f Fryer) { b.«go»Boil(1); f.Boil(2); steps[0].«named listed»run() }
--- Pot.java
interface Boiler { void boil(); }
class Base implements Boiler { public void boil() {} }
class Pot extends Base { public void «java?»boil() { super.boil(); } }
class Cook { void cook(Boiler boiler, Base base) { boiler.«java»boil(); base.«java»boil(); } }
--- lib.rs
trait Boil { fn boil(&self); }
struct Pot { hook: fn() }
impl Boil for Pot { fn «rust?»boil(&self) { (self.«hooked»hook)() } }
fn «hooked?»hooked() {}
fn cook<T: Boil>(any: &dyn Boil, some: T) -> Pot { any.«rust»boil(); some.«rust»boil(); Pot { hook: hooked } }
--- a.py
def «callback?»callback(): pass
class Pot:
    def __init__(self): self.done = callback
    def boil(self): self.«callback»done()
    def cook(self): self.«python»boil()
class Kettle(Pot):
    def «python?»boil(self):
        super().boil()
        Pot.boil(self)
--- a.ts
interface Boiler { boil(): void; whistle: () => void }
class Pot implements Boiler { «ts?»boil() {} whistle = () => {} }
function «loud?»loud() {}
const kettle: Boiler = { boil() {}, whistle: loud };
function cook(boiler: Boiler) { boiler.«ts»boil(); boiler.«loud»whistle(); }
--- Pot.cs
interface IBoiler { void Boil(); }
class Pot : IBoiler { public void «cs?»Boil() {} }
class Cook { void Run(IBoiler boiler) { boiler.«cs»Boil(); } }
--- Pot.kt
interface Heater { fun heat() }
class Hob : Heater { override fun «kotlin?»heat() {} }
fun cook(heater: Heater) { heater.«kotlin»heat() }
";
    check(CALLERS, go);
    assert_eq!(ask(CALLERS, "Pot.Boil", go).occurrences.len(), 2);
}
