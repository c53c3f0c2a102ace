//! The line of each of a file's names, for navigation.

use std::ops::ControlFlow;

use symtrail_lang::line_end;
use symtrail_protocol::{LineMatch, MAX_LINE_CHARS};

use super::probe::{Name, Probe};
use super::reader::{Stretch, TextReader};
use crate::decode::as_str;
use crate::error::Result;
use crate::indexed_file::File;

/// Enough of a line on each side of a name for any window on it. A line can hold a million names.
const REACH_BYTES: usize = 4 * MAX_LINE_CHARS + 4;

/// One line for each name, given by its offset and spelling in rising order.
pub fn lines_of_names<'a>(
    reader: &mut TextReader<'a>,
    file: &File<'a>,
    names: &[(usize, &str)],
) -> Result<Vec<LineMatch>> {
    let probe = Probe::Names(names.iter().map(|(offset, name)| Name::new(*offset, name)).collect());
    let mut lines = Vec::new();
    let _ = reader.for_each_stretch(file, &[probe], |stretch| {
        let rest = &names[lines.len()..];
        let here = rest.partition_point(|(offset, _)| *offset < stretch.bytes_before + stretch.text.len());
        lines.extend(lines_in(stretch, &rest[..here]));
        Ok(ControlFlow::Continue(()))
    })?;
    // An empty file has no stretch, and can still be what an import leads to.
    lines.resize(
        names.len(),
        LineMatch { number: 1, column: 1, spans: Vec::from_iter(Some(0..0)), ..LineMatch::default() },
    );
    Ok(lines)
}

/// As [`lines_of_names`], for names that all lie in `stretch`.
pub fn lines_in(stretch: &Stretch, names: &[(usize, &str)]) -> Vec<LineMatch> {
    let text = as_str(&stretch.text);
    let (mut number, mut line) = (stretch.lines_before + 1, 0..line_end(text.as_bytes(), 0));
    let line_of = |(offset, name): &(usize, &str)| {
        let span = Name::new(*offset, name).span_in(&text, stretch.bytes_before);
        while line.end < span.start {
            (number, line) = (number + 1, line.end + 1..line_end(text.as_bytes(), line.end + 1));
        }
        let start = text.floor_char_boundary(line.start.max(span.start.saturating_sub(REACH_BYTES)));
        let end = text.floor_char_boundary(line.end.min(span.start + REACH_BYTES));
        let (column, in_window) = (span.start - line.start + 1, span.start - start..span.end.min(end) - start);
        let spans = vec![in_window];
        let mut found = LineMatch {
            number,
            column,
            offset: *offset,
            text: text[start..end].to_owned(),
            spans,
            ..LineMatch::default()
        };
        found.clip(MAX_LINE_CHARS);
        found
    };
    names.iter().map(line_of).collect()
}
