//! A package is a folder, and `go.mod` says what the folders are called.

use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, prefer};
use symtrail_lang::paths::{file_name, folder, stem};
use symtrail_outline::{Key, Symbol};

use super::manifest::GoModule;
use crate::files::{is_among, join};
use crate::manifests;

/// The build tags of the platform whose files come first, where a package has some for each.
const USUAL_TAGS: &str = "linux unix amd64 cgo gc";
const OTHER_PLATFORMS: &str =
    "windows darwin js wasm wasip1 plan9 freebsd openbsd netbsd solaris aix android ios arm arm64 386";

/// The package that the file `from` imports as `path`.
pub(super) fn imported<'a>(c: &Checker<'a>, from: FileId, path: &'a str) -> Found<'a> {
    let package = |home, folder: &[u8]| Found::of_type(Ty::package(home, &String::from_utf8_lossy(folder)));
    let rest_after = |module: &str| {
        path.strip_prefix(module).filter(|rest| !module.is_empty() && (rest.is_empty() || rest.starts_with('/')))
    };
    let own = manifests::above::<GoModule>(c, from).next();
    let replaced = own.iter().flat_map(|own| own.content.replacements.iter().map(move |it| (own, it)));
    let mut replaced =
        replaced.filter_map(|(own, (module, to))| join(&own.folder, &format!("{to}{}", rest_after(module)?)));
    if let Some(folder) = replaced.next() {
        return package(from, &folder);
    }
    // A module may lie inside another's path, so the longest that is ours or is required is the one.
    let project = c.session.home(from);
    let ours = manifests::all::<GoModule>(c, project);
    let required = own
        .iter()
        .flat_map(|it| &it.content.requirements)
        .filter(|it| rest_after(&it.0).is_some())
        .max_by_key(|it| it.0.len());
    let modules = ours.iter().chain(&own).map(|it| &*it.content.path).chain(required.map(|it| &*it.0));
    let module = modules.filter(|it| rest_after(it).is_some()).max_by_key(|it| it.len());
    let provides = |it: &GoModule| module.map_or(rest_after(&it.path).is_some(), |module| it.path == module);
    let provider =
        own.clone().filter(|it| provides(&it.content)).or_else(|| manifests::in_own_project(c, from, provides));
    let is_standard = !path.split('/').next().unwrap_or("").contains('.') && required.is_none();
    let elsewhere =
        || manifests::in_other_project(c, from, provides, required.map(|it| &*it.1), |_| None).filter(|_| !is_standard);
    let unlisted = if provider.is_none() { unlisted(c, from, path, ours.is_empty()) } else { None };
    match (provider.or_else(|| unlisted.is_none().then(elsewhere)?), unlisted) {
        (Some(it), _) => rest_after(&it.content.path)
            .and_then(|rest| join(&it.folder, rest))
            .map(|folder| package(it.file, &folder))
            .unwrap_or_default(),
        (None, Some((folder, is_sure))) => package(from, &folder).guess_if(!is_sure),
        (None, None) if is_standard => c.external(package_name(path)),
        (None, None) => {
            manifests::unprovided::<GoModule>(c, from, module.unwrap_or(path), c.external(package_name(path)))
        }
    }
}

/// The folder of a package that is vendored, or is in a project with no `go.mod`, and whether it surely is the one.
fn unlisted(c: &Checker, from: FileId, path: &str, has_no_modules: bool) -> Option<(Vec<u8>, bool)> {
    let (project, origin) = (c.session.home(from), &c.document(from).path);
    // Each serves only the code below the folder that holds it.
    let serves = |root: &[u8]| {
        root.strip_suffix(b"vendor/")
            .or(root.ends_with(b"src/").then_some(root))
            .is_some_and(|it| origin.starts_with(it))
    };
    let files = c.files_under(project, &[Key::namespace("", package_name(path))]);
    let folders = files.into_iter().map(|file| folder(&project.path(file)).to_vec());
    let candidates = folders.filter_map(|folder| match folder.strip_suffix(path.as_bytes()) {
        Some(root) if serves(root) || (root.is_empty() && has_no_modules) => Some((folder, true)),
        _ => (has_no_modules && path.contains('.') && path.as_bytes().ends_with(&folder)).then_some((folder, false)),
    });
    candidates.max_by_key(|(folder, is_sure)| (*is_sure, folder.len()))
}

/// What a package is called, by custom: `yaml` for `gopkg.in/yaml.v3` and for `a.org/go-yaml/v2`.
fn package_name(path: &str) -> &str {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|n| n > 1));
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

/// The package that a file imports under its own `name`.
pub(super) fn unnamed_import<'a>(c: &Checker<'a>, package: Node<'a>, name: &'a str) -> Found<'a> {
    let mut imports = package.declared(special_names::UNNAMED_IMPORT);
    if let Some(import) =
        imports.clone().find(|it| it.value().is_some_and(|path| package_name(path.unquoted()) == name))
    {
        return c.imported(import, Want::Any);
    }
    // A package need not be named after its folder.
    let may_be_it = |import: &Node| import.value().is_some_and(|path| path.unquoted().contains(['.', '/']));
    let files = std::cell::LazyCell::new(|| {
        c.file_of(package)
            .map(|home| {
                c.projects(home).flat_map(|it| c.files_under(it, &[Key::namespace("", name)])).collect::<Vec<_>>()
            })
            .unwrap_or_default()
    });
    let is_it = |import: &Node<'a>| match c.imported(*import, Want::Any).generated().map(Ty::form) {
        Some(Form::Package(_, wanted)) => {
            files.iter().any(|&file| folder(&c.session.project.path(file)) == wanted.as_bytes())
        }
        _ => false,
    };
    let import =
        imports.find(|it| may_be_it(it) && name.starts_with(char::is_lowercase) && !files.is_empty() && is_it(it));
    import.map(|it| c.imported(it, Want::Any)).unwrap_or_default()
}

/// What the files in the folder `wanted` declare. `package` is given from inside it, where a package of tests may lie
/// beside the real one.
pub(super) fn in_folder<'a>(
    c: &Checker<'a>,
    home: FileId,
    wanted: &[u8],
    package: Option<&str>,
    name: &'a str,
    want: Want,
) -> Found<'a> {
    let is_package =
        |it: Symbol| it.kind == Kind::Namespace && package.map_or(!it.name.ends_with("_test"), |name| it.name == name);
    let search = |keys: &[Key]| {
        let files = files_in(c, home, wanted, keys);
        c.declarations(files, name, |document, it| {
            it.qualifier.is_empty() && document.outline.ancestors(it).next().is_some_and(is_package)
        })
    };
    let by_custom = String::from_utf8_lossy(wanted);
    let mut declarations = search(&[Key::member(package.unwrap_or(package_name(&by_custom)), name)]);
    if declarations.is_empty() && package.is_none() {
        declarations = search(&Key::named(name));
    }
    declarations.retain(|&it| c.accepts(it, want));
    Found::nodes(for_platform(c, declarations))
}

pub(super) fn files_in(c: &Checker, home: FileId, wanted: &[u8], keys: &[Key]) -> Vec<FileId> {
    let project = c.session.home(home);
    let mut files = c.files_under(project, keys);
    files.retain(|&file| folder(&project.path(file)) == wanted);
    files
}

/// Orders the declarations of one name, which are each for some platform. Tests and ignored files count last.
pub(super) fn for_platform<'a>(c: &Checker<'a>, mut declarations: Vec<Node<'a>>) -> Vec<Node<'a>> {
    prefer(&mut declarations, |it| constraint(*it) != Some("ignore"));
    declarations.sort_by_cached_key(|&declaration| {
        let path = &c.document_of(declaration).path;
        let suffix =
            String::from_utf8_lossy(stem(file_name(path)).rsplit(|&byte| byte == b'_').next().unwrap_or_default())
                .into_owned();
        let holds = |term: &str| {
            let tag = term.trim_matches(['(', ')', ' ', '!']);
            (is_among(USUAL_TAGS, tag) || tag.starts_with("go1")) != term.contains('!')
        };
        let is_built =
            constraint(declaration).is_none_or(|it| it.split("||").any(|terms| terms.split("&&").all(holds)));
        (is_among(OTHER_PLATFORMS, &suffix) || !is_built, suffix == "test")
    });
    declarations
}

/// What follows `//go:build` in the file of `node`.
fn constraint(node: Node<'_>) -> Option<&str> {
    let head = node.file.text().lines().take_while(|line| !line.starts_with("package "));
    head.filter_map(|line| line.strip_prefix("//go:build ")).map(str::trim).next()
}

/// The file that stands for a package: the one named after it, or the first.
pub(super) fn main_file(c: &Checker, home: FileId, package: &str) -> Option<FileId> {
    let project = c.session.home(home);
    let module = manifests::above::<GoModule>(c, home).next().filter(|it| *it.folder == *package.as_bytes());
    let path = module.as_ref().map_or(package, |it| &it.content.path);
    let (name, last) = (package_name(path), path.rsplit('/').next().unwrap_or(path));
    let names = [name, &last.replace(['-', '.'], ""), &last.replace('-', "_"), "main"].map(|it| Key::namespace("", it));
    let mut files = files_in(c, home, package.as_bytes(), &names);
    if files.is_empty() {
        files = project.files_mentioning("package");
        files.retain(|&file| project.path(file).ends_with(b".go") && folder(&project.path(file)) == package.as_bytes());
    }
    let namesake = format!("{name}.go");
    files.into_iter().min_by_key(|&file| (file_name(&project.path(file)) != namesake.as_bytes(), project.path(file)))
}
