//! From a file's bytes to the text that is searched: UTF-8, with every line ending in LF.

use std::borrow::Cow;

use encoding_rs::Encoding;
use symtrail_index::{BlockCache, Content};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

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

/// `None` for a binary file.
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Option<Decoded<'a>> {
    let (text, _, has_invalid_bytes) = encoding.decode(bytes);
    let has = |byte| memchr::memchr(byte, text.as_bytes()).is_some();
    if has(0) {
        return None;
    }
    let (text, line_ends) = match has(b'\r') {
        false => (text, 0),
        true if has(b'\n') => (text.replace("\r\n", "\n").into(), HAD_CRLF),
        true => (text.replace('\r', "\n").into(), HAD_CR),
    };
    let form = line_ends | if bytes.starts_with(BYTE_ORDER_MARK) { HAD_MARK } else { 0 };
    let is_restorable = std::ptr::eq(text.as_bytes(), bytes) || *restore(text.as_bytes(), form) == *bytes;
    Some(Decoded { text, has_invalid_bytes, form: is_restorable.then_some(form) })
}

/// The bytes from which a stored content was decoded.
pub fn original_bytes(content: &Content) -> symtrail_index::Result<Vec<u8>> {
    match content.original()? {
        Some(original) => Ok(original),
        None => Ok(restore(&content.text(&mut BlockCache::default())?, content.form()).into_owned()),
    }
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
}
