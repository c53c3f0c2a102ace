//! Languages without a real lexer. Their references follow the plain-text rule, so a mistake here can spoil a colour
//! or an `in:` filter but cannot hide one.

use super::Rule::{BlockComment, Custom, Escape, LineComment, NestedComment, Quoted, RawString};
use super::cmake::long_bracket;
use super::{DOUBLE_QUOTED, HASH_COMMENT, Rule, SINGLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax, TRIPLE_QUOTED};
use crate::TokenKind;
use crate::bytes::{byte_at, byte_before, line_end, may_be_word, nonblank_before};
use crate::lexer::Lexer;
use crate::quote::{Closer, Quote};

const RAW_DOUBLE_QUOTED: Rule = Quoted("\"", Quote::new(b'"').raw());
const RAW_SINGLE_QUOTED: Rule = Quoted("'", Quote::new(b'\'').raw());
const SPACED_HASH_COMMENT: Rule = Custom("#", spaced_comment);

pub(super) static PLAIN: Syntax = Syntax::plain(&[], "");

/// IR and MIR are highlighted by `ir`, so these two serve contexts alone.
pub(super) static LLVM_IR: Syntax = Syntax::plain(&[LineComment(";"), RAW_DOUBLE_QUOTED], "");

pub(super) static MIR: Syntax = Syntax::plain(
    &[LineComment(";"), Custom("#", yaml_comment_in_mir), STAR_COMMENT, RAW_DOUBLE_QUOTED, Custom("'", quoted_value)],
    "",
);

/// The `[{ }]` of TableGen is left as code, because it mostly holds C++.
pub(super) static TABLEGEN: Syntax = Syntax::plain(
    &[SLASH_COMMENT, NestedComment("/*", "*/"), DOUBLE_QUOTED],
    "assert bit bits class code dag def defm defset deftype defvar dump else false field foreach if in include int \
     let list multiclass string then true",
);

pub(super) static MLIR: Syntax = Syntax::plain(&[SLASH_COMMENT, DOUBLE_QUOTED], "module func return true false loc");

pub(super) static PHP: Syntax = Syntax::plain(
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

pub(super) static LUA: Syntax = Syntax::plain(
    &[
        Custom("--[", |lexer, at| long_bracket(lexer, at, at + 2, TokenKind::Comment)),
        LineComment("--"),
        Custom("[", |lexer, at| long_bracket(lexer, at, at, TokenKind::String)),
        DOUBLE_QUOTED,
        SINGLE_QUOTED,
    ],
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while",
);

pub(super) static MAKE: Syntax = Syntax::plain(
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

/// A comment sign that counts only at the start of a word.
fn spaced_comment(lexer: &mut Lexer, at: usize) {
    if byte_before(lexer.text, at).is_ascii_whitespace() {
        lexer.mark(at..line_end(lexer.text, at), TokenKind::Comment);
    }
}

/// The IR inside a MIR file writes attribute groups as `#0`.
fn yaml_comment_in_mir(lexer: &mut Lexer, at: usize) {
    if !byte_at(lexer.text, at + 1).is_ascii_digit() {
        spaced_comment(lexer, at);
    }
}

/// A single quote, unless it is an apostrophe in prose or part of Verilog's `8'hFF`.
fn quoted_value(lexer: &mut Lexer, at: usize) {
    if !may_be_word(byte_before(lexer.text, at)) {
        Quote::new(b'\'').scan(lexer, at, at + 1);
    }
}

fn attribute_value(lexer: &mut Lexer, at: usize) {
    if nonblank_before(lexer.text, at) == b'=' {
        Quote::new(b'"').raw().scan(lexer, at, at + 1);
    }
}
