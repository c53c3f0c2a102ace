//! Which projects there are, and how each is read.

mod access_table;
mod adopted;
mod closed;
mod config;
mod config_text;
mod grants;
mod options;
mod register;
mod revisions;
mod select;
mod settings;

pub use access_table::{AccessTable, check_user_name, token_hash};
pub use closed::{ClosedFolder, Tracer, table_opens};
pub use config::Config;
pub use grants::{Grants, ProjectGrants};
pub use options::{FileRules, Options};
pub use register::{Registration, Source};
pub use revisions::repository_of;
pub use select::Location;
pub use settings::{ProjectSettings, Settings, stored_path};
