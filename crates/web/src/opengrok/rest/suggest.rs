use std::time::Instant;

use serde_json::json;
use symtrail_engine::{Suggestion, Suggestions, Wanted};
use symtrail_lucene::{Field, TYPES};

use super::reply;
use crate::failure::{Failure, Reply};
use crate::opengrok::choices::Choices;
use crate::opengrok::fields::parameter_names;
use crate::request::Request;

const MAX_RESULTS: usize = 10;

pub fn config(_: &Request) -> Reply {
    let fields = Field::ALL.into_iter().filter(|field| *field != Field::History).map(Field::name);
    reply(json!({
        "enabled": true,
        "maxResults": MAX_RESULTS,
        "minChars": 0,
        "allowedFields": Vec::from_iter(fields),
        "allowedProjects": null,
        "allowComplexQueries": true,
        "allowMostPopular": false,
        "showScores": false,
        "showProjects": true,
        "showTime": false,
    }))
}

pub fn suggest(request: &Request) -> Reply {
    let began = Instant::now();
    let field = request.parameter("field").and_then(Field::named);
    let field =
        field.ok_or_else(|| Failure::bad_request("`field` must be one of full, defs, refs, path, hist and type"))?;
    let text = request.values(parameter_names(field)).next().unwrap_or_default();
    let caret =
        text.char_indices().nth(request.number("caret", usize::MAX, usize::MAX)?).map_or(text.len(), |(at, _)| at);
    let is_in_word = |c: char| {
        c.is_alphanumeric() || c == '_' || (field == Field::Path && !c.is_whitespace() && !"\"()".contains(c))
    };
    let start = text[..caret].trim_end_matches(is_in_word).len();
    let prefix = text[start..caret].trim_start_matches(['+', '-', '!']);
    let (before, after) = (&text[..caret - prefix.len()], text[caret..].trim_start_matches(is_in_word));

    let own_field = before.strip_suffix(':').and_then(|name| Field::named(name.rsplit(|c| !is_in_word(c)).next()?));
    let projects = Choices::for_api(request).project_names(request);
    let complete = |wanted, prefix: &str| request.view.complete(wanted, prefix, &projects, MAX_RESULTS);
    let Suggestions { best, is_partial } = match own_field.filter(|_| field == Field::Full).unwrap_or(field) {
        Field::Full => in_lower_case(complete(Wanted::Word, &prefix.to_lowercase())?),
        Field::Definitions => complete(Wanted::Definition, prefix)?,
        Field::References => complete(Wanted::Identifier, prefix)?,
        Field::Path => complete(Wanted::Path, &prefix.to_lowercase())?,
        Field::Type => types(&prefix.to_lowercase()),
        Field::History => return Err(Failure::not_found("history is not indexed, so its words are not completed")),
    };
    // A client puts the chosen phrase in the place of this mark.
    let identifier =
        (0..).map(|number| format!("word{number}here")).find(|mark| !text.contains(mark)).unwrap_or_default();
    let suggestions = best.iter().map(|it| json!({ "phrase": it.text, "projects": it.projects, "score": it.score }));
    reply(json!({
        "suggestions": Vec::from_iter(suggestions),
        "queryText": format!("{before}{identifier}{after}"),
        "identifier": identifier,
        "partialResult": is_partial,
        "time": began.elapsed().as_millis(),
    }))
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
