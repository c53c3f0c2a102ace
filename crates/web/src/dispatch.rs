//! Turns a plain function from a `Request` to a reply into a route, which runs behind the gate.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use symtrail_protocol::{Caller, Cancel};

use crate::failure::{Failure, Reply};
use crate::gate::Requester;
use crate::request::Request;
use crate::site::Website;
use crate::{api, pages};

pub type Route = MethodRouter<Arc<Website>>;
pub type Handler = fn(&Request) -> Reply;

/// Words a failure for one kind of client.
type Explain = fn(&Request, &Failure) -> Response;

pub fn page(handler: Handler) -> Route {
    gated(handler, pages::error)
}

pub fn json(handler: Handler) -> Route {
    gated(handler, api::error)
}

/// For what takes no time, and must be answered under any load.
pub fn at_once(handler: Handler) -> Route {
    get(
        async move |State(site): State<Arc<Website>>,
                    caller: Option<Extension<Caller>>,
                    uri: Uri,
                    headers: HeaderMap| {
            let Extension(caller) = caller.unwrap_or_default();
            answer(Request::new(&site, &caller, &uri, &headers, Cancel::NEVER), handler, api::error)
        },
    )
}

fn gated(handler: Handler, explain: Explain) -> Route {
    get(
        async move |State(site): State<Arc<Website>>,
                    Extension(caller): Extension<Caller>,
                    Extension(client): Extension<Requester>,
                    uri: Uri,
                    headers: HeaderMap| {
            let asked = Arc::new((site.clone(), caller, uri, headers));
            let respond = move |handler: &dyn Fn(&Request) -> Reply, cancel| {
                let (site, caller, uri, headers) = &*asked;
                answer(Request::new(site, caller, uri, headers, cancel), handler, explain)
            };
            let work = respond.clone();
            let outcome = site.gate.run(&client, move |cancel| work(&handler, cancel)).await;
            outcome.unwrap_or_else(|failure| respond(&|_| Err(failure.clone()), Cancel::default()))
        },
    )
}

fn answer(
    request: symtrail_protocol::Result<Request>,
    handler: impl Fn(&Request) -> Reply,
    explain: Explain,
) -> Response {
    match request.map_err(Failure::from) {
        Ok(request) => handler(&request).unwrap_or_else(|failure| failure.reply_with(explain(&request, &failure))),
        Err(failure) => failure.reply_with(api::explanation(&failure)),
    }
}
