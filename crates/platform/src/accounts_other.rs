//! On systems other than Linux, we cannot tell which local account made a TCP connection.

use std::io;
use std::net::SocketAddr;

use crate::Account;

/// A way to look up a socket's owner. There is none on this system.
#[derive(Clone, Copy, Debug)]
pub enum AccountLookup {}

impl AccountLookup {
    /// Always `None`.
    pub fn detect() -> Option<AccountLookup> {
        None
    }

    /// The account that holds the client's end of a connection.
    pub fn owner(&self, _client: SocketAddr, _server: SocketAddr) -> io::Result<Option<Account>> {
        match *self {}
    }

    /// Whether the account is root, or the one that this process runs as.
    pub fn is_own_or_root(&self, _account: Account) -> bool {
        match *self {}
    }
}

impl Account {
    /// Always `None`, since no connection could be matched with the account.
    pub fn named(_name: &str) -> Option<Account> {
        None
    }
}
