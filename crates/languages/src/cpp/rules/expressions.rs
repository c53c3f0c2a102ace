//! The type of an expression, and what the last name in a chain such as `a.b()->c` refers to.

use symtrail_outline::Kind;
use symtrail_sema::Budgeted;

use super::code::{ParsedCode, TokenRange};
use super::evaluator::CEvaluator;
use super::library;
use super::model::{CodeContext, Decl, LookupKind, LookupResult, Qualified, Referent, SpecialType, Type, TypeKind};
use super::operators::{Precedence, is_cast, loosest_operator, number_type};
use super::syntax::QualifiedName;
use crate::cpp::outline::CppTokenKind::{self, Keyword, Mark, Name, Pair};
use crate::cpp::outline::Keyword::*;

/// The progress of a chain is kept between questions only if it has at least this many tokens.
const LONG_CHAIN: usize = 32;

/// The value of the part of a chain that has been evaluated so far.
#[derive(Clone)]
pub(super) enum ChainOperand<'a> {
    Value(Type<'a>),
    /// A name, and its token. What it evaluates to depends on whether it is called.
    Named(LookupResult<'a>, usize),
}

impl<'a> ChainOperand<'a> {
    /// What its name refers to, if it ends in one.
    pub fn found(self) -> Option<LookupResult<'a>> {
        if let ChainOperand::Named(found, _) = self { Some(found) } else { None }
    }
}

impl<'a> CEvaluator<'a> {
    pub fn expression(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Type<'a> {
        let code = &context.code;
        self.bounded(|| match loosest_operator(code, tokens.clone()) {
            None => self.unary(context, tokens),
            Some((Precedence::Comparison, _)) => Type::primitive("bool"),
            Some((Precedence::Comma, at)) => self.expression(context, at + 1..tokens.end),
            Some((Precedence::Conditional, at)) => {
                let colon = code.top_level(at..tokens.end).find(|&at| code.is(at, b':')).unwrap_or(tokens.end);
                let chosen = self.expression(context, at + 1..colon);
                if chosen.is_known() && !matches!(chosen.kind, TypeKind::Special(SpecialType::Null)) {
                    chosen
                } else {
                    self.expression(context, colon + 1..tokens.end)
                }
            }
            Some((Precedence::Assignment, at)) => self.expression(context, tokens.start..at),
            Some((Precedence::Arithmetic, at)) => {
                let left = self.expression(context, tokens.start..at);
                let right = || self.expression(context, at + 1..tokens.end);
                match left.kind {
                    _ if left.pointers() > 0 && code.is(at, b'-') && right().pointers() > 0 => Type::primitive("long"),
                    TypeKind::Primitive("int") if left.pointers() == 0 => right(),
                    // In `"text" + value`, the result most likely has the type of the value.
                    TypeKind::Primitive("char") if code.kind(tokens.start) == CppTokenKind::String => {
                        right().guess_if(true)
                    }
                    // An overloaded operator usually gives the type of its left side.
                    _ => left.clone().guess_if(left.pointers() == 0 && !matches!(left.kind, TypeKind::Primitive(_))),
                }
            }
        })
    }

    fn unary(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Type<'a> {
        let code = &context.code;
        let first = tokens.start;
        let rest = || self.expression(context, first + 1..tokens.end);
        match code.kind(first) {
            _ if tokens.is_empty() => Type::default(),
            Mark(b'*') => self.dereferenced(&rest()),
            Mark(b'&') => rest().pointed_to(1),
            Mark(b'!') => Type::primitive("bool"),
            Mark(b'-' | b'+' | b'~') | Pair(b'+', b'+') | Pair(b'-', b'-') => rest(),
            Keyword(Sizeof) => Type::primitive("unsigned long"),
            Keyword(New) => {
                let created = code.specifier(if code.is(first + 1, b'(') { code.after(first + 1) } else { first + 1 });
                created.map_or_else(Type::default, |specifier| self.specified_type(context, specifier)).pointed_to(1)
            }
            Mark(b'(') if code.after(first) < tokens.end && is_cast(code, first) => {
                self.written_type(context, code.inside(first))
            }
            _ => self.value_of(context, self.chain(context, tokens, LookupKind::Any)),
        }
    }

    /// Evaluates a primary expression and the accesses, calls and subscripts after it. `want` is for the last name.
    pub fn chain(&self, context: &CodeContext<'a>, tokens: TokenRange, want: LookupKind) -> ChainOperand<'a> {
        let (operand, at) = self.primary(context, tokens.clone(), want);
        self.rest_of_chain(context, operand, at..tokens.end, |_, _| {})
    }

    /// Like `chain`, but resumes where the previous question about this chain stopped. A chain's names are asked about
    /// in order, so all of them together cost one pass.
    pub fn resumed_chain(&self, context: &CodeContext<'a>, tokens: TokenRange, want: LookupKind) -> ChainOperand<'a> {
        let code = &context.code;
        if tokens.len() < LONG_CHAIN || !context.substitution.is_empty() {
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

    pub fn rest_of_chain(
        &self,
        context: &CodeContext<'a>,
        mut operand: ChainOperand<'a>,
        tokens: TokenRange,
        before_access: impl Fn(&ChainOperand<'a>, usize),
    ) -> ChainOperand<'a> {
        let (code, mut at) = (&context.code, tokens.start);
        while at < tokens.end {
            let (next, end) = match code.kind(at) {
                Mark(b'(' | b'{') => (ChainOperand::Value(self.call(context, operand, at)), code.after(at)),
                Mark(b'[') => (ChainOperand::Value(self.subscripted(&self.value_of(context, operand))), code.after(at)),
                Pair(b'+', b'+') | Pair(b'-', b'-') => (operand, at + 1),
                link @ (Mark(b'.') | CppTokenKind::ARROW | CppTokenKind::SCOPE) => {
                    before_access(&operand, at);
                    let mut object = self.value_of(context, operand);
                    if link == CppTokenKind::ARROW {
                        object = self.through_arrow(object);
                    }
                    let name = at + 1 + usize::from(matches!(code.kind(at + 1), Keyword(Template) | Mark(b'~')));
                    match clipped_path(code, name, tokens.end) {
                        Some(path) => (self.accessed(context, &object, path), path.end),
                        None => return ChainOperand::Value(Type::default()),
                    }
                }
                _ => return ChainOperand::Value(Type::default()),
            };
            (operand, at) = (next, end);
        }
        operand
    }

    fn accessed(&self, context: &CodeContext<'a>, object: &Type<'a>, path: QualifiedName) -> ChainOperand<'a> {
        let code = &context.code;
        let is_qualified = path.first < path.last || code.kind(path.end) == CppTokenKind::SCOPE;
        let found = if is_qualified {
            self.path(context, path, LookupKind::Any)
        } else {
            self.member_of_object(object, code.word(path.last))
        };
        ChainOperand::Named(LookupResult { receiver: Some(object.qualifiers), ..found }, path.last)
    }

    fn primary(&self, context: &CodeContext<'a>, tokens: TokenRange, want: LookupKind) -> (ChainOperand<'a>, usize) {
        let code = &context.code;
        let first = tokens.start;
        let value = |value: Type<'a>, end| (ChainOperand::Value(value), end);
        match code.kind(first) {
            Name | CppTokenKind::SCOPE => match clipped_path(code, first, tokens.end) {
                Some(path) => {
                    let want = if path.end >= tokens.end { want } else { LookupKind::Any };
                    (ChainOperand::Named(self.path(context, path, want), path.last), path.end)
                }
                None => value(Type::default(), tokens.end),
            },
            Keyword(This) => {
                let class = self.own_class(code, &context.substitution).map_or(TypeKind::Unknown, TypeKind::Declared);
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
            Mark(b'(') if code.is(first + 1, b'{') => {
                value(self.statement_expression(context, first + 1), code.after(first))
            }
            Mark(b'(') => value(self.expression(context, code.inside(first)), code.after(first)),
            Mark(b'[') => match code.lambda_body(first) {
                Some(body) => value(Type::special(SpecialType::Lambda(context.clone(), first)), code.after(body)),
                None => value(Type::default(), tokens.end),
            },
            CppTokenKind::String => value(Type::primitive("char").const_if(true).pointed_to(1), tokens.end),
            CppTokenKind::Character => value(Type::primitive("char"), first + 1),
            CppTokenKind::Number => value(Type::primitive(number_type(code.word(first))), first + 1),
            Keyword(Boolean) => value(Type::primitive("bool"), first + 1),
            Keyword(Null) => value(Type::special(SpecialType::Null), first + 1),
            _ => value(Type::default(), tokens.end),
        }
    }

    pub fn value_of(&self, context: &CodeContext<'a>, operand: ChainOperand<'a>) -> Type<'a> {
        let (found, name) = match operand {
            ChainOperand::Value(value) => return value,
            ChainOperand::Named(found, name) => (found, name),
        };
        if context.code.word(name) == "NULL" {
            return Type::special(SpecialType::Null);
        }
        if let Some(replacement) = self.macro_type(context, &found, name, None) {
            return replacement;
        }
        let is_on_const = found.receiver.is_some_and(|object| object.is_const);
        let value = match found.referents.first() {
            Some(Referent::Declared(instance)) => match instance.decl.symbol.kind {
                Kind::Function | Kind::Method => Type::default(),
                Kind::Field => self.declared_type(instance).const_if(is_on_const && !self.is_mutable(instance.decl)),
                Kind::Variable | Kind::Enumerator => self.declared_type(instance),
                _ => self.named_type(context, &found, name),
            },
            Some(Referent::Local((context, index))) => self.local_type(context, *index),
            Some(Referent::External { owner: Some(_), name }) if !context.code.is_cpp => {
                Type::external(name, Vec::new())
            }
            Some(Referent::External { owner: Some(owner), name }) => {
                library::member(&owner.clone().const_if(is_on_const), name)
            }
            Some(Referent::Generated(_, value)) => value.clone(),
            Some(Referent::External { owner: None, .. }) | None => Type::default(),
        };
        value.guess_if(found.is_guess)
    }

    fn is_mutable(&self, field: Decl<'a>) -> bool {
        matches!(self.signature(field).word(0), "mutable" | "static")
    }

    /// The object that `->` reaches.
    pub fn through_arrow(&self, object: Type<'a>) -> Type<'a> {
        let Some(result) = (object.pointers() == 0).then(|| self.method_result(&object, "operator->")).flatten() else {
            return object.with_pointers(0);
        };
        // If `operator->` returns an object, that object's own `operator->` is applied in turn.
        match result.or_else(|| likely_pointee(&object).pointed_to(1)) {
            pointer if pointer.pointers() > 0 => pointer.with_pointers(0),
            proxy => self.bounded(|| self.through_arrow(proxy)),
        }
    }

    pub fn dereferenced(&self, pointer: &Type<'a>) -> Type<'a> {
        match pointer.pointers().checked_sub(1) {
            Some(pointers) => pointer.clone().with_pointers(pointers),
            None => self
                .method_result(pointer, "operator*")
                .map_or_else(Type::default, |result| result.or_else(|| likely_pointee(pointer))),
        }
    }

    fn subscripted(&self, array: &Type<'a>) -> Type<'a> {
        if array.pointers() > 0 {
            self.dereferenced(array)
        } else {
            self.method_result(array, "operator[]").unwrap_or_default()
        }
    }

    /// The type of the elements that a range-based `for` takes from the expression.
    pub fn element_of(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Type<'a> {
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
            if range.pointers() > 0 { range.clone() } else { self.method_result(&range, "begin").unwrap_or_default() };
        self.dereferenced(&iterator).or_else(|| {
            // An adaptor such as `reverse(list)` usually has the elements of its first argument.
            let call =
                code.path(tokens.start).filter(|path| code.is(path.end, b'(') && code.after(path.end) == tokens.end);
            let adapted = call.and_then(|path| code.items(path.end).into_iter().next());
            adapted.map_or_else(Type::default, |first| self.bounded(|| self.element_of(context, first))).guess_if(true)
        })
    }

    /// The result type of the body that opens at or after `from`, deduced from its first two `return` statements.
    pub fn returned_type(&self, context: &CodeContext<'a>, from: usize) -> Type<'a> {
        let code = &context.code;
        let Some(body) = code.top_level(from..code.len()).find(|&at| code.is(at, b'{')) else { return Type::default() };
        let returns = code.inside(body).filter(|&at| code.kind(at) == Keyword(Return)).take(2);
        let mut values = returns.map(|at| {
            let end = code.top_level(at..code.len()).find(|&end| code.is(end, b';')).unwrap_or(at);
            self.expression(context, at + 1..end)
        });
        values
            .find(|value| value.is_known() && !matches!(value.kind, TypeKind::Special(SpecialType::Null)))
            .unwrap_or_default()
    }
}

/// The class that a smart pointer or iterator most likely leads to: its first template argument.
fn likely_pointee<'a>(wrapper: &Type<'a>) -> Type<'a> {
    Some(wrapper.argument(0))
        .filter(|inner| matches!(inner.kind, TypeKind::Declared(_)))
        .unwrap_or_default()
        .guess_if(true)
}

/// The path at `first`, cut so that its last name comes before `end`.
fn clipped_path(code: &ParsedCode, first: usize, end: usize) -> Option<QualifiedName> {
    let path = code.path(first)?;
    if path.last < end {
        return Some(path);
    }
    Some(QualifiedName { first, last: end - 1, end })
}
