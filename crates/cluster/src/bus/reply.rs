//! A reply as its caller reads it, on a thread of the caller's own.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use flume::{RecvTimeoutError, TryRecvError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use symtrail_protocol::Cancel;

use super::call::Running;
use super::{Bus, Lost, Route, json_line};

/// How often a caller that waits asks whether it should go on.
const TICK: Duration = Duration::from_millis(10);

/// If a replica has taken the call and given nothing for this long, the others get it too. Its disk may have stalled.
const SLOW: Duration = Duration::from_secs(2);

/// How long the other side has to send what it has found, once the work should have stopped.
const GRACE: Duration = Duration::from_secs(3);

/// The lines of a reply as they come. Dropping it ends the work on the other side.
pub struct Reply {
    bus: Arc<Bus>,
    route: Route,
    /// Kept, with when it was sent, until a line has come or the other replicas have it too.
    request: Option<(Bytes, Instant)>,
    call: Running,
    /// The same call to the other replicas. The first of the two to give a line goes on alone.
    spare: Option<Running>,
    lines: VecDeque<Bytes>,
}

impl Bus {
    /// Sends a request, and does not wait.
    pub fn call(self: &Arc<Self>, route: Route, request: &impl Serialize) -> Reply {
        let request = Bytes::from(json_line(request).unwrap_or_default());
        let call = Running::start(self, &route, request.clone(), None);
        let request = route.group.as_ref().map(|_| (request, Instant::now()));
        Reply { bus: self.clone(), route, request, call, spare: None, lines: VecDeque::new() }
    }
}

impl Reply {
    /// The next line. The other side keeps the time limit of `cancel` itself, and is told of any other cause to stop.
    pub fn next<T: DeserializeOwned>(&mut self, cancel: &Cancel) -> Result<T, Lost> {
        let mut overdue = Duration::ZERO;
        loop {
            if let Some(line) = self.lines.pop_front() {
                return serde_json::from_slice(&line).map_err(|_| Lost::BrokeOff);
            }
            if cancel.without_time_limit().is_cancelled() {
                let _ = self.call.hurry.try_send(());
            }
            match self.call.batches.recv_timeout(TICK) {
                Ok(Ok((lines, _))) => self.accept(lines),
                Ok(Err(lost)) => self.call = self.spare.take().ok_or(lost)?,
                Err(RecvTimeoutError::Disconnected) => self.call = self.spare.take().ok_or(Lost::BrokeOff)?,
                Err(RecvTimeoutError::Timeout) if overdue >= GRACE => return Err(Lost::TooLate),
                Err(RecvTimeoutError::Timeout) => {
                    overdue += TICK * u32::from(cancel.is_cancelled());
                    self.try_other_replicas();
                }
            }
        }
    }

    fn accept(&mut self, lines: VecDeque<Bytes>) {
        (self.lines, self.request, self.spare) = (lines, None, None);
        if let Some(pin) = &self.route.group {
            pin.0.lock().clone_from(&self.call.taker.0.lock());
        }
    }

    fn try_other_replicas(&mut self) {
        let slow = self.call.taker.0.lock().as_ref().map(|greeting| greeting.address.clone());
        if let Some((request, _)) = self.request.take_if(|(_, sent)| slow.is_some() && sent.elapsed() >= SLOW) {
            self.spare = Some(Running::start(&self.bus, &self.route, request, slow));
        }
        let Some(spare) = self.spare.take() else { return };
        match spare.batches.try_recv() {
            Ok(Ok((lines, _))) => {
                self.call = spare;
                self.accept(lines);
            }
            Err(TryRecvError::Empty) => self.spare = Some(spare),
            Ok(Err(_)) | Err(TryRecvError::Disconnected) => {}
        }
    }
}
