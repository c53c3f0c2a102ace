//! Kconfig's statements and their tokens.

use symtrail_lang::bytes::{byte_at, find_any, is_ascii_word, is_blank, line_end, run_end};
use symtrail_lang::{Token, TokenKind};
use symtrail_outline::Span;

use crate::files::is_among;

const PROPERTIES: &str = "bool boolean tristate string hex int prompt default def_bool def_tristate def_string def_int \
    def_hex depends select imply range option modules optional visible transitional help ---help---";

const OTHER_KEYWORDS: &str = "config menuconfig choice endchoice menu endmenu mainmenu comment if endif on source osource \
    rsource orsource y m n";

/// Whether a statement that starts with this word belongs to the entry before it.
pub(super) fn is_property(keyword: &str) -> bool {
    is_among(PROPERTIES, keyword)
}

/// One line with those that continue it, or one line of help, which is all comment.
pub(super) struct Statement {
    pub tokens: Vec<Token>,
    pub is_help: bool,
}

impl Statement {
    /// Without a comment at its end.
    pub fn span(&self) -> Span {
        let mut code =
            self.tokens.iter().filter(|it| self.is_help || it.kind != TokenKind::Comment).map(|it| &it.range);
        code.next().map_or(Span::default(), |first| Span::from(first.start..code.next_back().unwrap_or(first).end))
    }
}

/// Help goes on until a line is indented less than its first.
#[derive(Clone, Copy)]
enum Help {
    None,
    Next,
    Indented(usize),
}

pub(super) fn statements(text: &str) -> impl Iterator<Item = Statement> {
    let (bytes, mut at, mut help) = (text.as_bytes(), 0, Help::None);
    std::iter::from_fn(move || {
        let (start, end) = loop {
            let (start, end) = ((at < bytes.len()).then(|| run_end(bytes, at, is_blank))?, line_end(bytes, at));
            if start < end {
                break (start, end);
            }
            at = end + 1;
        };
        let margin =
            bytes[at..start].iter().fold(0, |width, &byte| if byte == b'\t' { (width | 7) + 1 } else { width + 1 });
        help = match help {
            Help::Next if margin > 0 => Help::Indented(margin),
            Help::Indented(least) if margin >= least => help,
            _ => Help::None,
        };
        if matches!(help, Help::Indented(_)) {
            at = end + 1;
            return Some(Statement {
                tokens: vec![Token { range: start..end, kind: TokenKind::Comment }],
                is_help: true,
            });
        }
        let (tokens, end) = read_line(text, start);
        if tokens.first().is_some_and(|first| &text[first.range.clone()] == "help") {
            help = Help::Next;
        }
        at = end + 1;
        Some(Statement { tokens, is_help: false })
    })
}

/// The tokens from `at`, and where their last line ends.
fn read_line(text: &str, mut at: usize) -> (Vec<Token>, usize) {
    let (bytes, mut tokens) = (text.as_bytes(), Vec::new());
    while let Some(&first) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        let (end, kind) = match first {
            b'#' => (line_end(bytes, at), Some(TokenKind::Comment)),
            b'\\' if byte_at(bytes, at + 1) == b'\n' => (at + 2, None),
            b'"' | b'\'' => (string_end(bytes, at), Some(TokenKind::String)),
            b'$' if byte_at(bytes, at + 1) == b'(' => (expansion_end(bytes, at + 1), None),
            _ if is_ascii_word(first) => {
                let end = run_end(bytes, at, is_ascii_word);
                (end, Some(kind_of(&text[at..end])))
            }
            _ => (at + 1, None),
        };
        tokens.extend(kind.map(|kind| Token { range: at..end, kind }));
        at = end;
    }
    (tokens, at)
}

fn kind_of(word: &str) -> TokenKind {
    if word.starts_with("0x") || word.bytes().all(|byte| byte.is_ascii_digit()) {
        TokenKind::Number
    } else if word.starts_with(|first: char| first.is_ascii_lowercase())
        && (is_property(word) || is_among(OTHER_KEYWORDS, word))
    {
        TokenKind::Keyword
    } else {
        TokenKind::Name
    }
}

fn string_end(text: &[u8], quote: usize) -> usize {
    let mut at = quote + 1;
    loop {
        at = find_any(text, at, [text[quote], b'\\', b'\n']);
        match (byte_at(text, at), byte_at(text, at + 1)) {
            (b'\\', next) => at += 1 + usize::from(next == text[quote] || next == b'\\'),
            (closer, _) => return at + usize::from(closer == text[quote]),
        }
    }
}

/// What `$(…)` holds is for the preprocessor, and names no symbol.
fn expansion_end(text: &[u8], open: usize) -> usize {
    let mut depth = 0;
    let end = (open..text.len()).find(|&at| {
        depth += i32::from(text[at] == b'(') - i32::from(text[at] == b')');
        depth == 0 || text[at] == b'\n'
    });
    end.map_or(text.len(), |end| end + usize::from(text[end] == b')'))
}

/// Each mention of a symbol.
pub(in crate::kernel) fn symbols(text: &str) -> impl Iterator<Item = Span> {
    let tokens = statements(text).flat_map(|statement| statement.tokens);
    tokens.filter(|token| token.kind == TokenKind::Name).map(|token| Span::from(token.range))
}
