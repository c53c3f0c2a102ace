//! The query language: tokens in, tree out.

use std::ops::Range;

use crate::lexer::{Field, QueryToken, Spanned, tokenize};
use crate::pattern::check_joint_size;
use crate::{Case, Choice, Contexts, FileTrait, Query, QueryError, TextField, TextTerm, Value};

/// The longest query that is accepted.
pub const MAX_QUERY_BYTES: usize = 16 * 1024;
/// How deeply groups may nest.
pub const MAX_NESTING: usize = 32;
/// The most terms that one query may have.
pub const MAX_TERMS: usize = 256;

/// A query, with what is needed to warn of a likely misreading.
#[derive(Clone, Debug)]
pub struct ParsedQuery {
    /// What the text means.
    pub query: Query,
    /// Each `-word` that excludes files. It may have been meant as text, like a pasted flag.
    pub excluded_words: Vec<String>,
    /// The query with those words in quotes.
    pub with_words_quoted: String,
}

impl ParsedQuery {
    /// What to tell the user about [`ParsedQuery::excluded_words`].
    pub fn exclusion_note(&self) -> Option<String> {
        let (words, quoted) = (self.excluded_words.join(" "), &self.with_words_quoted);
        (!words.is_empty()).then(|| format!("`{words}` leaves files out; to search for it as text, use: {quoted}"))
    }
}

/// Parses the query language, which `docs/queries.md` describes.
pub fn parse(text: &str) -> Result<ParsedQuery, QueryError> {
    if text.len() > MAX_QUERY_BYTES {
        return Err(QueryError::new(format!("the query has {} bytes; the limit is {MAX_QUERY_BYTES}", text.len())));
    }
    let mut tokens = tokenize(text)?;
    if tokens.is_empty() {
        return Err(QueryError::new("the query is empty"));
    }
    if tokens.iter().filter(|(token, _)| matches!(token, QueryToken::Value(_))).count() > MAX_TERMS {
        return Err(QueryError::new(format!("the query has more than {MAX_TERMS} terms, which is the limit")));
    }
    let regexes = tokens.iter().filter_map(|(token, _)| match token {
        QueryToken::Value(Value::Regex(regex)) => Some(&regex[..]),
        _ => None,
    });
    check_joint_size(&regexes.collect::<Vec<_>>())?;
    let as_text = |span: &Range<usize>| Value::Quoted(text[span.clone()].to_owned());
    let mut minus_words: Vec<Range<usize>> = tokens.windows(2).filter_map(minus_word).collect();
    if minus_words.len() * 2 == tokens.len() {
        tokens = minus_words.drain(..).map(|span| (QueryToken::Value(as_text(&span)), span)).collect();
    } else if let [(token @ (QueryToken::And | QueryToken::Or | QueryToken::Not), span)] = &mut tokens[..] {
        *token = QueryToken::Value(as_text(span));
    }

    let query = QueryParser { text, tokens: &tokens, next: 0, depth: 0 }.group(None)?;
    let mut with_words_quoted = text.to_owned();
    for span in minus_words.iter().rev() {
        with_words_quoted.replace_range(span.clone(), &as_text(span).to_string());
    }
    let excluded_words = minus_words.into_iter().map(|span| text[span].to_owned()).collect();
    Ok(ParsedQuery { query, excluded_words, with_words_quoted })
}

fn minus_word(pair: &[Spanned]) -> Option<Range<usize>> {
    let [(QueryToken::Minus, minus), (QueryToken::Value(Value::Bare(_)), word)] = pair else { return None };
    Some(minus.start..word.end)
}

/// `case:`, `in:` and `kind:` are not conditions of their own. They change the terms of the group that they stand in.
#[derive(Default)]
struct Modifiers {
    case: Option<Case>,
    contexts: Choice,
    kinds: Choice,
}

impl Modifiers {
    fn contexts(&self) -> Contexts {
        let allows = |name| self.contexts.allows(name);
        Contexts { code: allows("code"), comment: allows("comment"), string: allows("string") }
    }

    /// Applies the modifiers to each term that an inner group has not modified already.
    fn apply(&self, query: &mut Query) {
        let set_case = |case: &mut Case| *case = self.case.filter(|_| *case == Case::Smart).unwrap_or(*case);
        match query {
            Query::And(parts) | Query::Or(parts) => parts.iter_mut().for_each(|part| self.apply(part)),
            Query::Not(inner) | Query::Preferred(inner, _) => self.apply(inner),
            Query::Text(term) => {
                set_case(&mut term.case);
                if term.contexts == Contexts::ANY {
                    term.contexts = self.contexts();
                }
                if term.kinds.is_any() {
                    term.kinds = self.kinds.clone();
                }
            }
            Query::Path(_, case) | Query::History(_, case) => set_case(case),
            Query::Language(_) | Query::Project(_) | Query::Is(_) => {}
        }
    }
}

struct QueryParser<'a> {
    text: &'a str,
    tokens: &'a [Spanned],
    next: usize,
    depth: usize,
}

impl QueryParser<'_> {
    /// Everything up to the next `)` or the end. Values with no field of their own take `field`.
    fn group(&mut self, field: Option<Field>) -> Result<Query, QueryError> {
        let mut modifiers = Modifiers::default();
        let mut alternatives = Vec::new();
        loop {
            let mut parts = Vec::new();
            while !matches!(self.peek(), None | Some(QueryToken::Or | QueryToken::Close)) {
                if !parts.is_empty() {
                    self.eat(&QueryToken::And);
                }
                parts.extend(self.operand(field, false, &mut modifiers)?);
            }
            // With nothing else to narrow, `kind:class` asks for every class.
            if !modifiers.kinds.is_any() && !parts.iter().any(asks_for_text) {
                let every = TextTerm::new(TextField::Definition, Value::Bare("*".into()));
                parts.push(Query::Text(TextTerm { kinds: std::mem::take(&mut modifiers.kinds), ..every }));
            }
            if parts.is_empty() {
                return Err(self.missing_operand());
            }
            alternatives.push(joined(parts, Query::And));
            if !self.eat(&QueryToken::Or) {
                let mut query = joined(alternatives, Query::Or);
                modifiers.apply(&mut query);
                return Ok(query);
            }
        }
    }

    /// One term or group. A modifier is recorded and gives `None`.
    fn operand(
        &mut self,
        mut field: Option<Field>,
        mut negated: bool,
        modifiers: &mut Modifiers,
    ) -> Result<Option<Query>, QueryError> {
        while self.eat(&QueryToken::Minus) || self.eat(&QueryToken::Not) {
            negated = !negated;
        }
        if let Some(QueryToken::Field(own)) = self.peek() {
            field = Some(*own);
            self.next += 1;
        }
        let query = match self.tokens.get(self.next) {
            Some((QueryToken::Open, span)) => self.parenthesised(field, span)?,
            Some((QueryToken::Value(value), span)) => {
                self.next += 1;
                let term = term(field, value, negated, modifiers);
                match term.map_err(|message| QueryError::at(message, self.text, span.clone()))? {
                    Some(term) => term,
                    None => return Ok(None),
                }
            }
            _ => return Err(self.missing_operand()),
        };
        Ok(Some(if negated { Query::Not(Box::new(query)) } else { query }))
    }

    fn parenthesised(&mut self, field: Option<Field>, open: &Range<usize>) -> Result<Query, QueryError> {
        let text = self.text;
        let fault = |message: String| QueryError::at(message, text, open.clone());
        let unclosed = || fault("this group is never closed; put text in quotes to search for a `(`".into());
        if self.depth == MAX_NESTING {
            return Err(fault(format!("groups nest more than {MAX_NESTING} deep, which is the limit")));
        }
        self.next += 1;
        self.peek().ok_or_else(unclosed)?;
        self.depth += 1;
        let query = self.group(field)?;
        self.depth -= 1;
        if self.eat(&QueryToken::Close) { Ok(query) } else { Err(unclosed()) }
    }

    fn peek(&self) -> Option<&QueryToken> {
        self.tokens.get(self.next).map(|(token, _)| token)
    }

    fn eat(&mut self, token: &QueryToken) -> bool {
        let found = self.peek() == Some(token);
        self.next += usize::from(found);
        found
    }

    fn missing_operand(&self) -> QueryError {
        let (_, span) = &self.tokens[self.next.min(self.tokens.len() - 1)];
        let message = "something to search for is missing here; put a word in quotes to search for it as text";
        QueryError::at(message, self.text, span.clone())
    }
}

fn asks_for_text(query: &Query) -> bool {
    match query {
        Query::And(parts) | Query::Or(parts) => parts.iter().any(asks_for_text),
        leaf => matches!(leaf, Query::Text(_)),
    }
}

fn joined(mut parts: Vec<Query>, join: fn(Vec<Query>) -> Query) -> Query {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

fn term(
    field: Option<Field>,
    value: &Value,
    negated: bool,
    modifiers: &mut Modifiers,
) -> Result<Option<Query>, String> {
    let text_term = |field| Query::Text(TextTerm::new(field, value.clone()));
    let choices = || value.text().split(['|', ',']).map(str::to_lowercase);
    let choose =
        |choice: &mut Choice| if negated { &mut choice.unwanted } else { &mut choice.wanted }.extend(choices());
    let Some(field) = field else { return Ok(Some(text_term(TextField::Text))) };
    Ok(Some(match field {
        Field::Full => text_term(TextField::Word),
        Field::References => text_term(TextField::Reference),
        Field::Definitions => text_term(TextField::Definition),
        Field::Path => Query::Path(value.clone(), Case::Smart),
        Field::History => Query::History(value.clone(), Case::Smart),
        Field::Project => Query::Project(value.clone()),
        Field::Language => joined(choices().map(Query::Language).collect(), Query::Or),
        Field::Is => {
            let traits = choices().map(|choice| match choice.as_str() {
                "test" => Ok(Query::Is(FileTrait::Test)),
                "generated" => Ok(Query::Is(FileTrait::Generated)),
                "vendored" => Ok(Query::Is(FileTrait::Vendored)),
                "binary" => Ok(Query::Is(FileTrait::Binary)),
                _ => Err("`is:` takes test, generated, vendored or binary"),
            });
            joined(traits.collect::<Result<_, _>>()?, Query::Or)
        }
        Field::In => {
            if !choices().all(|choice| ["code", "comment", "string"].contains(&choice.as_str())) {
                return Err("`in:` takes code, comment or string".into());
            }
            choose(&mut modifiers.contexts);
            return Ok(None);
        }
        Field::Case => {
            let matters = match value.text().to_lowercase().as_str() {
                "yes" => !negated,
                "no" => negated,
                _ => return Err("`case:` takes yes or no".into()),
            };
            modifiers.case = Some(if matters { Case::Sensitive } else { Case::Insensitive });
            return Ok(None);
        }
        Field::Kind => {
            choose(&mut modifiers.kinds);
            return Ok(None);
        }
    }))
}
