//! Chains of conditions, for languages that join them in their own way, and what lies between tokens.

use symtrail_outline::Span;

use super::Parser;
use crate::{Field, NodeKind};

impl<'t> Parser<'t> {
    /// Like [`Parser::if_chain`]. `continues` says whether another arm is next, and `otherwise` reads the last `else`
    /// if there is one.
    pub fn conditional_chain(
        &mut self,
        arm: fn(&mut Parser),
        continues: fn(&mut Parser) -> bool,
        otherwise: fn(&mut Parser),
    ) {
        let mut starts = Vec::new();
        while starts.is_empty() || continues(self) {
            starts.push(self.mark());
            arm(self);
        }
        self.child(Field::Else, otherwise);
        while let Some(start) = starts.pop() {
            self.finish(start, NodeKind::If).field(if starts.is_empty() { Field::None } else { Field::Else });
        }
    }

    /// The spaces, comments and directives before the current token.
    pub fn gap(&self) -> &'t str {
        Span::new(self.previous_end(), self.span().start).of(self.text)
    }

    /// The least indentation of a line in the body that starts at the current token, to judge by its first line.
    ///
    /// Where a keyword closes a body and one is missing, this shows where it belongs.
    pub fn body_indent(&self) -> u16 {
        const MAX_LINE: usize = 400;
        let before = &self.text.as_bytes()[..self.previous_end() as usize];
        let header =
            before[before.len().saturating_sub(MAX_LINE)..].rsplit(|&byte| byte == b'\n').next().unwrap_or(before);
        let outer = header.iter().map_while(|&byte| (byte == b' ').then_some(1).or((byte == b'\t').then_some(8))).sum();
        self.indent().filter(|&first| first != outer).unwrap_or(outer + 1)
    }

    /// Moves past `count` tokens.
    pub fn skip(&mut self, count: usize) {
        (0..count).for_each(|_| self.bump());
    }

    /// Makes a node with no text, before the current token, for something that the language implies.
    pub fn imply(&mut self, kind: NodeKind) -> &mut Self {
        self.insert(kind, Span::new(self.span().start, self.span().start))
    }
}
