//! Unix signals that would otherwise end the process without a message.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_HUNG_UP: AtomicBool = AtomicBool::new(false);

/// SIGHUP, which asks a server to reload. It never comes on Windows.
#[derive(Clone, Copy)]
pub struct Hangups(());

impl Hangups {
    /// From now on the signal is only noted. This replaces any earlier handler for it.
    pub fn catch() -> Hangups {
        #[cfg(unix)]
        {
            extern "C" fn on_hangup(_: libc::c_int) {
                HAS_HUNG_UP.store(true, Relaxed);
            }
            // SAFETY: the handler has the type that `signal` asks for, and only stores to an atomic.
            unsafe { libc::signal(libc::SIGHUP, on_hangup as *const () as libc::sighandler_t) };
        }
        Hangups(())
    }

    /// Whether the signal has come since the last call.
    pub fn take(&self) -> bool {
        HAS_HUNG_UP.swap(false, Relaxed)
    }
}

/// Makes a write past `ulimit -f` an ordinary error, and a mapped file that can no longer be read a message and exit
/// status 2. Going on with made-up bytes in its place could put them into an answer, or into a new table.
#[cfg(unix)]
pub fn report_storage_faults() {
    extern "C" fn on_bus_error(_: libc::c_int) {
        const MESSAGE: &str = "symtrail: the index is damaged (a file was cut short while in use, or its disk failed); \
            run `symtrail index` to repair it\n";
        // SAFETY: both calls are allowed in a signal handler, and the text is static.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(2);
        }
    }
    // SAFETY: the handler has the type that `signal` asks for, and never returns.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::signal(libc::SIGBUS, on_bus_error as *const () as libc::sighandler_t);
    }
}

/// Does nothing, since Windows lets nobody truncate a mapped file.
#[cfg(not(unix))]
pub fn report_storage_faults() {}
