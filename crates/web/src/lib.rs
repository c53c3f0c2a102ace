//! The site and the HTTP API. Pages are rendered here from the protocol's plain data, and work without scripts.
//!
//! A [`Server`] binds an address and answers from the sessions of a [`Connector`]. `routes` lists every URL, `guard`
//! decides which requests are answered at all, `identity` who is asking, and `gate` when. Each handler is a plain
//! function from a `Request`, which holds only what its caller may read, to a reply.

#![warn(missing_docs)]

mod api;
mod assets;
mod caching;
mod commit_search;
mod connections;
mod diff_markup;
mod dispatch;
mod drawing;
mod failure;
mod gate;
mod guard;
mod identity;
mod markdown;
mod markup;
mod mcp;
mod monitoring;
mod opengrok;
mod pages;
mod peer;
mod protocol;
mod request;
mod request_log;
mod routes;
mod search;
mod site;
mod source_markup;

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;

use axum::Router;
use symtrail_platform::AccountLookup;
use symtrail_protocol::{AccessTable, Connector};
use tokio::sync::{Notify, watch};

use crate::guard::Guard;
use crate::identity::Identity;
use crate::request_log::RequestLog;
use crate::site::Website;

/// Where a server listens, and whom it answers.
#[derive(Clone, Debug)]
pub struct ServerOptions {
    /// `HOST:PORT`, or just a port on loopback.
    pub listen: String,
    /// The path that every URL lies under.
    pub base_path: String,
    /// With no `access`, lets in everyone, and not only the account that runs the server.
    pub is_public: bool,
    /// The `Host` names to answer to, besides those that mean loopback.
    pub hosts: Vec<String>,
    /// The origins whose pages may call the API.
    pub cors_origins: Vec<String>,
    /// How it knows its callers.
    pub access: Option<AccessTable>,
    /// Lets the owner into a server that is not shared, where the system cannot tell which account is connecting.
    pub owner_token: Option<String>,
    /// Whether each request is logged.
    pub logs_requests: bool,
}

impl ServerOptions {
    /// Whether anyone but the account that runs the server may be let in.
    pub fn is_shared(&self) -> bool {
        self.is_public || self.access.is_some()
    }

    fn check_address(&self, address: &SocketAddr) -> Result<(), String> {
        if address.ip().is_loopback() || self.is_shared() {
            return Ok(());
        }
        let cure = "give --config a file with an [access] table, or add --public if that is meant";
        Err(format!("anyone who can reach {} could read all the source; {cure}", self.listen))
    }
}

/// An address that is bound, and not yet served.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    base: String,
    rules: CheckedOptions,
    stop: Arc<Notify>,
}

/// Options that have been checked.
pub struct CheckedOptions {
    guard: Guard,
    logs_requests: bool,
}

impl CheckedOptions {
    fn new(options: &ServerOptions) -> Result<CheckedOptions, String> {
        Ok(CheckedOptions {
            guard: Guard::new(options, Identity::new(options)?)?,
            logs_requests: options.logs_requests,
        })
    }
}

/// Changes the rules of a server while it runs.
pub struct Controls {
    site: Arc<Website>,
    address: SocketAddr,
    log: Arc<RequestLog>,
    router: watch::Sender<Router>,
}

impl Controls {
    /// The address and the base path stay as they are.
    pub fn check(&self, options: &ServerOptions) -> Result<CheckedOptions, String> {
        options.check_address(&self.address)?;
        CheckedOptions::new(options)
    }

    /// Until the next [`Controls::adopt`], lets in only those whom both the options in force and `pending` let in.
    pub fn narrow(&self, in_force: &ServerOptions, pending: &ServerOptions) {
        let mut options = in_force.clone();
        options.cors_origins.retain(|origin| pending.cors_origins.iter().any(|kept| kept == origin || kept == "*"));
        let guard = Identity::new(&options).and_then(|identity| Guard::new(&options, identity.narrowed_by(pending)));
        match guard {
            Ok(guard) => self.adopt(CheckedOptions { guard, logs_requests: options.logs_requests }),
            // These options passed before, so an account that they name has been deleted. Nothing is served.
            Err(_) => drop(self.router.send_replace(Router::new())),
        }
    }

    /// Says, for the status page and the metrics, why the changed config file has not been taken up.
    pub fn set_config_problem(&self, problem: Option<String>) {
        self.site.set_config_problem(problem);
    }

    /// Puts checked options in force, from the next request on.
    pub fn adopt(&self, CheckedOptions { guard, logs_requests }: CheckedOptions) {
        let router = routes::router(self.site.clone(), guard, logs_requests.then(|| self.log.clone()));
        drop(self.router.send_replace(router));
    }
}

impl Server {
    /// The error says what is wrong with the options, in words.
    pub fn bind(options: &ServerOptions) -> Result<Server, String> {
        let base = site::base_path(&options.base_path)?;
        let rules = CheckedOptions::new(options)?;
        let listen = &options.listen;
        let written = match listen.trim_start_matches(':').parse::<u16>() {
            Ok(port) => format!("127.0.0.1:{port}"),
            Err(_) => listen.clone(),
        };
        let addresses =
            written.to_socket_addrs().map_err(|error| format!("cannot listen on {listen}: {error}; write HOST:PORT"));
        let addresses: Vec<SocketAddr> = addresses?.collect();
        addresses.iter().try_for_each(|address| options.check_address(address))?;
        let bound = TcpListener::bind(&addresses[..]).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) =
            bound.map_err(|error| format!("cannot listen on {listen}: {error}; choose another with --listen"))?;
        Ok(Server { listener, address, base, rules, stop: Arc::default() })
    }

    /// The address of the home page.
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

    /// Serves until it is stopped. `control` is called first.
    pub fn run(
        self,
        connect: Connector,
        accounts: Option<AccountLookup>,
        control: impl FnOnce(Controls),
    ) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let (router, routers) = watch::channel(Router::new());
        let site = Arc::new(Website::new(connect, self.base));
        let controls = Controls { site, address: self.address, log: Arc::new(RequestLog::start()), router };
        self.listener.set_nonblocking(true)?;
        let outcome = runtime.block_on(async {
            controls.adopt(self.rules);
            control(controls);
            connections::serve(tokio::net::TcpListener::from_std(self.listener)?, accounts, routers, self.stop).await;
            Ok(())
        });
        runtime.shutdown_background();
        outcome
    }
}
