//! Highlighting for RUN and check lines: their words are names, and the rest is comment.

use std::collections::VecDeque;
use std::ops::Range;

use symtrail_lang::{Token, TokenKind};

use super::{LitWord, Test, check_words, run_words};

/// The host language's tokens, with those of each RUN and check line replaced.
pub(crate) fn overlay(text: &str, mut host: impl Iterator<Item = Token>) -> impl Iterator<Item = Token> {
    let mut directives = directives(text).peekable();
    let mut ready = VecDeque::new();
    let mut held: Option<Token> = None;
    // Host tokens are cut off before this offset.
    let mut covered = 0;
    std::iter::from_fn(move || {
        while ready.is_empty() {
            let token = held.take().or_else(|| host.next());
            let Some((directive, _)) = directives.peek() else {
                match token? {
                    Token { range, .. } if range.end <= covered => continue,
                    Token { range, kind } => return Some(Token { range: range.start.max(covered)..range.end, kind }),
                }
            };
            if let Some(Token { range, kind }) = &token {
                push(&mut ready, range.start.max(covered)..range.end.min(directive.start), *kind);
                if range.end <= directive.start {
                    continue;
                }
            }
            held = token;
            let (directive, words) = directives.next()?;
            covered = directive.start;
            for word in words {
                push(&mut ready, covered..word.range.start, TokenKind::Comment);
                covered = word.range.end;
                push(&mut ready, word.range, TokenKind::Name);
            }
            push(&mut ready, covered..directive.end, TokenKind::Comment);
            covered = directive.end;
        }
        ready.pop_front()
    })
}

fn push(tokens: &mut VecDeque<Token>, range: Range<usize>, kind: TokenKind) {
    tokens.extend((!range.is_empty()).then_some(Token { range, kind }));
}

/// Each RUN and check line with its words, in order.
fn directives(text: &str) -> impl Iterator<Item = (Range<usize>, Vec<LitWord>)> {
    let Test { runs, checks } = Test::read(text);
    let mut runs = runs.into_iter().flat_map(|run| run.lines).peekable();
    let mut checks = checks.into_iter().peekable();
    std::iter::from_fn(move || {
        match runs.next_if(|line| checks.peek().is_none_or(|check| line.start < check.range.start)) {
            Some(line) => Some((line.clone(), run_words(text, line))),
            None => checks.next().map(|check| (check.range.clone(), check_words(text, &check))),
        }
    })
}
