use proptest::prelude::*;
use proptest::sample::select;

use crate::read;

const EXTENSIONS: &str = "rs go java kt cs py js ts tsx rb php lua sh S cmake mk md";
const PIECES: &str = "class fn def func function import use from package namespace end local let var self . :: ( ) { } \
                      [ ] < > = : ; , ' \" ` # @ $ \\ * /* */ <?php << --- a B é 1 set( define .macro require";

#[test]
fn what_comes_before_an_error_is_kept() {
    let (_, outline) = read("a.py", "def whole(): pass\ndef half(:\n");
    assert!(outline.is_partial() && outline.named("whole").next().is_some());
}

#[test]
fn a_long_dense_file_is_within_the_bounds() {
    let (_, outline) = read("a.py", &"def f(a):\n return [1,2,a.b(3)]\n".repeat(2_000));
    assert!(!outline.is_partial() && outline.symbols().count() == 2_000);
}

#[test]
fn deep_nesting_is_flagged() {
    let (_, outline) = read("a.rs", &format!("fn first() {{}}\n{}{}", "mod a {".repeat(5_000), "}".repeat(5_000)));
    assert!(outline.is_partial() && outline.named("first").next().is_some());
}

#[test]
fn giving_up_on_one_file_does_not_affect_the_next() {
    let (_, outline) = read("a.java", &format!("class First {{}} {}", "a<".repeat(200_000)));
    assert!(outline.is_partial() && outline.named("First").next().is_some());
    assert!(!read("a.java", "class Second {}").1.is_partial());
}

#[test]
fn garbage_is_given_up_on_and_scattered_errors_are_not() {
    let garbage = ") = : ] if , . class ( * ".repeat(4_000);
    let (_, outline) = read("a.py", &format!("def first(): pass\n{garbage}\n)\ndef last(): pass\n"));
    assert!(outline.is_partial() && outline.named("first").count() == 1 && outline.named("last").count() == 0);

    let (_, outline) = read("a.py", &"def f(a):\n return [1,2,a.b(3)]\nx = 1 $ ? $\n".repeat(1_000));
    assert_eq!(outline.named("f").count(), 1_000);
}

/// Each of these would take tens of gigabytes.
#[test]
fn an_endless_chain_is_cut() {
    for (path, start, link) in
        [("a.java", "class first {} class B { void f() {", "a=>"), ("a.sh", "first() { a; }\n", "$(a|")]
    {
        let (_, outline) = read(path, &format!("{start}{}", link.repeat(30_000)));
        assert!(outline.is_partial() && outline.named("first").next().is_some(), "{path}");
    }
    let (_, outline) = read("a.py", &("a = b == c  # ====\n".repeat(2_000) + "def last(): pass\n"));
    assert!(!outline.is_partial());
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn any_text_gives_spans_that_fit_it(
        pieces in prop::collection::vec(
            (select(PIECES.split_whitespace().collect::<Vec<_>>()), select(&["", " ", "\n"][..])),
            0..40,
        ),
    ) {
        let text: String = pieces.iter().flat_map(|&(piece, gap)| [piece, gap]).collect();
        for path in EXTENSIONS.split(' ').map(|extension| format!("a.{extension}")) {
            let (_, outline) = read(&path, &text);
            for span in outline.symbols().flat_map(|symbol| [symbol.extent, symbol.signature, symbol.declared_type]) {
                prop_assert!(text.get(span.start as usize..span.end as usize).is_some(), "{path} {span:?}");
            }
        }
    }
}

/// A Qt translation is XML in a `.ts` file. The parser gives up on it, and may do so in the middle of a character.
#[test]
fn giving_up_inside_a_character_does_not_crash() {
    for padding in 0..64 {
        let message = format!("<message>\n<translation>{}</translation>\n</message>\n", "关于".repeat(200));
        read("a.ts", &format!("<?xml version=\"1.0\"?>{}\n{}", " ".repeat(padding), message.repeat(40)));
    }
}

#[test]
fn a_long_line_after_a_label_is_cut_between_characters() {
    let text = format!("pot: /* {} */ lid {{}};\n", "é".repeat(200));
    let (_, outline) = read("a.dts", &text);
    assert_eq!(outline.named("pot").next().unwrap().signature.of(&text), format!("pot: /* {}", "é".repeat(97)));
}

#[test]
fn a_delegate_with_no_type_spoils_nothing() {
    assert!(read("a.cs", "class First {}\ndelegate ;\n").1.named("First").next().is_some());
}
