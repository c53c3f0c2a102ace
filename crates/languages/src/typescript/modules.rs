//! A module is a file, which an import names by its path, or by the package that a `package.json` declares.

use symtrail_frontend::{Document, FileId, Session, Site, What};
use symtrail_lang::Language;
use symtrail_outline::{Import, ImportKind, Symbol};

use crate::files;
use crate::grammar::{Engine, Entity, Found, Lookups, Place, Sought, Usage, module_parts};

/// What an import may leave off the name of its file, likeliest first.
const TYPESCRIPT_ENDINGS: &[&str] =
    &[".ts", ".tsx", ".d.ts", "", ".js", ".jsx", "/index.ts", "/index.tsx", "/index.js"];
const JAVASCRIPT_ENDINGS: &[&str] = &["", ".js", ".jsx", ".ts", ".tsx", "/index.js", "/index.jsx", "/index.ts"];

pub(super) struct ScriptLookups;

impl Lookups for ScriptLookups {
    fn import_target(&self, rules: &Engine, place: Place, import: &Import) -> Found {
        if !matches!(import.kind, ImportKind::File | ImportKind::Everything | ImportKind::Module) {
            return rules.import_path(place, import.path);
        }
        let is_of_value = import.kind == ImportKind::File && !import.alias.is_empty();
        module_at(rules, place.file, import.path).then(|module| match *module {
            Entity::Site(Site { file, what: What::File, .. }) if is_of_value => rules.exported(file),
            _ => module.clone().into(),
        })
    }

    fn import_path(&self, rules: &Engine, place: Place, path: &str) -> Found {
        let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
        // The last dot of the modules `.` and `..` serves as the separator too.
        let is_all_dots = path.starts_with('.') && module.trim_matches('.').is_empty();
        let module = if is_all_dots { &path[..=module.len()] } else { module };
        let sought = Sought::new(name, Usage::Any);
        match module {
            // `export { name as other }`
            "" => rules.look_up(place, sought),
            _ => module_at(rules, place.file, module).then(|module| rules.member(module, sought)),
        }
    }

    fn in_file(&self, rules: &Engine, file: FileId, sought: Sought) -> Found {
        match sought.name {
            "default" => rules.exported(file),
            _ => rules.in_module(file, None, sought).or(|| rules.in_exported(file, sought)),
        }
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |stem| stem == "index").ends_with(written)
    }

    /// Whoever imports a default export need not mention its name, but does mention its module.
    fn import_word(&self, document: &Document, symbol: &Symbol) -> Option<String> {
        let path = str::from_utf8(&document.path).ok().filter(|_| symbol.parent.is_none())?;
        let mut stems = path.rsplit('/').filter_map(|part| part.split(['.', '-']).next());
        stems.find(|&stem| stem != "index").map(str::to_owned)
    }
}

impl Engine<'_> {
    /// What importing a whole file yields.
    fn exported(&self, file: FileId) -> Found {
        let reexport = self.imported_by_name(file, None, Sought::new("default", Usage::Any));
        let value = self.bodies(file).exported.map(|exported| self.evaluate(file, exported));
        value.map(|value| value.denoted).unwrap_or_default().or(|| reexport).or(|| Site::file(file).into())
    }
}

/// The module that `from` means by `written`.
fn module_at(rules: &Engine, from: FileId, written: &str) -> Found {
    let (session, from) = (rules.session, rules.document(from));
    let endings = if from.language == Language::TypeScript { TYPESCRIPT_ENDINGS } else { JAVASCRIPT_ENDINGS };
    // TypeScript imports a module under the name that it will have when compiled.
    let path = files::known_part(written).trim_end_matches(".js").trim_start_matches("@/").trim_start_matches("~/");
    if written.starts_with('.') {
        return files::beside(session, from, path, endings).map(Found::from).unwrap_or_default();
    }
    if !written.contains('/') && !is_own_package(session, written) {
        return Entity::Outside.into();
    }
    Found::from(files::anywhere(session, from, path, endings)).sure_if(written.contains('/'))
}

/// Whether the project may be where the package `name` comes from.
fn is_own_package(session: &Session, name: &str) -> bool {
    let project = session.project;
    let declares_it = |manifest| session.text(session.document(manifest)).contains(&format!("\"name\": \"{name}\""));
    let is_file = |ending| !project.files_ending_with(format!("{name}{ending}").as_bytes()).is_empty();
    // TypeScript may be set to look in the project's own folders.
    ["/index.ts", ".ts", "/index.js"].into_iter().any(is_file)
        || project.files_ending_with(b"package.json").into_iter().any(declares_it)
}
