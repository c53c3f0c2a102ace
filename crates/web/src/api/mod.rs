//! The JSON API. It is routed from [`endpoints`], so whatever answers is also described.

mod complete;
mod description;
mod endpoint;
mod files;
mod history;
mod navigate;
mod parameters;
mod search;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

pub use complete::as_value;
pub use endpoint::{Endpoint, JSON};
pub use search::{MAX_FILES, MAX_LINES_IN_ALL, MAX_START, note_early_end};

use crate::failure::{Failure, Reply};
use crate::pages::Indexing;
use crate::request::Request;

pub fn endpoints() -> impl Iterator<Item = Endpoint> {
    let progress = Endpoint::json::<ProgressReply>("/api/progress", progress, "How far indexing has come");
    [search::endpoint(), complete::endpoint(), files::endpoint(), progress, description::endpoint()]
        .into_iter()
        .chain(navigate::endpoints())
        .chain(history::endpoints())
        // OpenGrok ignores unknown parameters, and its clients send some.
        .map(parameters::strict)
        .chain(crate::opengrok::endpoints())
}

/// Null when every project is current.
#[derive(Serialize, ToSchema)]
struct ProgressReply(Option<Indexing>);

fn progress(request: &Request) -> Reply {
    Ok(Json(ProgressReply(Indexing::of(request))).into_response())
}

#[derive(Serialize, ToSchema)]
struct ErrorReply<'a> {
    /// The cause, in words.
    message: &'a str,
}

pub fn explanation(failure: &Failure) -> Response {
    refusal(failure.status, &failure.message)
}

pub fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(ErrorReply { message })).into_response()
}

pub fn error(_: &Request, failure: &Failure) -> Response {
    explanation(failure)
}
