//! What the type parameters of generic declarations stand for.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::{Type, TypeKind, TypeSystem};

/// How deep types may nest. Arguments that would nest deeper become unknown. A type can grow from one name to the
/// next, which the budget does not limit, and dropping it recurses through every level.
pub const MAX_NESTING: u8 = 48;

/// The arguments of one generic type or function. Cloning them is cheap.
#[derive(Clone, Default)]
pub struct TypeArguments<S: TypeSystem> {
    types: Rc<[Type<S>]>,
    nesting: u8,
}

impl<S: TypeSystem> From<Vec<Type<S>>> for TypeArguments<S> {
    fn from(types: Vec<Type<S>>) -> Self {
        let nesting_of = |argument: &Type<S>| match &argument.kind {
            TypeKind::Declared(class) => class.substitution.nesting(),
            TypeKind::External(_, arguments) => arguments.nesting,
            TypeKind::Special(special) => match S::parts_of(special) {
                Some(parts) => parts.nesting,
                None => S::captured_by(special).map_or(0, Substitution::nesting),
            },
            TypeKind::Unknown | TypeKind::Primitive(_) => 0,
        };
        let nesting = 1 + types.iter().map(nesting_of).max().unwrap_or(0);
        if nesting > MAX_NESTING { TypeArguments::default() } else { TypeArguments { types: types.into(), nesting } }
    }
}

impl<S: TypeSystem> Deref for TypeArguments<S> {
    type Target = [Type<S>];

    fn deref(&self) -> &Self::Target {
        &self.types
    }
}

/// The arguments of each generic declaration that something is inside, such as a method and its class.
///
/// It is a shared list, innermost first, so cloning and extending it are cheap. Equality and hashing go by identity,
/// which makes it a cheap key for a memo: equal arguments that were worked out twice count as different.
#[derive(Clone, Default)]
pub struct Substitution<S: TypeSystem>(Option<Rc<SubstitutionLevel<S>>>);

struct SubstitutionLevel<S: TypeSystem> {
    generic: S::DeclId,
    arguments: TypeArguments<S>,
    nesting: u8,
    is_provisional: bool,
    outer: Substitution<S>,
}

impl<S: TypeSystem> Substitution<S> {
    /// Adds the arguments of the declaration `generic`, which hide any that it had before.
    pub fn with(&self, generic: S::DeclId, arguments: Vec<Type<S>>) -> Self {
        self.extended(generic, arguments.into(), false)
    }

    /// Like [`Substitution::with`], when a more specific declaration than `generic` might apply to these arguments.
    pub fn with_provisional(&self, generic: S::DeclId, arguments: Vec<Type<S>>) -> Self {
        self.extended(generic, arguments.into(), true)
    }

    fn extended(&self, generic: S::DeclId, arguments: TypeArguments<S>, is_provisional: bool) -> Self {
        let outer = if self.nesting() < MAX_NESTING { self.clone() } else { Substitution::default() };
        let nesting = arguments.nesting.max(outer.nesting() + 1);
        Substitution(Some(Rc::new(SubstitutionLevel { generic, arguments, nesting, is_provisional, outer })))
    }

    fn nesting(&self) -> u8 {
        self.0.as_ref().map_or(0, |level| level.nesting)
    }

    /// Whether the innermost arguments are those of `generic`, and came from [`Substitution::with_provisional`].
    pub fn is_provisional(&self, generic: S::DeclId) -> bool {
        self.0.as_ref().is_some_and(|level| level.generic == generic && level.is_provisional)
    }

    /// Whether no declaration has been given arguments.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The arguments of the declaration `generic`, if it has been given any.
    pub fn arguments(&self, generic: S::DeclId) -> Option<&[Type<S>]> {
        self.levels().find(|level| level.0 == generic).map(|level| level.1)
    }

    /// Each declaration with its arguments, innermost first.
    pub fn levels(&self) -> impl Iterator<Item = (S::DeclId, &[Type<S>])> {
        let levels = std::iter::successors(self.0.as_deref(), |level| level.outer.0.as_deref());
        levels.map(|level| (level.generic, &level.arguments[..]))
    }

    /// What the type parameter at `position` of the declaration `generic` stands for, or the unknown type.
    pub fn argument(&self, generic: S::DeclId, position: usize) -> Type<S> {
        self.arguments(generic).and_then(|arguments| arguments.get(position)).cloned().unwrap_or_default()
    }
}

impl<S: TypeSystem> PartialEq for Substitution<S> {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

impl<S: TypeSystem> Eq for Substitution<S> {}

impl<S: TypeSystem> Hash for Substitution<S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ref().map(Rc::as_ptr).hash(state);
    }
}

/// A declaration as reached through particular type arguments, such as the `get` of a `List<String>`.
#[derive(Clone)]
pub struct Instance<S: TypeSystem> {
    /// The declaration.
    pub decl: S::Decl,
    /// The arguments of the declaration itself, and of those that it is inside.
    pub substitution: Substitution<S>,
}

impl<S: TypeSystem> Instance<S> {
    /// A declaration with no type arguments.
    pub fn plain(decl: S::Decl) -> Self {
        Instance { decl, substitution: Substitution::default() }
    }

    /// A key under which to memoize facts about this instance.
    pub fn id(&self) -> (S::DeclId, Substitution<S>) {
        (S::id(&self.decl), self.substitution.clone())
    }

    /// The declaration's own arguments.
    pub fn arguments(&self) -> &[Type<S>] {
        self.substitution.arguments(S::id(&self.decl)).unwrap_or_default()
    }

    /// This declaration applied to `arguments`, with defaults for the parameters that they leave out.
    ///
    /// `defaults` has an entry for each type parameter. A default may mention earlier parameters, so `evaluate` is
    /// given the substitution so far.
    pub fn bind<Written>(
        &self,
        mut arguments: Vec<Type<S>>,
        defaults: impl Iterator<Item = Option<Written>>,
        evaluate: impl Fn(Written, Substitution<S>) -> Type<S>,
    ) -> Self {
        let generic = S::id(&self.decl);
        for default in defaults.skip(arguments.len()).map_while(|default| default) {
            arguments.push(evaluate(default, self.substitution.with(generic, arguments.clone())));
        }
        Instance { decl: self.decl, substitution: self.substitution.with(generic, arguments) }
    }
}
