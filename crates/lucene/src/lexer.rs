//! Reads the words, phrases and operators of a field's value. What ends a word depends on the field, so the parser asks
//! for one at a time.

use std::ops::{Bound, Range};

use symtrail_query::QueryError;

const ESCAPE_HINT: &str = "put `\\` before it, or the text in quotes, to search for it";

/// A term as it was written, with its quotes and escapes removed.
pub enum TermSyntax {
    Word(Vec<WordChar>),
    Phrase(String),
    /// Where it lies in the value, without its slashes.
    Regex(Range<usize>),
    Between(Bound<String>, Bound<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordChar {
    Plain(char),
    /// `?`
    AnyOne,
    /// `*`
    AnyRun,
}

/// Which characters have a meaning of their own here.
#[derive(Clone, Copy)]
pub struct SyntaxRules {
    pub has_fields: bool,
    /// Slashes are text, as in a path.
    pub has_plain_slashes: bool,
    pub has_regexes: bool,
}

pub struct LuceneLexer<'a> {
    pub text: &'a str,
    pub at: usize,
}

impl<'a> LuceneLexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next character that is not a space.
    pub fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.rest().chars().next()
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        let is_there = self.peek().is_some() && self.rest().starts_with(mark);
        self.at += if is_there { mark.len() } else { 0 };
        is_there
    }

    /// Takes one of `spellings` if it is a whole word.
    pub fn eat_operator(&mut self, spellings: &[&str]) -> bool {
        let is_whole = |after: &str| after.chars().next().is_none_or(|c| ends_word(c) && c != ':');
        self.peek();
        let found = spellings.iter().find(|spelling| self.rest().strip_prefix(**spelling).is_some_and(is_whole));
        self.at += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    /// Takes one of `signs` if no space follows it. A sign before a space is a term of its own.
    pub fn eat_sign(&mut self, signs: &[char]) -> bool {
        self.peek();
        let is_there = self.rest().strip_prefix(signs).is_some_and(|after| !after.starts_with(char::is_whitespace));
        self.at += usize::from(is_there);
        is_there
    }

    /// Takes a name and its colon. `::` is text.
    pub fn eat_field_name(&mut self) -> Option<&'a str> {
        self.peek();
        let (name, after) = self.rest().split_at(self.rest().find(|c| ends_word(c) || c == '\\')?);
        let is_field = !name.is_empty() && after.starts_with(':') && !after.starts_with("::");
        self.at += if is_field { name.len() + 1 } else { 0 };
        is_field.then_some(name)
    }

    pub fn term(&mut self, rules: SyntaxRules) -> Result<TermSyntax, QueryError> {
        let Some(first) = self.peek() else { return Err(self.fault_here("something to search for is missing here")) };
        match first {
            '"' => self.quoted().map(TermSyntax::Phrase),
            '[' | '{' => self.range(),
            '+' | '-' | '!' if self.rest()[1..].starts_with(char::is_whitespace) => {
                self.at += 1;
                Ok(TermSyntax::Word(vec![WordChar::Plain(first)]))
            }
            '+' | '-' => Err(self.unexpected()),
            '/' if rules.has_regexes => match self.regex(rules) {
                Some(regex) => Ok(regex),
                None if rules.has_plain_slashes => self.word(rules),
                None => Err(self.fault_here(&format!("this `/` opens a regex that is never closed; {ESCAPE_HINT}"))),
            },
            _ => self.word(rules),
        }
    }

    /// The number directly after a `~` or `^`, if there is one.
    pub fn number(&mut self) -> Result<Option<f32>, QueryError> {
        let written = &self.rest()[..self.rest().find(ends_word).unwrap_or(self.rest().len())];
        let is_decimal = written.chars().all(|c| c.is_ascii_digit() || c == '.');
        match written.parse::<f32>().ok().filter(|number| is_decimal && number.is_finite()) {
            None if !written.is_empty() => {
                let message = format!("only a number can follow this mark; {ESCAPE_HINT}");
                Err(self.fault(&message, self.at - 1..self.at + written.len()))
            }
            number => {
                self.at += written.len();
                Ok(number)
            }
        }
    }

    pub fn unexpected(&self) -> QueryError {
        let mark = self.rest().chars().next().unwrap_or_default();
        self.fault_here(&format!("`{mark}` cannot stand here; {ESCAPE_HINT}"))
    }

    pub fn fault(&self, message: &str, span: Range<usize>) -> QueryError {
        QueryError::at(message, self.text, span)
    }

    pub fn fault_here(&self, message: &str) -> QueryError {
        self.fault(message, self.at..self.text.ceil_char_boundary(self.at + 1))
    }

    fn word(&mut self, rules: SyntaxRules) -> Result<TermSyntax, QueryError> {
        let mut letters = Vec::new();
        while let Some(c) = self.rest().chars().next() {
            let is_text = match c {
                ':' => {
                    !rules.has_fields || self.rest().starts_with("::") || letters.last() == Some(&WordChar::Plain(':'))
                }
                '/' => rules.has_plain_slashes,
                _ => !ends_word(c),
            };
            if !is_text {
                break;
            }
            let plain = self.character()?;
            letters.push(match c {
                '*' => WordChar::AnyRun,
                '?' => WordChar::AnyOne,
                _ => WordChar::Plain(plain),
            });
        }
        if letters.is_empty() { Err(self.unexpected()) } else { Ok(TermSyntax::Word(letters)) }
    }

    fn quoted(&mut self) -> Result<String, QueryError> {
        let (open, mut text) = (self.at, String::new());
        self.at += 1;
        while !self.rest().starts_with('"') {
            if self.rest().is_empty() {
                return Err(self.fault("this quote is never closed", open..open + 1));
            }
            text.push(self.character()?);
        }
        self.at += 1;
        Ok(text)
    }

    /// Where slashes can be text, a regex must be the whole word.
    fn regex(&mut self, rules: SyntaxRules) -> Option<TermSyntax> {
        let (start, mut is_escaped) = (self.at + 1, false);
        let is_close = |c| {
            let was_escaped = is_escaped;
            is_escaped = c == '\\' && !was_escaped;
            c == '/' && !was_escaped
        };
        let end = start + self.text[start..].find(is_close)?;
        let is_whole = self.text[end + 1..].chars().next().is_none_or(|c| c.is_whitespace() || ")^".contains(c));
        (is_whole || !rules.has_plain_slashes).then(|| {
            self.at = end + 1;
            TermSyntax::Regex(start..end)
        })
    }

    fn range(&mut self) -> Result<TermSyntax, QueryError> {
        let open = self.at;
        let message = format!("a range is written as `[a TO c]`; {ESCAPE_HINT}");
        let malformed = self.fault(&message, open..open + 1);
        self.at += 1;
        let from = self.range_end()?.ok_or_else(|| malformed.clone())?;
        if !self.eat_operator(&["TO"]) {
            return Err(malformed);
        }
        let to = self.range_end()?.ok_or_else(|| malformed.clone())?;
        let includes_to = self.eat("]");
        if !includes_to && !self.eat("}") {
            return Err(malformed);
        }
        let bound = |end: Option<String>, is_included| {
            end.map_or(Bound::Unbounded, if is_included { Bound::Included } else { Bound::Excluded })
        };
        Ok(TermSyntax::Between(bound(from, self.text[open..].starts_with('[')), bound(to, includes_to)))
    }

    /// Reads one end of a range. Returns `None` if it is missing, and `Some(None)` for the open end `*`.
    fn range_end(&mut self) -> Result<Option<Option<String>>, QueryError> {
        if self.peek() == Some('"') {
            return Ok(Some(Some(self.quoted()?)));
        }
        let (start, mut end) = (self.at, String::new());
        while self.rest().starts_with(|c: char| !c.is_whitespace() && !"]}".contains(c)) {
            end.push(self.character()?);
        }
        Ok((!end.is_empty()).then(|| (&self.text[start..self.at] != "*").then_some(end)))
    }

    /// The next character, or the one that `\` or `\uXXXX` stands for.
    fn character(&mut self) -> Result<char, QueryError> {
        let mut characters = self.rest().chars();
        let (character, length) = match (characters.next(), characters.next()) {
            (Some('\\'), Some('u')) if let Some(coded) = self.rest().get(2..6).and_then(from_hex) => (coded, 6),
            (Some('\\'), Some(escaped)) => (escaped, 1 + escaped.len_utf8()),
            (Some(plain), _) if plain != '\\' => (plain, plain.len_utf8()),
            _ => return Err(self.fault_here("nothing follows this `\\`")),
        };
        self.at += length;
        Ok(character)
    }
}

fn from_hex(digits: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "!():^[]\"{}~/".contains(c)
}
