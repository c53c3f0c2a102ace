//! Other systems cannot promise that every earlier change has been reported, so they have no daemon. No [`Address`]
//! can be made, and nothing else here is reached. `daemon/` describes each item.

#![allow(missing_docs, clippy::missing_safety_doc)]

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use crate::Folder;

#[derive(Clone, Debug)]
pub enum Address {}
pub enum Listener {}
pub enum ChangeQueue {}

pub struct Connection {
    pub pid: u32,
    address: Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WatchId(());

pub enum Change {
    In(WatchId),
    Ended(WatchId),
    Unknown,
}

fn unsupported<T>() -> io::Result<T> {
    Err(io::Error::new(ErrorKind::Unsupported, "the daemon runs only on Linux"))
}

pub unsafe fn detach() -> io::Result<()> {
    unsupported()
}

pub fn die_with_parent() -> io::Result<()> {
    unsupported()
}

pub fn give_way_to(_parent: u32, _patience: Duration) -> io::Result<()> {
    unsupported()
}

pub fn identity() -> io::Result<String> {
    unsupported()
}

pub fn watch_limit() -> usize {
    0
}

impl Address {
    pub fn of(_folder: &Path) -> io::Result<Address> {
        unsupported()
    }

    pub fn others(&self) -> Vec<Address> {
        match *self {}
    }

    pub fn connect(&self, _patience: Duration) -> io::Result<Option<Connection>> {
        match *self {}
    }

    pub fn listen(&self) -> io::Result<Option<Listener>> {
        match *self {}
    }
}

impl Listener {
    pub fn accept(&self, _patience: Duration) -> Option<Connection> {
        match *self {}
    }
}

impl Connection {
    pub fn send(&mut self, _message: &[u8]) -> io::Result<()> {
        match self.address {}
    }

    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        match self.address {}
    }
}

impl ChangeQueue {
    pub fn new() -> io::Result<ChangeQueue> {
        unsupported()
    }

    pub fn watch(&self, _folder: &Folder) -> io::Result<WatchId> {
        match *self {}
    }

    pub fn covers(_folder: &Folder) -> bool {
        false
    }

    pub fn unwatch(&self, _watch: WatchId) {}

    pub fn drain(&self, _report: impl FnMut(Change)) {}

    pub fn wait(&self, _listener: &Listener, _patience: Duration) {}
}
