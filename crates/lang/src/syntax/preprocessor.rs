//! Directives of the C preprocessor, which assembly uses too.

use crate::TokenKind;
use crate::bytes::{byte_at, is_blank, may_be_word, nonblank_before, run_end};
use crate::keywords::Keywords;
use crate::lexer::Lexer;
use crate::quote::Quote;

/// Only known names count, because a line of a macro may start with `#argument`.
static DIRECTIVES: Keywords = Keywords::new(
    "define undef if ifdef ifndef elif elifdef elifndef else endif include include_next import embed error warning \
     pragma line",
);

/// Marks the directive whose `#` is at `at`, if that is first on its line.
pub fn directive(lexer: &mut Lexer, at: usize) {
    if nonblank_before(lexer.text, at) != b'\n' {
        return;
    }
    let text = lexer.text;
    let start = run_end(text, at + 1, is_blank);
    let name = &text[start..run_end(text, start, may_be_word)];
    if !DIRECTIVES.contains(name) {
        return;
    }
    lexer.mark(at..start + name.len(), TokenKind::Directive);
    let target = run_end(text, lexer.position, is_blank);
    if byte_at(text, target) == b'<' && matches!(name, b"include" | b"include_next" | b"import" | b"embed") {
        Quote::new(b'>').raw().scan(lexer, target, target + 1);
    }
}
