//! inotify, read on the caller's own thread.
//!
//! The kernel queues an event before the call that caused it returns. So once the queue has been read to its end, every
//! earlier change is known. A library that reads on a thread of its own cannot promise that.

use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::Listener;
use crate::Folder;

/// The file systems that change only through this kernel: ext2 to ext4, XFS, Btrfs, F2FS, ZFS, bcachefs, tmpfs and
/// overlayfs, by their `statfs` numbers.
const LOCAL_FILE_SYSTEMS: [u32; 8] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0xf2f5_2010, 0x2fc1_2fc1, 0xca45_1a4e, 0x0102_1994, 0x794c_7630];

/// A write through a mapping is reported only when the file is closed.
const EVENTS: WatchFlags = WatchFlags::MODIFY
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF);

/// Stands for one watched folder, wherever that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WatchId(i32);

/// One event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The folder itself, or an entry of it, changed.
    In(WatchId),
    /// The folder is gone, and so is its watch.
    Ended(WatchId),
    /// Anything may have changed: events were lost, or something was mounted or unmounted.
    Unknown,
}

/// The changes in some folders.
pub struct ChangeQueue {
    inotify: OwnedFd,
    mounts: File,
}

impl ChangeQueue {
    /// A queue with no folders.
    pub fn new() -> io::Result<ChangeQueue> {
        let inotify = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        Ok(ChangeQueue { inotify, mounts: File::open("/proc/self/mountinfo")? })
    }

    /// Watches the very folder that is open, whatever its path leads to by now.
    pub fn watch(&self, folder: &Folder) -> io::Result<WatchId> {
        let path = format!("/proc/self/fd/{}", folder.0.as_raw_fd());
        Ok(WatchId(inotify::add_watch(&self.inotify, path, EVENTS)?))
    }

    /// Whether a watch would report every change in the folder. On a network or FUSE file system it would not.
    pub fn covers(folder: &Folder) -> bool {
        rustix::fs::fstatfs(&folder.0).is_ok_and(|it| LOCAL_FILE_SYSTEMS.contains(&(it.f_type as u32)))
    }

    /// Gives a watch back.
    pub fn unwatch(&self, watch: WatchId) {
        let _ = inotify::remove_watch(&self.inotify, watch.0);
    }

    /// Reports every change that was made before the call.
    pub fn drain(&self, mut report: impl FnMut(Change)) {
        if poll(&mut [PollFd::new(&self.mounts, PollFlags::PRI)], Some(&Timespec::default())) != Ok(0) {
            report(Change::Unknown);
        }
        // Reading only what is queued now keeps a flood of later events from holding the caller.
        let Ok(mut queued) = rustix::io::ioctl_fionread(&self.inotify) else { return report(Change::Unknown) };
        let mut buffer = [MaybeUninit::uninit(); 1 << 14];
        let mut reader = inotify::Reader::new(&self.inotify, &mut buffer);
        while queued > 0 || !reader.is_buffer_empty() {
            // No event is smaller than its header.
            queued = queued.saturating_sub(size_of::<libc::inotify_event>() as u64);
            report(match reader.next() {
                Ok(event) if event.events().contains(ReadFlags::QUEUE_OVERFLOW) => Change::Unknown,
                Ok(event) if event.events().contains(ReadFlags::IGNORED) => Change::Ended(WatchId(event.wd())),
                Ok(event) => Change::In(WatchId(event.wd())),
                Err(Errno::AGAIN) => return,
                Err(_) => return report(Change::Unknown),
            });
        }
    }

    /// Sleeps until there is an event or a caller, for at most `patience`.
    pub fn wait(&self, listener: &Listener, patience: Duration) {
        let mut sources = [PollFd::new(&self.inotify, PollFlags::IN), PollFd::new(&listener.socket, PollFlags::IN)];
        let _ = poll(&mut sources, Timespec::try_from(patience).ok().as_ref());
    }
}

/// How many watches all of this user's programs may have together.
pub fn watch_limit() -> usize {
    let read = |path| std::fs::read_to_string(path).ok()?.trim().parse().ok();
    // The second is the limit of a container's own user namespace.
    ["/proc/sys/fs/inotify/max_user_watches", "/proc/sys/user/max_inotify_watches"]
        .into_iter()
        .filter_map(read)
        .min()
        .unwrap_or(0)
}
