//! The tree of one text, and the handles through which it is read.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use symtrail_lang::Language;
use symtrail_outline::Span;

use crate::scopes::Bindings;
use crate::{Field, Modifiers, NodeKind};

pub(crate) const NO_NODE: u32 = u32::MAX;

/// The syntax of one text. It depends on nothing else, so files with the same text may share it.
pub struct Tree {
    pub(crate) text: Arc<str>,
    /// Children come before their parents, so the root is last.
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) children: Vec<u32>,
    pub(crate) is_partial: bool,
    pub(crate) bindings: OnceLock<Bindings>,
    /// The nodes that are single words, in the order of the text.
    pub(crate) words: OnceLock<Vec<u32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeData {
    pub kind: NodeKind,
    pub field: Field,
    pub modifiers: Modifiers,
    pub span: Span,
    pub parent: u32,
    /// The nearest ancestor that is a scope.
    pub scope: u32,
    /// Its range of [`Tree::children`].
    pub children: (u32, u32),
}

impl Tree {
    /// Whether some of the text could not be parsed.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// About how many bytes it takes, with its text.
    pub fn weight(&self) -> usize {
        self.text.len() + self.nodes.len() * (size_of::<NodeData>() + 2 * size_of::<u32>())
    }
}

/// A tree as one particular file.
pub struct SyntaxFile {
    /// What tells it from other files.
    pub id: u32,
    /// The language that it is in.
    pub language: Language,
    /// Its syntax.
    pub tree: Arc<Tree>,
}

impl SyntaxFile {
    /// Its whole text.
    pub fn text(&self) -> &str {
        &self.tree.text
    }

    /// The [`NodeKind::File`] node.
    pub fn root(&self) -> Node<'_> {
        self.node(self.tree.nodes.len() as u32 - 1)
    }

    /// Every node, children first.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.tree.nodes.len() as u32).map(|index| self.node(index))
    }

    /// The name, identifier or module path that holds the byte at `offset`.
    pub fn word_at(&self, offset: u32) -> Option<Node<'_>> {
        let words = self.words();
        let after = words.partition_point(|&word| self.node(word).span().start <= offset);
        Some(self.node(words[after.checked_sub(1)?])).filter(|word| word.span().contains(offset))
    }

    /// The names, identifiers and module paths that start in `span`, in order.
    pub fn words_in(&self, span: Span) -> impl Iterator<Item = Node<'_>> {
        let words = self.words();
        let first = words.partition_point(|&word| self.node(word).span().start < span.start);
        words[first..].iter().map(|&word| self.node(word)).take_while(move |word| word.span().start < span.end)
    }

    /// The declaration that fills `extent`. This finds one that has no name.
    pub fn declaration_at(&self, extent: Span) -> Option<Node<'_>> {
        let mut holders = std::iter::successors(Some(self.root()), |holder| {
            holder.children().find(|child| child.span().start < extent.end && extent.end <= child.span().end)
        });
        holders.find(|node| node.declares().is_some() && node.span().start >= extent.start)
    }

    fn words(&self) -> &[u32] {
        use NodeKind::{Identifier, ImportedName, ModulePath, Name};
        self.tree.words.get_or_init(|| {
            let words =
                self.nodes().filter(|node| matches!(node.kind(), Name | Identifier | ImportedName | ModulePath));
            let mut words: Vec<u32> = words.map(|word| word.index).collect();
            words.sort_by_key(|&word| self.node(word).span().start);
            words
        })
    }

    pub(crate) fn node(&self, index: u32) -> Node<'_> {
        Node { file: self, index }
    }
}

/// One node of a file's tree.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The file that it is in.
    pub file: &'a SyntaxFile,
    pub(crate) index: u32,
}

/// What tells a node from every other, in any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u64);

impl NodeId {
    /// An id that no node has.
    pub const NONE: NodeId = NodeId(u64::MAX);
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn data(self) -> &'a NodeData {
        &self.file.tree.nodes[self.index as usize]
    }

    /// Its identity.
    #[inline]
    pub fn id(self) -> NodeId {
        NodeId(u64::from(self.file.id) << 32 | u64::from(self.index))
    }

    /// What it is.
    #[inline]
    pub fn kind(self) -> NodeKind {
        self.data().kind
    }

    /// The part that it plays in its parent.
    #[inline]
    pub fn field(self) -> Field {
        self.data().field
    }

    /// Whether it has any of `modifiers`.
    #[inline]
    pub fn has(self, modifiers: Modifiers) -> bool {
        self.data().modifiers.intersects(modifiers)
    }

    /// Its bytes. Those of a declaration may leave out its decorators.
    #[inline]
    pub fn span(self) -> Span {
        self.data().span
    }

    /// Its text.
    #[inline]
    pub fn text(self) -> &'a str {
        self.span().of(&self.file.tree.text)
    }

    /// The text of a string literal or a module path, without its quotes.
    pub fn unquoted(self) -> &'a str {
        self.text().trim_matches(['"', '\'', '`'])
    }

    /// The node that holds it.
    #[inline]
    pub fn parent(self) -> Option<Node<'a>> {
        Some(self.data().parent).filter(|&parent| parent != NO_NODE).map(|parent| self.file.node(parent))
    }

    /// Its parent, if that is of this kind.
    #[inline]
    pub fn parent_if(self, kind: NodeKind) -> Option<Node<'a>> {
        self.parent().filter(|parent| parent.kind() == kind)
    }

    /// The nodes that hold it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Its children, in the order of the text.
    #[inline]
    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        self.child_indices().iter().map(move |&index| self.file.node(index))
    }

    /// The children of its parent that come before it, nearest first.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Node<'a>> {
        let siblings = self.parent().map_or(&[][..], Node::child_indices);
        let earlier = &siblings[..siblings.partition_point(|&sibling| sibling < self.index)];
        earlier.iter().rev().map(move |&index| self.file.node(index))
    }

    /// Its child that holds the byte at `offset`.
    pub fn child_at(self, offset: u32) -> Option<Node<'a>> {
        let children = self.child_indices();
        let after = children.partition_point(|&child| self.file.node(child).span().start <= offset);
        Some(self.file.node(children[after.checked_sub(1)?])).filter(|child| child.span().contains(offset))
    }

    /// It and everything in it, children first.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        let first = std::iter::successors(Some(self), |node| node.children().next()).last().unwrap_or(self);
        (first.index..=self.index).map(move |index| self.file.node(index))
    }

    /// Its children that fill `field`.
    #[inline]
    pub fn all(self, field: Field) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.children().filter(move |child| child.field() == field)
    }

    /// Its first child that fills `field`.
    #[inline]
    pub fn child(self, field: Field) -> Option<Node<'a>> {
        self.all(field).next()
    }

    /// Its child in [`Field::Value`].
    #[inline]
    pub fn value(self) -> Option<Node<'a>> {
        self.child(Field::Value)
    }

    #[inline]
    fn child_indices(self) -> &'a [u32] {
        let (start, end) = self.data().children;
        &self.file.tree.children[start as usize..end as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:?} `{}`", self.kind(), self.text().lines().next().unwrap_or(""))
    }
}
