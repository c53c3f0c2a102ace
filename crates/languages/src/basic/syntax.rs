//! Languages without a real lexer. Their references follow the plain-text rule, so a mistake here can spoil a colour
//! or an `in:` filter but cannot hide one.

use symtrail_lang::bytes::nonblank_before;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Closer, Quote};
use symtrail_lang::syntax::LexRule::{BlockComment, Custom, Escape, LineComment, NestedComment, Quoted, RawString};
use symtrail_lang::syntax::{
    DOUBLE_QUOTED, HASH_COMMENT, LexRule, RAW_DOUBLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax, TRIPLE_QUOTED,
    quoted_value, spaced_comment,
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

pub(super) static SCRIPT: Syntax = Syntax::plain(
    &[Escape("\\"), Escape("$"), HASH_COMMENT, DOUBLE_QUOTED, Custom("'", quoted_value)],
    "else elsif for foreach function if my proc return sub unless use while",
);

pub(super) static YAML: Syntax =
    Syntax::plain(&[SPACED_HASH_COMMENT, DOUBLE_QUOTED, Custom("'", quoted_value)], "true false null");

pub(super) static TOML: Syntax = Syntax::plain(
    &[HASH_COMMENT, TRIPLE_QUOTED, DOUBLE_QUOTED, RawString("'''", "'''"), RAW_SINGLE_QUOTED],
    "true false",
);

pub(super) static FORTRAN: Syntax = Syntax::plain(
    &[Custom("!$", |lexer, at| lexer.position = at + 2), LineComment("!"), RAW_DOUBLE_QUOTED, RAW_SINGLE_QUOTED],
    "call contains do else end function if implicit integer interface logical module program real subroutine then \
     type use",
);

pub(super) static SQL: Syntax =
    Syntax::plain(&[LineComment("--"), STAR_COMMENT, Quoted("'", Quote::until(Closer::Undoubled(b'\'')).raw())], "");

pub(super) static JSON: Syntax = Syntax::plain(&[DOUBLE_QUOTED, SLASH_COMMENT, STAR_COMMENT], "true false null");
pub(super) static INI: Syntax = Syntax::plain(&[SPACED_HASH_COMMENT, Custom(";", spaced_comment), DOUBLE_QUOTED], "");
pub(super) static XML: Syntax = Syntax::plain(&[BlockComment("<!--", "-->"), Custom("\"", attribute_value)], "");
pub(super) static CSS: Syntax = Syntax::plain(&[STAR_COMMENT, DOUBLE_QUOTED, Custom("'", quoted_value)], "");
pub(super) static HCL: Syntax = Syntax::plain(&[HASH_COMMENT, SLASH_COMMENT, STAR_COMMENT, DOUBLE_QUOTED], "");
pub(super) static LISP: Syntax = Syntax::plain(&[Escape("\\"), LineComment(";"), DOUBLE_QUOTED], "");
pub(super) static ADA: Syntax = Syntax::plain(&[LineComment("--"), RAW_DOUBLE_QUOTED], "");
pub(super) static COBOL: Syntax = Syntax::plain(&[LineComment("*>"), RAW_DOUBLE_QUOTED, RAW_SINGLE_QUOTED], "");
pub(super) static HASKELL: Syntax = Syntax::plain(&[NestedComment("{-", "-}"), LineComment("--"), DOUBLE_QUOTED], "");
pub(super) static OCAML: Syntax = Syntax::plain(&[NestedComment("(*", "*)"), DOUBLE_QUOTED], "");
pub(super) static ERLANG: Syntax = Syntax::plain(&[Escape("$"), LineComment("%"), DOUBLE_QUOTED], "");
pub(super) static VISUAL_BASIC: Syntax = Syntax::plain(&[LineComment("'"), RAW_DOUBLE_QUOTED], "");
pub(super) static PASCAL: Syntax =
    Syntax::plain(&[BlockComment("{", "}"), BlockComment("(*", "*)"), SLASH_COMMENT, RAW_SINGLE_QUOTED], "");
pub(super) static POWERSHELL: Syntax =
    Syntax::plain(&[BlockComment("<#", "#>"), HASH_COMMENT, Escape("`"), RAW_DOUBLE_QUOTED, RAW_SINGLE_QUOTED], "");

fn attribute_value(lexer: &mut Lexer, at: usize) {
    if nonblank_before(lexer.text, at) == b'=' {
        Quote::new(b'"').raw().scan(lexer, at, at + 1);
    }
}
