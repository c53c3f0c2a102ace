//! Expanding a macro call that stands between declarations, to learn what it declares.
//!
//! The outline already has the names that a file makes with its own macros. This is for macros from other files, and
//! for the rows of a table such as `Opcodes.def`, whose macros are defined by the file that includes it.

use std::cmp::Reverse;

use symtrail_frontend::SessionMap;
use symtrail_frontend::by_name::shared_folders;
use symtrail_frontend::{Document, FileId};
use symtrail_lang::is_test;
use symtrail_outline::{Flags, Key, Kind, Role, Span, Symbol};

use super::CState;
use super::evaluator::CEvaluator;
use super::includes::folder_count;
use super::macro_calls::MacroCall;
use super::model::Decl;
use crate::cpp::outline::{
    CallPlace, Expander, Expansion, FUEL_FOR_A_CALL, MacroText, SourceSpan, has_cpp_keywords, looks_like_macro,
};

/// What each call declares, by the place where it takes effect and its own offset. All files in a session share it.
pub(crate) type ExpandedCalls = SessionMap<(FileId, u32, u32), Vec<MadeSymbol>>;

/// A name that a call adds to the scope that it stands in.
pub(crate) struct MadeSymbol {
    pub name: String,
    pub kind: Kind,
    pub role: Role,
    /// Where an argument spells the name, if one does.
    pub offset: Option<u32>,
    /// Where its type is written, unless the expansion put it together.
    pub declared_type: Option<SourceSpan>,
    pub indirection: u8,
}

/// A call, and the place where it takes effect. They are in different files for a row of an included table.
#[derive(Clone, Copy)]
pub(super) struct PlacedCall<'a> {
    pub document: &'a Document,
    pub call: MacroCall,
    pub host: &'a Document,
    pub scope: Option<Symbol<'a>>,
    /// The part of `host` before that place. For a table, which clears its macros, it starts after the previous use.
    pub before: Span,
}

impl<'a> CEvaluator<'a> {
    pub fn made_symbols(&self, placed: PlacedCall<'a>) -> &'a [MadeSymbol] {
        let memo = &self.session.state::<CState>().expanded_calls;
        let key = (placed.host.file, placed.before.end, placed.call.span.start);
        memo.get(&key).unwrap_or_else(|| memo.insert(key, self.expand(placed).unwrap_or_default()))
    }

    fn expand(&self, placed: PlacedCall<'a>) -> Option<Vec<MadeSymbol>> {
        let text = self.session.text(placed.document);
        let (_, callee) = placed.call.words(text).next()?;
        let outermost = self.macro_near(placed, callee).or_else(|| self.macro_in_headers(placed.host, callee))?;
        let definition_of = |name: &str| {
            // Includes are not followed, so a word that may be a function is looked for only beside the first macro.
            let is_near = |decl: &Decl| folder_of(decl.document) == folder_of(outermost.document);
            let elsewhere =
                || self.macro_in_headers(placed.host, name).filter(|it| looks_like_macro(name) || is_near(it));
            let beside = || macros_named(outermost.document, name).next();
            let Decl { document, symbol } = self.macro_near(placed, name).or_else(beside).or_else(elsewhere)?;
            let span = Span::new(symbol.offset + symbol.name.len() as u32, symbol.extent.end);
            Some(MacroText { text: self.session.text(document), place: SourceSpan { source: document.file.0, span } })
        };
        let (place, ending) = match placed.scope.map(|scope| scope.kind) {
            Some(Kind::Enum) => (CallPlace::Enum, ""),
            Some(Kind::Namespace) | None => (CallPlace::Namespace, ";"),
            Some(_) => (CallPlace::Class, ";"),
        };
        let call = SourceSpan { source: placed.document.file.0, span: placed.call.span };
        let mut expander = Expander::new(&definition_of, FUEL_FOR_A_CALL);
        let expansion =
            Expansion::read(&mut expander, (text, call), place, ending, has_cpp_keywords(placed.host.language))?;

        let mut transparent = Vec::new();
        let mut made = Vec::new();
        for symbol in expansion.symbols() {
            if symbol.parent.is_some_and(|parent| !transparent.contains(&parent)) {
                continue;
            }
            transparent.extend(symbol.flags.contains(Flags::TRANSPARENT).then_some(symbol.id));
            let is_mention = (symbol.kind.is_type() && symbol.role == Role::Declaration)
                || symbol.flags.contains(Flags::SPECIALIZATION);
            if symbol.is_named() && symbol.qualifier.is_empty() && !is_mention {
                made.push(MadeSymbol {
                    name: symbol.name.to_owned(),
                    kind: symbol.kind,
                    role: symbol.role,
                    offset: expansion.name_in_call(&symbol, call),
                    declared_type: expansion.type_written_at(&symbol),
                    indirection: symbol.indirection,
                });
            }
        }
        Some(made)
    }

    /// The macro `name`, if the file with the call or the one that includes it defines it.
    fn macro_near(&self, PlacedCall { document, host, before, .. }: PlacedCall<'a>, name: &str) -> Option<Decl<'a>> {
        let earlier = || macros_named(host, name).filter(|decl| decl.symbol.offset < before.end);
        let fresh = earlier().filter(|decl| decl.symbol.offset >= before.start).last();
        let of_table = || macros_named(document, name).next().filter(|_| document.file != host.file);
        fresh.or_else(of_table).or_else(|| earlier().last())
    }

    /// The macro `name` in the header that is nearest to `viewer`.
    fn macro_in_headers(&self, viewer: &'a Document, name: &str) -> Option<Decl<'a>> {
        let nearest = self.headers_with(Key::macro_named(name)).min_by_key(|&file| {
            let path = self.session.project.path(file);
            let nearness = Reverse(shared_folders(&viewer.path, &path));
            (is_test(&path), self.session.is_foreign_source(&path, &viewer.path), nearness, folder_count(&path), path)
        })?;
        macros_named(self.document(nearest), name).next()
    }
}

fn macros_named<'a>(document: &'a Document, name: &str) -> impl Iterator<Item = Decl<'a>> {
    Decl::all_named(document, name).filter(|decl| decl.symbol.kind == Kind::Macro)
}

fn folder_of(document: &Document) -> &[u8] {
    &document.path[..memchr::memrchr(b'/', &document.path).unwrap_or(0)]
}
