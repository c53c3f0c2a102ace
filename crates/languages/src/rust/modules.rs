//! Modules form a tree for each crate, laid out in folders, and `Cargo.toml` says what other crates are called.

use foldhash::HashMap;
use parking_lot::Mutex;
use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, by_name};
use symtrail_lang::paths::{file_name, folder, stem};
use symtrail_outline::{Key, Role};

use super::manifest::{CargoManifest, Dependency};
use crate::files::{is_among, join};
use crate::manifests::{self, ManifestFile};

/// The folders in which each file is a crate.
const TARGET_FOLDERS: [&[u8]; 4] = [b"tests", b"examples", b"benches", b"bin"];
/// No real modules nest so deep, but `#[path]` can make a circle of them.
const MAX_NESTING: usize = 64;
/// How many files are read in search of the one that declares a module.
const MAX_SEARCHED: usize = 24;

/// For each file, the file that declares it as a module and the place of the name there.
#[derive(Default)]
struct Declarers(Mutex<HashMap<FileId, Option<(FileId, u32)>>>);

/// The value of `#[path = "…"]`.
fn path_attribute(module: Node<'_>) -> Option<&str> {
    Some(module.decorator(&["path"])?.child(Field::Argument)?.unquoted())
}

/// The file of `mod name;`.
pub(super) fn file_of(c: &Checker, declaration: Node) -> Option<FileId> {
    let (project, path) = (c.home(declaration), &c.document_of(declaration).path);
    let mut inline: Vec<&str> = declaration
        .scopes()
        .filter(|it| it.is(Kind::Module))
        .map(|it| path_attribute(it).unwrap_or(it.name()))
        .collect();
    inline.reverse();
    let (inline, name) = (inline.join("/"), declaration.name().trim_start_matches("r#"));
    let owns_folder = matches!(file_name(path), b"mod.rs" | b"lib.rs" | b"main.rs")
        || (inline.is_empty() && path_attribute(declaration).is_some());
    // A crate's root and a file that `#[path]` names own their folders too, whatever they are called.
    let homes = path.strip_suffix(b".rs").filter(|_| !owns_folder).into_iter().chain([folder(path)]);
    let tails = path_attribute(declaration)
        .map_or_else(|| vec![format!("{name}.rs"), format!("{name}/mod.rs")], |it| vec![it.to_owned()]);
    let mut candidates = homes
        .flat_map(|home| tails.iter().filter_map(|tail| join(home, &format!("{inline}/{tail}"))).collect::<Vec<_>>());
    candidates.find_map(|candidate| project.file_at(&candidate).filter(|&it| Some(it) != c.file_of(declaration)))
}

/// The module that holds `module`.
pub(super) fn parent<'a>(c: &Checker<'a>, module: Node<'a>) -> Option<Node<'a>> {
    let declaration = if module.kind() == NodeKind::File {
        let (file, known) = (c.file_of(module)?, &c.session.state::<Declarers>().0);
        let declarer = known.lock().get(&file).copied();
        let declarer = declarer.unwrap_or_else(|| {
            let found = declaration_of(c, file).and_then(|it| Some((c.file_of(it)?, it.name_node()?.span().start)));
            *known.lock().entry(file).or_insert(found)
        });
        declarer.and_then(|(file, offset)| c.root(file)?.file.word_at(offset))?.parent()?
    } else {
        module
    };
    around(declaration)
}

/// The module that `node` is in.
pub(super) fn around(node: Node<'_>) -> Option<Node<'_>> {
    node.scopes().find(|it| it.is_module())
}

/// `module` and those that hold it, up to its crate's root.
pub(super) fn lineage<'c, 'a>(c: &'c Checker<'a>, module: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'c, 'a> {
    std::iter::successors(Some(module), |&it| parent(c, it)).take(MAX_NESTING)
}

fn declaration_of<'a>(c: &Checker<'a>, file: FileId) -> Option<Node<'a>> {
    let (project, path) = (c.session.home(file), &c.document(file).path);
    if matches!(file_name(path), b"lib.rs" | b"main.rs") {
        return None;
    }
    let name = String::from_utf8_lossy(if file_name(path) == b"mod.rs" {
        file_name(folder(path))
    } else {
        stem(file_name(path))
    });
    let declaration_in = |other: FileId, is_renamed: bool| {
        let modules =
            c.document(other).outline.symbols().filter(|it| it.kind == Kind::Module && it.role == Role::Declaration);
        let mut declarations =
            modules.filter(|it| is_renamed || it.name == name).filter_map(|it| c.declaration(other, &it));
        declarations.find(|&it| file_of(c, it) == Some(file))
    };
    let search = |mut files: Vec<FileId>, is_renamed| {
        files.retain(|&it| it != file && project.path(it).ends_with(b".rs"));
        by_name::sort_nearest_first(c.session, path, &mut files);
        files.sort_by_cached_key(|&it| {
            let other = project.path(it);
            (
                std::cmp::Reverse(by_name::shared_folders(path, &other)),
                other.iter().filter(|&&it| it == b'/').count(),
                file_name(&other) != b"lib.rs",
            )
        });
        files.into_iter().take(MAX_SEARCHED).find_map(|other| declaration_in(other, is_renamed))
    };
    let home = if file_name(path) == b"mod.rs" { folder(folder(path)) } else { folder(path) };
    let usual =
        ["mod.rs", "lib.rs", "main.rs"].into_iter().filter_map(|it| join(home, it)).chain([[home, b".rs"].concat()]);
    let usual = usual.filter_map(|it| project.file_at(&it)).find_map(|it| declaration_in(it, false));
    usual.or_else(|| search(c.files_under(project, &Key::named(&name)), false)).or_else(|| {
        (!is_target(c, file))
            .then(|| search(project.files_mentioning(&String::from_utf8_lossy(file_name(path))), true))?
    })
}

/// Whether Cargo takes `file` for the root of a crate.
fn is_target(c: &Checker, file: FileId) -> bool {
    let path = &c.document(file).path;
    let is_listed = |it: std::sync::Arc<ManifestFile<CargoManifest>>| {
        it.content
            .target_paths
            .iter()
            .chain([&it.content.library_path])
            .any(|target| join(&it.folder, target).is_some_and(|it| it == **path))
    };
    matches!(file_name(path), b"lib.rs" | b"main.rs" | b"build.rs")
        || TARGET_FOLDERS.contains(&file_name(folder(path)))
        || manifests::above(c, file).next().is_some_and(is_listed)
}

/// The root of the crate that `node` is in. A file that only a macro declares is taken to be in the library.
pub(super) fn crate_root<'a>(c: &Checker<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let top = lineage(c, node.file.root()).last()?;
    let library = || library_of(c, &*manifests::above(c, c.file_of(top)?).next()?);
    if c.file_of(top).is_none_or(|it| is_target(c, it)) { Some(top) } else { library().or(Some(top)) }
}

fn library_of<'a>(c: &Checker<'a>, manifest: &ManifestFile<CargoManifest>) -> Option<Node<'a>> {
    c.root(c.session.home(manifest.file).file_at(&join(&manifest.folder, &manifest.content.library_path)?)?)
}

/// The crate that the code at `at` calls `name`. Nothing if no manifest has it.
pub(super) fn other_crate<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str) -> Found<'a> {
    let Some(file) = c.file_of(at) else { return Found::default() };
    let found = |manifest: &ManifestFile<CargoManifest>| Found::nodes(library_of(c, manifest));
    let above: Vec<_> = manifests::above::<CargoManifest>(c, file).collect();
    // The package's manifest may leave the details to its workspace's.
    let listed = || above.iter().filter_map(|it| Some((it, it.content.dependencies.get(name)?)));
    let by_path = listed().find_map(|(it, dependency)| {
        c.home(at).file_at(&join(&it.folder, &format!("{}/Cargo.toml", dependency.path.as_ref()?))?)
    });
    if let Some(manifest) = by_path {
        return found(&manifests::read(c, manifest));
    }
    let detail = |get: fn(&Dependency) -> Option<&str>| listed().find_map(|it| get(it.1));
    let renamed = detail(|it| it.package.as_deref());
    let provides = |it: &CargoManifest| {
        renamed.map_or(it.library.as_deref() == Some(name), |renamed| it.package.as_deref() == Some(renamed))
    };
    let is_standard = is_among("std core alloc proc_macro test", name);
    let own = above.first().filter(|it| provides(&it.content)).cloned();
    let may_use = |it: &CargoManifest| {
        let is_listed =
            above.iter().any(|own| it.package.as_ref().is_some_and(|it| own.content.dependencies.contains_key(it)));
        provides(it)
            && (renamed.is_some() || is_listed || (!is_standard && above.first().is_none_or(|it| it.is_malformed)))
    };
    let provider = own.or_else(|| manifests::in_own_project(c, file, may_use)).or_else(|| {
        manifests::in_other_project(c, file, may_use, detail(|it| it.version.as_deref()), |it| it.version.as_deref())
    });
    match provider {
        Some(manifest) => found(&manifest),
        None if is_standard => c.external(name),
        None if listed().next().is_some() => {
            manifests::unprovided::<CargoManifest>(c, file, renamed.unwrap_or(name), c.external(name))
        }
        None => Found::default(),
    }
}

/// What the first word of a `use` means. A crate is tried before the globs, which may themselves start with it.
pub(super) fn path_start<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
    let name = word.text();
    let is_crate_import = word.parent().is_some_and(|it| it.has(Modifiers::DECLARED));
    let starts_with_name = |alias: Node| {
        let paths = std::iter::successors(Some(alias), |it| it.parent_if(NodeKind::Import)).filter_map(Node::value);
        paths.last().and_then(|it| it.descendants().next()).is_some_and(|first| first.text() == name)
    };
    let module = around(word);
    let mut scopes = word.scopes().take_while(|it| !it.is_module()).chain(module);
    let is_declared = scopes.any(|scope| {
        scope.declared(name).any(|it| c.accepts(it, want) && !(it.is(Kind::Alias) && starts_with_name(it)))
    });
    if is_declared && !is_crate_import {
        return c.in_scopes(word, name, want);
    }
    other_crate(c, word, name).or(|| {
        // Before the edition of 2018, a path starts at the root.
        let at_root =
            || crate_root(c, word).filter(|&it| Some(it) != module).map(|it| c.in_module(it, name, want, true));
        let is_own_name =
            word.ancestors().take_while(|it| !it.is_scope()).any(|it| it.is(Kind::Alias) && it.name() == name);
        let nearby = if is_crate_import || is_own_name { Found::default() } else { c.in_scopes(word, name, want) };
        if c.is_ours(&nearby) || nearby.first().is_some() {
            return nearby;
        }
        let ours = at_root().filter(|it| c.is_ours(it) && !is_crate_import).unwrap_or(nearby);
        ours.or(|| c.outside_unless_declared(word, name))
    })
}
