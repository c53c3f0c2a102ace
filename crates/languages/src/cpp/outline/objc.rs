//! Objective-C's classes, protocols, categories and methods. A method goes by the first word of its selector.

use symtrail_outline::{Flags, Kind, Role, Span, Symbol};

use super::lexer::CppTokenKind::{Keyword, Mark, Name};
use super::lexer::{CppToken, CppTokenKind};
use super::reader::{CppReader, Ending, OpenScope, Opening, ScopeKind};

impl<'a> CppReader<'a, '_> {
    /// Just after an `@`: reads the keyword that it starts, if it starts one that shapes declarations.
    pub(super) fn objc_keyword(&mut self) -> bool {
        let start = self.lexer.offset() - 1;
        let keyword = self.lexer.peek().span.of(self.text);
        let is_known = matches!(
            keyword,
            "interface" | "implementation" | "protocol" | "class" | "end" | "property" | "synthesize" | "dynamic"
        ) || matches!(keyword, "public" | "protected" | "private" | "package" | "optional" | "required");
        if !is_known {
            return false;
        }
        self.finish_statement(Ending::Cut);
        self.lexer.next_token();
        match keyword {
            "interface" | "implementation" => self.container(start, Kind::Class),
            "protocol" => self.container(start, Kind::Interface),
            "property" if self.take(Mark(b'(')).is_some() => _ = self.names_until(b')'),
            "class" | "synthesize" | "dynamic" => _ = self.names_until(b';'),
            "end" if self.scope().kind == ScopeKind::ObjectiveC => self.leave(self.lexer.offset()),
            _ => {}
        }
        true
    }

    fn container(&mut self, start: u32, mut kind: Kind) {
        let Some(name) = self.take(Name) else { return };
        if matches!(self.lexer.peek().kind, Mark(b';' | b',')) {
            self.names_until(b';');
            return;
        }
        let mut bases = Vec::new();
        loop {
            if self.take(Mark(b'(')).is_some() {
                kind = Kind::Extension;
                self.names_until(b')');
            } else if self.take(Mark(b':')).is_some() {
                bases.extend(self.take(Name).map(|base| base.span.of(self.text)));
            } else if self.take(Mark(b'<')).is_some() {
                bases.extend(self.names_until(b'>'));
            } else {
                break;
            }
        }
        let signature = Span::new(start, self.lexer.offset());
        let symbol = Symbol {
            role: if kind == Kind::Extension { Role::Declaration } else { Role::Definition },
            extent: signature,
            signature,
            base_list: &bases.join("\n"),
            ..Symbol::new(name.span.of(self.text), kind, name.span.start)
        };
        let symbol = Some(self.record(symbol));
        self.enter(OpenScope { kind: ScopeKind::ObjectiveC, symbol, symbol_count: 1, ..OpenScope::default() });
    }

    fn take(&mut self, kind: CppTokenKind) -> Option<CppToken> {
        (self.lexer.peek().kind == kind).then(|| self.lexer.next_token())
    }

    /// Reads past `closer`, or to the end of the statement if it is missing.
    fn names_until(&mut self, closer: u8) -> Vec<&'a str> {
        let mut names = Vec::new();
        loop {
            let token = self.lexer.next_token();
            match token.kind {
                Name => names.push(token.span.of(self.text)),
                Mark(mark) if mark == closer || mark == b';' => return names,
                CppTokenKind::End => return names,
                _ => {}
            }
        }
    }

    /// A method or the block of instance variables. `None` for plain C.
    pub(super) fn objc_member(&mut self, ending: Ending) -> Option<Opening<'a>> {
        let statement = &self.statement;
        let parent = self.scope().symbol;
        if statement.len() == 0 {
            return Some(Opening::OpenScope(OpenScope {
                kind: ScopeKind::InstanceVariables,
                symbol: parent,
                ..OpenScope::default()
            }));
        }
        let Mark(sign @ (b'-' | b'+')) = statement.kind(0) else { return None };
        let name = if statement.kind(1) == Mark(b'(') { statement.after(1) } else { 1 };
        if !matches!(statement.kind(name), Name | Keyword(_)) {
            return Some(Opening::Unknown);
        }
        let signature = statement.span(0, statement.len());
        Some(Opening::Body(self.record(Symbol {
            role: if ending == Ending::Brace { Role::Definition } else { Role::Declaration },
            flags: if sign == b'+' { Flags::STATIC } else { Flags::VIRTUAL },
            parent,
            extent: signature,
            signature,
            declared_type: statement.span(2, name - 1),
            ..Symbol::new(statement.word(name), Kind::Method, statement.start(name))
        })))
    }
}
