//! The tokens of one statement, and the small shapes that every kind of declaration is made of.

use symtrail_outline::Span;

use super::keywords::{Keyword, looks_like_macro};
use super::lexer::CppToken;
use super::lexer::CppTokenKind::{self, Mark, Name};

/// The tokens since the last `;`, `{` or `}`. Indexes past the end read as [`CppTokenKind::End`].
#[derive(Default)]
pub(super) struct Statement<'a> {
    pub text: &'a str,
    tokens: Vec<CppToken>,
    /// For each token, the index after it, or after its partner if it opens a bracket.
    next: Vec<u32>,
    open: Vec<u32>,
}

/// A possibly qualified name, as indexes of tokens.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub first: usize,
    /// Where the last part starts: a name, `~` or `operator`.
    pub last: usize,
    pub end: usize,
}

impl Path {
    pub fn single(at: usize) -> Path {
        Path { first: at, last: at, end: at + 1 }
    }

    pub fn is_qualified(self) -> bool {
        self.first < self.last
    }
}

impl<'a> Statement<'a> {
    pub fn new(text: &'a str) -> Self {
        Statement { text, ..Statement::default() }
    }

    #[inline]
    pub fn push(&mut self, token: CppToken) {
        let index = self.tokens.len() as u32;
        match token.kind {
            Mark(b'(' | b'[') => self.open.push(index),
            Mark(b')' | b']') => {
                if let Some(opener) = self.open.pop() {
                    self.next[opener as usize] = index + 1;
                }
            }
            _ => {}
        }
        self.tokens.push(token);
        self.next.push(index + 1);
    }

    pub fn truncate(&mut self, length: usize) {
        self.tokens.truncate(length);
        self.next.truncate(length);
        self.open.truncate(self.open.partition_point(|&opener| (opener as usize) < length));
    }

    /// Cuts `group(name, int a` down to `int a`, for a macro that takes whole declarations after some names. Returns
    /// whether the statement had that form.
    pub fn unwrap_call(&mut self) -> bool {
        if self.open != [1] || self.kind(0) != Name {
            return false;
        }
        let is_leading_argument =
            |at| self.kind(at) == Mark(b',') || (self.kind(at) == Name && self.kind(at + 1) == Mark(b','));
        let first = (2..self.len()).find(|&at| !is_leading_argument(at)).unwrap_or(self.len());
        let declaration = self.tokens.split_off(first);
        self.truncate(0);
        declaration.into_iter().for_each(|token| self.push(token));
        true
    }

    /// Just before a `)`: cuts a final `ALIGNED(class` down to `class`, and returns whether there was one.
    pub fn unwrap_keyword(&mut self) -> bool {
        let [.., callee, open, keyword] = self.tokens[..] else { return false };
        let is_wrapped =
            matches!(keyword.kind, CppTokenKind::Keyword(Keyword::Class | Keyword::Struct | Keyword::Union))
                && (callee.kind, open.kind) == (Name, Mark(b'('))
                && self.open.len() == 1;
        if is_wrapped {
            self.truncate(self.len() - 3);
            self.push(keyword);
        }
        is_wrapped
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_inside_brackets(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn kind(&self, at: usize) -> CppTokenKind {
        self.tokens.get(at).map_or(CppTokenKind::End, |token| token.kind)
    }

    pub fn last_kind(&self) -> CppTokenKind {
        self.kind(self.len().wrapping_sub(1))
    }

    pub fn start(&self, at: usize) -> u32 {
        self.tokens.get(at).or(self.tokens.last()).map_or(0, |token| token.span.start)
    }

    /// The text of the tokens `from..to`.
    pub fn span(&self, from: usize, to: usize) -> Span {
        match self.tokens.get(from..to.min(self.len())) {
            Some([only]) => only.span,
            Some([first, .., last]) => Span::new(first.span.start, last.span.end),
            _ => Span::default(),
        }
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.span.of(self.text))
    }

    pub fn is_macro_like(&self, at: usize) -> bool {
        self.kind(at) == Name && looks_like_macro(self.word(at))
    }

    /// The text between the token at `at` and the one before it.
    pub fn gap_before(&self, at: usize) -> &'a str {
        match self.tokens.get(at.wrapping_sub(1)..at + 1) {
            Some([before, after]) => Span::new(before.span.end, after.span.start).of(self.text),
            _ => "",
        }
    }

    /// The index after the token at `at`, or after the whole group that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.next.get(at).map_or(at + 1, |&next| next as usize)
    }

    /// The index after a word and the parentheses that may follow it.
    pub fn after_call(&self, at: usize) -> usize {
        if self.kind(at + 1) == Mark(b'(') { self.after(at + 1) } else { at + 1 }
    }

    /// The index after any attributes that start at `at`.
    pub fn after_attributes(&self, mut at: usize) -> usize {
        loop {
            at = match self.kind(at) {
                CppTokenKind::Keyword(Keyword::Attribute) => self.after_call(at),
                Mark(b'[') if self.kind(at + 1) == Mark(b'[') => self.after(at),
                _ => return at,
            }
        }
    }

    /// The index after the `>` that closes the `<` at `open`. Give up on the statement if there is none, or the
    /// search would be repeated.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        let search = |spaces_mean_less_than: bool| {
            let (mut at, mut depth) = (open + 1, 1);
            while depth > 0 {
                match self.kind(at) {
                    Mark(b'<')
                        if spaces_mean_less_than && !self.gap_before(at).is_empty() && self.kind(at - 1) == Name => {}
                    Mark(b'<') if matches!(self.kind(at - 1), Name | CppTokenKind::Keyword(_)) => depth += 1,
                    Mark(b'>') => depth -= 1,
                    CppTokenKind::End => return None,
                    _ => {}
                }
                at = self.after(at);
            }
            Some(at)
        };
        // In `enable_if<N < 3>` only the spacing tells the second `<` from the start of more arguments.
        search(true).filter(|&end| !matches!(self.kind(end), Mark(b'>'))).or_else(|| search(false))
    }

    /// The name that starts at `first`, with its scopes and template arguments.
    pub fn path(&self, first: usize) -> Option<Path> {
        let mut at = first + usize::from(self.kind(first) == CppTokenKind::SCOPE);
        loop {
            at += usize::from(self.kind(at) == CppTokenKind::Keyword(Keyword::Template));
            let last = at;
            at = match self.kind(at) {
                Name if self.kind(at + 1) == Mark(b'<') => self.after_angles(at + 1)?,
                Name => at + 1,
                Mark(b'~') if self.kind(at + 1) == Name => at + 2,
                CppTokenKind::Keyword(Keyword::Operator) => {
                    return Some(Path { first, last, end: self.operator_end(at)? });
                }
                _ => return None,
            };
            if self.kind(at) != CppTokenKind::SCOPE || self.kind(at + 1) == Mark(b'*') {
                return Some(Path { first, last, end: at });
            }
            at += 1;
        }
    }

    fn operator_end(&self, keyword: usize) -> Option<usize> {
        (keyword + 2..=self.len()).find(|&at| matches!(self.kind(at), Mark(b'(') | CppTokenKind::End))
    }

    /// The last part of a path, spelled the same however it was spaced: `f`, `~Pot`, `operator==`, `operator bool`.
    pub fn name<'s>(&self, path: Path, scratch: &'s mut String) -> &'s str
    where
        'a: 's,
    {
        if self.kind(path.last) == Name {
            return self.word(path.last);
        }
        scratch.clear();
        for at in path.last..path.end {
            let is_word = |at| matches!(self.kind(at), Name | CppTokenKind::Keyword(_));
            if at > path.last && is_word(at) && is_word(at - 1) {
                scratch.push(' ');
            }
            scratch.push_str(self.word(at));
        }
        scratch
    }

    /// The scopes of a path without their template arguments: `A::B` for `A<T>::B::f`.
    pub fn qualifier<'s>(&self, path: Path, scratch: &'s mut String) -> &'s str {
        scratch.clear();
        let mut at = path.first;
        while at < path.last {
            if self.kind(at) == Name {
                scratch.push_str(if scratch.is_empty() { "" } else { "::" });
                scratch.push_str(self.word(at));
            }
            at = if self.kind(at) == Mark(b'<') { self.after_angles(at).unwrap_or(path.last) } else { at + 1 };
        }
        scratch
    }

    /// The index of the next `,` outside brackets, or `end`.
    pub fn next_comma(&self, mut at: usize, end: usize) -> usize {
        while at < end && self.kind(at) != Mark(b',') {
            at = self.after(at);
        }
        at.min(end)
    }
}
