use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get};
use symtrail_engine::{Cancel, Question};
use tokio::sync::Semaphore;
use tower_http::catch_panic::CatchPanicLayer;

use crate::failure::{Failure, Reply};
use crate::guard::Guard;
use crate::request::Request;
use crate::site::Site;
use crate::{api, assets, opengrok, pages};

/// Slow history must leave workers for searching.
const MAX_HISTORY_WORKERS: usize = 16;

pub fn router(site: Arc<Site>, guard: Guard) -> Router {
    let routes = [
        ("/", page(pages::home)),
        ("/search", page(opengrok::search)),
        ("/xref", page(pages::home)),
        ("/xref/", page(pages::home)),
        ("/xref/{*path}", page(pages::xref)),
        ("/more/{*path}", page(opengrok::more)),
        ("/raw/{*path}", page(pages::raw)),
        ("/download/{*path}", page(pages::download)),
        ("/history/{*path}", page(pages::log)),
        ("/commit/{*path}", page(pages::commit)),
        ("/diff/{*path}", page(pages::diff)),
        ("/rss/{*path}", page(pages::feed)),
        ("/assets/{version}/{*name}", page(assets::asset)),
        ("/api/search", json(api::search)),
        ("/api/complete", json(api::complete)),
        ("/api/files", json(api::files)),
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
    get(async move |State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap| {
        let reads_history = reads_history(&site, &uri);
        let answer = move |cancel| {
            let request = Request::new(&site, &uri, &headers, cancel);
            handler(&request).unwrap_or_else(|failure| {
                if failure.is_damage {
                    site.live.repair();
                }
                (failure.status, explain(&request, &failure)).into_response()
            })
        };
        if reads_history {
            return while_wanted(answer).await;
        }
        // Staying on this thread spares two hand-overs, which would take as long as a small search.
        tokio::task::block_in_place(|| answer(Cancel::default()))
    })
}

fn reads_history(site: &Site, uri: &Uri) -> bool {
    let page = uri.path().strip_prefix(&site.base).and_then(|path| path.split('/').nth(1));
    let mut parameters = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    matches!(page, Some("history" | "commit" | "diff" | "rss"))
        || parameters.any(|(name, _)| name == "r" || name == "a")
}

/// Works on another thread, so that this one notices the client leaving: the server then drops this future.
async fn while_wanted(answer: impl FnOnce(Cancel) -> Response + Send + 'static) -> Response {
    static TURNS: Semaphore = Semaphore::const_new(MAX_HISTORY_WORKERS);
    let turn = TURNS.acquire().await;
    let waiting = Arc::new(());
    let client = Arc::downgrade(&waiting);
    let work = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        answer(Cancel::when(move || client.strong_count() == 0))
    });
    work.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
