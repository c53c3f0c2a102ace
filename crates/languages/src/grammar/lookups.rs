//! The steps of a lookup that a language may take in its own way.

use symtrail_frontend::{Document, FileId, Site};
use symtrail_outline::grammar::Use;
use symtrail_outline::{Import, Span, Symbol, name_parts};

use super::{Engine, Entity, Found, Place, Sought, unparsed};

/// How a language's imports and modules work. The defaults suit packages that span files and are named in each.
pub(crate) trait Lookups: Sync {
    /// Where an import in `place.file` leads.
    fn import_target(&self, rules: &Engine, place: Place, import: &Import) -> Found {
        rules.import_path(place, import.path)
    }

    /// What a path in an import means.
    fn import_path(&self, rules: &Engine, _place: Place, path: &str) -> Found {
        rules.package_path(path)
    }

    /// The name that importing the whole module at `path` brings into scope.
    fn module_name<'p>(&self, path: &'p str) -> &'p str {
        name_parts(path).next().unwrap_or("")
    }

    /// What another file finds in `file`.
    fn in_file(&self, rules: &Engine, file: FileId, sought: Sought) -> Found {
        rules.in_module(file, None, sought)
    }

    /// What the other files of a package have, seen from `module` in `file`.
    fn in_other_files(&self, rules: &Engine, file: FileId, module: &Symbol, sought: Sought) -> Found {
        if !rules.dialect.scopes_span_files {
            return Found::default();
        }
        rules.in_scope(&rules.qualified_parts(file, module).join("."), sought)
    }

    /// What is left to search when no scope in the file has the name.
    fn beyond_file(&self, rules: &Engine, _place: Place, sought: Sought) -> Found {
        if rules.dialect.scopes_span_files { rules.in_scope("", sought) } else { Found::default() }
    }

    /// What an [`Entity::Package`] has under a name.
    fn in_package(&self, rules: &Engine, package: &str, sought: Sought) -> Found {
        rules.in_scope(package, sought)
    }

    /// What the dotted `path` means, when its last part is no member of the package before it. Only the whole name of
    /// a package is on record, so the default cannot check it.
    fn subpackage(&self, _rules: &Engine, path: String) -> Found {
        Entity::Package(path).into()
    }

    /// Whether a name that starts a qualified name, and means nothing nearer, may be a package.
    fn may_be_package(&self, _name: &str) -> bool {
        false
    }

    /// The file to show for a package.
    fn file_of_package(&self, rules: &Engine, package: &str) -> Option<FileId> {
        rules.file_opening(package)
    }

    /// The file of a module that is only declared at `declaration`.
    fn declared_module(&self, _rules: &Engine, _declaration: Site) -> Option<FileId> {
        None
    }

    /// How the text around `name` uses it, where the grammar saw only tokens.
    fn unparsed_use(&self, rules: &Engine, file: FileId, name: Span) -> Option<Use> {
        unparsed::member(rules.text(file), name)
    }

    /// What a bare name means, if the text around it shows that it is not looked up in the scopes.
    fn special_name(&self, _rules: &Engine, _place: Place, _name: Span) -> Option<Found> {
        None
    }

    /// See [`Rules::may_be_replaced_by`](symtrail_frontend::Rules::may_be_replaced_by).
    fn may_be_replaced_by(&self, _rules: &Engine, _name: Span, _site: Site) -> bool {
        false
    }

    /// See [`Frontend::implicit_implementers`](symtrail_frontend::Frontend::implicit_implementers).
    fn implicit_implementers(&self, _rules: &Engine, _site: Site) -> Vec<Site> {
        Vec::new()
    }

    /// See [`Frontend::is_module`](symtrail_frontend::Frontend::is_module).
    fn is_module(&self, _path: &str, _written: &[&str]) -> bool {
        false
    }

    /// See [`Frontend::import_word`](symtrail_frontend::Frontend::import_word).
    fn import_word(&self, _document: &Document, _symbol: &Symbol) -> Option<String> {
        None
    }
}

/// The lookups of a language that needs only the defaults.
pub(crate) struct PackageLookups;

impl Lookups for PackageLookups {}

/// The parts of the name of the module at `path`. A file such as `index.js` stands for its folder.
pub(crate) fn module_parts(path: &str, stands_for_folder: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut parts: Vec<&str> = path.split('/').collect();
    let stem = parts.pop().and_then(|name| name.split('.').next()).unwrap_or("");
    parts.extend((!stands_for_folder(stem)).then_some(stem));
    parts
}
