//! Accepts connections and speaks HTTP on them.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use symtrail_platform::AccountLookup;
use tokio::net::TcpListener;
use tokio::sync::{Notify, watch};
use tokio_io_timeout::TimeoutWriter;
use tower::ServiceExt;

use crate::peer::Peer;

/// A connection that sends no whole request head for this long is closed, so that idle ones cannot pile up.
const HEAD_TIME: Duration = Duration::from_secs(75);

/// One that takes no byte of a reply for this long is closed too, since the reply waits in memory.
const STALL_TIME: Duration = Duration::from_secs(75);

/// Longer than a search may take, so that a stop loses no answer.
const GRACE: Duration = Duration::from_secs(15);

/// The wait before accepting again, when the process has run out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// Each request goes to the router that is current then. The first `stop` lets requests finish, and a second does not.
pub async fn serve(
    listener: TcpListener,
    accounts: Option<AccountLookup>,
    router: watch::Receiver<Router>,
    stop: Arc<Notify>,
) {
    let open = GracefulShutdown::new();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = stop.notified() => break,
        };
        let Ok((server, (stream, client))) = accepted.and_then(|accepted| Ok((accepted.0.local_addr()?, accepted)))
        else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        drop(stream.set_nodelay(true));
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(STALL_TIME));
        let (router, peer) = (router.clone(), Arc::new(Peer::new(client, server, accounts)));
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(peer.clone());
            router.borrow().clone().oneshot(request)
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME);
        tokio::spawn(open.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service)));
    }
    drop(listener);
    tokio::select! {
        () = open.shutdown() => {}
        () = tokio::time::sleep(GRACE) => {}
        () = stop.notified() => {}
    }
}
