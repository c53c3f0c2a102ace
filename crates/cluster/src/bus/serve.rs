//! The side that answers. The work has a thread of its own, and a task sends what it writes as fast as the caller takes it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use symtrail_protocol::{Cancel, Canceller};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until, timeout};

use super::{Bus, Frame, Greeting, Kind, Listening, Mailbox, PULSE, SILENCE, Terms, json_line, spawn};
use crate::{RUNTIME, unique_id};

/// Lines wait this long for more, so that a quick answer is one message.
const GATHERING: Duration = Duration::from_millis(20);

/// How many frames may be on their way, or waiting for a slow caller.
const FRAMES_AHEAD: u32 = 8;

/// How many lines the work may write ahead of those.
const LINES_AHEAD: usize = 256;

pub const MAX_REQUEST_BYTES: usize = 256 << 20;

/// A caller gives a replica up far sooner than this, and so a pause of the caller's own does not lose it the answer.
const CALLER_SILENCE: Duration = Duration::from_secs(10);

/// Each has a thread. Further calls are left to other replicas.
pub const MAX_CALLS: usize = 2048;

static CALLS_AT_ONCE: Semaphore = Semaphore::const_new(MAX_CALLS);

/// Writes one reply, which ends when this is dropped.
pub struct Responder {
    terms: Terms,
    address: String,
    /// `None` declines.
    lines: flume::Sender<Option<Vec<u8>>>,
    cancel: Cancel,
}

impl Responder {
    /// Whether every replica has this call.
    pub fn is_broadcast(&self) -> bool {
        self.terms.is_broadcast
    }

    /// Whether only one commit will do.
    pub fn is_pinned(&self) -> bool {
        self.terms.commit.is_some()
    }

    /// Takes the call. It is false if the caller needs another commit.
    pub fn greet(&self, commit: u64) -> bool {
        self.terms.commit.is_none_or(|needed| needed == commit)
            && self.send(&Greeting { commit, address: self.address.clone() })
    }

    /// False if the caller has left.
    pub fn send(&self, value: &impl Serialize) -> bool {
        json_line(value).is_ok_and(|line| self.lines.send(Some(line)).is_ok())
    }

    /// Leaves the call to another replica.
    pub fn decline(self) {
        let _ = self.lines.send(None);
    }

    /// Says when the caller has left, or is in a hurry.
    pub fn cancel(&self) -> Cancel {
        self.cancel.clone()
    }
}

type Handler = dyn Fn(&[u8], Responder) + Send + Sync;

impl Bus {
    /// Joins the group of replicas at `subject`. NATS gives `subject.any` to one of them, and `subject.all` to each.
    pub fn serve<T: DeserializeOwned>(
        self: &Arc<Self>,
        subject: &str,
        answer: impl Fn(T, Responder) + Send + Sync + 'static,
    ) -> Result<Listening> {
        let (bus, client, address) = (self.clone(), &self.client, format!("{subject}.{}", unique_id()));
        let mut calls = stream::select_all([
            RUNTIME.block_on(client.queue_subscribe(format!("{subject}.any"), "replicas".to_owned()))?,
            RUNTIME.block_on(client.subscribe(format!("{subject}.all")))?,
            RUNTIME.block_on(client.subscribe(address.clone()))?,
        ]);
        let handler: Arc<Handler> = Arc::new(move |request, responder| match serde_json::from_slice(request) {
            Ok(request) => answer(request, responder),
            Err(_) => responder.decline(),
        });
        let own = address.clone();
        let task = async move {
            while let Some(call) = calls.next().await {
                if let Some(opening) = Frame::read(call) {
                    tokio::spawn(take_call(bus.mailbox(), opening, own.clone(), handler.clone()));
                }
            }
        };
        Ok(Listening { address, _task: spawn(task) })
    }
}

async fn take_call(mut mailbox: Mailbox, opening: Frame, address: String, handler: Arc<Handler>) {
    let peer = opening.sender.clone();
    let is_welcome = |(terms, _): &(Terms, _)| terms.except.as_ref() != Some(&address);
    let (call, room) = (read_call(&mut mailbox, opening).await.filter(is_welcome), CALLS_AT_ONCE.try_acquire());
    let (Some((terms, request)), Ok(_room)) = (call, room) else {
        return mailbox.outbox.send(&peer, Kind::Quit, 0, &[]).await;
    };
    let (canceller, (lines, written)) = (Canceller::default(), flume::bounded(LINES_AHEAD));
    let (responder, lanes) =
        (Responder { terms, address, lines, cancel: canceller.token() }, mailbox.outbox.bus.lanes.clone());
    let send = async {
        send_reply(&mut mailbox, &peer, written, &canceller).await;
        canceller.cancel();
    };
    tokio::join!(lanes.run(move || handler(&request, responder)), send);
}

async fn read_call(mailbox: &mut Mailbox, mut frame: Frame) -> Option<(Terms, Vec<u8>)> {
    let mut bytes = Vec::new();
    for count in 0.. {
        if frame.count != count || !matches!(frame.kind, Kind::More | Kind::Last) || bytes.len() > MAX_REQUEST_BYTES {
            return None;
        }
        bytes.extend_from_slice(&frame.bytes);
        if frame.kind == Kind::Last {
            break;
        }
        // The first of these asks for the rest.
        mailbox.outbox.send(&frame.sender, Kind::Pulse, 0, &[]).await;
        frame = Frame::read(timeout(SILENCE, mailbox.messages.recv()).await.ok()??)?;
    }
    let request = bytes.split_off(memchr::memchr(b'\n', &bytes)?);
    Some((serde_json::from_slice(&bytes).ok()?, request))
}

async fn send_reply(
    mailbox: &mut Mailbox,
    peer: &str,
    written: flume::Receiver<Option<Vec<u8>>>,
    canceller: &Canceller,
) {
    let (Mailbox { messages, outbox }, mut unsent) = (mailbox, bytes::BytesMut::new());
    let (size, mut sent, mut used, mut has_ended) = (outbox.bus.frame_bytes(), 0, 0, false);
    let (mut heard, mut next_word) = (Instant::now(), Instant::now() + PULSE);
    loop {
        let is_time = Instant::now() >= next_word;
        if sent < used + FRAMES_AHEAD && (has_ended || unsent.len() >= size || (is_time && !unsent.is_empty())) {
            let bytes = unsent.split_to(size.min(unsent.len()));
            if has_ended && unsent.is_empty() {
                return outbox.send(peer, Kind::Last, sent, &bytes).await;
            }
            outbox.send(peer, Kind::More, sent, &bytes).await;
            (sent, next_word) = (sent + 1, Instant::now() + if unsent.is_empty() { PULSE } else { GATHERING });
            continue;
        }
        if is_time {
            outbox.send(peer, Kind::Pulse, sent, &[]).await;
            next_word = Instant::now() + PULSE;
        }
        tokio::select! {
            biased;
            message = messages.recv() => match message.and_then(Frame::read) {
                Some(Frame { kind: kind @ (Kind::Pulse | Kind::Hurry), count, .. }) => {
                    (heard, used) = (Instant::now(), count);
                    if kind == Kind::Hurry {
                        canceller.cancel();
                    }
                }
                _ => return,
            },
            line = written.recv_async(), if !has_ended && unsent.len() < size => match line {
                Ok(Some(line)) => {
                    if unsent.is_empty() {
                        next_word = next_word.min(Instant::now() + GATHERING);
                    }
                    unsent.extend_from_slice(&line);
                }
                Ok(None) => return outbox.send(peer, Kind::Quit, sent, &[]).await,
                Err(_) => has_ended = true,
            },
            () = sleep_until(next_word) => if heard.elapsed() >= CALLER_SILENCE {
                return;
            },
        }
    }
}
