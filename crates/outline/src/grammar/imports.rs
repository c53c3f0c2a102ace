//! The rules that make imports.
//!
//! | Kind | `path` | `alias` |
//! |---|---|---|
//! | `Name` | a module and a name in it | the name in this file |
//! | `Module` | a module | its name in this file, if one is written |
//! | `Everything` | a module or a type | |
//! | `File` | a module, so that a click can follow it | the name given to what it exports, if any |

use tree_sitter::Node;

use super::bodies::Use;
use super::rule::Part;
use super::table::Row;
use super::walk::{ScopeKind, Walk, span};
use crate::{Import, ImportKind, Span};

/// Each import copies its prefix, so a longer path would make the outline grow faster than the text.
const MAX_PATH: usize = 400;

impl<'w> Walk<'w, '_> {
    pub fn open_prefix(&mut self, row: &Row, node: Node<'w>) {
        if let Some(path) = self.first(row, Part::Name, node).and_then(|name| self.path_to(name)) {
            self.prefixes.push((self.ancestors.len(), path));
        }
    }

    pub fn import(&mut self, row: &Row, node: Node<'w>, kind: ImportKind) {
        let alias = self.first(row, Part::Alias, node).map(span);
        if row.part(Part::Name).is_empty() {
            let path = self.prefix().to_owned();
            return self.add_import(kind, &path, alias, alias.unwrap_or(span(node)));
        }
        for name in self.all(row, Part::Name, node) {
            if let Some(path) = self.path_to(name).filter(|_| !self.claimed.contains(&span(name).start)) {
                self.add_import(kind, &path, alias, span(name));
            }
        }
    }

    fn add_import(&mut self, kind: ImportKind, path: &str, alias: Option<Span>, span: Span) {
        if path.is_empty() || !self.claimed.insert(span.start) {
            return;
        }
        self.claimed.extend(alias.map(|alias| alias.start));
        if let Some(alias) = alias.filter(|_| self.wants_bodies && kind == ImportKind::Name) {
            self.bodies.uses.insert(alias.start, Use::Imported { path: path.to_owned() });
        }
        let last_part = path.rsplit(self.grammar.separator).next().filter(|_| kind == ImportKind::Name);
        let alias = alias.map(|alias| alias.of(self.text)).or(last_part).unwrap_or("");
        // An import in the value of a variable, as in `x = f(require("y"))`, is not private to that variable.
        let parent = self.scopes.iter().rfind(|scope| scope.kind != ScopeKind::Block);
        self.builder.import(Import { kind, path, alias, span, parent: parent.and_then(|scope| scope.holder) });
    }

    fn prefix(&self) -> &str {
        self.prefixes.last().map_or("", |(_, prefix)| prefix)
    }

    /// The whole path that ends with `node`. It also notes the path up to each word of the node.
    fn path_to(&mut self, node: Node) -> Option<String> {
        let whole = span(node).of(self.text);
        let written = whole.trim_matches(['"', '\'', '`']);
        let (prefix, separator) = (self.prefix(), self.grammar.separator);
        if prefix.len() + written.len() > MAX_PATH {
            return None;
        }
        // `use a::{self}` imports `a`, and Python's `from . import a` has its separator already.
        let start = match written {
            "self" if !prefix.is_empty() => return Some(prefix.to_owned()),
            _ if prefix.is_empty() || prefix.ends_with(separator) => prefix.to_owned(),
            _ => format!("{prefix}{separator}"),
        };
        if self.wants_bodies && written == whole {
            for word in written.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '$')) {
                let word = self.span_within(word, node);
                let path = format!("{start}{}", Span::new(span(node).start, word.end).of(self.text));
                self.bodies.uses.insert(word.start, Use::Imported { path });
            }
        }
        Some(start + written)
    }
}
