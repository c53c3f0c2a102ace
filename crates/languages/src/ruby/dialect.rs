//! What the checker needs to know about Ruby.
//!
//! Names in the tree leave out their `@`, `$`, `?`, `!` and `=`, so the text around a name says which it has.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_lang::Language;
use symtrail_sema::Referent;

use super::{constants, parser};
use crate::files;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Ruby, "");

const CONVENTIONS: Conventions = Conventions {
    separator: "::",
    has_implicit_this: true,
    infers_results: true,
    is_dynamic: true,
    initializer: Some("initialize"),
    ..Conventions::COMMON
};

pub(super) struct Ruby;

impl Dialect for Ruby {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, _language: Language, _path: &[u8], text: Arc<str>) -> Tree {
        parser::parse(text)
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, _builtin: Builtin) -> &'static str {
        "Object"
    }

    fn literal_class(&self, _kind: LiteralKind, _text: &str) -> &'static str {
        "Object"
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, _want: Want) -> Found<'a> {
        match word.kind() {
            NodeKind::ModulePath => files::required(c, word, word.unquoted(), &[".rb", ""]),
            _ => constants::declared_in(c, word, &[], word.text()).or(|| c.outside_unless_declared(word, word.text())),
        }
    }

    /// A symbol may name any method, as in `send(:name)`.
    fn unparsed_word<'a>(&self, _c: &Checker<'a>, _before: &str, _word: &'a str) -> Option<Found<'a>> {
        Some(Found::default())
    }

    fn is_call<'a>(&self, _c: &Checker<'a>, word: Node<'a>) -> bool {
        let is_use = matches!(named_by(word).kind(), NodeKind::Name | NodeKind::Member);
        is_use && sigil(word).is_none() && !is_constant(word) && local(word).is_none()
    }

    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        match want {
            Want::Call => Some(declaration.is_function()),
            Want::Type => Some(declaration.is_class() || declaration.is(Kind::Constant)),
            _ => None,
        }
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        let (named, name) = (named_by(word), word.text());
        let is_assigned = word.parent().is_some_and(|it| word.field() == Field::Name && it.is_variable());
        Some(match (named.kind(), sigil(word)) {
            (kind, Some('@')) if kind == NodeKind::Name || is_assigned => {
                let class = word.scopes().find(|it| it.is_class());
                let own = word.parent().filter(|_| is_assigned);
                ours(
                    c,
                    word,
                    class
                        .map(|it| c.member(&c.own_type(it), name, Want::Field))
                        .unwrap_or_default()
                        .or(|| Found::nodes(own)),
                )
            }
            (NodeKind::Name, Some('$')) => constants::global_variable(c, word),
            (NodeKind::Name, _) if is_constant(word) => constants::in_scopes(c, word),
            (NodeKind::Name, _) => {
                local(word).map_or_else(|| method(c, word, &self_type(c, word)), |it| Found::nodes([it]))
            }
            (NodeKind::Path, _) => constants::in_owner(c, word, &c.type_at(named, Field::Value)),
            (NodeKind::Member, _) => method(c, word, &c.type_at(named, Field::Value)),
            _ => return None,
        })
    }

    fn other_parts<'a>(&self, c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
        constants::parts(c, class)
    }

    /// A method is called wherever it is named.
    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        let named = match node.kind() {
            NodeKind::This => return Some(self_type(c, node)),
            NodeKind::Call => node.value()?,
            NodeKind::Name | NodeKind::Member if call_of(node.name_node()?).is_none() => node,
            _ => return None,
        };
        let object = || c.type_at(named, Field::Value);
        match (named.kind(), named.name()) {
            (NodeKind::Member, "new") => return Some(object().instance()),
            (NodeKind::Name, "new") if local(named).is_none() => return Some(self_type(c, named).instance()),
            (NodeKind::Member, "class") => return Some(object().meta()),
            (NodeKind::Member, "dup" | "clone" | "freeze" | "tap") => return Some(object()),
            _ => {}
        }
        let found = c.meaning(named.name_node()?);
        let method = found.first().filter(|it| it.decl.is_function())?.decl;
        // A method that `attr_reader` makes gives its variable.
        let variable = method.owner().filter(|it| it.is_class() && method.child(Field::Body).is_none());
        let result = variable
            .map_or_else(|| c.result_of(method), |it| c.member_type(&c.own_type(it), method.name(), Want::Field));
        Some(result.guess_if(found.is_doubtful()))
    }
}

fn sigil(word: Node) -> Option<char> {
    word.file.text()[..word.span().start as usize].chars().next_back().filter(|it| matches!(it, '@' | '$'))
}

/// The `?`, `!` or `=` that ends the name of a method.
fn suffix(word: Node) -> Option<u8> {
    let named = named_by(word);
    if named.kind() == NodeKind::Member && named.field() == Field::Pattern {
        return Some(b'=');
    }
    match word.file.text().as_bytes()[word.span().end as usize..] {
        [b'!', b'=', ..] => None,
        [last @ (b'?' | b'!'), ..] => Some(last),
        [b'=', ..] if word.parent().is_some_and(Node::is_function) => Some(b'='),
        _ => None,
    }
}

fn is_constant(word: Node) -> bool {
    let has_arguments = call_of(word).is_some_and(|call| call.all(Field::Argument).any(|it| !it.is_lambda()));
    word.text().starts_with(char::is_uppercase) && named_by(word).kind() != NodeKind::Member && !has_arguments
}

/// The local variable that `word` means. Only a block sees those of the code around it.
fn local(word: Node) -> Option<Node> {
    if word.kind() != NodeKind::Name || suffix(word).is_some() || call_of(word).is_some() {
        return None;
    }
    let is_variable =
        |it: &Node| matches!(it.declares(), Some(Kind::Variable | Kind::Parameter)) && !it.has(Modifiers::GLOBAL);
    for scope in word.scopes() {
        let first = scope.declared(word.text()).find(is_variable).filter(|it| it.span().start <= word.span().start);
        if first.is_some() || (scope.declares().is_some() && !scope.is_lambda()) {
            return first;
        }
    }
    None
}

/// The type of `self` at `node`. Outside the methods of its objects, that is the class itself.
fn self_type<'a>(c: &Checker<'a>, node: Node<'a>) -> Ty<'a> {
    let method = node.scopes().take_while(|it| !it.is_class()).find(|it| it.is_function() && !it.is_lambda());
    let object = node.scopes().find(|it| it.is_class()).map(|class| c.own_type(class)).unwrap_or_default();
    if method.is_some_and(|it| !it.has(Modifiers::STATIC)) { object } else { object.meta() }
}

/// The method that `word` calls on an object of the type `object`.
fn method<'a>(c: &Checker<'a>, word: Node<'a>, object: &Ty<'a>) -> Found<'a> {
    let mut found = c.member(object, word.text(), Want::Call);
    if word.text() == "new" && found.first().is_none() {
        found = c.member(&object.instance(), "initialize", Want::Call);
    }
    if word.kind() == NodeKind::Name && found.first().is_none() {
        found = constants::declared_in(c, word, &[], word.text()).guess_if(found.is_doubtful() || object.is_known());
    }
    let has_suffix = |wanted| move |it: &&Bound| it.decl.name_node().is_some_and(|name| suffix(name) == wanted);
    let mut methods: Vec<&Bound> = found.instances().filter(has_suffix(suffix(word))).collect();
    // `attr_accessor` makes both a reader and a writer.
    if methods.is_empty() && suffix(word) == Some(b'=') {
        methods.extend(found.instances().filter(has_suffix(None)));
    }
    found.referents = methods.into_iter().cloned().map(Referent::Declared).collect();
    ours(c, word, found)
}

/// Any class can be reopened, or be mixed into another. So a name is a library's only if the project lacks it.
fn ours<'a>(c: &Checker<'a>, word: Node<'a>, found: Found<'a>) -> Found<'a> {
    if found.first().is_some() { found } else { c.outside_unless_declared(word, word.text()) }
}
