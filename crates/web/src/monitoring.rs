//! What the people who run a server watch: its health, its metrics and its requests.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::{MatchedPath, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::{EncodeLabelSet, text::encode};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use symtrail_protocol::{ClusterStatus, GetClusterStatus, GetFreshness, GetIndexStatus, LastFetch, ShardStatus};

use crate::failure::{Failure, Reply};
use crate::gate::Requester;
use crate::peer::Peer;
use crate::request::Request;
use crate::request_log::{LogLine, RequestLog};
use crate::site::Website;

/// Labels hold a route's pattern and never a path, so that they name no project and stay few.
pub struct Metrics {
    requests: Family<Outcome, Counter>,
    seconds: Family<Route, Histogram>,
    unlogged: Counter,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Outcome {
    route: String,
    status: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Route {
    route: String,
}

impl Metrics {
    pub fn new() -> Metrics {
        let seconds =
            Family::<Route, Histogram>::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 8)));
        Metrics { requests: Family::default(), seconds, unlogged: Counter::default() }
    }
}

pub async fn observe(
    State((site, log)): State<(Arc<Website>, Option<Arc<RequestLog>>)>,
    Extension(peer): Extension<Arc<Peer>>,
    request: axum::extract::Request,
    next: Next,
) -> Response {
    let (began, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let route = request.extensions().get::<MatchedPath>().and_then(|path| path.as_str().strip_prefix(&site.base));
    let route = route.unwrap_or("other").to_owned();
    let reply = next.run(request).await;
    let (metrics, status, took) = (&site.metrics, reply.status(), began.elapsed());
    metrics.requests.get_or_create(&Outcome { route: route.clone(), status: status.as_u16() }).inc();
    metrics.seconds.get_or_create(&Route { route }).observe(took.as_secs_f64());
    if let Some(log) = log {
        let client = reply.extensions().get().map_or_else(|| peer.ip().to_string(), |Requester(name)| name.clone());
        metrics.unlogged.inc_by((!log.write(LogLine::new(client, &method, &uri, status, took))).into());
    }
    reply
}

pub fn metrics(request: &Request) -> Reply {
    let (Website { metrics, gate, .. }, index) = (request.site, &request.index);
    let mut registry = Registry::with_prefix("symtrail");
    registry.register("requests", "Requests answered", metrics.requests.clone());
    registry.register("request_seconds", "The time until a reply starts", metrics.seconds.clone());
    registry.register("unlogged_requests", "Log lines dropped because nothing read them", metrics.unlogged.clone());
    let (under_way, slow) = gate.load();
    let mut gauge = |name, help, value: usize| registry.register(name, help, ConstGauge::new(value as i64));
    gauge("requests_under_way", "Requests that are waiting or at work", under_way);
    gauge("slow_requests_under_way", "Those that hold a slow place", slow);
    gauge("projects", "Projects that the caller may read", index.projects.len());
    gauge("projects_updating", "Those that are being read", index.updating);
    gauge("projects_in_trouble", "Those that cannot be brought up to date", index.in_trouble);
    let has_config_problem = request.site.config_problem().is_some();
    gauge("config_not_applied", "1 while a changed config file has not been taken up", has_config_problem.into());
    if let Some(status) = request.ask(GetIndexStatus {})? {
        gauge("index_bytes", "The size of the index", status.bytes as usize);
        register_fetches(&mut registry, "listing", "remote", status.remotes);
    }
    let freshness = request.ask(GetFreshness { projects: index.projects.clone() })?;
    register_fetches(
        &mut registry,
        "fetch",
        "project",
        freshness.into_iter().filter_map(|(name, it)| Some((name, it.fetch?))),
    );
    register_cluster(&mut registry, request.ask(GetClusterStatus {})?);
    let mut text = String::new();
    encode(&mut text, &registry).map_err(|error| Failure::internal(error.to_string()))?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text).into_response())
}

fn register_cluster(registry: &mut Registry, ClusterStatus { shards, store_problem }: ClusterStatus) {
    if shards.is_empty() {
        return;
    }
    let mut gauge = |name: &str, help: &str, figure: fn(&ShardStatus) -> u64| {
        let family = Family::<[(&str, String); 1], Gauge>::default();
        shards.iter().for_each(|it| _ = family.get_or_create(&[("shard", it.name.clone())]).set(figure(it) as i64));
        registry.register(format!("shard_{name}"), help, family);
    };
    gauge("replicas", "The nodes that answer for it", |it| it.replicas as u64);
    gauge("lag_seconds", "For how long the last of them has lacked some commit", |it| it.lag_seconds);
    gauge("publishers", "1 if a publisher answers for its history", |it| it.has_publisher.into());
    gauge("unpublished", "1 while changes to its projects are not being published", |it| it.problem.is_some().into());
    gauge("last_commit_timestamp_seconds", "When its newest commit was made", |it| it.published);
    registry.register(
        "store_failing",
        "1 if the store could not be read at the last try",
        ConstGauge::new(i64::from(store_problem.is_some())),
    );
}

fn register_fetches(
    registry: &mut Registry,
    what: &str,
    label: &'static str,
    all: impl IntoIterator<Item = (String, LastFetch)>,
) {
    let [times, failures] = [(); 2].map(|()| Family::<[(&str, String); 1], Gauge>::default());
    for (name, fetch) in all {
        // The encoder leaves a label's value as it is.
        let labels = [(label, name.replace('\\', "\\\\").replace('"', "\\\""))];
        times.get_or_create(&labels).set(fetch.time.unwrap_or(0) as i64);
        failures.get_or_create(&labels).set(fetch.error.is_some().into());
    }
    registry.register(format!("last_{what}_timestamp_seconds"), "When it last succeeded, or 0", times);
    registry.register(format!("{what}_failing"), "1 if its last try failed", failures);
}

/// A server is healthy while it can read its index, even if a source folder is missing or still being read. A
/// front is healthy while it knows the shards and can reach NATS.
pub fn health(request: &Request) -> Reply {
    match request.index.is_failing {
        true => Err(Failure::unavailable("the index cannot be read or kept current; the server's log says why")),
        false => Ok("ok\n".into_response()),
    }
}

/// Every name on every page is a link that takes work to follow.
pub fn robots(_: &Request) -> Reply {
    Ok("User-agent: *\nDisallow: /\n".into_response())
}
