//! The lexical rules of JavaScript and TypeScript.
//!
//! JSX text is read as code whose apostrophes, URLs and closing tags open nothing. Tracking elements would mean
//! telling `<T>` from a tag within one line, and a wrong guess would hide the rest of the file.

use std::ops::Range;

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{
    byte_at, byte_before, find_any, is_blank, line_end, may_be_word, run_end, run_start, word_before,
};
use symtrail_lang::keywords::Keywords;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Holes, Interruption, Quote};
use symtrail_lang::syntax::{LexRule, STAR_COMMENT, Syntax, Words};

const KEYWORDS: &str = "break case catch class const continue debugger default delete do else enum export extends false finally for \
    function if import in instanceof let new null return super switch this throw true try typeof var void while \
    with";

const TEMPLATE: LexRule = LexRule::Quoted("`", Quote::new(b'`').multiline().with(HOLES));

pub(super) static SYNTAX: Syntax = Syntax {
    words: Words::IdentifiersWithDollar,
    has_bare_fractions: true,
    keyword_is_name,
    ..Syntax::code(
        &[
            LexRule::Custom("//", line_comment),
            STAR_COMMENT,
            LexRule::Custom("/", regex_literal),
            LexRule::Custom("\"", string),
            LexRule::Custom("'", string),
            TEMPLATE,
            LexRule::Escape("\\"),
            LexRule::Custom("#!", shebang),
        ],
        KEYWORDS,
    )
};

/// A script's rules, with the comments of markup. The value of an attribute is code, since it is often an expression.
pub(super) static COMPONENT: Syntax = Syntax {
    words: Words::IdentifiersWithDollar,
    keyword_is_name,
    ..Syntax::code(
        &[
            LexRule::BlockComment("<!--", "-->"),
            LexRule::Custom("=\"", attribute),
            LexRule::Custom("//", line_comment),
            STAR_COMMENT,
            LexRule::Custom("/", regex_literal),
            LexRule::Custom("\"", string),
            LexRule::Custom("'", string),
            TEMPLATE,
            LexRule::Escape("\\"),
        ],
        KEYWORDS,
    )
};

fn attribute(lexer: &mut Lexer, at: usize) {
    let end = find_any(lexer.text, at + 2, [b'"', b'\n']);
    lexer.position = if byte_at(lexer.text, end) == b'"' { end + 1 } else { at + 2 };
}

/// Words that a value may follow, with no space between them in minified code.
static BEFORE_VALUE: Keywords = Keywords::new(
    "as await case default delete do else export extends from import in instanceof new of return throw typeof void \
     yield",
);

/// A key, an attribute, a private field, or a method with one of the names that methods do take.
fn keyword_is_name(text: &[u8], word: Range<usize>) -> bool {
    match &text[word.end..] {
        [b':', ..] | [b'?', b':', ..] => !matches!(&text[word], b"null" | b"true" | b"false" | b"this"),
        [b'=', b'"' | b'\'' | b'{', ..] => true,
        [b'(' | b'<', ..] if byte_before(text, word.start) != b'}' => {
            matches!(&text[word], b"delete" | b"catch" | b"finally" | b"default" | b"export" | b"with" | b"continue")
        }
        _ => byte_before(text, word.start) == b'#',
    }
}

fn line_comment(lexer: &mut Lexer, at: usize) {
    if lexer.text[..at].ends_with(b"http:") || lexer.text[..at].ends_with(b"https:") {
        lexer.position = at + 2;
    } else {
        lexer.mark(at..line_end(lexer.text, at), TokenKind::Comment);
    }
}

fn shebang(lexer: &mut Lexer, at: usize) {
    if byte_before(lexer.text, at) == b'\n' {
        lexer.mark(at..line_end(lexer.text, at), TokenKind::Comment);
    }
}

fn string(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let word = word_before(text, at);
    let is_possessive = byte_before(text, at) == b'}' && text[at..].starts_with(b"'s ");
    if (word.is_empty() || BEFORE_VALUE.contains(word)) && !is_possessive && closes_on_line(text, at) {
        Quote::new(text[at]).scan(lexer, at, at + 1);
    }
}

/// A continued line counts as closed, since the next line may not be looked at.
fn closes_on_line(text: &[u8], open: usize) -> bool {
    let mut at = open + 1;
    loop {
        at = find_any(text, at, [text[open], b'\\', b'\n']);
        match byte_at(text, at) {
            b'\\' if byte_at(text, at + 1) != b'\n' => at += 2,
            // The value of a JSX attribute may span lines, but is then read as code.
            byte => return byte != b'\n',
        }
    }
}

fn regex_literal(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let gap = run_start(text, at, is_blank);
    let next = byte_at(text, at + 1);
    let expects_value = match byte_before(text, gap) {
        // A line may also start with a division, or with the `/>` of a tag.
        b'\n' if next == b'>' => !b"< )}".contains(&byte_at(text, at + 2)),
        b'\n' => !is_blank(next),
        b'(' | b',' | b'=' | b':' | b'[' | b'&' | b'|' | b'?' | b'{' | b';' | b'~' | b'*' | b'%' | b'^' => true,
        // Not after the `x!` of TypeScript, `x++`, or the `>` of a tag.
        b'!' => !may_be_word(byte_before(text, gap - 1)) && !b")]".contains(&byte_before(text, gap - 1)),
        sign @ (b'+' | b'-') => byte_before(text, gap - 1) != sign,
        b'>' => byte_before(text, gap - 1) == b'=',
        // `if (x) /y/.test(z)`: a division is spaced on both sides or on neither.
        b')' => gap < at && !is_blank(next) && next != b'=' && next != b'>',
        _ => {
            let word = word_before(text, gap);
            BEFORE_VALUE.contains(word) && !b".$".contains(&byte_before(text, gap - word.len())) && next != b'>'
        }
    };
    if expects_value && let Some(end) = regex_end(lexer, at) {
        lexer.mark(at..run_end(text, end, |byte| may_be_word(byte) || byte == b'$'), TokenKind::String);
    }
}

/// The offset after the slash that closes a regex opening at `at`, if there is one on this line.
fn regex_end(lexer: &mut Lexer, at: usize) -> Option<usize> {
    if at < lexer.no_regex_before {
        return None;
    }
    let (mut end, mut in_class) = (at + 1, false);
    loop {
        match byte_at(lexer.text, end) {
            b'\n' => break,
            b'\\' if byte_at(lexer.text, end + 1) != b'\n' => end += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(end + 1),
            _ => {}
        }
        end += 1;
    }
    lexer.no_regex_before = end;
    None
}

/// A template holds `${x}`.
const HOLES: Holes = Holes::Custom(*b"$$", |text, at| match byte_at(text, at + 1) {
    b'{' => Interruption::code(at + 2, b'}'),
    _ => Interruption::Text(at + 1),
});
