//! The socket of the one daemon for a user and a folder.
//!
//! It is in `/tmp/symtrail-UID`, which only that user may enter. In the folder itself it would keep its disk busy, and
//! trouble whatever copies the folder. `TMPDIR` and `XDG_RUNTIME_DIR` differ between a user's sessions.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};
use rustix::process::geteuid;

use crate::{Metadata, create_private_folder};

/// Far above a message about every project of a big index.
const MAX_MESSAGE_BYTES: u64 = 64 << 20;

/// Where a daemon listens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(PathBuf);

/// A daemon's socket. Dropping it removes the file.
pub struct Listener {
    pub(super) socket: UnixListener,
    address: Address,
    inode: u64,
}

/// One request and its reply, between two processes of the same user.
pub struct Connection {
    stream: UnixStream,
    /// The process at the other end.
    pub pid: u32,
}

fn sockets_folder() -> PathBuf {
    format!("/tmp/symtrail-{}", geteuid().as_raw()).into()
}

fn all_addresses() -> impl Iterator<Item = Address> {
    fs::read_dir(sockets_folder()).into_iter().flatten().flatten().map(|entry| Address(entry.path()))
}

impl Address {
    /// The same by whichever path `folder` is reached.
    pub fn of(folder: &Path) -> io::Result<Address> {
        let Metadata { device, inode, .. } = Metadata::of(folder)?;
        Ok(Address(sockets_folder().join(format!("{device:x}-{inode:x}"))))
    }

    /// Those of the user's other daemons.
    pub fn others(&self) -> Vec<Address> {
        all_addresses().filter(|other| other != self).collect()
    }

    /// `None` if no daemon runs. Each later read and write waits for at most `patience`.
    pub fn connect(&self, patience: Duration) -> io::Result<Option<Connection>> {
        let socket = net::socket_with(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
        let stream = UnixStream::from(socket);
        // This also bounds the wait for room in a stuck daemon's queue of callers.
        stream.set_write_timeout(Some(patience))?;
        match net::connect(&stream, &SocketAddrUnix::new(&self.0)?).map_err(io::Error::from) {
            Ok(()) => Connection::new(stream, patience).map(Some),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// `None` if another daemon is there already.
    pub fn listen(&self) -> io::Result<Option<Listener>> {
        let folder = sockets_folder();
        create_private_folder(&folder)?;
        let found = fs::symlink_metadata(&folder)?;
        if !found.is_dir() || found.uid() != geteuid().as_raw() || found.mode() & 0o077 != 0 {
            return Err(io::Error::other(format!("{} is not a private folder of this user", folder.display())));
        }
        let lock = File::open(&folder)?;
        lock.lock()?;
        for stale in all_addresses().filter(|it| matches!(it.connect(Duration::from_millis(1)), Ok(None))) {
            let _ = fs::remove_file(stale.0);
        }
        let socket = match UnixListener::bind(&self.0) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => return Ok(None),
            socket => socket?,
        };
        socket.set_nonblocking(true)?;
        Ok(Some(Listener { socket, address: self.clone(), inode: fs::metadata(&self.0)?.ino() }))
    }
}

impl Listener {
    /// The next caller that is waiting, if any.
    pub fn accept(&self, patience: Duration) -> Option<Connection> {
        Connection::new(self.socket.accept().ok()?.0, patience).ok()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // If something cleared the folder, the file may be a later daemon's.
        if fs::metadata(&self.address.0).is_ok_and(|it| it.ino() == self.inode) {
            let _ = fs::remove_file(&self.address.0);
        }
    }
}

impl Connection {
    fn new(stream: UnixStream, patience: Duration) -> io::Result<Connection> {
        let peer = net::sockopt::socket_peercred(&stream)?;
        if peer.uid != geteuid() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the socket is another user's"));
        }
        stream.set_read_timeout(Some(patience))?;
        stream.set_write_timeout(Some(patience))?;
        Ok(Connection { stream, pid: peer.pid.as_raw_nonzero().get() as u32 })
    }

    /// Sends this side's one message.
    pub fn send(&mut self, message: &[u8]) -> io::Result<()> {
        self.stream.write_all(message)?;
        self.stream.shutdown(Shutdown::Write)
    }

    /// Reads the other side's, to its end.
    pub fn receive(&mut self) -> io::Result<Vec<u8>> {
        let mut message = Vec::with_capacity(1 << 10);
        (&self.stream).take(MAX_MESSAGE_BYTES).read_to_end(&mut message)?;
        Ok(message)
    }
}
