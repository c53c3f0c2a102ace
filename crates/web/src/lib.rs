//! The site and the HTTP API. Pages are rendered here from the engine's plain data, and work without scripts.
//!
//! A [`Server`] binds an address and serves the views of a [`Live`] engine. `routes` lists every URL, `guard`
//! decides which requests are answered at all, and each handler is a plain function from a `Request` to a reply.

mod api;
mod assets;
mod diff_markup;
mod failure;
mod guard;
mod markup;
mod opengrok;
mod pages;
mod request;
mod routes;
mod search;
mod site;
mod source_markup;

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use symtrail_engine::Live;
use tokio::sync::Notify;

use crate::site::Site;

/// How long requests under way may take to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(2);

/// How many requests are worked on at once. The others wait their turn.
const MAX_WORKERS: usize = 64;

#[derive(Clone, Debug)]
pub struct ServerOptions {
    /// `HOST:PORT`, or just a port on loopback.
    pub listen: String,
    pub base_path: String,
    /// Allows an address that other machines can reach.
    pub is_public: bool,
    /// The `Host` names to answer to, besides those that mean loopback.
    pub hosts: Vec<String>,
    pub cors_origins: Vec<String>,
}

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    base: String,
    guard: guard::Guard,
    stop: Arc<Notify>,
}

impl Server {
    /// The error says what is wrong with the options, in words.
    pub fn bind(options: &ServerOptions) -> Result<Server, String> {
        let base = site::base_path(&options.base_path)?;
        let guard = guard::Guard::new(options)?;
        let listen = &options.listen;
        let written = match listen.trim_start_matches(':').parse::<u16>() {
            Ok(port) => format!("127.0.0.1:{port}"),
            Err(_) => listen.clone(),
        };
        let addresses =
            written.to_socket_addrs().map_err(|error| format!("cannot listen on {listen}: {error}; write HOST:PORT"));
        let addresses: Vec<SocketAddr> = addresses?.collect();
        if !options.is_public && !addresses.iter().all(|address| address.ip().is_loopback()) {
            return Err(format!(
                "anyone who can reach {listen} could read all the source; add --public if that is meant"
            ));
        }
        let bound = TcpListener::bind(&addresses[..]).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) =
            bound.map_err(|error| format!("cannot listen on {listen}: {error}; choose another with --listen"))?;
        Ok(Server { listener, address, base, guard, stop: Arc::default() })
    }

    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                [127, 0, 0, 1].into()
            } else {
                std::net::Ipv6Addr::LOCALHOST.into()
            });
        }
        format!("http://{address}{}/", self.base)
    }

    /// A function that makes [`Server::run`] return.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let stop = self.stop.clone();
        move || stop.notify_one()
    }

    pub fn run(self, live: Live) -> io::Result<()> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().max_blocking_threads(MAX_WORKERS).enable_all().build()?;
        let router = routes::router(Arc::new(Site { live, base: self.base }), self.guard);
        self.listener.set_nonblocking(true)?;
        let outcome = runtime.block_on(async {
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            let (draining, drain) = tokio::sync::oneshot::channel::<()>();
            let serving = tokio::spawn(
                axum::serve(listener, router).with_graceful_shutdown(async { drop(drain.await) }).into_future(),
            );
            self.stop.notified().await;
            drop(draining);
            drop(tokio::time::timeout(GRACE, serving).await);
            Ok(())
        });
        runtime.shutdown_background();
        outcome
    }
}
