//! What each node of the syntax tree means in a shell script.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_bash::LANGUAGE.into(), &[RULES]).names("variable_name").links(b"=|");

const RULES: &[Rule] = &[
    on("function_definition", Define(Kind::Function)).name("name").body("body"),
    on("declaration_command", Variable)
        .when("'local 'declare 'typeset")
        .name("@variable_name @variable_assignment/name")
        .reach(Reach::ONCE.union(Reach::FUNCTION_WIDE)),
    // Before a command, an assignment only sets that command's environment.
    on("variable_assignment", Global).unless("^@command").name("name").value("value"),
    on("for_statement", Local(Kind::Variable)).name("variable").reach(Reach::UNLESS_VISIBLE),
    on("command", Import(ImportKind::Everything)).when("name=source name=.").name("argument"),
    on("command", Call).name("name"),
];
