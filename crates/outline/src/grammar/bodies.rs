//! Locals, and the shape of expressions, in terms that are the same in every language.

use std::collections::{HashMap, HashSet};

use crate::{Kind, Span, SymbolId};

/// What resolution needs from one file beyond its outline. A name is known by its offset, and an expression by its
/// span.
#[derive(Debug, Default)]
pub struct Bodies {
    /// By spelling.
    namesakes: HashMap<Box<str>, Namesakes>,
    /// By the offset of the name.
    made: HashMap<u32, Binding>,
    /// What is assigned to each local, variable and field, in order.
    pub values: HashMap<u32, Vec<ValueSource>>,
    /// The names that are not simply looked up in the scopes around them.
    pub uses: HashMap<u32, Use>,
    /// The names that are called, with the number of arguments where it is evident.
    pub calls: HashMap<u32, Option<usize>>,
    /// The names that stand where only a type can.
    pub types: HashSet<u32>,
    /// An expression that is missing is a plain name, or is not understood.
    pub expressions: HashMap<Span, Expression>,
    /// What importing the file as a whole yields: a default export, or what a Lua module returns.
    pub exported: Option<Span>,
}

/// A name that holds only within a function or a block.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// Where its name is.
    pub name: Span,
    /// What sort of symbol it is.
    pub kind: Kind,
    /// The function or block that it belongs to.
    pub scope: Span,
    /// Where in `scope` it starts to hold.
    pub visible_from: u32,
    /// Where its type is written. It is empty if none is.
    pub declared_type: Span,
    /// Set for one that is in the outline too, such as a nested function.
    pub symbol: Option<SymbolId>,
}

/// The bindings of one spelling.
#[derive(Debug, Default)]
struct Namesakes {
    /// In the order of [`Binding::rank`].
    bindings: Vec<Binding>,
    /// For each, the nearest before it whose scope ends later.
    wider: Vec<Option<usize>>,
}

impl Binding {
    /// Of those that hold at one place, the greatest hides the rest.
    fn rank(&self) -> (u32, u32) {
        (self.scope.start, self.visible_from)
    }
}

/// Where a binding gets its value from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueSource {
    /// The value of this expression.
    Of(Span),
    /// What a loop takes from the expression.
    ElementOf(Span),
    /// The text does not say.
    Unknown,
}

/// How a name is used, where that changes how it is looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    /// `name` in `receiver.name`.
    Member {
        /// The expression before the dot.
        receiver: Span,
    },
    /// `name` in `Owner { name: 1 }` or `owner(name = 1)`. The span is empty if no owner is written.
    Key {
        /// The type or function that the key belongs to.
        owner: Span,
    },
    /// `name` in `Owner { name }`, which is both a key and a variable.
    Shorthand {
        /// The type that the key belongs to.
        owner: Span,
    },
    /// A word of an import, with the whole path up to it.
    Imported {
        /// The import's path, up to and including this word.
        path: String,
    },
}

/// The form of an expression, as far as its type depends on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expression {
    /// Has the value of a part of it: the last name of `a.b`, or the inside of parentheses.
    Same(Span),
    /// The result of calling this.
    Call(Span),
    /// A cast or a constructor, with its type.
    Typed(Span),
    /// Something taken out of this, as by a subscript.
    Element(Span),
}

impl Bodies {
    /// The innermost binding of `name` that holds at `offset`, or is made there.
    pub fn binding(&self, name: &str, offset: u32, accept: impl Fn(&Binding) -> bool) -> Option<&Binding> {
        let Namesakes { bindings, wider } = self.namesakes.get(name)?;
        if let Some(made_here) = self.made.get(&offset).filter(|it| (it.name.end - offset) as usize == name.len()) {
            return Some(made_here);
        }
        let last_up_to = |rank| bindings.partition_point(|binding| binding.rank() <= rank).checked_sub(1);
        let mut index = last_up_to((offset, offset))?;
        loop {
            let binding = &bindings[index];
            index = match binding {
                _ if binding.scope.end <= offset => wider[index]?,
                _ if binding.visible_from > offset => last_up_to((binding.scope.start, offset))?,
                _ if accept(binding) => return Some(binding),
                _ => index.checked_sub(1)?,
            };
        }
    }

    /// The bindings of `name` that belong to `scope` itself.
    pub fn bindings_of(&self, name: &str, scope: Span) -> impl Iterator<Item = &Binding> {
        let bindings = self.namesakes.get(name).map_or(&[][..], |namesakes| &namesakes.bindings);
        let rest = &bindings[bindings.partition_point(|binding| binding.scope.start < scope.start)..];
        rest.iter().take_while(move |it| it.scope.start == scope.start).filter(move |it| it.scope == scope)
    }

    pub(super) fn bind(&mut self, name: &str, binding: Binding) {
        self.namesakes.entry(name.into()).or_default().bindings.push(binding);
        self.made.entry(binding.name.start).or_insert(binding);
    }

    /// Readies the bindings for searching, once all are made.
    pub(super) fn order_bindings(&mut self) {
        for Namesakes { bindings, wider } in self.namesakes.values_mut() {
            bindings.sort_by_key(Binding::rank);
            for (index, binding) in bindings.iter().enumerate() {
                let mut earlier = std::iter::successors(index.checked_sub(1), |&earlier| wider[earlier]);
                let nearest = earlier.find(|&earlier| bindings[earlier].scope.end > binding.scope.end);
                wider.push(nearest);
            }
        }
    }

    /// The part that gives an expression its value: `c` in `(a.b.c)`.
    pub fn core(&self, mut expression: Span) -> Span {
        while let Some(&Expression::Same(part)) = self.expressions.get(&expression) {
            expression = part;
        }
        expression
    }
}
