//! What each node of the syntax tree means in Ruby.

use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into(), &[RULES])
    .names("identifier instance_variable class_variable global_variable")
    .sigils(&['@', '$', ':', '?', '!', '=']);

/// In the order in which methods are looked for.
const BASES: &str = "body/@call/?method=prepend/arguments/* body/@call/?method=include/arguments/* \
                     body/@call/?method=extend/arguments/@constant superclass/0";

const RULES: &[Rule] = &[
    on("class", Define(Kind::Class)).name("name").bases(BASES),
    on("module", Define(Kind::Module)).name("name").bases(BASES),
    on("method singleton_method", Define(Kind::Function)).name("name/!.@operator").body("body"),
    on("method singleton_method", Lambda).when("name@operator"),
    on("alias", Define(Kind::Function)).name("name@identifier name@simple_symbol"),
    on("call", Define(Kind::Method))
        .when("method=attr_reader method=attr_writer method=attr_accessor")
        .name("arguments/@simple_symbol"),
    on("call", Define(Kind::Method)).when("method=alias_method method=define_method").name("arguments/0@simple_symbol"),
    on("assignment", Define(Kind::Constant)).name("left@constant").body("right"),
    on("assignment operator_assignment", Field).name("left@instance_variable left@class_variable").value("right"),
    on("assignment", Global).name("left@global_variable").value("right"),
    on("call", Import(ImportKind::File))
        .when("method=require method=require_relative method=load method=autoload")
        .name("arguments/@string"),
    // Locals
    on("block do_block lambda", Block),
    on("assignment operator_assignment", Local(Kind::Variable))
        .name("left@identifier left@left_assignment_list/@identifier")
        .value("right")
        .reach(Reach::UNLESS_VISIBLE),
    on("for", Local(Kind::Variable)).name("pattern").reach(Reach::UNLESS_VISIBLE),
    on("exception_variable", Local(Kind::Variable)).name("0").reach(Reach::UNLESS_VISIBLE),
    on("method_parameters block_parameters lambda_parameters", Local(Kind::Parameter)).name("*"),
    on("optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter", Pattern)
        .name("name"),
    on("destructured_parameter left_assignment_list", Pattern).name("*"),
    // Expressions
    on("call", Access).when("receiver").owner("receiver").name("method"),
    on("scope_resolution", Access).when("scope").owner("scope").name("name"),
    on("call", Call).name("method"),
    on("parenthesized_statements", Same).value("-1"),
    on("pair", Key).when("value").owner("^/^@call/method").name("key@hash_key_symbol"),
    // A symbol may name any method, as in `send(:name)`.
    on("simple_symbol", Key).name("."),
];
