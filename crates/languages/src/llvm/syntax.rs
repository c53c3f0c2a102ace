//! The lexical rules of IR, MIR, MLIR and TableGen.

use symtrail_lang::bytes::byte_at;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::syntax::LexRule::{Custom, LineComment, NestedComment};
use symtrail_lang::syntax::{
    DOUBLE_QUOTED, RAW_DOUBLE_QUOTED, SLASH_COMMENT, STAR_COMMENT, Syntax, quoted_value, spaced_comment,
};

/// IR and MIR are highlighted by `ir`, so these two serve contexts alone.
pub(super) static LLVM_IR: Syntax = Syntax::plain(&[LineComment(";"), RAW_DOUBLE_QUOTED], "");

pub(super) static MIR: Syntax = Syntax::plain(
    &[LineComment(";"), Custom("#", yaml_comment_in_mir), STAR_COMMENT, RAW_DOUBLE_QUOTED, Custom("'", quoted_value)],
    "",
);

/// MLIR is highlighted by `mlir`.
pub(super) static MLIR: Syntax = Syntax::plain(&[SLASH_COMMENT, DOUBLE_QUOTED], "");

/// The `[{ }]` of TableGen is left as code, because it mostly holds C++.
pub(super) static TABLEGEN: Syntax = Syntax::plain(
    &[SLASH_COMMENT, NestedComment("/*", "*/"), DOUBLE_QUOTED],
    "assert bit bits class code dag def defm defset deftype defvar dump else false field foreach if in include int \
     let list multiclass string then true",
);

/// The IR inside a MIR file writes attribute groups as `#0`.
fn yaml_comment_in_mir(lexer: &mut Lexer, at: usize) {
    if !byte_at(lexer.text, at + 1).is_ascii_digit() {
        spaced_comment(lexer, at);
    }
}
