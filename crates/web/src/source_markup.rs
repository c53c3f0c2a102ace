//! A file's text as the body of its page.
//!
//! Lines come in chunks, which a browser lays out only when they are in view. In a long page, the chunks that are not
//! needed first are wrapped in `<noscript>`. Without scripts, that changes nothing. With them, the
//! parser passes over such a chunk as plain text, many times faster, and `chunks.js` unwraps the one in view first.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range, RangeInclusive};

use symtrail_protocol::figures::bytes;
use symtrail_protocol::{
    Client, CommitId, Highlight, Kind, MAX_MARKED_COLUMN, NameMarks, NameRole, Passage, PathVersion, ReadPassages,
    TestLine,
};

use crate::failure::Failure;
use crate::markup::{class_of, push_text};

/// `chunks.js` and `source.css` count on it.
pub const CHUNK_LINES: u32 = 100;

/// The page of a file this short is parsed in no time.
const MAX_UNWRAPPED_LINES: u32 = 1000;

/// What a page adds to the text, and what it leaves out.
#[derive(Default)]
pub struct SourceOptions<'a> {
    pub links: NameMarks,
    /// In a lit test, the first line of a RUN line.
    pub chosen_run: Option<u32>,
    /// The commit that links stay at.
    pub commit: Option<&'a CommitId>,
    /// The markup that follows the number of each line shown.
    pub strip: &'a [&'a str],
    /// The line that the page opens at.
    pub asked: Option<u32>,
    /// Some HTML parsers of scrapers take a `<noscript>` for text, as a browser with scripts does.
    pub is_for_scraper: bool,
    /// How far into that line it starts.
    pub skipped_bytes: usize,
    /// A longer line is cut, and links to its rest.
    pub line_bytes: usize,
}

/// Highlighted, with an anchor on each line. `lines` starts a chunk.
pub fn source(
    client: &Client,
    path: PathVersion,
    total_lines: u32,
    lines: RangeInclusive<u32>,
    options: &SourceOptions,
) -> Result<String, Failure> {
    let pin = &options.commit.map(|commit| format!("&amp;r={commit}")).unwrap_or_default();
    let lines = *lines.start()..=total_lines.min(*lines.end());
    let mut html = String::new();
    client.stream(ReadPassages { path, lines: lines.clone(), chosen_run: options.chosen_run }, |passage| {
        let passage = &passage;
        html.reserve(passage.text.len().min(1 << 20) * 6);
        let writer = SourceWriter {
            passage,
            options,
            pin,
            lines: &lines,
            is_long: total_lines > MAX_UNWRAPPED_LINES && !options.is_for_scraper,

            html: &mut html,
            written: 0,
            line: passage.first_line - 1,
            line_span: 0..0,
            visible: 0..0,
            is_in_line: false,
            is_wrapped: false,
        };
        writer.write();
        ControlFlow::Continue(())
    })?;
    Ok(html)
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

struct SourceWriter<'a> {
    passage: &'a Passage,
    options: &'a SourceOptions<'a>,
    /// What ends the query of each link.
    pin: &'a str,
    /// Those of all passages.
    lines: &'a RangeInclusive<u32>,
    is_long: bool,

    html: &'a mut String,
    /// How much of the passage is done.
    written: usize,
    line: u32,
    /// The line without its end, and what is shown of it.
    line_span: Range<usize>,
    visible: Range<usize>,
    is_in_line: bool,
    /// Whether an element around the line's text is open.
    is_wrapped: bool,
}

impl SourceWriter<'_> {
    fn write(mut self) {
        for Highlight { range, style, link } in
            self.passage.highlights.iter().filter(|mark| !mark.range.is_empty()).cloned()
        {
            let class = class_of(style);
            self.write_to(range.start, "");
            self.enter_line();
            let is_marked = (self.visible.start..self.line_span.start + MAX_MARKED_COLUMN).contains(&range.start);
            match link {
                _ if range.end > self.line_span.end => self.write_to(range.end, class),
                _ if !is_marked => {}
                Some(role) => self.write_link(range.end, class, role),
                None => self.write_to(range.end, class),
            }
        }
        self.write_to(self.passage.text.len(), "");
        if self.is_in_line {
            self.leave_line("");
        }
    }

    /// A mark that spans lines is closed and opened again at each line end.
    fn write_to(&mut self, end: usize, class: &str) {
        while self.written < end {
            self.enter_line();
            let part = self.written.max(self.visible.start)..end.min(self.visible.end);
            match self.passage.text.get(part).unwrap_or_default() {
                "" => {}
                text if class.is_empty() => push_text(self.html, text),
                text => {
                    self.html.extend(["<span class=\"", class, "\">"]);
                    push_text(self.html, text);
                    self.html.push_str("</span>");
                }
            }
            self.written = end.min(self.line_span.end + 1);
            if self.written > self.line_span.end {
                self.leave_line("\n");
            }
        }
    }

    /// The link names only a position. It is resolved when it is followed, so a page costs no resolving.
    fn write_link(&mut self, end: usize, class: &str, role: NameRole) {
        let (links, before) = (&self.options.links, self.passage.bytes_before);
        match role {
            NameRole::Mention(offset) => {
                let has_several = links.with_several_definitions.contains(&(before + offset));
                self.html.push_str(if has_several { "<a class=\"several\" href=\"?def=" } else { "<a href=\"?def=" });
                self.write_place(offset);
                self.html.push_str("\">");
            }
            NameRole::Definition(kind) => {
                self.html.push_str("<a");
                let name = &self.passage.text[self.written..end];
                // A number would take the place of a line's anchor.
                if !name.starts_with(|c: char| c.is_ascii_digit()) && !name.contains('"') {
                    self.html.push_str(" name=\"");
                    push_text(self.html, name);
                    self.html.push('"');
                }
                if links.unreferenced.contains(&(before + self.written)) {
                    self.html.push_str(" data-unused");
                }
                self.html.push_str(" href=\"?refs=");
                self.write_place(self.written);
                let rest = " intelliWindow-symbol\" data-definition-place=\"def\">";
                self.html.extend(["\" class=\"", definition_class(kind), rest]);
            }
        }
        self.write_to(end, class);
        self.html.push_str("</a>");
    }

    fn write_place(&mut self, offset: usize) {
        let (mut line, mut column) = (itoa::Buffer::new(), itoa::Buffer::new());
        self.html.extend([line.format(self.line), ":", column.format(offset - self.line_span.start + 1), self.pin]);
    }

    fn enter_line(&mut self) {
        if self.is_in_line {
            return;
        }
        (self.line, self.is_in_line) = (self.line + 1, true);
        let (text, start) = (&self.passage.text, self.written);
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let is_asked = self.options.asked == Some(self.line);
        let from = end.min(start + if is_asked { self.options.skipped_bytes } else { 0 });
        let to = end.min(from + self.options.line_bytes);
        (self.line_span, self.visible) = (start..end, text.floor_char_boundary(from)..text.floor_char_boundary(to));

        let mut digits = itoa::Buffer::new();
        let number = digits.format(self.line);
        if self.line % CHUNK_LINES == 1 {
            let class = if self.lines.end() - self.line < CHUNK_LINES - 1 { "chunk short" } else { "chunk" };
            let wrapper = if self.is_chunk_wrapped() { "<noscript>" } else { "" };
            self.html.extend(["<span class=\"", class, "\" data-line=\"", number, "\">", wrapper]);
        }
        let class = if self.line.is_multiple_of(10) { "hl" } else { "l" };
        // Focus brings a line into view without a script.
        let ending = if is_asked { "\" autofocus>" } else { "\">" };
        self.html.extend(["<a class=\"", class, "\" name=\"", number, "\" href=\"#", number, ending, number, "</a>"]);
        self.html.extend(self.options.strip.get((self.line - self.lines.start()) as usize).copied());
        self.write_cut(start..self.visible.start, "before");
        self.open_test_line();
    }

    fn open_test_line(&mut self) {
        let Some(part) = self.passage.test_lines.get(&self.line) else { return };
        let (pin, chosen_run) = (self.pin, self.options.chosen_run);
        self.html.push_str(&match *part {
            TestLine::Run { first } if first == self.line && Some(first) == chosen_run => {
                format!(r#"<a class="run" href="?{pin}#{first}" title="Show all checks"></a><span class="chosen">"#)
            }
            TestLine::Run { first } if first == self.line => {
                format!(r#"<a class="run" href="?run={first}{pin}#{first}" title="Dim the checks that this line does not run"></a><span>"#)
            }
            TestLine::Run { first } if Some(first) == chosen_run => r#"<span class="chosen">"#.to_owned(),
            TestLine::Run { .. } => "<span>".to_owned(),
            TestLine::Skipped => r#"<span class="skipped">"#.to_owned(),
            TestLine::NeverRun => r#"<span class="never-run">"#.to_owned(),
        });
        self.is_wrapped = true;
    }

    fn leave_line(&mut self, line_end: &str) {
        self.is_in_line = false;
        if std::mem::take(&mut self.is_wrapped) {
            self.html.push_str("</span>");
        }
        self.write_cut(self.visible.end..self.line_span.end, "more");
        self.html.push_str(line_end);
        if self.line.is_multiple_of(CHUNK_LINES) || self.line == *self.lines.end() {
            self.html.push_str(if self.is_chunk_wrapped() { "</noscript></span>" } else { "</span>" });
        }
    }

    /// A link to what is left out of the line.
    fn write_cut(&mut self, left_out: Range<usize>, side: &str) {
        if !left_out.is_empty() {
            let (line, pin, length) = (self.line, self.pin, left_out.len());
            let (column, size) = (left_out.start - self.line_span.start + 1, bytes(length as u64));
            self.html.push_str(&format!(
                r#"<a class="cut {side}" href="?line={line}&amp;column={column}{pin}#{line}" data-bytes="{length}">{size} {side} in this line</a>"#
            ));
        }
    }

    /// The first screen is never wrapped, nor is a short last chunk, whose height the style sheet cannot know.
    fn is_chunk_wrapped(&self) -> bool {
        let chunk_of = |line: u32| (line - 1) / CHUNK_LINES;
        let (chunk, opening) = (chunk_of(self.line), self.options.asked.unwrap_or(*self.lines.start()));
        self.is_long && chunk != chunk_of(opening) && chunk < self.lines.end() / CHUNK_LINES
    }
}

/// OpenGrok's, which its clients read.
fn definition_class(kind: Kind) -> &'static str {
    match kind {
        Kind::Function | Kind::Method => "xf",
        Kind::Macro => "xm",
        Kind::Class | Kind::Multiclass => "xc",
        Kind::Struct => "xs",
        Kind::Enum => "xe",
        Kind::Enumerator => "xer",
        Kind::Type | Kind::Alias => "xt",
        Kind::Namespace | Kind::Module => "xn",
        Kind::Interface => "xi",
        Kind::Union => "xu",
        Kind::Field => "xmb",
        Kind::Label => "xlbl",
        _ => "xv",
    }
}
