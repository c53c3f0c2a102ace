//! Following imports.

use symtrail_ast::{Field, Modifiers, Node, NodeKind, special_names};
use symtrail_outline::Kind;
use symtrail_sema::{LookupGap, Referent};

use super::{Found, FoundExt, Want};
use crate::Checker;
use crate::types::{Form, Ty, TyExt};

/// No import has a longer path. A longer chain of members is an expression, and is not walked.
const MAX_PATH_PARTS: usize = 32;

/// The import, or the group of imports, whose own path `part` is a part of.
pub(super) fn import_around(part: Node) -> Option<Node> {
    let is_path = |it: &Node| matches!(it.kind(), NodeKind::Member | NodeKind::Path);
    let import = part.ancestors().take(MAX_PATH_PARTS).find(|it| !is_path(it))?;
    let is_import = import.kind() == NodeKind::Import || import.is(Kind::Alias);
    let first = is_import.then(|| part.descendants().next())??;
    matches!(first.kind(), NodeKind::ImportedName | NodeKind::ModulePath).then_some(import)
}

/// The path that the paths in `import` go on from.
fn prefix_of(import: Node) -> Option<Node> {
    let mut groups = std::iter::successors(import.parent_if(NodeKind::Import), |it| it.parent_if(NodeKind::Import));
    groups.find_map(Node::value)
}

impl<'a> Checker<'a> {
    /// What the first word of an import's own path means.
    pub(super) fn path_start(&self, word: Node<'a>, want: Want) -> Found<'a> {
        if let Some(prefix) = import_around(word).and_then(prefix_of) {
            let found = self.member(&self.type_of(prefix), word.text(), want);
            return if word.text() == "default" {
                found.or(|| self.whole(self.at_path(prefix, want), want))
            } else {
                found
            };
        }
        let module = self.dialect_of(word).import_root(self, word, want);
        if word.has(Modifiers::WHOLE_MODULE) { self.whole(module, want) } else { module }
    }

    /// What importing `module` as a whole gives.
    fn whole(&self, module: Found<'a>, want: Want) -> Found<'a> {
        let file = module.first().map(|it| it.decl).filter(|it| it.is_module());
        match file.and_then(|file| file.declared(special_names::WHOLE_MODULE).next_back()) {
            Some(export) if export.value().is_some_and(|it| it.kind() != NodeKind::Record) => {
                self.imported(export, want).guess_if(module.is_doubtful())
            }
            _ => module,
        }
    }

    fn at_path(&self, path: Node<'a>, want: Want) -> Found<'a> {
        let word = if path.kind() == NodeKind::ModulePath { Some(path) } else { path.name_node() };
        word.map(|word| self.step(|| self.find(word, want))).unwrap_or_default()
    }

    /// What the import or export `alias` stands for. If it leads nowhere at all, the result has a gap.
    pub fn imported(&self, alias: Node<'a>, want: Want) -> Found<'a> {
        let mut found = self.remember(&self.memo.imports, (alias.id(), want), || {
            let found = self.target(alias, want);
            let is_lost = found.is_empty() && (want == Want::Any || self.imported(alias, Want::Any).is_empty());
            let gap = (is_lost && found.gaps.is_empty())
                .then(|| self.gap_in_path(alias).unwrap_or(LookupGap::MissingImport(alias.name())));
            Found { gaps: gap.into_iter().chain(found.gaps.iter().copied()).collect(), ..found }
        });
        // An import names something that is there, where a wildcard only may have it.
        for referent in &mut found.referents {
            if let Referent::External { owner, .. } = referent {
                *owner = None;
            }
        }
        found
    }

    /// Why the start of the path of `alias` could not be followed, if that is known.
    fn gap_in_path(&self, alias: Node<'a>) -> Option<LookupGap<&'a str>> {
        let paths = std::iter::successors(Some(alias), |it| it.parent_if(NodeKind::Import)).filter_map(Node::value);
        let first = paths
            .last()?
            .descendants()
            .next()
            .filter(|it| matches!(it.kind(), NodeKind::ImportedName | NodeKind::ModulePath))?;
        self.meaning(first).gaps.first().copied()
    }

    fn target(&self, alias: Node<'a>, want: Want) -> Found<'a> {
        let is_named = |it: Node| {
            use NodeKind::{ImportedName, Member, ModulePath, Name, Path};
            matches!(it.kind(), ImportedName | ModulePath | Name | Member | Path)
        };
        match (alias.value(), prefix_of(alias)) {
            _ if alias.has(Modifiers::BINDS_ROOT) => alias.name_node().map(|it| self.meaning(it)).unwrap_or_default(),
            (Some(value), _) if value.declares().is_some() => Found::nodes([value]),
            (Some(value), _) if !is_named(value) => Found::nodes([alias]),
            (Some(value), _) if Want::of(value.name_node().unwrap_or(value), self) == Want::Module => {
                self.at_path(value, Want::Module)
            }
            (Some(value), _) => self.at_path(value, want),
            (None, Some(prefix)) if alias.has(Modifiers::DEFAULT) => {
                let module = self.at_path(prefix, Want::Module);
                match self.value_type(&module).form() {
                    Form::Module(file) => self.in_module(file, "default", want, false).or(|| self.whole(module, want)),
                    _ => module,
                }
            }
            (None, Some(prefix))
                if want == Want::Macro || want == Want::Call && self.conventions(alias).dots_mean_fields =>
            {
                self.at_path(prefix, want)
            }
            (None, prefix) => prefix.map(|prefix| self.at_path(prefix, Want::Module)).unwrap_or_default(),
        }
    }

    /// The module or class that the wildcard `import` takes its names from.
    pub fn imported_type(&self, import: Node<'a>) -> Ty<'a> {
        let path = import.child(Field::Value).or_else(|| prefix_of(import));
        path.map(|path| self.type_of(path)).unwrap_or_default()
    }
}
