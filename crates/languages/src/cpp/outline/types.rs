//! Classes, enums, namespaces and `using`.

use symtrail_outline::{Flags, Import, ImportKind, Kind, Role, Span, Symbol};

use super::declaration::Head;
use super::keywords::Keyword::*;
use super::keywords::{is_capitals, is_export_macro};
use super::lexer::CppTokenKind::{self, Ellipsis, End, Keyword, Mark, Name};
use super::reader::{CppReader, Ending, OpenScope, Opening, ScopeKind};
use super::statement::Path;

/// How many words may stand between `class` and its bases: a name, `final` and a few macros.
const MAX_HEAD_WORDS: usize = 6;
const MAX_REMEMBERED_NAMESPACES: usize = 16;

impl<'a> CppReader<'a, '_> {
    /// Adds the type that the keyword at `keyword` defines or declares. `None` if it only mentions one.
    pub(super) fn type_head(&mut self, keyword: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        let statement = &self.statement;
        let kind = match statement.kind(keyword) {
            Keyword(Class) => Kind::Class,
            Keyword(Struct) => Kind::Struct,
            Keyword(Union) => Kind::Union,
            _ => Kind::Enum,
        };
        let is_scoped_enum = kind == Kind::Enum && matches!(statement.kind(keyword + 1), Keyword(Class | Struct));
        let may_have_macros = ending == Ending::Brace || kind == Kind::Class || head.flags.contains(Flags::TEMPLATE);
        let is_class = kind == Kind::Class && ending == Ending::Brace;
        let (name, end) = self.type_name(keyword + 1 + usize::from(is_scoped_enum), may_have_macros, is_class)?;
        if ending != Ending::Brace && (name.is_none() || head.is_friend || head.is_typedef) {
            return Some(Opening::Unknown);
        }

        let mut flags = head.flags & Flags::TEMPLATE;
        flags.set(Flags::TRANSPARENT, name.is_none() || (kind == Kind::Enum && !is_scoped_enum));
        flags.set(Flags::SPECIALIZATION, name.is_some_and(|name| name.end > name.last + 1));
        let mut base_list = std::mem::take(&mut self.scratch[2]);
        base_list.clear();
        if kind != Kind::Enum {
            self.list_bases(end, &mut base_list);
        }
        // C has one scope for the tags of a file, however they are nested.
        let is_nested = self.is_cpp || (name.is_none() && kind != Kind::Enum);
        let statement = &self.statement;
        let symbol = Symbol {
            role: if ending == Ending::Brace { Role::Definition } else { Role::Declaration },
            flags,
            parent: self.scope().symbol.filter(|_| is_nested),
            extent: Span::new(head.start, self.lexer.offset()),
            signature: Span::new(head.start, statement.span(0, statement.len()).end),
            base_list: &base_list,
            ..Symbol::new("", kind, statement.start(keyword))
        };
        let scope = OpenScope {
            kind: if kind == Kind::Enum { ScopeKind::Enum } else { ScopeKind::Class },
            symbol_count: 1,
            name: name.map_or("", |name| statement.word(name.last)),
            head: Head { flags: head.flags - Flags::TEMPLATE, ..head },
            type_span: name.map_or(statement.span(keyword, keyword + 1), |name| statement.span(name.first, name.end)),
            ..OpenScope::default()
        };
        let id = match name {
            Some(name) => self.add(name, symbol),
            None => self.record(symbol),
        };
        self.scratch[2] = base_list;
        Some(Opening::OpenScope(OpenScope { symbol: Some(id), ..scope }))
    }

    /// The name among the words from `at`, if they reach the bases or the end, and the index where they do.
    fn type_name(&self, mut at: usize, may_have_macros: bool, is_class: bool) -> Option<(Option<Path>, usize)> {
        let statement = &self.statement;
        let mut name: Option<Path> = None;
        for _ in 0..MAX_HEAD_WORDS {
            at = statement.after_attributes(at);
            match statement.kind(at) {
                End | Mark(b':') => return Some((name, at)),
                Name if name.is_some() && matches!(statement.word(at), "final" | "sealed") => at += 1,
                Name if statement.kind(at + 1) == Mark(b'(') => {
                    let is_function = name.is_some() && self.has_evident_parameters(at + 1);
                    if !statement.is_macro_like(at) || is_function || !may_have_macros {
                        return None;
                    }
                    at = statement.after(at + 1);
                }
                Name | CppTokenKind::SCOPE => {
                    let path = statement.path(at)?;
                    match name {
                        None => name = Some(path),
                        Some(_) if !may_have_macros => return None,
                        Some(earlier) if is_capitals(statement.word(earlier.last)) => name = Some(path),
                        Some(earlier) if is_export_macro(statement.word(earlier.last)) => name = Some(path),
                        Some(_) if statement.is_macro_like(path.last) => {}
                        Some(earlier) if statement.is_macro_like(earlier.last) => name = Some(path),
                        // `struct pot spare {` has a value, but a variable has no bases and no `class` before it.
                        Some(_) if is_class || statement.kind(path.end) == Mark(b':') => name = Some(path),
                        Some(_) => return None,
                    }
                    at = path.end;
                }
                _ => return None,
            }
        }
        None
    }

    /// Writes the bases that follow the `:` at `at`, one a line.
    fn list_bases(&self, mut at: usize, list: &mut String) {
        let statement = &self.statement;
        while matches!(statement.kind(at), Mark(b':' | b',')) {
            at += 1;
            while matches!(statement.kind(at), Keyword(Access | Virtual)) {
                at += 1;
            }
            let end = match statement.kind(at) {
                Keyword(Decltype) => statement.after_call(at),
                _ => match statement.path(at) {
                    Some(path) if statement.kind(path.end) == Mark(b'(') => statement.after(path.end),
                    Some(path) => path.end,
                    None => return,
                },
            };
            if !list.is_empty() {
                list.push('\n');
            }
            for part in at..end {
                list.push_str(if part > at && !statement.gap_before(part).is_empty() { " " } else { "" });
                list.extend(statement.word(part).split('\n'));
            }
            at = end + usize::from(statement.kind(end) == Ellipsis);
        }
    }

    pub(super) fn namespace(&mut self, keyword: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        let mut at = self.statement.after_attributes(keyword + 1);
        let first = keyword - usize::from(head.is_inline && keyword > 0);
        let signature = self.statement.span(first, self.statement.len());
        let mut symbol = Symbol {
            parent: self.scope().symbol,
            extent: signature,
            signature,
            ..Symbol::new("", Kind::Namespace, self.statement.start(keyword))
        };
        if ending != Ending::Brace {
            if self.statement.kind(at) == Name && self.statement.kind(at + 1) == Mark(b'=') {
                let declared_type = self.statement.span(at + 2, self.statement.len());
                self.add(Path::single(at), Symbol { kind: Kind::Alias, declared_type, ..symbol });
            }
            return None;
        }
        let mut is_inline = head.is_inline;
        for symbol_count in 1.. {
            if self.statement.kind(at) == Name {
                (symbol.name, symbol.offset) = (self.statement.word(at), self.statement.start(at));
                self.remember_namespace(symbol.name);
            }
            symbol.flags.set(Flags::TRANSPARENT, is_inline || symbol.name.is_empty());
            symbol.parent = Some(self.record(symbol));
            if self.statement.kind(at + 1) != CppTokenKind::SCOPE {
                return Some(Opening::OpenScope(OpenScope {
                    symbol: symbol.parent,
                    symbol_count,
                    ..OpenScope::default()
                }));
            }
            is_inline = self.statement.kind(at + 2) == Keyword(Inline);
            at += 2 + usize::from(is_inline);
        }
        None
    }

    fn remember_namespace(&mut self, name: &'a str) {
        if !self.namespaces.contains(&name) {
            self.namespaces.truncate(MAX_REMEMBERED_NAMESPACES - 1);
            self.namespaces.insert(0, name);
        }
    }

    pub(super) fn using(&mut self, keyword: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        if ending == Ending::Brace {
            return Some(Opening::Initializer);
        }
        let statement = &self.statement;
        let first =
            keyword + 1 + usize::from(matches!(statement.kind(keyword + 1), Keyword(Namespace | Typename | Enum)));
        let path = statement.path(first)?;
        let target = statement.span(path.first, path.end);
        let parent = self.scope().symbol;
        if matches!(statement.kind(keyword + 1), Keyword(Namespace | Enum)) {
            self.remember_namespace(statement.word(path.last));
            let path = target.of(self.text);
            self.builder.import(Import { kind: ImportKind::Everything, path, alias: "", span: target, parent });
            return None;
        }
        let start = if head.flags.contains(Flags::TEMPLATE) { head.start } else { statement.start(keyword) };
        let extent = Span::new(start, statement.span(0, statement.len()).end);
        let symbol = Symbol { parent, flags: head.flags, extent, signature: extent, ..Symbol::new("", Kind::Type, 0) };
        let symbol = if path.is_qualified() {
            Symbol { kind: Kind::Alias, role: Role::Declaration, declared_type: target, ..symbol }
        } else {
            let value = (path.end..statement.len()).find(|&at| statement.kind(at) == Mark(b'='))? + 1;
            let stands_for = statement.path(value).filter(|path| path.end == statement.len());
            let base_list = stands_for.map_or("", |path| statement.word(path.last));
            Symbol { declared_type: statement.span(value, statement.len()), base_list, ..symbol }
        };
        self.add(Path { first: path.last, ..path }, symbol);
        None
    }

    pub(super) fn concept(&mut self, keyword: usize, head: Head, ending: Ending) -> Option<Opening<'a>> {
        if ending == Ending::Semicolon && self.statement.kind(keyword + 1) == Name {
            let symbol = Symbol {
                flags: head.flags,
                parent: self.scope().symbol,
                extent: Span::new(head.start, self.lexer.offset()),
                signature: Span::new(head.start, self.statement.span(0, keyword + 2).end),
                ..Symbol::new("", Kind::Interface, 0)
            };
            self.add(Path::single(keyword + 1), symbol);
        }
        Some(Opening::Initializer)
    }
}
