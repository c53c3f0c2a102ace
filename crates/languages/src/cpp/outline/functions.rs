//! Declarations with a parameter list, and the things that only look like them.

use symtrail_outline::{Flags, Kind, Role, Span, Symbol};

use super::declaration::{Head, Shape};
use super::keywords::Keyword::*;
use super::lexer::CppTokenKind::{self, Block, Ellipsis, End, Keyword, Mark, Name, Pair};
use super::reader::{CppReader, Ending, Opening};
use super::statement::Path;

/// Old-style parameter lists are matched against what follows them, so their length is bounded.
const MAX_OLD_STYLE_TOKENS: usize = 64;

/// What follows a parameter list.
#[derive(Default)]
struct Trailer {
    /// The index of the `=`, `:` or `,` that ends it, or of the end.
    end: usize,
    is_override: bool,
    result: Option<Span>,
}

impl<'a> CppReader<'a, '_> {
    /// `name` is declared, and its parameters or its initializer start at `open`.
    pub(super) fn function(&mut self, name: Path, open: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        let declared_type = self.type_among(self.words.len());
        let is_variable = self.is_cpp && ending != Ending::Brace && !self.is_in_class() && self.holds_values(open);
        if head.is_typedef || is_variable {
            return self.declarators(name, open, declared_type, head, ending);
        }
        let close = self.statement.after(open);
        let is_old_style = ending == Ending::Semicolon && self.is_old_style(open);
        let trailer = if is_old_style { Trailer { end: close, ..Trailer::default() } } else { self.trailer(close)? };
        let statement = &self.statement;
        let has_body = match (statement.kind(trailer.end), ending) {
            (Mark(b':'), Ending::Brace) if self.ends_with_member() => return Some(Opening::MemberInitializer),
            (Mark(b'='), _) => statement.kind(trailer.end + 1) != CppTokenKind::Number,
            // A head that `#else` cuts off shares the body after `#endif`.
            (_, Ending::Brace | Ending::Cut) => true,
            (_, Ending::Semicolon) => is_old_style,
        };
        let is_special = statement.kind(name.last) != Name || self.is_constructor(name);
        let is_stray_call = declared_type.is_none() && !is_special && !has_body;
        if is_stray_call || (head.is_friend && !has_body) {
            return None;
        }

        let mut flags = head.flags;
        flags.set(Flags::VIRTUAL, head.flags.contains(Flags::VIRTUAL) || trailer.is_override);
        flags.set(Flags::SPECIALIZATION, statement.kind(name.last) == Name && name.end > name.last + 1);
        let symbol = Symbol {
            role: if has_body { Role::Definition } else { Role::Declaration },
            flags,
            parent: self.scope().symbol,
            extent: Span::new(head.start, self.lexer.offset()),
            signature: Span::new(head.start, statement.span(0, trailer.end).end),
            declared_type: trailer
                .result
                .unwrap_or(self.type_span(declared_type.filter(|word| !is_special || word.shape != Shape::MacroLike))),
            indirection: head.stars,
            ..Symbol::new("", if self.is_member(name) && !head.is_friend { Kind::Method } else { Kind::Function }, 0)
        };
        let id = self.add(name, symbol);
        if is_old_style {
            self.old_style = Some((id, (close - open) / 2));
        } else if self.statement.kind(trailer.end) == Mark(b',') && !has_body {
            self.later_declarators(trailer.end, declared_type, head);
        }
        Some(Opening::Body(id))
    }

    fn is_constructor(&self, name: Path) -> bool {
        let statement = &self.statement;
        let word = statement.word(name.last);
        if name.is_qualified() {
            (name.first..name.last).any(|at| statement.word(at) == word)
        } else {
            word == self.scope().name
        }
    }

    fn trailer(&self, mut at: usize) -> Option<Trailer> {
        let statement = &self.statement;
        let mut trailer = Trailer::default();
        let mut result_start = None;
        loop {
            let kind = statement.kind(at);
            let is_override = kind == Name && matches!(statement.word(at), "override" | "final");
            let is_end = matches!(kind, Mark(b'=' | b':' | b',') | Block | End);
            if (is_end || is_override || kind == Keyword(Requires))
                && let Some(start) = result_start.take()
            {
                trailer.result = Some(statement.span(start, at));
            }
            if is_end {
                return Some(Trailer { end: at, ..trailer });
            }
            trailer.is_override |= is_override;
            if kind == CppTokenKind::ARROW && result_start.is_none() {
                result_start = Some(at + 1);
            }
            at = if kind == Mark(b'<') { statement.after_angles(at)? } else { statement.after(at) };
        }
    }

    /// Whether the parentheses at `open` can only be a parameter list.
    pub(super) fn has_evident_parameters(&self, open: usize) -> bool {
        let statement = &self.statement;
        match statement.kind(open + 1) {
            Mark(b')') | Ellipsis | Keyword(Builtin | Const | Modifier | Struct | Union | Enum | Class | Typename) => {
                true
            }
            Name => matches!(
                statement.kind(open + 2),
                Name | Keyword(Const) | Mark(b'*' | b'&' | b'<') | Pair(b'&', b'&') | CppTokenKind::SCOPE
            ),
            _ => false,
        }
    }

    /// Whether the parentheses at `open` hold a constructor's arguments, as in `Flag verbose("v", false)`.
    pub(super) fn holds_values(&self, open: usize) -> bool {
        let statement = &self.statement;
        let first = open + 1;
        match statement.kind(first) {
            CppTokenKind::String | CppTokenKind::Number | CppTokenKind::Character | Block => true,
            Keyword(Boolean | Null | New | Sizeof | Cast) | Mark(b'&' | b'*' | b'-' | b'!' | b'(') => true,
            Name | CppTokenKind::SCOPE => statement.path(first).is_some_and(|path| match statement.kind(path.end) {
                Mark(b'(') => !self.is_declarator_group(path.end) && !statement.is_macro_like(path.last),
                Mark(b',') => matches!(statement.kind(path.end + 1), CppTokenKind::String | CppTokenKind::Number),
                other => matches!(other, Mark(b'.' | b'+' | b'-' | b'|') | CppTokenKind::ARROW | CppTokenKind::String),
            }),
            _ => false,
        }
    }

    /// Whether the parentheses at `open` list bare names, one of which is declared after them.
    pub(super) fn is_old_style(&self, open: usize) -> bool {
        let statement = &self.statement;
        let close = statement.after(open);
        if self.is_cpp || statement.len() > open + MAX_OLD_STYLE_TOKENS || close + 2 > statement.len() {
            return false;
        }
        let names = || (open + 1..close - 1).step_by(2);
        let is_list =
            names().all(|at| statement.kind(at) == Name && matches!(statement.kind(at + 1), Mark(b',' | b')')));
        let starts_declaration = match statement.kind(close) {
            Name => statement.kind(close + 1) != Mark(b'('),
            other => matches!(other, Keyword(Builtin | Const | Modifier | Struct | Union | Enum)),
        };
        let is_declared = |name| (close + 1..statement.len()).any(|at| statement.word(at) == statement.word(name));
        is_list && starts_declaration && !statement.is_macro_like(open - 1) && names().any(is_declared)
    }

    /// Whether the parentheses at `open` hold the declared name, as in `(*callback)(int)` or `(&row)[3]`.
    pub(super) fn is_declarator_group(&self, open: usize) -> bool {
        let statement = &self.statement;
        let close = statement.after(open);
        let has_suffix = match statement.kind(close) {
            Mark(b'[') => statement.kind(close + 1) != Mark(b'['),
            other => other == Mark(b'('),
        };
        match (statement.kind(open + 1), statement.kind(open + 2)) {
            (Mark(b'*' | b'^'), _) => has_suffix || self.words.is_empty(),
            (Mark(b'&'), _) | (Name, Mark(b'*') | CppTokenKind::SCOPE) => has_suffix,
            (Name, Mark(b')')) => statement.kind(close) == Mark(b'(') && !statement.is_macro_like(open - 1),
            _ => false,
        }
    }

    pub(super) fn nested_declarator(&mut self, open: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        let declared_type = Some(self.type_among(self.words.len())?);
        let name = self.name_in_group(open)?;
        let close = self.statement.after(open);
        if self.statement.kind(name + 1) == Mark(b'(') {
            self.function(Path::single(name), name + 1, head, ending)
        } else if close == open + 3 && self.statement.kind(close) == Mark(b'(') {
            self.function(Path::single(name), close, head, ending)
        } else {
            self.declarators(Path::single(name), close, declared_type, head, ending)
        }
    }

    /// The name declared inside the parentheses at `open`.
    pub(super) fn name_in_group(&self, open: usize) -> Option<usize> {
        let statement = &self.statement;
        (open + 1..statement.after(open))
            .find(|&at| statement.kind(at) == Name && matches!(statement.kind(at + 1), Mark(b')' | b'(' | b'[')))
    }
}
