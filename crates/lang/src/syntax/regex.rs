//! Telling `/regex/` from division, for JavaScript and Ruby.

use crate::bytes::byte_at;
use crate::lexer::Lexer;

/// The offset after the slash that closes a regex opening at `at`, if there is one on this line.
pub(super) fn end_on_line(lexer: &mut Lexer, at: usize) -> Option<usize> {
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
