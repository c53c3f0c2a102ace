//! What each node of the syntax tree means in Lua.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_lua::LANGUAGE.into(), &[RULES]);

const TARGETS: &str = "@variable_list/name";
const VALUES: &str = "@expression_list/value";

const RULES: &[Rule] = &[
    on("assignment_statement", Import(ImportKind::File))
        .name("@expression_list/0/?name=require/arguments/@string")
        .alias("@variable_list/0@identifier"),
    on("function_call", Import(ImportKind::File)).when("name=require").name("arguments/@string"),
    on("return_statement", Export).when("^@chunk").value("0/0"),
    on("function_declaration", Define(Kind::Function)).name("name").body("body"),
    on("assignment_statement", Define(Kind::Function))
        .when("@expression_list/0@function_definition")
        .name("@variable_list/0@dot_index_expression")
        .body("@expression_list/0/body"),
    on("assignment_statement", Define(Kind::Field)).when("^@chunk").name("@variable_list/0@dot_index_expression"),
    on("field", Define(Kind::Method)).when("value@function_definition").unless("'[").name("name").body("value/body"),
    on("field", Define(Kind::Field)).when("^/^/^/^@chunk ^/^/^/^/^@chunk").unless("'[").name("name"),
    on("assignment_statement", Variable).when("^@variable_declaration").name(TARGETS).value(VALUES),
    on("variable_declaration", Variable).name(TARGETS),
    on("assignment_statement", Global).name(TARGETS).value(VALUES),
    // Locals. The condition of `repeat` sees those of its body.
    on("block", Block).unless("^@repeat_statement"),
    on("for_statement repeat_statement", Block),
    on("function_definition", Lambda),
    on("parameters", Local(Kind::Parameter)).name("name"),
    on("for_numeric_clause for_generic_clause", Local(Kind::Variable)).name("name @variable_list/name"),
    // Expressions
    on("dot_index_expression", Access).owner("table").name("field"),
    on("method_index_expression", Access).owner("table").name("method"),
    on("function_call", Call).name("name"),
    on("parenthesized_expression", Same).value("0"),
    on("field", Key).unless("'[").name("name"),
];
