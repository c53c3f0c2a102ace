//! Brackets, lists, attempts and other shapes that every grammar has.

use symtrail_outline::Span;

use super::{MAX_DEPTH, Parser, TokenClass, brackets, tokens};
use crate::{Field, Modifiers, NodeKind};

impl Parser<'_> {
    /// Runs `read` one level deeper. Every recursion that does not enter brackets must go through here.
    #[inline]
    pub fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_DEPTH {
            self.bump();
            self.missing();
            return;
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    /// Runs `read` on what the brackets at the current token hold, and moves past them.
    #[inline]
    pub fn inside(&mut self, read: impl FnOnce(&mut Self)) {
        let Some(&open) = self.token(self.position).filter(|token| token.class == TokenClass::Open) else {
            return self.error();
        };
        let outer = (self.limit, self.is_restricted);
        (self.limit, self.is_restricted) = (open.inner_end as usize, false);
        self.advance_to(self.position + 1);
        if self.depth < MAX_DEPTH {
            self.nested(read);
        }
        self.skip_rest();
        (self.limit, self.is_restricted) = outer;
        self.advance_to(open.inner_end as usize + usize::from(open.is_closed));
    }

    /// Reads items to the end of the brackets. A token that no item takes is skipped.
    #[inline]
    pub fn repeat(&mut self, item: impl FnMut(&mut Self)) {
        self.repeat_until(|_| false, item);
    }

    /// The same, but stops early where `is_done`.
    #[inline]
    pub fn repeat_until(&mut self, is_done: impl Fn(&Self) -> bool, mut item: impl FnMut(&mut Self)) {
        while !self.at_end() && !is_done(self) {
            let before = self.position;
            item(self);
            if self.position == before {
                self.error();
                self.bump();
            }
        }
    }

    /// Reads the items in the brackets at the current token, which have commas between them.
    #[inline]
    pub fn list(&mut self, field: Field, mut item: impl FnMut(&mut Self)) {
        self.inside(|p| {
            p.repeat(|p| {
                p.child(field, &mut item);
                if !p.at_end() {
                    p.expect(",");
                }
            });
        });
    }

    /// Reads one item, and another after each `separator`.
    #[inline]
    pub fn separated(&mut self, separator: &str, field: Field, mut item: impl FnMut(&mut Self)) {
        self.child(field, &mut item);
        while self.child_after(separator, field, &mut item) {}
    }

    /// Reads `<a, b>`, if the current token is `<`.
    pub fn angle_list(&mut self, field: Field, mut item: impl FnMut(&mut Self)) {
        if self.eat("<") {
            while !self.at(">") && !self.at_end() {
                self.child(field, |p| p.nested(&mut item));
                if !self.eat(",") {
                    break;
                }
            }
            self.expect(">");
        }
    }

    /// Reads the statements in the braces at the current token as a block.
    #[inline]
    pub fn block(&mut self, statement: impl FnMut(&mut Self)) {
        self.braces(NodeKind::Block, statement);
    }

    /// Reads the items in the braces at the current token as the body of the declaration being built.
    #[inline]
    pub fn body(&mut self, item: impl FnMut(&mut Self)) {
        self.child(Field::Body, |p| p.braces(NodeKind::Group, item));
    }

    #[inline]
    fn braces(&mut self, kind: NodeKind, item: impl FnMut(&mut Self)) {
        let start = self.mark();
        if self.at("{") {
            self.in_context(Modifiers::empty(), |p| p.inside(|p| p.repeat(item)));
        } else {
            self.error();
        }
        self.finish(start, kind);
    }

    /// Runs `read`. If it returns false or meets an error, all that it did is undone.
    pub fn attempt(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        self.speculate(true, read)
    }

    /// Whether [`Parser::attempt`] would succeed. Nothing is kept.
    pub fn looks_like(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        self.speculate(false, read)
    }

    /// `read` must not finish a node that started before it.
    fn speculate(&mut self, keeps: bool, read: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.rereads_left == 0 {
            self.error();
            return false;
        }
        let (position, previous_end, errors) = (self.position, self.previous_end, self.errors);
        let lengths = (self.nodes.len(), self.children.len(), self.stack.len());
        let succeeds = read(self) && self.errors == errors;
        if !(succeeds && keeps) {
            self.rereads_left = self.rereads_left.saturating_sub(self.position - position);
            self.nodes.truncate(lengths.0);
            self.children.truncate(lengths.1);
            self.stack.truncate(lengths.2);
            (self.previous_end, self.errors) = (previous_end, errors);
            self.seek(position);
        }
        succeeds
    }

    /// Runs `read`, whose errors do not count: the text need not be code, as in the arguments of a macro.
    pub fn tolerantly(&mut self, read: impl FnOnce(&mut Self)) {
        let errors = self.errors;
        read(self);
        self.errors = errors;
    }

    /// Runs `read` with [`Parser::is_restricted`] set.
    pub fn restricted(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_restricted, true);
        read(self);
        self.is_restricted = outer;
    }

    /// Gives the nodes that `read` makes [`Modifiers::IN_TYPE`], [`Modifiers::IN_PATTERN`] or neither.
    #[inline]
    pub fn in_context(&mut self, context: Modifiers, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        read(self);
        self.context = outer;
    }

    /// Whether a type is being read.
    pub fn is_in_type(&self) -> bool {
        self.context.contains(Modifiers::IN_TYPE)
    }

    /// Like [`Parser::attempt`], on the code at `span` in a string or a comment. `read` must take all of it.
    pub fn embedded(&mut self, span: Span, read: impl FnOnce(&mut Self)) -> bool {
        let outer = (self.position, self.limit, self.previous_end, self.tokens.len());
        let mut inner = tokens::tokenize(self.lexicon, self.text, span.start as usize..span.end as usize);
        if inner.is_empty() || !brackets::pair(self.text.as_bytes(), &mut inner, outer.3) {
            return false;
        }
        self.tokens.append(&mut inner);
        self.limit = self.tokens.len();
        self.seek(outer.3);
        let succeeds = self.attempt(|p| {
            p.nested(read);
            p.at_end()
        });
        self.tokens.truncate(outer.3);
        (self.limit, self.previous_end) = (outer.1, outer.2);
        self.seek(outer.0);
        succeeds
    }
}
