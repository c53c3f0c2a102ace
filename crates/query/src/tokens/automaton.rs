//! Compiles a [`Shape`] to a DFA. The regex crate cannot, since it has no intersection or complement.
//!
//! A state is an expression for what may still follow, and a character leads to its derivative (Brzozowski, 1964).
//! Equal expressions share a number and alternatives are sets, which keeps the states finite.

use std::collections::{BTreeSet, HashMap};

use super::Shape;
use super::shape::class;
use crate::QueryError;

/// A shape such as `*a???????????????` needs a state for each subset of its positions.
const MAX_STEPS: usize = 250_000;

pub struct Automaton {
    /// Where each *band* starts: a range of characters that the automaton treats alike.
    band_starts: Vec<char>,
    /// The transition table, with a row for each state and a column for each band. State 0 is the start.
    next: Vec<usize>,
    accepts: Vec<bool>,
}

impl Automaton {
    pub fn new(shape: &Shape, ignores_case: bool) -> Result<Automaton, QueryError> {
        let mut builder = AutomatonBuilder { ignores_case, band_starts: BTreeSet::from(['\0']), ..Default::default() };
        for constant in [ShapeExpression::Either(BTreeSet::new()), ShapeExpression::Empty] {
            builder.number(constant);
        }
        let mut states = vec![builder.read(shape)];
        let mut places = HashMap::from([(states[0], 0)]);
        let (band_starts, mut next) = (Vec::from_iter(builder.band_starts.clone()), Vec::new());
        while let Some(state) = states.get(next.len() / band_starts.len()).copied() {
            let after = builder.derivative(state, band_starts[next.len() % band_starts.len()])?;
            next.push(*places.entry(after).or_insert_with(|| {
                states.push(after);
                states.len() - 1
            }));
        }
        Ok(Automaton { band_starts, next, accepts: states.iter().map(|state| builder.may_be_empty[*state]).collect() })
    }

    pub fn matches(&self, token: &str) -> bool {
        let band = |c| self.band_starts.partition_point(|start| *start <= c) - 1;
        self.accepts[token.chars().fold(0, |state, c| self.next[state * self.band_starts.len() + band(c)])]
    }
}

const NOTHING: usize = 0;
const EMPTY: usize = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
enum ShapeExpression {
    Empty,
    Character(Vec<(char, char)>),
    Pair(usize, usize),
    Either(BTreeSet<usize>),
    Repeated(usize, u32, Option<u32>),
    Both(usize, usize),
    Not(usize),
}

#[derive(Default)]
struct AutomatonBuilder {
    ignores_case: bool,
    band_starts: BTreeSet<char>,
    expressions: Vec<ShapeExpression>,
    may_be_empty: Vec<bool>,
    numbers: HashMap<ShapeExpression, usize>,
    steps: usize,
}

impl AutomatonBuilder {
    fn read(&mut self, shape: &Shape) -> usize {
        let expression = match shape {
            Shape::Character { ranges, is_negated } => {
                let class = class(ranges, *is_negated, self.ignores_case);
                let edges = class.iter().flat_map(|range| [Some(range.start()), (range.end()..=char::MAX).nth(1)]);
                self.band_starts.extend(edges.flatten());
                ShapeExpression::Character(class.iter().map(|range| (range.start(), range.end())).collect())
            }
            Shape::Sequence(parts) => {
                return parts.iter().rfold(EMPTY, |rest, part| {
                    let first = self.read(part);
                    self.number(ShapeExpression::Pair(first, rest))
                });
            }
            Shape::Either(parts) => ShapeExpression::Either(parts.iter().map(|part| self.read(part)).collect()),
            Shape::Repeated { shape, least, most } => ShapeExpression::Repeated(self.read(shape), *least, *most),
            Shape::Both(a, b) => ShapeExpression::Both(self.read(a), self.read(b)),
            Shape::Not(shape) => ShapeExpression::Not(self.read(shape)),
        };
        self.number(expression)
    }

    /// The number of the expression, or of a simpler one that means the same.
    fn number(&mut self, mut expression: ShapeExpression) -> usize {
        if let ShapeExpression::Either(parts) = &mut expression {
            let flat = parts.iter().flat_map(|part| match &self.expressions[*part] {
                ShapeExpression::Either(inner) => inner.clone(),
                _ => BTreeSet::from([*part]),
            });
            *parts = flat.collect();
            self.steps += parts.len();
        }
        let is_empty = |part: &usize| self.may_be_empty[*part];
        let may_be_empty = match &expression {
            ShapeExpression::Pair(NOTHING, _)
            | ShapeExpression::Both(NOTHING, _)
            | ShapeExpression::Both(_, NOTHING) => {
                return NOTHING;
            }
            ShapeExpression::Pair(EMPTY, only) | ShapeExpression::Pair(only, EMPTY) => return *only,
            ShapeExpression::Repeated(_, _, Some(0)) => return EMPTY,
            ShapeExpression::Either(parts) if parts.len() == 1 => return parts.iter().sum(),
            ShapeExpression::Empty => true,
            ShapeExpression::Character(_) => false,
            ShapeExpression::Pair(a, b) | ShapeExpression::Both(a, b) => is_empty(a) && is_empty(b),
            ShapeExpression::Either(parts) => parts.iter().any(is_empty),
            ShapeExpression::Repeated(part, least, _) => *least == 0 || is_empty(part),
            ShapeExpression::Not(part) => !is_empty(part),
        };
        *self.numbers.entry(expression).or_insert_with_key(|expression| {
            self.expressions.push(expression.clone());
            self.may_be_empty.push(may_be_empty);
            self.expressions.len() - 1
        })
    }

    /// What may follow `c` in a text that `of` matches.
    fn derivative(&mut self, of: usize, c: char) -> Result<usize, QueryError> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(QueryError::new(format!(
                "the pattern is too intricate: it takes over {MAX_STEPS} steps to compile"
            )));
        }
        let expression = match self.expressions[of].clone() {
            ShapeExpression::Empty => return Ok(NOTHING),
            ShapeExpression::Character(ranges) => {
                return Ok(if ranges.iter().any(|(first, last)| (first..=last).contains(&&c)) {
                    EMPTY
                } else {
                    NOTHING
                });
            }
            // A loop, since a long sequence would be too deep for the stack.
            ShapeExpression::Pair(..) => {
                let (mut ways, mut rest) = (BTreeSet::new(), of);
                while let ShapeExpression::Pair(first, after) = self.expressions[rest] {
                    let within_first = self.derivative(first, c)?;
                    ways.insert(self.number(ShapeExpression::Pair(within_first, after)));
                    rest = if self.may_be_empty[first] { after } else { NOTHING };
                }
                ways.insert(self.derivative(rest, c)?);
                ShapeExpression::Either(ways)
            }
            ShapeExpression::Either(parts) => {
                ShapeExpression::Either(parts.iter().map(|part| self.derivative(*part, c)).collect::<Result<_, _>>()?)
            }
            ShapeExpression::Repeated(part, least, most) => {
                let rest = ShapeExpression::Repeated(part, least.saturating_sub(1), most.map(|most| most - 1));
                ShapeExpression::Pair(self.derivative(part, c)?, self.number(rest))
            }
            ShapeExpression::Both(a, b) => ShapeExpression::Both(self.derivative(a, c)?, self.derivative(b, c)?),
            ShapeExpression::Not(part) => ShapeExpression::Not(self.derivative(part, c)?),
        };
        Ok(self.number(expression))
    }
}
