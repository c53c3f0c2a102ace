use std::time::Instant;

use serde::Serialize;
use symtrail_lucene::{LuceneField, TYPES};
use symtrail_protocol::{Complete, Suggestion, SuggestionKind, Suggestions};
use utoipa::{PartialSchema, ToSchema};

use super::{reply, with_fields};
use crate::api::{Endpoint, JSON};
use crate::dispatch::at_once;
use crate::failure::{Failure, Reply};
use crate::opengrok::choices::Choices;
use crate::opengrok::fields::parameter_names;
use crate::request::Request;

const MAX_RESULTS: usize = 10;

pub fn endpoints() -> [Endpoint; 2] {
    [
        with_fields(Endpoint::json::<SuggestReply>("/api/v1/suggest", suggest, "Ways to finish a word in a field"))
            .required("field", "full", "Which field is being typed in.")
            .count("caret", "Where in it, in characters from 0. The default is its end."),
        Endpoint::new("/api/v1/suggest/config", at_once(config), "What can be completed")
            .gives(JSON, SuggesterConfig::schema()),
    ]
}

#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SuggesterConfig {
    enabled: bool,
    max_results: usize,
    min_chars: usize,
    allowed_fields: Vec<&'static str>,
    allowed_projects: Option<Vec<String>>,
    allow_complex_queries: bool,
    allow_most_popular: bool,
    show_scores: bool,
    show_projects: bool,
    show_time: bool,
    max_projects: i32,
    /// Completions come from the index itself and are never rebuilt. This and the rest are OpenGrok's defaults.
    rebuild_cron_config: &'static str,
    build_termination_time: u32,
    rebuild_thread_pool_size_in_ncpu_percent: u32,
    time_threshold: u32,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SuggestReply {
    suggestions: Vec<Phrase>,
    /// The field's text, with `identifier` in the place of the word.
    query_text: String,
    identifier: String,
    partial_result: bool,
    time: u128,
}

#[derive(Serialize, ToSchema)]
struct Phrase {
    phrase: String,
    projects: Vec<String>,
    score: usize,
}

fn config(_: &Request) -> Reply {
    let fields = LuceneField::ALL.into_iter().filter(|field| *field != LuceneField::History).map(LuceneField::name);
    reply(SuggesterConfig {
        enabled: true,
        max_results: MAX_RESULTS,
        allowed_fields: fields.collect(),
        allow_complex_queries: true,
        show_projects: true,
        max_projects: i32::MAX,
        rebuild_cron_config: "0 0 * * *",
        build_termination_time: 1800,
        rebuild_thread_pool_size_in_ncpu_percent: 80,
        time_threshold: 2000,
        ..Default::default()
    })
}

fn suggest(request: &Request) -> Reply {
    let began = Instant::now();
    let field = request.parameter("field").and_then(LuceneField::named);
    let field =
        field.ok_or_else(|| Failure::bad_request("`field` must be one of full, defs, refs, path, hist and type"))?;
    let text = request.values(parameter_names(field)).next().unwrap_or_default();
    let caret =
        text.char_indices().nth(request.number("caret", usize::MAX, usize::MAX)?).map_or(text.len(), |(at, _)| at);
    let is_in_word = |c: char| {
        c.is_alphanumeric() || c == '_' || (field == LuceneField::Path && !c.is_whitespace() && !"\"()".contains(c))
    };
    let start = text[..caret].trim_end_matches(is_in_word).len();
    let prefix = text[start..caret].trim_start_matches(['+', '-', '!']);
    let (before, after) = (&text[..caret - prefix.len()], text[caret..].trim_start_matches(is_in_word));

    let own_field =
        before.strip_suffix(':').and_then(|name| LuceneField::named(name.rsplit(|c| !is_in_word(c)).next()?));
    let projects = Choices::for_api(request).project_names(request);
    let complete = |kind, prefix: &str| {
        request.ask(Complete { kind, prefix: prefix.to_owned(), projects: projects.clone(), most: MAX_RESULTS })
    };
    let Suggestions { best, is_partial } = match own_field.filter(|_| field == LuceneField::Full).unwrap_or(field) {
        LuceneField::Full => in_lower_case(complete(SuggestionKind::Word, &prefix.to_lowercase())?),
        LuceneField::Definitions => complete(SuggestionKind::Definition, prefix)?,
        LuceneField::References => complete(SuggestionKind::Identifier, prefix)?,
        LuceneField::Path => complete(SuggestionKind::Path, &prefix.to_lowercase())?,
        LuceneField::Type => types(&prefix.to_lowercase()),
        LuceneField::History => {
            return Err(Failure::not_found("history is not indexed, so its words are not completed"));
        }
    };
    // A client puts the chosen phrase in the place of this mark.
    let identifier =
        (0..).map(|number| format!("word{number}here")).find(|mark| !text.contains(mark)).unwrap_or_default();
    let phrases = best.into_iter().map(|Suggestion { text, projects, score }| Phrase { phrase: text, projects, score });
    reply(SuggestReply {
        suggestions: phrases.collect(),
        query_text: format!("{before}{identifier}{after}"),
        identifier,
        partial_result: is_partial,
        time: began.elapsed().as_millis(),
    })
}

/// Spellings that differ in case are one token.
fn in_lower_case(mut found: Suggestions) -> Suggestions {
    let mut seen = std::collections::HashSet::new();
    found.best.retain_mut(|suggestion| {
        suggestion.text = suggestion.text.to_lowercase();
        seen.insert(suggestion.text.clone())
    });
    found
}

fn types(prefix: &str) -> Suggestions {
    let names = TYPES.split(' ').filter(|name| name.starts_with(prefix)).take(MAX_RESULTS);
    let best = names.map(|name| Suggestion { text: name.to_owned(), projects: Vec::new(), score: 0 });
    Suggestions { best: best.collect(), is_partial: false }
}
