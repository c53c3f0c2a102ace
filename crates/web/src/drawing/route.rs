//! The line of each arrow. It runs straight down through a row of boxes and bends only between rows, so it crosses
//! no box, however their heights differ.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Graph;
use super::layout::{Course, LOOP_WIDTH, PORT_GAP, Rectangle};

const HEAD_LENGTH: f64 = 8.0;

/// As the `d` of a path each.
pub struct ArrowPath {
    pub line: String,
    pub head: String,
    pub label: (f64, f64),
}

pub fn routes(graph: &Graph, boxes: &[Rectangle], courses: &[Course]) -> Vec<ArrowPath> {
    // The boxes of a row have the same top.
    let mut rows: BTreeMap<i64, f64> = BTreeMap::new();
    for Rectangle { y, height, .. } in boxes {
        let bottom = rows.entry(*y as i64).or_default();
        *bottom = bottom.max(y + height);
    }
    let row_at =
        |y: f64| rows.range(..=y as i64).next_back().map(|(top, end)| (*top as f64, *end)).filter(|it| y <= it.1);
    let starts = ports(boxes, courses, |course| Some((course.upper, course.points.first()?.0)));
    let ends = ports(boxes, courses, |course| Some((course.lower, course.points.last()?.0)));

    let route = |(number, (arrow, course)): (usize, (&super::Arrow, &Course))| {
        let (upper, lower) = (boxes[course.upper], boxes[course.lower]);
        if course.upper == course.lower {
            return round_the_side(upper, arrow.label_width());
        }
        let ((left, top), (right, bottom)) = ((starts[number], upper.y + upper.height), (ends[number], lower.y));
        let points_up = (arrow.from != course.upper) != graph.has_heads_at_start;
        let leaves_at = row_at(top).map_or(top, |(_, end)| end).max(top + HEAD_LENGTH);
        let mut line = format!("M{left} {}V{leaves_at}", if points_up { top + HEAD_LENGTH } else { top });
        let mut last = (left, leaves_at);
        let stops = course.points.iter().map(|&(x, y)| (x, row_at(y).unwrap_or((y, y))));
        // Without a label to pass, one bend across a gap is calmer than two.
        let stops =
            stops.filter(|&(x, (start, end))| start < end || (!arrow.label.is_empty() && (x, start) == course.label));
        for (x, (start, end)) in stops.chain([(right, (bottom - HEAD_LENGTH, bottom - HEAD_LENGTH))]) {
            let middle = (last.1 + start) / 2.0;
            let _ = write!(line, "C{} {middle} {x} {middle} {x} {start}V{end}", last.0);
            last = (x, end);
        }
        let head = match points_up {
            true => {
                let _ = write!(line, "V{bottom}");
                format!("M{left} {top}l4 {HEAD_LENGTH}h-8z")
            }
            false => format!("M{right} {bottom}l4 -{HEAD_LENGTH}h-8z"),
        };
        ArrowPath { line, head, label: course.label }
    };
    graph.arrows.iter().zip(courses).enumerate().map(route).collect()
}

fn round_the_side(Rectangle { x, y, width, height }: Rectangle, label_width: f64) -> ArrowPath {
    let (side, top, bottom) = (x + width, y + 7.0, y + height - 7.0);
    let (tip, far) = (side + HEAD_LENGTH, side + LOOP_WIDTH - 4.0);
    ArrowPath {
        line: format!(
            "M{side} {bottom}H{tip}Q{far} {bottom} {far} {}V{}Q{far} {top} {tip} {top}",
            bottom - 6.0,
            top + 6.0
        ),
        head: format!("M{side} {top}l{HEAD_LENGTH} 4v-8z"),
        label: (side + LOOP_WIDTH + label_width / 2.0, y + height / 2.0),
    }
}

/// Where each arrow meets one side of its box: as near as it can to where `aim` says that it comes from.
fn ports(boxes: &[Rectangle], courses: &[Course], aim: impl Fn(&Course) -> Option<(usize, f64)>) -> Vec<f64> {
    let mut aims: Vec<_> = courses.iter().enumerate().filter_map(|(arrow, it)| Some((aim(it)?, arrow))).collect();
    aims.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut ports = vec![0.0; courses.len()];
    for side in aims.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let Rectangle { x, width, .. } = boxes[side[0].0.0];
        let mut taken = x;
        for (rank, &((_, wanted), arrow)) in side.iter().enumerate() {
            taken = wanted.max(taken + PORT_GAP).min(x + width - PORT_GAP * (side.len() - rank) as f64);
            ports[arrow] = taken.round();
        }
    }
    ports
}
