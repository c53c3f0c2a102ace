//! The lexical rules of Lua.

use symtrail_lang::TokenKind;
use symtrail_lang::syntax::LexRule::{Custom, LineComment};
use symtrail_lang::syntax::{DOUBLE_QUOTED, LexRule, SINGLE_QUOTED, Syntax, long_bracket};

pub(super) static SYNTAX: Syntax = Syntax::plain(RULES, KEYWORDS);
/// The same for the parser, to which `1.5` is one number.
pub(super) static CODE: Syntax = Syntax::code(RULES, KEYWORDS);

const RULES: &[LexRule] = &[
    Custom("--[", |lexer, at| long_bracket(lexer, at, at + 2, TokenKind::Comment)),
    LineComment("--"),
    Custom("[", |lexer, at| long_bracket(lexer, at, at, TokenKind::String)),
    DOUBLE_QUOTED,
    SINGLE_QUOTED,
];
const KEYWORDS: &str =
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";
