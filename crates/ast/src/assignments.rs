//! Languages in which `x = 1` declares `x` only if no variable of that name is in sight.

use std::sync::{Arc, OnceLock};

use symtrail_outline::Kind;

use crate::{Field, Modifiers, Node, NodeKind, SyntaxFile, Tree};

/// How many namesakes are looked at in each scope, which keeps the work linear.
const MAX_NAMESAKES: usize = 8;

impl Tree {
    /// Turns each variable that [`Modifiers::REBINDS`] into an assignment, if an outer scope has declared its name.
    ///
    /// No variable is seen from outside a scope that `is_closed`.
    pub fn with_assignments(self, is_closed: fn(Node) -> bool) -> Tree {
        let file = SyntaxFile { id: 0, language: symtrail_lang::Language::Plain, tree: Arc::new(self) };
        let assignments = file.nodes().filter(|&node| assigns_outer_variable(node, is_closed));
        let changes: Vec<_> =
            assignments.filter_map(|node| Some((node.index, node.child(Field::Name)?.index))).collect();
        let mut tree = Arc::into_inner(file.tree).expect("the file held the only handle");
        for (assignment, name) in changes {
            tree.nodes[assignment as usize].kind = NodeKind::Assign;
            let name = &mut tree.nodes[name as usize];
            (name.kind, name.field) = (NodeKind::Name, Field::Pattern);
            tree.bindings = OnceLock::new();
        }
        tree
    }
}

fn assigns_outer_variable(node: Node, is_closed: fn(Node) -> bool) -> bool {
    if !node.is(Kind::Variable) || !node.has(Modifiers::REBINDS) {
        return false;
    }
    let is_earlier_local = |other: Node| {
        matches!(other.declares(), Some(Kind::Variable | Kind::Parameter | Kind::Function | Kind::Alias))
            && !other.has(Modifiers::GLOBAL)
            && other.span().start < node.span().start
    };
    // In its own scope it is one more value of the same variable.
    let own = node.owner().filter(|_| !node.has(Modifiers::GLOBAL));
    for scope in node.scopes() {
        if Some(scope) != own && scope.visible(node.name(), node.span().start).take(MAX_NAMESAKES).any(is_earlier_local)
        {
            return true;
        }
        if is_closed(scope) {
            break;
        }
    }
    false
}
