//! Which member or array a value between braces is for, when no designator says so.

use symtrail_outline::{Flags, Kind};
use symtrail_sema::Budgeted;

use super::code::{ParsedCode, TokenRange};
use super::evaluator::CEvaluator;
use super::model::{CodeContext, Decl, Instance, LookupKind, LookupResult, Referent, Substitution, TypeKind};
use crate::cpp::outline::CppTokenKind::{Mark, Name};

/// Later values of one struct are not counted to.
const MAX_MEMBERS: usize = 512;

/// The member that a value is for.
pub(super) struct PositionalMember<'a> {
    pub field: Instance<'a>,
    /// Whether a macro or an `#if` before it may have shifted the positions.
    pub is_guess: bool,
}

/// What a pair of braces initializes.
struct Initialized<'a> {
    /// The variable or the field, unless it is a temporary.
    object: LookupResult<'a>,
    /// How many of its array dimensions these braces still span.
    dimensions: usize,
}

impl<'a> CEvaluator<'a> {
    /// The field or the array that takes the value which starts at `start`, directly between braces.
    pub fn positional_holder(&self, context: &CodeContext<'a>, start: usize) -> LookupResult<'a> {
        self.initialized_by_item(context, start).map(|it| it.object).unwrap_or_default()
    }

    /// The same, if the braces are those of a struct.
    pub fn positional_member(&self, context: &CodeContext<'a>, start: usize) -> Option<PositionalMember<'a>> {
        let code = &context.code;
        let brace = code.enclosing_brace(start)?;
        self.initialized(context, brace).filter(|it| it.dimensions == 0)?;
        let ty = self.initialized_type(context, brace);
        let TypeKind::Declared(class) = &ty.kind else { return None };
        let members = positional_members(class.decl)?;

        let (mut position, mut is_guess) = (0, ty.is_guess);
        let ends = code.top_level(brace + 1..start).filter(|&at| code.is(at, b',')).take(MAX_MEMBERS);
        let mut item = brace + 1;
        for end in ends {
            if code.is(item, b'.') {
                position = members.iter().position(|it| it.symbol.name == code.word(item + 1))?;
            }
            is_guess |= code.is_macro_like(item) && code.is(item + 1, b'(');
            (position, item) = (position + 1, end + 1);
        }
        let decl = *members.get(position).filter(|_| item == start)?;
        let is_conditional = |decl: &Decl| decl.symbol.flags.contains(Flags::CONDITIONAL);
        is_guess |= members[..position].iter().any(|it| is_conditional(it) != is_conditional(&class.decl));
        Some(PositionalMember { field: Instance { decl, substitution: class.substitution.clone() }, is_guess })
    }

    fn initialized_by_item(&self, context: &CodeContext<'a>, start: usize) -> Option<Initialized<'a>> {
        let outer = self.initialized(context, context.code.enclosing_brace(start)?)?;
        if let Some(dimensions) = outer.dimensions.checked_sub(1) {
            return Some(Initialized { dimensions, ..outer });
        }
        let PositionalMember { field, is_guess } = self.positional_member(context, start)?;
        let object = LookupResult::one(Referent::Declared(field)).guess_if(is_guess);
        Some(Initialized { dimensions: self.dimensions(&object), object })
    }

    /// `None` for the braces of a block.
    fn initialized(&self, context: &CodeContext<'a>, brace: usize) -> Option<Initialized<'a>> {
        let code = &context.code;
        self.bounded(|| match code.before(brace) {
            Mark(b'{' | b',') => self.initialized_by_item(context, brace),
            Mark(b')') => {
                let open = code.partner(brace - 1);
                let is_literal = code.header_keyword(open).is_none() && !code.follows_operand(open);
                let dimensions = code.inside(open).filter(|&at| code.is(at, b'[')).count();
                is_literal.then(|| Initialized { object: LookupResult::default(), dimensions })
            }
            Mark(b'=') => {
                let (object, subscripts) = self.assigned(context, brace - 1)?;
                Some(Initialized { dimensions: self.dimensions(&object).saturating_sub(subscripts), object })
            }
            Name | Mark(b']') if code.is_cpp => {
                let (object, _) = self.assigned(context, brace)?;
                Some(Initialized { dimensions: self.dimensions(&object), object })
            }
            _ => None,
        })
    }

    /// The variable or field that is declared or named before the `=` at `equals`, and how many subscripts it is given.
    pub fn assigned(&self, context: &CodeContext<'a>, equals: usize) -> Option<(LookupResult<'a>, usize)> {
        let code = &context.code;
        if let Some(symbol) =
            code.symbol().filter(|it| it.kind != Kind::Macro && code.index_at(it.signature.end) == equals)
        {
            let decl = Decl { document: code.document, symbol };
            return (!symbol.kind.is_callable())
                .then(|| (LookupResult::decls(vec![decl], &Substitution::default()), 0));
        }
        let all = &code.locals.all;
        let nearest = all.partition_point(|local| local.name < equals).checked_sub(1);
        if let Some(index) = nearest.filter(|&index| code.after_declarator(all[index].name) == equals) {
            return Some((LookupResult::one(Referent::Local((context.clone(), index))), 0));
        }
        let (mut last, mut subscripts) = (equals.checked_sub(1)?, 0);
        loop {
            match code.kind(last) {
                Mark(b']') if code.partner(last) < last => {
                    (last, subscripts) = (code.partner(last).checked_sub(1)?, subscripts + 1);
                }
                Mark(b')') => last = last.checked_sub(1)?,
                // `[index] =` designates an element of the array that the braces are for.
                Mark(b'{' | b',') if subscripts > 0 => {
                    let array = self.initialized(context, code.enclosing_brace(equals)?)?;
                    let outer = self.dimensions(&array.object).saturating_sub(array.dimensions);
                    return Some((array.object, outer + subscripts));
                }
                Name => return Some((self.name_in_chain(context, last, LookupKind::Any).found()?, subscripts)),
                _ => return None,
            }
        }
    }

    fn dimensions(&self, object: &LookupResult<'a>) -> usize {
        match object.referents.first() {
            Some(Referent::Declared(instance)) => self.dimensions_of(instance.decl),
            Some(Referent::Local((context, index))) => context.code.bounds_after(context.code.locals.all[*index].name),
            _ => 0,
        }
    }

    /// How many array bounds a variable or a field is declared with.
    pub fn dimensions_of(&self, decl: Decl<'a>) -> usize {
        let code = self.signature(decl);
        code.bounds_after(code.index_at(decl.symbol.offset))
    }
}

/// The members that values are given to in turn. `None` for a class that a constructor initializes.
fn positional_members(class: Decl) -> Option<Vec<Decl>> {
    let outline = &class.document.outline;
    let following = (class.symbol.id + 1..).map_while(|id| outline.symbol(id));
    let inside = following.take_while(|symbol| symbol.offset < class.symbol.extent.end);
    let mut members = Vec::new();
    for symbol in inside.filter(|symbol| symbol.parent == Some(class.symbol.id)) {
        let is_anonymous_member = symbol.kind.is_class_like() && symbol.flags.contains(Flags::TRANSPARENT);
        match symbol.kind {
            Kind::Method if symbol.name == class.symbol.name => return None,
            Kind::Field if !symbol.flags.contains(Flags::STATIC) => members.push(Decl { symbol, ..class }),
            // A value without braces of its own goes to the first member of an anonymous union.
            _ if is_anonymous_member => members.push(Decl { symbol: outline.symbol(symbol.id + 1)?, ..class }),
            _ => {}
        }
    }
    class.symbol.base_list.is_empty().then_some(members)
}

impl ParsedCode<'_> {
    /// How many array bounds follow the declared name at `at`.
    pub fn bounds_after(&self, at: usize) -> usize {
        self.top_level(at + 1..self.len()).take_while(|&at| self.is(at, b'[')).count()
    }

    /// The items between the braces at `brace` that have no designator, unless those are a block's.
    pub fn positional_items(&self, brace: usize) -> Vec<TokenRange> {
        let is_block = self.top_level(self.inside(brace)).any(|at| self.is(at, b';'));
        let mut items = if is_block { Vec::new() } else { self.items(brace) };
        items.retain(|item| !item.is_empty() && !matches!(self.kind(item.start), Mark(b'.' | b'[')));
        items
    }
}
