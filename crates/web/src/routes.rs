//! The addresses, and the order in which a request passes the checks. Those that OpenGrok has too, such as `/search`
//! and `/xref`, go through `opengrok::routes`, which reads its parameters and hands on to the same pages.

use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::response::Redirect;
use axum::routing::get;
use symtrail_protocol::{PROTOCOL_PATH, Question};

use crate::caching::cached_and_compressed;
use crate::dispatch::{at_once, json, page};
use crate::failure::Failure;
use crate::guard::Guard;
use crate::request_log::RequestLog;
use crate::site::Website;
use crate::{api, assets, mcp, monitoring, opengrok, pages, protocol};

pub fn router(site: Arc<Website>, guard: Guard, log: Option<Arc<RequestLog>>) -> Router {
    let router = guard.protect(for_callers(&site).with_state(site.clone()), for_anyone(&site).with_state(site.clone()));
    opengrok::with_single_slashes(
        cached_and_compressed(router).layer(from_fn_with_state((site, log), monitoring::observe)),
    )
}

/// What is answered without asking who wants to know, under the base path and at the root.
fn for_anyone(site: &Website) -> Router<Arc<Website>> {
    let at = |base: &str| {
        let health = Router::new().route(&format!("{base}/healthz"), at_once(monitoring::health));
        health.route(&format!("{base}/robots.txt"), at_once(monitoring::robots))
    };
    if site.base.is_empty() { at("") } else { at("").merge(at(&site.base)) }
}

fn for_callers(site: &Website) -> Router<Arc<Website>> {
    let routes = [
        ("/", page(pages::home)),
        ("/context/{*path}", page(pages::context)),
        ("/raw/{*path}", page(pages::raw)),
        ("/download/{*path}", page(pages::download)),
        ("/image/{*path}", page(pages::image)),
        ("/rendered/{*path}", page(pages::rendered)),
        ("/hierarchy", page(pages::hierarchy)),
        ("/hierarchy/{*path}", page(pages::hierarchy)),
        ("/calls", page(pages::calls)),
        ("/calls/{*path}", page(pages::calls)),
        ("/path", page(pages::path)),
        ("/flow", page(pages::flow)),
        ("/flow/{*path}", page(pages::flow)),
        ("/status", page(pages::status)),
        ("/status/{*path}", page(pages::project_status)),
        ("/history/{*path}", page(pages::log)),
        ("/commit/{*path}", page(pages::commit)),
        ("/commits", page(pages::commits)),
        ("/diff/{*path}", page(pages::diff)),
        ("/rss/{*path}", page(pages::feed)),
        ("/assets/{version}/{*name}", at_once(assets::asset)),
        ("/metrics", at_once(monitoring::metrics)),
        ("/mcp", mcp::route()),
        (PROTOCOL_PATH, protocol::route()),
        ("/api/{*path}", json(|_| Err(Failure::not_found("there is no such endpoint")))),
    ];
    let mut router = Router::new().fallback(page(|_| Err(Failure::not_found("there is no such page"))));
    for (path, handler) in routes.into_iter().chain(opengrok::routes()) {
        router = router.route(&format!("{}{path}", site.base), handler);
    }
    for word in Question::ALL.map(Question::word).into_iter().chain([pages::RECORD]) {
        router = router.route(&format!("{}/{word}", site.base), page(pages::by_target));
    }
    for api::Endpoint { path, route, .. } in api::endpoints() {
        router = router.route(&format!("{}{path}", site.base), route);
    }
    if !site.base.is_empty() {
        let home = get(Redirect::temporary(&format!("{}/", site.base)));
        router = router.route(&site.base, home.clone()).route("/", home);
    }
    router
}
