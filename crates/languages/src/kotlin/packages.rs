//! What packages have, and which of their functions and extensions a file sees.

use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, Project, by_name};
use symtrail_outline::{Key, name_parts};
use symtrail_sema::Referent;

/// What the package `path` has under `name`: a declaration, a package, or else something of a library's.
pub(super) fn member<'a>(c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
    let mut found = or_class(want, |want| c.in_any_package(home, path, name, want));
    if want != Want::Module && want != Want::Type {
        let scope: Vec<&str> = name_parts(path).collect();
        let mut each = c.projects(home).map(|project| declared_in(c, project, home, name, |it| it == scope));
        let extensions = each.find(|it| !it.is_empty()).unwrap_or_default().into_iter();
        found.add(Found::nodes(extensions.filter(|&it| it.child(Field::Receiver).is_some() && c.accepts(it, want))));
    }
    let inner = format!("{path}.{name}");
    let inner = inner.trim_start_matches('.');
    let is_package =
        || name.starts_with(char::is_lowercase) && (matches!(want, Want::Module | Want::Type) || want == Want::Value);
    without_private(found)
        .or(|| if is_package() { Found::of_type(Ty::package(home, inner)) } else { c.in_library(name, want) })
}

/// What `find` gives for `want`. A call may also be of a Java class, which Java itself would not call.
pub(super) fn or_class<'a>(want: Want, find: impl Fn(Want) -> Found<'a>) -> Found<'a> {
    find(want).or(|| if want == Want::Call { find(Want::Type) } else { Found::default() })
}

/// A private declaration belongs to its file.
pub(super) fn without_private(mut found: Found) -> Found {
    found.referents.retain(|it| !matches!(it, Referent::Declared(bound) if bound.decl.has(Modifiers::PRIVATE)));
    found
}

/// The functions and properties called `name` that the file of `at` sees at its top level, extensions included.
///
/// Its own come first, then those that it imports by name, those of packages, and those of the library.
pub(super) fn visible<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
    let Some((module, home)) = at.scopes().find(|it| it.is_module()).zip(c.file_of(at)) else { return Vec::new() };
    let found = c.once(module, name, || {
        let mut all: Vec<Node> = Vec::new();
        for own in module.declared(name) {
            let found = if own.is(Kind::Alias) { c.imported(own, Want::Any) } else { Found::nodes([own]) };
            all.extend(found.instances().map(|it| it.decl).filter(|&it| !c.is_library(it)));
        }
        let wildcards = module.declared(special_names::WILDCARD).filter_map(Node::value).map(Node::text);
        let packages: Vec<Vec<&str>> = wildcards.chain([module.name()]).map(|it| name_parts(it).collect()).collect();
        let others = declared_in(c, c.home(at), home, name, |scope| packages.iter().any(|it| it == scope));
        all.extend(others.into_iter().filter(|it| it.file.id != at.file.id && !it.has(Modifiers::PRIVATE)));
        all.extend(c.library(at).declared(name));
        Found::nodes(all.into_iter().filter(|it| it.is_function() || it.is_variable()))
    });
    found.instances().map(|it| it.decl).collect()
}

/// The top-level functions and properties called `name`, in the packages that `is_wanted`, nearest to `home` first.
fn declared_in<'a>(
    c: &Checker<'a>,
    project: &dyn Project,
    home: FileId,
    name: &str,
    is_wanted: impl Fn(&[&str]) -> bool,
) -> Vec<Node<'a>> {
    // An extension is listed under its receiver, so no key has its package.
    let mut files = c.files_under(project, &Key::named(name));
    by_name::sort_nearest_first(c.session, &c.document(home).path, &mut files);
    c.declarations(files, name, |document, symbol| {
        let parent = symbol.parent.and_then(|it| document.outline.symbol(it));
        let scope = document.outline.scope_parts(symbol);
        let package = &scope[..scope.len() - name_parts(symbol.qualifier).count()];
        !symbol.kind.is_type() && parent.is_none_or(|it| it.kind == Kind::Namespace) && is_wanted(package)
    })
}
