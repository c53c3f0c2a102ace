//! The editor's positions, and the offsets that they stand for in text whose lines end in LF.

use serde::{Deserialize, Serialize};

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    #[serde(rename = "utf-8")]
    Byte,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Char,
}

/// Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Unit {
    pub fn count(self, text: &str) -> usize {
        text.chars().map(|c| self.width(c)).sum()
    }

    fn width(self, c: char) -> usize {
        match self {
            Unit::Byte => c.len_utf8(),
            Unit::Utf16 => c.len_utf16(),
            Unit::Char => 1,
        }
    }
}

/// A text with the start of each line.
pub struct Lines<'t> {
    pub text: &'t str,
    starts: Vec<usize>,
    unit: Unit,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str, unit: Unit) -> Lines<'t> {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        Lines { text, starts: [0].into_iter().chain(later).collect(), unit }
    }

    /// A line, with no line end.
    pub fn line(&self, number: usize) -> Option<&'t str> {
        let end = self.starts.get(number.checked_add(1)?).map_or(self.text.len(), |next| next - 1);
        Some(&self.text[*self.starts.get(number)?..end])
    }

    /// The byte of its line that a position stands for. One past the line's end means that end.
    pub fn column(&self, Position { line, character }: Position) -> Option<usize> {
        let (text, mut counted) = (self.line(line)?, 0);
        let mut past = text.char_indices().skip_while(|(_, c)| {
            counted += self.unit.width(*c);
            counted <= character
        });
        Some(past.next().map_or(text.len(), |(at, _)| at))
    }

    /// A position past the last line means the end of the text.
    pub fn offset(&self, position: Position) -> usize {
        self.column(position).map_or(self.text.len(), |column| self.starts[position.line] + column)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        let position = |offset| {
            let offset = self.text.floor_char_boundary(offset);
            let line = self.starts.partition_point(|start| *start <= offset) - 1;
            Position { line, character: self.unit.count(&self.text[self.starts[line]..offset]) }
        };
        Range { start: position(bytes.start), end: position(bytes.end) }
    }
}

/// The protocol ends a line at CR LF and at CR too, so this moves no position.
pub fn with_lf(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_position_leads_back_to_its_offset(text in "[a\né🍵]{0,12}") {
            for unit in [Unit::Byte, Unit::Utf16, Unit::Char] {
                let lines = Lines::new(&text, unit);
                for offset in (0..=text.len()).filter(|it| text.is_char_boundary(*it)) {
                    prop_assert_eq!(lines.offset(lines.range(offset..offset).start), offset);
                }
            }
        }
    }

    #[test]
    fn a_position_out_of_range_is_moved_back() {
        let lines = Lines::new("a🍵b\nc", Unit::Utf16);
        let offsets =
            [(0, 2), (0, 3), (0, 99), (7, 0)].map(|(line, character)| lines.offset(Position { line, character }));
        assert_eq!(offsets, [1, 5, 6, 8]);
    }
}
