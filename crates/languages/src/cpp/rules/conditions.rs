//! How likely the test of an `#if` is to hold, when only some macros are known.

use symtrail_outline::Span;

use crate::cpp::outline::CppLexer;
use crate::cpp::outline::CppTokenKind::{self, End, Keyword, Mark, Name, Number, Pair};

/// How deep parentheses and unary operators may nest.
const MAX_DEPTH: u8 = 32;

/// How likely some code is to be compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likelihood {
    Never,
    Unlikely,
    #[default]
    Even,
    Likely,
    Always,
}

impl std::ops::Not for Likelihood {
    type Output = Likelihood;

    fn not(self) -> Likelihood {
        use Likelihood::*;
        [Always, Likely, Even, Unlikely, Never][self as usize]
    }
}

/// A number, and how likely it is to be right. `Even` means that nothing is known.
#[derive(Clone, Copy, Default)]
pub(super) struct ConstantValue {
    number: i64,
    trust: Likelihood,
}

impl ConstantValue {
    pub const UNKNOWN: ConstantValue = ConstantValue { number: 0, trust: Likelihood::Even };

    pub fn sure(number: i64) -> Self {
        ConstantValue { number, trust: Likelihood::Always }
    }

    pub fn likely(number: i64) -> Self {
        ConstantValue { number, trust: Likelihood::Likely }
    }

    pub fn trusted_at_most(self, trust: Likelihood) -> Self {
        ConstantValue { trust: self.trust.min(trust).max(Likelihood::Even), ..self }
    }

    pub fn truth(self) -> Likelihood {
        if self.number == 0 { !self.trust } else { self.trust }
    }
}

impl From<Likelihood> for ConstantValue {
    fn from(truth: Likelihood) -> Self {
        ConstantValue { number: i64::from(truth > Likelihood::Even), trust: truth.max(!truth) }
    }
}

/// What a test wants to know about a macro.
#[derive(Clone, Copy)]
pub(super) enum MacroQuestion<'q> {
    IsDefined,
    /// Its value, given those of its arguments.
    Value(&'q [ConstantValue]),
}

impl MacroQuestion<'_> {
    pub fn is_call(self) -> bool {
        matches!(self, MacroQuestion::Value([_, ..]))
    }
}

/// The value of the expression at `span`.
pub(super) fn evaluate<'t>(
    text: &'t str,
    span: Span,
    ask: &dyn Fn(&'t str, MacroQuestion) -> ConstantValue,
) -> ConstantValue {
    let mut parser = ConditionParser { text, lexer: CppLexer::new(text, span, false).without_directives(), ask };
    parser.binary(0, 0).filter(|_| parser.lexer.peek().kind == End).unwrap_or_default()
}

struct ConditionParser<'t, 'f> {
    text: &'t str,
    lexer: CppLexer<'t>,
    ask: &'f dyn Fn(&'t str, MacroQuestion) -> ConstantValue,
}

impl<'t> ConditionParser<'t, '_> {
    fn accept(&mut self, mark: u8) -> bool {
        let is_next = self.lexer.peek().kind == Mark(mark);
        if is_next {
            self.lexer.next_token();
        }
        is_next
    }

    /// An expression whose operators all bind tighter than `floor`.
    fn binary(&mut self, floor: u8, depth: u8) -> Option<ConstantValue> {
        let mut left = self.unary(depth)?;
        loop {
            let operator = self.lexer.peek().kind;
            let Some(precedence) = precedence(operator).filter(|&precedence| precedence > floor) else {
                return Some(left);
            };
            self.lexer.next_token();
            left = apply(operator, left, self.binary(precedence, depth)?);
        }
    }

    fn unary(&mut self, depth: u8) -> Option<ConstantValue> {
        let token = Some(self.lexer.next_token()).filter(|_| depth < MAX_DEPTH)?;
        let word = token.span.of(self.text);
        Some(match token.kind {
            Mark(b'!') => (!self.unary(depth + 1)?.truth()).into(),
            Mark(b'-') => apply(token.kind, ConstantValue::sure(0), self.unary(depth + 1)?),
            Mark(b'(') => self.binary(0, depth + 1).filter(|_| self.accept(b')'))?,
            Number => number(word).map_or(ConstantValue::UNKNOWN, ConstantValue::sure),
            Name if word == "defined" => {
                let is_enclosed = self.accept(b'(');
                let value = (self.ask)(self.lexer.next_token().span.of(self.text), MacroQuestion::IsDefined);
                (!is_enclosed || self.accept(b')')).then_some(value)?
            }
            Name if self.accept(b'(') => self.call(word, depth)?,
            Name if matches!(word, "true" | "false") => ConstantValue::sure(i64::from(word == "true")),
            Name | Keyword(_) => (self.ask)(word, MacroQuestion::Value(&[])),
            _ => return None,
        })
    }

    /// Just after the parenthesis of a call.
    fn call(&mut self, callee: &'t str, depth: u8) -> Option<ConstantValue> {
        let first = self.lexer.peek().span.of(self.text);
        if !callee.ends_with("ENABLED") && !callee.starts_with("__has_") {
            let mut arguments = Vec::new();
            while !self.accept(b')') {
                arguments.push(self.binary(0, depth + 1)?);
                self.accept(b',');
            }
            let is_plain = arguments.is_empty();
            return Some(if is_plain {
                ConstantValue::UNKNOWN
            } else {
                (self.ask)(callee, MacroQuestion::Value(&arguments))
            });
        }
        let mut depth = 1usize;
        while depth > 0 {
            match self.lexer.next_token().kind {
                Mark(b'(') => depth += 1,
                Mark(b')') => depth -= 1,
                End => return None,
                _ => {}
            }
        }
        Some(match callee {
            _ if callee.ends_with("ENABLED") => (self.ask)(first, MacroQuestion::Value(&[])),
            _ if first.ends_with("sanitizer") => ConstantValue::likely(0),
            _ => ConstantValue::likely(1),
        })
    }
}

fn precedence(operator: CppTokenKind) -> Option<u8> {
    Some(match operator {
        Pair(b'|', b'|') => 1,
        Pair(b'&', b'&') => 2,
        Mark(b'|') => 3,
        Mark(b'&') => 4,
        Pair(b'=' | b'!', b'=') => 5,
        Mark(b'<' | b'>') | Pair(b'<' | b'>', b'=') => 6,
        Pair(b'<', b'<') => 7,
        Mark(b'+' | b'-') => 8,
        Mark(b'*' | b'/') => 9,
        _ => return None,
    })
}

fn apply(operator: CppTokenKind, left: ConstantValue, right: ConstantValue) -> ConstantValue {
    let (a, b) = (left.number, right.number);
    let number = match operator {
        Pair(b'|', b'|') => return left.truth().max(right.truth()).into(),
        Pair(b'&', b'&') => return left.truth().min(right.truth()).into(),
        Mark(b'|') => Some(a | b),
        Mark(b'&') => Some(a & b),
        Pair(b'=', b'=') => Some(i64::from(a == b)),
        Pair(b'!', b'=') => Some(i64::from(a != b)),
        Mark(b'<') => Some(i64::from(a < b)),
        Mark(b'>') => Some(i64::from(a > b)),
        Pair(b'<', b'=') => Some(i64::from(a <= b)),
        Pair(b'>', b'=') => Some(i64::from(a >= b)),
        Pair(b'<', b'<') => u32::try_from(b).ok().and_then(|bits| a.checked_shl(bits)),
        Mark(b'+') => a.checked_add(b),
        Mark(b'-') => a.checked_sub(b),
        Mark(b'*') => a.checked_mul(b),
        _ => a.checked_div(b),
    };
    number.map_or(ConstantValue::UNKNOWN, |number| ConstantValue { number, trust: left.trust.min(right.trust) })
}

fn number(literal: &str) -> Option<i64> {
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(hexadecimal) => i64::from_str_radix(hexadecimal, 16).ok(),
        None => i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}
