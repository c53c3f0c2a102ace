//! Regular expressions over one whole token.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, Repetition};
use serde::{Deserialize, Serialize};

/// A regular expression for one whole token, with Lucene's intersection and complement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// One character of a class.
    Character {
        /// The first and last character of each range.
        ranges: Vec<(char, char)>,
        /// Whether the character must be in none of the ranges.
        is_negated: bool,
    },
    /// The parts, one after another.
    Sequence(Vec<Shape>),
    /// Any one of the parts. With no parts, it matches nothing.
    Either(Vec<Shape>),
    /// A repetition.
    Repeated {
        /// What is repeated.
        shape: Box<Shape>,
        /// The fewest times.
        least: u32,
        /// The most times, if there is a limit.
        most: Option<u32>,
    },
    /// Text that matches both.
    Both(Box<Shape>, Box<Shape>),
    /// Text that does not match.
    Not(Box<Shape>),
}

impl Shape {
    /// Exactly this character.
    pub fn character(c: char) -> Shape {
        Shape::within(c, c)
    }

    /// One character from `first` to `last`.
    pub fn within(first: char, last: char) -> Shape {
        Shape::Character { ranges: vec![(first, last)], is_negated: false }
    }

    /// Any one character.
    pub fn any_character() -> Shape {
        Shape::Character { ranges: Vec::new(), is_negated: true }
    }

    /// Any text, even none.
    pub fn anything() -> Shape {
        Shape::any_character().repeated(0, None)
    }

    /// Exactly this text.
    pub fn text(text: impl IntoIterator<Item = char>) -> Shape {
        Shape::Sequence(text.into_iter().map(Shape::character).collect())
    }

    /// This shape, repeated within these bounds.
    pub fn repeated(self, least: u32, most: Option<u32>) -> Shape {
        Shape::Repeated { shape: Box::new(self), least, most }
    }

    /// An ordinary regex that matches at least every text of this shape over `alphabet`. Returns `None` if there is no
    /// such text.
    pub(super) fn superset(&self, alphabet: &ClassUnicode, ignores_case: bool) -> Option<Hir> {
        let of = |shape: &Shape| shape.superset(alphabet, ignores_case);
        match self {
            Shape::Character { ranges, is_negated } => {
                let mut class = class(ranges, *is_negated, ignores_case);
                class.intersect(alphabet);
                (!class.ranges().is_empty()).then(|| Hir::class(Class::Unicode(class)))
            }
            Shape::Sequence(parts) => parts.iter().map(of).collect::<Option<_>>().map(Hir::concat),
            Shape::Either(parts) => Some(Vec::from_iter(parts.iter().filter_map(of)))
                .filter(|parts| !parts.is_empty())
                .map(Hir::alternation),
            Shape::Repeated { shape, least, most } => match of(shape) {
                Some(sub) => {
                    Some(Hir::repetition(Repetition { min: *least, max: *most, greedy: true, sub: sub.into() }))
                }
                None => (*least == 0).then(Hir::empty),
            },
            // Either side is a superset, and the longer one rules out more.
            Shape::Both(a, b) => [of(a)?, of(b)?].into_iter().max_by_key(|side| side.properties().minimum_len()),
            Shape::Not(_) => of(&Shape::anything()),
        }
    }
}

pub fn class(ranges: &[(char, char)], is_negated: bool, ignores_case: bool) -> ClassUnicode {
    let mut class = ClassUnicode::new(ranges.iter().map(|(first, last)| ClassUnicodeRange::new(*first, *last)));
    if ignores_case {
        class.case_fold_simple();
    }
    if is_negated {
        class.negate();
    }
    class
}
