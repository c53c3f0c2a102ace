//! Finding the macro calls that stand where a declaration could, and that the outline has made nothing of.

use elsa::sync::FrozenMap;
use symtrail_frontend::{Document, FileId};
use symtrail_outline::{Kind, Span, Symbol, SymbolId};

use super::CState;
use super::evaluator::CEvaluator;
use crate::cpp::outline::CppTokenKind::{self, End, Mark, Name};
use crate::cpp::outline::{CppLexer, looks_like_macro, skip_arguments};

/// The calls in each file that has been asked about. They are shared by all files in a session.
pub(crate) type MacroCallsByFile = FrozenMap<FileId, Vec<MacroCall>>;
pub(crate) type CallsWithStem = FrozenMap<(FileId, String), Vec<(Span, MacroCall)>>;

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

    /// The longest word among the arguments that is a part of `name`, and so may have been pasted into it.
    fn stem_of(self, text: &str, name: &str) -> Option<Span> {
        let stems = self.words(text).skip(1).filter(|(_, word)| name.contains(word));
        let (offset, word) = stems.min_by_key(|(_, word)| std::cmp::Reverse(word.len()))?;
        Some(Span::new(offset, offset + word.len() as u32))
    }
}

impl<'a> CEvaluator<'a> {
    pub fn macro_calls(&self, document: &'a Document) -> &'a [MacroCall] {
        let memo = &self.session.state::<CState>().macro_calls;
        let read = || read_calls(document, self.session.text(document));
        memo.get(&document.file).unwrap_or_else(|| memo.insert(document.file, read()))
    }

    /// The calls in `document` that have a part of `name` among their arguments, each with that part.
    pub fn calls_with_stem(&self, document: &'a Document, name: &str) -> &'a [(Span, MacroCall)] {
        let calls = self.macro_calls(document);
        if calls.is_empty() {
            return &[];
        }
        let text = self.session.text(document);
        let search = || calls.iter().filter_map(|&call| Some((call.stem_of(text, name)?, call))).collect();
        let (memo, key) = (&self.session.state::<CState>().calls_with_stem, (document.file, name.to_owned()));
        memo.get(&key).unwrap_or_else(|| memo.insert(key, search()))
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
