use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get};
use symtrail_engine::Question;
use tower_http::catch_panic::CatchPanicLayer;

use crate::failure::{Failure, Reply};
use crate::guard::Guard;
use crate::request::Request;
use crate::site::Site;
use crate::{api, assets, pages};

pub fn router(site: Arc<Site>, guard: Guard) -> Router {
    let routes = [
        ("/", page(pages::home)),
        ("/search", page(pages::search)),
        ("/xref", page(pages::home)),
        ("/xref/", page(pages::home)),
        ("/xref/{*path}", page(pages::xref)),
        ("/more/{*path}", page(pages::more)),
        ("/raw/{*path}", page(pages::raw)),
        ("/download/{*path}", page(pages::download)),
        ("/assets/{name}", page(assets::asset)),
        ("/api/search", json(api::search)),
        ("/api/outline", json(api::outline)),
        ("/api/progress", json(api::progress)),
        ("/api/{*path}", json(|_| Err(Failure::not_found("there is no such endpoint")))),
    ];
    let mut router = Router::new().fallback(page(|_| Err(Failure::not_found("there is no such page"))));
    for (path, handler) in routes {
        router = router.route(&format!("{}{path}", site.base), handler);
    }
    for word in Question::ALL.map(Question::word).into_iter().chain([pages::RECORD]) {
        router = router.route(&format!("{}/{word}", site.base), page(pages::by_target));
        router = router.route(&format!("{}/api/{word}", site.base), json(api::navigate));
    }
    if !site.base.is_empty() {
        let home = get(Redirect::temporary(&format!("{}/", site.base)));
        router = router.route(&site.base, home.clone()).route("/", home);
    }
    guard.protect(router.with_state(site).layer(CatchPanicLayer::new()))
}

fn page(handler: fn(&Request) -> Reply) -> MethodRouter<Arc<Site>> {
    blocking(handler, pages::error)
}

fn json(handler: fn(&Request) -> Reply) -> MethodRouter<Arc<Site>> {
    blocking(handler, api::error)
}

fn blocking(handler: fn(&Request) -> Reply, explain: fn(&Request, &Failure) -> Response) -> MethodRouter<Arc<Site>> {
    get(async move |State(site): State<Arc<Site>>, uri: Uri| {
        // Staying on this thread spares two hand-overs, which would take as long as a small search.
        tokio::task::block_in_place(|| {
            let request = Request::new(&site, &uri);
            handler(&request).unwrap_or_else(|failure| {
                if failure.is_damage {
                    site.live.repair();
                }
                (failure.status, explain(&request, &failure)).into_response()
            })
        })
    })
}
