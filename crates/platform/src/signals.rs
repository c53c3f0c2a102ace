//! Unix tells of two faults of storage by a signal that ends the process without a word.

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

/// Windows lets nobody cut a mapped file.
#[cfg(not(unix))]
pub fn report_storage_faults() {}
