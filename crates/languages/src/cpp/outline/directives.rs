//! Preprocessor lines: macros, includes, and reading every arm of a conditional.
//!
//! Arms are alternatives, so each starts from where `#if` stood, and the last decides how things stand after
//! `#endif`. That keeps braces balanced when every arm opens the same function.

use symtrail_outline::{Import, ImportKind, Kind, Span, Symbol};

use super::lexer::{CppLexer, CppTokenKind};
use super::reader::{CppReader, Ending, Place};

/// How things stood at an `#if`.
#[derive(Clone, Copy)]
pub(super) struct Conditional {
    place: Place,
    statement_number: u32,
    statement_length: usize,
    /// The arm is `#if 0`: it is read, but may be anything, so it must leave no trace on what follows.
    is_disabled: bool,
    is_first_arm: bool,
}

impl CppReader<'_, '_> {
    pub(super) fn directive(&mut self, line: Span) {
        let mut lexer = CppLexer::new(self.text, Span::new(line.start + 1, line.end), false);
        match lexer.next_token().span.of(self.text) {
            "define" => return self.define(line, lexer),
            "include" | "include_next" | "import" => return self.include(line, lexer),
            "undef" => return self.own_macros.undefine(lexer.next_token().span.of(self.text)),
            "if" | "ifdef" | "ifndef" => self.conditionals.push(Conditional {
                place: self.place,
                statement_number: self.statement_number,
                statement_length: self.statement.len(),
                is_disabled: lexer.next_token().span.of(self.text) == "0" && lexer.peek().kind == CppTokenKind::End,
                is_first_arm: true,
            }),
            "else" | "elif" | "elifdef" | "elifndef" => {
                if let Some(conditional) = self.conditionals.pop() {
                    self.end_arm(conditional, line.start);
                    let (statement_number, statement_length) = (self.statement_number, self.statement.len());
                    let next = Conditional {
                        statement_number,
                        statement_length,
                        is_disabled: false,
                        is_first_arm: false,
                        ..conditional
                    };
                    self.conditionals.push(next);
                }
            }
            "endif" => {
                if let Some(conditional) = self.conditionals.pop() {
                    let Conditional { place, is_first_arm, is_disabled, .. } = conditional;
                    let is_uneven = is_first_arm && place.depth > 0 && place.depth != self.place.depth;
                    self.has_uneven_arm |= is_uneven;
                    if is_disabled || (is_uneven && self.skips_uneven_arms) {
                        self.end_arm(conditional, line.start);
                    }
                }
            }
            _ => {}
        }
        self.arms.directive(self.text, line);
    }

    fn end_arm(&mut self, conditional: Conditional, end: u32) {
        if conditional.statement_number == self.statement_number && conditional.statement_length > 0 {
            self.statement.truncate(conditional.statement_length);
        } else {
            self.finish_statement(Ending::Cut);
        }
        self.go_back_to(conditional.place, end);
    }

    fn define(&mut self, line: Span, mut lexer: CppLexer) {
        let name = lexer.next_token();
        if !matches!(name.kind, CppTokenKind::Name | CppTokenKind::Keyword(_)) {
            return;
        }
        let rest = Span::new(name.span.end, line.end).of(self.text);
        self.own_macros.define(self.text, name.span, Span::new(name.span.end, line.end));
        let parameters = if rest.starts_with('(') { rest.find(')').map_or(0, |close| close + 1) } else { 0 };
        let signature = Span::new(line.start, name.span.end + parameters as u32);
        let symbol = Symbol::new(name.span.of(self.text), Kind::Macro, name.span.start);
        self.record(Symbol { extent: line, signature, ..symbol });
    }

    fn include(&mut self, line: Span, mut lexer: CppLexer) {
        let start = lexer.next_token().span.start;
        let rest = Span::new(start, line.end).of(self.text);
        let (kind, closer) = match rest.as_bytes().first() {
            Some(b'"') => (ImportKind::File, '"'),
            Some(b'<') => (ImportKind::SystemFile, '>'),
            _ => return,
        };
        if let Some((path, _)) = rest[1..].split_once(closer) {
            let span = Span::new(line.start, start + path.len() as u32 + 2);
            let alias = &self.arms.condition_at(self.text, line.start);
            self.builder.import(Import { kind, path, alias, span, parent: self.scope().symbol });
        }
    }
}
