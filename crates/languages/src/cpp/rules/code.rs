//! A range of source as tokens, with each bracket matched to its partner.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashMap;
use symtrail_frontend::Document;
use symtrail_outline::{Kind, Span, Symbol};

use super::locals::LocalDecls;
use crate::cpp::outline::CppTokenKind::{self, Mark, Name, Pair};
use crate::cpp::outline::{CppLexer, CppToken, Keyword, has_cpp_keywords, looks_like_macro};

/// A range of token indexes.
pub(super) type TokenRange = Range<usize>;

/// One function, one signature, or the text between two symbols. Indexes past the end read as [`CppTokenKind::End`].
pub(super) struct ParsedCode<'a> {
    pub document: &'a Document,
    pub text: &'a str,
    pub span: Span,
    pub owner: CodeOwner<'a>,
    pub is_cpp: bool,
    pub locals: LocalDecls<'a>,
    tokens: Vec<CppToken>,
    /// For each bracket, the index of the one that matches it. Any other token has its own index here.
    partners: Vec<u32>,
    /// For each token, the innermost bracket that is open there.
    openers: Vec<Option<u32>>,
    /// The memoized results of `chain_start`, by the token of the name.
    pub chain_starts: RefCell<HashMap<usize, usize>>,
}

#[derive(Clone, Copy)]
pub(super) enum CodeOwner<'a> {
    /// The code is this symbol's own declaration.
    Declares(Symbol<'a>),
    /// The code lies among the members of this class or namespace, or at the top of the file.
    Within(Option<Symbol<'a>>),
}

impl<'a> ParsedCode<'a> {
    pub fn new(document: &'a Document, text: &'a str, span: Span, owner: CodeOwner<'a>) -> Self {
        let is_cpp = has_cpp_keywords(document.language);
        let (tokens, partners, openers, chain_starts) = Default::default();
        let mut code = ParsedCode {
            document,
            text,
            span,
            owner,
            is_cpp,
            locals: LocalDecls::default(),
            tokens,
            partners,
            openers,
            chain_starts,
        };
        code.read_tokens();
        code.match_angles();
        code.locals = LocalDecls::find(&code);
        code
    }

    pub fn symbol(&self) -> Option<Symbol<'a>> {
        match self.owner {
            CodeOwner::Declares(symbol) => Some(symbol),
            CodeOwner::Within(_) => None,
        }
    }

    pub fn is_macro(&self) -> bool {
        self.symbol().is_some_and(|symbol| symbol.kind == Kind::Macro)
    }

    fn read_tokens(&mut self) {
        let mut lexer = CppLexer::new(self.text, self.span, self.is_cpp);
        let is_macro = self.is_macro();
        if is_macro {
            lexer = lexer.without_directives();
        }
        let mut open: Vec<usize> = Vec::new();
        let mut depths_at_if = Vec::new();
        loop {
            let token = lexer.next_token();
            let index = self.tokens.len();
            match token.kind {
                CppTokenKind::End => break,
                CppTokenKind::Directive => {
                    let directive = token.span.of(self.text)[1..].trim_start();
                    if directive.starts_with("if") {
                        depths_at_if.push(open.len());
                    } else if directive.starts_with("endif") {
                        depths_at_if.pop();
                    } else if directive.starts_with("el") {
                        // The next `#if` branch opens its own copy of any bracket that this branch left open.
                        let depth = depths_at_if.last().map_or(open.len(), |&depth| open.len().min(depth));
                        open.drain(depth..).for_each(|opener| self.partners[opener] = index as u32 - 1);
                    }
                    continue;
                }
                _ => {}
            }
            self.tokens.push(token);
            self.partners.push(index as u32);
            self.openers.push(open.last().map(|&opener| opener as u32));
            match token.kind {
                Mark(b'(' | b'[' | b'{') => open.push(index),
                Mark(closer @ (b')' | b']' | b'}')) => self.close(&mut open, closer, index),
                _ => {}
            }
        }
        open.into_iter().for_each(|opener| self.partners[opener] = self.tokens.len() as u32);
    }

    /// Matches a closing bracket. Only `}` can close `{`, so an unclosed parenthesis affects only its own block.
    fn close(&mut self, open: &mut Vec<usize>, closer: u8, index: usize) {
        while let Some(&opener) = open.last() {
            let is_brace = self.kind(opener) == Mark(b'{');
            if is_brace && closer != b'}' {
                return;
            }
            open.pop();
            if is_brace == (closer == b'}') {
                return self.pair(opener, index);
            }
        }
    }

    /// Pairs the `<` and `>` round template arguments. Types are not known yet, so a `<` after a name is taken to open
    /// arguments unless it has spaces on both sides, or a token such as `;` or `||` comes before the `>`.
    fn match_angles(&mut self) {
        struct OpenAngle {
            at: usize,
            depth: usize,
            allows_logical_operators: bool,
        }
        let mut open: Vec<OpenAngle> = Vec::new();
        let mut depth = 0usize;
        for at in 1..if self.is_cpp { self.len() } else { 0 } {
            let innermost = open.last().filter(|open| open.depth == depth);
            let allows_logical_operators = innermost.is_some_and(|open| open.allows_logical_operators);
            let ends_candidates = match self.kind(at) {
                Mark(b'<') if self.may_open_arguments(at) => {
                    let before = self.word(at - 1);
                    let allows_logical_operators = allows_logical_operators
                        || ["template", "enable_if", "conditional"].iter().any(|word| before.starts_with(word));
                    open.push(OpenAngle { at, depth, allows_logical_operators });
                    false
                }
                Mark(b'>') if innermost.is_some() => {
                    open.pop().into_iter().for_each(|opener| self.pair(opener.at, at));
                    false
                }
                Mark(b'(' | b'[' | b'{') => {
                    depth += 1;
                    false
                }
                Pair(b'&', b'&') => {
                    !allows_logical_operators
                        && !matches!(self.kind(at + 1), Mark(b'>' | b',') | CppTokenKind::Ellipsis)
                }
                Pair(b'|', b'|') | Mark(b'?') => !allows_logical_operators,
                other => matches!(other, Mark(b';' | b')' | b']' | b'}')),
            };
            if ends_candidates {
                open.truncate(open.partition_point(|open| open.depth < depth));
            }
            depth = depth.saturating_sub(usize::from(matches!(self.kind(at), Mark(b')' | b']' | b'}'))));
        }
    }

    fn may_open_arguments(&self, at: usize) -> bool {
        match self.kind(at - 1) {
            CppTokenKind::Keyword(Keyword::Template | Keyword::Cast) => true,
            Name => self.is_adjacent_to_next(at - 1) || self.is_adjacent_to_next(at),
            _ => false,
        }
    }

    fn pair(&mut self, opener: usize, closer: usize) {
        (self.partners[opener], self.partners[closer]) = (closer as u32, opener as u32);
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn kind(&self, at: usize) -> CppTokenKind {
        self.tokens.get(at).map_or(CppTokenKind::End, |token| token.kind)
    }

    /// The kind of the token before `at`.
    pub fn before(&self, at: usize) -> CppTokenKind {
        self.kind(at.wrapping_sub(1))
    }

    pub fn is(&self, at: usize, mark: u8) -> bool {
        self.kind(at) == Mark(mark)
    }

    pub fn span_of(&self, at: usize) -> Span {
        self.tokens.get(at).map_or(Span::default(), |token| token.span)
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.span_of(at).of(self.text)
    }

    pub fn is_macro_like(&self, at: usize) -> bool {
        self.kind(at) == Name && looks_like_macro(self.word(at))
    }

    pub fn is_adjacent_to_next(&self, at: usize) -> bool {
        self.span_of(at).end == self.span_of(at + 1).start
    }

    /// The first token that starts at or after `offset`.
    pub fn index_at(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.span.start < offset)
    }

    pub fn tokens_in(&self, span: Span) -> TokenRange {
        self.index_at(span.start)..self.index_at(span.end)
    }

    pub fn partner(&self, at: usize) -> usize {
        self.partners.get(at).map_or(at, |&partner| partner as usize)
    }

    /// The innermost bracket that is open at `at`.
    pub fn enclosing_bracket(&self, at: usize) -> Option<usize> {
        Some((*self.openers.get(at)?)? as usize)
    }

    pub fn enclosing_brace(&self, at: usize) -> Option<usize> {
        self.enclosing_bracket(at).filter(|&opener| self.is(opener, b'{'))
    }

    /// The index after the token at `at`, or after the whole group that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The index after a word and the parentheses that may follow it.
    pub fn after_call(&self, at: usize) -> usize {
        if self.is(at + 1, b'(') { self.after(at + 1) } else { at + 1 }
    }

    pub fn opens_arguments(&self, at: usize) -> bool {
        self.is(at, b'<') && self.partner(at) > at
    }

    pub fn inside(&self, opener: usize) -> TokenRange {
        opener + 1..self.partner(opener).max(opener + 1)
    }

    /// The tokens of `range`, skipping the contents and the closing bracket of each nested group.
    pub fn top_level(&self, range: TokenRange) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), |&at| Some(self.after(at))).take_while(move |&at| at < end)
    }

    /// The comma-separated items in the group that `opener` opens.
    pub fn items(&self, opener: usize) -> Vec<TokenRange> {
        let inside = self.inside(opener);
        if inside.is_empty() {
            return Vec::new();
        }
        let mut start = inside.start;
        let ends = self.top_level(inside.clone()).filter(|&at| self.is(at, b',')).chain([inside.end]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }
}
