//! Namespaces, `using` directives, and what is found through them in other files.
//!
//! Only the whole name of a namespace is on record. So the `A` of `A.B.C` is known for one by the words after it.

use std::cmp::Reverse;

use symtrail_checker::Outlined;
use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, SessionMap, by_name};
use symtrail_outline::{ImportKind, Key, name_parts};

/// No namespace has more parts.
const MAX_PARTS: usize = 12;
/// How many of the files that have the word `global` are searched for global usings, nearest first.
const MAX_FILES_WITH_USINGS: usize = 64;

/// The names of the namespaces and classes around `node`, outermost first.
fn scope_parts(node: Node<'_>) -> Vec<&str> {
    let holders = node.scopes().filter(|it| it.is(Kind::Namespace) || it.is_class());
    let mut parts: Vec<&str> = holders.flat_map(|it| name_parts(it.name()).rev()).map(str::trim).collect();
    parts.reverse();
    parts
}

/// The namespaces that hold `node`, from the innermost to the global one.
fn enclosing(node: Node) -> Vec<String> {
    let namespace = std::iter::once(node).chain(node.scopes()).find(|it| it.is(Kind::Namespace));
    let parts = namespace.map(|it| [scope_parts(it), name_parts(it.name()).collect()].concat()).unwrap_or_default();
    (0..=parts.len().min(MAX_PARTS)).rev().map(|length| parts[..length].join(".")).collect()
}

fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

/// `namespace A.B` also sees what is in `A`.
pub(super) fn in_other_files<'a>(c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let Some(home) = c.file_of(module).filter(|_| want != Want::Call) else { return Found::default() };
    let levels = enclosing(module).into_iter().take(name_parts(module.name()).count().max(1));
    let mut each = levels.map(|level| c.in_package(c.home(module), home, &level, name, want));
    each.find(|found| !found.is_empty()).unwrap_or_default()
}

/// The types with the name of `class` in its own scope.
fn outlined_namesakes<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Outlined<'a>> {
    let (scope, name) = (scope_parts(class), class.name());
    let files = c.files_under(c.home(class), &[Key::member(scope.last().unwrap_or(&""), name)]);
    c.outlined(files, name, |document, symbol| symbol.kind.is_type() && document.outline.scope_parts(symbol) == scope)
}

/// The namespaces around `class` may have a namesake of it with another number of type parameters.
pub(super) fn namesakes<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    let mut symbols = outlined_namesakes(c, class);
    c.keep_nearest_copies(c.document_of(class).file, &mut symbols);
    c.parse_all(&symbols)
}

/// All the parts of a partial class.
pub(super) fn parts<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    let is_part =
        |it: &Node| it.has(Modifiers::PARTIAL) && it.type_parameters().count() == class.type_parameters().count();
    let mut symbols = outlined_namesakes(c, class);
    c.drop_copies_of(class, &mut symbols);
    c.parse_all(&symbols).into_iter().filter(is_part).collect()
}

/// What the namespace `path` has under `name`.
pub(super) fn member<'a>(c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
    let found = if want == Want::Call { Found::default() } else { c.in_any_package(home, path, name, want) };
    found.or(|| {
        let inner = joined(path, name);
        if want == Want::Module || (want == Want::Any && c.has_package(home, &inner)) {
            return Found::of_type(Ty::package(home, &inner));
        }
        // A library may add to a namespace of the project's, but more likely some type was not followed.
        let (library, root) = (c.in_library(name, want), c.root(home));
        let is_ours = want == Want::Call || c.has_package(home, path);
        root.filter(|_| is_ours && library.first().is_none()).map_or(library, |it| c.outside_unless_declared(it, name))
    })
}

/// `word` as a namespace in `outer`, if it and some of the words after it spell one.
pub(super) fn inner<'a>(c: &Checker<'a>, outer: &str, word: Node<'a>) -> Option<Found<'a>> {
    let home = c.file_of(word)?;
    let next = |it: &Node<'a>| it.parent_if(NodeKind::Member).filter(|_| it.field() == Field::Value);
    let mut path = outer.to_owned();
    let mut paths = std::iter::successors(Some(named_by(word)), next).take(MAX_PARTS).map(|part| {
        path = joined(&path, part.name());
        path.clone()
    });
    paths.any(|path| c.has_package(home, &path)).then(|| Found::of_type(Ty::package(home, &joined(outer, word.text()))))
}

/// The namespace that the first word of a qualified name means.
pub(super) fn qualifier<'a>(c: &Checker<'a>, word: Node<'a>) -> Found<'a> {
    let levels = word.parent_if(NodeKind::Member).map(|_| enclosing(word)).unwrap_or_default();
    levels.iter().find_map(|level| inner(c, level, word)).unwrap_or_default()
}

/// What the first word of a `using`, or the word after `global::`, means.
pub(super) fn path_start<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
    let Some(home) = c.file_of(word) else { return Found::default() };
    let is_rooted = word.file.text()[..word.span().start as usize].ends_with("::");
    let levels = if is_rooted { vec![String::new()] } else { enclosing(word) };
    let in_level = |level: &String| {
        let class = Some(c.in_any_package(home, level, word.text(), Want::Type)).filter(|it| !it.is_empty());
        inner(c, level, word).or(class)
    };
    levels.iter().find_map(in_level).unwrap_or_else(|| match want {
        Want::Module => Found::of_type(Ty::package(home, word.text())),
        _ => c.in_library(word.text(), want),
    })
}

type FileAndPath = (FileId, Box<[u8]>);

/// For each project, by its address, the C# files that have the word `global`.
#[derive(Default)]
struct FilesWithGlobal(SessionMap<usize, Vec<FileAndPath>>);

fn nearest_files_with_global<'a>(c: &Checker<'a>, at: Node<'a>) -> impl Iterator<Item = FileId> {
    let (project, known) = (c.home(at), &c.session.state::<FilesWithGlobal>().0);
    let address = std::ptr::from_ref(project).addr();
    let all = known.get(&address).unwrap_or_else(|| {
        let files =
            project.files_mentioning("global").into_iter().filter(|&it| project.language(it) == at.file.language);
        known.insert(address, files.map(|it| (it, project.path(it).into())).collect())
    });
    let (mut files, origin) = (Vec::from_iter(all.iter().filter(|it| it.0.0 != at.file.id)), &c.document_of(at).path);
    files.sort_by_cached_key(|(_, path)| Reverse(by_name::shared_folders(origin, path)));
    files.into_iter().take(MAX_FILES_WITH_USINGS).map(|it| it.0)
}

/// The `global using` directives of the other files near `at`.
fn global_usings<'a>(c: &Checker<'a>, at: Node<'a>) -> Vec<Node<'a>> {
    let found = c.once(at.file.root(), "global using", || {
        let has_one = |file: &FileId| {
            let document = c.document(*file);
            let is_using = |kind| matches!(kind, ImportKind::Everything | ImportKind::Name);
            document.outline.imports().any(|it| is_using(it.kind)) && c.session.text(document).contains("global using ")
        };
        let roots = nearest_files_with_global(c, at).filter(has_one).filter_map(|file| c.root(file));
        Found::nodes(roots.flat_map(Node::children).filter(|it| it.is(Kind::Alias) && it.has(Modifiers::EXPORTED)))
    });
    found.instances().map(|it| it.decl).collect()
}

pub(super) fn through_global_usings<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let usings = if c.is_library(at) { Vec::new() } else { global_usings(c, at) };
    let mut each = usings.into_iter().filter_map(|using| match using.has(Modifiers::WILDCARD) {
        true => Some(c.member(&c.imported_type(using), name, want)).filter(|it| it.first().is_some() && c.is_ours(it)),
        false => (using.name() == name).then(|| c.imported(using, want)),
    });
    each.next().unwrap_or_default()
}

/// The extensions called `name` in the namespaces and static classes that the code at `at` uses.
pub(super) fn extensions<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
    let Some((module, home)) = at.scopes().find(|it| it.is_module()).zip(c.file_of(at)) else { return Vec::new() };
    let found = c.once(module, name, || {
        let own = std::iter::once(module).chain(module.scopes()).flat_map(|it| it.declared(special_names::WILDCARD));
        let mut used = enclosing(module);
        used.extend(own.chain(global_usings(c, at)).filter_map(|using| match c.imported_type(using).form() {
            Form::Package(_, path) => Some(path.to_owned()),
            Form::Compound(Shape::Meta, [class]) => {
                class.class().map(|it| joined(&scope_parts(it).join("."), it.name()))
            }
            _ => None,
        }));
        let mut each = c.projects(home).map(|project| {
            c.declarations(c.files_under(project, &Key::named(name)), name, |document, symbol| {
                let is_in_block = symbol
                    .parent
                    .and_then(|it| document.outline.symbol(it))
                    .is_some_and(|it| it.kind == Kind::Extension);
                let scope = document.outline.scope_parts(symbol);
                let class = &scope[..scope.len().saturating_sub(usize::from(is_in_block))];
                let is_used =
                    [class, &class[..class.len().saturating_sub(1)]].iter().any(|it| used.contains(&it.join(".")));
                is_used && (is_in_block || symbol.signature.of(c.session.text(document)).contains("this "))
            })
        });
        Found::nodes(each.find(|it| !it.is_empty()).unwrap_or_default())
    });
    found.instances().map(|it| it.decl).collect()
}
