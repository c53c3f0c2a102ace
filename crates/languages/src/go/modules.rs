//! Go: a package is a folder, and `go.mod` says what the folders are called.

use symtrail_frontend::{FileId, Session, Site, by_name};
use symtrail_lang::Language;
use symtrail_lang::paths::folder;
use symtrail_outline::{Key, Kind, Symbol};

use crate::files::join;
use crate::grammar::{Engine, Entity, Found, Lookups, Place, Sought, module_parts};

pub(super) struct GoLookups;

impl Lookups for GoLookups {
    fn import_path(&self, rules: &Engine, place: Place, path: &str) -> Found {
        rules.go_package(place.file, path)
    }

    fn module_name<'p>(&self, path: &'p str) -> &'p str {
        package_name(path)
    }

    fn in_other_files(&self, rules: &Engine, file: FileId, module: &Symbol, sought: Sought) -> Found {
        rules.in_folder(folder(&rules.document(file).path), Some(module.name), sought)
    }

    fn in_package(&self, rules: &Engine, package: &str, sought: Sought) -> Found {
        rules.in_folder(package.as_bytes(), None, sought)
    }

    fn subpackage(&self, _rules: &Engine, _path: String) -> Found {
        Found::default()
    }

    fn file_of_package(&self, rules: &Engine, package: &str) -> Option<FileId> {
        main_file(rules.session, package)
    }

    fn implicit_implementers(&self, rules: &Engine, site: Site) -> Vec<Site> {
        super::implementers::implementers(rules, site)
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |_| true).ends_with(written)
    }
}

impl Engine<'_> {
    /// `package` is given from inside the folder, where a test package may lie beside the real one.
    fn in_folder(&self, wanted: &[u8], package: Option<&str>, sought: Sought) -> Found {
        let project = self.session.project;
        let files = match package {
            Some(package) => project.files_with_key(Key::member(package, sought.name)),
            None => by_name::files_naming(self.session, sought.name),
        };
        let mut sites = Vec::new();
        for document in files.into_iter().filter(|&it| folder(&project.path(it)) == wanted).map(|it| self.document(it))
        {
            let is_package =
                |it: Symbol| it.kind == Kind::Namespace && (package.is_some() || !it.name.ends_with("_test"));
            let is_at_top =
                |it: &Symbol| it.qualifier.is_empty() && document.outline.ancestors(it).next().is_some_and(is_package);
            sites.extend(document.outline.named(sought.name).filter(is_at_top).map(|it| document.site(&it)));
        }
        self.choose(sites, sought)
    }

    fn go_package(&self, from: FileId, path: &str) -> Found {
        let project = self.session.project;
        let as_package = |folder: &[u8]| Found::from(Entity::Package(String::from_utf8_lossy(folder).into_owned()));
        let mut manifests = project.files_ending_with(b"go.mod");
        by_name::sort_nearest_first(self.session, &self.document(from).path, &mut manifests);
        let in_modules = manifests.iter().filter_map(|&manifest| {
            let module = self.text(manifest).lines().find_map(|line| line.strip_prefix("module "))?.trim();
            let rest =
                path.strip_prefix(module.trim_matches('"')).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some((rest.len(), join(folder(&self.document(manifest).path), rest)?))
        });
        if let Some((_, folder)) = in_modules.min_by_key(|&(rest, _)| rest) {
            return as_package(&folder);
        }
        // The package may be vendored, or the project may be only a part of a module.
        let files = project.files_with_key(Key::namespace("", package_name(path)));
        let folders: Vec<Vec<u8>> = files.into_iter().map(|file| folder(&project.path(file)).to_vec()).collect();
        let is_vendored = |folder: &&Vec<u8>| {
            let root = folder.strip_suffix(path.as_bytes());
            root.is_some_and(|root| {
                root.ends_with(b"vendor/") || root.ends_with(b"src/") || (root.is_empty() && manifests.is_empty())
            })
        };
        let is_tail = |folder: &&Vec<u8>| manifests.is_empty() && path.as_bytes().ends_with(folder);
        match (folders.iter().find(is_vendored), folders.iter().filter(is_tail).max_by_key(|folder| folder.len())) {
            (Some(folder), _) => as_package(folder),
            (None, Some(folder)) => as_package(folder).sure_if(false),
            (None, None) => Entity::Outside.into(),
        }
    }
}

/// What a package is called, by custom: `yaml` for `gopkg.in/yaml.v3` and for `a.org/go-yaml/v2`.
fn package_name(path: &str) -> &str {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|n| n > 1));
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

/// The file that stands for a package: the one named after it, or the first.
fn main_file(session: &Session, package: &str) -> Option<FileId> {
    let (project, name) = (session.project, package_name(package));
    let mut files = project.files_with_key(Key::namespace("", name));
    files.retain(|&file| project.language(file) == Language::Go && folder(&project.path(file)) == package.as_bytes());
    let namesake = format!("/{name}.go");
    files.into_iter().min_by_key(|&file| (!project.path(file).ends_with(namesake.as_bytes()), project.path(file)))
}
