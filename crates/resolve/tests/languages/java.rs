use crate::{CALLERS, DEF, OVERRIDES, check};

#[test]
fn overloads_are_tried_plain_then_boxed_then_variadic() {
    check(
        DEF,
        r#"
--- A.java
import java.util.*;
import org.library.Parser;
class Pan {} class Pot extends Pan {}
class A {
    void «long»f(long n) {} void «integer»f(Integer n) {} void «object»f(Object o) {} void «rest»f(int... all) {}
    void «pan»g(Pan p) {} void «pot»g(Pot p) {} void «text»g(String s) {} void «parser»g(Parser p) {}
    void «list»k(Collection<Pan> all) {} void k(Pan pan) {}
    void h(Pot pot, Pan pan, Parser parser, Integer boxed) {
        «long?»f(1); «integer?»f(boxed); «object?»f(1.5); «rest?»f(1, 2); «rest?»f(new int[0]);
        «pot?»g(pot); «pan?»g(pan); «pan?»g((Pan) pot); «text?»g("a" + 1); «parser?»g(parser); «list?»k(new ArrayList<>());
    }
}"#,
    );
}

#[test]
fn an_argument_of_unknown_type_leaves_the_overloads_in_doubt() {
    check(DEF, "\n--- A.java\nclass A { void «f~»f(int n) {} void «f~»f(A a) {} void g() { «f?»f(Missed.x); } }");
}

#[test]
fn lambdas_get_their_parameters_from_the_call() {
    check(
        DEF,
        "
--- A.java
import java.util.*;
class Lid { int «lid»size() { return 0; } }
record Pot(Lid «component»lid, int «pot»size) {}
interface Visitor<T> { void visit(T it); }
class A {
    <T> void walk(T root, Visitor<T> visitor) {}
    void f(List<Pot> pots, Map<String, Lid> lids) {
        pots.stream().filter(it -> it.«pot?»size() > 0).map(Pot::«component?»lid).forEach(it -> it.«lid?»size());
        for (var entry : lids.entrySet()) entry.getValue().«lid?»size();
        walk(new Lid(), it -> it.«lid?»size());
        pots.«outside?»size();
    }
}",
    );
}

#[test]
fn imports_annotations_and_labels() {
    check(
        DEF,
        "
--- a/Pot.java
package a;
public class «pot»Pot {
    public enum «heat»Heat { «low»LOW }
    public @interface Lid { int «size»size(); }
}
--- b/B.java
package b;
import a.«pot?»Pot.«heat?»Heat;
class B {
    int LOW;
    @a.Pot.Lid(«size?»size = 1) void f(Heat heat) { switch (heat) { case «low?»LOW: if (true) break; else return; } }
}",
    );
}

#[test]
fn of_equally_near_copies_the_shallowest_is_meant() {
    check(
        DEF,
        "
--- android/main/a/Pot.java
package a; class «android»Pot {}
--- android/tests/a/T.java
package a; class T { «android?»Pot pot; }
--- main/a/Pot.java
package a; class «plain»Pot {}
--- tests/a/T.java
package a; class T { «plain?»Pot pot; }",
    );
}

#[test]
fn an_inner_class_is_made_through_its_outer_object() {
    check(
        DEF,
        "\n--- A.java\nclass A { class In { void «x»deep() {} } void deep() {} void f(A a) { a.new In().«x?»deep(); } }",
    );
}

#[test]
fn this_and_super_call_a_constructor() {
    check(
        CALLERS,
        "
--- Pot.java
class Pot { «x?»Pot(int size) {} Pot() { «x»this(1); } }
class Kettle extends Pot { Kettle() { «x»super(2); } Kettle(int size) { super(); } }",
    );
}

#[test]
fn the_body_of_an_enum_constant_overrides() {
    check(OVERRIDES, "\n--- A.java\nenum A { ON { void «x»flip() {} }, OFF; void «x?»flip() {} }");
}
