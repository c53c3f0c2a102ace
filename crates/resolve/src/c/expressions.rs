//! The type of an expression, and what the last name in a chain such as `a.b()->c` refers to.

use symtrail_outline::Kind;
use symtrail_outline::c::Keyword::*;
use symtrail_outline::c::TokenKind::{self, Keyword, Mark, Name, Pair};

use super::analysis::Analysis;
use super::code::{Code, Tokens};
use super::library;
use super::model::{Context, Entity, Found, Item, Shape, Type, Want};
use super::operators::{Precedence, is_cast, loosest_operator, number_type};
use super::syntax::Path;

/// How many `operator->` may hand on to another.
const MAX_ARROWS: usize = 4;
/// With fewer tokens, a chain is not worth remembering.
const LONG_CHAIN: usize = 32;

/// How far a chain has got.
#[derive(Clone)]
pub(super) enum Operand<'a> {
    Value(Type<'a>),
    /// A name, and its token. What it evaluates to depends on whether it is called.
    Named(Found<'a>, usize),
}

impl<'a> Analysis<'a> {
    pub fn expression(&self, context: &Context<'a>, tokens: Tokens) -> Type<'a> {
        let code = &context.code;
        self.bounded(|| match loosest_operator(code, tokens.clone()) {
            None => self.unary(context, tokens),
            Some((Precedence::Comparison, _)) => Type::builtin("bool"),
            Some((Precedence::Comma, at)) => self.expression(context, at + 1..tokens.end),
            Some((Precedence::Conditional, at)) => {
                let colon = code.top_level(at..tokens.end).find(|&at| code.is(at, b':')).unwrap_or(tokens.end);
                let chosen = self.expression(context, at + 1..colon);
                if chosen.is_known() && !matches!(chosen.shape, Shape::Null) {
                    chosen
                } else {
                    self.expression(context, colon + 1..tokens.end)
                }
            }
            Some((Precedence::Assignment, at)) => self.expression(context, tokens.start..at),
            Some((Precedence::Arithmetic, at)) => {
                let left = self.expression(context, tokens.start..at);
                let right = || self.expression(context, at + 1..tokens.end);
                match left.shape {
                    _ if left.pointers > 0 && code.is(at, b'-') && right().pointers > 0 => Type::builtin("long"),
                    Shape::Builtin("int") if left.pointers == 0 => right(),
                    // Text is joined by an operator of whatever is added to it.
                    Shape::Builtin("char") if code.kind(tokens.start) == TokenKind::String => right().guess_if(true),
                    // An overloaded operator usually gives the type of its left side.
                    _ => left.clone().guess_if(left.pointers == 0 && !matches!(left.shape, Shape::Builtin(_))),
                }
            }
        })
    }

    fn unary(&self, context: &Context<'a>, tokens: Tokens) -> Type<'a> {
        let code = &context.code;
        let first = tokens.start;
        let rest = || self.expression(context, first + 1..tokens.end);
        match code.kind(first) {
            _ if tokens.is_empty() => Type::default(),
            Mark(b'*') => self.dereferenced(&rest()),
            Mark(b'&') => rest().pointed_to(1),
            Mark(b'!') => Type::builtin("bool"),
            Mark(b'-' | b'+' | b'~') | Pair(b'+', b'+') | Pair(b'-', b'-') => rest(),
            Keyword(Sizeof) => Type::builtin("unsigned long"),
            Keyword(New) => {
                let created = code.specifier(if code.is(first + 1, b'(') { code.after(first + 1) } else { first + 1 });
                created.map_or_else(Type::default, |specifier| self.specified_type(context, specifier)).pointed_to(1)
            }
            Mark(b'(') if code.after(first) < tokens.end && is_cast(code, first) => {
                self.written_type(context, code.inside(first))
            }
            _ => self.value_of(context, self.chain(context, tokens, Want::Any)),
        }
    }

    /// Evaluates a primary expression and the accesses, calls and subscripts after it. `want` is for the last name.
    pub fn chain(&self, context: &Context<'a>, tokens: Tokens, want: Want) -> Operand<'a> {
        let (operand, at) = self.primary(context, tokens.clone(), want);
        self.rest_of_chain(context, operand, at..tokens.end, |_, _| {})
    }

    /// Like `chain`, but goes on from the last access of the previous question about this chain. Its names are asked
    /// about in order, so together they cost one pass.
    pub fn resumed_chain(&self, context: &Context<'a>, tokens: Tokens, want: Want) -> Operand<'a> {
        let code = &context.code;
        if tokens.len() < LONG_CHAIN || !context.bindings.is_empty() {
            return self.chain(context, tokens, want);
        }
        let key = (code.document.file, code.span_of(tokens.start).start);
        let earlier = self.chains.borrow_mut().remove(&key).map(|(operand, offset)| (operand, code.index_at(offset)));
        let (operand, at) =
            earlier.filter(|&(_, at)| at < tokens.end).unwrap_or_else(|| self.primary(context, tokens.clone(), want));
        self.rest_of_chain(context, operand, at..tokens.end, |operand, at| {
            self.chains.borrow_mut().insert(key, (operand.clone(), code.span_of(at).start));
        })
    }

    fn rest_of_chain(
        &self,
        context: &Context<'a>,
        mut operand: Operand<'a>,
        tokens: Tokens,
        before_access: impl Fn(&Operand<'a>, usize),
    ) -> Operand<'a> {
        let (code, mut at) = (&context.code, tokens.start);
        while at < tokens.end {
            let (next, end) = match code.kind(at) {
                Mark(b'(' | b'{') => (Operand::Value(self.call(context, operand, at)), code.after(at)),
                Mark(b'[') => (Operand::Value(self.subscripted(&self.value_of(context, operand))), code.after(at)),
                Pair(b'+', b'+') | Pair(b'-', b'-') => (operand, at + 1),
                link @ (Mark(b'.') | TokenKind::ARROW | TokenKind::SCOPE) => {
                    before_access(&operand, at);
                    let mut object = self.value_of(context, operand);
                    if link == TokenKind::ARROW {
                        object = self.through_arrow(object);
                    }
                    let name = at + 1 + usize::from(matches!(code.kind(at + 1), Keyword(Template) | Mark(b'~')));
                    match clipped_path(code, name, tokens.end) {
                        Some(path) => (self.accessed(context, &object, path), path.end),
                        None => return Operand::Value(Type::default()),
                    }
                }
                _ => return Operand::Value(Type::default()),
            };
            (operand, at) = (next, end);
        }
        operand
    }

    fn accessed(&self, context: &Context<'a>, object: &Type<'a>, path: Path) -> Operand<'a> {
        let code = &context.code;
        let is_qualified = path.first < path.last || code.kind(path.end) == TokenKind::SCOPE;
        let found = if is_qualified {
            self.path(context, path, Want::Any)
        } else {
            self.member(object, code.word(path.last), Want::Any)
        };
        Operand::Named(Found { on_const: Some(object.is_const), ..found }, path.last)
    }

    fn primary(&self, context: &Context<'a>, tokens: Tokens, want: Want) -> (Operand<'a>, usize) {
        let code = &context.code;
        let first = tokens.start;
        let value = |value: Type<'a>, end| (Operand::Value(value), end);
        match code.kind(first) {
            Name | TokenKind::SCOPE => match clipped_path(code, first, tokens.end) {
                Some(path) => {
                    let want = if path.end >= tokens.end { want } else { Want::Any };
                    (Operand::Named(self.path(context, path, want), path.last), path.end)
                }
                None => value(Type::default(), tokens.end),
            },
            Keyword(This) => {
                let class = self.own_class(code, &context.bindings).map_or(Shape::Unknown, Shape::Class);
                value(Type::from(class).const_if(code.is_const_method()).pointed_to(1), first + 1)
            }
            Keyword(Cast) => {
                value(self.written_type(context, code.inside(first + 1)), code.after(code.after(first + 1)))
            }
            Keyword(Decltype) => value(self.expression(context, code.inside(first + 1)), code.after(first + 1)),
            Keyword(Builtin) => value(self.written_type(context, first..first + 1), code.after_call(first)),
            // A cast binds looser than the chain after it.
            Mark(b'(') if code.is(code.after(first), b'(') && is_cast(code, first) => self
                .bounded(|| Some(self.primary(context, code.after(first)..tokens.end, want)))
                .unwrap_or(value(Type::default(), tokens.end)),
            Mark(b'(') => value(self.expression(context, code.inside(first)), code.after(first)),
            Mark(b'[') => match code.lambda_body(first) {
                Some(body) => value(Shape::Lambda(context.clone(), first).into(), code.after(body)),
                None => value(Type::default(), tokens.end),
            },
            TokenKind::String => value(Type::builtin("char").const_if(true).pointed_to(1), tokens.end),
            TokenKind::Character => value(Type::builtin("char"), first + 1),
            TokenKind::Number => value(Type::builtin(number_type(code.word(first))), first + 1),
            Keyword(Boolean) => value(Type::builtin("bool"), first + 1),
            Keyword(Null) => value(Shape::Null.into(), first + 1),
            _ => value(Type::default(), tokens.end),
        }
    }

    pub fn value_of(&self, context: &Context<'a>, operand: Operand<'a>) -> Type<'a> {
        let (found, name) = match operand {
            Operand::Value(value) => return value,
            Operand::Named(found, name) => (found, name),
        };
        let value = match found.entities.first() {
            Some(Entity::Symbol(instance)) => match instance.item.symbol.kind {
                Kind::Function | Kind::Method => Type::default(),
                Kind::Field => self
                    .declared_type(instance)
                    .const_if(found.on_const == Some(true) && !self.is_mutable(instance.item)),
                Kind::Variable | Kind::Enumerator => self.declared_type(instance),
                _ => self.named_type(context, &found, name),
            },
            Some(Entity::Local(context, index)) => self.local_type(context, *index),
            Some(Entity::Library { owner: Some(owner), name }) => {
                library::member(&owner.clone().const_if(found.on_const == Some(true)), name)
            }
            Some(Entity::Made(_, value)) => value.clone(),
            Some(Entity::Library { owner: None, .. }) => Type::default(),
            None if context.code.word(name) == "NULL" => Shape::Null.into(),
            None => Type::default(),
        };
        value.guess_if(found.is_guess)
    }

    fn is_mutable(&self, field: Item<'a>) -> bool {
        matches!(self.signature(field).word(0), "mutable" | "static")
    }

    /// The object that `->` reaches.
    fn through_arrow(&self, mut object: Type<'a>) -> Type<'a> {
        for _ in 0..MAX_ARROWS {
            if object.pointers > 0 {
                break;
            }
            match self.method_result(&object, "operator->") {
                Some(result) => object = result.or_else(|| wrapped(&object).pointed_to(1)),
                None => break,
            }
        }
        Type { pointers: 0, ..object }
    }

    pub fn dereferenced(&self, pointer: &Type<'a>) -> Type<'a> {
        match pointer.pointers.checked_sub(1) {
            Some(pointers) => Type { pointers, ..pointer.clone() },
            None => self
                .method_result(pointer, "operator*")
                .map_or_else(Type::default, |result| result.or_else(|| wrapped(pointer))),
        }
    }

    fn subscripted(&self, array: &Type<'a>) -> Type<'a> {
        if array.pointers > 0 {
            self.dereferenced(array)
        } else {
            self.method_result(array, "operator[]").unwrap_or_default()
        }
    }

    /// What a range-based `for` over the expression gives.
    pub fn element_of(&self, context: &Context<'a>, tokens: Tokens) -> Type<'a> {
        let code = &context.code;
        if code.is(tokens.start, b'{') {
            return code
                .items(tokens.start)
                .into_iter()
                .next()
                .map_or_else(Type::default, |first| self.expression(context, first));
        }
        let range = self.expression(context, tokens.clone());
        let iterator =
            if range.pointers > 0 { range.clone() } else { self.method_result(&range, "begin").unwrap_or_default() };
        self.dereferenced(&iterator).or_else(|| {
            // An adaptor such as `reverse(list)` usually has the elements of its first argument.
            let call =
                code.path(tokens.start).filter(|path| code.is(path.end, b'(') && code.after(path.end) == tokens.end);
            let adapted = call.and_then(|path| code.items(path.end).into_iter().next());
            adapted.map_or_else(Type::default, |first| self.bounded(|| self.element_of(context, first))).guess_if(true)
        })
    }

    /// The type of the first `return` with a known one in the body that opens at or after `from`.
    pub fn returned_type(&self, context: &Context<'a>, from: usize) -> Type<'a> {
        let code = &context.code;
        let Some(body) = code.top_level(from..code.len()).find(|&at| code.is(at, b'{')) else { return Type::default() };
        let returns = code.inside(body).filter(|&at| code.kind(at) == Keyword(Return)).take(2);
        let mut values = returns.map(|at| {
            let end = code.top_level(at..code.len()).find(|&end| code.is(end, b';')).unwrap_or(at);
            self.expression(context, at + 1..end)
        });
        values.find(|value| value.is_known() && !matches!(value.shape, Shape::Null)).unwrap_or_default()
    }
}

/// The class that a smart pointer or iterator most likely leads to: its first template argument.
fn wrapped<'a>(wrapper: &Type<'a>) -> Type<'a> {
    Some(wrapper.argument(0)).filter(|inner| matches!(inner.shape, Shape::Class(_))).unwrap_or_default().guess_if(true)
}

/// The path at `first`, cut so that its last name comes before `end`.
fn clipped_path(code: &Code, first: usize, end: usize) -> Option<Path> {
    let path = code.path(first)?;
    if path.last < end {
        return Some(path);
    }
    Some(Path { first, last: end - 1, end })
}
