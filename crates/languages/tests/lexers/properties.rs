//! What the index relies on, for any text in any language.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;
use symtrail_lang::syntax::Words;
use symtrail_lang::{Context, Language, TokenKind, is_test, restart_points};
use symtrail_languages::LANGUAGES;

/// Pieces that open or close something in some language.
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n", " ", " ", "\"", "\"", "'", "'", "`", "\"\"\"", "\\", "/", "//", "/*", "*/", "#", "$", "${",
    "#{", "$(", "{", "}", "(", ")", "[", "]", "[[", "]]", "<", ">", "<<", "<<E", "<<~E", "\nE\n", "E", "=", ":", ";",
    "@", "%", "?", "!", ".", ",", "-", "--", "a", "f", "r", "R", "R\"(", ")\"", "b", "w", "1", "0x", "_", "if", "def ",
    "return", "#include", "=begin", "\n=end", "é", "使", "“", "\u{301}",
];

type Answer = (Context, Option<Range<usize>>);

/// The languages in which only code holds references.
fn real_lexers() -> Vec<Language> {
    LANGUAGES
        .profiles()
        .filter(|(_, profile)| profile.syntax.words != Words::Plain)
        .map(|(language, _)| language)
        .collect()
}

fn language() -> impl Strategy<Value = Language> {
    prop_oneof![4 => select(real_lexers()), 1 => select(Language::ALL)]
}

fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

/// The answer for each byte of `text[start..]`, with offsets into `text`.
fn answers(language: Language, text: &str, start: usize) -> Vec<Answer> {
    let mut scanner = LANGUAGES.scanner(language, &text[start..]);
    let shifted = |range: Range<usize>| range.start + start..range.end + start;
    (0..text.len() - start).map(|at| (scanner.context_at(at), scanner.reference_at(at).map(shifted))).collect()
}

fn line_starts(text: &str) -> Vec<usize> {
    text.match_indices('\n').map(|(at, _)| at + 1).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn a_scan_may_start_at_a_restart_point(language in language(), text in text()) {
        let whole = answers(language, &text, 0);
        let starts = line_starts(&text);
        for (&start, may_restart) in starts.iter().zip(restart_points(LANGUAGES.profile(language).syntax, &text, &starts)) {
            if may_restart {
                prop_assert_eq!(&answers(language, &text, start), &whole[start..]);
            }
        }
    }

    #[test]
    fn text_may_be_cut_at_a_line_end(language in language(), text in text()) {
        let whole = answers(language, &text, 0);
        for end in line_starts(&text).into_iter().flat_map(|start| [start - 1, start]) {
            prop_assert_eq!(&answers(language, &text[..end], 0), &whole[..end]);
        }
    }

    #[test]
    fn references_are_whole_terms(language in language(), text in text()) {
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        for (at, (context, reference)) in answers(language, &text, 0).into_iter().enumerate() {
            prop_assert_eq!(&LANGUAGES.scanner(language, &text).reference_at(at), &reference);
            let Some(range) = reference else { continue };
            let (mut before, name, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
            if real_lexers().contains(&language) {
                prop_assert_eq!(context, Context::Code);
            } else if name.contains('使') {
                continue;
            } else {
                before = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
            }
            prop_assert!(!before.ends_with(is_word) && !after.starts_with(is_word));
        }
    }

    #[test]
    fn tokens_agree_with_the_scanner(language in language(), text in text(), padding in prop_oneof![9 => Just(0), 1 => 1950..2200usize]) {
        // The padding puts the text where the lexer pauses.
        let text = "é ".repeat(padding / 3) + &text;
        let mut expected: Vec<Answer> = vec![(Context::Code, None); text.len()];
        let mut end = 0;
        for token in LANGUAGES.tokens(language, &text) {
            prop_assert!(end <= token.range.start && text.get(token.range.clone()).is_some_and(|token| !token.is_empty()));
            end = token.range.end;
            expected[token.range.clone()].fill(match token.kind {
                TokenKind::Comment => (Context::Comment, None),
                TokenKind::String => (Context::String, None),
                kind => (Context::Code, (kind == TokenKind::Name).then_some(token.range)),
            });
        }
        for (found, expected) in answers(language, &text, 0).into_iter().zip(expected) {
            // Only highlighting tells the quoted names of IR from strings, and the help of Kconfig from code.
            prop_assert!(found.0 == expected.0 || matches!(language, Language::LlvmIr | Language::Mir | Language::Mlir | Language::Kconfig));
            prop_assert!(found.1 == expected.1 || !real_lexers().contains(&language));
        }
    }

    #[test]
    fn any_file_is_classified(name in select(&["a.h", "a.inc", "a", ".", "a.in", "a/"][..]), text in text()) {
        LANGUAGES.detect(name.as_bytes(), &text);
        LANGUAGES.is_generated(name.as_bytes(), &text);
        is_test(text.as_bytes());
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    use Language::*;
    for (language, opener) in [(JavaScript, "`${"), (Shell, "\"$("), (Python, "f'{a:{"), (Ruby, "\"#{"), (Rust, "/* ")]
    {
        let text = opener.repeat(50_000) + "\n";
        assert_eq!(restart_points(LANGUAGES.profile(language).syntax, &text, &[text.len()]), [false]);
    }
}
