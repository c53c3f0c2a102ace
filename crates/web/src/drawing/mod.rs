//! Boxes of text joined by arrows, as inline SVG.
//!
//! `walk` finds the edges that close a cycle, `layout` has dagre place the boxes in rows, and `route` leads the arrows
//! between them. Text is monospaced, so its size is known here without a font.

mod layout;
mod route;
mod walk;

use askama::Template;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub use layout::MAX_NODES;
pub use walk::Walk;

use crate::pages::Link;
use layout::{Placed, Rectangle};
use route::ArrowPath;

/// Enough for a column of any common monospaced font at the size that `pictures.css` sets.
const COLUMN_WIDTH: f64 = 7.4;
const LINE_HEIGHT: f64 = 17.0;
const PADDING: f64 = 9.0;
const TITLE_HEIGHT: f64 = 26.0;

#[derive(Default)]
pub struct GraphNode {
    pub title: String,
    pub tooltip: String,
    pub href: Option<String>,
    pub class: &'static str,
    pub body: Vec<BodyLine>,
    /// A second link, at the end of the title, and what it is called.
    pub aside: Option<(Link, String)>,
}

pub struct BodyLine {
    pub markup: String,
    pub columns: usize,
}

#[derive(Default)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub tooltip: String,
    pub class: &'static str,
}

/// Arrows lead down, but for those that close a cycle on the way from the first node.
pub struct Graph {
    /// For those who do not see the picture.
    pub description: String,
    pub nodes: Vec<GraphNode>,
    pub arrows: Vec<Arrow>,
    /// Whether each head is at `from`, as in a diagram of classes.
    pub has_heads_at_start: bool,
}

#[derive(Template)]
#[template(path = "drawing.html")]
pub struct Drawing {
    description: String,
    width: f64,
    height: f64,
    nodes: Vec<(GraphNode, Rectangle)>,
    arrows: Vec<(Arrow, ArrowPath)>,
}

impl Graph {
    /// Fails, with the reason, on a graph that is past a limit.
    pub fn draw(self) -> Result<Drawing, String> {
        let Placed { width, height, boxes, courses } = layout::place(&self)?;
        let routes = route::routes(&self, &boxes, &courses);
        let (nodes, arrows) = (self.nodes.into_iter().zip(boxes), self.arrows.into_iter().zip(routes));
        Ok(Drawing { description: self.description, width, height, nodes: nodes.collect(), arrows: arrows.collect() })
    }
}

impl GraphNode {
    fn size(&self) -> (f64, f64) {
        let widest = self.body.iter().map(|line| line.columns).max().unwrap_or(0);
        let width = (padded(self.title.width()) + self.aside_width()).max(padded(widest));
        let body = if self.body.is_empty() { 0.0 } else { self.body.len() as f64 * LINE_HEIGHT + PADDING };
        (width, TITLE_HEIGHT + body)
    }

    fn aside_width(&self) -> f64 {
        self.aside.as_ref().map_or(0.0, |(link, _)| padded(link.text.width()))
    }

    /// Each line of the body, and how far down its middle is.
    fn lines(&self) -> impl Iterator<Item = (&str, f64)> {
        let middle = |number: usize| TITLE_HEIGHT + PADDING / 2.0 + (number as f64 + 0.5) * LINE_HEIGHT;
        self.body.iter().enumerate().map(move |(number, line)| (&*line.markup, middle(number).round()))
    }
}

impl Arrow {
    fn label_width(&self) -> f64 {
        (self.label.width() as f64 * COLUMN_WIDTH).ceil()
    }
}

fn padded(columns: usize) -> f64 {
    (columns as f64 * COLUMN_WIDTH).ceil() + 2.0 * PADDING
}

/// At most `columns` wide with the mark at the cut, and with a space for each control character.
pub fn shortened(text: &str, columns: usize) -> String {
    let mut kept = String::new();
    let mut room = columns;
    for character in text.chars().map(|character| if character.is_control() { ' ' } else { character }) {
        // One that takes no room still counts, so that the length is bounded.
        let Some(left) = room.checked_sub(character.width().unwrap_or(1).max(1)) else {
            kept.pop();
            return kept + "…";
        };
        kept.push(character);
        room = left;
    }
    kept
}
