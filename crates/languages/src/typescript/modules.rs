//! A module is a file, which an import names by its path, through `tsconfig.json`, or by its package.

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;
use symtrail_lang::paths::folder;
use symtrail_outline::Key;

use super::manifests::{PackageJson, TsConfig};
use crate::files::{self, is_among, join};
use crate::manifests::{self, ManifestFile};

/// What an import may leave off the name of its file, likeliest first.
const TYPESCRIPT_ENDINGS: &[&str] = &[".ts", ".tsx", ".d.ts", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const JAVASCRIPT_ENDINGS: &[&str] = &[".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".d.ts", ".mts", ".cts"];
/// The folders that a package is built into. The source is indexed, and they usually are not.
const BUILD_FOLDERS: &str = "dist lib build out esm es cjs types dist-types";
/// How many files of configuration are followed through `extends`.
const MAX_CONFIGURATIONS: usize = 16;

/// Where each specifier leads from each folder and language, in one session.
#[derive(Default)]
struct Resolved(Mutex<HashMap<Request, Option<FileId>>>);

/// The project's address, the importer's folder, whether that is TypeScript, and the specifier.
type Request = (usize, Box<[u8]>, bool, Box<str>);

/// The module that `from` means by `specifier`.
pub(super) fn imported<'a>(c: &Checker<'a>, from: FileId, specifier: &'a str) -> Found<'a> {
    let declared = if specifier.starts_with('.') { Found::default() } else { ambient(c, from, specifier) };
    if !declared.is_empty() {
        return declared;
    }
    let document = c.document(from);
    let endings = if document.language == Language::TypeScript { TYPESCRIPT_ENDINGS } else { JAVASCRIPT_ENDINGS };
    let (search, known) = (Search { c, from, endings }, &c.session.state::<Resolved>().0);
    let key = (
        std::ptr::from_ref(c.session.home(from)).addr(),
        folder(&document.path).into(),
        endings == TYPESCRIPT_ENDINGS,
        specifier.into(),
    );
    let file = known.lock().get(&key).copied();
    let file = file.unwrap_or_else(|| {
        let file = search.file(specifier.split('?').next().unwrap_or(specifier));
        *known.lock().entry(key).or_insert(file)
    });
    match file.map(|file| (file, c.root(file))) {
        Some((_, Some(root))) => Found::nodes([root]),
        // Data or a style sheet, whose names are in no outline.
        Some((file, None)) => Found::of_type(Ty::package(file, "")),
        None => unresolved(c, from, specifier, endings),
    }
}

/// `declare module "specifier"`.
fn ambient<'a>(c: &Checker<'a>, from: FileId, specifier: &'a str) -> Found<'a> {
    let files = c.files_under(c.session.home(from), &[Key::member("", specifier)]);
    let declared = c.declarations(files, specifier, |_, it| it.kind == Kind::Module);
    // In a module, that only adds to a library's declarations.
    Found::nodes(declared.into_iter().filter(|it| super::merging::is_script(it.file.root())))
}

fn unresolved<'a>(c: &Checker<'a>, from: FileId, specifier: &'a str, endings: &[&str]) -> Found<'a> {
    // A bundler may have aliases that no manifest shows.
    if let Some(path) = ["@/", "~/", "src/"].iter().find_map(|alias| specifier.strip_prefix(alias)) {
        let indexes: Vec<String> = endings.iter().map(|it| format!("/index{it}")).collect();
        let endings: Vec<&str> = endings.iter().copied().chain(indexes.iter().map(|it| &**it)).collect();
        let files = files::anywhere(c.session, c.document(from), path, &endings).sites;
        return Found::nodes(files.first().and_then(|it| c.root(it.file))).guess_if(files.len() > 1);
    }
    let search = Search { c, from, endings };
    let is_mapped = || {
        search
            .configurations()
            .iter()
            .find_map(|it| it.content.mapped(specifier))
            .is_some_and(|it| !it.is_empty() && specifier.contains('/'))
    };
    if specifier.starts_with(['.', '/', '#', '$'])
        || search.workspace_package(split(specifier).0).is_some()
        || is_mapped()
    {
        return Found::default();
    }
    match search.configurations().iter().find(|it| it.is_malformed) {
        _ if specifier.starts_with("node:") => c.external(specifier),
        Some(malformed) => manifests::malformed(c, malformed.file),
        None => manifests::unprovided::<PackageJson>(c, from, split(specifier).0, c.external(specifier)),
    }
}

/// The name of the package in a specifier, and the path in that package.
fn split(specifier: &str) -> (&str, String) {
    let end =
        specifier.match_indices('/').nth(usize::from(specifier.starts_with('@'))).map_or(specifier.len(), |it| it.0);
    (&specifier[..end], format!(".{}", &specifier[end..]))
}

struct Search<'s, 'a> {
    c: &'s Checker<'a>,
    from: FileId,
    endings: &'s [&'s str],
}

impl Search<'_, '_> {
    fn file(&self, specifier: &str) -> Option<FileId> {
        let (c, from) = (self.c, self.from);
        let path = &c.document(from).path;
        if specifier.starts_with('.') {
            let as_package = || {
                let manifest =
                    c.session.home(from).file_at(&join(folder(path), &format!("{specifier}/package.json"))?)?;
                self.in_package(&manifests::read(c, manifest), ".")
            };
            return self
                .at(from, folder(path), specifier)
                .or_else(as_package)
                .or_else(|| self.built_at(from, folder(path), specifier));
        }
        if specifier.starts_with('#')
            && let Some(file) = manifests::above(c, from).find_map(|it| self.in_package(&it, specifier))
        {
            return Some(file);
        }
        let (name, subpath) = split(specifier);
        self.through_configuration(specifier).or_else(|| {
            let listed = manifests::above::<PackageJson>(c, from)
                .find_map(|it| Some((it.content.requirement(name)?.to_owned(), it)));
            // A dependency may be a folder, or a package of another name.
            let (name, asked) =
                match listed.as_ref().map(|(asked, holder)| (asked.split_once(':').unwrap_or(("", asked)), holder)) {
                    Some((("file" | "link" | "portal", path), holder)) => {
                        let manifest = join(&holder.folder, &format!("{path}/package.json"))
                            .and_then(|it| c.session.home(from).file_at(&it));
                        if let Some(manifest) = manifest {
                            return self.in_package(&manifests::read(c, manifest), &subpath);
                        }
                        (name, None)
                    }
                    Some((("npm", other), _)) => other
                        .rsplit_once('@')
                        .filter(|it| !it.0.is_empty())
                        .map_or((other, None), |it| (it.0, Some(it.1))),
                    other => (name, other.map(|it| it.0.1)),
                };
            let elsewhere = || {
                let provides = |it: &PackageJson| it.name() == Some(name) && !specifier.starts_with("node:");
                manifests::in_other_project(c, from, provides, asked, PackageJson::version)
            };
            let installed = || self.installed(&format!("@types/{name}")).or_else(|| self.installed(name));
            self.in_package(&*self.workspace_package(name).or_else(elsewhere).or_else(installed)?, &subpath)
        })
    }

    fn workspace_package(&self, name: &str) -> Option<Arc<ManifestFile<PackageJson>>> {
        let provider = manifests::in_own_project(self.c, self.from, |it: &PackageJson| it.name() == Some(name))?;
        // The fixture of a test may borrow the name of a real package.
        let is_fixture = symtrail_lang::is_test(&self.c.document(provider.file).path)
            && !symtrail_lang::is_test(&self.c.document(self.from).path);
        (!is_fixture).then_some(provider)
    }

    fn installed(&self, name: &str) -> Option<Arc<ManifestFile<PackageJson>>> {
        let (project, path) = (self.c.session.home(self.from), format!("node_modules/{name}/package.json"));
        let manifest = manifests::folders_above(&self.c.document(self.from).path)
            .find_map(|it| project.file_at(&join(it, &path)?));
        manifest.map(|it| manifests::read(self.c, it))
    }

    fn in_package(&self, package: &ManifestFile<PackageJson>, subpath: &str) -> Option<FileId> {
        let (targets, home) = (package.content.targets(subpath), package.file);
        targets
            .iter()
            .find_map(|it| self.built_at(home, &package.folder, it).or_else(|| self.at(home, &package.folder, it)))
    }

    /// The source that the file at `path` is built from.
    fn built_at(&self, home: FileId, base: &[u8], path: &str) -> Option<FileId> {
        let parts: Vec<&str> = path.split('/').collect();
        let first = parts.iter().position(|it| is_among(BUILD_FOLDERS, it))?;
        let end =
            first + parts[first..parts.len() - 1].iter().take_while(|it| is_among(BUILD_FOLDERS, it)).count().max(1);
        let source = |folder: &str, end: usize| {
            self.at(home, base, &[&parts[..first], &[folder], &parts[end..]].concat().join("/"))
        };
        source("src", first + 1).or_else(|| source("src", end)).or_else(|| source("source", end))
    }

    /// The file at `path` from `base`. TypeScript names a module by the file that it will be compiled to.
    fn at(&self, home: FileId, base: &[u8], path: &str) -> Option<FileId> {
        let (project, whole) = (self.c.session.home(home), join(base, path)?);
        let compiled = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"]
            .iter()
            .find_map(|it| whole.strip_suffix(it.as_bytes()));
        let with_ending =
            |stem: &[u8]| self.endings.iter().find_map(|it| project.file_at(&[stem, it.as_bytes()].concat()));
        let exact = || project.file_at(&whole);
        let (is_typed, is_folder) = (self.endings == TYPESCRIPT_ENDINGS, path.ends_with(['.', '/']));
        let as_file = || match compiled {
            Some(stem) if is_typed && !path.ends_with("ts") => with_ending(stem),
            _ => exact().or_else(|| with_ending(compiled.unwrap_or(&whole))),
        };
        (!is_folder).then(as_file).flatten().or_else(|| with_ending(&join(&whole, "index")?))
    }

    /// The nearest `tsconfig.json` or `jsconfig.json`, and then those that it extends.
    fn configurations(&self) -> Vec<Arc<ManifestFile<TsConfig>>> {
        let (c, project) = (self.c, self.c.session.home(self.from));
        let names = |folder| ["tsconfig.json", "jsconfig.json"].into_iter().filter_map(move |name| join(folder, name));
        let nearest =
            manifests::folders_above(&c.document(self.from).path).flat_map(names).find_map(|it| project.file_at(&it));
        let (mut pending, mut all) = (Vec::from_iter(nearest), Vec::<Arc<ManifestFile<TsConfig>>>::new());
        while let Some(file) = pending.pop().filter(|_| all.len() < MAX_CONFIGURATIONS) {
            let configuration = manifests::read::<TsConfig>(c, file);
            for base in configuration.content.bases().into_iter().rev() {
                let (name, subpath) = split(base);
                let package = if base.starts_with('.') {
                    None
                } else {
                    self.workspace_package(name).or_else(|| self.installed(name))
                };
                let path = package.map_or_else(|| join(&configuration.folder, base), |it| join(&it.folder, &subpath));
                let found = ["", ".json", "/tsconfig.json"]
                    .iter()
                    .find_map(|it| project.file_at(&[path.as_ref()?, it.as_bytes()].concat()));
                pending.extend(found.filter(|&found| all.iter().all(|it| it.file != found)));
            }
            all.push(configuration);
        }
        all
    }

    fn through_configuration(&self, specifier: &str) -> Option<FileId> {
        let all = self.configurations();
        let base_url = all.iter().find_map(|it| join(&it.folder, it.content.option("baseUrl")?));
        let mapped =
            all.iter().find_map(|it| Some((it, it.content.mapped(specifier)?))).and_then(|(holder, targets)| {
                targets.iter().find_map(|it| self.at(self.from, base_url.as_deref().unwrap_or(&holder.folder), it))
            });
        mapped.or_else(|| self.at(self.from, base_url.as_deref()?, specifier))
    }
}
