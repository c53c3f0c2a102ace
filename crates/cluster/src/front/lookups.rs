//! Lets a shard that is answering a request look into the others, as far as the request's caller may.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use symtrail_protocol::{Cancel, Error, Found, LookUp, Lookup, OtherShards, Result};

use super::session::{Asking, Session, Share};
use crate::bus::{Bus, Listening, Responder};
use crate::messages::{LOOKUPS_SUBJECT, LookupCall, LookupScope};

const TIME_LIMIT: Duration = Duration::from_secs(10);

type Scopes = Arc<Mutex<HashMap<LookupScope, OtherShards>>>;

/// Takes the lookups for all of one front's requests.
pub struct Lookups {
    scopes: Scopes,
    scopes_opened: AtomicU64,
    listening: Listening,
}

impl Lookups {
    pub fn start(bus: &Arc<Bus>) -> anyhow::Result<Lookups> {
        let scopes = Scopes::default();
        let open = scopes.clone();
        let listening = bus.serve(LOOKUPS_SUBJECT, move |(scope, lookup): LookupCall, responder: Responder| {
            let look_up = open.lock().get(&scope).cloned();
            let ended = || Error::Failed("the request has ended".to_owned());
            let _ =
                responder.greet(0) && responder.send(&look_up.ok_or_else(ended).and_then(|look_up| look_up(lookup)));
        })?;
        Ok(Lookups { scopes, scopes_opened: 0.into(), listening })
    }
}

/// The lookups of one request are answered until this is dropped.
pub struct Scope {
    lookups: Arc<Lookups>,
    number: LookupScope,
}

impl Scope {
    pub fn address(&self) -> (String, LookupScope) {
        (self.lookups.listening.address.clone(), self.number)
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        let _closed = self.lookups.scopes.lock().remove(&self.number);
    }
}

impl Session {
    /// For a request that may lead into `shares`. If just one shard gets it, that is the `origin`. `None` if no other shard
    /// is involved.
    pub fn open_scope(&self, shares: Vec<Share>, origin: Option<usize>) -> Option<Scope> {
        if shares.len() < 2 {
            return None;
        }
        let session = self.clone();
        // Each shard that has the request makes much the same lookups.
        let known = Mutex::new(HashMap::<Lookup, Arc<OnceLock<Result<Found>>>>::new());
        let look_up = move |lookup: Lookup| {
            let is_for_others = matches!(lookup, Lookup::Projects | Lookup::Files(_));
            let asked = shares.iter().filter(|share| !is_for_others || Some(share.shard) != origin).cloned();
            let is_bulky = matches!(lookup, Lookup::Contents { .. });
            let cell = if is_bulky { Arc::default() } else { known.lock().entry(lookup.clone()).or_default().clone() };
            cell.get_or_init(|| session.look_up(&lookup, asked.collect())).clone()
        };
        let lookups = self.front.lookups.clone();
        let number = lookups.scopes_opened.fetch_add(1, Relaxed);
        lookups.scopes.lock().insert(number, Arc::new(look_up));
        Some(Scope { lookups, number })
    }

    /// A lookup that names places goes to their shards, and any other to `shares`.
    pub fn look_up(&self, lookup: &Lookup, shares: Vec<Share>) -> Result<Found> {
        let shares = match lookup {
            Lookup::Contents { files, .. } => self.shares(files.first().map(|file| &file.location.project))?,
            Lookup::Places(places) => self.shares(places.iter().map(|place| &place.project))?,
            _ => shares,
        };
        let request = |Share { shard, projects }: &Share| {
            let mut lookup = lookup.clone();
            if let Lookup::Places(places) = &mut lookup {
                places.retain(|place| self.listing.shard_of(&place.project).is_ok_and(|own| own == *shard));
            }
            Ok(LookUp { lookup, projects: projects.clone() })
        };
        let mut gathered = self.gather(shares, Asking::nodes(&Cancel::NEVER.with_time_limit(TIME_LIMIT)), request)?;
        gathered.remarks.clear();
        let mut found = Found { incomplete: gathered.gaps(), ..Found::default() };
        gathered.into_answers().for_each(|answer| found.add(answer));
        Ok(found)
    }
}
