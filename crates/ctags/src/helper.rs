//! One ctags process in its interactive mode. A thread talks to it, so that the caller can give up on it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use serde::Deserialize;

use crate::Tag;

/// Without a request for this long, a helper ends.
const IDLE_TIME: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
#[serde(tag = "_type", rename_all = "lowercase")]
enum Message {
    Tag(Tag),
    Completed {},
    Error {
        #[serde(default)]
        fatal: bool,
    },
    #[serde(other)]
    Other,
}

pub(crate) struct Helper {
    child: Child,
    requests: Sender<Vec<u8>>,
    answers: Receiver<Vec<Tag>>,
}

impl Helper {
    pub fn start(mut command: Command, options: &[String]) -> Option<Helper> {
        command.args(["--sort=no", "--fields=NKnse", "--extras=-{anonymous}{subparser}"]).args(options);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let (mut input, mut output) = (child.stdin.take()?, BufReader::new(child.stdout.take()?));
        let ((requests, pending), (done, answers)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        std::thread::spawn(move || -> Option<()> {
            loop {
                let request = pending.recv_timeout(IDLE_TIME).ok()?;
                done.send(exchange(&mut input, &mut output, &request)?).ok()?;
            }
        });
        Some(Helper { child, requests, answers })
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// After `None`, the helper is of no more use.
    pub fn tags(&self, text: &str, limit: Duration) -> Option<Vec<Tag>> {
        let header = serde_json::json!({ "command": "generate-tags", "filename": "input", "size": text.len() });
        self.requests.send(format!("{header}\n{text}").into_bytes()).ok()?;
        self.answers.recv_timeout(limit).ok()
    }
}

fn exchange(input: &mut ChildStdin, output: &mut BufReader<ChildStdout>, request: &[u8]) -> Option<Vec<Tag>> {
    input.write_all(request).ok()?;
    let mut tags = Vec::new();
    for line in output.split(b'\n') {
        match serde_json::from_slice(&line.ok()?) {
            Ok(Message::Tag(tag)) => tags.push(tag),
            Ok(Message::Completed {}) => return Some(tags),
            Ok(Message::Error { fatal: true }) => break,
            // A name that a parser has cut inside a character is left out of its tag.
            Ok(Message::Error { .. } | Message::Other) | Err(_) => {}
        }
    }
    None
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
