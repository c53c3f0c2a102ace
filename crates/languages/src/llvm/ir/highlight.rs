//! Highlighting for IR and MIR.
//!
//! Every name of the program has a sigil or a colon, so a bare word is a keyword or a type. That needs no list of
//! keywords, and holds for every version of LLVM.

use std::ops::Range;

use symtrail_lang::bytes::{byte_at, byte_before, lines};
use symtrail_lang::{Language, Token, TokenKind};

use super::{Class, IrDialect, Lexeme, lexemes, names_in_string};

pub(crate) fn tokens(language: Language, text: &str) -> impl Iterator<Item = Token> {
    let mut dialect = if language == Language::Mir { IrDialect::Machine } else { IrDialect::Ir };
    let mut line_lexemes = Vec::new();
    lines(text).flat_map(move |line| {
        if language == Language::Mir
            && let Some(next) = IrDialect::after_marker(&text[line.clone()])
        {
            dialect = next;
            return vec![Token { range: line, kind: TokenKind::Directive }];
        }
        line_lexemes.clear();
        line_lexemes.extend(lexemes(text, line, dialect));
        line_tokens(text, &line_lexemes, dialect)
    })
}

fn line_tokens(text: &str, line: &[Lexeme], dialect: IrDialect) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(line.len());
    let mut push = |range: Range<usize>, kind| tokens.extend((!range.is_empty()).then_some(Token { range, kind }));
    for (index, lexeme) in line.iter().enumerate() {
        let before = &line[..index];
        match kind_of(text, before, lexeme, dialect) {
            Some(TokenKind::String) => {
                let (mut start, end) = (lexeme.start - 1, lexeme.range().end);
                for (name, _) in names_in_string(before, lexeme) {
                    push(std::mem::replace(&mut start, name.end)..name.start, TokenKind::String);
                    push(name, TokenKind::Name);
                }
                push(start..end + usize::from(byte_at(text.as_bytes(), end) == b'"'), TokenKind::String);
            }
            Some(kind) => push(lexeme.range(), kind),
            None => {}
        }
    }
    tokens
}

fn kind_of(text: &str, before: &[Lexeme], lexeme: &Lexeme, dialect: IrDialect) -> Option<TokenKind> {
    let is_name = match dialect {
        IrDialect::Ir => lexeme.has_colon && before.is_empty(),
        IrDialect::Machine => is_machine_name(text, before, lexeme),
    };
    Some(match lexeme.class {
        Class::Punctuation(_) => return None,
        Class::Comment => TokenKind::Comment,
        // `!dbg` and `!DILocation` are words of the language.
        Class::Name(b'!') if !before.is_empty() && !lexeme.text.starts_with(|first: char| first.is_ascii_digit()) => {
            TokenKind::Keyword
        }
        // MIR's ways to write no register, and no class.
        Class::Name(b'$') if lexeme.text == "noreg" => TokenKind::Keyword,
        Class::Word if lexeme.text == "_" => TokenKind::Keyword,
        Class::Name(_) => TokenKind::Name,
        _ if is_name => TokenKind::Name,
        Class::String => TokenKind::String,
        Class::Number => TokenKind::Number,
        // An opcode, or a constant such as `DW_TAG_member`.
        Class::Word if !lexeme.has_colon && lexeme.text.bytes().any(|byte| byte.is_ascii_uppercase()) => {
            TokenKind::Name
        }
        Class::Word => TokenKind::Keyword,
    })
}

/// A block, a register class, a subregister index, or the value of a key that names something.
fn is_machine_name(text: &str, before: &[Lexeme], lexeme: &Lexeme) -> bool {
    match before {
        [] => lexeme.text.starts_with("bb."),
        [key, colon] if key.is_word("name") => colon.is(b':'),
        [.., key, colon] if colon.is(b':') && (key.is_word("id") || key.is_word("class")) => true,
        _ => lexeme.class == Class::Word && b":.".contains(&byte_before(text.as_bytes(), lexeme.start)),
    }
}
