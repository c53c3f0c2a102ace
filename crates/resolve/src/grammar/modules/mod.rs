//! Modules and imports: what a file brings in, and what others see of it.
//!
//! This file has the order in which a module is searched. Its siblings turn an import's path into files.

mod files;
mod go;
mod packages;
mod python;
mod rust;

use symtrail_outline::{Import, ImportKind, Kind, Symbol, SymbolId, name_parts};

use super::found::Usage;
use super::{Engine, Entity, Found, Place, Sought};
use crate::rules::{Certainty, Site, What};
use crate::{FileId, by_name};
pub(crate) use files::Includes;
pub(super) use files::folder;

/// How a language divides its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Modules {
    /// Each file says which package it is in: Java and Kotlin.
    Packages,
    /// The same, and a namespace sees those round it: C#.
    Namespaces,
    Php,
    Ruby,
    Go,
    Rust,
    Python,
    JavaScript,
    Lua,
    Shell,
}

impl Modules {
    /// Whether each word of an import's path is a name of its own, which a click should follow.
    pub fn names_each_part(self) -> bool {
        self == Modules::Rust
    }

    /// Whether a symbol's scope alone says where it belongs, whatever file it is in.
    fn is_by_scope(self) -> bool {
        matches!(self, Modules::Packages | Modules::Namespaces | Modules::Php | Modules::Ruby)
    }
}

impl<'a> Engine<'a> {
    /// What code directly in a file, or in one of its namespaces, has under a name.
    pub(in crate::grammar) fn in_module(&self, file: FileId, module: Option<&Symbol<'a>>, sought: Sought) -> Found {
        let (document, parent) = (self.document(file), module.map(|module| module.id));
        let is_own = |symbol: &Symbol| {
            symbol.parent == parent
                && symbol.qualifier.is_empty()
                && by_name::stands_alone(symbol)
                && self.is_plain(symbol, sought)
        };
        let own: Vec<Site> = document.outline.named(sought.name).filter(is_own).map(|it| document.site(&it)).collect();
        let own = self.choose(own, sought);
        let is_suitable = |site| self.fits(site, sought);
        let imported = || self.imported_by_name(file, parent, sought);
        // In Rust a module and a function may share a name, and one of them may be imported.
        let in_file = if own.sites().any(is_suitable) { own } else { imported().or(|| own) };
        in_file
            .or(|| module.map(|module| self.beside(file, module, sought)).unwrap_or_default())
            .or(|| self.imported_wholesale(file, parent, sought))
    }

    /// Whether a symbol at the top of a module goes by its bare name.
    fn is_plain(&self, symbol: &Symbol, sought: Sought) -> bool {
        match symbol.kind {
            Kind::Method | Kind::Field => false,
            Kind::Namespace => self.dialect.modules == Modules::JavaScript,
            Kind::Variable if self.dialect.marks_variables => sought.sigil.is_some(),
            _ => sought.sigil.is_none(),
        }
    }

    /// The other files of a package.
    fn beside(&self, file: FileId, module: &Symbol<'a>, sought: Sought) -> Found {
        let document = self.document(file);
        let mut scope = document.outline.scope_parts(module);
        scope.push(module.name);
        match self.dialect.modules {
            Modules::Go => self.in_folder(folder(&document.path), Some(module.name), sought),
            Modules::Namespaces => {
                let own_parts = name_parts(module.qualifier).count();
                let levels = (scope.len() - own_parts..=scope.len()).rev().map(|length| scope[..length].join("."));
                let mut found = levels
                    .map(|level| self.in_package(&level, sought).or(|| self.known_subpackage(&level, sought.name)));
                found.find(|found| !found.is_empty()).unwrap_or_default()
            }
            modules if modules.is_by_scope() => self.in_package(&scope.join("."), sought),
            _ => Found::default(),
        }
    }

    /// What is left when a file has been searched.
    pub(in crate::grammar) fn beyond_file(&self, place: Place, sought: Sought) -> Found {
        match self.dialect.modules {
            Modules::Rust => self.rust_path_start(place, sought),
            Modules::Packages if self.holders(place).iter().any(|it| it.kind == Kind::Namespace) => Found::default(),
            modules if modules.is_by_scope() => self.in_package("", sought),
            _ => Found::default(),
        }
    }

    /// What another file finds in this one.
    pub(in crate::grammar) fn in_file(&self, file: FileId, sought: Sought) -> Found {
        match self.dialect.modules {
            Modules::Python => self.in_module(file, None, sought).or(|| self.python_submodule(file, sought.name)),
            Modules::Rust if sought.name == "super" => self.rust_parent(file),
            Modules::JavaScript if sought.name == "default" => self.exported(file),
            Modules::JavaScript => self.in_module(file, None, sought).or(|| self.in_exported(file, sought)),
            Modules::Lua => self.in_exported(file, sought),
            _ => self.in_module(file, None, sought),
        }
    }

    /// What importing a whole file yields.
    fn exported(&self, file: FileId) -> Found {
        let reexport = self.imported_by_name(file, None, Sought::new("default", Usage::Any));
        let value = self.bodies(file).exported.map(|exported| self.evaluate(file, exported));
        value.map(|value| value.denoted).unwrap_or_default().or(|| reexport).or(|| Site::file(file).into())
    }

    fn in_exported(&self, file: FileId, sought: Sought) -> Found {
        let (document, Some(exported)) = (self.document(file), self.bodies(file).exported) else {
            return Found::default();
        };
        let is_in_literal = |symbol: &Symbol| symbol.parent.is_none() && exported.contains(symbol.offset);
        Found::one_of(document.outline.named(sought.name).filter(is_in_literal).map(|it| document.site(&it)))
            .or(|| self.evaluate(file, exported).scope.then(|scope| self.member(scope, sought)))
    }

    pub(in crate::grammar) fn imported_by_name(&self, file: FileId, parent: Option<SymbolId>, sought: Sought) -> Found {
        if sought.sigil.is_some() {
            return Found::default();
        }
        let imports = self.document(file).outline.imports().filter(|import| import.parent == parent);
        let mut all =
            imports.filter(|import| self.bound_name(import) == sought.name).map(|it| self.bound(file, &it, sought));
        let first = all.by_ref().find(|found| !found.is_empty()).unwrap_or_default();
        // Each arm of a `try` or a `cfg` may import something else.
        let others = all.flat_map(|found| found.entities).filter(|entity| !first.entities.contains(entity));
        match others.collect::<Vec<_>>() {
            others if others.is_empty() => first,
            others => {
                let is_sure =
                    first.is_settled() && !others.contains(&Entity::Outside) && first.entities != [Entity::Outside];
                let all = Found { entities: [first.entities, others].concat(), ..first };
                self.choose(all.sites().collect(), sought).sure_if(is_sure)
            }
        }
    }

    /// The name that an import brings into its scope, if any.
    fn bound_name<'i>(&self, import: &Import<'i>) -> &'i str {
        match (import.kind, self.dialect.modules) {
            _ if !import.alias.is_empty() => import.alias,
            (ImportKind::Module, Modules::Go) => go::package_name(import.path),
            (ImportKind::Module, _) => name_parts(import.path).next().unwrap_or(""),
            _ => "",
        }
    }

    fn bound(&self, file: FileId, import: &Import, sought: Sought) -> Found {
        let place = Place { file, offset: import.span.start, sees_locals: false };
        let found = match self.dialect.modules {
            Modules::Python if import.kind == ImportKind::Module => self.import_path(place, sought.name),
            _ => self.import_target(file, import),
        };
        // A static import brings in every overload.
        match found.entities.len() {
            0 | 1 => found,
            _ => self.choose(found.sites().collect(), sought).sure_if(found.certainty != Certainty::Guess),
        }
    }

    pub(in crate::grammar) fn imported_wholesale(
        &self,
        file: FileId,
        parent: Option<SymbolId>,
        sought: Sought,
    ) -> Found {
        let imports = self.document(file).outline.imports();
        let wildcards = imports.filter(|import| import.parent == parent && import.kind == ImportKind::Everything);
        let search = |import: Import| {
            let key = (file, import.span.start);
            // Modules may import all of each other.
            if self.open_wildcards.borrow().contains(&key) {
                return Found::default();
            }
            let module = self.import_target(file, &import);
            self.open_wildcards.borrow_mut().push(key);
            let found = module.then(|module| match module {
                Entity::Package(package) => self.in_package(package, sought),
                _ => self.member_of_type(module, sought),
            });
            self.open_wildcards.borrow_mut().pop();
            found
        };
        wildcards.map(search).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Where an import leads.
    pub(in crate::grammar) fn import_target(&self, file: FileId, import: &Import) -> Found {
        let key = (file, import.span.start);
        if let Some(found) = self.imported.borrow().get(&key) {
            return found.clone();
        }
        // An import that leads back to itself finds this, and stops.
        self.imported.borrow_mut().insert(key, Found::default());
        let place = Place { file, offset: import.span.start, sees_locals: false };
        let found = self.step(|| match (self.dialect.modules, import.kind) {
            (Modules::Php | Modules::Ruby | Modules::Shell, ImportKind::File | ImportKind::Everything)
            | (Modules::JavaScript | Modules::Lua, ImportKind::File | ImportKind::Everything | ImportKind::Module) => {
                let is_of_value = import.kind == ImportKind::File && !import.alias.is_empty();
                self.file_at_path(file, import.path).then(|module| match *module {
                    Entity::Site(Site { file, what: What::File, .. })
                        if is_of_value && self.dialect.modules == Modules::JavaScript =>
                    {
                        self.exported(file)
                    }
                    _ => module.clone().into(),
                })
            }
            _ => self.import_path(place, import.path),
        });
        self.imported.borrow_mut().insert(key, found.clone());
        found
    }

    /// What a path in an import means.
    pub(in crate::grammar) fn import_path(&self, place: Place, path: &str) -> Found {
        self.step(|| match self.dialect.modules {
            Modules::Go => self.go_package(place.file, path),
            Modules::Python => self.python_path(place.file, path),
            Modules::Rust => self.rust_path(place, path),
            Modules::JavaScript => {
                let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
                // The last dot of the modules `.` and `..` serves as the separator too.
                let is_all_dots = path.starts_with('.') && module.trim_matches('.').is_empty();
                let module = if is_all_dots { &path[..=module.len()] } else { module };
                let sought = Sought::new(name, Usage::Any);
                match module {
                    // `export { name as other }`
                    "" => self.look_up(place, sought),
                    _ => self.file_at_path(place.file, module).then(|module| self.member(module, sought)),
                }
            }
            Modules::Lua | Modules::Shell => Found::default(),
            _ => self.package_path(path),
        })
    }

    fn file_at_path(&self, from: FileId, path: &str) -> Found {
        let resolution = files::find(self.session, self.document(from), path);
        let is_sure = resolution.certainty == Certainty::Settled;
        if is_sure && resolution.sites.is_empty() {
            Entity::Outside.into()
        } else {
            Found::one_of(resolution.sites).sure_if(is_sure)
        }
    }
}
