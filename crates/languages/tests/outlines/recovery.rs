//! Source that is hard to parse, or is not whole, in the languages that have such traps.

use crate::{check, read};

#[test]
fn csharp_has_both_arms_of_a_conditional() {
    check(
        "a.cs",
        "class Door : //> class Door < Old
#if OLD
    Old
#else
    New
#endif
{
#if OLD
    void Open() { //> method Door.Open: void
#else
    void Open(int force) { //> method Door.Open: void
#endif
    }
    int size; //> field Door.size: int
}",
    );
}

#[test]
fn kotlin_has_names_in_backticks_and_strings_in_strings() {
    check(
        "a.kt",
        r#"fun `boils at once`() { `when`(pot).then("${f("$a: b")}") } //> function boils at once
val last = 1 //> variable last"#,
    );
}

#[test]
fn the_text_in_a_heredoc_is_not_code() {
    check(
        "a.rb",
        "def first //> function first\n  f(<<~A, 1)\n    def no; end\n  A\nend\ndef last; end //> function last",
    );
    check("a.php", "<?php f(<<<A\n function no() {\n A); ?> class No {} <?php\nFUNCTION last() {} //> function last");
    check("a.sh", "cat <<A\nno() {\nA\ncase $a in b) ;; esac\nlast() { :; } //> function last");
    check("a.lua", "f('a\\z\n  function no()')\nfunction last() end //> function last");
}

#[test]
fn a_half_typed_body_does_not_swallow_the_next_definition() {
    for (path, text) in [
        ("a.rb", "class A\n  def half\n    if a\n  end\n  def empty\n  def last; end\nend\n"),
        ("a.lua", "function A.half()\n  if a then\nend\nfunction A.last() end\n"),
        ("a.kt", "class A {\n  fun half() {\n    f(a.\n  }\n  fun last() {}\n}\n"),
        ("a.cs", "class A {\n  void half() {\n    if (a) {\n      f(\n  }\n  void last() {}\n}\n"),
        ("a.php", "<?php class A {\n  function half() {\n    f($a->\n  }\n  function last() {}\n}\n"),
    ] {
        let (_, outline) = read(path, text);
        let scope = outline.named("last").next().map(|last| outline.scope_parts(&last));
        assert!(outline.is_partial() && scope == Some(vec!["A"]), "{path}: {scope:?}");
    }
}

#[test]
fn nesting_is_bounded() {
    for (path, first, pieces) in [
        ("a.kt", "fun first() {}\n", &["a { ", "if (a) ", "a as A<", "fun f() = ", "-"][..]),
        ("a.cs", "class first {}\n", &["a => ", "namespace a {", "(A)", "a is not ", "a < "]),
        ("a.rb", "def first; end\n", &["def a\n", "a do ", "a b ", "\"#{", "a = "]),
        ("a.php", "<?php function first() {}\n", &["fn() => ", "if (a) ", "new ", "$"]),
        ("a.lua", "function first() end\n", &["do ", "a = function() ", "not ", "{"]),
        ("a.sh", "first() { :; }\n", &["a() ", "$(", "${a:-", "case a in a) "]),
    ] {
        for piece in pieces {
            let (_, outline) = read(path, &format!("{first}{}", piece.repeat(10_000)));
            assert!(outline.named("first").next().is_some(), "{path}: {piece}");
        }
    }
}
