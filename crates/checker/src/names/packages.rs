//! Packages that span files, and are named in each.

use std::cmp::Reverse;

use foldhash::HashMap;
use symtrail_ast::{Modifiers, Node};
use symtrail_frontend::{FileId, Project, by_name};
use symtrail_outline::{Key, Kind, name_parts};

use super::{Found, FoundExt, Want};
use crate::Checker;

impl<'a> Checker<'a> {
    /// The project of `home`, and then the others that the caller may read. Those are opened only when reached.
    pub fn projects(&self, home: FileId) -> impl Iterator<Item = &'a dyn Project> + use<'a> {
        let (asking, own) = (self.session.project, self.session.home(home));
        let others = std::iter::once(asking).flat_map(|asking| std::iter::once(asking).chain(asking.others()));
        std::iter::once(own).chain(others.filter(move |&other| !std::ptr::addr_eq(other, own)))
    }

    /// What the files of `project` declare directly in the package with the dotted name `package`.
    ///
    /// A project may hold a copy of a package for each platform. Code uses the one nearest to `home`.
    pub fn in_package(
        &self,
        project: &dyn Project,
        home: FileId,
        package: &str,
        name: &'a str,
        want: Want,
    ) -> Found<'a> {
        let scope: Vec<&str> = name_parts(package).collect();
        let files = self.files_under(project, &[Key::member(scope.last().unwrap_or(&""), name)]);
        let mut declarations = self.declarations(files, name, |document, symbol| {
            symbol.qualifier.is_empty() && document.outline.scope_parts(symbol) == scope
        });
        declarations.retain(|&it| self.accepts(it, want));
        let origin = &self.document(home).path;
        let closeness = |it: &Node| {
            let path = &self.document_of(*it).path;
            (by_name::shared_folders(origin, path), Reverse(path.iter().filter(|&&byte| byte == b'/').count()))
        };
        // In C#, classes with different numbers of type parameters are no copies of each other.
        let arity = |it: &Node| it.type_parameters().count();
        let mut nearest = HashMap::default();
        if declarations.iter().all(|it| it.is_class()) {
            declarations.sort_by_cached_key(|it| (arity(it), Reverse(closeness(it))));
            declarations.retain(|it| *nearest.entry(arity(it)).or_insert_with(|| closeness(it)) == closeness(it));
        }
        let is_copy = |it: &Node| {
            let first = &declarations[0];
            it.is_class() && !it.has(Modifiers::PARTIAL) && it.file.id != first.file.id && arity(it) == arity(first)
        };
        Found { is_ambiguous: declarations.iter().any(is_copy), ..Found::nodes(declarations) }
    }

    /// The same in the first project that has the name, starting with that of `home`.
    pub fn in_any_package(&self, home: FileId, package: &str, name: &'a str, want: Want) -> Found<'a> {
        let mut each = self.projects(home).map(|project| self.in_package(project, home, package, name, want));
        each.next().unwrap_or_default().or(|| self.of_best_version(home, each))
    }

    /// Of what several projects provide, that of the version which `from` asks for, or else of a working tree.
    pub fn of_best_version(&self, from: FileId, provided: impl Iterator<Item = Found<'a>>) -> Found<'a> {
        let rank = |found: &Found<'a>| {
            let provider = self.document_of(found.first()?.decl).file;
            Some((self.dialect.version_fit(self, from, provider), self.session.home(provider).revision().is_none()))
        };
        let ranked: Vec<_> = provided.filter_map(|found| Some((rank(&found)?, found))).collect();
        let (best, mut chosen) = (ranked.iter().map(|it| it.0).max(), Found::default());
        for (_, found) in ranked.into_iter().filter(|it| Some(it.0) == best) {
            chosen.is_ambiguous |= !chosen.is_empty();
            chosen.add(found);
        }
        chosen
    }

    /// The nearest file that opens the package with the dotted name `package`.
    pub fn file_opening(&self, home: FileId, package: &str) -> Option<FileId> {
        let parts: Vec<&str> = name_parts(package).collect();
        let (name, scope) = parts.split_last()?;
        let mut each = self.projects(home).map(|project| {
            let mut files = self.files_under(project, &[Key::namespace(scope.last().unwrap_or(&""), name)]);
            by_name::sort_nearest_first(self.session, &self.document(home).path, &mut files);
            files.into_iter().find(|&file| {
                let outline = &self.document(file).outline;
                outline.named(name).any(|it| it.kind == Kind::Namespace && outline.scope_parts(&it) == scope)
            })
        });
        let rank = |&file: &FileId| Reverse(self.dialect.version_fit(self, home, file));
        each.next().flatten().or_else(|| each.flatten().min_by_key(rank))
    }
}
