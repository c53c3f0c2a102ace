//! What one term means in its field.

use std::ops::{Bound, Range};

use symtrail_query::{
    Case, MAX_EDITS, MAX_TERMS, MIN_ID_DIGITS, Query, QueryError, Shape, TextField, TextTerm, Tokens, Value, fold_case,
    path_tokens, text_tokens,
};

use crate::clause::Clause;
use crate::lexer::{TermSyntax, WordChar};
use crate::{LuceneField, regex, types};

/// What `hist` leaves out of a commit's text and of a query.
const STOP_WORDS: &str = "a an and are as at be but by for if in into is it no not of on or s such t that the their then \
                          there these they this to was will with / : . 0.0 1.0";

#[derive(Default)]
pub struct Diagnostics {
    pub notes: Vec<String>,
    pub loosened_text: Option<String>,
    /// How many terms there are so far.
    pub terms: usize,
}

impl Diagnostics {
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub struct ParsedTerm<'a> {
    pub written: TermSyntax,
    /// `Some` if a `~` follows the term, with the number after it if there is one.
    pub tilde: Option<Option<f32>>,
    /// The whole value, and the term's place in it.
    pub text: &'a str,
    pub span: Range<usize>,
}

impl ParsedTerm<'_> {
    /// What the term means in `field`. Returns `None` if it has nothing to search for, and is dropped.
    pub fn read(&self, field: LuceneField, diagnostics: &mut Diagnostics) -> Result<Option<Clause>, QueryError> {
        let folded = |text: &str| folded(field, text);
        let (tokens, echo) = match &self.written {
            TermSyntax::Phrase(text) => return self.phrase(field, text, diagnostics),
            TermSyntax::Word(letters) => match (plain_text(letters), self.tilde) {
                (Some(text), None) => return Ok(self.word(field, &text, diagnostics)),
                (Some(word), Some(number)) => {
                    let edits = self.edits(&word, number, diagnostics)?;
                    self.note_if_several_tokens(field, &word, diagnostics);
                    (Tokens::Similar { word: word.clone(), edits }, format!("{}~{edits}", folded(&word)))
                }
                (None, _) => return self.wildcard(field, letters, diagnostics).map(Some),
            },
            TermSyntax::Regex(source) => {
                (Tokens::Shaped(regex::parse(self.text, source.clone())?), format!("/{}/", &self.text[source.clone()]))
            }
            TermSyntax::Between(from, to) => {
                let [(open, first), (close, last)] = [(from, "[{"), (to, "]}")].map(|(end, marks)| match end {
                    Bound::Included(end) => (&marks[..1], folded(end)),
                    Bound::Excluded(end) => (&marks[1..], folded(end)),
                    Bound::Unbounded => (&marks[..1], "*".to_owned()),
                });
                (Tokens::Between(from.clone(), to.clone()), format!("{open}{first} TO {last}{close}"))
            }
        };
        self.leaf(field, tokens, &echo, diagnostics).map(Some)
    }

    pub fn in_unknown_field(&self, name: &str, diagnostics: &mut Diagnostics) -> Clause {
        diagnostics
            .note(format!("`{name}:` is no field, so it matches nothing; write `{name}\\:` to search for that text."));
        diagnostics.terms += 1;
        Clause::Term(Query::Or(Vec::new()), format!("{name}:{}", self.typed()))
    }

    fn typed(&self) -> &str {
        self.text[self.span.clone()].trim_end()
    }

    /// An unquoted word asks for each of its tokens, anywhere in the file.
    fn word(&self, field: LuceneField, text: &str, diagnostics: &mut Diagnostics) -> Option<Clause> {
        let is_id = text.len() >= MIN_ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if field == LuceneField::History && is_id {
            let tokens = Tokens::Phrase { tokens: tokenize(field, text), slop: 0 };
            diagnostics.terms += 1;
            return Some(Clause::Term(query(field, tokens, text), format!("hist:{}", folded(field, text))));
        }
        let tokens: Vec<String> = self.tokens(field, text, diagnostics).into_iter().flatten().collect();
        if field == LuceneField::Full && tokens != [text] {
            diagnostics.loosened_text.get_or_insert_with(|| text.to_owned());
        }
        Clause::all(tokens.iter().map(|token| exact(field, token, diagnostics)).collect())
    }

    fn phrase(
        &self,
        field: LuceneField,
        text: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Clause>, QueryError> {
        let mut tokens = self.tokens(field, text, diagnostics);
        if field == LuceneField::Full && text.contains(['"', '\'', '`', '\\']) {
            diagnostics.loosened_text.get_or_insert_with(|| text.to_owned());
        }
        tokens.truncate(tokens.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        tokens.drain(..tokens.iter().position(Option::is_some).unwrap_or_default());
        if tokens.len() > MAX_TERMS {
            return Err(self.fault(format!("the phrase has more than {MAX_TERMS} tokens, which is the limit")));
        }
        if tokens.len() <= 1 {
            return Ok(tokens.pop().flatten().map(|token| exact(field, &token, diagnostics)));
        }
        let slop = self.tilde.flatten().unwrap_or_default() as u32;
        let shown: Vec<&str> = tokens.iter().map(|token| token.as_deref().unwrap_or("?")).collect();
        let moves = if slop > 0 { format!("~{slop}") } else { String::new() };
        let echo = format!("\"{}\"{moves}", folded(field, &shown.join(" ")));
        self.leaf(field, Tokens::Phrase { tokens, slop }, &echo, diagnostics).map(Some)
    }

    fn wildcard(
        &self,
        field: LuceneField,
        letters: &[WordChar],
        diagnostics: &mut Diagnostics,
    ) -> Result<Clause, QueryError> {
        let echo = folded(field, &spelled(letters, String::from, "?", "*"));
        // No token of a path holds a slash or a second dot, so this was meant as a glob.
        if field == LuceneField::Path && letters.iter().any(|letter| matches!(letter, WordChar::Plain('.' | '/'))) {
            diagnostics.terms += 1;
            return Ok(Clause::Term(glob(letters), format!("path:{echo}")));
        }
        letters.split(|letter| !matches!(letter, WordChar::Plain(_))).filter_map(plain_text).for_each(|part| {
            // A wildcard may supply the word's start, so a run such as `1a` is not two tokens here.
            let is_word = part.chars().all(|c| c.is_alphanumeric() || c == '_');
            self.note_if_several_tokens(field, if is_word { "" } else { &part }, diagnostics);
        });
        let shapes = letters.iter().map(|letter| match letter {
            WordChar::Plain(c) => Shape::character(*c),
            WordChar::AnyOne => Shape::any_character(),
            WordChar::AnyRun => Shape::anything(),
        });
        self.leaf(field, Tokens::Shaped(Shape::Sequence(shapes.collect())), &echo, diagnostics)
    }

    /// The edit distance of a fuzzy term. As in Lucene, a number below 1 is the share of letters that must stay.
    fn edits(&self, word: &str, number: Option<f32>, diagnostics: &mut Diagnostics) -> Result<u8, QueryError> {
        Ok(match number {
            None => MAX_EDITS,
            Some(share) if 0.0 < share && share < 1.0 => {
                MAX_EDITS.min(((1.0 - share) * word.chars().count() as f32) as u8)
            }
            Some(edits) if edits.fract() != 0.0 => return Err(self.fault("a number of edits must be whole".to_owned())),
            Some(edits) if edits > f32::from(MAX_EDITS) => {
                diagnostics.note(format!("`{}` was read with {MAX_EDITS} edits, which is the most.", self.typed()));
                MAX_EDITS
            }
            Some(edits) => edits as u8,
        })
    }

    fn leaf(
        &self,
        field: LuceneField,
        tokens: Tokens,
        echo: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<Clause, QueryError> {
        diagnostics.terms += 1;
        let query = match field {
            LuceneField::Type => types::matching(&tokens).map_err(|error| self.fault(error.message))?,
            _ => query(field, tokens, echo),
        };
        Ok(Clause::Term(query, format!("{}:{echo}", field.name())))
    }

    fn tokens(&self, field: LuceneField, text: &str, diagnostics: &mut Diagnostics) -> Vec<Option<String>> {
        let tokens = tokenize(field, text);
        if tokens.iter().all(Option::is_none) {
            let cause = match field {
                LuceneField::Definitions | LuceneField::References => "it holds no identifier",
                _ if tokens.is_empty() => "it holds no token",
                _ => "such common words are not searched for",
            };
            diagnostics.note(format!("`{}` was dropped from `{}`: {cause}.", self.typed(), field.name()));
        }
        tokens
    }

    fn note_if_several_tokens(&self, field: LuceneField, part: &str, diagnostics: &mut Diagnostics) {
        if matches!(field, LuceneField::Full | LuceneField::History) && tokenize(field, part).len() > 1 {
            diagnostics.note(format!("`{}` must fit one token, and `{part}` is several.", self.typed()));
        }
    }

    fn fault(&self, message: String) -> QueryError {
        QueryError::at(message, self.text, self.span.clone())
    }
}

/// The tokens of a field's text, with `None` for a stop word.
fn tokenize(field: LuceneField, text: &str) -> Vec<Option<String>> {
    let spans: Vec<Range<usize>> = match field {
        LuceneField::Type => return Vec::from_iter((!text.trim().is_empty()).then(|| Some(text.trim().to_owned()))),
        LuceneField::Path => path_tokens(text).collect(),
        _ => text_tokens(text).collect(),
    };
    let is_kept = |token: &&str| field.ignores_case() || token.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let is_stop_word = |token: &str| {
        field == LuceneField::History && STOP_WORDS.split(' ').any(|word| token.eq_ignore_ascii_case(word))
    };
    spans
        .into_iter()
        .map(|span| &text[span])
        .filter(is_kept)
        .map(|token| (!is_stop_word(token)).then(|| token.to_owned()))
        .collect()
}

fn exact(field: LuceneField, token: &str, diagnostics: &mut Diagnostics) -> Clause {
    diagnostics.terms += 1;
    let query = match field {
        LuceneField::Type => types::named(token).unwrap_or_else(|| {
            diagnostics.note(format!("`{token}` is no type of file, so it matches nothing."));
            Query::Or(Vec::new())
        }),
        _ => query(field, Tokens::exactly(token), token),
    };
    Clause::Term(query, format!("{}:{}", field.name(), folded(field, token)))
}

fn query(field: LuceneField, tokens: Tokens, written: &str) -> Query {
    let (is_exact, is_phrase) = (tokens.only().is_some(), matches!(tokens, Tokens::Phrase { .. }));
    let value = if is_exact && !field.ignores_case() {
        Value::Bare(written.to_owned())
    } else {
        Value::Tokens(tokens, written.to_owned())
    };
    let in_text = |field| Query::Text(TextTerm::new(field, value.clone()));
    match field {
        LuceneField::Path => Query::Path(value, Case::Insensitive),
        LuceneField::History => Query::History(value, Case::Insensitive),
        LuceneField::References => in_text(TextField::Reference),
        LuceneField::Definitions if is_phrase && !is_exact => in_text(TextField::Definition),
        LuceneField::Definitions => Query::Or(vec![in_text(TextField::Definition), in_text(TextField::Local)]),
        LuceneField::Full | LuceneField::Type => in_text(TextField::Word),
    }
}

/// Matches a glob against whole parts of a path, of which the first may be the project. Only `**` crosses a slash.
fn glob(letters: &[WordChar]) -> Query {
    let source = spelled(letters, |c| regex_syntax::escape(&String::from(c)), "[^/]", "[^/]*");
    let source = source.trim_matches('/').replace("[^/]*[^/]*/", "(.*/)?").replace("[^/]*[^/]*", ".*");
    let path = |regex: String| Query::Path(Value::Regex(regex), Case::Insensitive);
    let mut ways = vec![path(format!("(^|/){source}($|/)"))];
    let mut parts = letters.split(|letter| *letter == WordChar::Plain('/')).filter(|part| !part.is_empty());
    if let (Some(project), Some(_)) = (parts.next().and_then(plain_text), parts.next()) {
        let project = regex_syntax::escape(&project);
        let is_in_project = Query::Project(Value::Regex(format!("(?i)^{project}$")));
        ways.push(Query::And(vec![is_in_project, path(format!("^{}($|/)", &source[project.len() + 1..]))]));
    }
    Query::Or(ways)
}

fn spelled(letters: &[WordChar], plain: impl Fn(char) -> String, any_one: &str, any_run: &str) -> String {
    let each = letters.iter().map(|letter| match letter {
        WordChar::Plain(c) => plain(*c),
        WordChar::AnyOne => any_one.to_owned(),
        WordChar::AnyRun => any_run.to_owned(),
    });
    each.collect()
}

fn plain_text(letters: &[WordChar]) -> Option<String> {
    letters.iter().map(|letter| if let WordChar::Plain(c) = letter { Some(c) } else { None }).collect()
}

fn folded(field: LuceneField, text: &str) -> String {
    if field.ignores_case() { fold_case(text).collect() } else { text.to_owned() }
}
