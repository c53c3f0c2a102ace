//! The types that macros have, and the names that they declare.

use crate::{DEF, check};

#[test]
fn a_macro_has_the_type_of_its_body() {
    check(
        DEF,
        "
--- pot.h
struct lid { int size; };
struct pot { int «size»size; struct lid lid; };
struct pot *current_pot(void);
#define POT(it) ((struct pot *)(it))
#define AS(type, it) ((type *)(it))
#define to_pot(it) container_of(it, struct pot, lid)
#define ONCE(it) ({ check(it); typeof(it) copy = (it); copy; })
#define the_pot current_pot()
#define find_pot current_pot
#define Vessel struct pot
#define OWN (self)
--- a.c
#include \"pot.h\"
void f(void *any, struct lid *lid, Vessel *self) {
    use(POT(any)->«size?»size, AS(struct pot, any)->«size?»size, to_pot(lid)->«size?»size, ONCE(self)->«size?»size);
    use(the_pot->«size?»size, find_pot()->«size?»size, self->«size?»size, OWN->«size?»size);
}",
    );
}

#[test]
fn a_macro_may_make_a_member_of_its_argument() {
    check(
        DEF,
        "
--- stats.h
namespace home { struct Stats { int «cups»cups; }; struct Other { int cups; }; extern Stats stats; }
#define COUNT(metric) (stats.metric += 1)
#define COUNT_TWICE(metric) COUNT(metric), COUNT(metric)
#define OWNER(link, type, field) ((type *)((char *)(link) - offsetof(type, field)))
--- a.cpp
#include \"stats.h\"
namespace home { void f() { COUNT(«cups?»cups); COUNT_TWICE(«cups?»cups); } void g(int *cups) { OWNER(cups, Stats, «cups?»cups); } }",
    );
}

#[test]
fn names_pasted_by_a_macro_of_the_same_file() {
    check(
        DEF,
        "
--- flags.h
#define FLAG(name) static inline int Is##name(int bits) { return bits; }
FLAG«hot»(Hot)
#define Fields int size; int weight
struct pot { Fields«size»; };
--- a.c
#include \"flags.h\"
int f(struct pot pot) { return «hot?»IsHot(pot.«size?»size); }",
    );
}

#[test]
fn names_declared_by_a_macro_of_another_file() {
    check(
        DEF,
        "
--- define.h
#include \"slab.h\"
#define define_slab(name) implement_slab(name)
#define DECLARE_COUNTER(name) extern int name##_count
#define DEFINE_JOB(name) struct job name = { 0 }
#define HANDLE_FIELDS struct job *job; int flags;
#define BITS(name) unsigned long name[2]
struct job { int «state»state; };
--- slab.h
#define implement_slab(name) struct name { int stride; }; static int name##_at(int i) { return i; }
--- deep.h
#include \"define.h\"
DEFINE_JOB(«deep»deep_job);
--- near.h
#include \"deep.h\"
DECLARE_COUNTER(cup);
struct pipe {
    «fields»HANDLE_FIELDS
    int other;
    BITS(«modes»modes);
};
--- count.c
int «count»cup_count;
--- a.c
#include \"near.h\"
define_slab(«slab»shelf);
void f(struct «slab?»shelf *it, struct pipe *pipe) {
    use(«slab?»shelf_at(«count?»cup_count), «deep?»deep_job.«state?»state);
    use(pipe->«fields?»flags, pipe->job->«state?»state, pipe->«modes?»modes);
}",
    );
}

#[test]
fn the_rows_of_a_table_declare_what_its_includer_makes_of_them() {
    check(
        DEF,
        "
--- teas.def
#ifndef TEA
#define TEA(id, name)
#endif
#ifndef HERBAL
#define HERBAL(id, name) TEA(id, name)
#endif
TEA(1, «green»Green)
HERBAL(2, «mint»Mint)
#undef TEA
#undef HERBAL
--- tea.h
class Tea {
public:
    enum Kind {
#define TEA(id, name) name = id,
#include \"teas.def\"
    };
#define TEA(id, name) bool is##name() const;
#include \"teas.def\"
};
--- a.cpp
#include \"tea.h\"
int f(Tea tea) { return Tea::«mint?»Mint + tea.«green?»isGreen() + tea.«mint?»isMint(); }",
    );
}

#[test]
fn locals_declared_by_a_macro() {
    check(
        DEF,
        "
--- pot.h
struct Pot { int «size»size; };
struct Lid { int size; };
#define IF_SOME(name, value) if (auto name = value)
#define HANDLER_ARGS Pot *served
--- a.cpp
#include \"pot.h\"
void f(Pot *maybe) { IF_SOME(«pot»pot, maybe) { use(«pot?»pot->«size?»size); } }
void g(«served»HANDLER_ARGS) { use(«served?»served->«size?»size); }",
    );
}

#[test]
fn a_call_outside_a_function_declares_no_local() {
    check(DEF, "\n--- ids.h\n#define «x»VENDOR 1\n--- a.c\n#include \"ids.h\"\nDECLARE_FIXUP(«x?»VENDOR, 2);");
}

#[test]
fn namespaces_that_macros_open_or_name() {
    check(
        DEF,
        "
--- config.h
#define LIB_NAMESPACE_BEGIN namespace lib {
#define LIB_NAMESPACE_END }
#define «name»OTHER_NAMESPACE other
--- pot.h
#include \"config.h\"
LIB_NAMESPACE_BEGIN
struct «pot»Pot { int «size»size; };
namespace inner { struct «lid»Lid {}; }
LIB_NAMESPACE_END
--- a.cpp
#include \"pot.h\"
using namespace lib::inner;
namespace «name?»OTHER_NAMESPACE { int f(lib::«pot?»Pot pot, «lid?»Lid lid) { return pot.«size?»size; } }",
    );
}

#[test]
fn macros_that_use_each_other_end() {
    check(
        DEF,
        "
--- a.h
#define A(it) B(it) B(it)
#define B(it) A(it##it) A(it)
#define ping pong
#define pong ping
#if A(1) && ping
#endif
--- a.c
#include \"a.h\"
struct pot { A(size); };
A(lid);
void f(struct pot pot) { use(pot.«x?»missing, A(«x?»missing)->«x?»missing, ping->«x?»missing, «x?»lid_missing); }",
    );
}
