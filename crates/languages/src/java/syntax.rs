//! The lexical rules of Java.

use symtrail_lang::syntax::{DOUBLE_QUOTED, SINGLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax, TRIPLE_QUOTED, Words};

pub(super) static SYNTAX: Syntax = Syntax {
    words: Words::IdentifiersWithDollar,
    has_bare_fractions: true,
    ..Syntax::code(
        &[SLASH_COMMENT, STAR_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED],
        "abstract assert boolean break byte case catch char class const continue default do double else enum extends \
         false final finally float for goto if implements import instanceof int interface long native new null \
         package private protected public return short static strictfp super switch synchronized this throw throws \
         transient true try void volatile while",
    )
};
