//! The driver's handle on one worker process.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use symtrail_platform::resident_bytes;
use tempfile::TempDir;

use super::mounts::Mounts;
use super::protocol::{self, GREETING, Setup, WorkerReply, WorkerRequest};
use super::{Error, Limits};

/// How soon an interrupt is noticed.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Why a request got no reply. The worker is of no more use.
pub enum NoReply {
    /// With the process's exit status, in words.
    Crashed(String),
    /// Ended from outside, as when memory runs out. With its exit status too.
    Killed(String),
    TimedOut,
    OutOfMemory,
    Interrupted,
}

pub struct Worker {
    process: KillOnDrop,
    input: ChildStdin,
    replies: Receiver<WorkerReply>,
    _scratch: TempDir,
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Worker {
    pub fn start(mut command: Command, mounts: &Mounts) -> Result<Worker, Error> {
        // Libclang would call back on a thread of its own, where its functions are not loaded. And a process that has
        // recovered from a crash is not to be trusted with the next unit.
        command.env("LIBCLANG_NOTHREADS", "1").env("LIBCLANG_DISABLE_CRASH_RECOVERY", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Otherwise Ctrl-C would reach the worker, and pass for a crash of its unit.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let scratch = TempDir::with_prefix("symtrail-clang-").map_err(Error::Worker)?;
        let mut process = KillOnDrop(command.spawn().map_err(Error::Worker)?);
        let mut input = process.0.stdin.take().expect("the input is piped");
        let mut output = BufReader::new(process.0.stdout.take().expect("the output is piped"));
        let silence = || Error::Worker(io::Error::other("it ended before it answered"));
        read_greeting(&mut output).ok_or_else(silence)?.map_err(Error::NoLibclang)?;
        let setup = Setup { mounts: mounts.clone(), scratch: scratch.path().to_owned() };
        protocol::send(&mut input, &setup).map_err(Error::Worker)?;

        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| protocol::receive(&mut output)).try_for_each(|it| sender.send(it).ok())
        });
        Ok(Worker { process, input, replies, _scratch: scratch })
    }

    pub fn ask(&mut self, request: &WorkerRequest, limits: Limits, stop: &AtomicBool) -> Result<WorkerReply, NoReply> {
        let started = Instant::now();
        // If the worker has gone, the end of its replies says so.
        _ = protocol::send(&mut self.input, request);
        loop {
            match self.replies.recv_timeout(POLL_INTERVAL) {
                Ok(reply) => return Ok(reply),
                Err(_) if stop.load(Ordering::Relaxed) => return Err(NoReply::Interrupted),
                Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death()),
                Err(RecvTimeoutError::Timeout) if started.elapsed() > limits.time => return Err(NoReply::TimedOut),
                Err(RecvTimeoutError::Timeout) if resident_bytes(self.process.0.id()) > Some(limits.memory_bytes) => {
                    return Err(NoReply::OutOfMemory);
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn cause_of_death(&mut self) -> NoReply {
        _ = self.process.0.kill();
        match self.process.0.wait() {
            Ok(status) if was_killed(status) => NoReply::Killed(status.to_string()),
            Ok(status) => NoReply::Crashed(status.to_string()),
            Err(error) => NoReply::Crashed(error.to_string()),
        }
    }
}

#[cfg(unix)]
fn was_killed(status: ExitStatus) -> bool {
    /// HUP, INT, QUIT, KILL and TERM, which no fault in a program raises.
    const SENT_SIGNALS: [i32; 5] = [1, 2, 3, 9, 15];
    std::os::unix::process::ExitStatusExt::signal(&status).is_some_and(|signal| SENT_SIGNALS.contains(&signal))
}

/// A crash ends with an exception's code, and a process that is ended by force usually gets this one.
#[cfg(not(unix))]
fn was_killed(status: ExitStatus) -> bool {
    status.code() == Some(1)
}

fn read_greeting(output: &mut BufReader<ChildStdout>) -> Option<Result<(), String>> {
    let mut printed = Vec::new();
    while !printed.ends_with(GREETING.as_bytes()) {
        output.read_until(b'\n', &mut printed).ok().filter(|&length| length > 0)?;
    }
    protocol::receive(output)
}
