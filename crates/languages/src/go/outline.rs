//! What each node of the syntax tree means in Go.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_go::LANGUAGE.into(), &[RULES]);

const RULES: &[Rule] = &[
    on("package_clause", Package).name("0"),
    on("function_declaration", Declare(Kind::Function)).unless("body").name("name").typed(RESULT),
    on("function_declaration", Define(Kind::Function)).name("name").typed(RESULT).body("body"),
    on("method_declaration", Define(Kind::Method)).owner("receiver/0/type").name("name").typed(RESULT).body("body"),
    on("method_elem", Define(Kind::Method)).name("name").typed(RESULT),
    on("type_spec", Define(Kind::Struct)).when("type@struct_type").name("name").bases("type/0/*/!name/type"),
    on("type_spec", Define(Kind::Interface)).when("type@interface_type").name("name").bases("type/@type_elem/0"),
    on("type_spec type_alias", Define(Kind::Type)).name("name").typed("type"),
    on("field_declaration", Define(Kind::Field)).name("name").typed("type"),
    on("const_spec", Define(Kind::Constant))
        .when("^/^@source_file")
        .name("name@identifier")
        .typed("type")
        .body("value"),
    on("var_spec const_spec", Variable).name("name").typed("type").value("value/*"),
    // Imports
    on("import_spec", Import(ImportKind::Everything)).when("name@dot").name("path"),
    on("import_spec", Import(ImportKind::Module)).name("path").alias("name"),
    // Locals. A function's body shares the scope of its parameters.
    on("block", Block).unless("^@function_declaration ^@method_declaration ^@func_literal"),
    on("if_statement for_statement expression_switch_statement type_switch_statement function_type", Block),
    on("expression_case type_case default_case communication_case", Block),
    on("func_literal", Lambda),
    on("parameter_declaration", Local(Kind::Parameter)).name("name").typed("type"),
    on("variadic_parameter_declaration", Local(Kind::Parameter)).name("name"),
    on("type_parameter_declaration", Local(Kind::Type)).name("name").typed("type").reach(Reach::HOISTED),
    on("short_var_declaration", Local(Kind::Variable)).name("left/*").value("right/*").reach(Reach::ONCE),
    on("receive_statement", Local(Kind::Variable)).when("':=").name("left/*"),
    on("range_clause", Local(Kind::Variable)).when("':=").name("left/+").elements("right"),
    on("range_clause", Local(Kind::Variable)).when("':=").name("left").value("right"),
    // The variable of a type switch has another type in each case.
    on("type_switch_statement", Local(Kind::Variable)).name("alias").value("value"),
    on("expression_list", Pattern).name("*"),
    // Expressions
    on("type_identifier package_identifier", TypeName).name("."),
    on("selector_expression", Access).owner("operand").name("field"),
    on("qualified_type", Access).owner("package").name("name"),
    on("call_expression", Call).name("function").value("arguments"),
    on("call_expression", Cast).when("function=new function=make").typed("arguments/0"),
    on("composite_literal type_assertion_expression type_conversion_expression", Cast).typed("type"),
    on("unary_expression", Same).value("operand"),
    on("parenthesized_expression", Same).value("0"),
    on("generic_type", Same).value("type"),
    on("index_expression", Element).value("operand"),
    on("keyed_element", Key)
        .unless("^/^/type@map_type ^/^/type@slice_type ^/^/type@array_type")
        .owner("^/^@composite_literal ^/^/^/^/type/element ^/^/^/^/^/type@map_type/value")
        .name("key/@identifier"),
];

/// The first result, which is the one that a chain of calls can use.
const RESULT: &str = "result@parameter_list/0/type result";
