//! The grammar of values and types.

use super::lexer::TokenClass;
use super::parser::Parser;
use super::{Argument, ClassRef, DeclaredType, Expr, MAX_SUFFIXES, Operation, Piece, Word};

/// In the name of a def, a brace starts the body and not a slice of bits.
#[derive(Clone, Copy, PartialEq)]
enum ValueContext {
    Value,
    RecordName,
}

impl<'a> Parser<'a> {
    pub fn value(&mut self) -> Expr<'a> {
        self.nested(|parser| parser.paste(ValueContext::Value)).unwrap_or(Expr::Error)
    }

    pub fn record_name(&mut self) -> Expr<'a> {
        self.paste(ValueContext::RecordName)
    }

    fn paste(&mut self, mode: ValueContext) -> Expr<'a> {
        // LLVM 3 writes `def #NAME#_suffix`.
        self.eat(b'#');
        let first = self.suffixed(mode);
        if !self.is_at(b'#') {
            return first;
        }
        let mut parts = vec![first];
        while self.eat(b'#') && !matches!(self.token.kind, TokenClass::Mark(b':' | b';' | b'{')) {
            self.eat(b'#');
            parts.push(self.suffixed(mode));
        }
        Expr::Paste(self.arena.alloc_slice_copy(&parts))
    }

    fn suffixed(&mut self, mode: ValueContext) -> Expr<'a> {
        let mut value = self.simple();
        for _ in 0..MAX_SUFFIXES {
            value = match self.token.kind {
                TokenClass::Mark(b'.') => {
                    self.advance();
                    let Some(field) = self.name() else { break };
                    Expr::Field(self.arena.alloc(value), self.arena.alloc(field))
                }
                TokenClass::Mark(b'{') if mode == ValueContext::Value => {
                    self.advance();
                    Expr::BitSlice(self.arena.alloc(value), self.pieces(b'}'))
                }
                TokenClass::Mark(b'[') => self.list_slice(value),
                _ => break,
            };
        }
        value
    }

    /// `list[1]` is an element, and `list[1,]` a list.
    fn list_slice(&mut self, list: Expr<'a>) -> Expr<'a> {
        self.advance();
        let list = self.arena.alloc(list);
        let first = self.piece();
        if first.last.is_none() && self.eat(b']') {
            return Expr::Element(list, self.arena.alloc(first.first));
        }
        self.eat(b',');
        let pieces = [&[first], self.pieces(b']')].concat();
        Expr::ListSlice(list, self.arena.alloc_slice_copy(&pieces))
    }

    fn simple(&mut self) -> Expr<'a> {
        match self.token.kind {
            TokenClass::Name => match self.advance() {
                name if self.is_at(b'<') => Expr::Instance(self.arena.alloc(self.reference(name))),
                name => Expr::Name(name),
            },
            TokenClass::Number => number(self.advance().text),
            TokenClass::String => self.string(),
            TokenClass::Code => Expr::Code(self.advance()),
            TokenClass::Operator => self.operation(),
            TokenClass::Mark(mark @ (b'?' | b'-' | b'+' | b'[' | b'{' | b'(')) => {
                self.advance();
                self.after_mark(mark)
            }
            _ => self.error(),
        }
    }

    fn after_mark(&mut self, mark: u8) -> Expr<'a> {
        match mark {
            b'?' => Expr::Unset,
            b'[' => Expr::List(self.closed_by(b']', |parser| Some(parser.value())), self.type_argument()),
            b'{' => Expr::Bits(self.closed_by(b'}', |parser| Some(parser.value()))),
            b'(' => self.dag(),
            sign => match self.take(TokenClass::Number).map(|digits| number(digits.text)) {
                Some(Expr::Integer(value)) if sign == b'-' => Expr::Integer(value.wrapping_neg()),
                Some(value) => value,
                None => self.error(),
            },
        }
    }

    fn error(&mut self) -> Expr<'a> {
        self.is_partial = true;
        Expr::Error
    }

    /// Adjacent string literals are joined into one.
    fn string(&mut self) -> Expr<'a> {
        let first = Expr::String(self.advance());
        if self.token.kind != TokenClass::String {
            return first;
        }
        let rest = std::iter::from_fn(|| self.take(TokenClass::String).map(Expr::String));
        let parts: Vec<Expr> = std::iter::once(first).chain(rest).collect();
        Expr::Paste(self.arena.alloc_slice_copy(&parts))
    }

    fn dag(&mut self) -> Expr<'a> {
        let mut nodes = Vec::with_capacity(8);
        nodes.push(self.dag_node());
        while !self.is_at(b')') && (nodes.len() == 1 || self.eat(b',')) {
            nodes.push(self.dag_node());
        }
        self.expect(b')');
        Expr::Dag(self.arena.alloc_slice_copy(&nodes))
    }

    fn dag_node(&mut self) -> (Expr<'a>, &'a str) {
        if let Some(name) = self.take(TokenClass::DagName) {
            return (Expr::Unset, name.text);
        }
        let value = self.value();
        let name = if self.eat(b':') { self.take(TokenClass::DagName) } else { None };
        (value, name.map_or("", |name| name.text))
    }

    fn operation(&mut self) -> Expr<'a> {
        let operator = self.advance().text;
        let type_argument = self.type_argument();
        if !self.eat(b'(') {
            return self.error();
        }
        let mut operands = Vec::new();
        while !self.is_at(b')') {
            operands.push(self.value());
            if !self.eat(b',') && !self.eat(b':') {
                break;
            }
        }
        self.expect(b')');
        let operands = self.arena.alloc_slice_copy(&operands);
        Expr::Operation(self.arena.alloc(Operation { operator, type_argument, operands }))
    }

    pub fn parent(&mut self) -> Option<ClassRef<'a>> {
        let name = self.name()?;
        Some(self.reference(name))
    }

    fn reference(&mut self, name: Word<'a>) -> ClassRef<'a> {
        let arguments = if self.eat(b'<') { self.closed_by(b'>', |parser| Some(parser.argument())) } else { &[] };
        ClassRef { name, arguments, end: self.previous_end }
    }

    fn argument(&mut self) -> Argument<'a> {
        match self.value() {
            Expr::Name(name) if self.eat(b'=') => {
                Argument { parameter: Some(self.arena.alloc(name)), value: self.value() }
            }
            value => Argument { parameter: None, value },
        }
    }

    pub fn pieces(&mut self, close: u8) -> &'a [Piece<'a>] {
        self.closed_by(close, |parser| Some(parser.piece()))
    }

    pub fn piece(&mut self) -> Piece<'a> {
        let first = self.value();
        let is_range = self.take(TokenClass::Ellipsis).is_some() || self.eat(b'-');
        Piece { first, last: is_range.then(|| self.value()) }
    }

    fn type_argument(&mut self) -> Option<&'a DeclaredType<'a>> {
        self.take(TokenClass::Mark(b'<'))?;
        let written = self.written_type()?;
        self.expect(b'>');
        Some(self.arena.alloc(written))
    }

    pub fn written_type(&mut self) -> Option<DeclaredType<'a>> {
        let mut name = self.name()?;
        let (start, mut lists, mut width) = (name.offset, 0, None);
        while name.text == "list" && self.eat(b'<') {
            name = self.name()?;
            lists += 1;
        }
        if name.text == "bits" && self.eat(b'<') {
            width = self.take(TokenClass::Number).and_then(|digits| digits.text.parse().ok()).filter(|_| lists == 0);
            self.expect(b'>');
        }
        (0..lists).for_each(|_| self.expect(b'>'));
        let class = Some(name).filter(|name| !matches!(name.text, "bit" | "bits" | "int" | "string" | "code" | "dag"));
        Some(DeclaredType { written: self.text_from(start), width, class })
    }
}

fn number(text: &str) -> Expr<'_> {
    let value = match text.split_at_checked(2) {
        Some(("0b", digits)) => return Expr::Binary(digits),
        Some(("0x", digits)) => u64::from_str_radix(digits, 16),
        _ => text.parse(),
    };
    value.map_or(Expr::Error, |value| Expr::Integer(value as i64))
}
