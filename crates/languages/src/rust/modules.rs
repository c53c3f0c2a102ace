//! Rust: modules form a tree for each crate, laid out in folders.

use symtrail_frontend::{FileId, Site, by_name};
use symtrail_lang::paths::folder;
use symtrail_outline::grammar::Use;
use symtrail_outline::{Kind, Span, base_name, name_parts};

use crate::files::join;
use crate::grammar::{Engine, Entity, Found, Lookups, Place, Sought, Usage, lists, module_parts};

const PRELUDE: &str = "std core alloc Option Some None Result Ok Err Vec String Box Default Clone Iterator From Into";
/// The folders in which each file is a crate.
const TARGET_FOLDERS: [&str; 4] = ["tests", "examples", "benches", "bin"];

pub(super) struct RustLookups;

impl Lookups for RustLookups {
    fn import_path(&self, rules: &Engine, place: Place, path: &str) -> Found {
        rules.rust_path(place, path)
    }

    fn in_file(&self, rules: &Engine, file: FileId, sought: Sought) -> Found {
        if sought.name == "super" { rules.rust_parent(file) } else { rules.in_module(file, None, sought) }
    }

    fn beyond_file(&self, rules: &Engine, place: Place, sought: Sought) -> Found {
        rules.rust_path_start(place, sought)
    }

    fn declared_module(&self, rules: &Engine, declaration: Site) -> Option<FileId> {
        rules.declared_module(declaration)
    }

    fn unparsed_use(&self, rules: &Engine, file: FileId, name: Span) -> Option<Use> {
        super::unparsed::use_at(rules, file, name)
    }

    /// A lifetime or a label names nothing in the project.
    fn special_name(&self, rules: &Engine, place: Place, name: Span) -> Option<Found> {
        Span::new(0, name.start).of(rules.text(place.file)).ends_with('\'').then(|| Entity::Outside.into())
    }

    fn may_be_replaced_by(&self, rules: &Engine, name: Span, site: Site) -> bool {
        rules.may_reach_through_trait(name, site)
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        let mut parts = module_parts(path, |stem| matches!(stem, "mod" | "lib" | "main"));
        let root = parts.iter().rposition(|&part| part == "src");
        parts.drain(root.map_or(0..0, |root| root..root + 1));
        match written {
            ["crate", inner @ ..] => root.map_or(parts.ends_with(inner), |root| parts[root..] == *inner),
            _ => parts.ends_with(written),
        }
    }
}

impl Engine<'_> {
    fn rust_path(&self, place: Place, path: &str) -> Found {
        let (outer, name) = path.rsplit_once("::").unwrap_or(("", path));
        // A word that the path goes on from is a module or a type.
        let after = self.text(place.file).get(place.offset as usize + name.len()..).unwrap_or("");
        let sought =
            Sought::new(name, if place.sees_locals && after.starts_with("::") { Usage::Type } else { Usage::Any });
        let place = Place { sees_locals: false, ..place };
        if outer.is_empty() {
            return self.look_up(place, Sought { usage: Usage::Type, ..sought });
        }
        self.path_from(name_parts(outer), |head| self.look_up(place, head)).then(|scope| self.member(scope, sought))
    }

    /// What starts a path and is in no scope: `crate`, `self`, `super`, or another crate.
    fn rust_path_start(&self, place: Place, sought: Sought) -> Found {
        let document = self.document(place.file);
        let mut inline =
            self.holders(place).into_iter().filter(|it| it.kind == Kind::Module).map(|it| document.site(&it));
        match sought.name {
            "self" => inline.next().unwrap_or(Site::file(place.file)).into(),
            "super" if inline.next().is_some() => inline.next().unwrap_or(Site::file(place.file)).into(),
            "super" => self.rust_parent(place.file),
            "crate" => {
                let chain = std::iter::successors(Some(place.file), |&file| self.parent_module(file));
                Found::one_of(chain.last().map(Site::file))
            }
            // A glob import that could not be followed may have replaced a name of the prelude.
            name if lists(PRELUDE, name) && name != "Result" => Entity::Outside.into(),
            name if sought.usage == Usage::Type && name.starts_with(char::is_lowercase) => self.other_crate(name),
            _ => Found::default(),
        }
    }

    fn rust_parent(&self, file: FileId) -> Found {
        Found::one_of(self.parent_module(file).map(Site::file))
    }

    /// The parent is always in a folder above, or is a crate's root, so a chain of them ends.
    fn parent_module(&self, file: FileId) -> Option<FileId> {
        let path = &self.document(file).path;
        if is_named(path, "lib.rs") || is_named(path, "main.rs") {
            return None;
        }
        let home = if is_named(path, "mod.rs") { folder(folder(path)) } else { folder(path) };
        let inside = ["mod.rs", "lib.rs", "main.rs"].into_iter().filter_map(|name| join(home, name));
        let mut candidates = inside.chain([[home, b".rs"].concat()]);
        candidates.find_map(|candidate| self.session.project.file_at(&candidate)).filter(|&parent| parent != file)
    }

    /// The file of `mod name;`.
    fn declared_module(&self, declaration: Site) -> Option<FileId> {
        let (document, module) = (self.document(declaration.file), self.symbol(declaration)?);
        let path = &document.path;
        let owns_folder = ["mod.rs", "lib.rs", "main.rs", "build.rs"].iter().any(|name| is_named(path, name))
            || TARGET_FOLDERS.iter().any(|name| is_named(folder(path), name));
        let mut parts = document.outline.scope_parts(&module);
        parts.push(module.name);
        let homes = path.strip_suffix(b".rs").into_iter().chain(owns_folder.then(|| folder(path)));
        let stems = homes.filter_map(|home| join(home, &parts.join("/")));
        let mut candidates = stems.flat_map(|stem| [[&stem[..], b".rs"].concat(), [&stem[..], b"/mod.rs"].concat()]);
        candidates.find_map(|candidate| self.session.project.file_at(&candidate))
    }

    /// Whether a path from outside, as `String::from` and `Default::default` are, may lead to the project's `member`.
    fn may_reach_through_trait(&self, name: Span, member: Site) -> bool {
        let file = self.origin.file;
        let (Some(Use::Member { receiver }), Some(block)) = (self.use_at(file, name), self.parent(member)) else {
            return false;
        };
        let word = self.bodies(file).core(receiver).of(self.text(file));
        let is_for_outside = || !self.extended_type(block).sites().any(|extended| self.is_type(extended));
        let may_apply = self.symbol(block).is_some_and(|symbol| match (symbol.kind, symbol.bases().next()) {
            (Kind::Interface, _) => true,
            (Kind::Extension, Some(base)) => word == symbol.name || word == base_name(base) || is_for_outside(),
            _ => false,
        });
        may_apply && self.name_at(file, name).entities == [Entity::Outside]
    }

    fn other_crate(&self, name: &str) -> Found {
        let project = self.session.project;
        let mut manifests = project.files_ending_with(b"Cargo.toml");
        by_name::sort_nearest_first(self.session, &self.origin.path, &mut manifests);
        let is_it = |written: &str| written.trim().trim_matches('"').replace('-', "_") == name;
        let lines = |manifest: FileId| self.text(manifest).lines();
        let package =
            manifests.iter().find(|&&it| lines(it).find_map(|line| line.strip_prefix("name = ")).is_some_and(is_it));
        if let Some(&manifest) = package {
            let root = join(folder(&self.document(manifest).path), "src/lib.rs");
            return Found::one_of(root.and_then(|root| project.file_at(&root)).map(Site::file));
        }
        // Otherwise it may be a module that a macro declares, or a crate of ours under another name.
        let is_dependency = |line: &str| {
            let key = line.rsplit_once("dependencies.").map_or(line, |(_, key)| key).split(['=', '.', ']']).next();
            key.is_some_and(is_it) && !line.contains("package")
        };
        if manifests.iter().any(|&it| lines(it).any(is_dependency)) { Entity::Outside.into() } else { Found::default() }
    }
}

fn is_named(path: &[u8], name: &str) -> bool {
    matches!(path.strip_suffix(name.as_bytes()), Some([] | [.., b'/']))
}
