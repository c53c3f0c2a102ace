//! Making the arms of `#if` read as one program. The conditions are not evaluated.
//!
//! Arms that hold whole declarations or statements are all read, one after another. If each opens the same body, only
//! the last keeps its brace. Where the arms are alternatives for a part of one construct, the first stands for them.

use std::ops::Range;

use symtrail_lang::{Token, TokenKind, line_end};

use crate::csharp::syntax::SYNTAX;

/// The tokens of `text`, in which comments hide what the parser must not see.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = symtrail_lang::tokens(&SYNTAX, text).collect();
    let is_alternative = |token: &Token| token.kind == TokenKind::Directive && keyword(text, token).starts_with("el");
    if tokens.iter().any(is_alternative) {
        let hidden = Arms::default().hidden(text, &tokens);
        tokens.extend(hidden.into_iter().map(|range| Token { range, kind: TokenKind::Comment }));
        // The parser passes over the tokens that start inside an earlier one.
        tokens.sort_by_key(|token| (token.range.start, std::cmp::Reverse(token.range.end)));
    }
    tokens
}

fn keyword<'t>(text: &'t str, directive: &Token) -> &'t str {
    text[directive.range.clone()].trim_start_matches(['#', ' ', '\t'])
}

#[derive(Default)]
struct Arms {
    /// The conditionals that are open, each with its arms so far.
    open: Vec<Conditional>,
    /// The last byte of code.
    last: Option<u8>,
    hidden: Vec<Range<usize>>,
}

struct Conditional {
    before: Option<u8>,
    arms: Vec<Arm>,
}

#[derive(Default)]
struct Arm {
    start: usize,
    last: Option<u8>,
    /// The offsets of the brackets that it does not pair: closing ones, and then opening ones.
    unpaired: Vec<usize>,
}

impl Arms {
    fn hidden(mut self, text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
        let (bytes, mut at) = (text.as_bytes(), 0);
        for token in tokens {
            if token.range.start < at {
                continue;
            }
            (at..token.range.start).for_each(|offset| self.code(bytes, offset));
            at = token.range.end;
            match token.kind {
                TokenKind::Comment => {}
                TokenKind::Directive => {
                    at = line_end(bytes, at);
                    self.directive(bytes, keyword(text, token), token.range.start);
                }
                _ => self.last = Some(b'a'),
            }
        }
        self.hidden
    }

    fn code(&mut self, text: &[u8], offset: usize) {
        if text[offset].is_ascii_whitespace() {
            return;
        }
        self.last = Some(text[offset]);
        let Some(arm) = self.open.last_mut().and_then(|it| it.arms.last_mut()) else { return };
        match text[offset] {
            b')' | b']' | b'}' if arm.unpaired.pop_if(|&mut open| b"([{".contains(&text[open])).is_some() => {}
            b'(' | b'[' | b'{' | b')' | b']' | b'}' => arm.unpaired.push(offset),
            _ => {}
        }
    }

    fn directive(&mut self, text: &[u8], keyword: &str, start: usize) {
        if keyword == "if" {
            return self.open.push(Conditional { before: self.last, arms: vec![Arm { start, ..Arm::default() }] });
        }
        let Some(conditional) = self.open.last_mut().filter(|_| matches!(keyword, "elif" | "else" | "endif")) else {
            return;
        };
        if let Some(arm) = conditional.arms.last_mut() {
            arm.last = self.last;
        }
        if keyword != "endif" {
            self.last = conditional.before;
            conditional.arms.push(Arm { start, ..Arm::default() });
        } else if let Some(conditional) = self.open.pop() {
            self.settle(text, conditional, start);
        }
    }

    fn settle(&mut self, text: &[u8], Conditional { before, mut arms }: Conditional, end: usize) {
        let is_among_items = |arm: &Arm| arm.last == Some(b',') && arm.unpaired.is_empty();
        let is_at_boundary = matches!(before, None | Some(b';' | b'{' | b'}' | b']' | b':'))
            && arms.iter().all(|arm| arm.unpaired.iter().all(|&offset| b"{}".contains(&text[offset])));
        if !is_at_boundary && !arms.iter().rev().skip(1).all(is_among_items) {
            self.hidden.push(arms[1].start..end);
            arms.truncate(1);
            self.last = arms[0].last;
        }
        let mut unbalanced = arms.into_iter().map(|arm| arm.unpaired).filter(|unpaired| !unpaired.is_empty());
        let kept = unbalanced.next_back().unwrap_or_default();
        self.hidden.extend(unbalanced.flatten().map(|offset| offset..offset + 1));
        // They are brackets of the arm around this conditional too. Real code leaves only a few.
        let last = self.last;
        kept.into_iter().take(16).for_each(|offset| self.code(text, offset));
        self.last = last;
    }
}
