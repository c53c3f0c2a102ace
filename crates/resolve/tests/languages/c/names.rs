//! Scopes, includes and macros.

use crate::{DEF, check};

#[test]
fn locals_and_parameters() {
    check(
        DEF,
        "
--- a.cpp
int «global»n;
void f(int «parameter»n, List<int> «list»all) {
    «parameter?»n++;
    for (int «loop»n : «list?»all) use(«loop?»n);
    if (auto *«condition»n = get()) use(«condition?»n); else use(«condition?»n);
    { long a = 1, *«block»n; use(«block?»n, ::«global?»n); }
    use([«capture»m = «parameter?»n](int «lambda»n) -> int { return «lambda?»n + «capture?»m; });
    auto [«part»key, value] = pair();
    try {} catch (const Error &«caught»n) { use(«caught?»n, «part?»key); }
    TRACE(int «traced»t = 0; use(«traced?»t));
    use(a < «parameter?»n, b > «parameter?»n, a * «parameter?»n);
    goto «label?»n;
«label»n:;
}",
    );
}

#[test]
fn parameters_of_unusual_functions() {
    check(
        DEF,
        "
--- a.c
struct pot { int «field»size; };
int old(p) struct pot *«old»p; { return «old?»p->«field?»size; }
SYSCALL_DEFINE2(brew, int, cups, struct pot *, «made»p) { return «made?»p->«field?»size; }
#define TWICE(«macro»p) (#p, «macro?»p + p)
void f(void) { DEFINE_WAIT(«wait»w); use(&«wait?»w); }
--- a.m
@implementation Pot
- (void)pour:(int)«cups»cups { use(«cups?»cups); [self «pour?»drain]; }
- (void)«pour~»drain {}
@end",
    );
}

#[test]
fn types_defined_in_a_function() {
    check(
        DEF,
        "
--- a.cpp
void f() {
    struct «type»Row { int «field»size; int «method»twice(int «by»by) { return «field?»size * «by?»by; } };
    enum { «low»Low };
    using «alias»Ref = «type?»Row *;
    «alias?»Ref row;
    row->«method?»twice(«low?»Low + row->«field?»size);
}",
    );
}

#[test]
fn members_and_bases() {
    check(
        DEF,
        "
--- pot.h
struct Ware { void «wash»wash(); int «weight»weight; void «whole»fill(); };
struct «pot»Pot : Ware {
    Pot(int «parameter»size) : «size?»size(«parameter?»size) { «later?»later(); }
    void «later»later() {}
    using Ware::fill;
    void «part»fill(int);
    void boil();
    union { int «size»size; };
    enum Heat { «low»Low };
};
--- pot.cpp
#include \"pot.h\"
int weight;
void «pot?»Pot::boil() { «wash?»wash(); this->«weight?»weight = «weight?»weight + «low?»Low; «whole?»fill(); «part?»fill(Heat::«low?»Low); }",
    );
}

#[test]
fn namespaces_and_using() {
    check(
        DEF,
        "
--- home.h
namespace home { inline namespace v1 { struct «pot»Pot {}; } namespace «shed»shed { int «tools»tools; } void «tidy»tidy(Pot); }
namespace shop { struct «other»Pot {}; using home::shed::tools; }
--- a.cpp
#include \"home.h\"
namespace «alias»out = home::«shed?»shed;
int a = «alias?»out::«tools?»tools + shop::«tools?»tools;
void f(home::«pot?»Pot pot) { «tidy?»tidy(pot); using namespace shop; «other?»Pot other; }
using namespace home;
«pot?»Pot kept;",
    );
}

#[test]
fn a_declaration_leads_to_its_definitions() {
    check(
        DEF,
        "
--- pot.h
namespace home { class Lid; typedef int Count; struct Pot { void fill(int = 1); void fill(Lid *); void stir(Count); static int made; }; }
--- lid.h
namespace home { class «lid»Lid {}; }
--- pot.cpp
#include \"pot.h\"
using namespace home;
#if FAST
void Pot::«fill»fill(const int litres) {}
#else
void Pot::«fill»fill(int litres) {}
#endif
void Pot::fill(home::Lid *) {}
void Pot::«stir»stir(int) {}
int Pot::«made»made;
--- a.cpp
#include \"pot.h\"
void f(home::Pot pot, home::«lid?»Lid *) { pot.«fill?»fill(); pot.«stir?»stir(pot.«made?»made); }",
    );
}

#[test]
fn statics_and_includes_break_ties() {
    check(
        DEF,
        "
--- one/include/limits/pot.h
«header»#define «max»MAX 1
struct «tag»pot { int size; };
int «function»pot(void);
--- two/include/limits/pot.h
#define MAX 2
struct pot { int size; };
--- one/all.h
#include <limits/«header?»pot.h>
--- one/a.c
#include \"all.h\"
static int «own»helper(void) { return «max?»MAX + «function?»pot() + sizeof(struct «tag?»pot); }
int f(void) { return «own?»helper() + «hidden?»unseen(); }
--- one/b.c
static int helper(void) { return 0; }
int «hidden~»unseen(void) { return 0; }",
    );
}

#[test]
fn each_architecture_is_a_candidate_until_the_file_belongs_to_one() {
    check(
        DEF,
        "
--- arch/arm/include/asm/page.h
#define «any~»PAGE 1
--- arch/x86/include/asm/page.h
#include <asm/deeper.h>
--- arch/x86/include/asm/deeper.h
#define «any~ x86»PAGE 2
--- include/mm.h
#include <asm/page.h>
--- mm/a.c
#include <mm.h>
int a = «any?»PAGE;
--- arch/x86/b.c
#include <mm.h>
int b = «x86?»PAGE;",
    );
}

#[test]
fn a_macro_may_be_the_other_arm_of_a_function() {
    check(
        DEF,
        "
--- a.h
#ifdef «flag?»CHECKED
static inline void «check»check(int x) {}
#else
#define «check»check(x)
#endif
--- a.c
#define «flag~ own»CHECKED
#include \"a.h\"
#if «own?»CHECKED
#endif
void f(void) { «check?»check(1); }",
    );
}

#[test]
fn names_that_macros_declare() {
    check(
        DEF,
        "
--- teas.def
TEA(1, «green»green)
TEA(2, black)
--- tea.h
namespace menu { enum Tea {
#define TEA(id, name) TEA_##name = id,
#include \"teas.def\"
}; }
#define ACCESSORS(T) public: T *first() const;
struct Leaf { int «size»size; };
struct Box { void first(); };
struct Tin : Box { ACCESSORS«first»(Leaf); };
--- a.cpp
#include \"tea.h\"
int f(Tin tin) { return menu::«green?»TEA_green + tin.«first?»first()->«size?»size; }",
    );
}

#[test]
fn a_global_overload_may_lie_in_a_further_header() {
    check(
        DEF,
        "
--- far.hpp
int «far»stir(int);
--- near.hpp
#include \"far.hpp\"
int stir(const char *);
--- a.cpp
#include \"near.hpp\"
int use() { return «far?»stir(1); }
",
    );
}

#[test]
fn a_struct_may_be_defined_out_of_sight_of_its_header() {
    check(
        DEF,
        "
--- shop.h
struct till;
struct shop { struct stock *stock; };
--- inner/till.h
struct «till»till { int cash; };
--- other.c
struct stock { long count; };
--- a.c
#include \"shop.h\"
struct stock { int «count»count; };
int f(struct shop *shop, struct «till?»till *till) { return shop->stock->«count?»count; }",
    );
}

#[test]
fn a_namespace_may_be_opened_again_after_its_use() {
    check(
        DEF,
        "
--- a.h
#include \"b.h\"
namespace home { shed::«x?»Rake rake; namespace shed {} }
--- b.h
namespace home { namespace shed { struct «x»Rake {}; } }",
    );
}

#[test]
fn a_result_type_is_not_looked_up_in_the_class() {
    check(
        DEF,
        "
--- a.cpp
struct Pot { struct «inner»Lid {}; Lid lift(Lid); };
using «outer»Lid = Pot::Lid;
«outer?»Lid Pot::lift(«inner?»Lid lid) { return lid; }",
    );
}

#[test]
fn a_named_object_does_not_take_the_overload_for_temporaries() {
    check(
        DEF,
        "\n--- a.cpp\nstruct Pot { int «x»lid() const &; int lid() &&; };\nint f(Pot pot) { return pot.«x?»lid(); }",
    );
}

#[test]
fn a_local_class_inherits_members() {
    check(
        DEF,
        "\n--- a.cpp\nstruct Pot { int «x»size; };\nvoid f() { struct Urn : public Pot {}; Urn urn; urn.«x?»size; }",
    );
}
