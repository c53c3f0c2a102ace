//! Which scope each declaration belongs to, and what each scope has under a name.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use symtrail_outline::Kind;

use crate::special_names::{CALL, CONSTRUCT, CONSTRUCTOR, EXTENSION, INDEX, UNNAMED_IMPORT, WHOLE_MODULE, WILDCARD};
use crate::tree::{NO_NODE, NodeData};
use crate::{Field, Modifiers, Node, NodeKind, SyntaxFile};

/// Every declaration of a file, sorted.
pub(crate) struct Bindings(Vec<Binding>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Binding {
    scope: u32,
    name: u64,
    visible_from: u32,
    node: u32,
}

impl NodeData {
    pub(crate) fn is_scope(&self) -> bool {
        use NodeKind::{Arm, Block, ConditionalType, Declaration, File, MappedType, Record};
        match self.kind {
            File | Block | Arm | ConditionalType | MappedType => true,
            Record => !self.modifiers.contains(Modifiers::IN_PATTERN),
            Declaration(Kind::Variable | Kind::Constant | Kind::Parameter | Kind::Alias) => false,
            Declaration(Kind::Field) => self.modifiers.intersects(Modifiers::INDEXER | Modifiers::ACCESSOR),
            Declaration(_) => !self.modifiers.contains(Modifiers::GENERIC),
            _ => false,
        }
    }
}

impl<'a> Node<'a> {
    /// Whether declarations may belong to it.
    #[inline]
    pub fn is_scope(self) -> bool {
        self.data().is_scope()
    }

    /// The innermost scope that holds it.
    #[inline]
    pub fn scope(self) -> Option<Node<'a>> {
        Some(self.data().scope).filter(|&scope| scope != NO_NODE).map(|scope| self.file.node(scope))
    }

    /// The scopes that hold it, innermost first.
    pub fn scopes(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.scope(), |scope| scope.scope())
    }

    /// The scope that this declaration is listed in.
    pub fn owner(self) -> Option<Node<'a>> {
        let mut scopes = self.scopes();
        match self.declares() {
            _ if self.has(Modifiers::GLOBAL) => Some(self.file.root()),
            Some(Kind::Field) if self.has(Modifiers::REBINDS) => {
                let is_constructor_function = |scope: &Node| {
                    scope.is(Kind::Function)
                        && !scope.has(Modifiers::FUNCTION_WIDE)
                        && scope.name().starts_with(char::is_uppercase)
                };
                scopes.find(|scope| scope.is_class()).or_else(|| self.scopes().find(is_constructor_function))
            }
            // `infer T` holds in the whole conditional type.
            Some(Kind::Type) if self.has(Modifiers::GENERIC) && self.field() != Field::TypeParameter => {
                let conditional = |scope: &Node| scope.kind() == NodeKind::ConditionalType;
                if self.has(Modifiers::FUNCTION_WIDE) { scopes.find(conditional) } else { scopes.next() }
            }
            // The name of a function expression is seen only inside it.
            Some(Kind::Function) if self.has(Modifiers::LOCAL) => Some(self),
            _ if self.has(Modifiers::FUNCTION_WIDE) => {
                scopes.find(|scope| scope.declares().is_some() || scope.is_module())
            }
            _ => scopes.next(),
        }
    }

    /// The class that this parameter is also a field of.
    pub fn owner_as_property(self) -> Option<Node<'a>> {
        self.scopes()
            .find(|scope| scope.is_class())
            .filter(|_| self.is(Kind::Parameter) && self.has(Modifiers::PROPERTY))
    }

    /// What this scope declares under `name`, in the order in which they become visible.
    pub fn declared(self, name: &str) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone + use<'a> {
        self.visible(name, u32::MAX)
    }

    /// Those of them that are visible at `offset`.
    pub fn visible(self, name: &str, offset: u32) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone + use<'a> {
        let (Bindings(all), key) = (self.file.bindings(), (self.index, hash(name)));
        let rest = &all[all.partition_point(|it| (it.scope, it.name) < key)..];
        let count = match rest.first() {
            Some(first) if (first.scope, first.name) == key => {
                rest.partition_point(|it| (it.scope, it.name) == key && it.visible_from <= offset)
            }
            _ => 0,
        };
        rest[..count].iter().map(move |binding| self.file.node(binding.node))
    }

    /// Everything that this scope declares, in the order of the text.
    pub fn members(self) -> Vec<Node<'a>> {
        let Bindings(all) = self.file.bindings();
        let rest = &all[all.partition_point(|it| it.scope < self.index)..];
        let own = rest.iter().take_while(|it| it.scope == self.index);
        let mut members: Vec<Node> = own.map(|binding| self.file.node(binding.node)).collect();
        members.sort_by_key(|member| member.index);
        members.dedup();
        members
    }

    /// The name that its scope lists it under.
    fn binding_name(self) -> &'a str {
        match self.declares() {
            _ if self.has(Modifiers::CALL_SIGNATURE) && self.has(Modifiers::CONSTRUCTOR) => CONSTRUCT,
            _ if self.has(Modifiers::CALL_SIGNATURE) => CALL,
            _ if self.has(Modifiers::INDEXER) => INDEX,
            _ if self.has(Modifiers::WILDCARD) => WILDCARD,
            Some(Kind::Method) if self.has(Modifiers::CONSTRUCTOR) => CONSTRUCTOR,
            Some(Kind::Extension) => EXTENSION,
            Some(Kind::Alias) if self.has(Modifiers::REEXPORT) && self.has(Modifiers::DEFAULT) => "default",
            Some(Kind::Alias) if self.has(Modifiers::WHOLE_MODULE) => WHOLE_MODULE,
            Some(Kind::Alias) if self.name_node().is_none() => UNNAMED_IMPORT,
            _ => self.name(),
        }
    }

    /// A local variable is visible after the value that it is given, so `let x = x` sees an earlier `x`.
    fn visible_from(self, owner: Node) -> u32 {
        let is_local = self.is(Kind::Variable) && !owner.is_module() && !owner.is_class();
        if !is_local || self.has(Modifiers::HOISTED) {
            return 0;
        }
        let outermost = std::iter::once(self).chain(self.ancestors().take_while(|it| it.has(Modifiers::IN_PATTERN)));
        let statement = outermost.last().filter(|it| it.field() == Field::Pattern).and_then(Node::parent);
        let value = statement.filter(|it| matches!(it.kind(), NodeKind::Let | NodeKind::For)).and_then(Node::value);
        value.unwrap_or(self).span().end
    }
}

impl SyntaxFile {
    fn bindings(&self) -> &Bindings {
        self.tree.bindings.get_or_init(|| {
            let mut all = Vec::new();
            for node in self.nodes() {
                let is_member = node.has(Modifiers::EMBEDDED) || node.has(Modifiers::PROPERTY);
                let Some(owner) = (node.declares().is_some() || is_member).then(|| node.owner()).flatten() else {
                    continue;
                };
                let visible_from = node.visible_from(owner);
                let mut bind = |scope: Node, name: &str| {
                    let binding = Binding { scope: scope.index, name: hash(name), visible_from, node: node.index };
                    all.extend((!name.is_empty()).then_some(binding));
                };
                bind(owner, node.binding_name());
                if let Some(class) = node.owner_as_property().filter(|&class| class != owner) {
                    bind(class, node.name());
                }
                if node.has(Modifiers::DEFAULT) && node.has(Modifiers::EXPORTED) && !node.is(Kind::Alias) {
                    bind(owner, "default");
                }
            }
            all.sort_unstable();
            Bindings(all)
        })
    }
}

fn hash(name: &str) -> u64 {
    FixedState::default().hash_one(name)
}
