//! Compiles one text term of a query, and grades its matches for ranking.

use std::ops::Range;

use regex_syntax::hir::{Hir, Look};
use regex_syntax::is_word_character;
use serde::{Deserialize, Serialize};
use symtrail_terms::Plan;

use crate::syntax::{between, parse_regex, without_anchors};
use crate::tokens::{TokenDomain, TokenPrefilter, tokens_near};
use crate::{Case, Pattern, PatternOptions, QueryError, TextField, TextTerm, TokenTest, Tokens, Value, planner};

/// How closely a match resembles what was typed, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Closeness {
    /// A whole word, in the case that was typed.
    ExactWord,
    /// A whole word, in another case.
    Word,
    /// Part of a word, in the case that was typed.
    ExactPart,
    /// Part of a word, in another case.
    Part,
}

impl Closeness {
    /// Every grade, best first.
    pub const ALL: [Closeness; 4] = [Closeness::ExactWord, Closeness::Word, Closeness::ExactPart, Closeness::Part];
}

/// A compiled [`TextTerm`].
pub struct TextMatcher {
    /// Finds matches in text. For a name or a token condition it finds only candidates, which [`TextMatcher::is_name`]
    /// or [`TextMatcher::tokens`] must confirm.
    pub pattern: Pattern,
    /// The text as typed, when a match may differ from it in case.
    typed: Option<String>,
    /// For `refs:` and `defs:`, what a whole name must match.
    name: Option<NameMatcher>,
    /// For a condition on whole tokens, its compiled form.
    tokens: Option<CompiledTokens>,
}

struct CompiledTokens {
    test: TokenTest,
    prefilter: TokenPrefilter,
    other_hints: Vec<Pattern>,
    ignores_case: bool,
}

struct NameMatcher {
    hir: Hir,
    /// `None` if only `text` itself will do.
    whole: Option<Pattern>,
    text: String,
}

impl TextMatcher {
    /// Compiles the term.
    pub fn new(term: &TextTerm) -> Result<TextMatcher, QueryError> {
        let case = match (term.field, term.case) {
            (TextField::Word, Case::Smart) => Case::Insensitive,
            (TextField::Reference | TextField::Definition | TextField::Local, Case::Smart) => Case::Sensitive,
            (_, case) => case,
        };
        if let Value::Tokens(tokens, _) = &term.value {
            return TextMatcher::of_tokens(tokens, term.field, case != Case::Sensitive);
        }
        let text = term.value.text();
        let has_wildcards =
            term.field != TextField::Text && matches!(&term.value, Value::Bare(_) if text.contains(['*', '?']));
        let is_literal = !has_wildcards && !matches!(term.value, Value::Regex(_));
        let source = match term.field {
            TextField::Reference | TextField::Local if has_wildcards => wildcard_regex(text, r"[\w$]"),
            TextField::Definition if has_wildcards => wildcard_regex(text, "."),
            _ if has_wildcards => wildcard_regex(text, r"\w"),
            _ => text.to_owned(),
        };
        let mut hir = parse_regex(&[source], PatternOptions { case, fixed: is_literal, ..Default::default() })?;
        let is_exact = hir.properties().is_literal();
        let mut name = None;
        match term.field {
            TextField::Text => {}
            TextField::Word => hir = whole_word(hir, is_literal.then_some(text)),
            TextField::Reference | TextField::Definition | TextField::Local => {
                if term.field == TextField::Reference {
                    check_identifier(&term.value)?;
                }
                let whole = between(Look::Start, hir.clone(), Look::End);
                let whole = (!(is_literal && is_exact)).then(|| Pattern::from_hir(whole)).transpose()?;
                // In a name's regex, `^` and `$` are the ends of the name and not of its line.
                hir = without_anchors(hir);
                name = Some(NameMatcher { hir: hir.clone(), whole, text: text.to_owned() });
            }
        }
        Ok(TextMatcher {
            pattern: Pattern::from_hir(hir)?,
            typed: (is_literal && !is_exact).then(|| text.to_owned()),
            name,
            tokens: None,
        })
    }

    fn of_tokens(tokens: &Tokens, field: TextField, ignores_case: bool) -> Result<TextMatcher, QueryError> {
        let is_text = matches!(field, TextField::Text | TextField::Word);
        let test = TokenTest::new(tokens, ignores_case)?;
        let prefilter = TokenPrefilter::new(tokens, if is_text { TokenDomain::Text } else { TokenDomain::Names });
        // Any other name breaks a phrase of names, so the pattern must find every name.
        let hint =
            if is_text || test.reach() == 0 { prefilter.hint(ignores_case) } else { TokenPrefilter::any_token() };
        let other_hints =
            prefilter.other_hints(ignores_case).into_iter().map(Pattern::from_hir).collect::<Result<_, _>>()?;
        let has_case = |token: &&str| ignores_case && token.to_lowercase() != token.to_uppercase();
        Ok(TextMatcher {
            pattern: Pattern::from_hir(hint)?,
            typed: tokens.only().filter(has_case).map(str::to_owned),
            name: None,
            tokens: Some(CompiledTokens { test, prefilter, other_hints, ignores_case }),
        })
    }

    /// The matcher for whole tokens, if the term is a condition on those.
    pub fn tokens(&self) -> Option<&TokenTest> {
        self.tokens.as_ref().map(|tokens| &tokens.test)
    }

    /// The tokens of `text` that could be part of a match, each with its position, for [`TokenTest::run`].
    pub fn tokens_near(&self, text: &str) -> impl Iterator<Item = (i64, Range<usize>)> {
        // A match holds every token of its phrase, so it cannot end before the one that is furthest off.
        let hint_from = move |at| {
            let mut hints = self.tokens.iter().flat_map(|it| &it.other_hints).chain([&self.pattern]);
            hints.try_fold(at, |furthest, hint| Some(hint.find(text.as_bytes(), at)?.start.max(furthest)))
        };
        tokens_near(text, hint_from, self.tokens().map_or(0, TokenTest::reach))
    }

    /// Whether a match is a sequence of several tokens or names.
    pub fn is_phrase(&self) -> bool {
        self.tokens().is_some_and(|test| test.reach() > 0)
    }

    /// Whether a match can cover more than one line.
    pub fn spans_lines(&self) -> bool {
        self.is_phrase() || self.pattern.spans_lines()
    }

    /// What a line must hold for `pattern` to find a part of a match in it.
    pub fn line_plan(&self) -> Plan {
        self.tokens
            .as_ref()
            .map_or_else(|| self.pattern.plan(), |tokens| tokens.prefilter.key_plan(tokens.ignores_case))
    }

    /// Whether any of `text` matches.
    pub(crate) fn is_in(&self, text: &[u8]) -> bool {
        self.pattern.find(text, 0).is_some()
            && self.tokens().is_none_or(|test| {
                let text = String::from_utf8_lossy(text);
                test.is_met_by(&text, self.tokens_near(&text))
            })
    }

    /// Whether a name meets the token condition. In a phrase every name passes, since each affects which are
    /// neighbours.
    fn passes_as_token(&self, name: &str) -> bool {
        self.is_phrase() || self.tokens().is_some_and(|test| test.accepts_name(name))
    }

    fn may_be_part_of_a_word(&self) -> bool {
        self.name.is_none() && self.tokens.is_none()
    }

    /// Whether this is a name that a `refs:` or `defs:` term asks for.
    pub fn is_name(&self, candidate: &str) -> bool {
        self.passes_as_token(candidate)
            || self.name.as_ref().is_some_and(|name| match &name.whole {
                Some(whole) => whole.find(candidate.as_bytes(), 0).is_some(),
                None => name.text == candidate,
            })
    }

    /// Whether the term asks for one name, with no wildcards and in exactly its case.
    pub fn is_exact_name(&self) -> bool {
        self.name.as_ref().is_some_and(|name| name.whole.is_none())
    }

    /// Whether a match can differ in case from the literal that was typed.
    pub fn ignores_case(&self) -> bool {
        self.typed.is_some()
    }

    /// Grades the match at `found` in `text`.
    pub fn closeness(&self, text: &str, found: &Range<usize>) -> Closeness {
        let matched = &text[found.clone()];
        let joins =
            |a: Option<char>, b: Option<char>| a.is_some_and(is_word_character) && b.is_some_and(is_word_character);
        let is_part = self.may_be_part_of_a_word()
            && (joins(text[..found.start].chars().next_back(), matched.chars().next())
                || joins(matched.chars().next_back(), text[found.end..].chars().next()));
        match (is_part, self.typed.as_ref().is_none_or(|typed| typed == matched)) {
            (false, true) => Closeness::ExactWord,
            (false, false) => Closeness::Word,
            (true, true) => Closeness::ExactPart,
            (true, false) => Closeness::Part,
        }
    }

    /// Whether a match of this term can have that grade.
    pub fn can_be(&self, closeness: Closeness) -> bool {
        match closeness {
            Closeness::ExactWord => true,
            Closeness::Word => self.typed.is_some(),
            Closeness::ExactPart => self.may_be_part_of_a_word(),
            Closeness::Part => self.may_be_part_of_a_word() && self.typed.is_some(),
        }
    }

    /// What text must hold to have a match of this grade or a better one.
    pub fn plan(&self, closeness: Closeness) -> Plan {
        if let Some(name) = &self.name {
            return reference_plan(&name.hir);
        }
        if let Some(CompiledTokens { prefilter, ignores_case, .. }) = &self.tokens {
            return prefilter.plan(*ignores_case && (closeness > Closeness::ExactWord || self.typed.is_none()));
        }
        let any_case = || self.pattern.hir().clone();
        let exact_case = || self.typed.as_ref().map_or_else(any_case, |typed| Hir::literal(typed.as_bytes()));
        match closeness {
            Closeness::ExactWord => as_word(exact_case()),
            Closeness::Word => as_word(any_case()),
            Closeness::ExactPart if self.typed.is_some() => {
                Plan::any([as_word(any_case()), planner::plan(&exact_case())])
            }
            Closeness::ExactPart | Closeness::Part => self.pattern.plan(),
        }
    }
}

/// What text must hold to have `word`, with no ASCII word character joined to either end.
pub fn word_plan(word: &str) -> Plan {
    as_word(Hir::literal(word.as_bytes()))
}

/// The same in any case.
pub fn caseless_word_plan(word: &str) -> Plan {
    let options = PatternOptions { case: Case::Insensitive, fixed: true, ..Default::default() };
    parse_regex(&[word], options).map_or(Plan::Anything, as_word)
}

fn as_word(hir: Hir) -> Plan {
    planner::plan(&between(Look::WordStartHalfAscii, hir, Look::WordEndHalfAscii))
}

/// The plan for an identifier. One always ends an index term, and starts it too unless digits come first, as `x1F` does
/// in `0x1F`.
pub(crate) fn reference_plan(name: &Hir) -> Plan {
    use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange};
    let digit = Hir::class(Class::Bytes(ClassBytes::new([ClassBytesRange::new(b'0', b'9')])));
    let after = |before| planner::plan(&Hir::concat(vec![before, name.clone(), Hir::look(Look::WordEndHalfAscii)]));
    Plan::any([after(Hir::look(Look::WordStartHalfAscii)), after(digit)])
}

/// Punctuation at an end of `literal` is its own boundary: `full:foo(` is found in `foo(x)`.
fn whole_word(hir: Hir, literal: Option<&str>) -> Hir {
    let edge = |look, is_needed: bool| if is_needed { Hir::look(look) } else { Hir::empty() };
    let before = edge(Look::WordStartHalfUnicode, literal.is_none_or(|text| text.starts_with(is_word_character)));
    let after = edge(Look::WordEndHalfUnicode, literal.is_none_or(|text| text.ends_with(is_word_character)));
    Hir::concat(vec![before, hir, after])
}

fn wildcard_regex(text: &str, character: &str) -> String {
    if text.bytes().all(|byte| byte == b'*') {
        return format!("{character}+");
    }
    let parts = text.chars().map(|c| match c {
        '*' => format!("{character}*"),
        '?' => character.to_owned(),
        _ => regex_syntax::escape(c.encode_utf8(&mut [0; 4])),
    });
    parts.collect()
}

fn check_identifier(value: &Value) -> Result<(), QueryError> {
    let text = value.text();
    let is_stray = |(at, c): &(usize, char)| {
        let is_wildcard = matches!((value, c), (Value::Bare(_), '*' | '?'));
        // Lisp, COBOL and others have these in their names.
        let is_joined = matches!(c, '-' | '\'') && *at > 0 || matches!((value, c), (Value::Quoted(_), '?' | '!' | '*'));
        !(is_word_character(*c) || *c == '$' || is_wildcard || is_joined)
            || (*at == 0 && c.is_ascii_digit() && !text.contains('-'))
    };
    match text.char_indices().find(is_stray).filter(|_| !matches!(value, Value::Regex(_))) {
        Some((at, c)) => {
            let message = "`refs:` takes one identifier; leave `refs:` out to search for any text";
            Err(QueryError::at(message, text, at..at + c.len_utf8()))
        }
        None => Ok(()),
    }
}
