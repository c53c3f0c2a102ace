//! Which of the alternatives for different builds comes first.

use symtrail_cancel::Cancel;
use symtrail_resolve::{MemoryProject, ResolveTarget, Resolver};

use crate::{DEF, check, read_fixture};

/// Checks that `def` at each `«x?»` gives the places marked `«x1»`, `«x2»` and so on, in that order and no others.
#[track_caller]
fn check_order(fixture: &str) {
    let (files, marks) = read_fixture(fixture);
    let project = MemoryProject::from_iter(files.clone());
    for asked in &marks {
        let Some(label) = asked.label.strip_suffix('?') else { continue };
        let target = ResolveTarget::Position { file: asked.file, offset: asked.offset };
        let rows = Resolver::new(&project, Cancel::NEVER).def(target).occurrences;
        let found: Vec<_> = rows.iter().map(|row| (&files[row.file.0 as usize].0, row.offset)).collect();
        let marked = (1..).map_while(|rank| marks.iter().find(|mark| mark.label == format!("{label}{rank}")));
        let expected: Vec<_> = marked.map(|mark| (&files[mark.file.0 as usize].0, mark.offset)).collect();
        assert_eq!(found, expected, "{label}");
    }
}

#[test]
fn the_real_function_comes_before_its_stub() {
    check_order(
        "
--- heat.h
#ifndef CONFIG_HEAT
static inline int «heat2»heat(void) { return 0; }
#else
int heat(void);
#endif
#ifdef CONFIG_DEBUG_LIDS
#define «lid2»close_lid(pot) close_lid_checked(pot, 0)
#else
extern void close_lid(int pot);
#endif
--- heat.c
#include \"heat.h\"
int «heat1»heat(void) { return burn(); }
void «lid1»close_lid(int pot) { shut(pot); }
--- a.c
#include \"heat.h\"
void f(void) { «lid?»close_lid(«heat?»heat()); }",
    );
}

#[test]
fn arms_are_weighed_with_the_macros_that_the_file_sees() {
    check_order(
        "
--- config.h
#define AT_LEAST(major) (__GNUC__ >= major)
#if defined(__x86_64__)
#define HAVE_WIDE
#else
#define HAVE_NARROW
#endif
--- a.c
#include \"config.h\"
#if !AT_LEAST(3)
#define «hint2»HINT 0
#else
#define «hint1»HINT 1
#endif
#ifdef HAVE_NARROW
typedef int «word2»word;
#else
typedef long «word1»word;
#endif
«word?»word a = «hint?»HINT;
void f(void) {
#ifndef _WIN32
    int «local1»handle;
#else
    void *«local2»handle;
#endif
    use(«local?»handle);
}",
    );
}

#[test]
fn members_come_from_the_likeliest_arm_of_a_type() {
    check(
        DEF,
        "
--- pot.h
#ifndef SMALL_BUILD
struct pot { int «size»size; };
#else
struct pot { char size; };
#endif
--- a.c
#include \"pot.h\"
int f(struct pot *pot) { return pot->«size?»size; }",
    );
}

#[test]
fn a_header_in_a_later_arm_does_not_beat_the_first_arm() {
    check_order(
        "
--- lock.h
#ifndef CONFIG_REALTIME
static inline void «x1»lock(int *it) { spin(it); }
#else
#include \"lock_realtime.h\"
#endif
--- lock_realtime.h
static inline void «x2»lock(int *it) { sleep_on(it); }
--- a.c
#include \"lock.h\"
void f(int *it) { «x?»lock(it); }",
    );
}

#[test]
fn a_function_of_one_architecture_does_not_hide_the_macros_of_others() {
    check_order(
        "
--- arch/arm64/include/asm/access.h
static inline int «x3»is_ok(void *at) { return check(at); }
--- arch/x86/include/asm/access.h
#define «x1»is_ok(at) check(at)
--- include/asm-generic/access.h
#define «x2»is_ok(at) generic_check(at)
--- tools/include/asm/access.h
#define is_ok(at) 1
--- fs/a.c
#include <asm/access.h>
int f(void *at) { return «x?»is_ok(at); }",
    );
}

#[test]
fn a_copy_of_a_header_serves_only_the_code_beside_it() {
    check(
        DEF,
        "
--- include/lib/pot.h
struct pot { int «main»size; };
--- tools/include/lib/pot.h
struct pot { int «copy»size; };
--- net/a.c
#include <lib/pot.h>
int f(struct pot *pot) { return pot->«main?»size; }
--- tools/probe/a.c
#include <lib/pot.h>
int f(struct pot *pot) { return pot->«copy?»size; }",
    );
}

#[test]
fn of_several_definitions_the_one_for_this_program_comes_first() {
    check_order(
        "
--- include/clock.h
int tick(void);
--- boot/clock.c
int «x2»tick(void) { return early(); }
--- lib/clock_win32.c
#include <clock.h>
int «x3»tick(void) { return Tick(); }
--- lib/timer.c
#include <clock.h>
int «x1»tick(void) { return now(); }
--- a.c
#include <clock.h>
int f(void) { return «x?»tick(); }",
    );
}

#[test]
fn a_macro_that_its_header_undefines_is_gone() {
    check(
        DEF,
        "
--- types.h
typedef unsigned «x»word;
--- chip.h
#define word int
struct chip { word id; };
#undef word
--- a.c
#include \"types.h\"
#include \"chip.h\"
«x?»word a;",
    );
}

#[test]
fn the_later_of_two_headers_redefines_a_macro() {
    check_order(
        "
--- first.h
#define «x2»LIMIT 1
--- second.h
#define «x1»LIMIT 1
--- a.c
#include \"first.h\"
#include \"second.h\"
int a = «x?»LIMIT;",
    );
}

#[test]
fn an_overload_for_another_build_comes_last() {
    check_order(
        "
--- a.cpp
#ifdef NO_TEMPLATES
int «x2»trim(int text) { return cut(text); }
#else
template <class T> int «x1»trim(T text) { return cut(text); }
#endif
int a = «x?»trim(1);",
    );
}

#[test]
fn a_typedef_comes_before_the_tag_of_its_name() {
    check_order(
        "
--- heat.h
typedef enum «x2»Heat { Low } «x1 c1»Heat;
--- a.cpp
#include \"heat.h\"
«x?»Heat heat;
--- a.c
#include \"heat.h\"
int size = sizeof(«c?»Heat);",
    );
}

#[test]
fn the_top_makefile_may_say_what_kind_of_program_this_is() {
    check_order(
        "
--- Makefile
CFLAGS := -D__FIRMWARE__
--- a.c
#ifndef __FIRMWARE__
typedef int «x2»word;
#else
typedef long «x1»word;
#endif
«x?»word a;",
    );
}
