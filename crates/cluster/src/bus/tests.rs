//! The limits of a replica, which no single front lets its own callers reach.

#[path = "../../tests/nats/mod.rs"]
mod nats;

use std::sync::atomic::AtomicUsize;

use parking_lot::RwLock;
use symtrail_protocol::Cancel;

use self::nats::{Nats, wait_until};
use super::call::Running;
use super::serve::{MAX_CALLS, MAX_REQUEST_BYTES};
use super::*;

#[test]
fn a_call_past_a_limit_is_refused_and_the_next_is_answered() {
    let Some(nats) = Nats::start(1 << 20) else { return };
    let table = ClusterTable { nats: nats.url.clone(), ..ClusterTable::default() };
    let [front, node] = [(); 2].map(|()| Bus::connect(&table, Arc::new(|_| {})).unwrap());
    wait_until(|| front.is_connected() && node.is_connected());
    let (gate, taken) = (Arc::new(RwLock::new(())), Arc::new(AtomicUsize::new(0)));
    let (own_gate, own_taken) = (gate.clone(), taken.clone());
    let answer = move |text: String, responder: Responder| {
        responder.greet(1);
        own_taken.fetch_add(1, Relaxed);
        drop(own_gate.read());
        responder.send(&text.len());
    };
    let listening = node.serve("shard", answer).unwrap();
    let route = Route::to(listening.address.clone());
    let ask = |text: &str| front.call(route.clone(), &text).next::<usize>(&Cancel::NEVER);
    wait_until(|| ask("pot").is_ok());

    assert_eq!(ask(&"a".repeat(2 << 20)), Ok(2 << 20));
    // Written by hand, since a debug build takes long to encode this much.
    let too_long = [b"\"", &*vec![b'a'; MAX_REQUEST_BYTES + (2 << 20)], b"\"\n"].concat();
    let too_long = Running::start(&front, &route, too_long.into(), None);
    assert!(too_long.batches.recv().unwrap().is_err());
    wait_until(|| ask("pot").is_ok());

    let (closed, before) = (gate.write(), taken.load(Relaxed));
    let mut held = Vec::from_iter((0..MAX_CALLS).map(|_| front.call(route.clone(), &"lid")));
    wait_until(|| taken.load(Relaxed) == before + MAX_CALLS);
    assert_eq!(ask("pot"), Err(Lost::NoAnswer));
    drop(closed);
    assert!(held.iter_mut().all(|reply| reply.next(&Cancel::NEVER) == Ok(3)));
    assert_eq!(ask("kettle"), Ok(6));
}
