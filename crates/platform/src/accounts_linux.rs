//! Which local account made a TCP connection. Linux records the owner of every socket, so we look up the client's end.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::os::fd::FromRawFd;

use crate::Account;

/// The message type of a request to `sock_diag(7)`, and of its reply.
const SOCK_DIAG_BY_FAMILY: u16 = 20;

/// A way to look up a socket's owner that is known to work on this machine.
#[derive(Clone, Copy, Debug)]
pub struct AccountLookup(fn(client: SocketAddr, server: SocketAddr) -> io::Result<Option<Account>>);

impl AccountLookup {
    /// Tries each way on a connection of our own, since a sandbox may forbid either. `None` if neither works.
    pub fn detect() -> Option<AccountLookup> {
        let loopback = [SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), SocketAddr::from((Ipv6Addr::LOCALHOST, 0))];
        let listener = TcpListener::bind(&loopback[..]).ok()?;
        let stream = TcpStream::connect(listener.local_addr().ok()?).ok()?;
        let (client, server) = (stream.local_addr().ok()?, stream.peer_addr().ok()?);
        let ways = [AccountLookup(ask_kernel), AccountLookup(read_socket_tables)];
        ways.into_iter().find(|way| way.owner(client, server).is_ok_and(|owner| owner == Some(own_account())))
    }

    /// `None` if no process on this machine holds the client's end: it is on another machine, or has been closed.
    pub fn owner(&self, client: SocketAddr, server: SocketAddr) -> io::Result<Option<Account>> {
        self.0(canonical(client), canonical(server))
    }

    /// Whether the account is root, or the one that this process runs as.
    pub fn is_own_or_root(&self, account: Account) -> bool {
        account == Account(0) || account == own_account()
    }
}

impl Account {
    /// The account with this name or number.
    pub fn named(name: &str) -> Option<Account> {
        if let Ok(number) = name.parse() {
            return Some(Account(number));
        }
        let (name, mut strings) = (CString::new(name).ok()?, vec![0; 64 << 10]);
        let (mut entry, mut found) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut());
        // SAFETY: every pointer is to a live buffer of the stated size, and `found` is null or points at `entry`.
        unsafe {
            libc::getpwnam_r(name.as_ptr(), entry.as_mut_ptr(), strings.as_mut_ptr(), strings.len(), &mut found);
            found.as_ref().map(|entry| Account(entry.pw_uid))
        }
    }
}

fn own_account() -> Account {
    // SAFETY: the call takes no arguments and cannot fail.
    Account(unsafe { libc::geteuid() })
}

fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

/// A socket that its process has closed has no inode, and is reported as root's.
fn open_socket_owner(uid: u32, inode: u64) -> Option<Account> {
    (inode != 0).then_some(Account(uid))
}

/// One hash lookup in the kernel. The request is a `nlmsghdr` and an `inet_diag_req_v2`; the reply is a `nlmsghdr` and
/// an `inet_diag_msg`, or an error number.
fn ask_kernel(client: SocketAddr, server: SocketAddr) -> io::Result<Option<Account>> {
    let octets = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => [&ip.octets()[..], &[0; 12]].concat(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    };
    let family = if client.is_ipv4() { libc::AF_INET } else { libc::AF_INET6 };
    let ports = [client.port().to_be_bytes(), server.port().to_be_bytes()].concat();
    let (any_state, any_interface, no_cookie) = ([0xff; 4], [0; 4], [0xff; 8]);
    let what = [family as u8, libc::IPPROTO_TCP as u8, 0, 0];
    let body = [&what[..], &any_state, &ports, &octets(client), &octets(server), &any_interface, &no_cookie].concat();
    let (length, flags) = (16 + body.len() as u32, libc::NLM_F_REQUEST as u16);
    let request = [&length.to_ne_bytes()[..], &SOCK_DIAG_BY_FAMILY.to_ne_bytes(), &flags.to_ne_bytes(), &[0; 8], &body];

    // SAFETY: the call takes no pointers, and a descriptor that it returns is open and has no other owner.
    let mut socket = unsafe {
        match libc::socket(libc::AF_NETLINK, libc::SOCK_DGRAM | libc::SOCK_CLOEXEC, libc::NETLINK_SOCK_DIAG) {
            -1 => return Err(io::Error::last_os_error()),
            descriptor => File::from_raw_fd(descriptor),
        }
    };
    socket.write_all(&request.concat())?;
    let mut reply = [0; 1024];
    if socket.read(&mut reply)? < 20 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let number = |at: usize| u32::from_ne_bytes([reply[at], reply[at + 1], reply[at + 2], reply[at + 3]]);
    if reply[4..6] != SOCK_DIAG_BY_FAMILY.to_ne_bytes() {
        let code = (number(16) as i32).wrapping_neg();
        return if code == libc::ENOENT { Ok(None) } else { Err(io::Error::from_raw_os_error(code)) };
    }
    // With no such connection, the kernel answers with any socket that listens on the client's port.
    Ok(open_socket_owner(number(80), number(84).into()).filter(|_| reply[20..24] == ports))
}

/// Slower, since the kernel lists every socket of the machine. See `proc_net(5)`.
fn read_socket_tables(client: SocketAddr, server: SocketAddr) -> io::Result<Option<Account>> {
    let owner_in = |row: &str| {
        let [_, local, remote, _, _, _, _, uid, _, inode, ..] = row.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_ours = table_address(local)? == client && table_address(remote)? == server;
        open_socket_owner(uid.parse().ok()?, inode.parse().ok()?).filter(|_| is_ours)
    };
    // An IPv6 socket may be connected to an IPv4 address. A kernel without IPv6 has no second table.
    let in_ipv6 = || fs::read_to_string("/proc/net/tcp6").ok()?.lines().find_map(owner_in);
    Ok(fs::read_to_string("/proc/net/tcp")?.lines().find_map(owner_in).or_else(in_ipv6))
}

/// The address is in hex, as 32-bit words in the machine's byte order.
fn table_address(written: &str) -> Option<SocketAddr> {
    let (words, port) = written.split_once(':')?;
    let word = |at: usize| Some(u32::from_str_radix(words.get(at..at + 8)?, 16).ok()?.to_ne_bytes());
    let octets = (0..words.len()).step_by(8).map(word).collect::<Option<Vec<_>>>()?.concat();
    let ip = <[u8; 4]>::try_from(&octets[..]).map(IpAddr::from);
    let ip = ip.or_else(|_| <[u8; 16]>::try_from(&octets[..]).map(IpAddr::from)).ok()?;
    Some(canonical(SocketAddr::new(ip, u16::from_str_radix(port, 16).ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_knows_an_open_socket_of_any_family_and_no_other() {
        let ways = [AccountLookup::detect().unwrap(), AccountLookup(read_socket_tables)];
        let families = [("127.0.0.1", "127.0.0.1"), ("::1", "::1"), ("127.0.0.1", "::ffff:127.0.0.1")];
        for (listen, connect) in families.into_iter().chain([("::ffff:127.0.0.1", "127.0.0.1")]) {
            // A machine may have no IPv6.
            let Ok(listener) = TcpListener::bind((listen, 0)) else { continue };
            let Ok(stream) = TcpStream::connect((connect, listener.local_addr().unwrap().port())) else { continue };
            let (accepted, client) = listener.accept().unwrap();
            let server = accepted.local_addr().unwrap();
            let owners = |client, server| ways.map(|way| way.owner(client, server).unwrap());
            assert_eq!(owners(client, server), [Some(own_account()); 2], "{listen} {connect}");
            assert_eq!(owners(server, SocketAddr::new(client.ip(), 1)), [None; 2], "a listener is no connection");
            drop(stream);
            assert_eq!(owners(client, server), [None; 2], "a closed socket is not root's");
        }
    }

    #[test]
    fn an_account_is_found_by_name_or_number() {
        assert_eq!(["root", "33", "no such one"].map(Account::named), [Some(Account(0)), Some(Account(33)), None]);
    }
}
