//! Source text as HTML. These loops run over megabytes, so they write straight into a string.

use symtrail_engine::{LineMatch, Mark, NameRole, TextFile, TokenKind};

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

/// A whole file, highlighted, with an anchor on each line.
pub fn source(file: &TextFile, has_links: bool) -> String {
    let html = String::with_capacity(file.text.len() * 6);
    let mut writer = SourceWriter { text: &file.text, html, written: 0, line: 0, line_start: 0, is_in_line: false };
    for Mark { range, style, link } in file.marks() {
        let class = match style {
            TokenKind::Comment => "c",
            TokenKind::String => "s",
            TokenKind::Number => "n",
            TokenKind::Keyword => "k",
            TokenKind::Directive => "d",
            TokenKind::Name => "",
        };
        writer.write_to(range.start, "");
        match link.filter(|_| has_links && !file.text[range.clone()].contains('\n')) {
            Some(role) => writer.write_link(range.end, class, role),
            None => writer.write_to(range.end, class),
        }
    }
    writer.write_to(file.text.len(), "");
    writer.html
}

struct SourceWriter<'a> {
    text: &'a str,
    html: String,
    /// How much of the text is in `html`.
    written: usize,
    line: u32,
    line_start: usize,
    is_in_line: bool,
}

impl SourceWriter<'_> {
    /// A mark that spans lines is closed and opened again at each line end.
    fn write_to(&mut self, end: usize, class: &str) {
        for part in self.text[self.written..end].split_inclusive('\n') {
            self.enter_line();
            let body = part.strip_suffix('\n').unwrap_or(part);
            if class.is_empty() {
                push_text(&mut self.html, body);
            } else {
                self.html.extend(["<span class=\"", class, "\">"]);
                push_text(&mut self.html, body);
                self.html.push_str("</span>");
            }
            self.is_in_line = body.len() == part.len();
            self.html.push_str(&part[body.len()..]);
            self.written += part.len();
        }
    }

    /// The link names only a position. It is resolved when it is followed, so a page costs no resolving.
    fn write_link(&mut self, end: usize, class: &str, role: NameRole) {
        self.enter_line();
        let (opening, offset) = match role {
            NameRole::Definition => ("<a class=\"def\" href=\"?refs=", self.written),
            NameRole::Mention(offset) => ("<a href=\"?def=", offset),
        };
        let (mut line, mut column) = (itoa::Buffer::new(), itoa::Buffer::new());
        self.html.extend([opening, line.format(self.line), ":", column.format(offset - self.line_start + 1), "\">"]);
        self.write_to(end, class);
        self.html.push_str("</a>");
    }

    fn enter_line(&mut self) {
        if self.is_in_line {
            return;
        }
        (self.line, self.line_start, self.is_in_line) = (self.line + 1, self.written, true);
        let mut digits = itoa::Buffer::new();
        let number = digits.format(self.line);
        let class = if self.line.is_multiple_of(10) { "hl" } else { "l" };
        self.html.extend(["<a class=\"", class, "\" name=\"", number, "\" href=\"#", number, "\">", number, "</a>"]);
    }
}
