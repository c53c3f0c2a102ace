//! An accented letter is one character as most keyboards type it, and two in many file names that come from macOS.
//! Paths are compared in the composed form (NFC), so that either spelling finds the other.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// `text` with its accents composed.
pub fn composed_text(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// `path` with its accents composed. Bytes that are not UTF-8 stay as they are.
#[inline]
pub fn composed(path: &[u8]) -> Cow<'_, [u8]> {
    if path.is_ascii() {
        return path.into();
    }
    let chunks =
        path.utf8_chunks().flat_map(|chunk| [composed_text(chunk.valid()).as_bytes(), chunk.invalid()].concat());
    chunks.collect::<Vec<u8>>().into()
}

/// `text` with its accents as characters of their own.
pub(crate) fn decomposed_text(text: &str) -> String {
    text.nfd().collect()
}
