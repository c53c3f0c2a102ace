//! `/mcp`: each tool call is answered for its own caller, behind the gate.

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::post;
use symtrail_engine::{Caller, Error};
use symtrail_mcp::{Job, Served, answer_http};

use crate::api;
use crate::dispatch::Route;
use crate::gate::Client;
use crate::pages::TIME_LIMIT;
use crate::site::Site;

pub fn route() -> Route {
    post(answer)
}

async fn answer(
    State(site): State<Arc<Site>>,
    Extension(caller): Extension<Caller>,
    Extension(client): Extension<Client>,
    request: Request,
) -> Response {
    let served = Served { live: site.live.clone(), caller, time_limit: TIME_LIMIT };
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
    let reply = answer_http(request, served, run).await;
    // Overload is for the client to wait out, and no fault of the model's call.
    refusal.get().map_or(reply, |failure| failure.reply_with(api::explanation(failure)))
}
