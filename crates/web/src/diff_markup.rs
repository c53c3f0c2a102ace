//! A comparison as the rows of a table. Each line opens with its number, in the markup that OpenGrok's clients read.

use symtrail_diff::{Line as DiffLine, Section as DiffSection};
use symtrail_protocol::figures::count;

use crate::markup::push_text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

/// `unfolded` is the address that shows the hidden lines. It must be percent-encoded.
pub fn side_by_side(sections: &[DiffSection], unfolded: &str) -> String {
    let mut html = String::new();
    for section in sections {
        match section {
            DiffSection::Same(pairs) => {
                pairs.iter().for_each(|(old, new)| push_pair(&mut html, [(Some(old), None), (Some(new), None)]));
            }
            DiffSection::Hidden(lines) => push_gap(&mut html, *lines, 2, Some(unfolded)),
            DiffSection::Changed { removed, added } => {
                for row in 0..removed.len().max(added.len()) {
                    push_pair(&mut html, [(removed.get(row), Some(Side::Old)), (added.get(row), Some(Side::New))]);
                }
            }
        }
    }
    html
}

pub fn unified(sections: &[DiffSection], unfolded: Option<&str>) -> String {
    one_column(sections, &[Side::Old, Side::New], unfolded)
}

pub fn one_side(sections: &[DiffSection], side: Side, unfolded: &str) -> String {
    one_column(sections, &[side], Some(unfolded))
}

fn one_column(sections: &[DiffSection], sides: &[Side], unfolded: Option<&str>) -> String {
    let mut html = String::new();
    for section in sections {
        match section {
            DiffSection::Same(pairs) => {
                let lines = pairs.iter().map(|(old, new)| if sides == [Side::Old] { old } else { new });
                push_block(&mut html, lines, None);
            }
            DiffSection::Hidden(lines) => push_gap(&mut html, *lines, 1, unfolded),
            DiffSection::Changed { removed, added } => {
                for (side, lines) in [(Side::Old, removed), (Side::New, added)] {
                    if sides.contains(&side) && !lines.is_empty() {
                        push_block(&mut html, lines, Some(side));
                    }
                }
            }
        }
    }
    html
}

fn push_pair(html: &mut String, cells: [(Option<&DiffLine>, Option<Side>); 2]) {
    html.push_str("<tr>");
    for (line, only_in) in cells {
        push_cell(html, line, only_in.filter(|_| line.is_some()));
    }
    html.push_str("</tr>\n");
}

fn push_block<'a>(html: &mut String, lines: impl IntoIterator<Item = &'a DiffLine<'a>>, only_in: Option<Side>) {
    html.push_str("<tr>");
    push_cell(html, lines, only_in);
    html.push_str("</tr>\n");
}

fn push_cell<'a>(html: &mut String, lines: impl IntoIterator<Item = &'a DiffLine<'a>>, only_in: Option<Side>) {
    let (cell, number_opening, number_closing) = match only_in {
        Some(Side::Old) => (r#"<td class="removed">"#, r#"<del class="d">"#, "</del>"),
        Some(Side::New) => (r#"<td class="added">"#, r#"<span class="a it">"#, "</span>"),
        None => ("<td>", r#"<span class="it">"#, "</span>"),
    };
    html.push_str(cell);
    for DiffLine { number, text, marks } in lines {
        html.extend([r#"<span class="row">"#, number_opening, itoa::Buffer::new().format(*number), number_closing]);
        let (body, mut shown) = (text.strip_suffix('\n').unwrap_or(text), 0);
        for mark in marks {
            push_text(html, &body[shown..mark.start]);
            html.push_str("<mark>");
            push_text(html, &body[mark.clone()]);
            html.push_str("</mark>");
            shown = mark.end;
        }
        push_text(html, &body[shown..]);
        if only_in.is_some() && !text.ends_with('\n') {
            html.push_str("<i>no line end</i>");
        }
        html.push_str("<br/></span>");
    }
    html.push_str("</td>");
}

fn push_gap(html: &mut String, lines: usize, columns: usize, unfolded: Option<&str>) {
    let words = format!("{} unchanged lines hidden", count(lines));
    let content = match unfolded {
        Some(href) => format!(r#"<a href="{}">{words}</a>"#, href.replace('&', "&amp;")),
        None => words,
    };
    html.push_str(&format!("<tr><td class=\"gap\" colspan=\"{columns}\">{content}</td></tr>\n"));
}
