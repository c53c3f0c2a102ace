//! One line of JSON on standard error for each request. No header is logged, so no token is.

use std::io::Write;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;

use axum::http::{Method, StatusCode, Uri};
use serde::Serialize;

/// Past this many unwritten lines, new ones are dropped: a log that nobody reads must not hold up the server.
const MAX_WAITING_LINES: usize = 4096;

const MAX_ADDRESS_CHARS: usize = 2000;

/// A parameter with one of these in its name is a credential that a client has put in the wrong place.
const SECRET_WORDS: [&str; 5] = ["token", "key", "auth", "secret", "pass"];

pub struct RequestLog(SyncSender<LogLine>);

#[derive(Serialize)]
pub struct LogLine {
    time: String,
    client: String,
    method: String,
    url: String,
    status: u16,
    milliseconds: f64,
}

impl LogLine {
    pub fn new(client: String, method: &Method, uri: &Uri, status: StatusCode, took: Duration) -> LogLine {
        LogLine {
            time: format!("{:.3}", jiff::Timestamp::now()),
            client,
            method: method.to_string(),
            url: without_secrets(uri).chars().take(MAX_ADDRESS_CHARS).collect(),
            status: status.as_u16(),
            milliseconds: took.as_micros() as f64 / 1000.0,
        }
    }
}

impl RequestLog {
    pub fn start() -> RequestLog {
        let (sender, lines) = sync_channel::<LogLine>(MAX_WAITING_LINES);
        std::thread::spawn(move || {
            for line in lines.iter().flat_map(|line| serde_json::to_string(&line)) {
                // JSON leaves DEL and the C1 controls as they are, and a terminal may act on them.
                drop(writeln!(std::io::stderr(), "{}", line.replace(char::is_control, "\u{fffd}")));
            }
        });
        RequestLog(sender)
    }

    /// Returns whether there was room for it.
    pub fn write(&self, line: LogLine) -> bool {
        self.0.try_send(line).is_ok()
    }
}

fn without_secrets(uri: &Uri) -> String {
    let Some(query) = uri.query() else { return uri.path().to_owned() };
    let is_secret = |name: &str| SECRET_WORDS.iter().any(|word| name.to_ascii_lowercase().contains(word));
    let pairs = form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| !is_secret(name));
    format!("{}?{}", uri.path(), form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish())
}
