//! What a word means, and what a scope, a module or a type has under a name.

mod copies;
mod doubts;

mod extensions;
mod imports;
mod keys;
mod members;
mod packages;
mod scopes;

use symtrail_ast::{Field, Modifiers, Node, NodeKind};
use symtrail_outline::Kind;
use symtrail_sema::{LookupResult, Referent};

use crate::Checker;
use crate::types::{Bound, Syntactic, Ty};

/// What a name may refer to. A package or an element of a tuple has no declaration, and is only a type.
pub type Found<'a> = LookupResult<Syntactic<'a>>;

/// Reading and combining the results of lookups.
pub trait FoundExt<'a>: Sized {
    /// A certain result with these declarations.
    fn nodes(declarations: impl IntoIterator<Item = Node<'a>>) -> Self;
    /// Something that has a type and no declaration.
    fn of_type(ty: Ty<'a>) -> Self;
    /// The best of its declarations.
    fn first(&self) -> Option<&Bound<'a>>;
    /// The type of its first referent that has no declaration.
    fn generated(&self) -> Option<&Ty<'a>>;
    /// Whether the name may mean something else.
    fn is_doubtful(&self) -> bool;
    /// This result if it has a referent. Otherwise the result of `other`, with the gaps of both.
    fn or(self, other: impl FnOnce() -> Self) -> Self;
    /// Adds the referents and the doubts of `other`.
    fn add(&mut self, other: Self);
}

impl<'a> FoundExt<'a> for Found<'a> {
    fn nodes(declarations: impl IntoIterator<Item = Node<'a>>) -> Self {
        Found::decls(declarations, &Default::default())
    }

    fn of_type(ty: Ty<'a>) -> Self {
        let is_guess = ty.is_guess;
        Found::one(Referent::Generated((), ty)).guess_if(is_guess)
    }

    fn first(&self) -> Option<&Bound<'a>> {
        self.instances().next()
    }

    fn generated(&self) -> Option<&Ty<'a>> {
        self.referents.iter().find_map(|it| if let Referent::Generated((), ty) = it { Some(ty) } else { None })
    }

    fn is_doubtful(&self) -> bool {
        self.is_guess || !self.gaps.is_empty()
    }

    fn or(mut self, other: impl FnOnce() -> Self) -> Self {
        if self.is_empty() {
            self.add(other());
        }
        self
    }

    fn add(&mut self, other: Self) {
        self.referents.extend(other.referents);
        self.is_guess |= other.is_guess;
        self.is_ambiguous |= other.is_ambiguous;
        if self.gaps.is_empty() {
            self.gaps = other.gaps;
        }
    }
}

/// What the place of a name says about the things that it can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    /// Anything, as at the end of an import.
    Any,
    /// What the path of an import goes on from.
    Module,
    /// A type, or what a type's path goes on from.
    Type,
    /// Anything that has a value.
    Value,
    /// Something that can be called.
    Call,
    /// A field, where a dot reaches nothing else that is not called.
    Field,
    /// A macro.
    Macro,
}

impl Want {
    /// What `word` is used as.
    pub fn of(word: Node, c: &Checker) -> Want {
        let (conventions, named) = (c.conventions(word), named_by(word));
        if let Some(import) = imports::import_around(named) {
            let is_last = named.parent() == Some(import) && import.is(Kind::Alias) && !import.has(Modifiers::WILDCARD);
            let is_module = conventions.types_are_values && import.parent_if(NodeKind::Import).is_none();
            return if is_last && !is_module { Want::Any } else { Want::Module };
        }
        let applied = named.parent_if(NodeKind::Apply).filter(|_| named.field() == Field::Value).unwrap_or(named);
        let is_field_in_parentheses = || {
            let after = &word.file.text()[applied.span().end as usize..];
            conventions.dots_mean_fields
                && named.kind() == NodeKind::Member
                && after.trim_ascii_start().starts_with(')')
        };
        match (applied.field(), applied.parent().map(Node::kind)) {
            (Field::Value, Some(NodeKind::MacroCall)) => Want::Macro,
            _ if conventions.types_are_values => Want::Value,
            (Field::Value, Some(NodeKind::Path)) | (Field::Type, _) => Want::Type,
            _ if named.has(Modifiers::IN_TYPE) => Want::Type,
            (Field::Value, Some(NodeKind::Declaration(Kind::Alias))) => Want::Any,
            // `(pot.hook)()` calls a field, and the tree has no node for the parentheses.
            (Field::Value, Some(NodeKind::Call)) if is_field_in_parentheses() => Want::Field,
            (Field::Value, Some(NodeKind::Call)) => Want::Call,
            _ if named.kind() == NodeKind::MethodReference => Want::Call,
            _ if named.kind() == NodeKind::Member && conventions.dots_mean_fields => Want::Field,
            _ => Want::Value,
        }
    }
}

/// The expression that `word` is the last word of, without type arguments.
pub fn named_by(word: Node) -> Node {
    let is_access = |it: &Node| matches!(it.kind(), NodeKind::Member | NodeKind::Path | NodeKind::MethodReference);
    word.parent().filter(|parent| word.field() == Field::Name && is_access(parent)).unwrap_or(word)
}

/// The call, or the making of an object, that `word` names the target of.
pub fn call_of(word: Node) -> Option<Node> {
    let named = named_by(word);
    let applied = named.parent_if(NodeKind::Apply).filter(|_| named.field() == Field::Value).unwrap_or(named);
    let is_call = |it: &Node| matches!(it.kind(), NodeKind::Call | NodeKind::New | NodeKind::MacroCall);
    applied.parent().filter(|parent| applied.field() == Field::Value && is_call(parent))
}

impl<'a> Checker<'a> {
    /// What `word` means where it stands. For a function, that is all its overloads.
    pub fn meaning(&self, word: Node<'a>) -> Found<'a> {
        self.remember(&self.memo.meanings, word.id(), || self.find(word, Want::of(word, self)))
    }

    /// What `word` would mean if it were used as `want`.
    pub fn find(&self, word: Node<'a>, want: Want) -> Found<'a> {
        if let Some(found) = self.dialect_of(word).special_word(self, word) {
            return found;
        }
        let (named, holder) = (named_by(word), word.parent().unwrap_or(word));
        match word.kind() {
            NodeKind::Name => self.in_scopes(word, word.text(), want),
            NodeKind::ImportedName | NodeKind::ModulePath => self.path_start(word, want),
            _ if named != word => self.accessed(named, want),
            _ if holder.kind() == NodeKind::Entry => self.key_or_own(holder),
            _ => self.declared_by(holder),
        }
    }

    /// What the name in a declaration means. It may only repeat an earlier one.
    fn declared_by(&self, declaration: Node<'a>) -> Found<'a> {
        let name = declaration.name();
        match declaration.child(Field::Receiver) {
            _ if declaration.is(Kind::Alias) => self.imported(declaration, Want::Any),
            _ if !declaration.has(Modifiers::REBINDS) => Found::nodes([declaration]),
            Some(receiver) => {
                self.member(&self.type_of(receiver), name, Want::Value).or(|| Found::nodes([declaration]))
            }
            None if declaration.has(Modifiers::OUTER) || declaration.owner().is_some_and(|it| is_outer(it, name)) => {
                self.in_scopes(declaration, name, Want::Value).or(|| Found::nodes([declaration]))
            }
            None => {
                let mut namesakes = declaration.owner().into_iter().flat_map(|owner| owner.declared(name));
                Found::nodes([namesakes.find(|it| it.is_variable()).unwrap_or(declaration)])
            }
        }
    }

    /// A name that is known to be declared outside the indexed code.
    pub fn external(&self, name: &'a str) -> Found<'a> {
        Found::one(Referent::External { owner: None, name })
    }

    /// What a library has under `name`: the model's declaration, or else just the name.
    pub fn in_library(&self, name: &'a str, want: Want) -> Found<'a> {
        self.in_model(self.own_library(), name, want).or(|| self.external(name))
    }

    /// What the model at `root` declares under `name`.
    pub(crate) fn in_model(&self, root: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let declared = root.declared(name).filter(|&it| self.accepts(it, want));
        self.resolved(declared, want)
    }

    /// Whether `found` has a referent that is not a library's.
    pub fn is_ours(&self, found: &Found<'a>) -> bool {
        found.referents.iter().any(|referent| match referent {
            Referent::Declared(bound) => !self.is_library(bound.decl),
            Referent::External { .. } => false,
            _ => true,
        })
    }

    /// Whether a name that is used as `want` can mean `declaration`.
    pub fn accepts(&self, declaration: Node<'a>, want: Want) -> bool {
        let dialect = self.dialect_of(declaration);
        dialect.accepts(declaration, want).unwrap_or_else(|| {
            let (kind, conventions) = (declaration.declares().unwrap_or(Kind::Field), dialect.conventions());
            match want {
                Want::Any => true,
                _ if kind == Kind::Alias => true,
                Want::Macro => kind == Kind::Macro,
                _ if kind == Kind::Macro => false,
                Want::Type | Want::Module => {
                    conventions.types_are_values
                        || kind.is_type()
                        || kind == Kind::Enumerator
                        || declaration.is_module()
                }
                Want::Field => kind == Kind::Field,
                _ if conventions.calls_mean_methods => kind.is_callable() == (want == Want::Call),
                _ => true,
            }
        })
    }
}

/// Whether a function or a class has said that its `name` is the variable of an outer scope.
fn is_outer(scope: Node, name: &str) -> bool {
    !scope.is_module() && scope.declared(name).next().is_some_and(|first| first.has(Modifiers::OUTER))
}
