//! Languages without a real lexer. Their references follow the plain-text rule, so a mistake here can spoil a colour
//! or an `in:` filter but cannot hide one.

use symtrail_lang::bytes::nonblank_before;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::Quote;
use symtrail_lang::syntax::LexRule::{BlockComment, Custom, Escape, Quoted, RawString};
use symtrail_lang::syntax::{
    DOUBLE_QUOTED, HASH_COMMENT, LexRule, SLASH_COMMENT, STAR_COMMENT, Syntax, TRIPLE_QUOTED, quoted_value,
    spaced_comment,
};

const RAW_SINGLE_QUOTED: LexRule = Quoted("'", Quote::new(b'\'').raw());
const SPACED_HASH_COMMENT: LexRule = Custom("#", spaced_comment);

pub(crate) static PLAIN: Syntax = Syntax::plain(&[], "");

pub(crate) static MAKE: Syntax = Syntax::plain(
    &[Escape("\\"), Escape("$"), HASH_COMMENT, DOUBLE_QUOTED],
    "define endef ifdef ifndef ifeq ifneq if else endif include export override",
);

pub(super) static C_LIKE: Syntax = Syntax::plain(
    &[SLASH_COMMENT, STAR_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, Custom("'", quoted_value)],
    "break case class const continue do else enum false for if import package return struct switch true while",
);

pub(super) static YAML: Syntax =
    Syntax::plain(&[SPACED_HASH_COMMENT, DOUBLE_QUOTED, Custom("'", quoted_value)], "true false null");

pub(super) static TOML: Syntax = Syntax::plain(
    &[HASH_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, RawString("'''", "'''"), RAW_SINGLE_QUOTED],
    "true false",
);

pub(super) static JSON: Syntax = Syntax::plain(&[DOUBLE_QUOTED, SLASH_COMMENT, STAR_COMMENT], "true false null");
pub(super) static INI: Syntax = Syntax::plain(&[SPACED_HASH_COMMENT, Custom(";", spaced_comment), DOUBLE_QUOTED], "");
pub(super) static XML: Syntax = Syntax::plain(&[BlockComment("<!--", "-->"), Custom("\"", attribute_value)], "");
pub(super) static CSS: Syntax = Syntax::plain(&[STAR_COMMENT, DOUBLE_QUOTED, Custom("'", quoted_value)], "");

fn attribute_value(lexer: &mut Lexer, at: usize) {
    if nonblank_before(lexer.text, at) == b'=' {
        Quote::new(b'"').raw().scan(lexer, at, at + 1);
    }
}
