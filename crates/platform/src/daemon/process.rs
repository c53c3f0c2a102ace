//! The daemon's process.

use std::io;
use std::os::fd::RawFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{self, Signal};

use crate::Metadata;

/// Lets go of the terminal, the working folder and every inherited file but the standard three.
///
/// # Safety
///
/// The process must have no file of its own open, and no other thread.
pub unsafe fn detach() -> io::Result<()> {
    let _ = process::setsid();
    let open = std::fs::read_dir("/proc/self/fd")?.filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
    for descriptor in open.collect::<Vec<RawFd>>().into_iter().filter(|it| *it > 2) {
        // SAFETY: nothing in this process owns it. The listing's own is closed already, which does no harm.
        unsafe { libc::close(descriptor) };
    }
    std::env::set_current_dir("/")
}

/// Makes this process a background job of the thread that started it: it yields the CPU, and ends when that does.
pub fn die_with_parent() -> io::Result<()> {
    process::nice(10)?;
    Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
}

/// Waits until this process's `parent` has ended, or for `patience`, and from then on yields the CPU.
pub fn give_way_to(parent: u32, patience: Duration) -> io::Result<()> {
    let began = Instant::now();
    while std::os::unix::process::parent_id() == parent && began.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(process::nice(19).map(drop)?)
}

/// Equal for two processes that run the same program, see the same mounts and may read the same files.
pub fn identity() -> io::Result<String> {
    let program = Metadata::of(Path::new("/proc/self/exe"))?;
    let mounts = std::fs::read_link("/proc/self/ns/mnt")?;
    Ok(format!("{} {} {mounts:?} {:?} {:?}", program.size, program.modified, process::getegid(), process::getgroups()?))
}
