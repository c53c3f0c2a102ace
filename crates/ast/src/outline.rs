//! The outline of a tree.

use std::cmp::Reverse;

use foldhash::HashSet;
use symtrail_outline::{Builder, Import, Kind, Role, Span, Symbol, SymbolId};

use crate::imports::import_of;
use crate::{Field, Modifiers, Node, NodeKind, SyntaxFile};

/// Bases and qualifiers are copied into the outline. Longer ones are expressions, which may nest.
const MAX_COPIED: usize = 400;

/// Writes what `file` defines, declares and imports. `separator` joins the parts of an import's path.
pub fn write_outline(file: &SyntaxFile, separator: &str, builder: &mut Builder) {
    if file.tree.is_partial() {
        builder.mark_partial();
    }
    let mut nodes: Vec<(Node, Option<Kind>)> = Vec::new();
    for node in file.nodes() {
        match node.kind() {
            NodeKind::Import | NodeKind::ModulePath | NodeKind::Declaration(Kind::Alias) => nodes.push((node, None)),
            _ => nodes.extend(node.symbol_kind().map(|kind| (node, Some(kind)))),
        }
    }
    nodes.sort_by_key(|(node, _)| (node.span().start, Reverse(node.index)));

    let mut holders: Vec<(Node, SymbolId)> = Vec::new();
    let mut assigned = HashSet::default();
    for (node, kind) in nodes {
        while holders.pop_if(|(holder, _)| holder.index < node.index).is_some() {}
        let Some(kind) = kind else {
            // An import in the value of a variable, as in `x = f(require("y"))`, is not private to that variable.
            let parent = holders.iter().rfind(|(holder, _)| !holder.is_variable()).map(|&(_, id)| id);
            if let Some(it) = import_of(node, separator) {
                builder.import(Import { kind: it.kind, path: &it.path, alias: it.alias, span: it.span, parent });
            }
            continue;
        };
        let moved_to = node.owner_as_property().or_else(|| {
            node.owner().filter(|_| node.has(Modifiers::REBINDS | Modifiers::GLOBAL) && node.is_variable())
        });
        let parent = holders.iter().rfind(|(holder, _)| moved_to.is_none_or(|owner| holder.index >= owner.index));
        let parent = parent.map(|&(_, id)| id);
        let is_new = !node.is_variable() || assigned.insert((parent, node.name()));
        if is_new || !node.has(Modifiers::REBINDS) {
            holders.push((node, add_symbol(node, kind, parent, builder)));
        }
    }
}

impl Node<'_> {
    /// The kind of symbol that it is in the outline, if it belongs there.
    pub fn symbol_kind(self) -> Option<Kind> {
        let holds_function = || self.value().is_some_and(Node::is_lambda);
        let kind = match self.kind() {
            NodeKind::Entry if self.has(Modifiers::PROPERTY) && holds_function() => Kind::Method,
            NodeKind::Declaration(Kind::Alias) => return None,
            // A function expression that is given to a variable goes by the variable's name.
            NodeKind::Declaration(Kind::Function) if self.has(Modifiers::LOCAL) => {
                self.parent().filter(|parent| !parent.is_variable() && parent.kind() != NodeKind::Entry)?;
                Kind::Function
            }
            NodeKind::Declaration(_) if self.has(Modifiers::LOCAL | Modifiers::GENERIC | Modifiers::OUTER) => {
                return None;
            }
            NodeKind::Declaration(Kind::Parameter) => self.has(Modifiers::PROPERTY).then_some(Kind::Field)?,
            NodeKind::Declaration(kind @ (Kind::Variable | Kind::Field)) => {
                let owner = self.owner()?;
                match (kind == Kind::Field || owner.is_class(), holds_function()) {
                    (true, true) => Kind::Method,
                    (true, false) => Kind::Field,
                    _ if !owner.is_module() => return None,
                    (false, true) => Kind::Function,
                    (false, false) => Kind::Variable,
                }
            }
            NodeKind::Declaration(Kind::Function) => {
                let is_member =
                    |owner: Node| owner.is_class() || owner.is(Kind::Extension) || owner.is(Kind::Enumerator);
                if self.child(Field::Receiver).is_some() || is_member(self.owner()?) {
                    Kind::Method
                } else {
                    Kind::Function
                }
            }
            NodeKind::Declaration(Kind::Interface) if self.has(Modifiers::WHOLE_MODULE) => Kind::Module,
            NodeKind::Declaration(kind) => kind,
            _ => return None,
        };
        let is_listed = !matches!(self.name(), "" | "_") || matches!(kind, Kind::Class | Kind::Extension);
        is_listed.then_some(kind)
    }
}

fn add_symbol(node: Node, kind: Kind, parent: Option<SymbolId>, builder: &mut Builder) -> SymbolId {
    let body = node.child(Field::Body);
    let unnamed = || {
        let start = body.or(node.child(Field::Type)).unwrap_or(node).span().start;
        Span::new(start, start)
    };
    let mut name = node.name_node().map_or_else(unnamed, Node::span);
    let text = node.file.text();
    let receiver = node.child(Field::Receiver).filter(|_| !node.has(Modifiers::REBINDS));
    let mut qualifier = receiver.map_or("", |receiver| match receiver.kind() {
        NodeKind::Member | NodeKind::Path if !receiver.has(Modifiers::IN_TYPE) => receiver.text(),
        _ => receiver.declared_type().unwrap_or(receiver).name(),
    });
    if let (Kind::Namespace, Some((outer, _))) = (kind, name.of(text).rsplit_once(['.', '\\'])) {
        (qualifier, name.start) = (outer, name.start + outer.len() as u32 + 1);
    }

    let mut bases: Vec<String> = (node.bases().filter(|base| base.text().len() <= MAX_COPIED))
        .filter(|_| !kind.is_callable() && kind != Kind::Type)
        .map(|base| base.text().replace('\n', " "))
        .collect();
    if kind == Kind::Enumerator && body.is_some_and(|it| it.children().any(Node::is_function)) {
        bases.extend(node.owner().map(|it| it.name().to_owned()));
    }
    // An anonymous class needs some name to be listed among the descendants of its base.
    let made_up = node.bases().next().filter(|_| name.is_empty() && kind == Kind::Class);
    let extended = node
        .child(Field::Type)
        .filter(|it| kind == Kind::Extension && name.is_empty() && it.text().len() <= MAX_COPIED);
    let made_up =
        made_up.map(|base| format!("anonymous {}", base.name())).or(extended.map(|it| it.text().replace('\n', " ")));

    let function = node.value().filter(|value| value.is_lambda());
    let declared_type = function.map_or_else(|| node.declared_type(), |function| function.child(Field::Type));
    let declared_type = declared_type.map(first_result).map(Node::span).unwrap_or_default();
    let mut extent = node.span();
    if !declared_type.is_empty() {
        extent = Span::new(extent.start.min(declared_type.start), extent.end.max(declared_type.end));
    }
    let body = function.map_or(body, |function| function.child(Field::Body)).or(node.value());
    let body = body.or(node.child(Field::Type).filter(|_| kind == Kind::Type && !node.has(Modifiers::DISTINCT)));
    builder.add(Symbol {
        role: if node.has(Modifiers::DECLARED) { Role::Declaration } else { Role::Definition },
        parent,
        qualifier: if qualifier.len() <= MAX_COPIED { qualifier } else { "" },
        extent,
        signature: signature(text, extent, name, body, node.is_function()),
        declared_type,
        base_list: &bases.join("\n"),
        ..Symbol::new(made_up.as_deref().unwrap_or(name.of(text)), kind, name.start)
    })
}

/// Of several results that are declared like parameters, the first is the one that a chain of calls can use.
fn first_result(written: Node) -> Node {
    written
        .parameters()
        .next()
        .filter(|_| written.kind() == NodeKind::Tuple)
        .and_then(Node::declared_type)
        .unwrap_or(written)
}

/// From the start of a declaration to its body. Without one, it is all of a function, or else up to the end of the
/// name's line.
fn signature(text: &str, extent: Span, name: Span, body: Option<Node>, is_function: bool) -> Span {
    let end = body.map_or_else(
        || {
            let rest = Span::new(name.end, extent.end).of(text).bytes().take(MAX_COPIED);
            name.end as usize + rest.take_while(|&byte| is_function || byte != b'\n').count()
        },
        |body| body.span().start as usize,
    );
    let head = Span::new(extent.start, text.floor_char_boundary(end) as u32).of(text);
    let length = head.trim_end_matches([' ', '\t', '\n', '=', ':', ';', '{']).len() as u32;
    Span::new(extent.start, (extent.start + length).max(name.end))
}
