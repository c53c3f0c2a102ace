//! What a front end may ask, and what it gets back. The site, the tools for agents and the commands know only this
//! crate.
//!
//! A front end opens a session for each caller, with [`SessionOptions`], and gets a [`Client`]. The client sends
//! [`Request`]s to a [`Service`], which the engine implements. Every request, answer and error is plain data that can
//! be serialised, so a service may as well be in another process.
//!
//! ```
//! use symtrail_protocol::{Client, PageRequest, Result, Search, SelectProjects, parse_query};
//!
//! fn count_files(client: &Client, typed: &str) -> Result<usize> {
//!     let query = parse_query(typed)?.query;
//!     let projects = client.ask(SelectProjects { names: Vec::new(), query: None })?;
//!     let page = client.ask(Search { query, projects, page: PageRequest::default() })?;
//!     Ok(page.total_files)
//! }
//! ```
//!
//! `requests` lists every request with its answer. An answer says what it lacks with [`Warning`]s. `rows` has the JSON
//! that users see, which is separate from the protocol's own encoding.

#![warn(missing_docs)]

mod access;
mod changes;
mod client;
mod commit_search;
mod document;
mod error;
pub mod figures;
mod files;
mod graphs;
mod history;
mod lines;
mod location;
mod navigation;
mod options;
mod progress;
mod rank;
mod requests;
mod rows;
mod search;
mod service;
mod shards;
mod status;
mod suggest;
mod target;
mod typed_query;
mod warning;
mod wire;

pub use access::*;
pub use changes::*;
pub use client::*;
pub use commit_search::*;
pub use document::*;
pub use error::*;
pub use files::*;
pub use graphs::*;
pub use history::*;
pub use lines::*;
pub use location::*;
pub use navigation::*;
pub use options::*;
pub use progress::*;
pub use rank::*;
pub use requests::*;
pub use rows::*;
pub use search::*;
pub use service::*;
pub use shards::*;
pub use status::*;
pub use suggest::*;
pub use symtrail_cancel::{Cancel, Canceller};
pub use symtrail_lang::{
    EmptyReason, FlowEdge, Kind, Language, Precision, Role, TestLine, Token, TokenKind, is_test, name_parts,
    scope_separator,
};
pub use symtrail_platform::{os_bytes, path_from_bytes};
pub use symtrail_query::{
    Case, Field, FileTrait, ParsedQuery, Pattern, PatternOptions, Place, Query, QueryError, TextField, TextTerm, Value,
    composed, parse as parse_query,
};
pub use target::*;
pub use typed_query::*;
pub use warning::*;
pub use wire::{Envelope, PROTOCOL_PATH, PROTOCOL_VERSION, Packet};
