//! A file's text as the body of its page.

use std::collections::{BTreeMap, BTreeSet};

use symtrail_engine::{Links, Mark, NameRole, TestLine, TextFile, TokenKind};

use crate::markup::push_text;

/// Highlighted, with an anchor on each line. Without `links`, names are plain text. In a lit test, `chosen_run` is the
/// first line of a RUN line.
pub fn source(file: &TextFile, links: Option<&Links>, chosen_run: Option<u32>) -> String {
    let mut writer = SourceWriter {
        text: &file.text,
        html: String::with_capacity(file.text.len() * 6),
        test_lines: file.test_lines(chosen_run),
        chosen_run,
        ..Default::default()
    };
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
        match link.zip(links).filter(|_| !file.text[range.clone()].contains('\n')) {
            Some((role, links)) => writer.write_link(range.end, class, role, links),
            None => writer.write_to(range.end, class),
        }
    }
    writer.write_to(file.text.len(), "");
    writer.leave_line();
    writer.html
}

/// Each offset as `LINE:COLUMN`, which is how the page's links name it.
pub fn places(text: &str, offsets: &BTreeSet<usize>) -> Vec<String> {
    let (mut line, mut line_start, mut counted_to) = (1, 0, 0);
    let place = |offset: &usize| {
        for (at, _) in text[counted_to..*offset].match_indices('\n') {
            (line, line_start) = (line + 1, counted_to + at + 1);
        }
        counted_to = *offset;
        format!("{line}:{}", offset - line_start + 1)
    };
    offsets.iter().map(place).collect()
}

#[derive(Default)]
struct SourceWriter<'a> {
    text: &'a str,
    html: String,
    /// How much of the text is in `html`.
    written: usize,
    line: u32,
    line_start: usize,
    is_in_line: bool,
    test_lines: BTreeMap<u32, TestLine>,
    chosen_run: Option<u32>,
    /// Whether an element round the line's text is open.
    is_wrapped: bool,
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
            if body.len() < part.len() {
                self.leave_line();
                self.html.push('\n');
            }
            self.written += part.len();
        }
    }

    /// The link names only a position. It is resolved when it is followed, so a page costs no resolving.
    fn write_link(&mut self, end: usize, class: &str, role: NameRole, links: &Links) {
        self.enter_line();
        let (opening, offset) = match role {
            NameRole::Definition if links.unreferenced.contains(&self.written) => {
                ("<a class=\"def unused\" href=\"?refs=", self.written)
            }
            NameRole::Mention(offset) if links.with_several_definitions.contains(&offset) => {
                ("<a class=\"several\" href=\"?def=", offset)
            }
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

        let Some(part) = self.test_lines.get(&self.line) else { return };
        self.html.push_str(&match *part {
            TestLine::Run { first } if first == self.line && Some(first) == self.chosen_run => {
                format!(r#"<a class="run" href="?#{first}" title="Show all checks"></a><span class="chosen">"#)
            }
            TestLine::Run { first } if first == self.line => {
                format!(r#"<a class="run" href="?run={first}#{first}" title="Dim the checks that this line does not run"></a><span>"#)
            }
            TestLine::Run { first } if Some(first) == self.chosen_run => r#"<span class="chosen">"#.to_owned(),
            TestLine::Run { .. } => "<span>".to_owned(),
            TestLine::Skipped => r#"<span class="skipped">"#.to_owned(),
            TestLine::NeverRun => r#"<span class="never-run">"#.to_owned(),
        });
        self.is_wrapped = true;
    }

    fn leave_line(&mut self) {
        self.is_in_line = false;
        if std::mem::take(&mut self.is_wrapped) {
            self.html.push_str("</span>");
        }
    }
}
