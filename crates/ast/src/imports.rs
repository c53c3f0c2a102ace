//! The imports of a tree, as an outline records them.
//!
//! | Kind | `path` | `alias` |
//! |---|---|---|
//! | `Name` | a module and a name in it | the name in this file |
//! | `Module` | a module | its name in this file, if one is written |
//! | `Everything` | a module or a type | |
//! | `File` | a module, so that a click can follow it | the name given to what it exports, if any |

use symtrail_outline::{ImportKind, Kind, Span};

use crate::{Field, Modifiers, Node, NodeKind};

/// Each import copies its prefix, so a longer path would make the outline grow faster than the text.
const MAX_PATH: usize = 400;

pub(crate) struct WrittenImport<'a> {
    pub kind: ImportKind,
    pub path: String,
    pub alias: &'a str,
    pub span: Span,
}

/// The import that `node` makes, if any. `separator` joins the parts of a path.
pub(crate) fn import_of<'a>(node: Node<'a>, separator: &str) -> Option<WrittenImport<'a>> {
    let import = |kind, path: String, alias, at: Node| {
        (!path.is_empty()).then(|| WrittenImport { kind, path, alias, span: at.span() })
    };
    let names_file = |path: &Node| path.descendants().next().is_some_and(|it| it.kind() == NodeKind::ModulePath);
    match node.kind() {
        NodeKind::Import => {
            let prefix = node.value().filter(names_file)?;
            import(ImportKind::File, path_of(node, separator)?, "", prefix)
        }
        NodeKind::ModulePath => {
            let is_alone = !node.parent()?.is(Kind::Alias) && !node.ancestors().take(64).any(is_import);
            is_alone.then(|| import(ImportKind::File, node.unquoted().to_owned(), "", node))?
        }
        NodeKind::Declaration(Kind::Alias) => {
            let (value, name) = (node.value(), node.child(Field::Name));
            let is_path = |value: Node| {
                let first = value.descendants().next().map(Node::kind);
                matches!(first, Some(NodeKind::ImportedName | NodeKind::ModulePath))
            };
            if value.is_some_and(|value| !is_path(value)) {
                return None;
            }
            let (path, alias) = (path_of(node, separator)?, name.map_or("", Node::text));
            let at = value.or(name).unwrap_or(node);
            let is_whole = value.is_none_or(|value| value.kind() == NodeKind::ModulePath);
            match () {
                _ if node.has(Modifiers::WILDCARD) => import(ImportKind::Everything, path, "", at),
                _ if node.has(Modifiers::DEFAULT) || at.has(Modifiers::WHOLE_MODULE) => {
                    import(ImportKind::File, path, alias, at)
                }
                _ if node.has(Modifiers::BINDS_ROOT) => import(ImportKind::Module, path, "", at),
                _ if is_whole && (value.is_some() || node.parent()?.value().as_ref().is_some_and(names_file)) => {
                    import(ImportKind::Module, path, alias, at)
                }
                _ => import(ImportKind::Name, path, node.name(), at),
            }
        }
        _ => None,
    }
}

fn is_import(node: Node) -> bool {
    node.kind() == NodeKind::Import || (node.is(Kind::Alias) && !node.has(Modifiers::REEXPORT))
}

/// The whole path of an import, with the prefixes around it.
fn path_of(import: Node, separator: &str) -> Option<String> {
    let groups = std::iter::successors(Some(import), |inner| inner.parent_if(NodeKind::Import));
    let mut path = String::new();
    for part in groups.filter_map(Node::value).collect::<Vec<_>>().into_iter().rev() {
        if path.len() + part.text().len() > MAX_PATH {
            return None;
        }
        // Python's `from . import a` has its separator already.
        if !path.is_empty() && !path.ends_with(separator) {
            path.push_str(separator);
        }
        path.push_str(part.unquoted());
    }
    Some(path)
}
