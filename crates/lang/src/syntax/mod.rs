//! The form in which a language gives its lexical rules to the one lexer.
//!
//! A rule may look back and ahead only within its line. That is what lets a scan start at one line and stop at
//! another. It must also never put the edge of a token inside a word.

pub mod preprocessor;
mod shared;

use std::ops::Range;

use crate::keywords::Keywords;
use crate::lexer::Lexer;
use crate::quote::{Closer, Quote};

pub use shared::{announce_heredoc, long_bracket, quoted_value, spaced_comment};

const MAX_TRIGGERS: usize = 10;

/// One language's lexical rules. Make it with [`Syntax::code`] or [`Syntax::plain`].
pub struct Syntax {
    /// Tried in order, until one matches.
    pub rules: &'static [LexRule],
    /// The first bytes of the rules, with the first one repeated as padding.
    pub triggers: [u8; MAX_TRIGGERS],
    /// How many of `triggers` are distinct.
    pub trigger_count: usize,
    /// What counts as a reference.
    pub words: Words,
    /// Reserved words only. One that can also be a name is left out, so that no reference is missed.
    pub keywords: Keywords,
    /// Whether the keyword at this range is used as a name, in some way other than after `.` or `->`.
    pub keyword_is_name: fn(&[u8], Range<usize>) -> bool,
    /// Whether the punctuation at an offset is part of a name, as a hyphen is in Lisp.
    pub joins: Option<fn(&[u8], usize) -> bool>,
    /// Whether names and keywords that differ only in the case of ASCII letters are the same. `keywords` is in lower case.
    pub ignores_case: bool,
    /// Whether `1.f` is a number rather than a member of one.
    pub has_bare_fractions: bool,
    /// Whether the rules leave some comments as code when in doubt, so that a directive may stand outside a comment.
    pub leaves_comments_as_code: bool,
}

/// Which runs of characters are references.
#[derive(Clone, Copy, PartialEq)]
pub enum Words {
    /// Every run of letters and digits holds a reference, in comments and strings too.
    Plain,
    /// Unicode identifiers in code.
    Identifiers,
    /// The same, where `$` is a letter too.
    IdentifiersWithDollar,
}

/// What starts at some text. The first field is that text, and a second string is the closer.
pub enum LexRule {
    /// A comment that ends with its line.
    LineComment(&'static str),
    /// A comment that ends at the first closer.
    BlockComment(&'static str, &'static str),
    /// A comment that may hold others of its kind.
    NestedComment(&'static str, &'static str),
    /// A string without escapes, which may span lines.
    RawString(&'static str, &'static str),
    /// A string that [`Quote`] describes.
    Quoted(&'static str, Quote),
    /// The next byte is code, whatever it is.
    Escape(&'static str),
    /// The function gets the offset of the text, and matches by moving the lexer on.
    Custom(&'static str, fn(&mut Lexer, usize)),
}

/// A comment from `//` to the end of the line.
pub const SLASH_COMMENT: LexRule = LexRule::LineComment("//");
/// A comment between `/*` and `*/`, which does not nest.
pub const STAR_COMMENT: LexRule = LexRule::BlockComment("/*", "*/");
/// A comment from `#` to the end of the line.
pub const HASH_COMMENT: LexRule = LexRule::LineComment("#");
/// A string in double quotes, with backslash escapes.
pub const DOUBLE_QUOTED: LexRule = LexRule::Quoted("\"", Quote::new(b'"'));
/// A string in double quotes, without escapes.
pub const RAW_DOUBLE_QUOTED: LexRule = LexRule::Quoted("\"", Quote::new(b'"').raw());
/// A string or character in single quotes, with backslash escapes.
pub const SINGLE_QUOTED: LexRule = LexRule::Quoted("'", Quote::new(b'\''));
/// A string of several lines between triple double quotes.
pub const TRIPLE_QUOTED: LexRule = LexRule::Quoted("\"\"\"", Quote::until(Closer::Repeated(b'"', 3)).multiline());

impl LexRule {
    pub(crate) const fn opener(&self) -> &'static str {
        match self {
            LexRule::LineComment(opener)
            | LexRule::BlockComment(opener, _)
            | LexRule::NestedComment(opener, _)
            | LexRule::RawString(opener, _)
            | LexRule::Quoted(opener, _)
            | LexRule::Escape(opener)
            | LexRule::Custom(opener, _) => opener,
        }
    }
}

impl Syntax {
    /// Whether `word` is one of its keywords.
    #[inline]
    pub fn is_keyword(&self, word: &[u8]) -> bool {
        self.keywords.contains(word) || (self.ignores_case && self.keywords.contains(&word.to_ascii_lowercase()))
    }

    /// A language whose references are the identifiers in its code. `keywords` has one space between words.
    pub const fn code(rules: &'static [LexRule], keywords: &'static str) -> Self {
        Syntax { words: Words::Identifiers, ..Self::plain(rules, keywords) }
    }

    /// A language in which every word is a reference. Its rules only find comments and strings, and colour them.
    pub const fn plain(rules: &'static [LexRule], keywords: &'static str) -> Self {
        let mut triggers = [if let [first, ..] = rules { first.opener().as_bytes()[0] } else { 0 }; MAX_TRIGGERS];
        let (mut trigger_count, mut index) = (0, 0);
        while index < rules.len() {
            let byte = rules[index].opener().as_bytes()[0];
            let mut place = 0;
            while place < trigger_count && triggers[place] != byte {
                place += 1;
            }
            triggers[place] = byte;
            trigger_count += (place == trigger_count) as usize;
            index += 1;
        }
        Syntax {
            rules,
            triggers,
            trigger_count,
            words: Words::Plain,
            keywords: Keywords::new(keywords),
            keyword_is_name: |_, _| false,
            joins: None,
            ignores_case: false,
            has_bare_fractions: false,
            leaves_comments_as_code: false,
        }
    }
}
