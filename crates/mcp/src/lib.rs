//! Tools for coding agents, over the Model Context Protocol.
//!
//! [`serve_stdio`] and [`answer_http`] are two transports for the same [`Tools`]. Each call opens a session and goes to
//! one of the `tools`, which finds its projects and paths through a `CallScope` and writes rows to a `Page`. The page
//! decides which of them fit, and makes the cursor for the rest.

#![warn(missing_docs)]

mod handler;
mod http;
mod page;
mod scope;
mod stdio;
mod tools;

pub use handler::{Job, Tools};
pub use http::answer_http;
pub use stdio::serve_stdio;
