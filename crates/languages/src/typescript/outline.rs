//! What each node of the syntax tree means in JavaScript and TypeScript, with or without JSX.

use symtrail_outline::grammar::prelude::*;

const NAMES: &str = "identifier type_identifier property_identifier private_property_identifier \
                     shorthand_property_identifier_pattern";

pub(super) static JAVASCRIPT: Grammar =
    Grammar::new(|| tree_sitter_javascript::LANGUAGE.into(), &[UNTYPED, COMMON, JSX]).names(NAMES).sigils(&['#']);
pub(super) static TYPESCRIPT: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), &[TYPED, COMMON]).names(NAMES).sigils(&['#']);
pub(super) static TSX: Grammar =
    Grammar::new(|| tree_sitter_typescript::LANGUAGE_TSX.into(), &[TYPED, COMMON, JSX]).names(NAMES).sigils(&['#']);

const BASES: &str = "@class_heritage/@identifier @class_heritage/@member_expression \
                     @class_heritage/@extends_clause/value @class_heritage/@implements_clause/*";
const REQUIRED: &str = "value/?function=require/arguments/@string";
const ASSIGNS_FUNCTION: &str = "right@function_expression right@arrow_function right/right@function_expression";
const KEY_NAME: &str = "name@property_identifier name@private_property_identifier";

const COMMON: &[Rule] = &[
    // Imports come first, so that `const a = require("b")` makes no variable.
    on("import_statement export_statement", Import(ImportKind::Everything)).when("'*").name("source"),
    on("import_statement export_statement", Import(ImportKind::File)).name("source"),
    on("import_statement export_statement", ImportPrefix).name("source"),
    on("import_clause", Import(ImportKind::File)).when("@identifier").alias("@identifier"),
    on("namespace_import namespace_export", Import(ImportKind::Module)).alias("0"),
    on("import_specifier", Import(ImportKind::Name)).name("name").alias("alias"),
    on("export_specifier", Import(ImportKind::Name)).when("alias ^/^/source").name("name").alias("alias"),
    on("variable_declarator", Import(ImportKind::File)).name(REQUIRED).alias("name@identifier"),
    on("variable_declarator", ImportPrefix).name(REQUIRED),
    on("variable_declarator", Import(ImportKind::Name))
        .when(REQUIRED)
        .name("name/@shorthand_property_identifier_pattern"),
    on("pair_pattern", Import(ImportKind::Name))
        .when("^/^/value/function=require")
        .name("key")
        .alias("value@identifier"),
    on("call_expression", Import(ImportKind::File)).when("function=require function@import").name("arguments/@string"),
    on("export_statement", Export).when("'default").value("value/name value declaration/name"),
    on("assignment_expression", Export).when("left=module.exports").value("right/name right"),
    // Symbols
    on("function_declaration generator_function_declaration", Define(Kind::Function))
        .name("name")
        .typed("return_type/0")
        .body("body"),
    on("function_expression", Define(Kind::Function))
        .when("^@arguments ^@parenthesized_expression ^@return_statement ^@assignment_expression/left=module.exports")
        .name("name")
        .body("body"),
    on("class_declaration class", Define(Kind::Class)).name("name").bases(BASES).body("body"),
    on("class", Define(Kind::Class)).unless("name ^@variable_declarator").bases(BASES).body("body"),
    on("variable_declarator", Define(Kind::Class))
        .when("value@class/!name")
        .name("name")
        .bases("value/@class_heritage/0"),
    on("method_definition", Define(Kind::Method)).name(KEY_NAME).typed("return_type/0").body("body"),
    on("method_definition", Lambda),
    on("pair", Define(Kind::Method))
        .when("value@function_expression value@arrow_function")
        .name("key@property_identifier")
        .body("value/body"),
    on("assignment_expression", Field).name("left/?object@this/property").value("right"),
    on("assignment_expression", Global)
        .name("left/?object=exports/property left/?object=module.exports/property")
        .value("right"),
    on("assignment_expression", Define(Kind::Method))
        .when(ASSIGNS_FUNCTION)
        .unless("left=module.exports left/object=exports left/object=module.exports left/object@this")
        .owner("left/object/?property=prototype/object left/object")
        .name("left/property")
        .body("right/body"),
    on("variable_declarator", Variable)
        .when("^@variable_declaration")
        .unless(REQUIRED)
        .name("name")
        .typed("type/0")
        .value("value")
        .reach(Reach::HOISTED.union(Reach::FUNCTION_WIDE).union(Reach::ONCE)),
    on("variable_declarator", Variable)
        .unless(REQUIRED)
        .name("name")
        .typed("type/0")
        .value("value")
        .reach(Reach::HOISTED),
    // Locals
    on("statement_block", Block).unless("^@internal_module ^@module ^@ambient_declaration"),
    on("for_statement for_in_statement catch_clause switch_body", Block),
    on("arrow_function function_expression generator_function", Lambda),
    on("function_expression generator_function", Local(Kind::Function)).name("name"),
    on("arrow_function catch_clause", Local(Kind::Parameter)).name("parameter"),
    on("for_in_statement", Local(Kind::Variable)).when("kind").name("left").elements("right"),
    on("object_pattern array_pattern rest_pattern", Pattern).name("*"),
    on("pair_pattern", Pattern).name("value"),
    on("assignment_pattern object_assignment_pattern", Pattern).name("left"),
    // Expressions
    on("member_expression", Access).owner("object").name("property"),
    on("call_expression", Call).name("function"),
    on("new_expression", Call).name("constructor"),
    on("new_expression", Cast).typed("constructor"),
    on("parenthesized_expression await_expression", Same).value("0"),
    on("subscript_expression", Element).value("object"),
    on("pair", Key).owner("^/^@variable_declarator/type/0").name("key@property_identifier"),
    on("shorthand_property_identifier", Shorthand).owner("^/^@variable_declarator/type/0").name("."),
    on("pair_pattern", Key).owner("^/^/type/0 ^/^/value").name("key@property_identifier"),
    on("shorthand_property_identifier_pattern", Shorthand).owner("^/^/type/0 ^/^/value").name("."),
];

const UNTYPED: &[Rule] = &[
    on("field_definition", Variable).name("property").value("value"),
    on("formal_parameters", Local(Kind::Parameter)).name("*"),
];

const TYPED: &[Rule] = &[
    on("import_require_clause", Import(ImportKind::File)).name("source").alias("0"),
    on("abstract_class_declaration", Define(Kind::Class)).name("name").bases(BASES).body("body"),
    on("interface_declaration", Define(Kind::Interface)).name("name").bases("@extends_type_clause/*").body("body"),
    on("type_alias_declaration", Define(Kind::Type)).name("name").typed("value").body("value"),
    on("enum_declaration", Define(Kind::Enum)).name("name").body("body"),
    on("property_identifier", Define(Kind::Enumerator)).when("^@enum_body").name("."),
    on("enum_assignment", Define(Kind::Enumerator)).name("name"),
    on("internal_module module", Define(Kind::Namespace)).name("name/!.@string").body("body"),
    on("function_signature", Declare(Kind::Function)).name("name").typed("return_type/0"),
    on("method_signature", Declare(Kind::Method)).when("^@class_body").name(KEY_NAME).typed("return_type/0"),
    on("method_signature abstract_method_signature", Define(Kind::Method)).name(KEY_NAME).typed("return_type/0"),
    on("property_signature", Define(Kind::Field))
        .when("^@interface_body ^/^@type_alias_declaration ^/^/^@type_alias_declaration")
        .name(KEY_NAME)
        .typed("type/0"),
    on("property_signature", Key).name(KEY_NAME),
    on("public_field_definition", Variable).name("name").typed("type/0").value("value"),
    on("required_parameter optional_parameter", ParameterField)
        .when("@accessibility_modifier 'readonly")
        .name("pattern")
        .typed("type/0"),
    on("required_parameter optional_parameter", Local(Kind::Parameter)).name("pattern").typed("type/0"),
    on("function_type constructor_type call_signature construct_signature", Block),
    on("type_parameter", Local(Kind::Type)).name("name").typed("constraint/0").reach(Reach::HOISTED),
    on("type_identifier", TypeName).name("."),
    on("nested_type_identifier", Access).owner("module").name("name"),
    on("nested_identifier", Access).owner("object").name("property"),
    on("as_expression", Cast).typed("+"),
    on("non_null_expression satisfies_expression generic_type", Same).value("0"),
];

const JSX: &[Rule] = &[
    on("jsx_opening_element jsx_self_closing_element", Call).name("name"),
    on("jsx_attribute", Key).name("@property_identifier"),
];
