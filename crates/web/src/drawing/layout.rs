//! Where each box goes, and through which points each arrow passes.

use dagre::graph::{Graph as Dagre, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankAlign, RankDir, Ranker};
use symtrail_protocol::figures::count;

use super::{Graph, GraphNode, LINE_HEIGHT, Walk};

/// dagre cannot be interrupted. Its work grows with these, and its stack with the first.
pub const MAX_NODES: usize = 500;
const MAX_ARROWS: usize = 1000;
const MAX_ROWS_CROSSED: usize = 3000;

const MARGIN: f64 = 16.0;

/// How far an arrow from a box to itself swings out.
pub const LOOP_WIDTH: f64 = 24.0;

/// Between two arrows on one side of a box.
pub const PORT_GAP: f64 = 14.0;

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// The way of one arrow, from the upper box to the lower, whichever way it points.
#[derive(Default)]
pub struct Course {
    pub upper: usize,
    pub lower: usize,
    /// One in each row and each gap between the two boxes. An arrow from a box to itself has none.
    pub points: Vec<(f64, f64)>,
    /// The middle of the label.
    pub label: (f64, f64),
}

pub struct Placed {
    pub width: f64,
    pub height: f64,
    pub boxes: Vec<Rectangle>,
    pub courses: Vec<Course>,
}

pub fn place(graph: &Graph) -> Result<Placed, String> {
    let walk = Walk::of(graph);
    let course = |(arrow, is_back): (&super::Arrow, &bool)| {
        let (upper, lower) = if *is_back { (arrow.to, arrow.from) } else { (arrow.from, arrow.to) };
        Course { upper, lower, ..Course::default() }
    };
    let mut courses: Vec<Course> = graph.arrows.iter().zip(&walk.is_back).map(course).collect();
    for (what, number, most) in [
        ("boxes", graph.nodes.len(), MAX_NODES),
        ("arrows", graph.arrows.len(), MAX_ARROWS),
        ("rows for its arrows to cross", rows_crossed(&walk, &courses), MAX_ROWS_CROSSED),
    ] {
        if number > most {
            return Err(format!("it has {} {what}, and the limit is {}", count(number), count(most)));
        }
    }
    let laid_out = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| ask_dagre(graph, &mut courses)));
    let (boxes, width) = laid_out.ok().flatten().ok_or("no layout was found for it")?;
    let height = boxes.iter().map(|it| it.y + it.height).fold(0.0, f64::max) + MARGIN;
    Ok(Placed { width, height, boxes, courses })
}

/// With each box as high as it can be, which is where dagre will put it.
fn rows_crossed(walk: &Walk, courses: &[Course]) -> usize {
    let mut below = vec![Vec::new(); walk.finished.len()];
    courses.iter().filter(|it| it.upper != it.lower).for_each(|it| below[it.upper].push(it.lower));
    let mut rows = vec![0; below.len()];
    for &upper in walk.finished.iter().rev() {
        below[upper].iter().for_each(|&lower| rows[lower] = rows[lower].max(rows[upper] + 1));
    }
    courses.iter().map(|it| rows[it.lower] - rows[it.upper]).sum()
}

/// Each box is wide enough for its text, and for the heads of its arrows to stay apart.
fn sizes(graph: &Graph, courses: &[Course]) -> Vec<(f64, f64)> {
    let mut ports = vec![[0; 2]; graph.nodes.len()];
    for course in courses {
        ports[course.upper][0] += 1;
        ports[course.lower][1] += 1;
    }
    let size = |(node, [below, above]): (&GraphNode, [u32; 2])| {
        let (width, height) = node.size();
        (width.max(PORT_GAP * f64::from(below.max(above) + 1)), height)
    };
    graph.nodes.iter().zip(ports).map(size).collect()
}

/// Fills in the courses, and gives the boxes and the whole width.
///
/// dagre's default way to choose rows has no bound on its steps. Its longest-path way has, but pushes boxes towards the
/// ends of the edges, so it gets the graph upside down.
fn ask_dagre(graph: &Graph, courses: &mut [Course]) -> Option<(Vec<Rectangle>, f64)> {
    // dagre breaks ties by the order of these.
    let key = |number: usize| format!("{number:04}");
    let mut room_for_loop = vec![0.0; graph.nodes.len()];
    let mut dagre = Dagre::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
    for arrow in graph.arrows.iter().filter(|arrow| arrow.from == arrow.to) {
        room_for_loop[arrow.from] = LOOP_WIDTH + arrow.label_width();
    }
    let sizes = sizes(graph, courses);
    for (number, &(width, height)) in sizes.iter().enumerate() {
        let width = width + room_for_loop[number];
        dagre.set_node(key(number), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    for (number, (arrow, course)) in graph.arrows.iter().zip(&*courses).enumerate() {
        if course.upper != course.lower {
            let (width, height) = (arrow.label_width(), if arrow.label.is_empty() { 0.0 } else { LINE_HEIGHT });
            let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            dagre.set_edge(key(course.lower), key(course.upper), Some(label), Some(&key(number)));
        }
    }
    let spacing = LayoutOptions { nodesep: 28.0, edgesep: 14.0, ranksep: 48.0, marginy: MARGIN, ..Default::default() };
    let (rankdir, rank_align, ranker) = (RankDir::BT, RankAlign::Bottom, Ranker::LongestPath);
    dagre::layout(&mut dagre, Some(LayoutOptions { rankdir, rank_align, ranker, tie_keep_first: true, ..spacing }));

    let mut boxes = Vec::new();
    let mut spans = Vec::new();
    for (number, &(width, height)) in sizes.iter().enumerate() {
        let placed = dagre.node(&key(number))?;
        let (x, y) = ((placed.x? - placed.width / 2.0).round(), (placed.y? - height / 2.0).round());
        boxes.push(Rectangle { x, y, width, height });
        spans.push((x, x + placed.width));
    }
    for (number, course) in courses.iter_mut().enumerate().filter(|(_, it)| it.upper != it.lower) {
        let edge = dagre.edge(&key(course.lower), &key(course.upper), Some(&key(number)))?;
        let between = edge.points.get(1..edge.points.len().checked_sub(1)?)?;
        course.points = between.iter().rev().map(|point| (point.x.round(), point.y.round())).collect();
        course.label = edge.x.zip(edge.y).map_or(*course.points.first()?, |(x, y)| (x.round(), y.round()));
        spans.extend(course.points.iter().map(|&(x, _)| (x, x)));
        spans.push((course.label.0 - edge.width / 2.0, course.label.0 + edge.width / 2.0));
    }

    // dagre's own bounds leave out the arrows.
    let (left, right) = spans.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let shift = MARGIN - left.floor();
    let of_arrows = courses.iter_mut().flat_map(|it| it.points.iter_mut().chain([&mut it.label])).map(|it| &mut it.0);
    of_arrows.chain(boxes.iter_mut().map(|it| &mut it.x)).for_each(|x| *x += shift);
    Some((boxes, right.ceil() + shift + MARGIN))
}
