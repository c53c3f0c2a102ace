//! Refuses parameters that an endpoint would ignore, since its answer would then be to another question.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;

use super::{Endpoint, refusal};

/// One parameter of an endpoint's query string.
#[derive(Clone)]
pub struct QueryParameter {
    pub name: String,
    pub may_repeat: bool,
}

/// Makes an endpoint answer 400 to a parameter that it does not describe, or to two values where it takes one.
pub fn strict(endpoint: Endpoint) -> Endpoint {
    let known: Arc<[QueryParameter]> = endpoint.parameters.clone().into();
    Endpoint { route: endpoint.route.route_layer(from_fn_with_state(known, check)), ..endpoint }
}

async fn check(State(known): State<Arc<[QueryParameter]>>, request: Request, next: Next) -> Response {
    match first_mistake(request.uri().query().unwrap_or_default(), &known) {
        Some(message) => refusal(StatusCode::BAD_REQUEST, &message),
        None => next.run(request).await,
    }
}

fn first_mistake(query: &str, known: &[QueryParameter]) -> Option<String> {
    let mut given = Vec::new();
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        let Some(parameter) = known.iter().find(|parameter| parameter.name == name) else {
            let names = Vec::from_iter(known.iter().map(|parameter| parameter.name.as_str())).join(", ");
            let names = if names.is_empty() { "none" } else { &names };
            return Some(format!("this endpoint has no parameter `{name}`; it takes {names}"));
        };
        if parameter.may_repeat || value.trim().is_empty() {
            continue;
        }
        if given.contains(&name) {
            return Some(format!("`{name}` is given twice, and takes one value"));
        }
        given.push(name);
    }
    None
}
