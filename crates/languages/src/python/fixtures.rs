//! pytest's fixtures. A parameter of a test, or of another fixture, names one.

use symtrail_checker::prelude::*;

use crate::files::join;
use crate::manifests::folders_above;

/// The fixture that `parameter` asks for, nearest first as pytest looks for it.
pub(super) fn requested_by<'a>(c: &Checker<'a>, parameter: Node<'a>) -> Option<Found<'a>> {
    let (function, name) = (parameter.owner().filter(|_| parameter.is(Kind::Parameter))?, parameter.name());
    let is_given = |decorator: Node| {
        let names = decorator.all(Field::Argument).next().filter(|_| decorator.called().name() == "parametrize");
        names.is_some_and(|it| it.text().split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
    };
    let is_requested = (function.name().starts_with("test") || is_fixture(function))
        && !parameter.has(Modifiers::SELF)
        && parameter.value().is_none()
        && !parameter.scopes().flat_map(|it| it.all(Field::Decorator)).any(is_given);
    if !is_requested {
        return None;
    }
    let among = |found: Found<'a>| found.instances().map(|it| it.decl).find(|&it| it != function && is_fixture(it));
    let in_class = || among(c.member(&c.own_type(function.owner().filter(|it| it.is_class())?), name, Want::Value));
    let (document, project) = (c.document_of(parameter), c.home(parameter));
    let settings =
        folders_above(&document.path).filter_map(|folder| c.root(project.file_at(&join(folder, "conftest.py")?)?));
    let mut modules = std::iter::once(parameter.file.root()).chain(settings);
    if let Some(fixture) = in_class().or_else(|| modules.find_map(|it| among(c.in_module(it, name, Want::Value, true))))
    {
        return Some(Found::nodes([fixture]));
    }
    // A plugin may be anywhere.
    let files = c.files_under(project, &[symtrail_outline::Key::member("", name)]);
    let namesakes =
        c.declarations(files, name, |document, it| it.kind.is_callable() && !document.path.ends_with(b"conftest.py"));
    let plugins = Vec::from_iter(namesakes.into_iter().filter(|&it| it != function && is_fixture(it)));
    (!plugins.is_empty()).then(|| Found::nodes(plugins).guess_if(true))
}

/// What the fixture returns or yields.
pub(super) fn value_of<'a>(c: &Checker<'a>, parameter: Node<'a>) -> Option<Ty<'a>> {
    let found = requested_by(c, parameter)?;
    let fixture = found.first()?.decl;
    let result = c.result_of(fixture);
    let yields = fixture.descendants().any(|it| it.kind() == NodeKind::Unary(Operator::Yield));
    Some(if yields { c.element_of(&result, fixture) } else { result }.guess_if(found.is_guess))
}

fn is_fixture(function: Node) -> bool {
    function.all(Field::Decorator).any(|it| it.called().name() == "fixture")
}
