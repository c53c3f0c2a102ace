//! Streamable HTTP, without sessions: each request stands alone, and so is answered for its own caller.

use std::sync::Arc;

use axum::body::Body;
use axum::http::{Request, Response};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::handler::{Job, ToolHandler, ToolOutcome, Tools};

/// Room for the longest pattern, with every byte escaped once.
const MAX_BODY_BYTES: usize = 1 << 20;

/// The server must have checked the request's `Host` and `Origin`. `run` has a job done on another thread.
pub async fn answer_http<F: Future<Output = ToolOutcome> + Send + 'static>(
    request: Request<Body>,
    tools: Tools,
    run: impl Fn(Job) -> F + Clone + Send + Sync + 'static,
) -> Response<Body> {
    let handler = ToolHandler { tools: Arc::new(tools), run };
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    StreamableHttpService::new(move || Ok(handler.clone()), sessions, config).handle(request).await.map(Body::new)
}
