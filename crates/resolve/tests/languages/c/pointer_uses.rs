//! Uses in C that are settled from the text alone, and the look-alikes that must not be.

use crate::{REFS, check};

const HEADER: &str = "
--- pot.h
struct pot { int «x? x»lid; };
struct cup { int lid; struct pot *pot; };
#define MEMBER(object, name) (object)->name
";

#[test]
fn a_pointer_means_what_its_own_declaration_says() {
    let source = "--- a.c
#include \"pot.h\"
int one(struct pot *it) { return it->«x»lid + it->«x»lid; }
int other(struct cup *it) { return it->lid + it->pot->«x»lid; }
int again(struct cup *cup, struct pot *it) { return cup->pot->«x»lid + it->«x»lid + cup->lid; }
int inner(struct cup *it) { { struct pot *it = 0; it->«x»lid = 1; } return it->lid; }
typedef struct pot *pot_t;
int hidden(struct cup *it) { for (pot_t it = 0;;) it->«x»lid = 1; }
struct pot *global;
int later(void) { { struct cup *global; } return global->«x»lid; }
int spaced(struct cup *pot, struct cup *it) { return it-> /* the */ pot->«x»lid + it->
    pot->«x»lid; }";
    check(REFS, &format!("{HEADER}{source}"));
}

#[test]
fn a_variable_does_not_hide_a_member_that_is_named_alone() {
    let source = "--- a.c
#include \"pot.h\"
int f(struct cup *lid, struct pot *pot) {
    struct pot made = { .«x»lid = 1 };
    g(pot, lid);
    return offsetof(struct pot, «x»lid) + MEMBER(pot, «x~»lid) + (lid != 0);
}";
    check(REFS, &format!("{HEADER}{source}"));
}

#[test]
fn a_use_through_a_tag_that_a_macro_renames_is_kept() {
    let source = "--- a.c\n#include \"pot.h\"\n#define jug pot\nint f(struct jug *it) { return it->«x~»lid; }";
    check(REFS, &format!("{HEADER}{source}"));
}
