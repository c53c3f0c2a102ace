//! Answers the front's calls for one shard, on a node or in a publisher.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;
use symtrail_engine::ShardView;
use symtrail_protocol::{Cancel, Error, Found, OtherShards, Packet, Service};

use crate::bus::{Bus, Listening, Responder, Route};
use crate::messages::{Call, LookupCall, LookupScope, Presence, Role, group_subject, roll_call_subject};

/// A session keeps its view for this long after its last call.
const SESSION_IDLE: Duration = Duration::from_secs(30);

/// The start that a replica which is behind gives to the others.
const HANDICAP: Duration = Duration::from_millis(100);

pub trait Answerer: Send + Sync + 'static {
    /// The view for a new session.
    fn open(&self, call: &Call) -> Opened;

    fn presence(&self) -> Presence;

    /// A request has met damage.
    fn repair(&self);
}

pub struct Opened {
    pub view: ShardView,
    pub commit: u64,
    /// Whether another replica should answer, if there is one.
    pub is_behind: bool,
}

struct Session {
    opened: Opened,
    /// It remembers what later calls go on from, such as a file that is read in parts.
    service: Arc<dyn Service>,
}

struct Sessions {
    by_id: HashMap<String, (Arc<Session>, Instant)>,
    swept: Instant,
}

impl Sessions {
    fn close_idle(&mut self) {
        self.by_id.retain(|_, (_, used)| used.elapsed() < SESSION_IDLE);
        self.swept = Instant::now();
    }

    fn get(&mut self, id: &str) -> Option<Arc<Session>> {
        if self.swept.elapsed() >= SESSION_IDLE {
            self.close_idle();
        }
        let (session, used) = self.by_id.get_mut(id)?;
        *used = Instant::now();
        Some(session.clone())
    }
}

/// It answers until it is dropped.
pub struct Answering {
    sessions: Arc<Mutex<Sessions>>,
    _listening: [Listening; 2],
}

impl Answering {
    pub fn start(
        bus: &Arc<Bus>,
        cluster: &str,
        shard: &str,
        role: Role,
        answerer: Arc<dyn Answerer>,
    ) -> Result<Answering> {
        let sessions = Arc::new(Mutex::new(Sessions { by_id: HashMap::new(), swept: Instant::now() }));
        let (own_bus, own_sessions, own_answerer) = (bus.clone(), sessions.clone(), answerer.clone());
        let calls = bus.serve(&group_subject(cluster, shard, role), move |call, responder| {
            answer(call, responder, &own_bus, &own_sessions, &*own_answerer)
        })?;
        let shard = shard.to_owned();
        let roll = bus.answer_roll_calls(roll_call_subject(cluster), move || (shard.clone(), answerer.presence()))?;
        Ok(Answering { sessions, _listening: [calls, roll] })
    }

    /// An idle session would keep the files of an old commit on the disk.
    pub fn close_idle_sessions(&self) {
        self.sessions.lock().close_idle();
    }
}

fn answer(call: Call, responder: Responder, bus: &Arc<Bus>, sessions: &Mutex<Sessions>, answerer: &dyn Answerer) {
    let known = sessions.lock().get(&call.session);
    let session = known.unwrap_or_else(|| {
        let opened = answerer.open(&call);
        let session = Arc::new(Session { service: opened.view.service(None), opened });
        sessions.lock().by_id.entry(call.session.clone()).or_insert((session, Instant::now())).0.clone()
    });
    if session.opened.is_behind && !responder.is_pinned() {
        match responder.is_broadcast() {
            true => std::thread::sleep(HANDICAP),
            false => return responder.decline(),
        }
    }
    if !responder.greet(session.opened.commit) {
        return responder.decline();
    }
    let cancel = call.time_limit.map_or_else(|| responder.cancel(), |limit| responder.cancel().with_time_limit(limit));
    let service = match call.lookups {
        Some((front, scope)) => session.opened.view.service(Some(through_front(bus, front, scope, &cancel))),
        None => session.service.clone(),
    };
    let mut send =
        |part| if responder.send(&Packet::Part(part)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    match service.answer(call.request, &cancel, &mut send) {
        Err(Error::Damaged(_)) => {
            answerer.repair();
            responder.decline();
        }
        outcome => drop(responder.send(&Packet::End(outcome))),
    }
}

/// Only the front knows the other shards, and which commit of each the session reads.
fn through_front(bus: &Arc<Bus>, front: String, scope: LookupScope, cancel: &Cancel) -> OtherShards {
    let (bus, cancel) = (bus.clone(), cancel.without_time_limit());
    Arc::new(move |lookup| {
        let call: LookupCall = (scope, lookup);
        let reply = bus.call(Route::to(front.clone()), &call).next::<Result<Found, Error>>(&cancel);
        reply.unwrap_or_else(|lost| Err(Error::Failed(lost.to_string())))
    })
}
