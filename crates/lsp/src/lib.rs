//! A language server on standard input and output. It navigates, and changes and checks nothing.
//!
//! `transport` frames messages, and `server` takes them in order: it keeps the `buffers`, and starts a thread for each
//! request. A request gets a `session` with the buffers as they were when it came, and `navigate`, `symbols` or
//! `hierarchy` answers it. `workspace` adds the editor's folders to the index, and reports the progress of a build.

#![warn(missing_docs)]

mod buffers;
mod hierarchy;
mod navigate;
mod server;
mod session;
mod symbols;
mod text;
mod transport;
mod workspace;

pub use server::serve_stdio;
