//! Source text as HTML. These loops run over megabytes, so they write straight into a string.

use symtrail_engine::{LineMatch, TextFile, TokenKind};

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

/// Matching lines, in the markup that OpenGrok's clients read. `link` is already escaped.
pub fn rows(link: &str, lines: &[LineMatch]) -> String {
    let mut html = String::new();
    for LineMatch { number, text, spans, .. } in lines {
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
        html.push_str("</a><br/>");
    }
    html
}

/// A whole file, highlighted, with an anchor on each line.
pub fn source(file: &TextFile) -> String {
    let mut writer = SourceWriter { html: String::with_capacity(file.text.len() * 4), line: 0, is_in_line: false };
    let mut shown = 0;
    for token in file.tokens() {
        let class = match token.kind {
            TokenKind::Comment => "c",
            TokenKind::String => "s",
            TokenKind::Number => "n",
            TokenKind::Keyword => "k",
            TokenKind::Directive => "d",
            TokenKind::Name => continue,
        };
        writer.push(&file.text[shown..token.range.start], None);
        writer.push(&file.text[token.range.clone()], Some(class));
        shown = token.range.end;
    }
    writer.push(&file.text[shown..], None);
    writer.html
}

struct SourceWriter {
    html: String,
    line: u32,
    is_in_line: bool,
}

impl SourceWriter {
    /// A token that spans lines is closed and opened again at each line end.
    fn push(&mut self, text: &str, class: Option<&str>) {
        for part in text.split_inclusive('\n') {
            if !self.is_in_line {
                self.start_line();
            }
            let body = part.strip_suffix('\n').unwrap_or(part);
            match class {
                Some(class) => {
                    self.html.extend(["<span class=\"", class, "\">"]);
                    push_text(&mut self.html, body);
                    self.html.push_str("</span>");
                }
                None => push_text(&mut self.html, body),
            }
            self.is_in_line = body.len() == part.len();
            self.html.push_str(&part[body.len()..]);
        }
    }

    fn start_line(&mut self) {
        self.line += 1;
        let mut digits = itoa::Buffer::new();
        let number = digits.format(self.line);
        let class = if self.line.is_multiple_of(10) { "hl" } else { "l" };
        self.html.extend(["<a class=\"", class, "\" name=\"", number, "\" href=\"#", number, "\">", number, "</a>"]);
    }
}
