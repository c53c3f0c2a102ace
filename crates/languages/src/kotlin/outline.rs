//! What each node of the syntax tree means in Kotlin.

use std::ops::Range;

use symtrail_lang::{Context, Scanner};
use symtrail_outline::grammar::prelude::*;

pub(super) static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_kotlin_ng::LANGUAGE.into(), &[RULES]).prepare(simplify);

const BASES: &str = "@delegation_specifiers/*/@user_type @delegation_specifiers/*/*/@user_type";
const IS_EXPECTED: &str = "@modifiers/*=expect";
const BODY: &str = "@class_body @enum_class_body";

const RULES: &[Rule] = &[
    on("package_header", Package).name("@qualified_identifier"),
    on("class_declaration", Declare(Kind::Class)).when(IS_EXPECTED).name("name").bases(BASES).body(BODY),
    on("function_declaration", Declare(Kind::Function)).when(IS_EXPECTED).owner("<.").name("name").typed(">:"),
    on("class_declaration", Define(Kind::Interface)).when("'interface").name("name").bases(BASES).body(BODY),
    on("class_declaration", Define(Kind::Enum)).when("@modifiers/*=enum").name("name").bases(BASES).body(BODY),
    on("class_declaration object_declaration", Define(Kind::Class)).name("name").bases(BASES).body(BODY),
    on("object_literal", Define(Kind::Class)).bases(BASES).body(BODY),
    on("enum_entry", Define(Kind::Enumerator)).name("@identifier").body(BODY),
    on("type_alias", Define(Kind::Type)).name("type").typed(">="),
    on("function_declaration", Define(Kind::Function)).owner("<.").name("name").typed(">:").body("@function_body"),
    on("class_parameter", Field).when("'val 'var").name("@identifier").typed(">:"),
    on("property_declaration", Variable)
        .name("@variable_declaration/@identifier @multi_variable_declaration")
        .typed("@variable_declaration/>:")
        .value(">="),
    // Imports
    on("import", Import(ImportKind::Everything)).when("'*").name("0"),
    on("import", Import(ImportKind::Name)).name("0").alias(">as"),
    // Locals
    on("block for_statement catch_block when_expression", Block),
    on("lambda_literal anonymous_function secondary_constructor getter setter", Lambda),
    on("parameter class_parameter catch_block", Local(Kind::Parameter)).name("@identifier").typed(">:"),
    on("setter", Local(Kind::Parameter)).name("@identifier"),
    on("type_parameter", Local(Kind::Type)).name("@identifier").typed(">:").reach(Reach::HOISTED),
    on("for_statement", Local(Kind::Variable)).name("@variable_declaration/0").elements(">in"),
    on("when_subject", Local(Kind::Variable)).name("@variable_declaration/0").value(">="),
    on("variable_declaration", Local(Kind::Variable)).name("@identifier").typed(">:"),
    on("multi_variable_declaration", Pattern).name("*/@identifier"),
    // Expressions
    on("user_type", TypeName).name("@identifier"),
    on("navigation_expression", Access).owner("0").name("-1"),
    on("user_type", Access).when("'.").owner("0").name(">."),
    on("call_expression", Call)
        .unless("@annotated_lambda ^@call_expression/@annotated_lambda")
        .name("0")
        .value("@value_arguments"),
    on("call_expression constructor_invocation", Call).name("0"),
    on("call_expression", Same).when("0@call_expression").value("0"),
    on("as_expression", Cast).typed("right"),
    on("unary_expression", Same).when("'!!").value("argument"),
    on("parenthesized_expression", Same).value("0"),
    on("index_expression", Element).value("0"),
    on("value_argument", Key).owner("^/^/0").name("<="),
];

/// Works round three faults of the grammar, each of which loses a whole class: it wants a line break after the last
/// member, none before a primary constructor, and no annotation with arguments before a top-level class.
fn simplify(text: &str) -> Vec<u8> {
    let mut scanner = Scanner::new(&super::syntax::SYNTAX, text);
    let mut bytes = text.as_bytes().to_vec();
    for at in memchr::memchr2_iter(b'}', b'@', text.as_bytes()).filter(|&at| at > 0) {
        match bytes[at - 1..=at] {
            [b' ', b'}'] if scanner.context_at(at) == Context::Code => bytes[at - 1] = b'\n',
            [b'\n', b'@'] if scanner.context_at(at) == Context::Code => {
                let length = annotation_length(&bytes[at..]);
                bytes[at..at + length].fill(b' ');
            }
            _ => {}
        }
    }
    for at in memchr::memmem::find_iter(text.as_bytes(), "constructor(") {
        if let Some(gap) = gap_after_class_name(&text[..at]) {
            bytes[gap].fill(b' ');
        }
    }
    bytes
}

/// The line breaks and comments between `class Name` and the last line of `before`.
fn gap_after_class_name(before: &str) -> Option<Range<usize>> {
    const MAX_GAP: usize = 500;
    let start = before.floor_char_boundary(before.len().saturating_sub(MAX_GAP));
    let (above, _) = before[start..].rsplit_once('\n')?;
    let comments = above.rsplit('\n').take_while(|line| line.trim_start().starts_with(['/', '*']));
    let code = above.get(..above.len().checked_sub(comments.map(|line| line.len() + 1).sum())?)?;
    let head = code.rsplit('\n').next()?;
    (head.contains("class ") && !head.contains(['{', '(', '/'])).then_some(start + code.len()..start + above.len() + 1)
}

/// The length of `@name(arguments)`, or 0 if that is not what `text` starts with.
fn annotation_length(text: &[u8]) -> usize {
    const MAX_LENGTH: usize = 1_000;
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate().take(MAX_LENGTH) {
        match byte {
            b'(' => depth += 1,
            b')' if depth == 1 => return at + 1,
            b')' => depth -= 1,
            b' ' | b'\n' if depth == 0 => break,
            _ => {}
        }
    }
    0
}
