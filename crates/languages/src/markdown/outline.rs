//! Markdown's headings, each of which holds its section.

use symtrail_outline::{Builder, Kind, Symbol, SymbolId};

use crate::lines::{lines, on_line, span_in};

pub(super) fn read<'a>(text: &'a str, builder: &mut Builder<'a>) {
    let mut sections: Vec<(usize, SymbolId)> = Vec::new();
    // What ends the current block of code, or the front matter.
    let mut fence = (text.starts_with("---\n") && text.contains("\n---")).then_some("---");
    let mut paragraph: Option<&str> = None;
    for line in lines(text).skip(usize::from(fence.is_some())) {
        let content = line.trim_ascii();
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        let above = paragraph.take();
        if let Some(closing) = fence {
            fence = fence.filter(|_| !content.starts_with(closing));
        } else if content.starts_with("```") || content.starts_with("~~~") {
            let (marks, info) = content.split_at(run_length(content));
            fence = (!info.contains('`')).then_some(marks);
        } else if let Some((level, line, title)) = heading(content, above).filter(|_| !is_indented) {
            while let Some((_, id)) = sections.pop_if(|(open, _)| *open >= level) {
                builder.close(id, span_in(text, line).start);
            }
            let parent = sections.last().map(|&(_, id)| id);
            sections.push((level, builder.add(Symbol { parent, ..on_line(text, line, title, Kind::Heading) })));
        } else if !is_indented && !content.is_empty() && !content.starts_with(['-', '*', '>', '|', '<']) {
            paragraph = Some(content);
        }
    }
    sections.into_iter().for_each(|(_, id)| builder.close(id, text.len() as u32));
}

/// The level, line and title of the heading that `line` is, or that it underlines.
fn heading<'a>(line: &'a str, above: Option<&'a str>) -> Option<(usize, &'a str, &'a str)> {
    let first = line.bytes().next().filter(|first| b"#=-".contains(first))?;
    let (marks, rest) = line.split_at(run_length(line));
    if first != b'#' {
        return above.filter(|_| rest.is_empty()).map(|title| (if first == b'=' { 1 } else { 2 }, title, title));
    }
    let without_closing = rest.trim_end_matches('#');
    let title = if without_closing.ends_with(' ') { without_closing } else { rest }.trim_ascii();
    (marks.len() <= 6 && rest.starts_with([' ', '\t']) && !title.is_empty()).then_some((marks.len(), line, title))
}

/// How many times the first byte is repeated.
fn run_length(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == line.as_bytes()[0]).count()
}
