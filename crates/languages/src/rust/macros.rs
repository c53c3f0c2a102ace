//! Where macros are defined, and the types of the library's.

use symtrail_checker::prelude::*;
use symtrail_frontend::{by_name, prefer};
use symtrail_outline::Key;

use super::manifest::CargoManifest;
use crate::files::is_among;
use crate::manifests;

/// These never return.
const DIVERGING: &str = "panic unreachable unimplemented todo bail";
/// The library's macros and attributes that every crate has, and the traits that can be derived.
const BUILT_IN: &str = "assert assert_eq assert_ne cfg cfg_attr concat dbg debug_assert debug_assert_eq derive env eprint \
                        eprintln format format_args include include_bytes include_str matches panic print println stringify \
                        test thread_local todo unimplemented unreachable vec write writeln Clone Copy Debug Default Eq Hash \
                        Ord PartialEq PartialOrd";

/// The `macro_rules!` of this name in the package that `at` is in. A macro is seen by its place in the crate's text,
/// and not through modules.
pub(super) fn in_package<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str) -> Found<'a> {
    let package_of = |file| manifests::above::<CargoManifest>(c, file).next().map(|it| it.file);
    let Some(file) = c.file_of(at) else { return Found::default() };
    let mut files = c.files_under(c.home(at), &[Key::macro_named(name)]);
    files.retain(|&it| package_of(it) == package_of(file));
    by_name::sort_nearest_first(c.session, &c.document(file).path, &mut files);
    let mut macros = c.declarations(files, name, |_, it| it.kind == Kind::Macro);
    macros.retain(|it| {
        it.owner().is_some_and(Node::is_module)
            && (it.file.id == file.0 || is_shared(c, *it) || !is_among(BUILT_IN, name))
    });
    prefer(&mut macros, |it| it.file.id == file.0);
    prefer(&mut macros, |it| is_shared(c, *it));
    let is_ambiguous = macros.iter().any(|it| it.file.id != macros[0].file.id);
    Found { is_ambiguous, ..Found::nodes(macros) }
}

/// Whether code outside the module of the macro can see it.
fn is_shared<'a>(c: &Checker<'a>, definition: Node<'a>) -> bool {
    let is_in_root = || {
        super::modules::parent(c, definition.file.root()).is_none()
            && c.document_of(definition).path.ends_with(b"lib.rs")
    };
    definition.decorator(&["macro_export"]).is_some() || is_in_root()
}

/// A macro that no scope has may come with `#[macro_use] extern crate`.
pub(super) fn from_other_crate<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str) -> Found<'a> {
    let root = super::modules::crate_root(c, at).filter(|_| !is_among(BUILT_IN, name));
    let crates =
        root.into_iter().flat_map(Node::children).filter(|it| it.is(Kind::Alias) && it.has(Modifiers::DECLARED));
    let mut each = crates.map(|it| c.member(&c.value_type(&c.imported(it, Want::Module)), name, Want::Macro));
    each.find(|it| c.is_ours(it)).unwrap_or_else(|| c.external(name))
}

/// The `impl $name` blocks of the macros that the module of `class` calls with it as their first argument.
pub(super) fn blocks_for<'a>(c: &Checker<'a>, class: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let found = c.once(class, "<macro blocks>", || {
        let calls = class.owner().into_iter().flat_map(|module| module.child(Field::Body).unwrap_or(module).children());
        let calls = calls.filter(|it| {
            it.kind() == NodeKind::MacroCall && it.child(Field::Argument).is_some_and(|it| it.text() == class.name())
        });
        let macros = calls.filter_map(|call| Some(c.meaning(call.value()?.name_node()?).first()?.decl));
        Found::nodes(macros.flat_map(|definition| {
            // The first name between a `$` and a `:` is the first parameter.
            let parameter = definition
                .text()
                .split('$')
                .map(|it| it.split(':').next().unwrap_or(it))
                .find(|it| it.chars().all(|it| it.is_alphanumeric() || it == '_'));
            let is_for_it =
                move |it: &Node| it.child(Field::Type).is_some_and(|it| it.text().strip_prefix('$') == parameter);
            definition
                .children()
                .filter(|it| it.is(Kind::Extension) && parameter.is_some())
                .filter(is_for_it)
                .collect::<Vec<_>>()
        }))
    });
    Vec::from_iter(found.instances().map(|it| it.decl)).into_iter()
}

/// The type of a call of a macro. Those of the project are not expanded.
pub(super) fn result<'a>(c: &Checker<'a>, call: Node<'a>) -> Option<Ty<'a>> {
    let word = call.value()?.name_node()?;
    let first = || call.child(Field::Argument).map(|it| c.type_of(it)).unwrap_or_default();
    Some(match word.text() {
        name if is_among(DIVERGING, name) => Ty::never(),
        _ if c.is_ours(&c.meaning(word)) => Ty::default(),
        "vec" => c.library_class(call, "Vec", vec![c.without_literals(first())]),
        "format" => c.library_class(call, "String", Vec::new()),
        "dbg" => first(),
        "ready" => first().argument(0),
        _ => c.opaque(&[]),
    })
}
