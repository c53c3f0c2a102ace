//! A comparison as the rows of a table. Each line opens with its number, in the markup that OpenGrok's clients read.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use symtrail_diff::{Line as DiffLine, Section as DiffSection};
use symtrail_protocol::figures::count;
use symtrail_protocol::{Highlight, MAX_MARKED_COLUMN, NameRole, PathVersion, ReadPassages};

use crate::markup::{class_of, push_text};
use crate::request::Request;

/// A longer diff is plain, since colours and links make it many times bigger.
const MAX_HIGHLIGHTED_LINES: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

/// The colours and links of the lines that a diff shows of one version.
#[derive(Default)]
struct Highlights {
    /// By line number. Their offsets count from the start of the line.
    lines: HashMap<usize, Vec<Highlight>>,
    /// What stands before and after a question in the address of a link.
    page: String,
    pin: String,
}

impl Highlights {
    /// If they cannot be read, the diff is plain.
    fn read(request: &Request, path: PathVersion, numbers: &[usize]) -> Highlights {
        let own_path = path.past.as_ref().map_or(&path.location.path, |past| &past.path);
        let page = request.site.link("xref", &path.location.project, own_path);
        let pin = path.past.as_ref().map(|past| format!("&amp;r={}", past.commit)).unwrap_or_default();
        let mut lines = HashMap::<usize, Vec<Highlight>>::from_iter(numbers.iter().map(|&number| (number, Vec::new())));
        let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) else { return Highlights::default() };
        let _ = request.client.stream(
            ReadPassages { path, lines: first as u32..=last as u32, chosen_run: None },
            |passage| {
                let mut start = 0;
                for (number, text) in (passage.first_line as usize..).zip(passage.text.split_inclusive('\n')) {
                    let end = start + text.trim_end_matches('\n').len();
                    let after = &passage.highlights[passage.highlights.partition_point(|it| it.range.end <= start)..];
                    let here =
                        after.iter().take_while(|it| it.range.start < end.min(start + MAX_MARKED_COLUMN)).map(|it| {
                            Highlight {
                                range: it.range.start.saturating_sub(start)..it.range.end.min(end) - start,
                                style: it.style,
                                link: it.link.map(|role| match role {
                                    NameRole::Mention(offset) => NameRole::Mention(offset.saturating_sub(start)),
                                    definition => definition,
                                }),
                            }
                        });
                    if let Some(wanted) = lines.get_mut(&number) {
                        wanted.extend(here);
                    }
                    start += text.len();
                }
                ControlFlow::Continue(())
            },
        );
        Highlights { lines, page, pin }
    }
}

pub struct DiffTable<'a> {
    sections: &'a [DiffSection<'a>],
    highlights: [Highlights; 2],
    /// The address that shows the hidden lines. It must be percent-encoded.
    unfolded: Option<&'a str>,
    html: String,
}

impl<'a> DiffTable<'a> {
    /// `versions` are the old and the new one, where there is such a file.
    pub fn new(
        request: &Request,
        sections: &'a [DiffSection<'a>],
        versions: [Option<PathVersion>; 2],
        unfolded: Option<&'a str>,
    ) -> DiffTable<'a> {
        let [old, new] = versions;
        let highlights = [(old, Side::Old), (new, Side::New)].map(|(version, side)| {
            let numbers =
                Vec::from_iter(sections.iter().flat_map(|section| lines_of(section, side)).map(|line| line.number));
            let version = version.filter(|_| numbers.len() <= MAX_HIGHLIGHTED_LINES);
            version.map(|version| Highlights::read(request, version, &numbers)).unwrap_or_default()
        });
        DiffTable { sections, highlights, unfolded, html: String::new() }
    }

    pub fn side_by_side(mut self) -> String {
        for (section, next_line) in self.with_next_lines(Side::New) {
            let [old, new] = [Side::Old, Side::New].map(|side| lines_of(section, side));
            let is_changed = matches!(section, DiffSection::Changed { .. });
            for row in 0..old.len().max(new.len()) {
                self.html.push_str("<tr>");
                for (line, side) in [(old.get(row), Side::Old), (new.get(row), Side::New)] {
                    self.push_cell(line.copied().as_slice(), side, is_changed && line.is_some(), side == Side::New);
                }
                self.html.push_str("</tr>\n");
            }
            self.push_gap(section, 2, next_line);
        }
        self.html
    }

    /// With both `sides`, it is a unified diff.
    pub fn one_column(mut self, sides: &[Side]) -> String {
        let last = sides[sides.len() - 1];
        for (section, next_line) in self.with_next_lines(last) {
            let is_changed = matches!(section, DiffSection::Changed { .. });
            for &side in sides.iter().filter(|side| is_changed || **side == last) {
                let lines = lines_of(section, side);
                if !lines.is_empty() {
                    self.html.push_str("<tr>");
                    self.push_cell(&lines, side, is_changed, side == last);
                    self.html.push_str("</tr>\n");
                }
            }
            self.push_gap(section, 1, next_line);
        }
        self.html
    }

    /// Each section, with the number of its first line on one side.
    fn with_next_lines(&self, side: Side) -> impl Iterator<Item = (&'a DiffSection<'a>, usize)> + use<'a> {
        self.sections.iter().scan(1, move |next, section| {
            Some((section, std::mem::replace(next, *next + section.lengths()[side as usize])))
        })
    }

    fn push_cell(&mut self, lines: &[&DiffLine], side: Side, is_changed: bool, has_anchors: bool) {
        let (cell, number_opening, number_closing) = match side {
            _ if !is_changed => ("<td>", r#"<span class="it">"#, "</span>"),
            Side::Old => (r#"<td class="removed">"#, r#"<del class="d">"#, "</del>"),
            Side::New => (r#"<td class="added">"#, r#"<span class="a it">"#, "</span>"),
        };
        self.html.push_str(cell);
        for line in lines {
            let mut digits = itoa::Buffer::new();
            let number = digits.format(line.number);
            match has_anchors && self.unfolded.is_some() {
                true => self.html.extend([r#"<span class="row" id="L"#, number, r#"">"#]),
                false => self.html.push_str(r#"<span class="row">"#),
            }
            self.html.extend([number_opening, number, number_closing]);
            push_line(&mut self.html, line, &self.highlights[side as usize]);
            if is_changed && !line.text.ends_with('\n') {
                self.html.push_str("<i>no line end</i>");
            }
            self.html.push_str("<br/></span>");
        }
        self.html.push_str("</td>");
    }

    fn push_gap(&mut self, section: &DiffSection, columns: usize, first_line: usize) {
        let words = match section {
            DiffSection::Hidden(lines) => format!("{} unchanged lines hidden", count(*lines)),
            DiffSection::Skipped(_) => "Other changes hidden".to_owned(),
            _ => return,
        };
        let content = match self.unfolded {
            Some(href) => format!(r#"<a href="{}#L{first_line}">{words}</a>"#, href.replace('&', "&amp;")),
            None => words,
        };
        self.html.push_str(&format!("<tr><td class=\"gap\" colspan=\"{columns}\">{content}</td></tr>\n"));
    }
}

fn lines_of<'s>(section: &'s DiffSection, side: Side) -> Vec<&'s DiffLine<'s>> {
    match (section, side) {
        (DiffSection::Same(pairs), Side::Old) => pairs.iter().map(|(old, _)| old).collect(),
        (DiffSection::Same(pairs), Side::New) => pairs.iter().map(|(_, new)| new).collect(),
        (DiffSection::Changed { removed: lines, .. }, Side::Old)
        | (DiffSection::Changed { added: lines, .. }, Side::New) => lines.iter().collect(),
        _ => Vec::new(),
    }
}

fn push_line(html: &mut String, DiffLine { number, text, marks }: &DiffLine, highlights: &Highlights) {
    let (body, mut shown) = (text.strip_suffix('\n').unwrap_or(text), 0);
    // The file as it is now may have changed between the two reads.
    let own = highlights.lines.get(number).into_iter().flatten().filter(|it| body.get(it.range.clone()).is_some());
    for Highlight { range, style, link } in own {
        push_marked(html, body, shown..range.start, marks);
        let question = link.map(|role| match role {
            NameRole::Mention(offset) => ("def", offset),
            NameRole::Definition(_) => ("refs", range.start),
        });
        let (Highlights { page, pin, .. }, class) = (highlights, class_of(*style));
        html.extend(
            question.map(|(word, offset)| {
                format!(r#"<a href="{page}?{word}={number}:{}{pin}" tabindex="-1">"#, offset + 1)
            }),
        );
        html.extend((!class.is_empty()).then(|| format!(r#"<span class="t{class}">"#)));
        push_marked(html, body, range.clone(), marks);
        html.extend((!class.is_empty()).then_some("</span>").into_iter().chain(question.map(|_| "</a>")));
        shown = range.end;
    }
    push_marked(html, body, shown..body.len(), marks);
}

/// A part of `text`, with as much of each mark as lies in it.
fn push_marked(html: &mut String, text: &str, part: Range<usize>, marks: &[Range<usize>]) {
    let mut shown = part.start;
    for mark in
        marks[marks.partition_point(|mark| mark.end <= part.start)..].iter().take_while(|mark| mark.start < part.end)
    {
        let (start, end) = (mark.start.max(shown), mark.end.min(part.end));
        push_text(html, &text[shown..start]);
        if start < end {
            html.push_str("<mark>");
            push_text(html, &text[start..end]);
            html.push_str("</mark>");
        }
        shown = end;
    }
    push_text(html, &text[shown..part.end]);
}
