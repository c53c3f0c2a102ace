//! Completions for the search box.

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{
    Complete, Field, Kind, Language, ListLanguages, Suggestion, SuggestionKind, Suggestions, searchable_kinds,
};
use utoipa::ToSchema;

use super::Endpoint;
use crate::failure::{Failure, Reply};
use crate::request::Request;

const USUAL_COMPLETIONS: usize = 10;
const MAX_COMPLETIONS: usize = 100;

/// Each field that is offered, and what it is for.
const FIELDS: [(&str, &str); 11] = [
    ("defs", "a definition"),
    ("refs", "an identifier"),
    ("full", "a whole word"),
    ("path", "in the path"),
    ("lang", "a language"),
    ("project", "a project"),
    ("kind", "a kind of symbol"),
    ("in", "code, comments or strings"),
    ("is", "tests or generated code"),
    ("case", "whether case matters"),
    ("hist", "in commit messages"),
];

/// One letter starts too many names for a list of them to help.
const MIN_NAME_CHARS: usize = 2;

#[derive(Serialize, ToSchema)]
struct CompleteReply {
    completions: Vec<Completion>,
    is_partial: bool,
}

#[derive(Serialize, ToSchema)]
struct Completion {
    /// What takes the place of the term.
    text: String,
    /// What it is, in a word or two.
    detail: &'static str,
    projects: Vec<String>,
    score: usize,
}

pub fn endpoint() -> Endpoint {
    Endpoint::json::<CompleteReply>("/api/complete", complete, "Ways to finish a term of a query")
        .required("term", "getOp", "The start of one term, such as `getOp`, `lang:c` or `path:lib/`.")
        .projects()
        .number("limit", USUAL_COMPLETIONS, MAX_COMPLETIONS, "The most completions to give.")
}

fn complete(request: &Request) -> Reply {
    let term = request.parameter("term").ok_or_else(|| Failure::bad_request("give the start of a term, as term=…"))?;
    let most = request.number("limit", USUAL_COMPLETIONS, MAX_COMPLETIONS)?;
    let reply = CompleteReply { completions: Vec::new(), is_partial: false };
    let mut completer = Completer { request, projects: request.projects()?, most, reply };
    match term.split_once(':').filter(|(_, value)| !value.starts_with(':')) {
        Some((field, value)) => completer.add_values(field, value)?,
        None => completer.add_for_bare(term)?,
    }
    Ok(Json(completer.reply).into_response())
}

struct Completer<'a> {
    request: &'a Request<'a>,
    projects: Vec<String>,
    most: usize,
    reply: CompleteReply,
}

impl Completer<'_> {
    fn add_for_bare(&mut self, term: &str) -> Result<(), Failure> {
        let fields = FIELDS.iter().filter(|(field, _)| field.starts_with(term));
        fields.for_each(|(field, detail)| self.add(format!("{field}:"), detail, Vec::new(), 0));
        if term.chars().count() >= MIN_NAME_CHARS {
            // A member is mostly defined inside its class, where no text has the qualified name.
            self.add_indexed(if term.contains("::") { "defs:" } else { "" }, SuggestionKind::Definition, term)?;
            self.add_indexed("", SuggestionKind::Word, term)?;
            self.add_indexed("path:", SuggestionKind::Path, term)?;
        }
        Ok(())
    }

    fn add_values(&mut self, field: &str, value: &str) -> Result<(), Failure> {
        let Some(named) = Field::named(field) else { return Ok(()) };
        let lead = format!("{field}:");
        let plain = |words: &[&str]| words.iter().map(|word| (word.to_string(), "")).collect();
        let choices: Vec<(String, &'static str)> = match named {
            Field::Definitions => return self.add_indexed(&lead, SuggestionKind::Definition, value),
            Field::References => return self.add_indexed(&lead, SuggestionKind::Identifier, value),
            Field::Full => return self.add_indexed(&lead, SuggestionKind::Word, value),
            Field::Path => return self.add_indexed(&lead, SuggestionKind::Path, value),
            Field::Language => {
                let named = |(language, _): (Language, usize)| (language.name().to_owned(), language.title());
                self.request.ask(ListLanguages { projects: self.projects.clone() })?.into_iter().map(named).collect()
            }
            Field::Project => self.projects.iter().map(|name| (name.clone(), "")).collect(),
            Field::Kind => plain(&Vec::from_iter(searchable_kinds().map(Kind::word))),
            Field::In => plain(&["code", "comment", "string"]),
            Field::Is => plain(&["test", "generated", "vendored", "binary"]),
            Field::Case => plain(&["yes", "no"]),
            Field::History => Vec::new(),
        };
        // Most of these fields take a list.
        let (listed, last) = value.split_at(value.rfind(['|', ',']).map_or(0, |at| at + 1));
        let last = last.to_lowercase();
        for (word, detail) in choices {
            if [&word, detail].iter().any(|text| text.to_lowercase().starts_with(&last)) {
                self.add(format!("{lead}{}", as_value(format!("{listed}{word}"))), detail, Vec::new(), 0);
            }
        }
        Ok(())
    }

    fn add_indexed(&mut self, lead: &str, wanted: SuggestionKind, prefix: &str) -> Result<(), Failure> {
        if self.reply.completions.len() == self.most {
            return Ok(());
        }
        let Suggestions { best, is_partial } = self.request.ask(Complete {
            kind: wanted,
            prefix: prefix.to_owned(),
            projects: self.projects.clone(),
            most: self.most,
        })?;
        self.reply.is_partial |= is_partial;
        for Suggestion { text, projects, score } in best {
            let detail = match wanted {
                SuggestionKind::Definition => "symbol",
                SuggestionKind::Identifier => "identifier",
                SuggestionKind::Word => "word",
                SuggestionKind::Path if text.ends_with('/') => "folder",
                SuggestionKind::Path => "file",
            };
            self.add(format!("{lead}{}", as_value(text)), detail, projects, score);
        }
        Ok(())
    }

    fn add(&mut self, text: String, detail: &'static str, projects: Vec<String>, score: usize) {
        let completions = &mut self.reply.completions;
        if completions.len() < self.most && completions.iter().all(|known| known.text != text) {
            completions.push(Completion { text, detail, projects, score });
        }
    }
}

/// In quotes, if the text would otherwise be read as syntax.
pub fn as_value(text: String) -> String {
    let is_syntax = text.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '(' | ')'))
        || (text.starts_with('/') && text.ends_with('/'));
    if is_syntax { symtrail_protocol::Value::Quoted(text).to_string() } else { text }
}
