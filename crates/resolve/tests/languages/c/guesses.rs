//! What is offered for a name that lookup does not find, and what is known to be a library's.

use crate::{DEF, check};

#[test]
fn a_guess_respects_how_the_name_is_used() {
    check(
        DEF,
        "
--- ops.h
struct ops { void (*«pointer~»flush)(void); };
struct stats { int flush; };
--- other.c
static void flush(void) {}
--- flush.c
void «function~»flush(void) {}
--- a.c
#include \"generated.h\"
void f(void) { «function?»flush(); unknown()->«pointer?»flush(); }",
    );
}

#[test]
fn names_of_the_c_library_are_not_answered_with_ours() {
    check(
        DEF,
        "
--- compat/poll.h
struct pollfd { int fd; };
--- compat/close.c
int close(int fd) { return 0; }
--- times.h
struct times { long seconds; };
--- a.c
#include <unistd.h>
#include \"times.h\"
void f(struct pollfd *it, struct usage *usage) { «x?»close(it->«x?»fd + usage->user.«x?»seconds); }",
    );
}

#[test]
fn a_replacement_for_a_library_function_keeps_its_references() {
    check(
        |resolver, target| resolver.refs(target),
        "
--- compat/close.c
int «x? x»close(int fd) { return 0; }
--- a.c
#include <unistd.h>
void f(void) { «x~»close(1); }",
    );
}

#[test]
fn an_include_that_was_not_followed_drops_no_reference() {
    check(
        |resolver, target| resolver.refs(target),
        "
--- pot.h
struct Pot { void «x? x»boil(); };
--- a.cpp
#include <vector>
#include \"generated.h\"
struct Kettle : std::vector<int>, Generated { void f() { «x~»boil(); } };
void g(Kettle kettle, Generated other) { kettle.«x~»boil(); other.«x~»boil(); }",
    );
}

#[test]
fn additions_to_std_are_not_the_library() {
    check(
        DEF,
        "
--- pot.h
struct Pot { bool good(); };
namespace std {
template <> void swap<Pot>(Pot &, Pot &) {}
template <> struct numeric_limits<Pot> { static Pot max(); };
namespace tr1 { int get(int); }
}
struct Input : std::istream {};
--- a.cpp
#include \"pot.h\"
void f(int a, Input input, std::unique_ptr<Pot> pot) {
    std::«x?»swap(a, a);
    use(std::numeric_limits<int>::«x?»max(), pot.«x?»get(), input.«x?»good());
}",
    );
}

#[test]
fn a_class_that_is_only_declared_may_have_any_member() {
    check(
        |resolver, target| resolver.refs(target),
        "
--- pot.h
struct Pot { void «x? x»boil(); };
class Generated;
--- a.cpp
#include \"pot.h\"
void Generated::run() { «x~»boil(); }",
    );
}

#[test]
fn a_default_for_assert_gives_way_to_the_header() {
    check(
        DEF,
        "
--- debug.h
#ifndef assert
#define «own»assert(it) ((void)0)
#endif
--- a.c
#include <assert.h>
#include \"debug.h\"
void f(void) { «x?»assert(1); }
--- b.c
#include <stddef.h>
#include \"debug.h\"
void f(void) { «own?»assert(1); }",
    );
}
