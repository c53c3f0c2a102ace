//! Messages to and from the editor.
//!
//! `lsp-server` writes them. Its reader sets aside any size that a header names, and cannot go on after a bad one.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification};
use serde_json::{Value, json};

const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const MAX_HEADER_BYTES: u64 = 4096;

/// A message, or why it is none.
pub type Received = Result<Message, (ErrorCode, String)>;

/// `None` at the end of the input. Anything before the next `Content-Length` is passed over.
pub fn receive(input: &mut impl BufRead) -> Option<Received> {
    let (mut length, mut line) = (None, Vec::new());
    while length.is_none() || !line.trim_ascii().is_empty() {
        line.clear();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        length = header.rsplit_once("content-length:").map(|(_, value)| value.trim().parse::<u64>()).or(length);
    }
    let Ok(length) = length? else {
        return Some(Err((ErrorCode::ParseError, "Content-Length is no number".to_owned())));
    };
    if length > MAX_MESSAGE_BYTES {
        // Its body is passed over while the next header is looked for.
        return Some(Err((
            ErrorCode::InvalidRequest,
            format!("a message is over the limit of {} MiB", MAX_MESSAGE_BYTES >> 20),
        )));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    let value = serde_json::from_slice::<Value>(&body).map_err(|error| (ErrorCode::ParseError, error.to_string()));
    Some(value.and_then(|value| {
        let has_id = value.get("id").is_some();
        match serde_json::from_value(value) {
            Ok(Message::Notification(_)) if has_id => Err("the id is neither a string nor a 32-bit number"),
            message => message.map_err(|_| "this is no request, response or notification"),
        }
        .map_err(|reason| (ErrorCode::InvalidRequest, reason.to_owned()))
    }))
}

/// An editor that has gone also closes our input, which ends the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: Value) {
    send(Notification::new(method.to_owned(), params));
}

/// The answer to a message whose id is not known.
pub fn refuse(code: ErrorCode, message: &str) {
    let body = json!({"jsonrpc": "2.0", "id": null, "error": {"code": code as i32, "message": message}}).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}

/// Shows a warning to the user, or with `is_quiet` only logs it.
pub fn warn(message: &str, is_quiet: bool) {
    const WARNING: u8 = 2;
    let method = if is_quiet { "window/logMessage" } else { "window/showMessage" };
    // A file's name must not act on a terminal.
    let message = format!("symtrail: {}", message.replace(char::is_control, " "));
    notify(method, json!({"type": WARNING, "message": message}));
}
