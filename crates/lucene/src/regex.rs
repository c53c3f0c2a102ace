//! Lucene's dialect of regular expressions. One must match a whole token, so `^` and `$` are plain characters.
//!
//! Beyond the usual, `a&b` is both, `~a` anything else, `@` any text, `#` none, `"…"` plain text and `<1-20>` a number.

use std::ops::Range;

use symtrail_query::{QueryError, Shape};

/// Each group, operator and repeat nests the result one deeper.
const MAX_DEPTH: usize = 100;
const MAX_REPEATS: u32 = 1000;

/// `source` lies in `text`, which errors point into.
pub fn parse(text: &str, source: Range<usize>) -> Result<Shape, QueryError> {
    let mut parser = RegexParser { text, at: source.start, end: source.end, depth: 0 };
    let shape = parser.either()?;
    if parser.rest().is_empty() { Ok(shape) } else { Err(parser.error("this `)` closes no group", parser.at)) }
}

struct RegexParser<'a> {
    text: &'a str,
    at: usize,
    end: usize,
    depth: usize,
}

impl<'a> RegexParser<'a> {
    fn either(&mut self) -> Result<Shape, QueryError> {
        let mut parts = vec![self.both()?];
        while self.eat('|') {
            parts.push(self.both()?);
        }
        Ok(Shape::Either(parts))
    }

    fn both(&mut self) -> Result<Shape, QueryError> {
        let mut parts = Vec::new();
        while self.rest().starts_with(|c| !"|&)".contains(c)) {
            parts.push(self.repeated()?);
        }
        let first = Shape::Sequence(parts);
        Ok(if self.eat('&') { Shape::Both(Box::new(first), Box::new(self.nested(Self::both)?)) } else { first })
    }

    fn repeated(&mut self) -> Result<Shape, QueryError> {
        let (mut shape, depth) = (self.operand()?, self.depth);
        while let Some((least, most)) = self.repeat()? {
            shape = self.nested(|_| Ok(shape.repeated(least, most)))?;
            self.depth += 1;
        }
        self.depth = depth;
        Ok(shape)
    }

    fn repeat(&mut self) -> Result<Option<(u32, Option<u32>)>, QueryError> {
        let start = self.at;
        let simple = [('?', 0, Some(1)), ('*', 0, None), ('+', 1, None)].into_iter().find(|(mark, ..)| self.eat(*mark));
        if simple.is_some() || !self.eat('{') {
            return Ok(simple.map(|(_, least, most)| (least, most)));
        }
        let counts = self.until('}', start)?;
        let count = |written: &str| written.parse().ok().filter(|count| *count <= MAX_REPEATS);
        let read = || match counts.split_once(',').unwrap_or((counts, counts)) {
            (least, "") => Some((count(least)?, None)),
            (least, most) => Some((count(least)?, Some(count(most).filter(|most| Some(*most) >= count(least))?))),
        };
        let message = format!("a repeat is written as `{{2}}`, `{{2,}}` or `{{2,5}}`, with at most {MAX_REPEATS}");
        read().map(Some).ok_or_else(|| self.error(&message, start))
    }

    fn operand(&mut self) -> Result<Shape, QueryError> {
        let start = self.at;
        if let Some(class) = self.named_class() {
            return Ok(class);
        }
        Ok(match self.next()? {
            '~' => Shape::Not(Box::new(self.nested(Self::operand)?)),
            '.' => Shape::any_character(),
            '@' => Shape::anything(),
            '#' => Shape::Either(Vec::new()),
            '"' => Shape::text(self.until('"', start)?.chars()),
            '[' => self.class(start)?,
            '<' => {
                let numbers = self.until('>', start)?.split_once('-').and_then(|(from, to)| numbers(from, to));
                numbers.ok_or_else(|| self.error("a range of numbers is written as `<1-20>`", start))?
            }
            '(' => {
                let inner = self.nested(Self::either)?;
                if !self.eat(')') {
                    return Err(self.error("this `(` is never closed", start));
                }
                inner
            }
            '\\' => Shape::character(self.next()?),
            plain => Shape::character(plain),
        })
    }

    fn class(&mut self, start: usize) -> Result<Shape, QueryError> {
        let (is_negated, mut ranges, mut named) = (self.eat('^'), Vec::new(), Vec::new());
        while (ranges.is_empty() && named.is_empty()) || !self.eat(']') {
            if self.rest().is_empty() {
                return Err(self.error("this `[` is never closed", start));
            }
            if let Some(class) = self.named_class() {
                named.push(class);
                continue;
            }
            let (at, first) = (self.at, self.escaped()?);
            let last = if !self.rest().starts_with("-]") && self.eat('-') { self.escaped()? } else { first };
            if last < first {
                return Err(self.error("this range runs backwards", at));
            }
            ranges.push((first, last));
        }
        if named.is_empty() {
            return Ok(Shape::Character { ranges, is_negated });
        }
        named.push(Shape::Character { ranges, is_negated: false });
        let listed = Shape::Either(named);
        Ok(if is_negated {
            Shape::Both(Shape::any_character().into(), Shape::Not(listed.into()).into())
        } else {
            listed
        })
    }

    fn named_class(&mut self) -> Option<Shape> {
        let letter = self.rest().strip_prefix('\\')?.chars().next()?;
        let ranges = match letter.to_ascii_lowercase() {
            'd' => vec![('0', '9')],
            's' => vec![('\t', '\r'), (' ', ' ')],
            'w' => vec![('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')],
            _ => return None,
        };
        self.at += 2;
        Some(Shape::Character { ranges, is_negated: letter.is_ascii_uppercase() })
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Shape, QueryError>) -> Result<Shape, QueryError> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(&format!("it nests more than {MAX_DEPTH} deep, which is the limit"), self.at));
        }
        self.depth += 1;
        read(self).inspect(|_| self.depth -= 1)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..self.end]
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_there = self.rest().starts_with(mark);
        self.at += usize::from(is_there);
        is_there
    }

    fn next(&mut self) -> Result<char, QueryError> {
        let next = self.rest().chars().next().ok_or_else(|| self.error("it ends too soon", self.at))?;
        self.at += next.len_utf8();
        Ok(next)
    }

    fn escaped(&mut self) -> Result<char, QueryError> {
        self.eat('\\');
        self.next()
    }

    fn until(&mut self, close: char, open: usize) -> Result<&'a str, QueryError> {
        let (inside, _) = self.rest().split_once(close).ok_or_else(|| self.error("this is never closed", open))?;
        self.at += inside.len() + 1;
        Ok(inside)
    }

    fn error(&self, message: &str, at: usize) -> QueryError {
        QueryError::at(format!("bad regex: {message}"), self.text, at..self.text.ceil_char_boundary(at + 1))
    }
}

/// Ends of one width ask for that width. Others allow any number of zeros in front.
fn numbers(from: &str, to: &str) -> Option<Shape> {
    let mut ends = [from.parse::<u32>().ok()?, to.parse().ok()?].map(u64::from);
    ends.sort_unstable();
    let of_width = |width: usize| {
        let [low, high] = [ends[0], ends[1].min(10u64.checked_pow(width as u32)? - 1)];
        let digits = |number: u64| Vec::from_iter(format!("{number:0width$}").chars());
        (low <= high).then(|| digits_between(&digits(low), &digits(high)))
    };
    if from.len() == to.len() {
        return of_width(from.len());
    }
    let widths = (1..=ends[1].to_string().len()).filter_map(of_width).collect();
    Some(Shape::Sequence(vec![Shape::character('0').repeated(0, None), Shape::Either(widths)]))
}

/// Both have one length.
fn digits_between(low: &[char], high: &[char]) -> Shape {
    let (Some((first, low_rest)), Some((last, high_rest))) = (low.split_first(), high.split_first()) else {
        return Shape::text([]);
    };
    let width = low_rest.len();
    let any_digits = |count: usize| Shape::within('0', '9').repeated(count as u32, Some(count as u32));
    if low.iter().all(|digit| *digit == '0') && high.iter().all(|digit| *digit == '9') {
        return any_digits(width + 1);
    }
    let starting = |digit: char, rest: Shape| Shape::Sequence(vec![Shape::character(digit), rest]);
    if first == last {
        return starting(*first, digits_between(low_rest, high_rest));
    }
    let ends = [
        starting(*first, digits_between(low_rest, &vec!['9'; width])),
        starting(*last, digits_between(&vec!['0'; width], high_rest)),
    ];
    Shape::Either((*first..*last).skip(1).map(|digit| starting(digit, any_digits(width))).chain(ends).collect())
}
