//! Source text as HTML. These loops run over megabytes, so they write straight into a string.

use symtrail_protocol::{LineMatch, TokenKind};

/// The class that colours a token.
pub fn class_of(kind: TokenKind) -> &'static str {
    match kind {
        TokenKind::Comment => "c",
        TokenKind::String => "s",
        TokenKind::Number => "n",
        TokenKind::Keyword => "k",
        TokenKind::Directive => "d",
        TokenKind::Name => "",
    }
}

/// Escapes markup, and shows each control character as its picture, since a browser would hide it or break the line.
pub fn push_text(html: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'<' | b'>' | b'&' | 0..=8 | 10..=31)) {
        html.push_str(&rest[..at]);
        match rest.as_bytes()[at] {
            b'<' => html.push_str("&lt;"),
            b'>' => html.push_str("&gt;"),
            b'&' => html.push_str("&amp;"),
            control => html.extend(char::from_u32(0x2400 + u32::from(control))),
        }
        rest = &rest[at + 1..];
    }
    html.push_str(rest);
}

/// Lines, each with a remark, in the markup that OpenGrok's clients read. `link` is already escaped.
pub fn rows<'a>(link: &str, lines: impl Iterator<Item = (&'a LineMatch, String)>) -> String {
    let mut html = String::new();
    for (LineMatch { number, text, spans, .. }, remark) in lines {
        html.push_str("<span class=\"row\">");
        html.push_str(&format!(r#"<a class="s" href="{link}#{number}"><span class="l">{number}</span> "#));
        let mut shown = 0;
        for span in spans.iter().filter(|span| !span.is_empty()) {
            push_text(&mut html, &text[shown..span.start]);
            html.push_str("<b>");
            push_text(&mut html, &text[span.clone()]);
            html.push_str("</b>");
            shown = span.end;
        }
        push_text(&mut html, &text[shown..]);
        html.push_str("</a>");
        if !remark.is_empty() {
            html.push_str(" <i>");
            push_text(&mut html, &remark);
            html.push_str("</i>");
        }
        html.push_str("<br/></span>");
    }
    html
}
