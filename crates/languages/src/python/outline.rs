//! What each node of the syntax tree means in Python.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_python::LANGUAGE.into(), &[RULES]);

/// The first assignment stands for the variable, which holds in the whole function.
const ASSIGNED: Reach = Reach::ONCE.union(Reach::HOISTED).union(Reach::FUNCTION_WIDE);

const RULES: &[Rule] = &[
    on("function_definition", Declare(Kind::Function))
        .when("^/@decorator/0=overload ^/@decorator/0=typing.overload")
        .name("name")
        .typed("return_type")
        .body("body"),
    on("function_definition", Define(Kind::Function)).name("name").typed("return_type").body("body"),
    on("class_definition", Define(Kind::Class)).name("name").bases("superclasses/*/!.@keyword_argument").body("body"),
    on("type_alias_statement", Define(Kind::Type)).name("left").typed("right"),
    on("assignment", Field).name("left/?object=self/attribute").typed("type").value("right"),
    on("pattern_list", Field).name("*/?object=self/attribute"),
    on("assignment", Variable).name("left").typed("type").value("right").reach(ASSIGNED),
    // Imports
    on("import_from_statement", Import(ImportKind::File)).name("module_name"),
    on("import_from_statement", ImportPrefix).name("module_name"),
    on("import_from_statement", Import(ImportKind::Name)).name("name@dotted_name"),
    on("wildcard_import", Import(ImportKind::Everything)),
    on("import_statement", Import(ImportKind::Module)).name("name@dotted_name"),
    on("aliased_import", Import(ImportKind::Name)).name("name").alias("alias"),
    // Locals
    on("lambda", Lambda),
    on("list_comprehension set_comprehension dictionary_comprehension generator_expression", Block),
    on("parameters lambda_parameters", Local(Kind::Parameter)).name("*"),
    on("typed_parameter", Local(Kind::Parameter)).name("0").typed("type"),
    on("default_parameter typed_default_parameter", Local(Kind::Parameter)).name("name").typed("type").value("value"),
    on("for_in_clause", Local(Kind::Variable)).name("left").elements("right").reach(Reach::HOISTED),
    on("for_statement", Local(Kind::Variable)).name("left").elements("right").reach(ASSIGNED),
    on("named_expression", Local(Kind::Variable)).name("name").value("value").reach(ASSIGNED),
    on("as_pattern", Local(Kind::Variable)).name("alias/0 >as").value("0").reach(ASSIGNED),
    on("case_pattern keyword_pattern", Local(Kind::Variable)).name("@dotted_name/!'./0").reach(ASSIGNED),
    on("global_statement nonlocal_statement", Outer).name("*"),
    on("pattern_list tuple_pattern list_pattern tuple list_splat_pattern dictionary_splat_pattern", Pattern).name("*"),
    // Expressions
    on("attribute", Access).owner("object").name("attribute"),
    on("call", Call).name("function"),
    on("decorator", Call).name("@identifier @attribute"),
    on("parenthesized_expression await", Same).value("0"),
    on("subscript", Element).value("value"),
    on("keyword_argument", Key).owner("^/^/function").name("name"),
    on("keyword_pattern", Key).owner("^/^/0").name("0"),
];
