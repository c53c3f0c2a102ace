//! What text must hold for a condition on tokens to be met in it. As with any plan, too much may be admitted.

use std::cmp::Reverse;
use std::ops::Bound;

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look};
use symtrail_terms::{Plan, Similar, surviving_pieces};

use super::shape::class;
use super::tokenize::{is_punctuation, starts_word};
use super::{MAX_EDITS, Shape, Tokens, fold_case};
use crate::planner;
use crate::text_term::reference_plan;

/// A longer hint would take long to compile, and narrow no further.
const MAX_HINT_BYTES: usize = 256;

/// Each costs a pass over the text.
const MAX_OTHER_HINTS: usize = 5;

/// Whether a condition applies to the tokens of text, or to names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenDomain {
    Text,
    /// Identifiers, or the names of definitions, which may hold any character.
    Names,
}

pub struct TokenPrefilter {
    tokens: Tokens,
    domain: TokenDomain,
}

impl TokenPrefilter {
    pub fn new(tokens: &Tokens, domain: TokenDomain) -> TokenPrefilter {
        // A fuzzy term matches only names that are a single token of text, so the plan for text will do.
        let domain = if matches!(tokens, Tokens::Similar { .. }) { TokenDomain::Text } else { domain };
        TokenPrefilter { tokens: tokens.clone(), domain }
    }

    /// The plan for a whole match, which may span lines.
    pub fn plan(&self, ignores_case: bool) -> Plan {
        match &self.tokens {
            Tokens::Phrase { tokens, .. } if tokens.len() > 1 => {
                let mut tokens: Vec<&String> = tokens.iter().flatten().collect();
                // Punctuation is in nearly every file and in many terms, so looking it up would be slow and rule out
                // little.
                tokens.retain(|token| !token.starts_with(is_punctuation) || Some(token.as_str()) == self.key_token());
                tokens.sort_unstable();
                tokens.dedup();
                Plan::all(tokens.iter().map(|token| self.plan_for(&Shape::text(token.chars()), ignores_case)))
            }
            Tokens::Similar { word, edits } => self.plan_for_similar(word, MAX_EDITS.min(*edits), ignores_case),
            _ => self.key_plan(ignores_case),
        }
    }

    /// The plan for the one token of a match that [`TokenPrefilter::hint`] finds.
    pub fn key_plan(&self, ignores_case: bool) -> Plan {
        self.plan_for(&self.key_shape(ignores_case), ignores_case)
    }

    /// A regex that matches within one token of every match. Its matches are short, so finding them all is linear.
    pub fn hint(&self, ignores_case: bool) -> Hir {
        let Some(whole) = self.key_shape(ignores_case).superset(&class(&[], true, false), ignores_case) else {
            return Hir::fail();
        };
        let is_word = self.key_token().is_some_and(|token| token.starts_with(starts_word));
        match required_part(&whole) {
            Some(required_part) if is_word && required_part == whole => {
                Hir::concat(vec![required_part, Hir::look(Look::WordEndHalfAscii)])
            }
            required_part => required_part.unwrap_or_else(TokenPrefilter::any_token),
        }
    }

    /// The hints of some other tokens that every match of a phrase holds.
    pub fn other_hints(&self, ignores_case: bool) -> Vec<Hir> {
        let (Tokens::Phrase { tokens, .. }, TokenDomain::Text) = (&self.tokens, self.domain) else { return Vec::new() };
        let mut others = Vec::from_iter(tokens.iter().flatten().filter(|it| Some(it.as_str()) != self.key_token()));
        others.sort_unstable_by_key(|token| (Reverse(token.len()), *token));
        others.dedup();
        let hint = |token: &String| TokenPrefilter::new(&Tokens::exactly(token), self.domain).hint(ignores_case);
        others.into_iter().take(MAX_OTHER_HINTS).map(hint).collect()
    }

    /// A hint that matches within every token.
    pub fn any_token() -> Hir {
        Hir::class(Class::Unicode(class(&[('\t', '\r'), (' ', ' ')], true, false)))
    }

    /// The longest token of a phrase, which is likely to be the rarest.
    fn key_token(&self) -> Option<&str> {
        let Tokens::Phrase { tokens, .. } = &self.tokens else { return None };
        tokens.iter().flatten().map(String::as_str).max_by_key(|token| (token.starts_with(starts_word), token.len()))
    }

    /// A shape that some token of every match has.
    fn key_shape(&self, ignores_case: bool) -> Shape {
        match &self.tokens {
            Tokens::Phrase { .. } => self.key_token().map_or_else(Shape::anything, |token| Shape::text(token.chars())),
            Tokens::Shaped(shape) => shape.clone(),
            Tokens::Similar { word, edits } => with_a_piece_of(word, MAX_EDITS.min(*edits)),
            Tokens::Between(from, to) => {
                let [from, to] = [from, to].map(|end| match end {
                    Bound::Unbounded => None,
                    Bound::Included(end) | Bound::Excluded(end) if ignores_case => Some(fold_case(end).collect()),
                    Bound::Included(end) | Bound::Excluded(end) => Some(end.chars().collect()),
                });
                between(from.unwrap_or_default(), to.unwrap_or_default())
            }
        }
    }

    /// The plan for one token. Words, numbers and punctuation each map to index terms differently, so each gets a
    /// branch.
    fn plan_for(&self, shape: &Shape, ignores_case: bool) -> Plan {
        let made_of = |alphabet: ClassUnicode| shape.superset(&alphabet, ignores_case);
        let ranges = |ranges: &[(char, char)]| class(ranges, false, false);
        if self.domain == TokenDomain::Names {
            return Plan::any(made_of(class(&[], true, false)).map(|name| reference_plan(&name)));
        }
        let word = made_of(ranges(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z'), ('\u{80}', char::MAX)]));
        // A number starts its term, and letters may follow it there.
        let number = made_of(ranges(&[('0', '9'), ('.', '.')])).map(|number| {
            let before =
                |next| planner::plan(&Hir::concat(vec![Hir::look(Look::WordStartHalfAscii), number.clone(), next]));
            let letter = Hir::class(Class::Unicode(ranges(&[('A', 'Z'), ('_', '_'), ('a', 'z')])));
            Plan::any([before(Hir::look(Look::WordEndHalfAscii)), before(letter)])
        });
        let marks: Vec<_> = ('!'..='~').filter(|c| is_punctuation(*c)).map(|c| (c, c)).collect();
        let mark = made_of(ranges(&marks)).filter(|mark| mark.properties().minimum_len() <= Some(1));
        Plan::any(
            word.map(|word| reference_plan(&word)).into_iter().chain(number).chain(mark.map(|it| planner::plan(&it))),
        )
    }

    /// The index compares the word with its own terms, which covers every token that is an ASCII word. Text with other
    /// characters is admitted by the word's pieces.
    fn plan_for_similar(&self, word: &str, edits: u8, ignores_case: bool) -> Plan {
        let by_pieces = self.key_plan(ignores_case);
        let may_be_no_word = word.chars().filter(|c| starts_word(*c)).count() <= usize::from(edits)
            || word.len() <= usize::from(edits) + 1;
        let Some(similar) = Similar::new(word, edits).filter(|_| !may_be_no_word) else { return by_pieces };
        let beyond_ascii = planner::plan(&Hir::class(Class::Unicode(class(&[('\0', '\x7f')], true, false))));
        Plan::any([Plan::Similar(similar), Plan::all([beyond_ascii, by_pieces])])
    }
}

fn with_a_piece_of(word: &str, edits: u8) -> Shape {
    let letters: Vec<char> = word.chars().collect();
    let pieces = surviving_pieces(letters.len(), edits).into_iter().map(|piece| {
        let around = |is_inner: bool| if is_inner { Shape::anything() } else { Shape::text([]) };
        let (before, after) = (around(piece.start > 0), around(piece.end < letters.len()));
        Shape::Sequence(vec![before, Shape::text(letters[piece].iter().copied()), after])
    });
    let pieces: Vec<Shape> = pieces.collect();
    if pieces.is_empty() { Shape::anything() } else { Shape::Either(pieces) }
}

/// A shape that covers a range: the common prefix of its ends, and then the range of the next character. An empty end
/// is open.
fn between(from: Vec<char>, to: Vec<char>) -> Shape {
    let same = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let next = from.get(same).zip(to.get(same)).map(|(first, last)| Shape::within(*first, *last));
    let start = from[..same].iter().map(|c| Shape::character(*c));
    Shape::Sequence(start.chain(next).chain([Shape::anything()]).collect())
}

/// A short part that every match of `hir` holds, if there is one that is not empty.
fn required_part(hir: &Hir) -> Option<Hir> {
    let is_short = |hir: &Hir| hir.properties().maximum_len().is_some_and(|most| most <= MAX_HINT_BYTES);
    let required_part = match hir.kind() {
        _ if is_short(hir) => hir.clone(),
        HirKind::Literal(literal) => {
            let text = str::from_utf8(&literal.0).ok()?;
            Hir::literal(&literal.0[..text.floor_char_boundary(MAX_HINT_BYTES)])
        }
        HirKind::Concat(parts) => {
            let runs = parts
                .split(|part| !is_short(part))
                .map(|run| Hir::concat(run[..run.len().min(MAX_HINT_BYTES)].to_vec()));
            runs.chain(parts.iter().filter(|part| !is_short(part)).filter_map(required_part))
                .max_by_key(|required_part| required_part.properties().minimum_len())?
        }
        HirKind::Alternation(branches) => Hir::alternation(branches.iter().map(required_part).collect::<Option<_>>()?),
        HirKind::Repetition(repetition) if repetition.min > 0 => required_part(&repetition.sub)?,
        _ => return None,
    };
    (required_part.properties().minimum_len() > Some(0)).then_some(required_part)
}
