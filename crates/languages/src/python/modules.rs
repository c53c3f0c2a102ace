//! A module is a file, found from the importer's package or from any folder that is not a package.
//!
//! A package without an `__init__.py` has no file. Its path is a folder after a slash, or else its dotted name.

use std::cmp::Reverse;

use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, Project, by_name};
use symtrail_lang::paths::{folder, stem};
use symtrail_lang::{is_test, is_vendored};

use crate::files::{is_among, join};

const ENDINGS: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
/// The modules of the library whose names a project is likeliest to have too.
const STANDARD: &str = "abc argparse array ast asyncio base64 calendar cmd code codecs collections concurrent contextlib copy \
                        csv dataclasses datetime decimal email enum functools gettext glob hashlib html http importlib inspect \
                        io itertools json locale logging math numbers operator os pathlib pickle platform queue random re \
                        secrets select shutil signal socket sqlite3 ssl stat string struct subprocess sys tempfile threading \
                        time token tokenize trace traceback types typing unittest urllib uuid warnings weakref xml zipfile";

/// What the dots at the start of a `from` stand for. With none, it is the search path.
pub(super) fn relative<'a>(c: &Checker<'a>, from: FileId, dots: &str) -> Found<'a> {
    let levels = dots.matches('.').count();
    if levels == 0 {
        return Found::of_type(Ty::package(from, ""));
    }
    let package = join(folder(&c.document(from).path), &"../".repeat(levels - 1));
    package.map(|package| at(c, from, &package, &ENDINGS[..1], true)).unwrap_or_default()
}

/// The module at `stem`. If `may_be_folder`, that may be a package with no file.
fn at<'a>(c: &Checker<'a>, home: FileId, stem: &[u8], endings: &[&str], may_be_folder: bool) -> Found<'a> {
    let path = |ending: &str| [stem, ending.trim_start_matches(|it| it == '/' && stem.is_empty()).as_bytes()].concat();
    match endings.iter().find_map(|ending| c.session.home(home).file_at(&path(ending))) {
        None if may_be_folder => Found::of_type(Ty::package(home, &format!("/{}", String::from_utf8_lossy(stem)))),
        file => Found::nodes(file.and_then(|file| c.root(file))),
    }
}

/// The module `name` in the package whose `__init__.py` is `package`.
pub(super) fn submodule<'a>(c: &Checker<'a>, package: FileId, name: &str, want: Want) -> Found<'a> {
    let path = &c.document(package).path;
    let stem = join(folder(path), name).filter(|_| stem(symtrail_lang::paths::file_name(path)) == b"__init__");
    stem.map(|stem| at(c, package, &stem, &ENDINGS, want == Want::Module)).unwrap_or_default()
}

/// The module `name` in a package that has no file.
pub(super) fn in_package<'a>(c: &Checker<'a>, from: FileId, package: &str, name: &'a str, want: Want) -> Found<'a> {
    if let Some(folder) = package.strip_prefix('/') {
        return join(folder.as_bytes(), name)
            .map(|stem| at(c, from, &stem, &ENDINGS, want == Want::Module))
            .unwrap_or_default();
    }
    let dotted = if package.is_empty() { name.to_owned() } else { format!("{package}.{name}") };
    on_search_path(c, from, &dotted).or(|| match () {
        _ if imports_from(c, from, &dotted) => Found::of_type(Ty::package(from, &dotted)),
        _ if package.is_empty() => own_root(c, from, name).or(|| c.external(name)),
        // The rest of a shared namespace is installed from elsewhere.
        _ => c.external(name),
    })
}

/// Whether `from` imports a module of the project through `package`, which is then a folder.
fn imports_from(c: &Checker, from: FileId, package: &str) -> bool {
    let paths = c.document(from).outline.imports().map(|import| import.path);
    let inner = paths.filter(|path| path.strip_prefix(package).is_some_and(|rest| rest.starts_with('.')));
    let mut prefixes = inner.flat_map(|path| path.match_indices('.').map(|(at, _)| &path[..at]).chain([path]));
    !is_among(STANDARD, package)
        && prefixes.any(|path| path.len() > package.len() && !on_search_path(c, from, path).is_empty())
}

/// When the project is itself a package, its name is in no path. It is known by the modules that are imported from it.
fn own_root<'a>(c: &Checker<'a>, from: FileId, name: &str) -> Found<'a> {
    let Some(root) = c.session.home(from).file_at(b"__init__.py").filter(|_| !is_among(STANDARD, name)) else {
        return Found::default();
    };
    let mut inner = c
        .document(from)
        .outline
        .imports()
        .filter_map(|it| it.path.strip_prefix(name)?.strip_prefix('.')?.split('.').next());
    Found::nodes(inner.any(|it| !submodule(c, root, it, Want::Any).is_empty()).then(|| c.root(root)).flatten())
}

fn on_search_path<'a>(c: &Checker<'a>, from: FileId, dotted: &str) -> Found<'a> {
    let (origin, is_standard) = (&c.document(from).path, is_among(STANDARD, dotted));
    let mut own = roots_with(c.session.home(from), dotted);
    own.sort_by_cached_key(|(root, path, _)| {
        (
            !origin.starts_with(root),
            is_vendored(path),
            Reverse(by_name::shared_folders(origin, path)),
            is_test(path),
            root.len(),
        )
    });
    let is_package = |path: &[u8]| dotted.contains('.') || path.ends_with(b"__init__.py");
    let elsewhere = || {
        let each = c.projects(from).skip(1).filter(|_| !is_standard).flat_map(|project| roots_with(project, dotted));
        let provided = each.filter(|(root, path, _)| {
            (root.is_empty() || root.ends_with(b"src/") || is_package(path)) && !is_test(path) && !is_vendored(path)
        });
        Some(c.of_best_version(from, provided.map(|it| Found::nodes(c.root(it.2))))).filter(|it| !it.is_empty())
    };
    match &own[..] {
        [(root, _, file), ..] if origin.starts_with(root) => Found::nodes(c.root(*file)),
        // A lone script somewhere else may just share its name with a library.
        [(_, path, file), others @ ..] if !is_standard => {
            let is_sure = is_package(path) && others.iter().all(|it| is_test(&it.1) || it.1.ends_with(b".pyi"));
            (!is_sure).then(elsewhere).flatten().unwrap_or_else(|| Found::nodes(c.root(*file)).guess_if(!is_sure))
        }
        _ => elsewhere().unwrap_or_default(),
    }
}

/// The outermost package that `file` is in, or else its own module.
pub(super) fn top_package(c: &Checker, file: FileId) -> String {
    let (project, path) = (c.session.home(file), &c.document(file).path);
    let is_package = |folder: &&[u8]| join(folder, "__init__.py").is_some_and(|it| project.file_at(&it).is_some());
    let top = crate::manifests::folders_above(path).take_while(is_package).last().unwrap_or(path);
    String::from_utf8_lossy(stem(symtrail_lang::paths::file_name(top))).into_owned()
}

/// Each file of the module `dotted`, after the folder that it is imported from and its own path.
fn roots_with(project: &dyn Project, dotted: &str) -> Vec<(Vec<u8>, Vec<u8>, FileId)> {
    let suffixes = ENDINGS.map(|ending| dotted.replace('.', "/") + ending);
    let each = suffixes.iter().flat_map(|suffix| {
        project.files_ending_with(suffix.as_bytes()).into_iter().map(|file| {
            let path = project.path(file).into_owned();
            (path[..path.len() - suffix.len()].to_vec(), path, file)
        })
    });
    each.filter(|(root, ..)| project.file_at(&[root, &b"__init__.py"[..]].concat()).is_none()).collect()
}
