//! The lexical rules of PHP.

use symtrail_lang::syntax::LexRule::Custom;
use symtrail_lang::syntax::{DOUBLE_QUOTED, HASH_COMMENT, SLASH_COMMENT, STAR_COMMENT, Syntax, quoted_value};

pub(super) static SYNTAX: Syntax = Syntax::plain(
    &[
        SLASH_COMMENT,
        STAR_COMMENT,
        Custom("#[", |lexer, at| lexer.position = at + 2),
        HASH_COMMENT,
        DOUBLE_QUOTED,
        Custom("'", quoted_value),
    ],
    "abstract as break case catch class const continue default do echo else elseif extends false final finally fn \
     for foreach function if implements instanceof interface namespace new null private protected public return \
     static switch throw trait true try use while yield",
);
