//! What a daemon needs of Linux: exact change events, a private socket, and a life apart from its parent.

mod changes;
mod process;
mod socket;

pub use changes::{Change, ChangeQueue, WatchId, watch_limit};
pub use process::{detach, die_with_parent, give_way_to, identity};
pub use socket::{Address, Connection, Listener};
