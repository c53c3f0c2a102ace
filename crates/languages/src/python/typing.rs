//! The forms that the module `typing` gives annotations, and the functions that tell a type.

use symtrail_checker::prelude::*;

/// The name of the library's declaration that `node` names, whatever it was imported as.
fn library_name<'a>(c: &Checker<'a>, node: Node<'a>) -> Option<&'a str> {
    let found = c.meaning(node.name_node()?);
    found.first().map(|it| it.decl).filter(|&it| c.is_library(it)).map(Node::name)
}

/// The type that `node` stands for, if it is one of the forms. For the declaration of a `TypeVar`, its bound.
pub(super) fn special_form<'a>(c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
    if node.is_variable() {
        let arguments = node.value()?.all(Field::Argument).skip(1);
        let bounds: Vec<Ty> = arguments
            .filter(|it| it.kind() != NodeKind::Entry || it.name() == "bound")
            .map(|it| c.written(it))
            .collect();
        return Some(if bounds.is_empty() { Ty::default() } else { Ty::union(bounds) });
    }
    let is_named = matches!(node.kind(), NodeKind::Name | NodeKind::Member | NodeKind::Index);
    let arguments = || node.all(Field::Argument).map(|it| c.written(it));
    let first = || arguments().next().unwrap_or_default();
    Some(match is_named.then(|| library_name(c, node))?? {
        "Any" => Ty::default(),
        "Never" | "NoReturn" => Ty::never(),
        "Generic" | "Protocol" | "ABC" | "object" if node.field() == Field::Base => Ty::null(),
        "Optional" | "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "InitVar" => first(),
        "TypeAlias" => Ty::default(),
        "Union" | "Literal" => Ty::union(arguments()),
        "Self" => node.scopes().find(|it| it.is_class()).map(|it| c.self_variable(it))?,
        "type" | "Type" if node.kind() == NodeKind::Index => {
            Ty::union(first().alternatives().iter().map(|it| it.clone().meta()))
        }
        "tuple" | "Tuple"
            if node.kind() == NodeKind::Index && node.children().all(|it| it.kind() != NodeKind::Group) =>
        {
            Ty::compound(Shape::Tuple, arguments().collect())
        }
        "Callable" => {
            let parameters = node.child(Field::Argument).into_iter().flat_map(|it| it.all(Field::Argument));
            let parts = arguments().nth(1).into_iter().chain(parameters.take(3).map(|it| c.written(it)));
            c.library_class(node, "Callable", parts.collect())
        }
        _ => return None,
    })
}

/// The `TypeVar`s that a class, a function or an alias mentions, in order.
pub(super) fn type_variables<'a>(c: &Checker<'a>, owner: Node<'a>) -> Vec<Node<'a>> {
    let mut written: Vec<Node> = match owner.declares() {
        _ if c.is_library(owner) => Vec::new(),
        Some(Kind::Class) => owner.bases().collect(),
        Some(Kind::Function) => owner.parameters().chain([owner]).filter_map(|it| it.child(Field::Type)).collect(),
        Some(Kind::Variable) if owner.owner().is_some_and(Node::is_module) => {
            owner.value().filter(|it| it.kind() != NodeKind::Call).into_iter().collect()
        }
        _ => Vec::new(),
    };
    written.sort_by_key(|it| !matches!(it.name(), "Generic" | "Protocol"));
    let is_type_variable =
        |it: &Node| it.is(Kind::Variable) && it.value().and_then(Node::value).is_some_and(|it| it.name() == "TypeVar");
    // Following every import would read many files, so an imported name must look like that of a type variable.
    let may_be_one = |word: &Node| {
        let name = word.text().trim_matches('_');
        let has_usual_name = name.len() <= 2 || name.ends_with('T') || name.contains("_co") || name.ends_with("Type");
        has_usual_name || word.file.root().declared(word.text()).any(|it| is_type_variable(&it))
    };
    let words = written
        .into_iter()
        .flat_map(Node::descendants)
        .filter(|it| matches!(it.kind(), NodeKind::Name | NodeKind::Identifier));
    let mut variables = Vec::new();
    for variable in
        words.filter(may_be_one).take(64).filter_map(|it| Some(c.meaning(it).first()?.decl)).filter(is_type_variable)
    {
        if !variables.contains(&variable) {
            variables.push(variable);
        }
    }
    variables
}

/// The result of one of the built-in functions that work on types.
pub(super) fn special_call<'a>(c: &Checker<'a>, call: Node<'a>) -> Option<Ty<'a>> {
    let callee =
        call.value().filter(|it| matches!(it.name(), "super" | "cast" | "type" | "NewType" | "getattr" | "__new__"))?;
    let mut arguments = call.all(Field::Argument);
    match (library_name(c, callee)?, arguments.next(), arguments.next()) {
        ("super", ..) => Some(c.super_type(callee)),
        ("__new__", Some(class), _) => Some(c.type_of(class).instance()),
        ("cast", Some(written), _) => Some(c.written(written)),
        ("type", Some(object), None) => Some(c.type_of(object).meta()),
        ("NewType", _, Some(base)) => Some(c.written(base).meta()),
        ("getattr", Some(object), Some(name)) if name.kind() == NodeKind::Literal(LiteralKind::String) => {
            Some(c.member_type(&c.type_of(object), name.unquoted(), Want::Value).guess_if(true))
        }
        _ => None,
    }
}

/// What `isinstance`, `issubclass` or a type guard tests.
pub(super) fn type_test<'a>(c: &Checker<'a>, call: Node<'a>) -> Option<(Node<'a>, Ty<'a>)> {
    let mut arguments = call.all(Field::Argument);
    let (subject, name) = (arguments.next()?, call.value()?.name());
    if !matches!(name, "isinstance" | "issubclass") {
        let result = c.select(call).signatures.first()?.decl.child(Field::Type)?;
        return matches!(result.name(), "TypeGuard" | "TypeIs")
            .then(|| Some((subject, c.written(result.child(Field::Argument)?))))?;
    }
    let classes = arguments.next()?;
    let tested = match c.type_of(classes) {
        _ if classes.kind() == NodeKind::Binary(Operator::BitOr) => c.written(classes),
        ref listed if let Form::Compound(Shape::Tuple, parts) = listed.form() => {
            Ty::union(parts.iter().map(Ty::instance))
        }
        class => class.instance(),
    };
    Some((subject, if name == "issubclass" { tested.meta() } else { tested }))
}
