//! Packages that span files, and are named in each.

use std::cmp::Reverse;

use symtrail_ast::{Modifiers, Node};
use symtrail_frontend::{FileId, Project, SessionMap, by_name};
use symtrail_lang::Language;
use symtrail_outline::{Key, Kind, name_parts};

use super::{Found, FoundExt, Want};
use crate::Checker;

#[derive(Default)]
struct KnownPackages(SessionMap<(Language, String), Box<bool>>);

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
        let mut symbols = self.outlined(files, name, |document, symbol| {
            symbol.qualifier.is_empty() && document.outline.scope_parts(symbol) == scope
        });
        self.keep_nearest_copies(home, &mut symbols);
        let mut declarations = self.parse_all(&symbols);
        declarations.retain(|&it| self.accepts(it, want));
        let arity = |it: &Node| it.type_parameters().count();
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

    /// Whether any file opens the package with the dotted name `package`. Thousands may, so the answer is kept.
    pub fn has_package(&self, home: FileId, package: &str) -> bool {
        let (known, key) = (&self.session.state::<KnownPackages>().0, (self.origin.language, package.to_owned()));
        *known.get(&key).unwrap_or_else(|| {
            let is_in =
                |project| self.files_under(project, &package_key(package)).iter().any(|&it| self.opens(it, package));
            known.insert(key, Box::new(self.projects(home).any(is_in)))
        })
    }

    /// The nearest file that opens the package with the dotted name `package`.
    pub fn file_opening(&self, home: FileId, package: &str) -> Option<FileId> {
        let mut each = self.projects(home).map(|project| {
            let mut files = self.files_under(project, &package_key(package));
            by_name::sort_nearest_first(self.session, &self.document(home).path, &mut files);
            files.into_iter().find(|&file| self.opens(file, package))
        });
        let rank = |&file: &FileId| Reverse(self.dialect.version_fit(self, home, file));
        each.next().flatten().or_else(|| each.flatten().min_by_key(rank))
    }

    fn opens(&self, file: FileId, package: &str) -> bool {
        let (parts, outline) = (Vec::from_iter(name_parts(package)), &self.document(file).outline);
        parts.split_last().is_some_and(|(name, scope)| {
            outline.named(name).any(|it| it.kind == Kind::Namespace && outline.scope_parts(&it) == scope)
        })
    }
}

fn package_key(package: &str) -> [Key; 1] {
    let mut parts = name_parts(package).rev();
    let name = parts.next().unwrap_or_default();
    [Key::namespace(parts.next().unwrap_or_default(), name)]
}
