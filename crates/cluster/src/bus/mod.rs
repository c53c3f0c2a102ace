//! Calls with streamed replies over core NATS, whose own messages are small and may be lost.
//!
//! A call and its reply are each a stream of bytes, cut into numbered [`Frame`]s, so that a lost one is noticed. Both are
//! lines of JSON: the call has a [`Terms`] and then the request, and the reply a [`Greeting`] and then any number of lines.
//! Each side sends a pulse while it has nothing else to say, so silence means that it is gone. `call` and `reply` are the
//! side that asks, and `serve` the side that answers.

mod call;
mod connect;
mod reply;
mod serve;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use async_nats::connection::State;
use async_nats::{Client, Message, Subject};
use bytes::Bytes;
use futures_util::StreamExt;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use symtrail_engine::ClusterTable;
use symtrail_lanes::Lanes;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::task::AbortOnDropHandle;

use crate::{Log, RUNTIME, unique_id};

pub use call::{Lost, Pin, Route};
pub use reply::Reply;
pub use serve::Responder;

/// How often each side shows that it is alive.
const PULSE: Duration = Duration::from_millis(500);

/// A side that has been silent for this long is given up.
const SILENCE: Duration = Duration::from_secs(3);

const MAX_FRAME_BYTES: usize = 256 << 10;
const HEADER_BYTES: usize = 5;

/// The first line of a call.
#[derive(Default, Serialize, Deserialize)]
struct Terms {
    /// Only a replica with this commit may answer.
    commit: Option<u64>,
    /// Whether all replicas get the call, since the one that was tried did not answer.
    is_broadcast: bool,
    /// The address of a replica that has the call already, and is slow.
    except: Option<String>,
}

/// The first line of a reply.
#[derive(Clone, Serialize, Deserialize)]
struct Greeting {
    commit: u64,
    /// The subject of this replica alone.
    address: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The next bytes. The count is how many frames of bytes came before.
    More,
    /// The same, and the end of the stream.
    Last,
    /// From the side that answers, the count is how many frames of bytes it has sent. From the other, how many it has used.
    Pulse,
    /// Stop working, and send what has been found.
    Hurry,
    /// The sender takes no further part.
    Quit,
}

impl Kind {
    fn frame(self, count: u32, bytes: &[u8]) -> Bytes {
        [&[self as u8], &count.to_le_bytes()[..], bytes].concat().into()
    }
}

/// One message: a byte for its kind, a count in four bytes, and any bytes of the stream.
struct Frame {
    kind: Kind,
    count: u32,
    bytes: Bytes,
    sender: Subject,
}

impl Frame {
    /// `None` for NATS's own word that nobody listens, and for anything else that is no frame.
    fn read(Message { payload, reply, .. }: Message) -> Option<Frame> {
        let &[kind, ref count @ ..] = payload.first_chunk::<HEADER_BYTES>()?;
        let kind = *[Kind::More, Kind::Last, Kind::Pulse, Kind::Hurry, Kind::Quit].get(usize::from(kind))?;
        Some(Frame { kind, count: u32::from_le_bytes(*count), bytes: payload.slice(HEADER_BYTES..), sender: reply? })
    }
}

/// Something is subscribed to until this is dropped.
pub struct Listening {
    /// The subject that only this listener has.
    pub address: String,
    _task: AbortOnDropHandle<()>,
}

type Mailboxes = Arc<Mutex<HashMap<u64, mpsc::UnboundedSender<Message>>>>;

/// One connection to NATS, which is made again whenever it is lost.
pub struct Bus {
    client: Client,
    inbox: String,
    mailboxes: Mailboxes,
    mailboxes_made: AtomicU64,
    lanes: Arc<Lanes>,
    _sorter: AbortOnDropHandle<()>,
}

impl Bus {
    pub fn connect(table: &ClusterTable, log: Log) -> Result<Arc<Bus>> {
        let (client, inbox) =
            (RUNTIME.block_on(connect::client(table, log))?, format!("symtrail.inbox.{}", unique_id()));
        let (mut messages, mailboxes) =
            (RUNTIME.block_on(client.subscribe(format!("{inbox}.*")))?, Mailboxes::default());
        let (waiting, own) = (mailboxes.clone(), client.clone());
        let _sorter = spawn(async move {
            while let Some(message) = messages.next().await {
                let number = message.subject.rsplit('.').next().and_then(|number| number.parse().ok());
                let mailbox = number.and_then(|number| waiting.lock().get(&number).cloned());
                let address = message.subject.clone();
                match mailbox {
                    Some(mailbox) => drop(mailbox.send(message)),
                    // The sender would go on working for a call that has ended.
                    None if let Some(Frame { kind: Kind::More | Kind::Pulse, sender, .. }) = Frame::read(message) => {
                        let _ = own.publish_with_reply(sender, address, Kind::Quit.frame(0, &[])).await;
                    }
                    None => {}
                }
            }
        });
        let lanes = Lanes::new(std::thread::available_parallelism().map_or(1, usize::from)).into();
        Ok(Arc::new(Bus { client, inbox, mailboxes, mailboxes_made: 0.into(), lanes, _sorter }))
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Gives a first connection a moment to come about.
    pub async fn settle(&self) {
        let until = Instant::now() + PULSE;
        while self.client.connection_state() == State::Pending && Instant::now() < until {
            sleep(Duration::from_millis(5)).await;
        }
    }

    /// Sends an empty message, if NATS can be reached.
    pub async fn announce(&self, subject: String) {
        self.settle().await;
        if self.is_connected() {
            let _ =
                timeout(PULSE, async { (self.client.publish(subject, Bytes::new()).await, self.client.flush().await) })
                    .await;
        }
    }

    pub fn on_announcement(&self, subject: String, hear: impl Fn() + Send + 'static) -> Result<Listening> {
        let mut messages = RUNTIME.block_on(self.client.subscribe(subject.clone()))?;
        let task = async move {
            while messages.next().await.is_some() {
                hear();
            }
        };
        Ok(Listening { address: subject, _task: spawn(task) })
    }

    pub fn answer_roll_calls<T: Serialize>(
        &self,
        subject: String,
        answer: impl Fn() -> T + Send + 'static,
    ) -> Result<Listening> {
        let (client, mut calls) = (self.client.clone(), RUNTIME.block_on(self.client.subscribe(subject.clone()))?);
        let task = async move {
            while let Some(call) = calls.next().await {
                let bytes = serde_json::to_vec(&answer());
                if let (Some(caller), Ok(bytes)) = (call.reply, bytes) {
                    let _ = client.publish(caller, bytes.into()).await;
                }
            }
        };
        Ok(Listening { address: subject, _task: spawn(task) })
    }

    /// The answers that come within `patience`.
    pub async fn roll_call<T: DeserializeOwned>(self: &Arc<Self>, subject: &str, patience: Duration) -> Vec<T> {
        let (mut mailbox, until, mut answers) = (self.mailbox(), Instant::now() + patience, Vec::new());
        mailbox.outbox.send(subject, Kind::Pulse, 0, &[]).await;
        while let Ok(Some(message)) = timeout_at(until, mailbox.messages.recv()).await {
            answers.extend(serde_json::from_slice(&message.payload).ok());
        }
        answers
    }

    fn mailbox(self: &Arc<Self>) -> Mailbox {
        let (number, (sender, messages)) = (self.mailboxes_made.fetch_add(1, Relaxed), mpsc::unbounded_channel());
        self.mailboxes.lock().insert(number, sender);
        Mailbox {
            messages,
            outbox: Outbox { bus: self.clone(), number, address: format!("{}.{number}", self.inbox).into() },
        }
    }

    /// How many bytes of a stream fit in one frame.
    fn frame_bytes(&self) -> usize {
        self.client.max_payload().saturating_sub(HEADER_BYTES).clamp(1, MAX_FRAME_BYTES)
    }
}

/// One side's address for one call.
struct Mailbox {
    messages: mpsc::UnboundedReceiver<Message>,
    outbox: Outbox,
}

struct Outbox {
    bus: Arc<Bus>,
    number: u64,
    address: Subject,
}

impl Outbox {
    /// A frame that cannot be sent is simply lost, as any may be.
    async fn send(&self, to: &str, kind: Kind, count: u32, bytes: &[u8]) {
        if self.bus.is_connected() {
            let payload = kind.frame(count, bytes);
            let _ = timeout(SILENCE, self.bus.client.publish_with_reply(to.to_owned(), self.address.clone(), payload))
                .await;
        }
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        self.bus.mailboxes.lock().remove(&self.number);
    }
}

fn spawn(task: impl Future<Output = ()> + Send + 'static) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(RUNTIME.spawn(task))
}

fn json_line(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}
