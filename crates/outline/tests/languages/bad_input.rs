use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use symtrail_outline::grammar::bodies;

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
fn deep_nesting_is_flagged() {
    let (_, outline) = read("a.rs", &format!("fn first() {{}}\n{}{}", "mod a {".repeat(5_000), "}".repeat(5_000)));
    assert!(outline.is_partial() && outline.named("first").next().is_some());
}

#[test]
fn giving_up_on_one_file_does_not_affect_the_next() {
    assert!(read("a.js", &"a ) < ( ".repeat(20_000)).1.is_partial());
    assert!(!read("a.js", "function f() {}").1.is_partial());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_spans_that_fit_it(
        pieces in prop::collection::vec(
            (prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()), prop::sample::select(&["", " ", "\n"][..])),
            0..40,
        ),
    ) {
        let text: String = pieces.iter().flat_map(|&(piece, gap)| [piece, gap]).collect();
        for path in EXTENSIONS.split(' ').map(|extension| format!("a.{extension}")) {
            let (language, outline) = read(&path, &text);
            bodies(language, path.as_bytes(), &text);
            for span in outline.symbols().flat_map(|symbol| [symbol.extent, symbol.signature, symbol.declared_type]) {
                prop_assert!(text.get(span.start as usize..span.end as usize).is_some(), "{path} {span:?}");
            }
        }
    }
}
