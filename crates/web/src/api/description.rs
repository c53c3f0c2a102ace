//! `/api/openapi.json`.

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{
    ComponentsBuilder, Content, HeaderBuilder, HttpMethod, InfoBuilder, ObjectBuilder, OpenApiBuilder, PathItem,
    PathsBuilder, Ref, Response, ResponseBuilder, SecurityRequirement, Server, Type,
};
use utoipa::{PartialSchema, ToSchema};

use super::endpoint::JSON;
use super::{Endpoint, ErrorReply, endpoints};
use crate::failure::Reply;
use crate::request::Request;

/// What any endpoint may answer in place of its reply: the status, a name for it, and what it means.
const FAILURES: [(&str, &str, &str); 5] = [
    ("400", "BadRequest", "A parameter or query is unknown, wrong, or past a limit."),
    ("401", "Unauthorized", "The server has an `[access]` table, and does not know the caller."),
    ("403", "Forbidden", "The server cannot read that file, or does not answer to that `Host`."),
    ("404", "NotFound", "There is no such project, path or record, or it is hidden from the caller."),
    ("503", "Unavailable", "The server is overloaded, a damaged index is being repaired, or git failed."),
];

const TOKEN: &str = "token";

/// An OpenAPI 3.1 document.
#[derive(Serialize, ToSchema)]
#[schema(value_type = Object)]
struct Description(utoipa::openapi::OpenApi);

pub fn endpoint() -> Endpoint {
    Endpoint::json::<Description>("/api/openapi.json", describe, "This description")
}

fn describe(request: &Request) -> Reply {
    let mut components = ComponentsBuilder::new()
        .schema(ErrorReply::name(), ErrorReply::schema())
        .security_scheme(TOKEN, SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    for (status, name, meaning) in FAILURES {
        components = components.response(name, failure(status, meaning));
    }
    let mut paths = PathsBuilder::new();
    for Endpoint { path, mut operation, schemas, .. } in endpoints() {
        let failures = FAILURES.map(|(status, name, _)| (status.to_owned(), Ref::from_response_name(name).into()));
        operation.responses.responses.extend(failures);
        paths = paths.path(path, PathItem::new(HttpMethod::Get, operation));
        components = components.schemas_from_iter(schemas);
    }
    let about = "Source code search and cross-reference. What lies under `/api/v1` is as OpenGrok has it.";
    let info = InfoBuilder::new().title("symtrail").version(env!("CARGO_PKG_VERSION")).description(Some(about));
    let base = if request.site.base.is_empty() { "/" } else { &request.site.base };
    let document = OpenApiBuilder::new()
        .info(info)
        .servers(Some([Server::new(base)]))
        .paths(paths)
        .components(Some(components.build()))
        // A server without an `[access]` table, or behind a proxy that names the user, needs no token.
        .security(Some([SecurityRequirement::new(TOKEN, [""; 0]), SecurityRequirement::default()]));
    Ok(Json(Description(document.build())).into_response())
}

pub fn failure(status: &str, meaning: &str) -> Response {
    let content = Content::new(Some(Ref::from_schema_name(ErrorReply::name())));
    let reply = ResponseBuilder::new().description(meaning).content(JSON, content);
    let header = |kind: Type, about: &str| {
        HeaderBuilder::new().schema(Some(ObjectBuilder::new().schema_type(kind))).description(Some(about)).build()
    };
    match status {
        "401" => reply.header("WWW-Authenticate", header(Type::String, "How to say who you are.")),
        "503" => reply.header("Retry-After", header(Type::Integer, "How many seconds to wait.")),
        _ => reply,
    }
    .build()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    #[test]
    fn no_two_types_are_described_under_one_name() {
        let mut known = HashMap::new();
        for (name, schema) in super::endpoints().flat_map(|endpoint| endpoint.schemas) {
            assert!(known.insert(name.clone(), schema.clone()).is_none_or(|other| other == schema), "{name}");
        }
    }
}
