//! Names that a macro declares, so that no file spells out their declaration.
//!
//! Two idioms are common and regular enough to follow without a preprocessor: an enum that includes a table of macro
//! calls, and a macro called in a class to declare members.

use elsa::sync::FrozenMap;
use symtrail_frontend::{Document, MadeName};
use symtrail_lang::Language;
use symtrail_outline::{Flags, Import, ImportKind, Key, Kind, Span, name_parts};

use super::CState;
use super::code::ParsedCode;
use super::evaluator::CEvaluator;
use super::model::{CodeContext, Decl, DeclId, Instance, LookupResult, Qualified, Referent, Type};
use super::namespaces::is_member_of;
use super::syntax::SpecifierKind;
use crate::cpp::outline::CppTokenKind::{self, Mark, Name};
use crate::cpp::outline::{CppLexer, Keyword, looks_like_macro};

/// How many bytes before an argument the name of its macro is looked for.
const MAX_ROW_LENGTH: usize = 400;

/// For each class, the macros that are called among its members. It is shared by all files in a session.
pub(crate) type MemberMacros = FrozenMap<DeclId, Vec<Span>>;

/// How a macro such as `#define ROW(id, name) TAG_##name = id,` builds an enumerator from one of its arguments.
struct RowPattern<'a> {
    callee: &'a str,
    position: usize,
    prefix: String,
    suffix: String,
}

impl<'a> CEvaluator<'a> {
    /// The enumerator `name`, if a table makes it in one of `namespaces`.
    pub fn generated_in_namespaces(&self, namespaces: &[&str], name: &str) -> Option<LookupResult<'a>> {
        namespaces.iter().find_map(|namespace| {
            let files =
                self.session.project.files_with_key(Key::table(name_parts(namespace).next_back().unwrap_or("")));

            files.into_iter().find_map(|file| {
                let is_there =
                    |table: Decl| table.symbol.flags.contains(Flags::TRANSPARENT) && is_member_of(table, namespace);
                self.in_tables(self.document(file), name, is_there).filter(|_| self.includes_file(self.origin, file))
            })
        })
    }

    /// The member `name` of `class`, if a table or a macro call makes it.
    pub fn generated_in_class(&self, class: &Instance<'a>, name: &'a str) -> Option<LookupResult<'a>> {
        let Decl { document, symbol } = class.decl;
        let is_there = |table: Decl| {
            table.symbol.id == symbol.id
                || (table.symbol.parent == Some(symbol.id) && table.symbol.flags.contains(Flags::TRANSPARENT))
        };
        self.in_tables(document, name, is_there)
            .or_else(|| self.member_macros(class.decl).iter().find_map(|&call| self.declared_by(class, call, name)))
    }

    fn in_tables(
        &self,
        document: &'a Document,
        name: &str,
        is_there: impl Fn(Decl) -> bool,
    ) -> Option<LookupResult<'a>> {
        let mut previous_end = 0;
        document.outline.imports().find_map(|include| {
            let since = std::mem::replace(&mut previous_end, include.span.end);
            let table = Decl { document, symbol: document.outline.symbol(include.parent?)? };
            let is_table = table.symbol.kind == Kind::Enum && include.kind != ImportKind::Everything && is_there(table);
            is_table.then(|| self.in_table(table, &include, Span::new(since, include.span.start), name))?
        })
    }

    /// Looks in the included table for the row that generates `name`, through a macro that is defined in `before`.
    fn in_table(&self, table: Decl<'a>, include: &Import, before: Span, name: &str) -> Option<LookupResult<'a>> {
        let document = table.document;
        let rows = *self.session.state::<CState>().includes.targets(self.session, &document.path, include).first()?;
        let macros =
            document.outline.symbols().filter(|symbol| symbol.kind == Kind::Macro && before.contains(symbol.offset));
        let patterns = macros
            .filter_map(|symbol| pattern(&self.definition_context(&Instance::plain(Decl { document, symbol })).code));
        let hits = patterns.filter_map(|pattern| {
            let stem = name.strip_prefix(&pattern.prefix)?.strip_suffix(&pattern.suffix)?;
            find_row(self.session.text(self.document(rows)), stem, &pattern)
        });
        let (is_indirect, offset) = hits.min()?;
        let made = MadeName { name: name.to_owned(), kind: Kind::Enumerator, scope: self.inner_scope(table) };
        let referent = Referent::Generated(self.session.made(rows, offset, made), Type::from(Instance::plain(table)));
        Some(LookupResult::one(referent).guess_if(is_indirect))
    }

    fn member_macros(&self, class: Decl<'a>) -> &'a [Span] {
        let memo = &self.session.state::<CState>().member_macros;
        memo.get(&class.id()).unwrap_or_else(|| memo.insert(class.id(), self.read_member_macros(class)))
    }

    /// Each `MACRO(…)` that stands between the members of a class.
    fn read_member_macros(&self, Decl { document, symbol }: Decl<'a>) -> Vec<Span> {
        if !symbol.kind.is_class_like() || document.language == Language::C {
            return Vec::new();
        }
        let text = self.session.text(document);
        let members = document.outline.children(symbol.id).map(|member| member.extent);
        let mut start = symbol.signature.end;
        let mut calls = Vec::new();
        for member in members.chain([Span::new(symbol.extent.end, symbol.extent.end)]) {
            let mut lexer = CppLexer::new(text, Span::new(start, member.start), true);
            let mut tokens =
                std::iter::from_fn(|| Some(lexer.next_token()).filter(|token| token.kind != CppTokenKind::End))
                    .peekable();
            while let Some(token) = tokens.next() {
                if token.kind == Name
                    && looks_like_macro(token.span.of(text))
                    && tokens.next_if(|open| open.kind == Mark(b'(')).is_some()
                {
                    calls.extend(
                        tokens
                            .find(|close| close.kind == Mark(b')'))
                            .map(|close| Span::new(token.span.start, close.span.end)),
                    );
                }
            }
            start = start.max(member.end);
        }
        calls
    }

    /// The method `name`, if the body of the macro called at `call` declares it.
    fn declared_by(&self, class: &Instance<'a>, call: Span, name: &'a str) -> Option<LookupResult<'a>> {
        let document = class.decl.document;
        let callee = call.of(self.session.text(document)).split(['(', ' ']).next()?;
        let mut files = std::iter::once(document.file).chain(self.headers_with(Key::macro_named(callee)));
        let definition = files.find_map(|file| {
            Decl::all_named(self.document(file), callee).find(|decl| decl.symbol.kind == Kind::Macro)
        })?;
        let body = self.definition_context(&Instance::plain(definition)).code;
        let first = body.index_at(definition.symbol.signature.end);
        let is_declared = |&at: &usize| {
            let follows_type =
                matches!(body.before(at), Name | Mark(b'*' | b'&' | b'>') | CppTokenKind::Keyword(Keyword::Builtin));
            body.word(at) == name && body.is(at + 1, b'(') && follows_type
        };
        let declared = body.top_level(first..body.len()).find(is_declared)?;

        let start = (first..declared)
            .rfind(|&at| matches!(body.kind(at), Mark(b';' | b'}' | b':')))
            .map_or(first, |end| end + 1);
        let caller = CodeContext { code: self.code_at(document, call.start), substitution: class.substitution.clone() };
        let result = body.specifier(start).map_or_else(Type::default, |specifier| {
            let core = match specifier.core {
                SpecifierKind::Builtin(name) => Type::primitive(name),
                // The result type is often a parameter of the macro, and is then read from the call's arguments.
                SpecifierKind::Named(path) => (body.locals.named(body.word(path.last)).next())
                    .and_then(|(position, _)| {
                        caller.code.items(caller.code.index_at(call.start) + 1).into_iter().nth(position)
                    })
                    .map_or_else(Type::default, |argument| self.written_type(&caller, argument)),
                _ => Type::default(),
            };
            core.pointed_to(body.declarator(specifier.end).pointers)
        });
        let made = MadeName { name: name.to_owned(), kind: Kind::Method, scope: self.inner_scope(class.decl) };
        Some(LookupResult::one(Referent::Generated(self.session.made(document.file, call.start, made), result)))
    }

    /// The scope of the members of `decl`.
    fn inner_scope(&self, decl: Decl<'a>) -> String {
        let outer = self.qualified_scope(decl);
        name_parts(&outer).chain(name_parts(decl.symbol.name)).collect::<Vec<_>>().join("::")
    }
}

/// The pattern of a macro whose body starts with an enumerator made from one of its parameters.
fn pattern<'a>(definition: &ParsedCode<'a>) -> Option<RowPattern<'a>> {
    let symbol = definition.symbol()?;
    let mut at = definition.index_at(symbol.signature.end);
    let (mut position, mut prefix, mut suffix) = (None, String::new(), String::new());
    while definition.kind(at) == Name {
        match (definition.locals.named(definition.word(at)).next(), position) {
            (Some((parameter, _)), None) => position = Some(parameter),
            (Some(_), Some(_)) => return None,
            (None, None) => prefix.push_str(definition.word(at)),
            (None, Some(_)) => suffix.push_str(definition.word(at)),
        }
        if !definition.is(at + 1, b'#') {
            break;
        }
        at += 3;
    }
    Some(RowPattern { callee: symbol.name, position: position?, prefix, suffix })
}

/// Finds the row of a table that has `stem` as an argument. Returns whether the row calls a macro other than that of
/// `pattern` (which is assumed to call it in turn), and the argument's offset.
fn find_row(table: &str, stem: &str, pattern: &RowPattern) -> Option<(bool, u32)> {
    let rows = table.match_indices(stem).filter(|_| !stem.is_empty()).filter_map(|(offset, _)| {
        let before = &table[table.ceil_char_boundary(offset.saturating_sub(MAX_ROW_LENGTH))..offset];
        let is_argument = before.trim_end().ends_with(['(', ','])
            && table[offset + stem.len()..].trim_start().starts_with([',', ')']);
        let (head, arguments) = before.rsplit_once('(').filter(|_| is_argument)?;
        let callee = head.rsplit('\n').next()?.trim();
        let is_direct = callee == pattern.callee && arguments.matches(',').count() == pattern.position;
        // Without a prefix or a suffix, any word in any row would match, so only a direct call is accepted then.
        let is_marked = !(pattern.prefix.is_empty() && pattern.suffix.is_empty());
        (is_direct || (is_marked && looks_like_macro(callee) && !callee.contains(' ')))
            .then_some((!is_direct, offset as u32))
    });
    rows.min()
}
