//! Streamable HTTP, without sessions: each request stands alone, and so is answered for its own caller.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, Response};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use symtrail_engine::{Caller, Cancel, Error, Live, Result, Settings, View};

use crate::handler::{Handler, Job, Outcome};
use crate::source::{Source, not_ready};

/// Room for the longest pattern, with every byte escaped once.
const MAX_BODY_BYTES: usize = 1 << 20;

/// A server's projects, as one caller sees them.
pub struct Served {
    pub live: Arc<Live>,
    pub caller: Caller,
    /// A call may wait this long for the index, and search as long again.
    pub time_limit: Duration,
}

/// The server must have checked the request's `Host` and `Origin`. `run` has a job done on another thread.
pub async fn answer_http<F: Future<Output = Outcome> + Send + 'static>(
    request: Request<Body>,
    served: Served,
    run: impl Fn(Job) -> F + Clone + Send + Sync + 'static,
) -> Response<Body> {
    let handler = Handler { source: Arc::new(served), run };
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES)
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    StreamableHttpService::new(move || Ok(handler.clone()), sessions, config).handle(request).await.map(Body::new)
}

impl Source for Served {
    fn settings(&self) -> Result<Settings> {
        Ok(self.live.view_for(&self.caller).settings().clone())
    }

    fn view(&self, _: &Settings, projects: &[String], cancel: &Cancel) -> Result<Arc<View>> {
        let has_looked = self.live.look_at(projects, self.time_limit, cancel);
        let view = self.live.view_for(&self.caller);
        if !has_looked && self.live.is_failing() {
            let message = "The server cannot check for changes, so nothing was searched. Its log says why.";
            return Err(Error::Unavailable(message.to_owned()));
        }
        // If some projects are ready, the answer names the others as incomplete.
        if !has_looked || (!projects.is_empty() && projects.iter().all(|name| view.is_reading(name))) {
            return Err(not_ready(&self.live.progress(&view)));
        }
        Ok(view)
    }

    fn time_limit(&self) -> Duration {
        self.time_limit
    }

    fn repair(&self) {
        self.live.repair();
    }
}
