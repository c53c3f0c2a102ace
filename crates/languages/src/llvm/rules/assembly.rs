//! Finding the mnemonic on a line of assembly.

use std::ops::Range;

/// Labels come before a mnemonic, and a line is searched no further than this for the end of them.
const MAX_COLUMN: usize = 256;

/// The mnemonic that holds the byte at `offset`: the first word of its line after labels, a predicate and a prefix.
pub(super) fn mnemonic_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let floor = offset.saturating_sub(MAX_COLUMN);
    let line_break = memchr::memrchr(b'\n', bytes.get(floor..offset)?).map(|at| floor + at + 1);
    let mut start = line_break.or((floor == 0).then_some(0))?;
    let run_end =
        |from: usize, wanted: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|it| wanted(it)).count();
    while start <= offset {
        start = run_end(start, |byte| b" \t{".contains(byte));
        let end = run_end(start, |byte| byte.is_ascii_alphanumeric() || b"_.$@%!".contains(byte));
        let word = &text[start..end];
        if bytes.get(end) == Some(&b':') {
            start = end + 1;
        } else if word.starts_with("@%") || word.starts_with("@!") || (matches!(word, "lock" | "rep") && end <= offset)
        {
            start = end;
        } else {
            let is_mnemonic = word.starts_with(|first: char| first.is_ascii_alphabetic());
            return Some(start..end).filter(|word| is_mnemonic && word.contains(&offset));
        }
    }
    None
}
