//! What a name or a member means, where C# has more rules than the common ones.

use symtrail_checker::prelude::*;
use symtrail_outline::{Key, Span};
use symtrail_sema::Referent;

use super::namespaces;

/// The keywords that stand for classes of the library.
const PRIMITIVES: [(&str, &str); 16] = [
    ("bool", "Boolean"),
    ("byte", "Byte"),
    ("sbyte", "SByte"),
    ("char", "Char"),
    ("short", "Int16"),
    ("ushort", "UInt16"),
    ("int", "Int32"),
    ("uint", "UInt32"),
    ("long", "Int64"),
    ("ulong", "UInt64"),
    ("float", "Single"),
    ("double", "Double"),
    ("decimal", "Decimal"),
    ("string", "String"),
    ("object", "Object"),
    ("void", "Void"),
];

/// How far from a member the tuple that names it is looked for.
const TUPLE_SEARCH_BYTES: u32 = 16 << 10;

/// What `word` means, if it is a name or a member outside the path of a `using`.
pub(super) fn meaning<'a>(c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
    let (named, want) = (named_by(word), Want::of(word, c));
    if let Some(entry) = word
        .parent_if(NodeKind::Entry)
        .filter(|it| word.field() == Field::Name && it.parent_if(NodeKind::Tuple).is_some())
    {
        return Some(Found::nodes([entry]));
    }
    if !matches!(named.kind(), NodeKind::Name | NodeKind::Member) || matches!(want, Want::Module | Want::Any) {
        return None;
    }
    if let Some((_, class)) =
        PRIMITIVES.iter().find(|(keyword, _)| *keyword == word.text() && named == word && !is_verbatim(word))
    {
        return Some(c.in_library(class, Want::Type));
    }
    let find = |name, want| if named == word { in_scopes(c, word, name, want) } else { member(c, word, name, want) };
    let name = attribute_class(c, word).filter(|it| find(it, want).first().is_some()).unwrap_or(word.text());
    let found = find(name, want);
    // A call may be of a delegate, and what follows `is` may be a constant.
    let may_be_value = want == Want::Call || (named.field() == Field::Type && named.parent_if(NodeKind::Is).is_some());
    if may_be_value && (found.first().is_none() || found.is_guess) {
        let value = find(name, Want::Value);
        let is_variable = value.first().is_some_and(|it| !it.decl.is_class() && !it.decl.is_function());
        if is_variable && (want != Want::Call || c.value_type(&value).class().is_none()) {
            return Some(value);
        }
    }
    Some(with_arity(c, word, found))
}

fn is_verbatim(word: Node) -> bool {
    word.file.text()[..word.span().start as usize].ends_with('@')
}

/// `[Hot]` may mean `HotAttribute`.
fn attribute_class<'a>(c: &Checker<'a>, word: Node<'a>) -> Option<&'a str> {
    call_of(word).filter(|it| it.field() == Field::Decorator)?;
    let name = format!("{}Attribute", word.text());
    let files = c.files_under(c.home(word), &Key::named(&name)).into_iter().take(1).chain(c.file_of(word));
    c.declarations(files, &name, |_, symbol| symbol.kind.is_type()).first().map(|it| it.name())
}

/// Types and methods of one name may differ in their number of type parameters.
fn with_arity<'a>(c: &Checker<'a>, word: Node<'a>, mut found: Found<'a>) -> Found<'a> {
    let named = named_by(word);
    let application = named.parent_if(NodeKind::Apply).filter(|_| named.field() == Field::Value);
    // The arguments are left out in `typeof(List<>)`.
    let count = application.map_or(0, |it| match it.all(Field::Argument).count() {
        0 => Span::new(named.span().end, it.span().end).of(it.file.text()).matches(',').count() + 1,
        count => count,
    });
    let is_aliased = found.first().is_some_and(|it| it.decl.name() != word.text());
    let fits = |decl: Node| decl.type_parameters().count() == count || (count == 0 && decl.is_function());
    if found.instances().any(|it| fits(it.decl)) {
        found.referents.retain(|it| !matches!(it, Referent::Declared(bound) if !fits(bound.decl)));
        return found;
    }
    match found.first().map(|it| it.decl).filter(|it| !is_aliased && (it.is_class() || it.is(Kind::Type))) {
        Some(class) if c.is_library(class) => c.external(word.text()),
        Some(class) => Found::nodes(namespaces::namesakes(c, class).into_iter().filter(|&it| fits(it))).or(|| {
            let library = Found::nodes(c.library(word).declared(word.text()).filter(|&it| fits(it)));
            library.or(|| c.external(word.text())).guess_if(true)
        }),
        None => found,
    }
}

fn in_scopes<'a>(c: &Checker<'a>, word: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let found = c.in_scopes(word, name, want);
    let declaration = found.first().map(|it| it.decl);
    let is_local = declaration.and_then(Node::owner).is_some_and(|it| !it.is_class() && !it.is_module());
    if want == Want::Value && !is_local {
        let receiver = word.scopes().find(|it| it.is(Kind::Extension)).and_then(|it| it.parameters().next());
        if let Some(receiver) = receiver.filter(|it| it.name() == name) {
            return Found::nodes([receiver]);
        }
        let property = word
            .scopes()
            .find(|it| it.is(Kind::Field))
            .filter(|_| name == "value" || (name == "field" && declaration.is_none()));
        if let Some(property) = property {
            return Found::of_type(c.declared_type(property));
        }
    }
    // A property may have the name of its type. What follows it says which is meant.
    let access = word.parent_if(NodeKind::Member).filter(|_| {
        declaration.is_some_and(|it| it.is_variable() && it.declared_type().is_some_and(|it| it.name() == name))
    });
    let is_static = |access: Node<'a>| {
        let member = c.member(&c.value_type(&found), access.name(), Want::Any);
        member.first().is_some_and(|it| it.decl.has(Modifiers::STATIC) || it.decl.is_class())
    };
    if access.is_some_and(is_static) { c.in_scopes(word, name, Want::Type) } else { found }
}

fn member<'a>(c: &Checker<'a>, word: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let access = named_by(word);
    let object = c.type_at(access, Field::Value);
    let owner = c.apparent(&object, Some(access));
    let found = c.member(&owner, name, want);
    match owner.form() {
        Form::Package(_, path) if !c.is_ours(&found) => return namespaces::inner(c, path, word).unwrap_or(found),
        Form::Compound(Shape::Tuple, parts) if want == Want::Value => return tuple_element(word, parts),
        Form::Function(_) if name == "Invoke" => return Found::of_type(owner),
        // A nullable value has the type that it holds.
        Form::Class(class)
            if matches!(class.decl.declares(), Some(Kind::Struct | Kind::Enum)) && found.first().is_none() =>
        {
            match name {
                "Value" => return Found::of_type(owner),
                "HasValue" | "GetValueOrDefault" => return c.external(name),
                _ => {}
            }
        }
        _ => {}
    }
    let fits_call = call_of(word).is_none_or(|call| c.takes_count(call, &found));
    let is_settled =
        found.first().is_some() && !found.is_guess && fits_call && (c.is_ours(&found) || want != Want::Call);
    if is_settled || want == Want::Type || !owner.is_known() || matches!(owner.form(), Form::Package(..)) {
        return found;
    }
    let candidates = namespaces::extensions(c, word, name).into_iter().filter(|&it| c.accepts(it, want));
    let is_static = owner.instance().is_known();
    let candidates = candidates.filter(|it| !is_static || it.owner().is_some_and(|it| it.is(Kind::Extension)));
    let mut added = c.extending(&object.instance().or_else(|| object.clone()), candidates);
    let fits_extension = call_of(word).is_none_or(|call| c.takes_count(call, &added));
    if added.is_empty() || !fits_extension || (found.first().is_some() && fits_call && added.is_guess) {
        // The library has extensions of its own.
        return if found.is_empty() && found.gaps.is_empty() { c.outside_unless_declared(word, name) } else { found };
    }
    // The model writes LINQ as members, which are overloads beside the project's extensions.
    added.referents.extend(found.instances().filter(|it| c.is_library(it.decl)).cloned().map(Referent::Declared));
    added
}

/// A tuple's type keeps no names, so the nearest tuple in the file that has this one is taken for it.
fn tuple_element<'a>(word: Node<'a>, parts: &[Ty<'a>]) -> Found<'a> {
    let position = word.text().strip_prefix("Item").and_then(|it| it.parse::<usize>().ok()?.checked_sub(1));
    if let Some(part) = position.and_then(|it| parts.get(it)) {
        return Found::of_type(part.clone());
    }
    let start = word.span().start;
    let nearby = word.file.words_in(Span::new(start.saturating_sub(TUPLE_SEARCH_BYTES), start + TUPLE_SEARCH_BYTES));
    let entries = nearby.filter(|it| it.text() == word.text()).filter_map(|it| it.parent_if(NodeKind::Entry));
    let candidates =
        entries.filter(|it| it.parent_if(NodeKind::Tuple).is_some_and(|it| it.children().len() == parts.len()));
    Found::nodes(candidates.min_by_key(|it| it.span().start.abs_diff(start))).guess_if(true)
}
