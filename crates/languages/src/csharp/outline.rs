//! What each node of the syntax tree means in C#.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into(), &[RULES]).names("identifier implicit_parameter");

const BASES: &str = "@base_list/*/!.@argument_list";

const RULES: &[Rule] = &[
    on("file_scoped_namespace_declaration", Package).name("name"),
    on("namespace_declaration", Define(Kind::Namespace)).name("name").body("body"),
    on("class_declaration record_declaration", Define(Kind::Class)).name("name").bases(BASES).body("body"),
    on("struct_declaration", Define(Kind::Struct)).name("name").bases(BASES).body("body"),
    on("interface_declaration", Define(Kind::Interface)).name("name").bases(BASES).body("body"),
    on("enum_declaration", Define(Kind::Enum)).name("name").body("body"),
    on("enum_member_declaration", Define(Kind::Enumerator)).name("name"),
    on("delegate_declaration", Define(Kind::Type)).name("name"),
    on("method_declaration", Declare(Kind::Method))
        .when("@modifier=extern @modifier=partial")
        .unless("body")
        .name("name")
        .typed("returns"),
    on("method_declaration", Define(Kind::Method)).name("name").typed("returns").body("body ';"),
    on("constructor_declaration", Define(Kind::Method)).name("name").body("body"),
    on("local_function_statement", Define(Kind::Function)).name("name").typed("type").body("body"),
    on("property_declaration event_declaration", Define(Kind::Field))
        .name("name")
        .typed("type")
        .body("accessors value"),
    on("parameter", Field).when("^/^@record_declaration").name("name").typed("type"),
    on("variable_declarator", Variable).name("name").typed("^/type").value(">="),
    // Imports
    on("using_directive", Import(ImportKind::Name)).when("name").name("-1").alias("name"),
    on("using_directive", Import(ImportKind::Everything)).name("-1"),
    // Locals
    on("block for_statement foreach_statement using_statement fixed_statement catch_clause", Block),
    on("switch_body switch_expression_arm query_expression arrow_expression_clause", Block),
    on("lambda_expression anonymous_method_expression", Lambda),
    on("operator_declaration conversion_operator_declaration indexer_declaration", Lambda),
    on("implicit_parameter", Local(Kind::Parameter)).name("."),
    on("parameter parameter_list catch_declaration", Local(Kind::Parameter)).name("name").typed("type"),
    on("type_parameter", Local(Kind::Type)).name("name").reach(Reach::HOISTED),
    on("foreach_statement", Local(Kind::Variable)).name("left").typed("type").elements("right"),
    on("declaration_expression declaration_pattern recursive_pattern from_clause", Local(Kind::Variable))
        .name("name @parenthesized_variable_designation")
        .typed("type"),
    on("let_clause", Local(Kind::Variable)).name("0").value(">="),
    on("parenthesized_variable_designation", Pattern).name("*"),
    // Expressions
    on("variable_declaration parameter property_declaration cast_expression typeof_expression", TypeName).name("type"),
    on("array_type nullable_type foreach_statement declaration_pattern catch_declaration", TypeName).name("type"),
    on("method_declaration", TypeName).name("returns"),
    on("as_expression is_expression", TypeName).name("right"),
    on("type_argument_list base_list qualified_name", TypeName).name("*"),
    on("member_access_expression", Access).owner("expression").name("name@generic_name/0 name"),
    on("qualified_name", Access).owner("qualifier").name("name@generic_name/0 name"),
    on("member_binding_expression", Access)
        .owner("^/condition ^/^/condition ^/^/^/condition")
        .name("name@generic_name/0 name"),
    on("invocation_expression", Call).name("function").value("arguments"),
    on("object_creation_expression", Call).name("type").value("arguments"),
    on("object_creation_expression cast_expression", Cast).typed("type"),
    on("as_expression", Cast).typed("right"),
    on("parenthesized_expression await_expression postfix_unary_expression generic_name", Same).value("0"),
    on("element_access_expression", Element).value("expression"),
    on("argument", Key).owner("^/^/function ^/^/type").name("name"),
    on("assignment_expression", Key).when("^@initializer_expression").owner("^/^/type").name("left@identifier"),
];
