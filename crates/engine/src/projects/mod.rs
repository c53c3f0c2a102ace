//! Which projects there are, and how each is read.

mod adopted;
mod checkouts;
mod closed;
mod config;
mod config_text;
mod grants;
mod register;
mod remotes;
mod revisions;
mod select;
mod settings;
mod sources;

pub use checkouts::{Checkout, Checkouts};
pub use closed::{ClosedFolder, Tracer, table_opens};
pub use config::{ClusterTable, Config};
pub use grants::{Grants, ProjectGrants};
pub use register::{Registration, Source};
pub use remotes::{DEFAULT_INTERVAL, Listing, Mirror, Remote, remove_mirror};
pub use revisions::repository_of;
pub use settings::Settings;
