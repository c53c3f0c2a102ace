//! The expressions and statements that languages have in common.

use symtrail_outline::Span;

use super::{Mark, Parser, TokenClass};
use crate::{Field, LiteralKind, NodeKind, Operator};

/// Reads one construct.
type Read = fn(&mut Parser);

impl<'t> Parser<'t> {
    /// Reads operands with operators between them, down to those that bind as tightly as `least`.
    ///
    /// `operator` gives the precedence of the operator with this text, and the node that it makes. An
    /// [`NodeKind::Assign`] groups to the right. After [`NodeKind::Cast`], [`NodeKind::Satisfies`] and [`NodeKind::Is`],
    /// `tested` reads the rest, and labels it.
    pub fn binary(
        &mut self,
        least: u8,
        operand: Read,
        operator: fn(&Parser, &str) -> Option<(u8, NodeKind)>,
        tested: Read,
    ) {
        let start = self.mark();
        operand(self);
        while !self.at_end() {
            let text = self.joined_operator();
            let Some((precedence, kind)) = operator(self, text).filter(|&(precedence, _)| precedence >= least) else {
                break;
            };
            let end = self.span().start + text.len() as u32;
            while !self.at_end() && self.span().start < end {
                self.bump();
            }
            let right = |p: &mut Self, least| p.nested(|p| p.binary(least, operand, operator, tested));
            match kind {
                NodeKind::Cast | NodeKind::Satisfies | NodeKind::Is => tested(self.field(Field::Value)),
                NodeKind::Assign => self.field(Field::Pattern).child(Field::Value, |p| right(p, precedence)),
                NodeKind::If => {
                    self.field(Field::Condition).child(Field::Body, |p| right(p, 0));
                    self.expect(":");
                    self.child(Field::Else, |p| right(p, 0));
                }
                NodeKind::Collection(_) => {
                    self.field(Field::Argument);
                    let is_open_ended = self.at_end() || matches!(self.peek(), "," | ";" | "=>" | "=");
                    if !(is_open_ended || self.is_restricted && self.at("{")) {
                        self.child(Field::Argument, |p| right(p, precedence + 1));
                    }
                }
                _ => right(self, precedence + 1),
            }
            self.finish(start, kind);
        }
    }

    /// The current token, with those that form one operator with it.
    fn joined_operator(&self) -> &'t str {
        if !matches!(self.current, "<" | ">") {
            return self.current;
        }
        let rest = &self.text[self.span().start as usize..];
        let run = rest.bytes().take(3).take_while(|&byte| byte == rest.as_bytes()[0]).count();
        &rest[..run + usize::from(rest[run..].starts_with('='))]
    }

    /// The precedence and the node of the operators that C and its descendants agree on.
    pub fn common_operator(text: &str) -> Option<(u8, NodeKind)> {
        let (precedence, operator) = match text {
            "=" => return Some((1, NodeKind::Assign)),
            "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | ">>>=" => (1, Operator::Arithmetic),
            "||" => (4, Operator::Or),
            "&&" => (5, Operator::And),
            "==" | "===" => (6, Operator::Equal),
            "!=" | "!==" => (6, Operator::NotEqual),
            "<" | ">" | "<=" | ">=" => (7, Operator::Compare),
            "|" => (8, Operator::BitOr),
            "^" | "&" => (9, Operator::Arithmetic),
            "<<" | ">>" | ">>>" => (10, Operator::Arithmetic),
            "+" | "-" => (11, Operator::Arithmetic),
            "*" | "/" | "%" => (12, Operator::Arithmetic),
            _ => return None,
        };
        Some((precedence, NodeKind::Binary(operator)))
    }

    /// Reads the operator at the current token, and its operand.
    #[inline]
    pub fn prefix(&mut self, operator: Operator, operand: impl FnOnce(&mut Self)) {
        let start = self.mark();
        self.bump();
        self.child(Field::Value, |p| p.nested(operand));
        self.finish(start, NodeKind::Unary(operator));
    }

    /// Applies the operator at the current token to what has been read since `start`.
    pub fn suffix(&mut self, start: Mark, operator: Operator) {
        self.field(Field::Value).bump();
        self.finish(start, NodeKind::Unary(operator));
    }

    /// Reads the dot at the current token and the name after it, as a member of what has been read since `start`.
    #[inline]
    pub fn member(&mut self, start: Mark, kind: NodeKind) {
        self.field(Field::Value).bump();
        self.declared_name();
        self.finish(start, kind);
    }

    /// Reads the list at the current token, as the arguments of what has been read since `start`.
    #[inline]
    pub fn call(&mut self, start: Mark, kind: NodeKind, argument: impl FnMut(&mut Self)) {
        self.field(Field::Value).list(Field::Argument, argument);
        self.finish(start, kind);
    }

    /// Reads `<A, B>` as the type arguments of what has been read since `start`, if they parse and `is_followed_well`.
    pub fn try_type_arguments(&mut self, start: Mark, argument: Read, is_followed_well: fn(&Parser) -> bool) -> bool {
        let generic = self.nodes.len() - 1;
        let is_generic = self.at("<")
            && self.attempt(|p| {
                p.angle_list(Field::Argument, argument);
                is_followed_well(p)
            });
        if is_generic {
            self.nodes[generic].field = Field::Value;
            self.finish(start, NodeKind::Apply);
        }
        is_generic
    }

    /// Reads `name: value`, where `mark` is the colon, or else a plain `value`.
    pub fn named_argument(&mut self, mark: &str, value: impl FnOnce(&mut Self)) {
        if !(self.at_word() && self.ahead(1) == mark) {
            return value(self);
        }
        let start = self.mark();
        self.declared_name();
        self.child_after(mark, Field::Value, value);
        self.finish(start, NodeKind::Entry);
    }

    /// Reads `a.b.c`, whose first word makes a node of the kind `first`.
    pub fn dotted(&mut self, first: NodeKind) {
        let start = self.mark();
        if self.at_word() {
            self.leaf(first);
        } else {
            self.missing();
        }
        while self.at(".") && matches!(self.class_ahead(1), TokenClass::Word | TokenClass::Keyword) {
            self.member(start, NodeKind::Member);
        }
    }

    /// Reads `a.b.c` as one name, that of the namespace being built.
    pub fn namespace_name(&mut self) {
        let start = self.mark();
        while self.at_word() {
            self.bump();
            if !self.eat(".") {
                break;
            }
        }
        self.finish(start, NodeKind::Identifier).field(Field::Name);
    }

    /// Reads a string or a number, if one is next. `interpolated` reads the code in a string.
    #[inline]
    pub fn literal(&mut self, interpolated: Read) -> bool {
        match self.class() {
            TokenClass::String => self.string(interpolated),
            TokenClass::Number => self.number(),
            TokenClass::Punctuation if self.at(".") && self.class_ahead(1) == TokenClass::Number => self.number(),
            _ => return false,
        }
        true
    }

    fn number(&mut self) {
        let start = self.mark();
        self.eat(".");
        self.bump();
        let is_member =
            self.text[self.span().end as usize..].starts_with(|next: char| next.is_alphabetic() || next == '_');
        if self.at(".") && self.touches_previous() && !is_member {
            self.bump();
        }
        self.finish(start, NodeKind::Literal(LiteralKind::Number));
    }

    fn string(&mut self, interpolated: Read) {
        let start = self.mark();
        loop {
            let is_whole = self.span().of(self.text).ends_with(['"', '\'', '`', '#']);
            self.bump();
            if self.class() == TokenClass::Open && self.span().is_empty() {
                self.tolerantly(|p| p.inside(|p| p.repeat(interpolated)));
            } else if !is_whole && self.at_word() && self.touches_previous() {
                // A name that the string captures without braces.
                self.leaf(if self.at("this") { NodeKind::This } else { NodeKind::Name });
            }
            if self.class() != TokenClass::String || !self.touches_previous() {
                break;
            }
        }
        self.finish(start, NodeKind::Literal(LiteralKind::String));
    }

    /// The inside of the string at the current token, if it has plain quotes.
    pub fn string_contents(&self) -> Option<Span> {
        let (span, text) = (self.span(), self.span().of(self.text));
        let inside = text.trim_matches(if text.starts_with('"') { '"' } else { '\'' });
        let quotes = (text.len() - inside.len()) as u32 / 2;
        (self.class() == TokenClass::String && text.starts_with(['"', '\'']) && text.ends_with(['"', '\'']))
            .then(|| Span::new(span.start + quotes, span.end - quotes))
            .filter(|span| span.of(self.text) == inside)
    }

    /// Reads `if … else if … else …` without recursion, since such chains can be very long.
    ///
    /// `arm` reads one `if` up to its `else`, and labels its parts. `body` reads what follows the last `else`.
    pub fn if_chain(&mut self, arm: Read, body: Read) {
        let mut starts = Vec::new();
        loop {
            starts.push(self.mark());
            arm(self);
            if !self.eat("else") {
                break;
            }
            if !self.at("if") {
                self.child(Field::Else, |p| p.nested(body));
                break;
            }
        }
        while let Some(start) = starts.pop() {
            self.finish(start, NodeKind::If).field(if starts.is_empty() { Field::None } else { Field::Else });
        }
    }

    /// Reads the keyword at the current token and, if `has_value` then, the value after it.
    pub fn jump(&mut self, kind: NodeKind, has_value: fn(&Parser) -> bool, value: Read) {
        let start = self.mark();
        self.bump();
        if !self.at_end() && has_value(self) {
            self.child(Field::Value, |p| p.nested(value));
        }
        self.finish(start, kind);
    }

    /// Makes what `read` reads the value of a scope of its own.
    pub fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        let start = self.mark();
        self.child(Field::Value, read);
        self.finish(start, NodeKind::Block);
    }
}
