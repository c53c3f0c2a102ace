//! Members that are named with no object before them: `{ .name = 1 }` and `container_of(link, struct pot, name)`.

use symtrail_sema::Budgeted;

use super::code::ParsedCode;
use super::evaluator::CEvaluator;
use super::expressions::ChainOperand;
use super::model::{CodeContext, Decl, Instance, LookupKind, Qualified, SpecialType, Type, TypeKind};
use crate::cpp::outline::CppTokenKind::{Mark, Name};

impl<'a> CEvaluator<'a> {
    /// What the name at `name` refers to, given all that leads up to it.
    pub fn name_in_chain(&self, context: &CodeContext<'a>, name: usize, want: LookupKind) -> ChainOperand<'a> {
        let code = &context.code;
        let start = code.chain_start(name);
        let object = if code.is(start, b'.') {
            self.designated_object(context, start)
        } else if let Some(open) = code.member_argument(start) {
            self.container_type(context, open)
        } else {
            return self.resumed_chain(context, start..name + 1, want);
        };
        self.designated_member(context, object, start, name)
    }

    /// The last of the members from `start` to `name`, of which the first is a member of `object`.
    pub fn designated_member(
        &self,
        context: &CodeContext<'a>,
        object: Type<'a>,
        start: usize,
        name: usize,
    ) -> ChainOperand<'a> {
        let code = &context.code;
        let designators = code.top_level(start..name + 1).filter(|&at| code.kind(at) == Name);
        designators.fold(ChainOperand::Value(object), |operand, at| {
            ChainOperand::Named(self.member(&self.value_of(context, operand), code.word(at), LookupKind::Any), at)
        })
    }

    /// The object whose member the designator at `dot` names.
    pub fn designated_object(&self, context: &CodeContext<'a>, dot: usize) -> Type<'a> {
        match (context.code.enclosing_brace(dot), context.macro_use()) {
            (Some(brace), _) => self.initialized_type(context, brace),
            // A macro may stand for some of the designators between braces.
            (None, Some((caller, name))) => self.bounded(|| self.designated_object(&caller, name)),
            (None, None) => Type::default(),
        }
    }

    /// The struct that the macro call at `open` is about. It is either named just before the member, or pointed to by
    /// the first argument.
    pub fn container_type(&self, context: &CodeContext<'a>, open: usize) -> Type<'a> {
        let arguments = context.code.items(open);
        let [first, .., _] = &arguments[..] else { return Type::default() };
        if is_cursor_macro(context.code.word(open - 1)) {
            return self.expression(context, first.clone());
        }
        let written = self.written_type(context, arguments[arguments.len() - 2].clone());
        if matches!(written.kind, TypeKind::Declared(_) | TypeKind::Special(SpecialType::LocalClass(..))) {
            written
        } else {
            Type::default()
        }
    }

    /// The type of the object that the braces at `brace` initialize, for a designator such as `.name =`.
    pub fn initialized_type(&self, context: &CodeContext<'a>, brace: usize) -> Type<'a> {
        let code = &context.code;
        let outer =
            |at| code.enclosing_brace(at).map_or_else(Type::default, |outer| self.initialized_type(context, outer));
        self.bounded(|| {
            if let Some((caller, name)) = context.macro_use().filter(|_| brace == code.macro_body().start) {
                return Some(self.initialized_type(&caller, name));
            }
            let mut last = brace.checked_sub(1 + usize::from(code.before(brace) == Mark(b'=')))?;
            if code.is(last, b')') && code.before(brace) != Mark(b'=') {
                return Some(self.written_type(context, code.inside(code.partner(last))));
            }
            if let Some(symbol) = code.symbol().filter(|symbol| code.index_at(symbol.signature.end) == last + 1) {
                let decl = Decl { document: code.document, symbol };
                return Some(self.declared_type(&Instance::plain(decl)));
            }
            if matches!(code.before(brace), Mark(b'{' | b','))
                && let Some(member) = self.positional_member(context, brace)
            {
                return Some(self.declared_type(&member.field).guess_if(member.is_guess));
            }
            while code.is(last, b']') && code.partner(last) < last {
                last = code.partner(last).checked_sub(1)?;
            }
            Some(match code.locals.declared_at(last) {
                Some(index) => self.local_type(context, index),
                None if code.is_macro() && code.before(last) == Mark(b'#') => self.type_of_pasted(context, last),
                None if code.kind(last) == Name => {
                    self.value_of(context, self.name_in_chain(context, last, LookupKind::Any))
                }
                // These braces may be an element of an array. Member lookup ignores pointers, so the array's type will
                // do.
                None => Some(outer(brace)).filter(|array| array.pointers() > 0)?,
            })
        })
        .unwrap_or_default()
    }

    /// The type of a variable that a macro declares under a pasted name, which ends at `last`.
    fn type_of_pasted(&self, context: &CodeContext<'a>, last: usize) -> Type<'a> {
        let code = &context.code;
        let body = code.macro_body().start;
        let start =
            (body..last).rfind(|&at| matches!(code.kind(at), Mark(b';' | b'{' | b'}'))).map_or(body, |at| at + 1);
        code.specifier(start).map_or_else(Type::default, |specifier| self.specified_type(context, specifier))
    }
}

impl ParsedCode<'_> {
    /// Like [`Self::member_position`], but not in the body of a macro, where the name may be a parameter.
    pub fn member_argument(&self, start: usize) -> Option<usize> {
        self.member_position(start).filter(|_| !self.is_macro())
    }

    /// If `start` begins the last argument of a macro that takes a member's name there, the parenthesis of that call.
    pub fn member_position(&self, start: usize) -> Option<usize> {
        let open = self.enclosing_bracket(start).filter(|&open| self.is(open, b'(') && self.is(start - 1, b','))?;
        let callee = self.word(open.checked_sub(1)?);
        let is_last = || !self.top_level(start..self.partner(open)).any(|at| self.is(at, b','));
        (takes_member_name(callee) && is_last()).then_some(open)
    }
}

/// Whether `callee` is a well-known macro whose last argument is a member's name.
pub(super) fn takes_member_name(callee: &str) -> bool {
    is_container_of_macro(callee)
        || is_cursor_macro(callee)
        || callee.starts_with("offsetof")
        || matches!(callee, "sizeof_field" | "__builtin_offsetof")
}

/// Whether `name` is one of the macros, well known from Linux, that go from a member to the struct that holds it.
/// Their second argument is its type.
pub(super) fn is_container_of_macro(name: &str) -> bool {
    let is_of_list = ["list_", "hlist_", "llist_", "rb_"].iter().any(|family| name.starts_with(family));
    name.starts_with("container_of") || (is_of_list && name.contains("_entry") && !is_cursor_macro(name))
}

/// Whether `name` is a related macro, whose first argument is a pointer to that struct.
fn is_cursor_macro(name: &str) -> bool {
    name.contains("for_each_entry") || matches!(name, "list_next_entry" | "list_prev_entry" | "from_timer")
}
