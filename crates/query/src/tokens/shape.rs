//! A regular expression for one whole token, which can also say "and" and "not".

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, Repetition};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One character in these ranges, or in none of them.
    Character {
        ranges: Vec<(char, char)>,
        is_negated: bool,
    },
    Sequence(Vec<Shape>),
    /// With no parts, nothing has this shape.
    Either(Vec<Shape>),
    Repeated {
        shape: Box<Shape>,
        least: u32,
        most: Option<u32>,
    },
    Both(Box<Shape>, Box<Shape>),
    Not(Box<Shape>),
}

impl Shape {
    pub fn character(c: char) -> Shape {
        Shape::within(c, c)
    }

    pub fn within(first: char, last: char) -> Shape {
        Shape::Character { ranges: vec![(first, last)], is_negated: false }
    }

    pub fn any_character() -> Shape {
        Shape::Character { ranges: Vec::new(), is_negated: true }
    }

    pub fn anything() -> Shape {
        Shape::any_character().repeated(0, None)
    }

    pub fn text(text: impl IntoIterator<Item = char>) -> Shape {
        Shape::Sequence(text.into_iter().map(Shape::character).collect())
    }

    pub fn repeated(self, least: u32, most: Option<u32>) -> Shape {
        Shape::Repeated { shape: Box::new(self), least, most }
    }

    /// A regex for at least every text of this shape that is made of `alphabet`. `None` if there is no such text.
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
            // The longer side says more.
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
