//! The side that asks. It tries one replica, and if that is silent, all of them, of which the first to speak answers.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::{Bus, Frame, Greeting, Kind, Mailbox, PULSE, SILENCE, Terms, json_line};
use crate::RUNTIME;

/// A replica says within a few milliseconds that it has a call, however long the work then takes.
const FIRST_WORD: Duration = Duration::from_millis(250);

/// How many replicas may break off in the middle of one reply.
const ATTEMPTS: usize = 3;

/// The replica that a session's calls go to, once one has answered.
#[derive(Clone, Default)]
pub struct Pin(pub(super) Arc<Mutex<Option<Greeting>>>);

/// Who may answer a call.
#[derive(Clone)]
pub struct Route {
    /// The subject of a group of replicas, or else of one listener.
    pub subject: String,
    pub group: Option<Pin>,
    /// Whether another replica stands in for the pinned one only if it has the same commit.
    pub keeps_commit: bool,
    /// Whether to give up after one short try.
    pub is_hopeless: bool,
}

impl Route {
    pub fn to(address: String) -> Route {
        Route { subject: address, group: None, keeps_commit: false, is_hopeless: false }
    }
}

/// Why a reply is missing, or lacks its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lost {
    NoNats,
    NoAnswer,
    BrokeOff,
    TooLate,
}

impl fmt::Display for Lost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Lost::NoNats => "NATS cannot be reached",
            Lost::NoAnswer => "no node of its shard answers",
            Lost::BrokeOff => "its shard's answer broke off",
            Lost::TooLate => "its shard did not answer in time",
        })
    }
}

/// Some lines, and their place among the few batches that may wait for the caller. A bounded channel would not do: a send
/// that is given up may still have happened.
pub(super) type Batch = (VecDeque<Bytes>, OwnedSemaphorePermit);

const BATCHES_WAITING: usize = 2;

/// A call at work. Dropping it ends the work on the other side.
pub(super) struct Running {
    pub batches: flume::Receiver<Result<Batch, Lost>>,
    pub hurry: flume::Sender<()>,
    /// The replica that has taken it.
    pub taker: Pin,
}

impl Running {
    /// With `except`, it goes at once to all replicas but that one.
    pub fn start(bus: &Arc<Bus>, route: &Route, request: Bytes, except: Option<String>) -> Running {
        let ((sender, batches), (hurry, hurried), taker) = (flume::unbounded(), flume::bounded(1), Pin::default());
        let pinned = route.group.as_ref().and_then(|pin| pin.0.lock().clone());
        let commit = pinned.as_ref().filter(|_| route.keeps_commit).map(|it| it.commit);
        let (bus, route) = (bus.clone(), route.clone());
        let call =
            Call { bus, route, request, except, taker: taker.clone(), batches: sender, hurried, commit, delivered: 0 };
        RUNTIME.spawn(call.run(pinned.map(|it| it.address)));
        Running { batches, hurry, taker }
    }
}

struct Call {
    bus: Arc<Bus>,
    route: Route,
    request: Bytes,
    except: Option<String>,
    taker: Pin,
    batches: flume::Sender<Result<Batch, Lost>>,
    /// It is disconnected once the reply has been dropped.
    hurried: flume::Receiver<()>,
    /// The commit that an answer must come from.
    commit: Option<u64>,
    /// How many lines the caller has. One commit gives the same lines again, so another replica can go on from there.
    delivered: usize,
}

impl Call {
    async fn run(mut self, pinned: Option<String>) {
        let Route { subject, group, .. } = &self.route;
        let first = pinned.unwrap_or_else(|| if group.is_some() { format!("{subject}.any") } else { subject.clone() });
        let all = group.as_ref().filter(|_| !self.route.is_hopeless).map(|_| format!("{subject}.all"));
        let mut outcome = self.attempt(Some(&*first).filter(|_| self.except.is_none()), all.as_deref()).await;
        for _ in 1..ATTEMPTS {
            if outcome == Err(Lost::BrokeOff) && all.is_some() {
                outcome = self.attempt(None, all.as_deref()).await;
            }
        }
        if let Err(lost) = outcome {
            let lost = if self.delivered > 0 { Lost::BrokeOff } else { lost };
            let _ = self.batches.send(Err(if self.bus.is_connected() { lost } else { Lost::NoNats }));
        }
    }

    async fn attempt(&mut self, first: Option<&str>, all: Option<&str>) -> Result<(), Lost> {
        if !self.bus.is_connected() {
            return Err(Lost::NoNats);
        }
        let mut mailbox = self.bus.mailbox();
        let opening = self.find_replica(&mut mailbox, first, all).await?;
        let peer = opening.sender.clone();
        for (count, kind, bytes) in self.frames().skip(1) {
            mailbox.outbox.send(&peer, kind, count, bytes).await;
        }
        let outcome = self.receive(&mut mailbox, opening).await;
        if outcome != Ok(true) {
            mailbox.outbox.send(&peer, Kind::Quit, 0, &[]).await;
        }
        outcome.map(drop)
    }

    /// The request in frames, with room in the first for the terms.
    fn frames(&self) -> impl Iterator<Item = (u32, Kind, &[u8])> {
        let frames = self.request.chunks(self.bus.frame_bytes().div_ceil(2));
        let count = frames.len() as u32;
        (0..)
            .zip(frames)
            .map(move |(number, bytes)| (number, if number + 1 == count { Kind::Last } else { Kind::More }, bytes))
    }

    /// Sends the first frame, and gives the first frame of whoever takes the call.
    async fn find_replica(&self, mailbox: &mut Mailbox, first: Option<&str>, all: Option<&str>) -> Result<Frame, Lost> {
        let (_, kind, start) = self.frames().next().ok_or(Lost::BrokeOff)?;
        let mut unrefused = 0;
        for (subject, is_broadcast) in [(first, false), (all, true)] {
            let Some(subject) = subject else { continue };
            let terms = json_line(&Terms { commit: self.commit, is_broadcast, except: self.except.clone() })
                .map_err(|_| Lost::BrokeOff)?;
            mailbox.outbox.send(subject, kind, 0, &[&terms, start].concat()).await;
            let is_last = is_broadcast || self.route.group.is_none();
            let until = Instant::now() + if is_last { SILENCE } else { FIRST_WORD };
            unrefused += 1;
            while unrefused > 0
                && let Ok(Some(message)) = timeout_at(until, mailbox.messages.recv()).await
            {
                match Frame::read(message) {
                    // Of all replicas, another may still take it.
                    Some(Frame { kind: Kind::Quit, .. }) if is_broadcast => {}
                    Some(Frame { kind: Kind::Quit, .. }) | None => unrefused -= 1,
                    Some(frame) => return Ok(frame),
                }
            }
        }
        Err(Lost::NoAnswer)
    }

    /// Passes the reply on. It is false if the caller left before its end.
    async fn receive(&mut self, Mailbox { messages, outbox }: &mut Mailbox, opening: Frame) -> Result<bool, Lost> {
        let (peer, mut next) = (opening.sender.clone(), Some(opening));
        let (mut lines, mut batch, room) =
            (LineReader::default(), VecDeque::new(), Arc::new(Semaphore::new(BATCHES_WAITING)));
        let (mut received, mut has_ended, mut is_hurried) = (0, false, false);
        let (mut heard, mut next_pulse) = (Instant::now(), Instant::now() + PULSE);
        loop {
            match next.take() {
                None => {}
                Some(frame) if frame.sender != peer => {
                    if matches!(frame.kind, Kind::More | Kind::Pulse) {
                        outbox.send(&frame.sender, Kind::Quit, 0, &[]).await;
                    }
                }
                Some(frame) if frame.kind == Kind::Quit || frame.count != received => return Err(Lost::BrokeOff),
                Some(Frame { kind: kind @ (Kind::More | Kind::Last), bytes, .. }) => {
                    (heard, received, has_ended) = (Instant::now(), received + 1, kind == Kind::Last);
                    batch = self.news(&mut lines, bytes)?;
                    if !has_ended {
                        next_pulse = heard;
                    }
                }
                Some(_) => heard = Instant::now(),
            }
            if has_ended && batch.is_empty() {
                return Ok(true);
            }
            // No further frame is taken while a batch waits, and the other side sends only a few ahead.
            tokio::select! {
                biased;
                Ok(place) = room.clone().acquire_owned(), if !batch.is_empty() => {
                    self.delivered += batch.len();
                    if self.batches.send(Ok((std::mem::take(&mut batch), place))).is_err() {
                        return Ok(has_ended);
                    }
                    (self.commit, heard) = (lines.commit, Instant::now());
                }
                () = sleep_until(next_pulse), if !has_ended => {
                    outbox.send(&peer, if is_hurried { Kind::Hurry } else { Kind::Pulse }, received, &[]).await;
                    next_pulse = Instant::now() + PULSE;
                }
                word = self.hurried.recv_async(), if !is_hurried || self.hurried.is_disconnected() => match word {
                    Ok(()) => (is_hurried, next_pulse) = (true, Instant::now()),
                    Err(_) => return Ok(has_ended),
                },
                message = timeout_at(heard + SILENCE, messages.recv()), if batch.is_empty() => {
                    // NATS answers a pulse itself if the other side's connection has closed.
                    next = Some(message.ok().flatten().and_then(Frame::read).ok_or(Lost::BrokeOff)?);
                }
            }
        }
    }

    /// The whole lines that these bytes complete, less the greeting and those that the caller has.
    fn news(&self, reader: &mut LineReader, bytes: Bytes) -> Result<VecDeque<Bytes>, Lost> {
        let mut lines = reader.split(bytes);
        if reader.commit.is_none()
            && let Some(line) = lines.pop_front()
        {
            let greeting: Greeting = serde_json::from_slice(&line).map_err(|_| Lost::BrokeOff)?;
            reader.commit = Some(greeting.commit);
            *self.taker.0.lock() = Some(greeting);
        }
        let known = self.delivered.saturating_sub(reader.lines).min(lines.len());
        reader.lines += lines.len();
        lines.drain(..known);
        Ok(lines)
    }
}

#[derive(Default)]
struct LineReader {
    unfinished: Vec<u8>,
    /// From the greeting.
    commit: Option<u64>,
    /// How many have followed the greeting.
    lines: usize,
}

impl LineReader {
    fn split(&mut self, mut bytes: Bytes) -> VecDeque<Bytes> {
        let mut lines = VecDeque::new();
        while let Some(end) = memchr::memchr(b'\n', &bytes) {
            let line = bytes.split_to(end + 1);
            lines.push_back(match self.unfinished.is_empty() {
                true => line,
                false => [&std::mem::take(&mut self.unfinished), &line[..]].concat().into(),
            });
        }
        self.unfinished.extend_from_slice(&bytes);
        lines
    }
}
