use std::ops::ControlFlow;

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{
    GetRecord, ListDefinitions, Navigate, Navigation, Occurrence, OccurrenceRow, Question, RecordRow, TargetFile,
    Warning, sentences,
};
use utoipa::ToSchema;

use super::Endpoint;
use crate::failure::{Failure, Reply};
use crate::pages::MAX_RESULTS;
use crate::request::Request;

#[derive(Serialize, ToSchema)]
struct NavigationReply<'a> {
    /// Best first.
    results: Vec<OccurrenceRow<'a>>,
    /// What was not searched, in words.
    incomplete: Vec<String>,
    /// What to know before trusting the results.
    notes: Vec<String>,
}

pub fn endpoints() -> impl Iterator<Item = Endpoint> {
    let about = "A name such as `Value::getName`, `PROJECT/path:LINE:COLUMN` or `PROJECT/path:LINE:NAME`.";
    let questions = Question::ALL.map(|question| {
        Endpoint::json::<NavigationReply>(&format!("/api/{}", question.word()), navigate, summary(question))
    });
    let record = Endpoint::json::<RecordRow>("/api/record", navigate, "An evaluated TableGen record");
    let outline = Endpoint::json::<NavigationReply>("/api/outline", outline, "The definitions in a file or folder")
        .required("target", "app/main.c", "`PROJECT/path`, or a path in the one project that is covered.")
        .optional("path", "Another name for `target`.");
    let by_target =
        questions.into_iter().chain([record]).map(move |endpoint| endpoint.required("target", "main", about));
    by_target.chain([outline]).map(Endpoint::projects)
}

fn summary(question: Question) -> &'static str {
    match question {
        Question::Def => "The definitions of a name",
        Question::Decls => "The declarations of a name",
        Question::Refs => "The uses, declarations and definitions of a name",
        Question::Derived => "The types that extend or implement a type",
        Question::Overrides => "The methods that override a method",
        Question::Callers => "The calls of a function",
        Question::Type => "The definition of the type of a variable, a field or a function's result",
        Question::Callees => "The functions that a function calls",
    }
}

fn navigate(request: &Request) -> Reply {
    let (target, projects) = (request.target()?, request.projects()?);
    if let Some(question) = Question::named(request.page_name()) {
        return navigation_reply(request.limited().ask(Navigate { question, target, projects, most: MAX_RESULTS })?);
    }
    let (card, incomplete) = request.limited().ask(GetRecord { target, projects })?;
    Ok(Json(card.ok_or_else(|| Failure::no_record(&incomplete))?.row()).into_response())
}

fn outline(request: &Request) -> Reply {
    let mut paths = request.values(&["target", "path"]);
    let (path, None) = (paths.next(), paths.next()) else {
        return Err(Failure::bad_request("`path` is another name for `target`; give one of them"));
    };
    let location =
        request.locate(path.ok_or_else(|| Failure::bad_request("name a file or folder, as target=PROJECT/path"))?)?;
    let mut results = Vec::new();
    let incomplete = request.limited().stream(
        ListDefinitions { place: TargetFile::Indexed(location), projects: Vec::new() },
        |definitions| {
            results.extend(definitions);
            if results.len() > MAX_RESULTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    )?;
    navigation_reply(Navigation { results, incomplete, ..Default::default() })
}

fn navigation_reply(Navigation { results, mut incomplete, notes, left_out, .. }: Navigation) -> Reply {
    if results.len() + left_out > MAX_RESULTS {
        incomplete.push(Warning::Remark(format!(
            "only the first {MAX_RESULTS} results are given; the command line has no limit"
        )));
    }
    let results = results.iter().take(MAX_RESULTS).map(Occurrence::row).collect();
    Ok(Json(NavigationReply { results, incomplete: sentences(&incomplete), notes: sentences(&notes) }).into_response())
}
