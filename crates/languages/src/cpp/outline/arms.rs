//! Which `#if` tests each part of a file lies under.

use symtrail_outline::Span;

use super::lexer::{CppLexer, CppTokenKind, Stop};

/// How many tests are followed outwards. An `#elif` chain adds one for each arm, and may be any length.
const MAX_TESTS: usize = 24;
/// A longer test is not copied to each include under it.
const MAX_TEST_LENGTH: usize = 200;

/// The conditionals of one file, less its include guard.
#[derive(Default)]
pub struct Arms {
    tests: Vec<ArmTest>,
    /// Each offset at which the innermost test changes, and the new one.
    changes: Vec<(u32, Option<usize>)>,
    /// For each open conditional, the innermost test around it.
    open: Vec<Option<usize>>,
    has_seen_conditional: bool,
    /// The name in each `#undef`.
    pub undefined: Vec<Span>,
}

/// One test that must hold for an arm to be compiled.
#[derive(Clone, Copy)]
pub struct ArmTest {
    pub expression: Span,
    /// The expression is the name after `#ifdef` or `#ifndef`.
    pub is_name: bool,
    pub is_negated: bool,
    outer: Option<usize>,
}

impl Arms {
    pub fn read(text: &str) -> Arms {
        let mut arms = Arms::default();
        let mut lexer = CppLexer::new(text, Span::from(0..text.len()), false);
        while let Stop::Directive(line) = lexer.skip_block(&mut (u32::MAX / 2), false) {
            arms.directive(text, line);
        }
        arms
    }

    /// Takes note of the next directive of `text`.
    pub(super) fn directive(&mut self, text: &str, line: Span) {
        let mut lexer = CppLexer::new(text, Span::new(line.start + 1, line.end), false);
        let keyword = lexer.next_token().span;
        let word = keyword.of(text);
        let outer = match word {
            "if" | "ifdef" | "ifndef" => {
                self.open.push(self.current());
                if !std::mem::replace(&mut self.has_seen_conditional, true) && is_guard(text, line) {
                    return;
                }
                self.current()
            }
            "else" | "elif" | "elifdef" | "elifndef" => match (self.current(), self.open.last()) {
                (Some(own), Some(&around)) if Some(own) != around => {
                    let test = self.tests[own];
                    Some(self.add(ArmTest { is_negated: !test.is_negated, ..test }))
                }
                _ => return,
            },
            "endif" => match self.open.pop() {
                Some(around) => around,
                None => return,
            },
            "undef" => return self.undefined.push(lexer.next_token().span),
            _ => return,
        };
        let innermost = if matches!(word, "else" | "endif") {
            outer
        } else {
            let is_name = word.ends_with("def");
            let expression = if is_name { lexer.next_token().span } else { Span::new(keyword.end, line.end) };
            Some(self.add(ArmTest { expression, is_name, is_negated: word.ends_with("ndef"), outer }))
        };
        self.changes.push((line.end, innermost));
    }

    fn add(&mut self, test: ArmTest) -> usize {
        self.tests.push(test);
        self.tests.len() - 1
    }

    fn current(&self) -> Option<usize> {
        self.changes.last()?.1
    }

    pub(super) fn is_in_conditional(&self) -> bool {
        self.current().is_some()
    }

    /// The tests that hold at `offset`, innermost first.
    pub fn tests_at(&self, offset: u32) -> impl Iterator<Item = ArmTest> {
        let passed = &self.changes[..self.changes.partition_point(|&(start, _)| start <= offset)];
        let innermost = passed.last().and_then(|&(_, test)| test).map(|index| self.tests[index]);
        std::iter::successors(innermost, |test| Some(self.tests[test.outer?])).take(MAX_TESTS)
    }

    /// The tests that hold at `offset`, as one expression. It is empty if there are none.
    pub(super) fn condition_at(&self, text: &str, offset: u32) -> String {
        let written = self.tests_at(offset).map(|test| {
            let expression = Some(test.expression.of(text).trim()).filter(|it| it.len() <= MAX_TEST_LENGTH);
            let (not, defined) = (if test.is_negated { "!" } else { "" }, if test.is_name { "defined" } else { "" });
            // A line comment would swallow the parenthesis.
            format!("{not}{defined}({})", expression.and_then(|it| it.split("//").next()).unwrap_or("?"))
        });
        written.collect::<Vec<_>>().join("&&")
    }
}

/// Whether `line` tests that a name is not defined, and the next line defines it with no value or as 1.
fn is_guard(text: &str, line: Span) -> bool {
    let words = |line: Span| {
        let mut lexer = CppLexer::new(text, Span::new(line.start + 1, line.end), false);
        let tokens = std::iter::from_fn(|| Some(lexer.next_token()).filter(|token| token.kind != CppTokenKind::End));
        tokens.take(7).map(|token| token.span.of(text)).collect::<Vec<_>>()
    };
    let (["ifndef", name] | ["if", "!", "defined", name] | ["if", "!", "defined", "(", name, ")"]) = words(line)[..]
    else {
        return false;
    };
    let next = CppLexer::new(text, Span::new(line.end, u32::MAX), false).next_token();
    next.kind == CppTokenKind::Directive
        && matches!(words(next.span)[..], ["define", defined] | ["define", defined, "1"] if defined == name)
}
