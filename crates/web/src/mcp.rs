//! `/mcp`: each tool call is answered for its own caller, behind the gate.

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::post;
use symtrail_mcp::{Job, Tools, answer_http};
use symtrail_protocol::{Caller, Error, Refresh, SessionOptions};

use crate::api;
use crate::dispatch::Route;
use crate::gate::Requester;
use crate::request::TIME_LIMIT;
use crate::site::Website;

pub fn route() -> Route {
    post(answer)
}

async fn answer(
    State(site): State<Arc<Website>>,
    Extension(caller): Extension<Caller>,
    Extension(client): Extension<Requester>,
    request: Request,
) -> Response {
    // An agent edits and then asks at once, so it cannot rely on the watcher.
    let session = SessionOptions { caller, refresh: Refresh::Within(TIME_LIMIT), ..SessionOptions::default() };
    let tools = Tools { connect: site.connect.clone(), session, time_limit: TIME_LIMIT, on_notice: |_| {} };
    let refusal = Arc::new(OnceLock::new());
    let shared = Arc::new((site, client, refusal.clone()));
    let run = move |job: Job| {
        let shared = shared.clone();
        async move {
            let (site, client, refusal) = &*shared;
            let outcome = site.gate.run(client, job).await;
            outcome.unwrap_or_else(|failure| Err(Error::Unavailable(refusal.get_or_init(|| failure).message.clone())))
        }
    };
    let reply = answer_http(request, tools, run).await;
    // Overload is for the client to wait out, and no fault of the model's call.
    refusal.get().map_or(reply, |failure| failure.reply_with(api::explanation(failure)))
}
