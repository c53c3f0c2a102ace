//! Python: a module is a file, found from the importer's package or from any folder that is not a package.

use symtrail_frontend::{FileId, Site, by_name};
use symtrail_lang::paths::folder;
use symtrail_outline::name_parts;

use crate::files::join;
use crate::grammar::{Engine, Entity, Found, Lookups, Place, Sought, Usage, module_parts};

const ENDINGS: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

pub(super) struct PythonLookups;

impl Lookups for PythonLookups {
    fn import_path(&self, rules: &Engine, place: Place, path: &str) -> Found {
        rules.python_path(place.file, path)
    }

    fn in_file(&self, rules: &Engine, file: FileId, sought: Sought) -> Found {
        rules.in_module(file, None, sought).or(|| rules.python_submodule(file, sought.name))
    }

    /// A package without an `__init__.py` holds nothing but modules.
    fn in_package(&self, _rules: &Engine, _package: &str, _sought: Sought) -> Found {
        Found::default()
    }

    fn subpackage(&self, rules: &Engine, path: String) -> Found {
        rules.python_path(rules.origin.file, &path)
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |stem| stem == "__init__").ends_with(written)
    }
}

impl Engine<'_> {
    /// A module, or a name in one: `a.b.c`, `..a`.
    fn python_path(&self, from: FileId, path: &str) -> Found {
        let relative = path.trim_start_matches('.');
        let dots = &path[..path.len() - relative.len()];
        let (outer, name) = relative.rsplit_once('.').unwrap_or(("", relative));
        let outer = format!("{dots}{outer}");
        // A package may have a function that is named after one of its modules, and then hides it.
        let in_outer =
            || self.python_module(from, &outer).then(|module| self.member(module, Sought::new(name, Usage::Any)));
        let is_module_of_import =
            self.document(from).outline.imports().any(|it| it.path == path && it.alias.is_empty());
        let found = if is_module_of_import {
            self.python_module(from, path)
        } else {
            in_outer().or(|| self.python_module(from, path))
        };
        found.or(|| match self.python_module(from, &outer) {
            outer if !dots.is_empty() || !outer.is_empty() => Found::default(),
            // The rest may be generated, or be installed from another part of the project.
            _ if relative.split_once('.').is_some_and(|(root, _)| self.python_module(from, root).is_settled()) => {
                Found::default()
            }
            // A folder with no `__init__.py` is a package too, if something is imported from it.
            _ if self.imports_from(from, path) => Entity::Package(path.to_owned()).into(),
            _ => Entity::Outside.into(),
        })
    }

    fn imports_from(&self, file: FileId, package: &str) -> bool {
        let paths = self.document(file).outline.imports().map(|import| import.path);
        let mut inner = paths.filter(|path| path.strip_prefix(package).is_some_and(|rest| rest.starts_with('.')));
        inner.any(|path| !self.python_module(file, path).is_empty())
    }

    fn python_module(&self, from: FileId, path: &str) -> Found {
        let origin = &self.document(from).path;
        let parts: Vec<&str> = name_parts(path).collect();
        let levels = path.len() - path.trim_start_matches('.').len();
        if levels > 0 {
            let relative = format!("{}{}", "../".repeat(levels - 1), parts.join("/"));
            return Found::one_of(
                join(folder(origin), &relative).and_then(|stem| self.module_at(&stem)).map(Site::file),
            );
        }
        if parts.is_empty() {
            return Found::default();
        }
        let project = self.session.project;
        let mut candidates = Vec::new();
        for suffix in ENDINGS.map(|ending| parts.join("/") + ending) {
            for file in project.files_ending_with(suffix.as_bytes()) {
                let path = project.path(file);
                let root = &path[..path.len() - suffix.len()];
                if project.file_at(&[root, b"__init__.py"].concat()).is_none() {
                    candidates.push((origin.starts_with(root), by_name::shared_folders(origin, &path), file));
                }
            }
        }
        candidates.sort_by_key(|&(is_above, shared, _)| (!is_above, std::cmp::Reverse(shared)));
        match candidates[..] {
            // A lone script somewhere else may just share its name with a library.
            [(is_above, _, file), ref others @ ..] => {
                let is_package = parts.len() > 1 || project.path(file).ends_with(b"__init__.py");
                Found::from(Site::file(file)).sure_if(is_above || (is_package && others.is_empty()))
            }
            [] => self.in_root_package(&parts),
        }
    }

    /// When the project is itself a package, its name is in no path.
    fn in_root_package(&self, parts: &[&str]) -> Found {
        let is_package = self.session.project.file_at(b"__init__.py").is_some();
        let file = self.module_at(parts[1..].join("/").as_bytes()).filter(|_| is_package);
        Found::one_of(file.map(Site::file)).sure_if(parts.len() > 2)
    }

    fn python_submodule(&self, package: FileId, name: &str) -> Found {
        let path = &self.document(package).path;
        let stem = join(folder(path), name).filter(|_| path.ends_with(b"__init__.py"));
        Found::one_of(stem.and_then(|stem| self.module_at(&stem)).map(Site::file))
    }

    fn module_at(&self, stem: &[u8]) -> Option<FileId> {
        let ending = |ending: &'static str| if stem.is_empty() { ending.trim_start_matches('/') } else { ending };
        ENDINGS.iter().find_map(|&end| self.session.project.file_at(&[stem, ending(end).as_bytes()].concat()))
    }
}
