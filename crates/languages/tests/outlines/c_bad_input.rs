use proptest::prelude::*;
use symtrail_outline::Outline;

use crate::read;

const PIECES: &str = "struct class enum namespace using typedef template operator static extern int const public a B \
                      MACRO __attr é 1 1' TEST SYSCALL_DEFINE1 _STD_BEGIN _STD_END ( ) { } [ ] < > :: : ; , = * & ~ -> \
                      - ' \" R\"( /* */ // \\ #if #if\t0 #else #endif #define #include @interface @end @property";

fn names(outline: &Outline) -> Vec<&str> {
    outline.definitions().map(|symbol| symbol.name).collect()
}

#[test]
fn layout_makes_up_for_a_missing_bracket() {
    for broken in ["void half() {\n  if (x) {\n}\n", "void half() {}\nint list(int a;\n"] {
        let (_, outline) = read("a.c", &format!("{broken}void whole() {{\n}}\n"));
        assert!(outline.is_partial());
        assert_eq!(names(&outline), ["half", "whole"]);
    }
}

#[test]
fn a_stray_brace_is_passed_over() {
    let (_, outline) = read("a.cpp", "int before;\n}\nclass Open { int member;");
    assert!(outline.is_partial());
    assert_eq!(names(&outline), ["before", "Open", "member"]);
}

#[test]
fn no_break_spaces_are_spaces() {
    let (_, outline) = read("a.cpp", &"struct Café { int größe; };".replace(' ', "\u{a0}"));
    assert_eq!(names(&outline), ["Café", "größe"]);
}

/// Quadratic work on any of these would take minutes.
#[test]
fn repetition_takes_linear_time_and_no_stack() {
    let pieces = [
        "{",
        "(",
        "a<",
        "a<b> ",
        "a::",
        "namespace a {",
        "struct a {",
        "A(x) ",
        "int A(x) ",
        "a{},",
        "int a, ",
        "#if 1\n",
        "#else\n",
        "#define A(x) A(x) B(x##x) B(x);\n#define B(x) A(x) A(x)\nA(a) ",
        "#define A(x) int x;\nA(",
        "A(class) ",
        "a b{ {\n}",
        "f():a{}",
        "template <",
        "int *",
        "a b ",
        "R\"",
        "1'",
        "struct a ",
        "operator ",
    ];
    for piece in pieces {
        for path in ["a.c", "a.cpp"] {
            let (_, outline) = read(path, &format!("int first;\n{};", piece.repeat(30_000)));
            assert_eq!(names(&outline)[0], "first");
            outline.keys();
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2_000))]

    #[test]
    fn any_text_gives_an_outline_that_fits_it_and_survives_encoding(
        pieces in prop::collection::vec(
            (prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), prop::sample::select(&["", " ", " ", "\n"][..])),
            0..40,
        ),
    ) {
        let text: String = pieces.iter().flat_map(|&(piece, gap)| [piece, gap]).collect();
        for path in ["a.c", "a.cpp", "a.m"] {
            let (_, outline) = read(path, &text);
            for span in outline.symbols().flat_map(|symbol| [symbol.extent, symbol.signature, symbol.declared_type]) {
                prop_assert!(text.get(span.start as usize..span.end as usize).is_some(), "{path} {span:?}");
            }
            prop_assert_eq!(Outline::decode(&outline.encode()), Some(outline));
        }
    }
}
