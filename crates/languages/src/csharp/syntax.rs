//! The lexical rules of C#.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_before, is_blank, line_end, may_be_word, nonblank_before, run_end, run_start};
use symtrail_lang::lexer::{Lexer, MAX_PREFIX};
use symtrail_lang::quote::{Closer, Holes, Quote};
use symtrail_lang::syntax::{LexRule, SINGLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax};

pub(super) static SYNTAX: Syntax = Syntax {
    keyword_is_name: |text, word| byte_before(text, word.start) == b'@',
    ..Syntax::code(
        &[SLASH_COMMENT, STAR_COMMENT, LexRule::Custom("\"", string), SINGLE_QUOTED, LexRule::Custom("#", directive)],
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do \
         double else enum event explicit extern false finally fixed float for foreach goto if implicit in int \
         interface internal is lock long namespace new null object operator out override params private protected \
         public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true \
         try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
    )
};

fn string(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let start = run_start(text, at, |byte| byte == b'$' || byte == b'@').max(at.saturating_sub(MAX_PREFIX));
    let dollars = text[start..at].iter().filter(|&&byte| byte == b'$').count();
    let holes = |kind| if dollars > 0 { kind } else { Holes::None };
    if text[start..at].contains(&b'@') {
        return Quote::until(Closer::Undoubled(b'"')).raw().multiline().with(holes(Holes::Braces)).scan(
            lexer,
            start,
            at + 1,
        );
    }
    match run_end(text, at, |byte| byte == b'"') - at {
        ..3 => Quote::new(b'"').with(holes(Holes::Braces)).scan(lexer, start, at + 1),
        count => {
            let quote = Quote::until(Closer::QuoteRun(count)).raw().multiline();
            quote.with(holes(Holes::BraceRun(dollars))).scan(lexer, start, at + count);
        }
    }
}

fn directive(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    if nonblank_before(text, at) != b'\n' {
        return;
    }
    let start = run_end(text, at + 1, is_blank);
    let end = run_end(text, start, may_be_word);
    lexer.mark(at..end, TokenKind::Directive);
    if matches!(&text[start..end], b"region" | b"endregion" | b"error" | b"warning") {
        lexer.mark(end..line_end(text, end), TokenKind::Comment);
    }
}
