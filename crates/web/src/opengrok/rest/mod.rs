//! `/api/v1`. What reads is answered under the site's own access rules, and what administers is refused.

mod files;
mod history;
mod projects;
mod search;
mod suggest;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use bstr::ByteSlice;
use serde::Serialize;
use serde_json::json;
use symtrail_engine::{Language, Location};

use crate::dispatch::{Route, at_once, json};
use crate::failure::{Failure, Reply};
use crate::request::Request;

const ADMINISTRATION: [&str; 17] = [
    "/api/v1/configuration",
    "/api/v1/configuration/{*rest}",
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

pub fn routes() -> impl Iterator<Item = (&'static str, Route)> {
    let reading = [
        ("/api/v1/search", json(search::search)),
        ("/api/v1/suggest", json(suggest::suggest)),
        ("/api/v1/suggest/config", at_once(suggest::config)),
        ("/api/v1/list", json(files::list)),
        ("/api/v1/file/content", json(files::content)),
        ("/api/v1/file/defs", json(files::definitions)),
        ("/api/v1/file/genre", json(files::genre)),
        ("/api/v1/history", json(history::log)),
        ("/api/v1/annotation", json(history::annotation)),
        ("/api/v1/projects", json(projects::all).fallback(not_administered)),
        ("/api/v1/projects/indexed", json(projects::indexed)),
        ("/api/v1/projects/{project}/files", json(projects::files)),
        ("/api/v1/projects/{project}/repositories", json(projects::repositories)),
        ("/api/v1/projects/{project}/repositories/type", json(projects::repository_types)),
        ("/api/v1/groups", json(projects::groups)),
        ("/api/v1/groups/{group}/allprojects", json(projects::members)),
        ("/api/v1/system/indextime", json(projects::index_time)),
        ("/api/v1/system/ping", at_once(|_| Ok(().into_response()))),
        ("/api/v1/system/version", at_once(|_| Ok(VERSION.into_response()))),
    ];
    reading.into_iter().chain(ADMINISTRATION.map(|path| (path, any(not_administered))))
}

/// The release of OpenGrok whose interface this is, which clients compare, and then who answers.
const VERSION: &str = concat!("1.14.15 (symtrail ", env!("CARGO_PKG_VERSION"), ")");

async fn not_administered() -> Response {
    let message = "symtrail is not administered over HTTP: it follows its sources and its config file by itself. \
                   See \"Moving from OpenGrok\" in its manual, docs/opengrok.md.";
    (StatusCode::NOT_IMPLEMENTED, Json(json!({ "message": message }))).into_response()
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
    Ok(Location { project: parts.next().unwrap_or_default().to_owned(), path: bstr::join("/", parts) })
}

fn full_path(project: &str, path: &[u8]) -> String {
    format!("/{project}/{}", path.as_bstr()).trim_end_matches('/').to_owned()
}

/// Universal Ctags' word for one of our kinds.
fn tag(kind: &'static str, language: Language) -> &'static str {
    match (kind, language) {
        ("method", Language::C | Language::Cpp | Language::Cuda) => "function",
        ("field", Language::C | Language::Cpp | Language::Cuda) => "member",
        ("type", Language::C | Language::Cpp | Language::Cuda) => "typedef",
        _ => kind,
    }
}
