//! The fine level: the word around an offset, and what kind of word it is.

use std::ops::Range;

use crate::TokenKind;
use crate::bytes::{byte_before, is_ascii_word, run_end, run_start, word_before};
use crate::syntax::{Syntax, Words};

/// Neighbouring characters of one class form a word.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Separator,
    Letter,
    /// A letter of a script that is written without spaces, in text where that ends a run.
    Unspaced,
}

/// Punctuation further than this from a word is not looked up as a part of its name.
const MAX_JOINED_BYTES: usize = 8;

const ASCII_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = is_ascii_word(byte as u8);
        byte += 1;
    }
    table
};

/// The whole word that holds the byte at `offset`. It may start with a digit.
pub(crate) fn word_around(words: Words, text: &str, offset: usize) -> Option<Range<usize>> {
    let inside = text.floor_char_boundary(offset);
    let class = class_of(words, text[inside..].chars().next()?);
    if class == Class::Separator {
        return None;
    }
    let before = text[..inside].char_indices().rev().take_while(|&(_, letter)| class_of(words, letter) == class);
    Some(before.last().map_or(inside, |(start, _)| start)..word_end(words, text, inside, class))
}

/// The same by all the rules of `syntax`, with any punctuation that it joins to a word.
pub(crate) fn name_around(syntax: &Syntax, text: &str, offset: usize) -> Option<Range<usize>> {
    let Some(joins) = syntax.joins else { return word_around(syntax.words, text, offset) };
    let bytes = text.as_bytes();
    let is_joined = |at: &usize| *at < bytes.len() && at.abs_diff(offset) <= MAX_JOINED_BYTES && joins(bytes, *at);
    let after = (offset..).find(|at| !is_joined(at))?;
    let before = || (0..offset).rev().find(|at| !is_joined(at)).filter(|_| after > offset);
    let word = word_around(syntax.words, text, after).or_else(|| word_around(syntax.words, text, before()?))?;
    Some(joined(syntax, text, word, 0))
}

/// `word` with the punctuation and the further words that `syntax` joins to it, from `floor` on.
#[inline]
pub(crate) fn joined(syntax: &Syntax, text: &str, mut word: Range<usize>, floor: usize) -> Range<usize> {
    let Some(joins) = syntax.joins else { return word };
    let is_part =
        |&(at, letter): &(usize, char)| joins(text.as_bytes(), at) || class_of(syntax.words, letter) == Class::Letter;
    let before = text[floor..word.start].char_indices().rev().map(|(at, letter)| (floor + at, letter));
    word.start = before.take_while(is_part).last().map_or(word.start, |(at, _)| at);
    let mut after = text[word.end..].char_indices().map(|(at, letter)| (word.end + at, letter));
    word.start..after.find(|it| !is_part(it)).map_or(text.len(), |(at, _)| at)
}

/// The first word that starts in `range`, which must not begin inside one.
#[inline]
pub(crate) fn next_word(words: Words, text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut at = range.start;
    loop {
        at = run_end(bytes, at, |byte| !ASCII_WORD[usize::from(byte)] && byte.is_ascii() && byte != b'$');
        if ASCII_WORD[usize::from(*bytes.get(at)?)] {
            return Some(at..word_end(words, text, at, Class::Letter));
        }
        let first = text[at..].chars().next()?;
        match class_of(words, first) {
            Class::Separator => at += first.len_utf8(),
            class => return Some(at..word_end(words, text, at, class)),
        }
    }
}

/// What a word in code is.
#[inline]
pub(crate) fn kind_of(syntax: &Syntax, text: &[u8], word: Range<usize>) -> TokenKind {
    let follows_dot = byte_before(text, word.start) == b'.';
    // COBOL's `100-START` is a name.
    let is_joined = || syntax.joins.is_some() && text[word.clone()].contains(&b'-');
    if (text[word.start].is_ascii_digit() && !is_joined())
        || (follows_dot && syntax.has_bare_fractions && ends_number(text, &word))
    {
        return TokenKind::Number;
    }
    if !syntax.is_keyword(&text[word.clone()]) {
        return TokenKind::Name;
    }
    let is_member = if follows_dot { byte_before(text, word.start - 1) != b'.' } else { follows_arrow(text, &word) };
    if is_member || (syntax.keyword_is_name)(text, word) { TokenKind::Name } else { TokenKind::Keyword }
}

fn follows_arrow(text: &[u8], word: &Range<usize>) -> bool {
    text[..word.start].ends_with(b"->")
}

/// Whether a word after a dot is the tail of `1.f`, `1.e5` or `0x1.ap3`.
fn ends_number(text: &[u8], word: &Range<usize>) -> bool {
    let whole = word_before(text, word.start - 1);
    let tail = &text[word.clone()];
    match whole {
        [b'0', b'x' | b'X', ..] => tail.iter().any(|byte| byte.eq_ignore_ascii_case(&b'p')),
        [b'0'..=b'9', ..] => run_start(tail, tail.len(), |byte| b"0123456789eEfFlLdDij".contains(&byte)) == 0,
        _ => false,
    }
}

#[inline]
fn word_end(words: Words, text: &str, mut at: usize, class: Class) -> usize {
    if class == Class::Letter {
        at = run_end(text.as_bytes(), at, |byte| ASCII_WORD[usize::from(byte)]);
        if text.as_bytes().get(at).is_none_or(|&byte| byte.is_ascii() && byte != b'$') {
            return at;
        }
    }
    text[at..].find(|letter| class_of(words, letter) != class).map_or(text.len(), |length| at + length)
}

fn class_of(words: Words, letter: char) -> Class {
    let is_letter = match words {
        _ if letter == '$' => words == Words::IdentifiersWithDollar,
        _ if letter.is_ascii() => ASCII_WORD[letter as usize],
        Words::Plain if is_unspaced(letter) && letter.is_alphanumeric() => return Class::Unspaced,
        // An accent that is stored apart from its letter is still part of it.
        Words::Plain => letter.is_alphanumeric() || ('\u{300}'..='\u{36F}').contains(&letter),
        _ => unicode_ident::is_xid_continue(letter),
    };
    if is_letter { Class::Letter } else { Class::Separator }
}

fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{E00}'..='\u{109F}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{2E80}'..='\u{312F}' | '\u{31A0}'..='\u{A4CF}' // kana, Bopomofo, Han, Yi
        | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' // rare Han
        | '\u{FF66}'..='\u{FF9F}' // half-width kana
    )
}
