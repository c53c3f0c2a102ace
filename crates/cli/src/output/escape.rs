//! A pipe often ends in a terminal, so control characters are spelled out wherever the output goes.

use std::borrow::Cow;
use std::io::{self, Write};

/// Controls other than tab, and the marks that make a terminal reorder a line.
fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & (matches!(byte, b' '..=b'~') | (byte == b'\t')))
}

pub fn printable(text: &str) -> Cow<'_, str> {
    if is_plain_ascii(text) || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        match u8::try_from(c) {
            _ if !is_unsafe(c) => shown.push(c),
            Ok(byte) => shown.push_str(&format!("\\x{byte:02x}")),
            Err(_) => shown.extend(c.escape_unicode()),
        }
    }
    shown.into()
}

/// JSON must escape only the first 32 controls. This escapes the others too, which changes no value.
pub struct JsonFormatter;

impl serde_json::ser::Formatter for JsonFormatter {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        if is_plain_ascii(fragment) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment
            .chars()
            .try_for_each(|c| if is_unsafe(c) { write!(writer, "\\u{:04x}", c as u32) } else { write!(writer, "{c}") })
    }
}
