//! What each node of the syntax tree means in Rust.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_rust::LANGUAGE.into(), &[RULES])
    .names("identifier type_identifier shorthand_field_identifier")
    .separator("::");

const MATCHED: Reach = Reach::UNLESS_CAPITALIZED;

const RULES: &[Rule] = &[
    on("function_signature_item", Declare(Kind::Function))
        .when("^/^@foreign_mod_item")
        .name("name")
        .typed("return_type"),
    on("function_item function_signature_item", Define(Kind::Function)).name("name").typed("return_type").body("body"),
    on("struct_item", Define(Kind::Struct)).name("name").body("body@field_declaration_list"),
    on("union_item", Define(Kind::Union)).name("name").body("body"),
    on("enum_item", Define(Kind::Enum)).name("name").body("body"),
    on("enum_variant", Define(Kind::Enumerator)).name("name"),
    on("field_declaration", Define(Kind::Field)).name("name").typed("type"),
    on("trait_item", Define(Kind::Interface))
        .name("name")
        .bases("bounds/*/!.@lifetime/!.@removed_trait_bound")
        .body("body"),
    on("impl_item", Define(Kind::Extension)).name("type").typed("type").bases("trait").body("body"),
    on("type_item associated_type", Define(Kind::Type)).name("name").typed("type"),
    on("const_item", Define(Kind::Constant)).name("name").typed("type").body("value"),
    on("static_item", Define(Kind::Variable)).name("name").typed("type").body("value"),
    on("macro_definition", Define(Kind::Macro)).name("name"),
    on("mod_item", Declare(Kind::Module)).unless("body").name("name"),
    on("mod_item", Define(Kind::Module)).name("name").body("body"),
    // Imports
    on("use_declaration", Import(ImportKind::Name)).name("argument@identifier argument@scoped_identifier"),
    on("scoped_use_list", ImportPrefix).name("path"),
    on("use_list", Import(ImportKind::Name)).name("@identifier @scoped_identifier @self"),
    on("use_as_clause", Import(ImportKind::Name)).name("path").alias("alias"),
    on("use_wildcard", Import(ImportKind::Everything)).name("0"),
    on("use_wildcard", Import(ImportKind::Everything)).unless("0"),
    on("extern_crate_declaration", Import(ImportKind::Name)).when("alias").name("name").alias("alias"),
    // Locals
    on("block match_arm for_expression while_expression", Block),
    on("if_expression", Block).body("consequence"),
    on("closure_expression", Lambda),
    on("closure_parameters", Local(Kind::Parameter)).name("*"),
    on("parameter", Local(Kind::Parameter)).name("pattern").typed("type"),
    on("type_parameter", Local(Kind::Type)).name("name").typed("bounds/0").reach(Reach::HOISTED),
    on("const_parameter", Local(Kind::Constant)).name("name").reach(Reach::HOISTED),
    on("let_declaration let_condition", Local(Kind::Variable))
        .name("pattern/?type=Some/-1@identifier pattern/?type=Ok/-1@identifier")
        .elements("value")
        .reach(MATCHED),
    on("let_declaration let_condition", Local(Kind::Variable))
        .name("pattern")
        .typed("type")
        .value("value")
        .reach(MATCHED),
    on("for_expression", Local(Kind::Variable)).name("pattern").elements("value"),
    on("match_pattern", Local(Kind::Variable)).name("0").reach(MATCHED.union(Reach::ONCE)),
    on("tuple_pattern slice_pattern or_pattern", Pattern).name("*"),
    on("ref_pattern mut_pattern reference_pattern captured_pattern", Pattern).name("*"),
    on("tuple_struct_pattern", Pattern).name("+"),
    on("struct_pattern", Pattern).name("@field_pattern"),
    on("field_pattern", Pattern).name("pattern name@shorthand_field_identifier"),
    // Expressions
    on("type_identifier", TypeName).name("."),
    on("field_expression", Access).owner("value").name("field"),
    on("scoped_identifier scoped_type_identifier", Access).owner("path").name("name"),
    on("call_expression", Call).name("function").value("arguments"),
    on("macro_invocation", Call).name("macro"),
    on("generic_function", Same).value("function"),
    on("generic_type generic_type_with_turbofish", Same).value("type"),
    on("struct_expression", Same).value("name"),
    on("type_cast_expression", Cast).typed("type"),
    on("reference_expression", Same).value("value"),
    on("parenthesized_expression await_expression unary_expression", Same).value("0"),
    on("try_expression index_expression", Element).value("0"),
    on("field_initializer", Key).owner("^/^/name").name("field"),
    on("shorthand_field_initializer", Shorthand).owner("^/^/name").name("@identifier"),
    on("field_pattern", Key).owner("^/type").name("name@field_identifier"),
    on("field_pattern", Shorthand).owner("^/type").name("name@shorthand_field_identifier"),
];
