//! SCIP's ranges, in both their forms and all three units of column.

use scip::types::occurrence::{Typed_enclosing_range, Typed_range};
use scip::types::{Document, MultiLineRange, Occurrence, PositionEncoding, SingleLineRange};

use crate::lines::Lines;

/// Both count from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub line: u32,
    pub column: u32,
}

impl Point {
    /// The same point in a text without its byte-order mark, which the indexer counted as `width` columns.
    pub fn without_mark(self, width: u32) -> Point {
        Point { column: self.column.saturating_sub(if self.line == 0 { width } else { 0 }), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Range {
    pub start: Point,
    pub end: Point,
}

/// `None` if it is malformed.
pub fn of_name(occurrence: &Occurrence) -> Option<Range> {
    match &occurrence.typed_range {
        Some(Typed_range::SingleLineRange(range)) => single_line(range),
        Some(Typed_range::MultiLineRange(range)) => multi_line(range),
        _ => listed(&occurrence.range),
    }
}

/// All of what the occurrence defines, if the indexer says.
pub fn of_body(occurrence: &Occurrence) -> Option<Range> {
    match &occurrence.typed_enclosing_range {
        Some(Typed_enclosing_range::SingleLineEnclosingRange(range)) => single_line(range),
        Some(Typed_enclosing_range::MultiLineEnclosingRange(range)) => multi_line(range),
        _ => listed(&occurrence.enclosing_range),
    }
}

fn single_line(range: &SingleLineRange) -> Option<Range> {
    listed(&[range.line, range.start_character, range.end_character])
}

fn multi_line(range: &MultiLineRange) -> Option<Range> {
    listed(&[range.start_line, range.start_character, range.end_line, range.end_character])
}

fn listed(numbers: &[i32]) -> Option<Range> {
    let point = |line: i32, column: i32| Some(Point { line: line.try_into().ok()?, column: column.try_into().ok()? });
    let (start, end) = match *numbers {
        [line, start, end] => (point(line, start)?, point(line, end)?),
        [line, start, end_line, end] => (point(line, start)?, point(end_line, end)?),
        _ => return None,
    };
    (start <= end).then_some(Range { start, end })
}

/// What a column counts.
#[derive(Clone, Copy)]
pub enum ColumnUnit {
    Utf8,
    Utf16,
    Utf32,
}

impl ColumnUnit {
    /// Older indexers do not say, and count as their own language does.
    pub fn candidates(document: &Document, text: &str) -> &'static [ColumnUnit] {
        match document.position_encoding.enum_value_or_default() {
            _ if text.is_ascii() => &[ColumnUnit::Utf8],
            PositionEncoding::UTF8CodeUnitOffsetFromLineStart => &[ColumnUnit::Utf8],
            PositionEncoding::UTF16CodeUnitOffsetFromLineStart => &[ColumnUnit::Utf16],
            PositionEncoding::UTF32CodeUnitOffsetFromLineStart => &[ColumnUnit::Utf32],
            PositionEncoding::UnspecifiedPositionEncoding => &[ColumnUnit::Utf8, ColumnUnit::Utf32, ColumnUnit::Utf16],
        }
    }

    /// The point's byte offset in the text, if the text has such a point.
    pub fn offset(self, lines: &Lines, point: Point) -> Option<usize> {
        let width = match self {
            ColumnUnit::Utf8 => return lines.offset(point.line + 1, point.column + 1),
            ColumnUnit::Utf16 => char::len_utf16,
            ColumnUnit::Utf32 => |_| 1,
        };
        let (mut letters, mut units, mut bytes) = (lines.line(point.line + 1)?.chars(), 0, 0);
        while units < point.column as usize {
            let letter = letters.next()?;
            (units, bytes) = (units + width(letter), bytes + letter.len_utf8());
        }
        lines.offset(point.line + 1, bytes as u32 + 1).filter(|_| units == point.column as usize)
    }
}
