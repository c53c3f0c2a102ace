//! All shards as one `Service`.
//!
//! `watch` learns the shards from the store. A `session` sends requests to them, `routing` says where each request goes,
//! and the other modules merge the answers for their subject.

mod commits;
mod lookups;
mod navigation;
mod routing;
mod search;
mod session;
mod status;
mod suggestions;
mod warnings;
mod watch;

use std::sync::Arc;

use anyhow::Result;
use symtrail_engine::SiteRules;
use symtrail_protocol::{Answer, Cancel, Connector, Error, Part, Request, Service, Sink};

use self::lookups::Lookups;
use self::session::Session;
use self::watch::Watch;
use crate::Cluster;

/// Answers for every shard that the store has. It holds no index.
#[derive(Clone)]
pub struct Front {
    cluster: Cluster,
    watch: Arc<Watch>,
    lookups: Arc<Lookups>,
}

impl Front {
    /// Looks at the store once before it returns. Until it has found a shard there, every request fails with the cause.
    pub fn start(cluster: Cluster, rules: SiteRules) -> Result<Front> {
        Ok(Front { watch: Watch::start(&cluster, rules)?, lookups: Lookups::start(&cluster.bus)?.into(), cluster })
    }

    /// Sessions that are opened from now on follow the changed rules.
    pub fn change_rules(&self, change: impl FnOnce(&mut SiteRules)) {
        self.watch.change_rules(change);
    }

    /// Opens sessions. They change nothing, and their answers are as current as the shards' commits.
    pub fn connector(&self) -> Connector {
        let front = self.clone();
        Arc::new(move |options| match Session::open(&front, options) {
            Ok(session) => Arc::new(session),
            Err(error) => Arc::new(Refusal(error)),
        })
    }
}

struct Refusal(Error);

impl Service for Refusal {
    fn answer(&self, _: Request, _: &Cancel, _: &mut Sink<Part>) -> symtrail_protocol::Result<Answer> {
        Err(self.0.clone())
    }
}
