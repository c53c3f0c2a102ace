//! The lexical rules of Go.

use symtrail_lang::syntax::{DOUBLE_QUOTED, LexRule, SINGLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax};

pub(super) static SYNTAX: Syntax = Syntax {
    has_bare_fractions: true,
    ..Syntax::code(
        &[SLASH_COMMENT, STAR_COMMENT, DOUBLE_QUOTED, SINGLE_QUOTED, LexRule::RawString("`", "`")],
        "break case chan const continue default defer else fallthrough for func go goto if import interface map \
         package range return select struct switch type var",
    )
};
