use std::ops::ControlFlow;

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{
    GetRecord, ListDefinitions, MAX_DEPTH, Navigate, Navigation, Occurrence, OccurrenceRow, Question, RecordRow,
    TargetFile, Warning, sentences,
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

#[derive(Serialize, ToSchema)]
struct RecordReply<'a> {
    #[serde(flatten)]
    record: RecordRow<'a>,
    /// What was not searched, in words.
    incomplete: Vec<String>,
}

pub fn endpoints() -> impl Iterator<Item = Endpoint> {
    let about = "A name such as `Value::getName`, `PROJECT/path:LINE:COLUMN` or `PROJECT/path:LINE:NAME`.";
    let questions = Question::ALL.map(|question| {
        with_options(Endpoint::json::<NavigationReply>(
            &format!("/api/{}", question.word()),
            navigate,
            summary(question),
        ))
    });
    let path =
        Endpoint::json::<NavigationReply>("/api/path", path, "The shortest chains of calls between two functions")
            .required("from", "main", "The function that they start in, written as a `target` is.")
            .required("to", "boil", "The function that they reach.");
    let record = Endpoint::json::<RecordReply>("/api/record", navigate, "An evaluated TableGen record");
    let outline = Endpoint::json::<NavigationReply>("/api/outline", outline, "The definitions in a file or folder")
        .required("target", "app/main.c", "`PROJECT/path`, or a path in the one project that is covered.")
        .optional("path", "Another name for `target`.");
    let by_target =
        questions.into_iter().chain([record]).map(move |endpoint| endpoint.required("target", "main", about));
    by_target.chain([with_options(path), outline]).map(Endpoint::projects)
}

/// As `Request::navigation_options` reads them.
fn with_options(endpoint: Endpoint) -> Endpoint {
    let flag = ["true", "false"];
    let depth = "The levels of a tree of callers, callees or includers; the generations of subtypes; the most calls in a chain.";
    endpoint
        .list("within", "Keep only the rows in what this glob matches. A leading `!` leaves those out.")
        .choice("no_tests", &flag, "Leave out the rows in tests.")
        .choice("direct", &flag, "Leave out indirect calls.")
        .choice("reads", &flag, "Of the references, keep only those that may read it.")
        .number("depth", 0, MAX_DEPTH, depth)
        .optional("arch", "The architecture whose definitions come first.")
}

fn summary(question: Question) -> &'static str {
    match question {
        Question::Def => "The definitions of a name",
        Question::Decls => "The declarations of a name",
        Question::Refs => "The uses, declarations and definitions of a name",
        Question::Derived => "The types that extend or implement a type",
        Question::Overrides => "The methods that override a method, or the functions that are stored in a field",
        Question::Writers => "The places that assign to a variable or a field, update it or initialise it",
        Question::Includers => "The lines that include, import or build a file",
        Question::Callers => "The calls of a function",
        Question::Type => "The definition of the type of a variable, a field or a function's result",
        Question::Callees => "The functions that a function calls",
    }
}

fn navigate(request: &Request) -> Reply {
    let (target, projects) = (request.target()?, request.projects()?);
    if let Some(question) = Question::named(request.page_name()) {
        let options = request.navigation_options()?;
        return navigation_reply(request.limited().ask(Navigate {
            question,
            target,
            projects,
            most: MAX_RESULTS,
            options,
        })?);
    }
    let (card, incomplete) = request.limited().ask(GetRecord { target, projects })?;
    let card = card.ok_or_else(|| Failure::no_record(&incomplete))?;
    Ok(Json(RecordReply { record: card.row(), incomplete: sentences(&incomplete) }).into_response())
}

fn path(request: &Request) -> Reply {
    navigation_reply(request.limited().ask(crate::pages::path_request(request)?)?.into_rows())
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
