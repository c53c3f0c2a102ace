//! Lets a browser keep a reply, and makes it small on the way.

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use tower_http::CompressionLevel;
use tower_http::compression::predicate::{NotForContentType, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, DefaultPredicate};

/// A smaller reply fits one packet anyway.
const WORTH_COMPRESSING: u16 = 1024;

pub fn cached_and_compressed(router: Router) -> Router {
    let worthwhile = DefaultPredicate::new()
        .and(SizeAbove::new(WORTH_COMPRESSING))
        .and(NotForContentType::const_new("application/octet-stream"));
    let compression = CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(worthwhile);
    router.layer(from_fn(revalidate)).layer(compression)
}

/// The tag is a hash of the reply itself, so a kept copy is never stale, nor someone else's.
async fn revalidate(request: Request, next: Next) -> Response {
    let (kept, is_read) = (request.headers().get(header::IF_NONE_MATCH).cloned(), request.method().is_safe());
    let (mut head, body) = next.run(request).await.into_parts();
    head.headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-cache"));
    if !is_read || head.status != StatusCode::OK || body.size_hint().exact().is_none_or(|length| length == 0) {
        return Response::from_parts(head, body);
    }
    let Ok(bytes) = to_bytes(body, usize::MAX).await else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
    let tag = format!("\"{}\"", &blake3::hash(&bytes).to_hex()[..32]);
    head.headers.extend(HeaderValue::try_from(format!("W/{tag}")).map(|tag| (header::ETAG, tag)));
    if kept.is_some_and(|kept| kept.to_str().is_ok_and(|kept| kept.contains(&tag))) {
        head.status = StatusCode::NOT_MODIFIED;
        head.headers.remove(header::CONTENT_LENGTH);
        return Response::from_parts(head, Body::empty());
    }
    Response::from_parts(head, bytes.into())
}
