//! The other end of a connection.

use std::net::{IpAddr, SocketAddr};
use std::sync::OnceLock;

use symtrail_platform::{Account, AccountLookup};

/// All requests on one connection share this.
pub struct Peer {
    client: SocketAddr,
    server: SocketAddr,
    lookup: Option<AccountLookup>,
    origin: OnceLock<PeerOrigin>,
}

/// Who made a connection, as far as the operating system tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PeerOrigin {
    /// The account that runs the server, or root.
    Owner,
    OtherAccount(Account),
    OtherMachine,
    /// This system never tells.
    Untold,
    /// This system usually tells, and could not for this connection.
    Unknown,
}

impl Peer {
    pub fn new(client: SocketAddr, server: SocketAddr, lookup: Option<AccountLookup>) -> Peer {
        Peer { client, server, lookup, origin: OnceLock::new() }
    }

    /// An IPv4 address is given as one even if it reached an IPv6 socket.
    pub fn ip(&self) -> IpAddr {
        self.client.ip().to_canonical()
    }

    /// Looked up on first need, and only once.
    pub fn origin(&self) -> PeerOrigin {
        *self.origin.get_or_init(|| {
            let Some(lookup) = self.lookup else { return PeerOrigin::Untold };
            let is_local = self.ip().is_loopback() || self.ip() == self.server.ip().to_canonical();
            match lookup.owner(self.client, self.server) {
                Ok(Some(account)) if lookup.is_own_or_root(account) => PeerOrigin::Owner,
                Ok(Some(account)) => PeerOrigin::OtherAccount(account),
                Ok(None) if !is_local => PeerOrigin::OtherMachine,
                Ok(None) | Err(_) => PeerOrigin::Unknown,
            }
        })
    }
}
