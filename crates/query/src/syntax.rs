//! From pattern text to the parsed regex that both the matcher and the planner read.

use std::convert::Infallible;

use regex_syntax::ast::{self, Ast, ClassSetItem};
use regex_syntax::hir::{self, Class, Hir, HirKind, Look};
use serde::{Deserialize, Serialize};

use crate::QueryError;

const MAX_PATTERN_BYTES: usize = 256 * 1024;
const MAX_REGEX_NESTING: u32 = 100;

/// Whether a match must have the pattern's case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Case {
    /// Case matters.
    #[default]
    Sensitive,
    /// Case is ignored.
    Insensitive,
    /// Case matters only if the pattern has a capital.
    Smart,
}

/// How to read a pattern. These follow ripgrep's flags.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PatternOptions {
    /// Whether case matters.
    pub case: Case,
    /// The patterns are plain text.
    pub fixed: bool,
    /// A match has no word character on either side.
    pub whole_word: bool,
    /// A match is all of its lines.
    pub whole_line: bool,
    /// A match may span lines.
    pub multiline: bool,
}

/// Parses `patterns` into one regex that matches wherever any of them does. It may still match line ends.
pub fn parse_regex(patterns: &[impl AsRef<str>], options: PatternOptions) -> Result<Hir, QueryError> {
    if patterns.iter().map(|pattern| pattern.as_ref().len() + 1).sum::<usize>() > MAX_PATTERN_BYTES {
        return Err(QueryError::new(format!("the pattern is over the limit of {MAX_PATTERN_BYTES} bytes")));
    }
    let fault = |kind: &dyn std::fmt::Display, source: &str, span: &ast::Span| {
        QueryError::at(format!("bad regex: {kind}"), source, span.start.offset..span.end.offset)
    };
    let mut parsed = Vec::new();
    let mut letters = Letters::default();
    for pattern in patterns.iter().map(AsRef::as_ref) {
        let source = if options.fixed { regex_syntax::escape(pattern) } else { pattern.to_owned() };
        let mut parser = ast::parse::ParserBuilder::new().nest_limit(MAX_REGEX_NESTING).build();
        let ast = parser.parse(&source).map_err(|error| fault(error.kind(), &source, error.span()))?;
        let Ok(()) = ast::visit(&ast, &mut letters);
        parsed.push((source, ast));
    }
    let ignore_case = match options.case {
        Case::Sensitive => false,
        Case::Insensitive => true,
        Case::Smart => letters.any && !letters.capital,
    };
    let translated = parsed.iter().map(|(source, ast)| {
        let mut builder = hir::translate::TranslatorBuilder::new();
        let mut translator = builder.utf8(false).multi_line(true).case_insensitive(ignore_case).build();
        translator.translate(source, ast).map_err(|error| fault(error.kind(), source, error.span()))
    });
    let hir = Hir::alternation(translated.collect::<Result<_, _>>()?);
    Ok(match options {
        PatternOptions { whole_line: true, .. } => between(Look::StartLF, hir, Look::EndLF),
        PatternOptions { whole_word: true, .. } => between(Look::WordStartHalfUnicode, hir, Look::WordEndHalfUnicode),
        _ => hir,
    })
}

pub fn between(before: Look, hir: Hir, after: Look) -> Hir {
    Hir::concat(vec![Hir::look(before), hir, Hir::look(after)])
}

/// Whether the regex spells out a line end, as opposed to allowing one in a wide class such as `\s`.
pub fn names_line_end(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        // `[\r\n]`, which is also what `\r|\n` becomes.
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().map(|range| (range.start(), range.end())).eq([('\n', '\n'), ('\r', '\r')])
        }
        kind => kind.subs().iter().any(names_line_end),
    }
}

/// The same regex, unable to leave a line. As in ripgrep, `\A` and `\z` then mean the ends of the line.
pub fn within_one_line(hir: Hir) -> Hir {
    map_leaves(hir, |leaf| match leaf.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.difference(&hir::ClassUnicode::new([hir::ClassUnicodeRange::new('\n', '\n')]));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(Class::Bytes(class)) => {
            let mut class = class.clone();
            class.difference(&hir::ClassBytes::new([hir::ClassBytesRange::new(b'\n', b'\n')]));
            Hir::class(Class::Bytes(class))
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndLF),
        _ => leaf,
    })
}

/// The same regex with no `^`, `$` or `\b`, which matches a superset of what it did.
pub fn without_anchors(hir: Hir) -> Hir {
    map_leaves(hir, |leaf| if matches!(leaf.kind(), HirKind::Look(_)) { Hir::empty() } else { leaf })
}

fn map_leaves(hir: Hir, change: fn(Hir) -> Hir) -> Hir {
    if hir.kind().subs().is_empty() {
        return change(hir);
    }
    let all = |parts: Vec<Hir>| parts.into_iter().map(|part| map_leaves(part, change)).collect();
    match hir.into_kind() {
        HirKind::Repetition(repetition) => {
            Hir::repetition(hir::Repetition { sub: Box::new(map_leaves(*repetition.sub, change)), ..repetition })
        }
        HirKind::Capture(capture) => map_leaves(*capture.sub, change),
        HirKind::Concat(parts) => Hir::concat(all(parts)),
        HirKind::Alternation(parts) => Hir::alternation(all(parts)),
        _ => unreachable!("only these kinds have parts"),
    }
}

/// Whether a regex has any literal characters, and any capitals among them, for smart case. The `W` of `\W` is no
/// literal.
#[derive(Default)]
struct Letters {
    any: bool,
    capital: bool,
}

impl Letters {
    fn see(&mut self, literal: &ast::Literal) {
        self.any = true;
        self.capital |= literal.c.is_uppercase();
    }
}

impl ast::Visitor for &mut Letters {
    type Output = ();
    type Err = Infallible;

    fn finish(self) -> Result<(), Infallible> {
        Ok(())
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Infallible> {
        if let Ast::Literal(literal) = ast {
            self.see(literal);
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Infallible> {
        match item {
            ClassSetItem::Literal(literal) => self.see(literal),
            ClassSetItem::Range(range) => [&range.start, &range.end].into_iter().for_each(|end| self.see(end)),
            _ => {}
        }
        Ok(())
    }
}
