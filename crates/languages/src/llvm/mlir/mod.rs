//! MLIR in its textual form, which FIR is one of.
//!
//! Each dialect has a syntax of its own, so nothing here parses an operation. `lexer` gives tokens, `module` finds
//! statements, regions and definitions by their shape, and `rules` answers from those. Operations, types and attributes
//! lead to their TableGen records through the trail.

mod lexer;
mod module;
mod rules;

use symtrail_frontend::{Document, Frontend, Profile, Rules, Session, SourceFile, TokenStream};
use symtrail_lang::{Token, TokenKind};
use symtrail_outline::{Builder, MacroTable, Span, Symbol, SymbolId};

use lexer::Class;
use module::Module;

pub(crate) static MLIR: MlirFrontend =
    MlirFrontend(Profile { version: 1, has_libraries: false, ..Profile::new(&super::syntax::MLIR) });

pub(crate) struct MlirFrontend(Profile);

impl Frontend for MlirFrontend {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn tokens<'a>(&self, text: &'a str) -> TokenStream<'a> {
        let mut starts_statement = true;
        Box::new(lexer::tokens(text).filter_map(move |token| {
            let word = token.name.of(text);
            let is_first = std::mem::replace(&mut starts_statement, word == "=") || token.starts_line;
            let kind = match token.class {
                Class::Comment => TokenKind::Comment,
                Class::String if is_first && lexer::is_operation_name(word) => TokenKind::Name,
                Class::String => return Some(Token { range: range(token.whole), kind: TokenKind::String }),
                Class::Number => TokenKind::Number,
                Class::Word if lexer::is_reserved(word) => TokenKind::Keyword,
                Class::Word if !is_first && !word.contains('.') => return None,
                Class::Mark => return None,
                _ => TokenKind::Name,
            };
            Some(Token { range: range(token.name), kind }).filter(|it| !it.range.is_empty())
        }))
    }

    fn outline<'a>(&self, file: SourceFile<'a>, _macros: &MacroTable, builder: &mut Builder<'a>) {
        let mut open: Vec<(SymbolId, u32)> = Vec::new();
        for item in Module::read(file.text).items {
            open.truncate(open.partition_point(|&(_, end)| end > item.name.start));
            let line_end = symtrail_lang::bytes::line_end(file.text.as_bytes(), item.name.end as usize) as u32;
            let signature = Span::new(item.extent.start, item.header_end.unwrap_or(line_end).min(item.extent.end));
            let own = Symbol::new(item.name.of(file.text), item.kind, item.name.start);
            let id = builder.add(Symbol { parent: open.last().map(|it| it.0), extent: item.extent, signature, ..own });
            open.push((id, item.extent.end));
        }
    }

    fn rules<'a>(&self, session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
        Some(Box::new(rules::MlirRules::new(session, document)))
    }
}

fn range(span: Span) -> std::ops::Range<usize> {
    span.start as usize..span.end as usize
}
