//! From a file's bytes to the text that is searched: UTF-8, with every line ending in LF.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use symtrail_index::{BlockCache, Content};

use crate::error::Result;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A file that has a NUL in so many bytes is judged by them.
const HEAD_BYTES: usize = 2048;

/// The bits of a stored content's form.
const HAD_MARK: u32 = 1;
const HAD_CRLF: u32 = 2;
const HAD_CR: u32 = 4;

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub has_invalid_bytes: bool,
    /// What [`restore`] needs to get the bytes back. `None` if they must be kept.
    pub form: Option<u32>,
}

/// Why a file's bytes are not searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotText {
    Binary,
    /// A source file that is largely NULs, as UTF-16 with no byte-order mark is. Its encoding is never guessed.
    MaybeWide,
}

/// `None` if the text holds a NUL.
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Option<Decoded<'a>> {
    decode_file(bytes, encoding, |_| false).ok()
}

/// A NUL makes a file binary unless it `is_source`, which is asked only then, with the file's text.
pub fn decode_file<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    is_source: impl Fn(&str) -> bool,
) -> Result<Decoded<'a>, NotText> {
    // Decoding noise is slow, and the start of an image is enough to tell.
    if let Some(head) = bytes.get(..HEAD_BYTES).filter(|head| head.contains(&0)) {
        let text = encoding.decode(head).0;
        if text.contains('\0') && !is_source(&text) {
            return Err(NotText::Binary);
        }
    }
    let (text, _, has_invalid_bytes) = encoding.decode(bytes);
    let has = |byte| memchr::memchr(byte, text.as_bytes()).is_some();
    if has(0) {
        if !is_source(&text) {
            return Err(NotText::Binary);
        }
        check_stray_nuls(bytes, &text, has_invalid_bytes)?;
    }
    let (text, line_ends) = match has(b'\r') {
        false => (text, 0),
        true if has(b'\n') => (text.replace("\r\n", "\n").into(), HAD_CRLF),
        true => (text.replace('\r', "\n").into(), HAD_CR),
    };
    let form = line_ends | if bytes.starts_with(BYTE_ORDER_MARK) { HAD_MARK } else { 0 };
    let is_restorable = std::ptr::eq(text.as_bytes(), bytes) || *restore(text.as_bytes(), form) == *bytes;
    Ok(Decoded { text, has_invalid_bytes, form: is_restorable.then_some(form) })
}

/// Passes a source file whose NULs are few, as in a string literal.
///
/// Some binary formats share an ending with source, as MPEG's `.ts` does. A tenth of their bytes are other control
/// characters, which text hardly has.
fn check_stray_nuls(bytes: &[u8], text: &str, has_invalid_bytes: bool) -> Result<(), NotText> {
    let nuls = memchr::memchr_iter(0, text.as_bytes()).count();
    // Line ends, tabs and a terminal's escapes are usual in text.
    let controls = text.bytes().filter(|byte| matches!(byte, 0x01..=0x08 | 0x0e..=0x1a | 0x1c..=0x1f)).count();
    let has_few_controls = controls <= text.len() / 50 + 2;
    // Half of ASCII in UTF-16 is NUL. Other scripts in UTF-16 have fewer NULs, and invalid bytes instead.
    let most_nuls = if has_invalid_bytes { text.len() / 200 + 1 } else { text.len() / 3 };
    let is_valid_in = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some_and(|text| !text.contains('\0'))
    };
    match has_few_controls {
        true if nuls <= most_nuls => Ok(()),
        true => Err(NotText::MaybeWide),
        false if is_valid_in(UTF_16LE) || is_valid_in(UTF_16BE) => Err(NotText::MaybeWide),
        false => Err(NotText::Binary),
    }
}

/// The bytes from which a stored content was decoded.
pub fn original_bytes(content: &Content) -> symtrail_index::Result<Vec<u8>> {
    match content.original()? {
        Some(original) => Ok(original),
        None => Ok(restore(&content.text(&mut BlockCache::default())?, content.form()).into_owned()),
    }
}

/// Whether a stored text is its file's bytes, less any byte-order mark.
pub fn is_verbatim(content: &Content) -> bool {
    content.form() & !HAD_MARK == 0 && !content.has_original()
}

/// Whether the lines of a stored content ended in CR alone.
pub fn has_cr_line_ends(content: &Content) -> symtrail_index::Result<bool> {
    Ok(content.original()?.map_or(content.form() & HAD_CR != 0, |bytes| !bytes.contains(&b'\n')))
}

pub fn restore(text: &[u8], form: u32) -> Cow<'_, [u8]> {
    use bstr::ByteSlice;
    let lines: Cow<[u8]> = match form & !HAD_MARK {
        HAD_CRLF => text.replace("\n", "\r\n").into(),
        HAD_CR => text.replace("\n", "\r").into(),
        _ => text.into(),
    };
    if form & HAD_MARK == 0 { lines } else { [BYTE_ORDER_MARK, &lines].concat().into() }
}

/// The encoding that a file's attributes declare, if they declare one.
pub type DeclaredEncoding = Option<&'static Encoding>;

/// Stored text is UTF-8, so this only checks it.
pub fn as_str(text: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(text).0
}

pub fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_else(|error| as_str(error.as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_ways_to_save_a_file_need_no_second_copy() {
        for (bytes, text, is_restorable) in [
            (&b"a\nb"[..], "a\nb", true),
            (b"a\r\nb\r\n", "a\nb\n", true),
            (b"\xef\xbb\xbfa\r\n", "a\n", true),
            (b"a\rb\r", "a\nb\n", true),
            (b"a\rb\r\n", "a\rb\n", true),
            (b"a\r\nb\n", "a\nb\n", false),
            (b"\xff\xfea\0\n\0", "a\n", false),
            (b"caf\xe9", "caf\u{fffd}", false),
        ] {
            let decoded = decode(bytes, encoding_rs::UTF_8).unwrap();
            assert_eq!((&*decoded.text, decoded.form.is_some()), (text, is_restorable));
            assert!(decoded.form.is_none_or(|form| *restore(text.as_bytes(), form) == *bytes));
        }
        assert!(decode(b"a\0b", encoding_rs::UTF_8).is_none());
    }

    #[test]
    fn a_source_file_is_text_unless_it_is_largely_nuls_or_noise() {
        let wide = |text: &str| text.repeat(20).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let mut random = fastrand::Rng::with_seed(1);
        for (bytes, expected) in [
            (b"x=\"\0\"\n".to_vec(), None),
            (b"char key[] = \"\0\0\0\0\0\0\0\0\x01\";\n".to_vec(), None),
            (b"// caf\xe9\nchar c = '\0';\n".to_vec(), None),
            (wide("SELECT 1;\r\n"), Some(NotText::MaybeWide)),
            (wide("Проверка прав доступа\n"), Some(NotText::MaybeWide)),
            (wide("ユーザーの権限を確認してください\n"), Some(NotText::MaybeWide)),
            (std::iter::repeat_with(|| random.u8(..)).take(20_000).collect(), Some(NotText::Binary)),
        ] {
            let outcome = decode_file(&bytes, encoding_rs::UTF_8, |_| true);
            assert_eq!(outcome.err(), expected, "{}", bytes[..bytes.len().min(60)].escape_ascii());
        }
    }
}
