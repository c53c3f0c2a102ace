//! The one pass over a tree, and the scopes that are open during it.

use std::collections::{HashMap, HashSet};

use tree_sitter::{Node, Tree};

use super::bodies::Bodies;
use super::parse::parse;
use super::rule::{Action, Part};
use super::table::{Grammar, Row, Table};
use crate::{Builder, Span, SymbolId};

/// Deeper nodes are passed over, which bounds every search through the open scopes.
const MAX_DEPTH: usize = 1_000;

pub(super) struct Walk<'w, 'a> {
    pub grammar: &'static Grammar,
    pub table: &'static Table,
    pub text: &'a str,
    pub builder: &'w mut Builder<'a>,
    pub bodies: Bodies,
    /// False when only the outline is wanted.
    pub wants_bodies: bool,
    /// From the root to the parent of the current node.
    pub ancestors: Vec<Node<'w>>,
    /// Outermost first. The file's own is never closed.
    pub scopes: Vec<WalkScope<'a>>,
    /// The import prefixes in force, each with the depth of its node.
    pub prefixes: Vec<(usize, String)>,
    /// The offsets of the names that a rule has declared or imported.
    pub claimed: HashSet<u32>,
    /// Each callee, and the number of its arguments.
    pub calls: Vec<(Span, Option<usize>)>,
}

pub(super) struct WalkScope<'a> {
    pub kind: ScopeKind,
    pub span: Span,
    /// The parent of the symbols in it.
    pub holder: Option<SymbolId>,
    /// The depth of the node that it ends with.
    pub depth: usize,
    /// The offset of each variable that has been declared in it.
    pub variables: HashMap<&'a str, u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Module,
    /// A namespace that lasts until the next one.
    Package,
    Type,
    Function,
    Block,
}

impl ScopeKind {
    pub fn is_local(self) -> bool {
        matches!(self, ScopeKind::Function | ScopeKind::Block)
    }
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn run(grammar: &'static Grammar, text: &'a str, builder: &mut Builder<'a>, wants_bodies: bool) -> Bodies {
        let table = grammar.table();
        let prepared = grammar.prepare.map(|prepare| prepare(text));
        let bytes = prepared.as_deref().unwrap_or(text.as_bytes());
        let Some((tree, is_whole)) = parse(&table.language, grammar.links, bytes) else {
            builder.mark_partial();
            return Bodies::default();
        };
        if !is_whole || tree.root_node().has_error() {
            builder.mark_partial();
        }
        let mut walk = Walk {
            grammar,
            table,
            text,
            builder,
            bodies: Bodies::default(),
            wants_bodies,
            ancestors: Vec::new(),
            scopes: Vec::new(),
            prefixes: Vec::new(),
            claimed: HashSet::new(),
            calls: Vec::new(),
        };
        walk.open(ScopeKind::Module, Span::from(0..text.len()), None);
        walk.visit_all(&tree);
        walk.name_callees();
        walk.bodies.order_bindings();
        walk.bodies
    }

    fn visit_all(&mut self, tree: &'w Tree) {
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            self.enter(node);
            if self.ancestors.len() == MAX_DEPTH {
                self.builder.mark_partial();
            } else if cursor.goto_first_child() {
                self.ancestors.push(node);
                continue;
            }
            self.leave();
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                self.ancestors.pop();
                self.leave();
            }
        }
    }

    fn enter(&mut self, node: Node<'w>) {
        for row in self.table.rows(node) {
            if !(self.wants_bodies || shapes_outline(row.action)) || !self.applies(row, node) {
                continue;
            }
            match row.action {
                Action::Define(kind) | Action::Declare(kind) => self.define(row, node, kind),
                Action::Package => self.open_package(row, node),
                Action::Variable | Action::Local(_) | Action::Field | Action::ParameterField | Action::Global => {
                    self.declare_variables(row, node);
                }
                Action::Outer => self.declare_outer(row, node),
                Action::Pattern => {}
                Action::Block => {
                    let end = self.first(row, Part::Body, node).unwrap_or(node).end_byte();
                    self.open(ScopeKind::Block, Span::from(node.start_byte()..end), self.scope().holder);
                }
                Action::Lambda => self.open(ScopeKind::Function, span(node), self.scope().holder),
                Action::Import(kind) => self.import(row, node, kind),
                Action::ImportPrefix => self.open_prefix(row, node),
                _ => self.note_expression(row, node),
            }
        }
    }

    fn leave(&mut self) {
        let depth = self.ancestors.len();
        while self.scopes.len() > 1 && self.scope().depth >= depth {
            self.scopes.pop();
        }
        while self.prefixes.pop_if(|(opened_at, _)| *opened_at >= depth).is_some() {}
    }

    fn applies(&self, row: &Row, node: Node<'w>) -> bool {
        (row.part(Part::When).is_empty() || self.first(row, Part::When, node).is_some())
            && self.first(row, Part::Unless, node).is_none()
    }

    /// Opens a scope that ends with the current node.
    pub fn open(&mut self, kind: ScopeKind, span: Span, holder: Option<SymbolId>) {
        self.scopes.push(WalkScope { kind, span, holder, depth: self.ancestors.len(), variables: HashMap::new() });
    }

    pub fn scope(&self) -> &WalkScope<'a> {
        &self.scopes[self.scopes.len() - 1]
    }

    pub fn all(&self, row: &Row, part: Part, node: Node<'w>) -> Vec<Node<'w>> {
        row.part(part).all(node, &self.ancestors, self.text)
    }

    pub fn first(&self, row: &Row, part: Part, node: Node<'w>) -> Option<Node<'w>> {
        row.part(part).first(node, &self.ancestors, self.text)
    }

    /// Where a part is, or an empty span.
    pub fn span_of(&self, row: &Row, part: Part, node: Node<'w>) -> Span {
        self.first(row, part, node).map(span).unwrap_or_default()
    }

    /// Where a node's name is, less its sigils.
    pub fn name_span(&self, node: Node) -> Span {
        self.span_within(span(node).of(self.text).trim_matches(self.grammar.sigils), node)
    }

    /// Where `part`, a slice of the text of `node`, is.
    pub fn span_within(&self, part: &str, node: Node) -> Span {
        if part.is_empty() {
            return Span::from(node.start_byte()..node.start_byte());
        }
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::from(start..start + part.len())
    }
}

pub(super) fn span(node: Node) -> Span {
    Span::from(node.byte_range())
}

fn shapes_outline(action: Action) -> bool {
    use Action::*;
    !matches!(action, Export | Access | Key | Shorthand | TypeName | Call | Cast | Same | Element)
}
