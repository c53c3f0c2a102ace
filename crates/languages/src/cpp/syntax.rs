//! The lexical rules of C, C++, Objective-C and CUDA.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, is_ascii_word, line_end, may_be_word, past, run_end, word_before};
use symtrail_lang::lexer::{Lexer, MAX_PREFIX};
use symtrail_lang::quote::Quote;
use symtrail_lang::syntax::{LexRule, STAR_COMMENT, Syntax, preprocessor};

/// `bool`, `true` and the other words of C23 are left out: most C code still defines them itself.
const C_KEYWORDS: &str = "auto break case char const continue default do double else enum extern float for goto if \
    inline int long register return short signed sizeof static struct switch typedef union unsigned void volatile \
    while _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Static_assert _Thread_local";

/// The words of C++20, such as `concept` and `requires`, are left out: older code has them as names.
const CPP_KEYWORDS: &str = "alignas alignof asm auto bool break case catch char class const const_cast constexpr \
    continue decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto if \
    inline int long mutable namespace new noexcept nullptr operator private protected public register \
    reinterpret_cast return short signed sizeof static static_assert static_cast struct switch template this \
    thread_local throw true try typedef typeid typename union unsigned using virtual void volatile while";

const RULES: &[LexRule] = &[
    LexRule::Custom("//", line_comment),
    STAR_COMMENT,
    LexRule::Custom("\"", string),
    LexRule::Custom("'", character),
    LexRule::Custom("#", preprocessor::directive),
];

pub(super) static C: Syntax = Syntax { has_bare_fractions: true, ..Syntax::code(RULES, C_KEYWORDS) };
pub(super) static CPP: Syntax = Syntax { has_bare_fractions: true, ..Syntax::code(RULES, CPP_KEYWORDS) };

/// The standard's limit on the delimiter of a raw string.
const MAX_DELIMITER: usize = 16;

fn line_comment(lexer: &mut Lexer, at: usize) {
    let mut end = line_end(lexer.text, at);
    while end < lexer.text.len() && lexer.text[end - 1] == b'\\' {
        end = line_end(lexer.text, end + 1);
    }
    lexer.mark(at..end, TokenKind::Comment);
}

fn string(lexer: &mut Lexer, at: usize) {
    let prefix = word_before(lexer.text, at);
    if matches!(prefix, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
        && let Some(end) = raw_string_end(lexer.text, at + 1)
    {
        return lexer.mark(at - prefix.len()..end, TokenKind::String);
    }
    Quote::new(b'"').scan(lexer, at - encoding_length(prefix), at + 1);
}

fn raw_string_end(text: &[u8], from: usize) -> Option<usize> {
    let open = (from..=from + MAX_DELIMITER).find(|&at| b"()\\ \t\n".contains(&byte_at(text, at)))?;
    (byte_at(text, open) == b'(').then(|| past(text, open + 1, &[b")", &text[from..open], b"\""].concat()))
}

/// A character, or the separator of `1'000`.
fn character(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let word = word_before(text, at);
    if !word.first().is_some_and(u8::is_ascii_digit) || !byte_at(text, at + 1).is_ascii_hexdigit() {
        return Quote::new(b'\'').scan(lexer, at - encoding_length(word), at + 1);
    }
    let mut end = at;
    while byte_at(text, end) == b'\'' && is_ascii_word(byte_at(text, end + 1)) {
        end = run_end(text, end + 1, may_be_word);
    }
    lexer.mark(if word.len() < MAX_PREFIX { at - word.len() } else { at }..end, TokenKind::Number);
}

fn encoding_length(prefix: &[u8]) -> usize {
    if matches!(prefix, b"L" | b"u" | b"U" | b"u8") { prefix.len() } else { 0 }
}
