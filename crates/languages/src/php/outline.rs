//! What each node of the syntax tree means in PHP.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into(), &[RULES])
    .names("variable_name")
    .separator("\\")
    .sigils(&['$']);

const BASES: &str = "body/@use_declaration/*/!.@use_list @base_clause/* @class_interface_clause/*";
const ASSIGNED: Reach = Reach::ONCE.union(Reach::HOISTED).union(Reach::FUNCTION_WIDE);

const RULES: &[Rule] = &[
    on("namespace_definition", Package).unless("body").name("name"),
    on("namespace_definition", Define(Kind::Namespace)).when("body").name("name").body("body"),
    on("class_declaration", Define(Kind::Class)).name("name").bases(BASES).body("body"),
    on("anonymous_class", Define(Kind::Class)).bases(BASES).body("body"),
    on("interface_declaration trait_declaration", Define(Kind::Interface)).name("name").bases(BASES).body("body"),
    on("enum_declaration", Define(Kind::Enum)).name("name").bases(BASES).body("body"),
    on("enum_case", Define(Kind::Enumerator)).name("name"),
    on("function_definition method_declaration", Define(Kind::Function)).name("name").typed("return_type").body("body"),
    on("const_element", Define(Kind::Constant)).name("0").body(">="),
    on("function_call_expression", Define(Kind::Constant))
        .when("function=define")
        .name("arguments/0/0/@string_content"),
    on("property_element", Variable).name("name").typed("^/type").value("default_value"),
    on("property_promotion_parameter", ParameterField).name("name").typed("type"),
    on("assignment_expression reference_assignment_expression", Variable).name("left").value("right").reach(ASSIGNED),
    // Imports
    on("namespace_use_declaration", ImportPrefix).name("@namespace_name"),
    on("namespace_use_clause", Import(ImportKind::Name)).name("0").alias("alias"),
    on(
        "require_expression require_once_expression include_expression include_once_expression",
        Import(ImportKind::File),
    )
    .name("@string @encapsed_string 0/right 0/@string 0/0/right"),
    // Locals
    on("anonymous_function arrow_function", Lambda),
    on("simple_parameter catch_clause", Local(Kind::Parameter)).name("name").typed("type"),
    on("variadic_parameter", Local(Kind::Parameter)).name("name"),
    on("static_variable_declaration", Local(Kind::Variable)).name("name").value("value").reach(ASSIGNED),
    on("foreach_statement", Local(Kind::Variable)).name(">as").elements("0").reach(ASSIGNED),
    on("global_declaration anonymous_function_use_clause", Outer).name("@variable_name @by_ref/0"),
    on("list_literal pair by_ref", Pattern).name("*"),
    // Expressions
    on("named_type", TypeName).name("@name"),
    on("member_access_expression nullsafe_member_access_expression", Access).owner("object").name("name@name"),
    on("member_call_expression nullsafe_member_call_expression", Access).owner("object").name("name@name"),
    on("scoped_call_expression", Access).owner("scope").name("name@name"),
    on("scoped_property_access_expression", Access).owner("scope").name("name"),
    on("class_constant_access_expression", Access).owner("0").name("-1"),
    on("qualified_name", Cast).typed("."),
    on("member_call_expression nullsafe_member_call_expression scoped_call_expression", Call).name("name"),
    on("function_call_expression", Call).name("function@qualified_name/-1 function"),
    on("object_creation_expression", Call).name("0@qualified_name/-1 0@name"),
    on("object_creation_expression", Cast).typed("0@qualified_name 0@name"),
    on("parenthesized_expression clone_expression", Same).value("0"),
    on("argument", Key).owner("^/^/function ^/^/name").name("name"),
];
