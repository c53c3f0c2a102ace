//! Modules and imports: what a file brings in, and what others see of it.
//!
//! This file has the order in which a module is searched. A language's `Lookups` turn an import's path into files.

use symtrail_frontend::{Certainty, FileId, Site, by_name};
use symtrail_outline::{Import, ImportKind, Kind, Symbol, SymbolId};

use super::{Engine, Entity, Found, Place, Sought};
use crate::files;

impl<'a> Engine<'a> {
    /// What code directly in a file, or in one of its namespaces, has under a name.
    pub(crate) fn in_module(&self, file: FileId, module: Option<&Symbol<'a>>, sought: Sought) -> Found {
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
            .or(|| {
                module.map(|module| self.dialect.lookups.in_other_files(self, file, module, sought)).unwrap_or_default()
            })
            .or(|| self.imported_wholesale(file, parent, sought))
    }

    /// Whether a symbol at the top of a module goes by its bare name.
    pub(crate) fn is_plain(&self, symbol: &Symbol, sought: Sought) -> bool {
        match symbol.kind {
            Kind::Method | Kind::Field => false,
            Kind::Namespace => self.dialect.namespaces_are_values,
            Kind::Variable if self.dialect.marks_variables => sought.sigil.is_some(),
            _ => sought.sigil.is_none(),
        }
    }

    /// The names of the scopes around `module`, and its own.
    pub(crate) fn qualified_parts<'s>(&'s self, file: FileId, module: &Symbol<'s>) -> Vec<&'s str> {
        [self.document(file).outline.scope_parts(module), vec![module.name]].concat()
    }

    /// What the value that a file exports as a whole has under a name.
    pub(crate) fn in_exported(&self, file: FileId, sought: Sought) -> Found {
        let (document, Some(exported)) = (self.document(file), self.bodies(file).exported) else {
            return Found::default();
        };
        let is_in_literal = |symbol: &Symbol| symbol.parent.is_none() && exported.contains(symbol.offset);
        Found::one_of(document.outline.named(sought.name).filter(is_in_literal).map(|it| document.site(&it)))
            .or(|| self.evaluate(file, exported).scope.then(|scope| self.member(scope, sought)))
    }

    pub(crate) fn imported_by_name(&self, file: FileId, parent: Option<SymbolId>, sought: Sought) -> Found {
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
        match import.kind {
            _ if !import.alias.is_empty() => import.alias,
            ImportKind::Module => self.dialect.lookups.module_name(import.path),
            _ => "",
        }
    }

    fn bound(&self, file: FileId, import: &Import, sought: Sought) -> Found {
        let place = Place { file, offset: import.span.start, sees_locals: false };
        let found = match import.kind {
            ImportKind::Module if self.dialect.imports_bind_root => self.import_path(place, sought.name),
            _ => self.import_target(file, import),
        };
        // A static import brings in every overload.
        match found.entities.len() {
            0 | 1 => found,
            _ => self.choose(found.sites().collect(), sought).sure_if(found.certainty != Certainty::Guess),
        }
    }

    pub(crate) fn imported_wholesale(&self, file: FileId, parent: Option<SymbolId>, sought: Sought) -> Found {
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
                Entity::Package(package) => self.dialect.lookups.in_package(self, package, sought),
                _ => self.member_of_type(module, sought),
            });
            self.open_wildcards.borrow_mut().pop();
            found
        };
        wildcards.map(search).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Where an import leads.
    pub(crate) fn import_target(&self, file: FileId, import: &Import) -> Found {
        let key = (file, import.span.start);
        if let Some(found) = self.imported.borrow().get(&key) {
            return found.clone();
        }
        // An import that leads back to itself finds this, and stops.
        self.imported.borrow_mut().insert(key, Found::default());
        let place = Place { file, offset: import.span.start, sees_locals: false };
        let found = self.step(|| self.dialect.lookups.import_target(self, place, import));
        self.imported.borrow_mut().insert(key, found.clone());
        found
    }

    /// What a path in an import means.
    pub(crate) fn import_path(&self, place: Place, path: &str) -> Found {
        self.step(|| self.dialect.lookups.import_path(self, place, path))
    }

    /// Where an import leads in a language whose `require` or `source` names a file, with one of `endings` left off.
    pub(crate) fn required_file(&self, place: Place, import: &Import, endings: &[&str]) -> Found {
        if !matches!(import.kind, ImportKind::File | ImportKind::Everything) {
            return self.import_path(place, import.path);
        }
        files::find(self.session, self.document(place.file), files::known_part(import.path), endings).into()
    }
}
