//! What names and expressions evaluate to.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use symtrail_outline::{Kind, Symbol, SymbolId};

use super::code::Code;
use crate::FileId;
use crate::rules::Site;
use crate::session::Document;

/// A symbol, together with the file that it is in.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub document: &'a Document,
    pub symbol: Symbol<'a>,
}

pub(super) type ItemId = (FileId, SymbolId);

impl<'a> Item<'a> {
    pub fn id(&self) -> ItemId {
        (self.document.file, self.symbol.id)
    }

    pub fn site(&self) -> Site {
        self.document.site(&self.symbol)
    }

    pub fn parent(&self) -> Option<Item<'a>> {
        Some(Item { symbol: self.document.outline.symbol(self.symbol.parent?)?, ..*self })
    }

    pub fn all_named(document: &'a Document, name: &str) -> impl Iterator<Item = Item<'a>> {
        document.outline.named(name).map(move |symbol| Item { document, symbol })
    }
}

/// Types nest no deeper than this, so that dropping one takes little stack.
const MAX_NESTING: u8 = 48;

/// The arguments of one template.
#[derive(Clone, Default)]
pub(super) struct Arguments<'a> {
    types: Rc<[Type<'a>]>,
    nesting: u8,
}

impl<'a> From<Vec<Type<'a>>> for Arguments<'a> {
    fn from(types: Vec<Type<'a>>) -> Self {
        let nesting_of = |argument: &Type| match &argument.shape {
            Shape::Class(Instance { bindings, .. }) => bindings.nesting(),
            Shape::LocalClass(context, _) | Shape::Lambda(context, _) => context.bindings.nesting(),
            Shape::Library(_, arguments) => arguments.nesting,
            _ => 0,
        };
        let nesting = 1 + types.iter().map(nesting_of).max().unwrap_or(0);
        if nesting > MAX_NESTING { Arguments::default() } else { Arguments { types: types.into(), nesting } }
    }
}

impl<'a> Deref for Arguments<'a> {
    type Target = [Type<'a>];

    fn deref(&self) -> &Self::Target {
        &self.types
    }
}

/// The arguments of the templates that something is in, innermost first.
#[derive(Clone, Default)]
pub(super) struct Bindings<'a>(Option<Rc<Binding<'a>>>);

struct Binding<'a> {
    template: ItemId,
    arguments: Arguments<'a>,
    nesting: u8,
    /// A specialization of the template might apply instead.
    is_provisional: bool,
    outer: Bindings<'a>,
}

impl<'a> Bindings<'a> {
    pub fn with(&self, template: ItemId, arguments: Vec<Type<'a>>) -> Self {
        self.extended(template, arguments.into(), false)
    }

    pub fn with_provisional(&self, template: ItemId, arguments: Vec<Type<'a>>) -> Self {
        self.extended(template, arguments.into(), true)
    }

    fn extended(&self, template: ItemId, arguments: Arguments<'a>, is_provisional: bool) -> Self {
        let outer = if self.nesting() < MAX_NESTING { self.clone() } else { Bindings::default() };
        let nesting = arguments.nesting.max(outer.nesting() + 1);
        Bindings(Some(Rc::new(Binding { template, arguments, nesting, is_provisional, outer })))
    }

    fn nesting(&self) -> u8 {
        self.0.as_ref().map_or(0, |binding| binding.nesting)
    }

    pub fn is_provisional(&self, template: ItemId) -> bool {
        self.0.as_ref().is_some_and(|binding| binding.template == template && binding.is_provisional)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn arguments(&self, template: ItemId) -> Option<&[Type<'a>]> {
        let mut chain = std::iter::successors(self.0.as_deref(), |binding| binding.outer.0.as_deref());
        chain.find(|binding| binding.template == template).map(|binding| &binding.arguments[..])
    }
}

/// By identity: equal arguments that were worked out twice count as different.
impl PartialEq for Bindings<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

impl Eq for Bindings<'_> {}

impl Hash for Bindings<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ref().map(Rc::as_ptr).hash(state);
    }
}

pub(super) type InstanceId<'a> = (ItemId, Bindings<'a>);

/// A symbol as reached through particular template arguments.
#[derive(Clone)]
pub(super) struct Instance<'a> {
    pub item: Item<'a>,
    pub bindings: Bindings<'a>,
}

impl<'a> Instance<'a> {
    pub fn plain(item: Item<'a>) -> Self {
        Instance { item, bindings: Bindings::default() }
    }

    pub fn id(&self) -> InstanceId<'a> {
        (self.item.id(), self.bindings.clone())
    }

    pub fn arguments(&self) -> &[Type<'a>] {
        self.bindings.arguments(self.item.id()).unwrap_or_default()
    }
}

/// Code, and what its template parameters stand for.
#[derive(Clone)]
pub(super) struct Context<'a> {
    pub code: Rc<Code<'a>>,
    pub bindings: Bindings<'a>,
}

/// As much of a type as choosing a member or an overload needs. References are dropped, and arrays are pointers.
#[derive(Clone, Default)]
pub(super) struct Type<'a> {
    pub shape: Shape<'a>,
    pub pointers: u8,
    /// Of the object at the end of the pointers.
    pub is_const: bool,
    /// A rule of thumb went into it, so nothing found through it is certain.
    pub is_guess: bool,
}

#[derive(Clone, Default)]
pub(super) enum Shape<'a> {
    #[default]
    Unknown,
    Builtin(&'static str),
    Null,
    /// A class, struct, union or enum.
    Class(Instance<'a>),
    /// A type defined inside a function, by its opening brace.
    LocalClass(Context<'a>, usize),
    /// A type in `std`, by its name and arguments.
    Library(&'a str, Arguments<'a>),
    /// By the bracket that opens its captures.
    Lambda(Context<'a>, usize),
    /// `true` or `false` as a template argument.
    Truth(bool),
}

impl<'a> From<Shape<'a>> for Type<'a> {
    fn from(shape: Shape<'a>) -> Self {
        Type { shape, ..Type::default() }
    }
}

impl<'a> Type<'a> {
    pub fn builtin(name: &'static str) -> Self {
        Shape::Builtin(name).into()
    }

    pub fn is_known(&self) -> bool {
        !matches!(self.shape, Shape::Unknown)
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_known() { self } else { other() }
    }

    pub fn pointed_to(self, pointers: u8) -> Self {
        Type { pointers: self.pointers.saturating_add(pointers), ..self }
    }

    /// `const T` leaves what a pointer `T` points to as it was.
    pub fn const_if(self, is_const: bool) -> Self {
        Type { is_const: self.is_const || (is_const && self.pointers == 0), ..self }
    }

    pub fn guess_if(self, is_guess: bool) -> Self {
        Type { is_guess: self.is_guess || is_guess, ..self }
    }

    pub fn arguments(&self) -> &[Type<'a>] {
        match &self.shape {
            Shape::Class(class) => class.arguments(),
            Shape::Library(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn argument(&self, position: usize) -> Type<'a> {
        self.arguments().get(position).cloned().unwrap_or_default().guess_if(self.is_guess)
    }

    /// Whether two types are the same but for `const`, pointers and template arguments, if that can be told.
    pub fn has_shape_of(&self, other: &Type) -> Option<bool> {
        Some(match (&self.shape, &other.shape) {
            (Shape::Unknown, _) | (_, Shape::Unknown) => return None,
            (Shape::Builtin(left), Shape::Builtin(right)) => left == right,
            (Shape::Truth(left), Shape::Truth(right)) => left == right,
            (Shape::Library(left, _), Shape::Library(right, _)) => left == right,
            (Shape::Class(Instance { item: left, .. }), Shape::Class(Instance { item: right, .. })) => {
                // A specialization is another symbol for the same template.
                let is_sibling = left.document.file == right.document.file && left.symbol.parent == right.symbol.parent;
                left.id() == right.id()
                    || (is_sibling && left.symbol.is_named() && left.symbol.name == right.symbol.name)
            }
            (Shape::LocalClass(_, left), Shape::LocalClass(_, right)) => left == right,
            _ => false,
        })
    }
}

/// One thing that a name can mean.
#[derive(Clone)]
pub(super) enum Entity<'a> {
    Symbol(Instance<'a>),
    /// By its index among the locals of the code.
    Local(Context<'a>, usize),
    /// Something that a macro declares, and its type or result.
    Made(Site, Type<'a>),
    /// A name in `std`, or a member of a type from there.
    Library {
        owner: Option<Type<'a>>,
        name: &'a str,
    },
}

/// The outcome of looking a name up.
#[derive(Clone, Default)]
pub(super) struct Found<'a> {
    /// Overloads, or the same thing in several `#if` arms.
    pub entities: Vec<Entity<'a>>,
    pub is_guess: bool,
    /// Whether they are different things of which only one is meant.
    pub is_ambiguous: bool,
    /// Bases that might have held the name, had they been found.
    pub missing_bases: Vec<&'a str>,
    /// Whether the name was reached through a `const` object, if it was reached through a known one.
    pub on_const: Option<bool>,
}

impl<'a> Found<'a> {
    pub fn one(entity: Entity<'a>) -> Self {
        Found { entities: vec![entity], ..Found::default() }
    }

    pub fn items(items: impl IntoIterator<Item = Item<'a>>, bindings: &Bindings<'a>) -> Self {
        let entity = |item| Entity::Symbol(Instance { item, bindings: bindings.clone() });
        Found { entities: items.into_iter().map(entity).collect(), ..Found::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    pub fn guess_if(self, is_guess: bool) -> Self {
        Found { is_guess: self.is_guess || is_guess, ..self }
    }

    pub fn is_functions(&self) -> bool {
        self.instances().next().is_some() && self.instances().all(|instance| instance.item.symbol.kind.is_callable())
    }

    pub fn instances(&self) -> impl Iterator<Item = &Instance<'a>> {
        self.entities.iter().filter_map(|entity| match entity {
            Entity::Symbol(instance) => Some(instance),
            _ => None,
        })
    }
}

/// Which kinds of thing a name can be, going by the tokens round it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Want {
    /// In an expression: a value, a function or a type.
    Any,
    Type,
    /// After `struct` or its kin.
    Tag,
    /// Before `::`.
    Scope,
}

impl Want {
    pub fn accepts(self, kind: Kind) -> bool {
        use Kind::*;
        match (self, kind) {
            (_, Macro | Label | Extension) => false,
            (_, Alias) => true,
            (want, Namespace) => want == Want::Scope,
            (Want::Any, _) => true,
            (Want::Tag, Type) => false,
            (_, kind) => kind.is_type(),
        }
    }
}
