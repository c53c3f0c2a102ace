//! The kit that a language's parser is built from.
//!
//! Finished nodes wait on a stack. [`Parser::finish`] makes all that have been added since a [`Mark`] the children of a
//! new node, so a function that reads one construct returns nothing and leaves one node behind.

mod brackets;
mod building;
mod chains;
mod combinators;
mod cursor;
mod expressions;
mod tokens;

use std::sync::{Arc, OnceLock};

use symtrail_lang::{Syntax, Token};
use symtrail_outline::Span;

pub use building::Mark;
use tokens::Lexeme;
pub use tokens::TokenClass;

use crate::tree::{NO_NODE, NodeData, Tree};
use crate::{Modifiers, NodeKind};

/// How deep constructs may nest. What lies deeper is skipped, and the tree is partial.
pub const MAX_DEPTH: u32 = 200;
/// A tree takes some ten times the memory of its text, so only this much of a file is read.
const MAX_BYTES: usize = 32 << 20;
/// How often each token may be read again, on average, after a failed attempt. This keeps parsing linear.
const REREADS_PER_TOKEN: usize = 16;

/// How a language's text is cut into tokens.
pub struct Lexicon {
    /// Its comments, strings and keywords.
    pub syntax: &'static Syntax,
    /// Its operators of several characters, longest first. `<<` and those that start with `>` are left out, since
    /// their characters may be the brackets of type arguments; [`Parser::binary`] joins them.
    pub operators: &'static [&'static str],
}

impl Lexicon {
    /// The tree that `file` makes of `text`.
    pub fn parse(&self, text: Arc<str>, file: impl FnOnce(&mut Parser)) -> Tree {
        let tokens = tokens::tokenize(self, &text, 0..text.floor_char_boundary(MAX_BYTES));
        self.parse_lexemes(text, tokens, file)
    }

    /// The same, for a language that adjusts what its lexer gives. `lex` gives the tokens of a text in order.
    ///
    /// A comment hides any text from the parser, and a bracket inside a token is not paired.
    pub fn parse_tokens(&self, text: Arc<str>, lex: fn(&str) -> Vec<Token>, file: impl FnOnce(&mut Parser)) -> Tree {
        let length = text.floor_char_boundary(MAX_BYTES);
        let tokens = tokens::with_punctuation(self, &text, 0..length, lex(&text[..length]).into_iter());
        self.parse_lexemes(text, tokens, file)
    }

    fn parse_lexemes(&self, text: Arc<str>, mut tokens: Vec<Lexeme>, file: impl FnOnce(&mut Parser)) -> Tree {
        let length = text.floor_char_boundary(MAX_BYTES);
        let is_balanced = brackets::pair(text.as_bytes(), &mut tokens, 0);
        let mut parser = Parser {
            lexicon: self,
            text: &text,
            position: 0,
            limit: tokens.len(),
            current: "",
            previous_end: 0,
            nodes: Vec::with_capacity(tokens.len() * 3 / 4),
            children: Vec::with_capacity(tokens.len() * 3 / 4),
            stack: Vec::new(),
            errors: u32::from(!is_balanced || length < text.len()),
            depth: 0,
            rereads_left: (tokens.len() + 1_000) * REREADS_PER_TOKEN,
            context: Modifiers::empty(),
            is_restricted: false,
            variant: 0,
            tokens,
        };
        parser.seek(0);
        let start = parser.mark();
        file(&mut parser);
        parser.skip_rest();
        parser.finish(start, NodeKind::File).set_span(Span::from(0..text.len()));
        let Parser { mut nodes, children, errors, .. } = parser;
        link_scopes(&mut nodes);
        Tree { text, nodes, children, is_partial: errors > 0, bindings: OnceLock::new(), words: OnceLock::new() }
    }
}

/// Reads tokens and builds a tree.
pub struct Parser<'t> {
    lexicon: &'t Lexicon,
    text: &'t str,
    tokens: Vec<Lexeme>,
    position: usize,
    /// The index at which the brackets being read end.
    limit: usize,
    current: &'t str,
    previous_end: u32,
    nodes: Vec<NodeData>,
    children: Vec<u32>,
    stack: Vec<u32>,
    errors: u32,
    depth: u32,
    rereads_left: usize,
    context: Modifiers,
    /// Whether a brace ends the expression, as in the condition of an `if`. Brackets lift this.
    pub is_restricted: bool,
    /// For the language's own use, such as whether the file may have markup.
    pub variant: u8,
}

fn link_scopes(nodes: &mut [NodeData]) {
    for index in (0..nodes.len()).rev() {
        let parent = nodes[index].parent;
        if parent != NO_NODE {
            let data = &nodes[parent as usize];
            nodes[index].scope = if data.is_scope() { parent } else { data.scope };
        }
    }
}
