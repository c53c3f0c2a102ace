//! What each node of the syntax tree means in Java.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_java::LANGUAGE.into(), &[RULES]).names("identifier type_identifier");

const BASES: &str = "superclass/* interfaces/0/* @extends_interfaces/0/*";

const RULES: &[Rule] = &[
    on("package_declaration", Package).name("-1"),
    on("class_declaration record_declaration", Define(Kind::Class)).name("name").bases(BASES).body("body"),
    on("interface_declaration annotation_type_declaration", Define(Kind::Interface))
        .name("name")
        .bases(BASES)
        .body("body"),
    on("enum_declaration", Define(Kind::Enum)).name("name").bases(BASES).body("body"),
    on("class_body", Define(Kind::Class)).when("^@object_creation_expression").bases("^/type"),
    on("enum_constant", Define(Kind::Enumerator)).name("name").body("body"),
    on("method_declaration", Declare(Kind::Method)).when("@modifiers/'native").name("name").typed("type"),
    on("method_declaration", Define(Kind::Method)).name("name").typed("type").body("body ';"),
    on("annotation_type_element_declaration", Define(Kind::Method)).name("name").typed("type"),
    on("constructor_declaration compact_constructor_declaration", Define(Kind::Method)).name("name").body("body"),
    on("formal_parameter", Field).when("^/^@record_declaration").name("name").typed("type"),
    on("spread_parameter", Local(Kind::Parameter)).name("@variable_declarator/name"),
    on("variable_declarator", Variable).name("name").typed("^/type").value("value"),
    // Imports
    on("import_declaration", Import(ImportKind::Everything)).when("@asterisk").name("0"),
    on("import_declaration", Import(ImportKind::Name)).name("0"),
    // Locals
    on("block switch_block switch_rule for_statement enhanced_for_statement catch_clause", Block),
    on("try_with_resources_statement", Block).body("body"),
    on("lambda_expression", Lambda),
    on("lambda_expression", Local(Kind::Parameter)).name("parameters@identifier parameters@inferred_parameters/*"),
    on("formal_parameter", Local(Kind::Parameter)).name("name").typed("type"),
    on("catch_formal_parameter", Local(Kind::Parameter)).name("name").typed("@catch_type"),
    on("type_parameter", Local(Kind::Type)).name("@type_identifier").typed("@type_bound/0").reach(Reach::HOISTED),
    on("enhanced_for_statement", Local(Kind::Variable)).name("name").typed("type").elements("value"),
    on("resource", Local(Kind::Variable)).name("name").typed("type").value("value"),
    on("instanceof_expression", Local(Kind::Variable)).name("name").typed("right"),
    on("type_pattern record_pattern_component", Local(Kind::Variable)).name("@identifier").typed("0"),
    // Expressions
    on("type_identifier", TypeName).name("."),
    on("field_access", Access).owner("object").name("field"),
    on("method_invocation", Access).when("object").owner("object").name("name"),
    on("scoped_identifier scoped_type_identifier", Access).owner("0").name("-1"),
    on("method_reference", Access).owner("0").name(">::"),
    on("method_invocation", Call).name("name").value("arguments"),
    on("method_reference", Call).name(">::"),
    on("object_creation_expression", Call).name("type").value("arguments"),
    on("object_creation_expression cast_expression", Cast).typed("type"),
    on("parenthesized_expression generic_type", Same).value("0"),
    on("array_access", Element).value("array"),
    on("element_value_pair", Key).owner("^/^/name").name("key"),
];
