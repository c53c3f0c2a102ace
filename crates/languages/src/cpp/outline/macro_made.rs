//! Names that a row of the macro table says a macro call defines.

use std::ops::Range;

use symtrail_outline::{Flags, Kind, Role, Span, Symbol};

use super::declaration::{Head, Shape};
use super::keywords::looks_like_macro;
use super::lexer::CppTokenKind::{End, Keyword, Name};
use super::reader::{CppReader, Ending, OpenScope, Opening};
use super::statement::Path;

impl<'a> CppReader<'a, '_> {
    /// Adds what the call of `callee` defines, if the table knows.
    pub(super) fn macro_made(&mut self, callee: Path, head: Head, ending: Ending) -> Option<Opening<'a>> {
        let statement = &self.statement;
        if callee.is_qualified() || self.words.last().is_some_and(|word| word.shape != Shape::MacroLike) {
            return None;
        }
        let row = self.macros.row(statement.word(callee.last))?;
        let end = statement.after(callee.end);
        let has_body = statement.kind(end) == End && ending == Ending::Brace;
        // BSD's `LIST_HEAD(tag, type) name;` is a type, and a bare `TEST(a, b)` is a row of some list.
        let is_type =
            statement.kind(end) == Name && !statement.is_macro_like(end) && !statement.gap_before(end).contains('\n');
        if is_type || (row.kind == Kind::Method && !has_body) {
            return None;
        }

        let mut pieces = row.name.split('$');
        let mut spelled = pieces.next()?.to_owned();
        let mut offset = statement.start(callee.last);
        for piece in pieces {
            let (number, literal) = piece.split_at_checked(1)?;
            let argument = self.argument(callee.end, number.parse().ok()?)?;
            // The name in `DEFINE_PER_CPU(int, counts[4])` is the first word, and a test may be called `new`.
            let word = argument.clone().find(|&at| matches!(statement.kind(at), Name | Keyword(_)))?;
            spelled.extend([statement.word(word), literal]);
            offset = statement.start(word);
        }
        let (qualifier, name) = spelled.rsplit_once("::").unwrap_or(("", &spelled));
        let declared_type = row.type_argument.and_then(|number| self.argument(callee.end, number));
        let signature = Span::new(head.start, statement.span(0, end).end);
        let id = self.record(Symbol {
            role: if row.declaration || head.is_extern { Role::Declaration } else { Role::Definition },
            flags: head.flags | Flags::MACRO_MADE,
            parent: self.scope().symbol,
            qualifier,
            extent: signature,
            signature,
            declared_type: declared_type.map_or(Span::default(), |tokens| statement.span(tokens.start, tokens.end)),
            ..Symbol::new(
                name,
                if row.kind == Kind::Variable && self.is_in_class() { Kind::Field } else { row.kind },
                offset,
            )
        });
        Some(Opening::Body(id))
    }

    /// Opens or closes a namespace, if the table says that the word at `word` does.
    pub(super) fn namespace_macro(&mut self, word: Span) -> bool {
        let text = word.of(self.text);
        let is_candidate = self.is_cpp && !self.is_in_class() && looks_like_macro(text);
        let Some(row) = is_candidate.then(|| self.macros.row(text)).flatten().filter(|row| row.kind == Kind::Namespace)
        else {
            return false;
        };
        if !row.name.is_empty() {
            let symbol = Symbol::new(&row.name, Kind::Namespace, word.start);
            let symbol = Symbol {
                parent: self.scope().symbol,
                flags: Flags::MACRO_MADE,
                extent: word,
                signature: word,
                ..symbol
            };
            let symbol = Some(self.record(symbol));
            self.enter(OpenScope { symbol, symbol_count: 1, ..OpenScope::default() });
        } else if self.place.scope != 0 {
            self.leave(word.end);
        }
        true
    }

    /// The tokens of an argument, counted from 1, of the call whose parenthesis is at `open`.
    fn argument(&self, open: usize, number: u8) -> Option<Range<usize>> {
        let close = self.statement.after(open) - 1;
        let start = (1..number).fold(open + 1, |start, _| self.statement.next_comma(start, close) + 1);
        (start < close).then(|| start..self.statement.next_comma(start, close))
    }
}
