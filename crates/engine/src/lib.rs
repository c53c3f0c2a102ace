//! Projects, updates, search, navigation and history, behind the one [`Service`](symtrail_protocol::Service) trait.
//!
//! An [`Engine`] is an index folder. [`LocalIndex`] answers from it as the commands need, checking the trees for each
//! session. [`Live`] keeps it current for a server. Both give out sessions, and front ends see nothing else.
//!
//! ```
//! use symtrail_engine::{Engine, LocalIndex};
//! use symtrail_protocol::*;
//!
//! let folder = tempfile::tempdir()?;
//! let tree = folder.path().join("kitchen");
//! std::fs::create_dir(&tree)?;
//! std::fs::write(tree.join("pot.c"), "int boil(void);\n")?;
//!
//! let connect = LocalIndex::new(Engine::new(&folder.path().join("index")), Cancel::NEVER).connector();
//! let client = Client::new(connect(SessionOptions::default()), Cancel::NEVER);
//! let sources = vec![tree.into()];
//! client.ask(UpdateIndex { sources, source_roots: vec![], options: Options::default(), config: None })?;
//! let (query, projects) = (parse_query("refs:boil")?.query, vec!["kitchen".to_owned()]);
//! let page = client.ask(Search { query, projects, page: PageRequest::default() })?;
//! assert_eq!(page.files[0].lines[0].column, 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod access;
mod analysis;
mod browse;
mod candidates;
mod compiler;
mod daemon;
mod daemon_client;
mod decode;
mod document;
mod engine;
mod error;
mod fetch;
mod file_info;
mod history;
mod indexed_file;
mod live;
mod metadata;
mod navigate;
mod notebook;
mod omissions;
mod paths;
mod pinned;
mod progress;
mod project_settings;
mod projects;
mod resolver_input;
mod search;
mod service;
mod shards;
mod source;
mod spelling;
mod status;
mod totals;
mod update;
mod validators;
mod view;

pub use compiler::{WORKER_COMMAND, run_clang_worker};
pub use daemon::Daemon;
pub use daemon_client::DaemonStatus;
pub use engine::{Engine, SlowCheck, now};
pub use error::{Error, Result};
pub use live::{Live, Report, Selection};
pub use navigate::{flow_by_steps, hierarchy_by_steps};
pub use projects::{ClusterTable, Config, Grants, ProjectGrants, Registration, Settings, Source};
pub use search::{merge_facets, merge_places, slips_between};
pub use service::LocalIndex;
pub use shards::{Allowance, Directory, Listing, Publication, Shard, ShardView, SiteRules};
