//! The control-flow graph of a function in LLVM IR or MIR.

use askama::Template;
use bstr::ByteSlice;
use symtrail_protocol::figures::{count, counted};
use symtrail_protocol::{Flow, FlowBlock, FlowEdge, GetFlow, Location, Token, TokenKind, Tokenize, Warning};
use unicode_width::UnicodeWidthStr;

use super::{Preface, target};
use crate::drawing::{Arrow, BodyLine, Drawing, Graph, GraphNode, Walk, shortened};
use crate::failure::{Failure, Reply};
use crate::markup::{class_of, push_text};
use crate::pages::{Link, PageFrame, html};
use crate::request::Request;

const MAX_COLUMNS: usize = 88;
const MAX_LABEL_COLUMNS: usize = 28;

/// A longer block shows its start and its end.
const MAX_LINES: usize = 32;

const MAX_LISTED_BLOCKS: usize = 10_000;

#[derive(Template)]
#[template(path = "flow.html")]
struct FlowPage {
    frame: PageFrame,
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
    let (flow, mut others) =
        request.limited().ask(GetFlow { target: target.clone(), projects: request.projects()? })?;
    let Some(flow) = flow else {
        return Err(Failure::not_found_in("that is no function of LLVM IR or MIR with a body", &others.incomplete));
    };
    if flow.blocks.is_empty() {
        return Err(Failure::not_found(format!("`{}` has no blocks", flow.name)));
    }
    if flow.blocks.len() > MAX_LISTED_BLOCKS {
        others
            .incomplete
            .push(Warning::Remark(format!("only the first {} blocks are listed", count(MAX_LISTED_BLOCKS))));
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
        drawing: graph(&flow, &walk, &file, bodies(request, &flow, has_code)?).draw(),
        blocks: rows(&flow, &walk, &file),
    })
}

fn graph(flow: &Flow, walk: &Walk, file: &str, mut bodies: Vec<Vec<BodyLine>>) -> Graph {
    let node = |(number, block): (usize, &FlowBlock)| GraphNode {
        title: shortened(&block.name, MAX_COLUMNS),
        tooltip: format!("{}, line {}", shortened(&block.name, MAX_COLUMNS), block.line),
        href: Some(format!("{file}#{}", block.line)),
        class: match walk.is_reached[number] {
            _ if flow.current == Some(number) => "current",
            true => "",
            false => "outside",
        },
        body: bodies.get_mut(number).map(std::mem::take).unwrap_or_default(),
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

/// The highlighted instructions of each block. There are none if they are hidden, or the graph is too big to draw.
fn bodies(request: &Request, flow: &Flow, has_code: bool) -> Result<Vec<Vec<BodyLine>>, Failure> {
    let blocks = flow.blocks.iter().filter(|_| has_code && flow.blocks.len() <= crate::drawing::MAX_NODES);
    let shown = Vec::from_iter(blocks.map(|block| shown_lines(&block.lines)));
    let mut tokens = request.ask(Tokenize { language: flow.language, lines: shown.concat() })?.into_iter();
    let mut body = |lines: &[String]| lines.iter().zip(&mut tokens).map(|(line, its)| highlighted(line, its)).collect();
    Ok(shown.iter().map(|lines| body(lines)).collect())
}

fn shown_lines(lines: &[String]) -> Vec<String> {
    let indent_of = |line: &str| line.len() - line.trim_ascii_start().len();
    let indent = lines.iter().map(|line| indent_of(line)).min().unwrap_or(0);
    let shown = |line: &String| shortened(&line[indent..], MAX_COLUMNS);
    if lines.len() <= MAX_LINES {
        return lines.iter().map(shown).collect();
    }
    let (start, end) = (&lines[..MAX_LINES / 2], &lines[lines.len() + 1 - MAX_LINES / 2..]);
    let gap = format!("; … {} more lines", count(lines.len() - start.len() - end.len()));
    start.iter().map(shown).chain([gap]).chain(end.iter().map(shown)).collect()
}

fn highlighted(line: &str, tokens: Vec<Token>) -> BodyLine {
    let (mut markup, mut written) = (String::new(), 0);
    for Token { range, kind } in tokens.into_iter().filter(|token| token.kind != TokenKind::Name) {
        push_text(&mut markup, &line[written..range.start]);
        markup.extend(["<tspan class=\"", class_of(kind), "\">"]);
        push_text(&mut markup, &line[range.clone()]);
        markup.push_str("</tspan>");
        written = range.end;
    }
    push_text(&mut markup, &line[written..]);
    BodyLine { markup, columns: line.width() }
}
