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

/// A hash of a reply's bytes.
pub fn version_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// The tag is weak, since the same one goes with every compression of a reply.
pub fn entity_tag(version: &str) -> String {
    format!("W/\"{version}\"")
}

/// Unless the handler gave a tag, it is a hash of the reply itself, so a kept copy is never stale, nor someone else's.
async fn revalidate(request: Request, next: Next) -> Response {
    let (kept, is_read) = (request.headers().get(header::IF_NONE_MATCH).cloned(), request.method().is_safe());
    let (mut head, mut body) = next.run(request).await.into_parts();
    head.headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-cache"));
    if !is_read || head.status != StatusCode::OK {
        return Response::from_parts(head, body);
    }
    if !head.headers.contains_key(header::ETAG) && body.size_hint().exact().is_some_and(|length| length > 0) {
        let Ok(bytes) = to_bytes(body, usize::MAX).await else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        head.headers.extend(HeaderValue::try_from(entity_tag(&version_of(&bytes))).map(|tag| (header::ETAG, tag)));
        body = bytes.into();
    }
    let tag = head.headers.get(header::ETAG).and_then(|tag| tag.to_str().ok()).map(|tag| tag.trim_start_matches("W/"));
    if kept.zip(tag).is_some_and(|(kept, tag)| kept.to_str().is_ok_and(|kept| kept.contains(tag))) {
        head.status = StatusCode::NOT_MODIFIED;
        head.headers.remove(header::CONTENT_LENGTH);
        body = Body::empty();
    }
    Response::from_parts(head, body)
}
