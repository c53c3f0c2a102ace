//! Detection, the lexer of every language, and the readers of RUN and check lines.

use std::ops::Range;

use symtrail_lang::{Context, Language, is_test, restart_points};
use symtrail_languages::LANGUAGES;
use symtrail_languages::lit::{Test, check_words, run_words};

use crate::input::{files, some_of};

pub fn check(bytes: &[u8]) {
    for (path, text) in files(bytes) {
        _ = (is_test(path.as_bytes()), LANGUAGES.is_generated(path.as_bytes(), &text));
        let language = LANGUAGES.detect(path.as_bytes(), &text);
        check_tokens(language, &text);
        check_cuts(language, &text);
        check_test(&text);
    }
}

fn check_tokens(language: Language, text: &str) {
    let mut end = 0;
    for token in LANGUAGES.tokens(language, text) {
        assert!(end <= token.range.start, "{:?} is out of order", token.range);
        assert!(!text[token.range.clone()].is_empty());
        end = token.range.end;
    }
}

/// A search reads from a restart point to the end of a block, and must see what one pass over the file does.
fn check_cuts(language: Language, text: &str) {
    let whole = answers(language, text, 0..text.len());
    let starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let cuts = starts.iter().copied().zip(restart_points(LANGUAGES.profile(language).syntax, text, &starts));
    for (cut, may_restart) in some_of(cuts.collect(), 3) {
        assert!(answers(language, text, 0..cut) == whole[..cut], "ending at {cut} differs");
        assert!(!may_restart || answers(language, text, cut..text.len()) == whole[cut..], "starting at {cut} differs");
    }
}

fn answers(language: Language, text: &str, part: Range<usize>) -> Vec<(Context, Option<&str>)> {
    let text = &text[part];
    let mut scanner = LANGUAGES.scanner(language, text);
    (0..text.len()).map(|at| (scanner.context_at(at), scanner.reference_at(at).map(|name| &text[name]))).collect()
}

fn check_test(text: &str) {
    let test = Test::read(text);
    let lines = test.runs.iter().flat_map(|run| &run.lines);
    let words = lines.flat_map(|line| run_words(text, line.clone()));
    let words = words.chain(test.checks.iter().flat_map(|check| check_words(text, check)));
    let checkers = || test.runs.iter().flat_map(|run| &run.checkers);
    let prefixes = checkers().flat_map(|checker| &checker.prefixes).map(|prefix| prefix.place.clone());
    let variables = checkers().flat_map(|checker| checker.variables.clone());
    for range in words.map(|word| word.range).chain(prefixes).chain(variables) {
        assert!(text.get(range.clone()).is_some(), "{range:?} is no part of the text");
    }
}
