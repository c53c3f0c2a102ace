//! Which requests are answered, and the headers that keep a browser from misusing the replies.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use crate::identity::{Identity, identify};
use crate::{ServerOptions, api};

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub struct Guard {
    hosts: Vec<String>,
    answers_to_addresses: bool,
    origins: Option<AllowOrigin>,
    /// The same, to compare with. It may be `*`.
    listed_origins: Vec<String>,
    identity: Arc<Identity>,
}

impl Guard {
    pub fn new(options: &ServerOptions, identity: Identity) -> Result<Guard, String> {
        let hosts = options.hosts.iter().map(|host| {
            host_name(host).ok_or_else(|| format!("`{host}` is not a host name, such as code.example.com"))
        });
        let mut hosts = hosts.collect::<Result<Vec<_>, _>>()?;
        hosts.extend(host_name(&options.listen));
        let origins = match &options.cors_origins[..] {
            [] => None,
            [any] if any == "*" => Some(AllowOrigin::any()),
            origins => {
                Some(AllowOrigin::list(origins.iter().map(|written| origin(written)).collect::<Result<Vec<_>, _>>()?))
            }
        };
        let listed_origins =
            options.cors_origins.iter().map(|it| it.trim_end_matches('/').to_ascii_lowercase()).collect();
        let identity = Arc::new(identity);
        Ok(Guard { hosts, answers_to_addresses: options.is_shared(), origins, listed_origins, identity })
    }

    pub fn protect(mut self, for_callers: Router, for_anyone: Router) -> Router {
        let router = for_anyone.merge(for_callers.layer(from_fn_with_state(self.identity.clone(), identify)));
        // A browser asks for leave without its credentials, so this comes before they are looked at.
        let cors =
            CorsLayer::new().allow_methods([Method::GET, Method::POST]).allow_headers(AllowHeaders::mirror_request());
        let router = match self.origins.take() {
            Some(origins) => router.layer(cors.allow_origin(origins)),
            None => router,
        };
        router.layer(from_fn_with_state(Arc::new(self), check))
    }

    /// A web page can point a name of its own at this address and then read the replies, so names must be known.
    fn answers_to(&self, host: &str) -> bool {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|address| self.answers_to_addresses || address.to_canonical().is_loopback())
            || host == "localhost"
            || host.ends_with(".localhost")
            || self.hosts.iter().any(|known| known == host)
    }

    /// A page elsewhere can post without reading the reply, and MCP demands that this be refused.
    fn is_foreign_post(&self, request: &Request) -> bool {
        let written = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(origin) = written(header::ORIGIN).filter(|_| request.method() == Method::POST) else { return false };
        origin.split_once("://").map(|(_, authority)| authority) != written(header::HOST)
            && !self.listed_origins.iter().any(|listed| listed == "*" || listed == origin)
    }
}

async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host_name(host.to_str().ok()?));
    let refusal = |message: &str| api::refusal(StatusCode::FORBIDDEN, message);
    let mut response = if !host.is_some_and(|host| guard.answers_to(&host)) {
        refusal("this server does not answer to that host name; its owner can allow it with --host")
    } else if guard.is_foreign_post(&request) {
        refusal("this server takes no posts from that origin; its owner can list it in cors_origins")
    } else {
        next.run(request).await
    };
    let headers = response.headers_mut();
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

fn host_name(authority: &str) -> Option<String> {
    Some(authority.parse::<Authority>().ok()?.host().trim_end_matches('.').to_ascii_lowercase())
}

fn origin(written: &str) -> Result<HeaderValue, String> {
    let origin = written.trim_end_matches('/').to_ascii_lowercase();
    let is_origin = origin.parse::<Uri>().is_ok_and(|uri| uri.scheme().is_some() && uri.path() == "/");
    HeaderValue::from_str(&origin)
        .ok()
        .filter(|_| is_origin)
        .ok_or_else(|| format!("`{written}` is not an origin, such as https://example.com"))
}
