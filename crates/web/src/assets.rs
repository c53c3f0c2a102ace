//! The files that the binary carries for its pages.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::http::header;
use axum::response::IntoResponse;

use crate::failure::{Failure, Reply};
use crate::request::Request;

const ASSETS: [(&str, &str, &str); 4] = [
    ("site.css", "text/css; charset=utf-8", include_str!("../assets/site.css")),
    ("site.js", "text/javascript; charset=utf-8", include_str!("../assets/site.js")),
    ("history.js", "text/javascript; charset=utf-8", include_str!("../assets/history.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
];

/// Links to assets carry this, so that a browser may keep them for good.
pub static VERSION: LazyLock<u64> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    ASSETS.hash(&mut hasher);
    hasher.finish()
});

pub fn asset(request: &Request) -> Reply {
    let found = ASSETS.iter().find(|(name, ..)| *name == request.page_name());
    let (_, content_type, body) = found.ok_or_else(|| Failure::not_found("there is no such asset"))?;
    Ok(([(header::CONTENT_TYPE, *content_type), (header::CACHE_CONTROL, "max-age=31536000, immutable")], *body)
        .into_response())
}
