//! Making nodes.

use symtrail_outline::Span;

use super::Parser;
use crate::tree::{NO_NODE, NodeData};
use crate::{Field, Modifiers, NodeKind};

/// The place where a node starts.
#[derive(Clone, Copy)]
pub struct Mark {
    height: usize,
    start: u32,
}

impl<'t> Parser<'t> {
    /// Starts a node at the current token.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { height: self.stack.len(), start: self.span().start }
    }

    /// The same node with the same children, but with a span that starts at the current token.
    pub fn restart(&self, mark: Mark) -> Mark {
        Mark { start: self.span().start, ..mark }
    }

    /// Makes a node of all that has been read since `mark`.
    #[inline]
    pub fn finish(&mut self, mark: Mark, kind: NodeKind) -> &mut Self {
        let (index, first) = (self.nodes.len() as u32, self.children.len() as u32);
        for child in self.stack.drain(mark.height..) {
            self.nodes[child as usize].parent = index;
            self.children.push(child);
        }
        self.nodes.push(NodeData {
            kind,
            field: Field::None,
            modifiers: self.context,
            span: Span::new(mark.start, self.previous_end.max(mark.start)),
            parent: NO_NODE,
            scope: NO_NODE,
            children: (first, self.children.len() as u32),
        });
        self.stack.push(index);
        self
    }

    /// Makes a node of the current token.
    #[inline]
    pub fn leaf(&mut self, kind: NodeKind) -> &mut Self {
        let mark = self.mark();
        self.bump();
        self.finish(mark, kind)
    }

    /// Makes a node with no children at `span`, and reads nothing.
    pub fn insert(&mut self, kind: NodeKind, span: Span) -> &mut Self {
        self.finish(self.mark(), kind).set_span(span)
    }

    /// Stands in for a construct that is not there, which is an error.
    pub fn missing(&mut self) -> &mut Self {
        self.error();
        self.insert(NodeKind::Missing, Span::new(self.previous_end, self.previous_end))
    }

    /// Reads any word as the name of the node being built.
    #[inline]
    pub fn declared_name(&mut self) {
        if self.at_word() {
            self.leaf(NodeKind::Identifier).field(Field::Name);
        } else {
            self.error();
        }
    }

    /// Reads one construct as a part of the node being built.
    #[inline]
    pub fn child(&mut self, field: Field, read: impl FnOnce(&mut Self)) {
        let height = self.stack.len();
        read(self);
        if self.stack.len() > height {
            self.field(field);
        }
    }

    /// Like [`Parser::child`], if the current token is `introducer`, which is skipped.
    #[inline]
    pub fn child_after(&mut self, introducer: &str, field: Field, read: impl FnOnce(&mut Self)) -> bool {
        let is_there = self.eat(introducer);
        if is_there {
            self.child(field, read);
        }
        is_there
    }

    /// Says which part the last node plays in its parent.
    #[inline]
    pub fn field(&mut self, field: Field) -> &mut Self {
        self.change_last(|node| node.field = field)
    }

    /// Adds modifiers to the last node.
    #[inline]
    pub fn with(&mut self, modifiers: Modifiers) -> &mut Self {
        self.change_last(|node| node.modifiers |= modifiers)
    }

    /// Changes what the last node is.
    pub fn set_kind(&mut self, kind: NodeKind) -> &mut Self {
        self.change_last(|node| node.kind = kind)
    }

    /// Changes the bytes of the last node.
    pub fn set_span(&mut self, span: Span) -> &mut Self {
        self.change_last(|node| node.span = span)
    }

    /// What the last node is.
    #[inline]
    pub fn last_kind(&self) -> NodeKind {
        self.nodes.last().map_or(NodeKind::Missing, |node| node.kind)
    }

    /// The text of the last node.
    pub fn last_text(&self) -> &'t str {
        self.nodes.last().map_or("", |node| node.span.of(self.text))
    }

    /// How many nodes have been read since `mark`, not counting their descendants.
    pub fn count_since(&self, mark: Mark) -> usize {
        self.stack.len() - mark.height
    }

    /// Adds modifiers to the declarations that have been read since `mark`, also those that share a type or a pattern.
    pub fn modify_declarations(&mut self, mark: Mark, modifiers: Modifiers) {
        let mut pending = self.stack[mark.height..].to_vec();
        while let Some(index) = pending.pop() {
            let node = &mut self.nodes[index as usize];
            if matches!(node.kind, NodeKind::Declaration(_)) {
                node.modifiers |= modifiers;
            } else if matches!(node.kind, NodeKind::Let | NodeKind::Group)
                || node.modifiers.contains(Modifiers::IN_PATTERN)
            {
                let is_let = node.kind == NodeKind::Let;
                let children = &self.children[node.children.0 as usize..node.children.1 as usize];
                let is_target = |child: &&u32| !is_let || self.nodes[**child as usize].field != Field::Value;
                pending.extend(children.iter().filter(is_target));
            }
        }
    }

    #[inline]
    fn change_last(&mut self, change: impl FnOnce(&mut NodeData)) -> &mut Self {
        self.nodes.last_mut().map(change);
        self
    }
}
