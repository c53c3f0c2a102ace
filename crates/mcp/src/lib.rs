//! The engine as tools for coding agents, over the Model Context Protocol.
//!
//! [`serve_stdio`] answers from an index as the command line does, and [`answer_http`] from a server's views. Each is a
//! `Source` behind one `Handler`. A call goes to one of the `tools`, which finds its projects and paths through a
//! `Scope` and writes rows to a `Page`. The page decides which of them fit, and makes the cursor for the rest.

mod handler;
mod http;
mod page;
mod scope;
mod source;
mod stdio;
mod tools;

pub use handler::Job;
pub use http::{Served, answer_http};
pub use stdio::{StdioOptions, serve_stdio};
