//! `/api/v1`. What reads is answered under the site's own access rules, and what administers is refused.

mod files;
mod history;
mod listing;
mod projects;
mod search;
mod suggest;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use bstr::ByteSlice;
use serde::Serialize;
use symtrail_protocol::{Kind, Language, Location, NormalizePath};

use crate::api::Endpoint;
use crate::dispatch::{self, Route, at_once};
use crate::failure::{Failure, Reply};
use crate::request::Request;

const ADMINISTRATION: [&str; 19] = [
    "/api/v1/configuration",
    "/api/v1/configuration/{*rest}",
    "/api/v1/groups/{group}/match",
    "/api/v1/groups/{group}/pattern",
    "/api/v1/messages",
    "/api/v1/projects/{project}",
    "/api/v1/projects/{project}/annotationcache",
    "/api/v1/projects/{project}/data",
    "/api/v1/projects/{project}/historycache",
    "/api/v1/projects/{project}/indexed",
    "/api/v1/projects/{project}/property/{*rest}",
    "/api/v1/repositories/{*rest}",
    "/api/v1/status/{*rest}",
    "/api/v1/suggest/init/{*rest}",
    "/api/v1/suggest/popularity/{*rest}",
    "/api/v1/suggest/rebuild",
    "/api/v1/suggest/rebuild/{*rest}",
    "/api/v1/system/includes/reload",
    "/api/v1/system/pathdesc",
];

pub fn endpoints() -> impl Iterator<Item = Endpoint> {
    let ping = at_once(|_| Ok(().into_response()));
    let version = at_once(|_| Ok(VERSION.into_response()));
    let own = [
        search::endpoint(),
        Endpoint::new("/api/v1/system/ping", ping, "An empty reply"),
        Endpoint::new("/api/v1/system/version", version, "The version of the interface and of the server").gives_text(),
    ];
    let others = files::endpoints()
        .into_iter()
        .chain([listing::endpoint()])
        .chain(history::endpoints())
        .chain(projects::endpoints());
    own.into_iter().chain(others).chain(suggest::endpoints())
}

/// What is not described, since it answers 501 to some method, which tools take for a fault of the server.
pub fn routes() -> impl Iterator<Item = (&'static str, Route)> {
    let projects = ("/api/v1/projects", dispatch::json(projects::all).post(not_administered));
    ADMINISTRATION.map(|path| (path, any(not_administered))).into_iter().chain([projects])
}

/// Describes what [`location`] reads.
fn with_path(endpoint: Endpoint) -> Endpoint {
    endpoint
        .required("path", "/app/main.c", "`/PROJECT/path`.")
        .may_answer(StatusCode::NOT_ACCEPTABLE, "`path` is missing, or the file is not text.")
}

/// Describes what a search's `Fields` and `Choices` read.
fn with_fields(endpoint: Endpoint) -> Endpoint {
    let field = |endpoint: Endpoint, name| endpoint.optional(name, "In Lucene's syntax.");
    ["full", "def", "symbol", "path", "hist"]
        .into_iter()
        .fold(endpoint, field)
        .optional("type", "A language, such as `cxx`.")
        .list("projects", "The default is all that you may read.")
}

/// The release of OpenGrok whose interface this is, which clients compare, and then who answers.
const VERSION: &str = concat!("1.14.15 (symtrail ", env!("CARGO_PKG_VERSION"), ")");

async fn not_administered() -> Response {
    let message = "symtrail is not administered over HTTP: it follows its sources and its config file by itself. \
                   See \"Moving from OpenGrok\" in its manual, docs/opengrok.md.";
    crate::api::refusal(StatusCode::NOT_IMPLEMENTED, message)
}

fn reply(body: impl Serialize) -> Reply {
    Ok(Json(body).into_response())
}

fn not_acceptable(message: &str) -> Failure {
    Failure { status: StatusCode::NOT_ACCEPTABLE, ..Failure::bad_request(message) }
}

/// What `path` names. The project of the source root itself is empty.
fn location(request: &Request) -> Result<Location, Failure> {
    let path =
        request.parameter("path").ok_or_else(|| not_acceptable("`path` is missing; write path=/PROJECT/path"))?;
    let mut parts = path.split('/').filter(|part| !part.is_empty());
    let typed = Location { project: parts.next().unwrap_or_default().to_owned(), path: bstr::join("/", parts) };
    Ok(request.ask(NormalizePath { location: typed })?)
}

fn full_path(project: &str, path: &[u8]) -> String {
    format!("/{project}/{}", path.as_bstr()).trim_end_matches('/').to_owned()
}

/// Universal Ctags' word for one of our kinds.
fn tag(kind: Kind, language: Language) -> &'static str {
    match (kind, language) {
        (Kind::Method, Language::C | Language::Cpp | Language::Cuda) => "function",
        (Kind::Field, Language::C | Language::Cpp | Language::Cuda) => "member",
        (Kind::Type, Language::C | Language::Cpp | Language::Cuda) => "typedef",
        _ => kind.word(),
    }
}
