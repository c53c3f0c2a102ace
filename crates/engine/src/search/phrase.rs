//! Puts a file's tokens, or its names, to a term that asks for whole ones.

use std::ops::{ControlFlow, Range};

use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_protocol::Cancel;
use symtrail_query::{Contexts, TextMatcher, joined_within_lines};

use super::probe::{Name, is_in};
use super::reader::Stretch;
use crate::decode::as_str;
use crate::error::Result;

/// The clock is read once in this many tokens.
const TOKENS_PER_CHECK: usize = 1024;

/// Reports each match when its last token is reached, so the tokens of a loose phrase may come out of order.
pub fn find_in(
    matcher: &TextMatcher,
    contexts: Contexts,
    text: &[u8],
    language: Language,
    cancel: &Cancel,
    mut report: impl FnMut(&str, Range<usize>) -> ControlFlow<(), usize>,
) -> Result<ControlFlow<()>> {
    let Some(test) = matcher.tokens().filter(|_| matcher.pattern.find(text, 0).is_some()) else {
        return Ok(ControlFlow::Continue(()));
    };
    let (text, mut run) = (&*as_str(text), test.run());
    let mut scanner = LANGUAGES.scanner(language, text);
    for (count, (number, token)) in (1..).zip(matcher.tokens_near(text)) {
        if count % TOKENS_PER_CHECK == 0 {
            cancel.check()?;
        }
        if !is_in(contexts, &mut scanner, token.start) {
            continue;
        }
        let found = run.take(number, &text[token.clone()], token);
        let spans = if test.is_rigid() { joined_within_lines(found, text) } else { found };
        if spans.into_iter().any(|span| report(text, span).is_break()) {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Whether a match may lie partly in this stretch and partly outside it.
pub fn may_leave(matcher: &TextMatcher, stretch: &Stretch) -> bool {
    matcher
        .tokens()
        .is_some_and(|test| test.may_leave(&as_str(&stretch.text), &matcher.pattern, stretch.bytes_before > 0))
}

/// For a phrase, those of a file's names that are part of a match. For any other term, all.
pub fn among_names(matcher: &TextMatcher, names: Vec<Name>) -> Vec<Name> {
    let Some(test) = matcher.tokens().filter(|_| matcher.is_phrase()) else { return names };
    let (mut run, mut is_in_match) = (test.run(), vec![false; names.len()]);
    for (index, name) in names.iter().enumerate() {
        run.take(index as i64, &name.spelling, index).into_iter().for_each(|index| is_in_match[index] = true);
    }
    names.into_iter().zip(is_in_match).filter_map(|(name, is_in_match)| is_in_match.then_some(name)).collect()
}
