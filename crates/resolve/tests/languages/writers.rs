//! Telling writes from reads.

use symtrail_cancel::Cancel;
use symtrail_lang::WriterRow;
use symtrail_resolve::{MemoryProject, QuestionSettings, ResolveTarget, Resolver, Uses};

use crate::{Question, check};

const WRITERS: Question = |resolver, target| resolver.uses(target, Uses::Writes, None);
const READS: Question = |resolver, target| resolver.uses(target, Uses::Reads, None);

#[test]
fn a_name_stands_for_the_field_and_not_its_getter_and_prose_writes_nothing() {
    let source = "struct Pot { heat: u8 }\nimpl Pot { fn heat(&mut self) -> u8 { self.heat = 1; self.heat } }\n";
    let project = MemoryProject::from_iter(
        [("a.rs", source), ("NEWS", "Set heat = 2.\n")].map(|(a, b)| (a.to_owned(), b.to_owned())),
    );
    let answer = WRITERS(&Resolver::new(&project, Cancel::NEVER), ResolveTarget::Name("Pot::heat"));
    let offsets = Vec::from_iter(answer.occurrences.iter().map(|row| row.offset as usize));
    assert_eq!(offsets, [source.find("heat = 1").unwrap()]);
}

#[test]
fn assignments_updates_and_initializers_write() {
    check(
        WRITERS,
        "
--- a.c
#define BUMP(x) ((x)++)
#define TWICE(x) ((x) + (x))
struct stats { int count; };
struct pot { int id; int «size?»size; int *«next?»next; int «all?»all[4]; struct stats «stats?»stats; };
struct pan { int size; };
struct pot first = { .«size»size = 1 }, second = { 7, «size»8 };
struct pot blank = { 0 };
void use(int *);
int fill(struct pot *pot, struct pan *pan, int n) {
    pot->«size»size = n; pot->«size»size <<= 1; pot->«size»size >>= 1; ++pot->«size»size; (pot->«size»size)--;
    WRITE_ONCE(pot->«size»size, pot->size);
    BUMP(pot->«size»size);
    use(&pot->«size~»size);
    memset(&pot->«stats»stats, 0, 4);
    pot->«stats»stats.count++;
    pot->«all»all[n] = 1; pot->next[n] = 1; *pot->next = 2; *pot->«next»next++ = 3;
    pan->size = n & pot->size;
    return pot->size == n || pot->size >= n || TWICE(pot->size) || pot->all[0];
}
int «total? total»total = 3;
void add(void) { int «own? own»own = total, «later?»later; «total»total += own; «later»later = 1; }
--- a.cpp
struct Kettle { int «heat?»heat; Kettle(int heat) : «heat»heat(heat) {} void warm() { «heat»heat++; } int get() { return heat; } };
",
    );
}

#[test]
fn an_update_reads_too() {
    check(READS, "\n--- a.c\nint «n?»n = 1;\nint f(void) { n = 2; «n»n += 3; g(&«n»n); return «n»n; }");
}

#[test]
fn other_languages_have_writers_too() {
    check(
        WRITERS,
        "
--- a.go
package a
type Pot struct { id int; «go?»size int }
func fill(p *Pot) int { p.«go»size = 1; p.«go»size++; p.«go»size, p.id = 2, 3; use(&p.«go~»size); _ = Pot{«go»size: 1}; _ = Pot{1, «go»2}; return p.size }
--- a.rs
struct Pot { «rust?»size: u32 }
fn fill(p: &mut Pot, size: u32) -> Pot { p.«rust»size += 1; take(&mut p.«rust~»size); see(&p.size); let Pot { size: _ } = p; Pot { «rust»size } }
--- a.py
class Pot:
    def __init__(self): self.«py? py»size = 0
    def fill(self, n):
        self.«py»size += n
        n, self.«py»size = 1, 2
        return self.size == n
--- A.java
class A { int «java? java»size = 1; int fill() { «java»size--; this.«java»size = 2; return size; } }
--- a.ts
class Pot { «ts?»size: number; fill() { this.«ts»size ??= 1; return this.size; } }
",
    );
}

#[test]
fn a_project_can_name_more_macros_that_write() {
    let project =
        MemoryProject::from_iter([("a.c", "int size;\nvoid f(void) { STORE_LE(1, size); STORE_LE(size, 1); }\n")]);
    let writes = |writers| {
        let resolver =
            Resolver::new(&project, Cancel::NEVER).with_settings(QuestionSettings { writers, ..Default::default() });
        Vec::from_iter(WRITERS(&resolver, ResolveTarget::Name("size")).occurrences.iter().map(|row| row.offset))
    };
    assert_eq!(writes(Vec::new()), [0; 0]);
    assert_eq!(writes(vec![WriterRow { pattern: "STORE_*".into(), argument: 2.try_into().unwrap() }]), [37]);
}
