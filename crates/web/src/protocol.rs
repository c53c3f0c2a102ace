//! `/api/protocol`: the requests of `symtrail --server`, each answered for its own caller, behind the gate.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use futures_util::stream::{self, StreamExt};
use symtrail_protocol::{Answer, Caller, Envelope, Error, PROTOCOL_VERSION, Packet, Refresh, SessionOptions};
use tokio::sync::mpsc;

use crate::api::refusal;
use crate::dispatch::Route;
use crate::gate::Requester;
use crate::request::TIME_LIMIT;
use crate::site::Website;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// The default of the commands' `--timeout`.
const MAX_TIME: Duration = Duration::from_secs(120);

/// How many packets may wait for a slow client.
const PACKETS_AHEAD: usize = 64;

pub fn route() -> Route {
    post(answer).layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
}

async fn answer(
    State(site): State<Arc<Website>>,
    Extension(caller): Extension<Caller>,
    Extension(client): Extension<Requester>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let is_same_version = headers.get("symtrail-version").is_some_and(|version| version == PROTOCOL_VERSION);
    let envelope = serde_json::from_slice(&body).ok().filter(|_| is_same_version);
    let Some(Envelope { request, only_projects, checks_files, time_limit }) = envelope else {
        let message = format!("this server is symtrail {PROTOCOL_VERSION}, and takes requests only from that version");
        return refusal(StatusCode::BAD_REQUEST, &message);
    };
    let refresh = if checks_files { Refresh::Within(TIME_LIMIT) } else { Refresh::Never };
    let service = (site.connect)(SessionOptions { caller, only_projects, refresh, ..SessionOptions::default() });
    let (packets, mut received) = mpsc::channel(PACKETS_AHEAD);
    let work = async move {
        let parts = packets.clone();
        let outcome = site.gate.run(&client, move |cancel| {
            let cancel = cancel.with_time_limit(time_limit.unwrap_or(MAX_TIME).min(MAX_TIME));
            let mut send = |part| {
                parts.blocking_send(line(&Packet::Part(part))).map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            service.answer(request, &cancel, &mut send).map(without_secrets)
        });
        let outcome = outcome.await.unwrap_or_else(|failure| Err(Error::Unavailable(failure.message)));
        let _ = packets.send(line(&Packet::End(outcome))).await;
    };
    // The work is a part of the body, so that it ends when the client leaves.
    let lines = stream::poll_fn(move |context| received.poll_recv(context))
        .ready_chunks(PACKETS_AHEAD)
        .map(|lines| lines.concat());
    let body = stream::select(lines, stream::once(work).filter_map(async |()| None));
    ([(header::CONTENT_TYPE, "application/json")], Body::from_stream(body.map(Ok::<_, Infallible>))).into_response()
}

fn line(packet: &Packet) -> Vec<u8> {
    let failure = |error: serde_json::Error| {
        serde_json::to_vec(&Packet::End(Err(Error::Failed(error.to_string())))).unwrap_or_default()
    };
    let mut line = serde_json::to_vec(packet).unwrap_or_else(failure);
    line.push(b'\n');
    line
}

/// A reader whose access is limited learns no more here than on the status pages.
fn without_secrets(mut answer: Answer) -> Answer {
    if let Answer::GetStatus(report) = &mut answer
        && report.index.is_none()
    {
        report.projects.iter_mut().for_each(|status| status.withhold_server_details());
    }
    answer
}
