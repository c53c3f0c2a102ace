//! A running program. The reader may be blocked on the pipe, so a second thread enforces the time limit and
//! cancellation.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use symtrail_cancel::Cancel;

use crate::slots::{Slot, Slots};
use crate::{Error, Result};

/// How often a wait looks at its limits.
pub const WATCH_INTERVAL: Duration = Duration::from_millis(25);
const MAX_STDERR_BYTES: u64 = 4096;

/// The most that one run of a program may take.
#[derive(Clone, Copy, Debug)]
pub struct RunLimits {
    /// The time limit, which includes any wait for a free process slot.
    pub time: Duration,
    /// The limit on standard output.
    pub output_bytes: u64,
}

/// For reading a whole history. The caller's `Cancel` is the only limit on time.
pub const BULK_LIMITS: RunLimits = RunLimits { time: Duration::MAX, output_bytes: 1 << 30 };

impl RunLimits {
    /// For one version of a file.
    pub const BLOB: RunLimits = RunLimits { time: Duration::from_secs(120), output_bytes: 64 << 20 };
}

/// Runs a program that takes no input to its end, and returns its standard output.
pub(crate) fn output(program: std::process::Command, limits: RunLimits, cancel: &Cancel) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    Process::start(program, Some(Vec::new()), limits, cancel.clone(), Some(&crate::PROCESSES))?
        .read_to_end(&mut output)?;
    Ok(output)
}

/// The limits for a command that serves one web page.
impl Default for RunLimits {
    fn default() -> RunLimits {
        RunLimits { output_bytes: 256 << 20, ..RunLimits::BLOB }
    }
}

/// A running program, which reads as its standard output. End of file is reported only if it succeeded: a failure, an
/// exceeded limit or a cancellation is a read error. Dropping it kills it.
pub struct Process {
    output: BufReader<ChildStdout>,
    name: String,
    bytes_left: u64,
    limit_bytes: u64,
    input: Option<ChildStdin>,
    stderr: Option<JoinHandle<String>>,
    watched: Arc<Mutex<WatchedChild>>,
    /// The watcher ends when this is dropped.
    _alive: Sender<()>,
    _slot: Option<Slot>,
}

struct WatchedChild {
    child: Child,
    kill_reason: Option<Error>,
}

impl Process {
    /// Starts `program`, once it has one of `slots`. The wait counts towards the time limit.
    pub fn start(
        mut program: std::process::Command,
        input: Option<Vec<u8>>,
        limits: RunLimits,
        cancel: Cancel,
        slots: Option<&'static Slots>,
    ) -> Result<Process> {
        let started = Instant::now();
        let reason_to_stop = move || match cancel.is_cancelled() {
            true => Some(Error::Cancelled),
            false => (started.elapsed() > limits.time).then_some(Error::TimedOut),
        };
        let slot = loop {
            reason_to_stop().map_or(Ok(()), Err)?;
            match slots.map(|slots| slots.take_within(WATCH_INTERVAL)) {
                Some(None) => {}
                slot => break slot.flatten(),
            }
        };
        let name = program.get_program().to_string_lossy().into_owned();
        let spawned = program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::NoProgram(name.clone()),
            _ => Error::Io(error),
        })?;
        let (alive, dropped) = mpsc::channel();
        let mut process = Process {
            output: BufReader::with_capacity(64 << 10, child.stdout.take().expect("the output is piped")),
            name,
            bytes_left: limits.output_bytes,
            limit_bytes: limits.output_bytes,
            input: child.stdin.take(),
            stderr: child.stderr.take().map(|errors| thread::spawn(|| read_error_message(errors))),
            watched: Arc::new(Mutex::new(WatchedChild { child, kill_reason: None })),
            _alive: alive,
            _slot: slot,
        };
        if let Some(bytes) = input {
            let mut pipe = process.take_input().expect("the input is piped");
            // If it stops reading, its exit status says why.
            thread::spawn(move || pipe.write_all(&bytes).ok());
        }
        let watched = process.watched.clone();
        thread::spawn(move || {
            while dropped.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Some(reason) = reason_to_stop() {
                    let mut watched = watched.lock();
                    watched.kill_reason = Some(reason);
                    watched.child.kill().ok();
                    return;
                }
            }
        });
        Ok(process)
    }

    /// Takes its standard input, which closes when it is dropped. Write large input from another thread, since it
    /// stops reading while its output pipe is full.
    pub fn take_input(&mut self) -> Option<ChildStdin> {
        self.input.take()
    }

    /// Reads up to the next `end` byte, which is not included. Returns `None` once it has finished.
    pub fn next_record(&mut self, end: u8) -> Result<Option<Vec<u8>>> {
        let mut record = Vec::new();
        let length = self.read_until(end, &mut record)?;
        record.pop_if(|last| *last == end);
        Ok((length > 0).then_some(record))
    }

    fn check_exit(&mut self) -> Result<()> {
        // Standard error closes as it exits, so the lock is not held for long.
        let stderr = self.stderr.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        let mut watched = self.watched.lock();
        match watched.child.wait()? {
            status if status.success() => Ok(()),
            status => {
                let message = if stderr.is_empty() { status.to_string() } else { stderr };
                Err(watched.kill_reason.take().unwrap_or(Error::Exited(self.name.clone(), status.code(), message)))
            }
        }
    }
}

impl BufRead for Process {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match self.output.fill_buf()?.len() as u64 {
            0 => self.check_exit().map_err(io::Error::other)?,
            length if length > self.bytes_left => return Err(io::Error::other(Error::TooLarge(self.limit_bytes))),
            _ => {}
        }
        Ok(self.output.buffer())
    }

    fn consume(&mut self, length: usize) {
        self.bytes_left -= length as u64;
        self.output.consume(length);
    }
}

impl Read for Process {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let child = &mut self.watched.lock().child;
        child.kill().ok();
        child.wait().ok();
    }
}

/// Returns the last line of standard error, which is the one that explains a failure.
fn read_error_message(mut errors: ChildStderr) -> String {
    let mut start = Vec::new();
    errors.by_ref().take(MAX_STDERR_BYTES).read_to_end(&mut start).ok();
    io::copy(&mut errors, &mut io::sink()).ok();
    String::from_utf8_lossy(&start).lines().next_back().unwrap_or_default().trim_start_matches("fatal: ").to_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn run(script: &str, limits: RunLimits) -> Result<usize> {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script]);
        Ok(Process::start(shell, None, limits, Cancel::default(), None)?.read_to_end(&mut Vec::new())?)
    }

    #[test]
    fn a_short_answer_is_never_taken_for_a_whole_one() {
        let hurried = RunLimits { time: Duration::from_millis(50), ..RunLimits::default() };
        assert!(matches!(run("echo part; exec sleep 100", hurried), Err(Error::TimedOut)));
        assert!(matches!(
            run("exec yes", RunLimits { output_bytes: 1000, ..RunLimits::default() }),
            Err(Error::TooLarge(1000))
        ));
        let failed = run("echo part; echo 'fatal: torn' >&2; exit 1", RunLimits::default());
        assert!(matches!(failed, Err(Error::Exited(_, Some(1), stderr)) if stderr == "torn"));
    }
}
