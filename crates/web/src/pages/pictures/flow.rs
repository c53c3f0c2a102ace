//! The control-flow graph of a function in LLVM IR or MIR.

use askama::Template;
use bstr::ByteSlice;
use symtrail_engine::figures::{count, counted};
use symtrail_engine::{Flow, FlowBlock, FlowEdge, Language, Location, Token, TokenKind, tokens};
use unicode_width::UnicodeWidthStr;

use super::{Preface, target};
use crate::drawing::{Arrow, BodyLine, Drawing, Graph, Node, Walk, shortened};
use crate::failure::{Failure, Reply};
use crate::markup::{class_of, push_text};
use crate::pages::{Frame, Link, TIME_LIMIT, html};
use crate::request::Request;

const MAX_COLUMNS: usize = 88;
const MAX_LABEL_COLUMNS: usize = 28;

/// A longer block shows its start and its end.
const MAX_LINES: usize = 32;

const MAX_LISTED_BLOCKS: usize = 10_000;

#[derive(Template)]
#[template(path = "flow.html")]
struct FlowPage {
    frame: Frame,
    preface: Preface,
    summary: String,
    /// Shows or hides the instructions.
    toggle: Link,
    drawing: Result<Drawing, String>,
    blocks: Vec<BlockRow>,
}

struct BlockRow {
    link: Link,
    is_reached: bool,
    /// Each block that it leads to, and when.
    successors: Vec<(Link, String)>,
}

pub fn flow(request: &Request) -> Reply {
    let target = target(request)?;
    let (flow, mut others) = request.view.flow(&target, &request.projects()?, TIME_LIMIT)?;
    let Some(flow) = flow else {
        others.incomplete.insert(0, "that is no function of LLVM IR or MIR with a body".to_owned());
        return Err(Failure::not_found(others.incomplete.join("; ")));
    };
    if flow.blocks.is_empty() {
        return Err(Failure::not_found(format!("`{}` has no blocks", flow.name)));
    }
    if flow.blocks.len() > MAX_LISTED_BLOCKS {
        others.incomplete.push(format!("only the first {} blocks are listed", count(MAX_LISTED_BLOCKS)));
    }
    let Location { project, path } = &flow.location;
    let file = request.site.link("xref", project, path);
    let walk = Walk::new(flow.blocks.len(), &flow.edges.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>());
    let has_code = request.parameter("show") != Some("names");
    let (frame, mut preface) = Preface::new(request, &target, "Control flow", flow.name.clone(), others);
    let line = flow.place.0;
    preface.links.push(Link { text: format!("{project}/{}:{line}", path.as_bstr()), href: format!("{file}#{line}") });
    html(&FlowPage {
        frame,
        preface,
        summary: format!("{}, {}", counted(flow.blocks.len(), "block"), counted(flow.edges.len(), "edge")),
        toggle: Link {
            text: if has_code { "Hide the instructions" } else { "Show the instructions" }.to_owned(),
            href: format!("?{}", request.with_parameter("show", has_code.then_some("names"))),
        },
        drawing: graph(&flow, &walk, &file, has_code).draw(),
        blocks: rows(&flow, &walk, &file),
    })
}

fn graph(flow: &Flow, walk: &Walk, file: &str, has_code: bool) -> Graph {
    let has_code = has_code && flow.blocks.len() <= crate::drawing::MAX_NODES;
    let node = |(number, block): (usize, &FlowBlock)| Node {
        title: shortened(&block.name, MAX_COLUMNS),
        tooltip: format!("{}, line {}", shortened(&block.name, MAX_COLUMNS), block.line),
        href: Some(format!("{file}#{}", block.line)),
        class: match walk.is_reached[number] {
            _ if flow.current == Some(number) => "current",
            true => "",
            false => "outside",
        },
        body: if has_code { body(&block.lines, flow.language) } else { Vec::new() },
        aside: None,
    };
    let arrow = |(edge, is_back): (&FlowEdge, &bool)| Arrow {
        from: edge.from,
        to: edge.to,
        label: shortened(&edge.labels.join(", "), MAX_LABEL_COLUMNS),
        tooltip: format!("{} → {} {}", flow.blocks[edge.from].name, flow.blocks[edge.to].name, remark(edge, *is_back)),
        class: match edge.labels.first().map(String::as_str) {
            _ if edge.is_doubtful => "doubtful",
            _ if *is_back => "back",
            Some("true") => "true",
            Some("false") => "false",
            Some(label) if label.starts_with("unwind") => "unwind",
            _ => "",
        },
    };
    Graph {
        description: "The control-flow graph. The table of blocks below says the same.".to_owned(),
        nodes: flow.blocks.iter().enumerate().map(node).collect(),
        arrows: flow.edges.iter().zip(&walk.is_back).map(arrow).collect(),
        has_heads_at_start: false,
    }
}

fn rows(flow: &Flow, walk: &Walk, file: &str) -> Vec<BlockRow> {
    let link =
        |block: &FlowBlock| Link { text: shortened(&block.name, MAX_COLUMNS), href: format!("{file}#{}", block.line) };
    let row = |(block, is_reached): (_, &bool)| BlockRow {
        link: link(block),
        is_reached: *is_reached,
        successors: Vec::new(),
    };
    let mut rows: Vec<BlockRow> = flow.blocks.iter().zip(&walk.is_reached).take(MAX_LISTED_BLOCKS).map(row).collect();
    for (edge, is_back) in flow.edges.iter().zip(&walk.is_back).filter(|(edge, _)| edge.from < MAX_LISTED_BLOCKS) {
        rows[edge.from].successors.push((link(&flow.blocks[edge.to]), remark(edge, *is_back)));
    }
    rows
}

fn remark(edge: &FlowEdge, is_back: bool) -> String {
    let words: Vec<&str> = edge.labels.iter().map(String::as_str).chain(is_back.then_some("back edge")).collect();
    if words.is_empty() { String::new() } else { format!("({})", words.join(", ")) }
}

fn body(lines: &[String], language: Language) -> Vec<BodyLine> {
    let indent_of = |line: &str| line.len() - line.trim_ascii_start().len();
    let indent = lines.iter().map(|line| indent_of(line)).min().unwrap_or(0);
    let shown = |line: &String| highlighted(&shortened(&line[indent..], MAX_COLUMNS), language);
    if lines.len() <= MAX_LINES {
        return lines.iter().map(shown).collect();
    }
    let (start, end) = (&lines[..MAX_LINES / 2], &lines[lines.len() + 1 - MAX_LINES / 2..]);
    let gap = format!("; … {} more lines", count(lines.len() - start.len() - end.len()));
    start.iter().map(shown).chain([highlighted(&gap, language)]).chain(end.iter().map(shown)).collect()
}

fn highlighted(line: &str, language: Language) -> BodyLine {
    let (mut markup, mut written) = (String::new(), 0);
    for Token { range, kind } in tokens(language, line).filter(|token| token.kind != TokenKind::Name) {
        push_text(&mut markup, &line[written..range.start]);
        markup.extend(["<tspan class=\"", class_of(kind), "\">"]);
        push_text(&mut markup, &line[range.clone()]);
        markup.push_str("</tspan>");
        written = range.end;
    }
    push_text(&mut markup, &line[written..]);
    BodyLine { markup, columns: line.width() }
}
