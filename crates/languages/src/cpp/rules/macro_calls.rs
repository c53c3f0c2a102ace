//! Finding the macro calls that stand where a declaration could, and that the outline has made nothing of.

use symtrail_frontend::SessionMap;
use symtrail_frontend::{Document, FileId};
use symtrail_outline::{Kind, Span, Symbol, SymbolId};

use super::CState;
use super::evaluator::CEvaluator;
use crate::cpp::outline::CppTokenKind::{self, End, Mark, Name};
use crate::cpp::outline::{CppLexer, looks_like_macro, skip_arguments};

/// Only this many bytes of a name are searched for arguments.
const MAX_NAME_LENGTH: usize = 128;
/// A word that more calls have as an argument says little about any of them.
const MAX_CALLS_OF_A_WORD: usize = 32;

/// The calls in each file that has been asked about. They are shared by all files in a session.
pub(crate) type MacroCallsByFile = SessionMap<FileId, Vec<MacroCall>>;
/// The words in the arguments of those calls, in alphabetical order.
pub(crate) type MacroArgumentsByFile = SessionMap<FileId, Vec<(Span, MacroCall)>>;

#[derive(Clone, Copy)]
pub(crate) struct MacroCall {
    /// The class, enum or namespace that it stands in.
    pub scope: Option<SymbolId>,
    /// The macro's name and its arguments.
    pub span: Span,
}

impl MacroCall {
    /// The words of the call with their offsets. The first is the macro's name.
    pub fn words(self, text: &str) -> impl Iterator<Item = (u32, &str)> {
        let words = self.span.of(text).split(|character: char| !character.is_alphanumeric() && character != '_');
        let offset_of = move |word: &str| (word.as_ptr().addr() - text.as_ptr().addr()) as u32;
        words.filter(|word| !word.is_empty()).map(move |word| (offset_of(word), word))
    }
}

impl<'a> CEvaluator<'a> {
    pub fn macro_calls(&self, document: &'a Document) -> &'a [MacroCall] {
        let memo = &self.session.state::<CState>().macro_calls;
        let read = || read_calls(document, self.session.text(document));
        memo.get(&document.file).unwrap_or_else(|| memo.insert(document.file, read()))
    }

    /// The calls in `document` that have an argument which may have been pasted into `name`, each with that argument.
    pub fn calls_with_stem(&self, document: &'a Document, name: &str) -> Vec<(Span, MacroCall)> {
        let text = self.session.text(document);
        let arguments = self.sorted_arguments(document);
        let mut found = Vec::new();
        for start in 0..name.len().min(MAX_NAME_LENGTH) {
            let mut rest = arguments;
            for part in (start + 1..=name.len().min(MAX_NAME_LENGTH)).filter_map(|end| name.get(start..end)) {
                rest = &rest[rest.partition_point(|(word, _)| word.of(text) < part)..];
                if !rest.first().is_some_and(|(word, _)| word.of(text).starts_with(part)) {
                    break;
                }
                found.extend(rest.iter().take_while(|(word, _)| word.of(text) == part).take(MAX_CALLS_OF_A_WORD));
            }
        }
        found
    }

    fn sorted_arguments(&self, document: &'a Document) -> &'a [(Span, MacroCall)] {
        let text = self.session.text(document);
        let read = || {
            let mut arguments = Vec::new();
            for &call in self.macro_calls(document) {
                let words = call.words(text).skip(1);
                arguments.extend(words.map(|(offset, word)| (Span::new(offset, offset + word.len() as u32), call)));
            }
            arguments.sort_by_key(|(word, _)| word.of(text));
            arguments
        };
        let memo = &self.session.state::<CState>().macro_arguments;
        memo.get(&document.file).unwrap_or_else(|| memo.insert(document.file, read()))
    }
}

/// Reads the text between the symbols of a file, in one pass.
fn read_calls(document: &Document, text: &str) -> Vec<MacroCall> {
    let mut symbols: Vec<Symbol> = document.outline.symbols().collect();
    symbols.sort_by_key(|symbol| symbol.extent.start);
    let mut symbols = symbols.into_iter().peekable();
    let lexer_at = |offset| CppLexer::new(text, Span::new(offset, u32::MAX), true);
    let (mut lexer, mut fuel) = (lexer_at(0), 2 * text.len());
    let (mut calls, mut scopes) = (Vec::new(), Vec::<Symbol>::new());
    // A brace that opens neither a scope nor `extern "C"` opens the body of something that a macro has begun.
    let (mut body_depth, mut expects_scope) = (0usize, false);
    let mut resume = 0;
    loop {
        let token = lexer.next_token();
        let (start, word) = (token.span.start, token.span.of(text));
        while scopes.pop_if(|scope| scope.extent.end <= start).is_some() {}
        let scope = scopes.last().copied();
        while let Some(symbol) = symbols.next_if(|symbol| symbol.extent.start <= start) {
            let has_members = symbol.kind.is_class_like() || matches!(symbol.kind, Kind::Namespace | Kind::Enum);
            resume = resume.max(if has_members { symbol.signature.end } else { symbol.extent.end });
            expects_scope = has_members;
            scopes.extend(has_members.then_some(symbol));
        }
        let is_in_symbol = resume > start;
        if token.kind == Name && body_depth == 0 && (!is_in_symbol || looks_like_macro(word)) {
            let mut after = lexer.clone();
            let is_called = lexer.peek().kind == Mark(b'(') && skip_arguments(&mut after, &mut fuel).is_some();
            let end = if is_called { after.offset() } else { token.span.end };
            // A call with no semicolon is read as the start of the declaration on the next line.
            let ends_line =
                || Span::new(end, text.len() as u32).of(text).trim_start_matches([' ', '\t', ';']).starts_with('\n');
            let is_in_class = scope.is_some_and(|scope| scope.kind.is_class_like());
            let is_call = match is_in_symbol {
                true => ends_line() && (is_in_class || !is_called),
                false => is_called || looks_like_macro(word) || (is_in_class && ends_line()),
            };
            if is_call {
                calls.push(MacroCall { scope: scope.map(|scope| scope.id), span: Span::new(start, end) });
                lexer = lexer_at(end);
                continue;
            }
        }
        match token.kind {
            End => return calls,
            _ if is_in_symbol => {
                lexer = lexer_at(resume);
                continue;
            }
            Mark(b'{') if !expects_scope => body_depth += 1,
            Mark(b'}') => body_depth = body_depth.saturating_sub(1),
            _ => {}
        }
        expects_scope = token.kind == CppTokenKind::String;
    }
}
