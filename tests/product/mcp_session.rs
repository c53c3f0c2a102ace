//! A bare MCP client, which sees every byte that the server sends.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::{BINARY, Scratch, Server};

pub trait Session {
    /// The reply as it was sent.
    fn exchange(&mut self, message: &Value) -> String;

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let most = params["arguments"]["max_bytes"].as_u64().unwrap_or_default().max(4000);
        let most = if params["arguments"]["max_bytes"].is_null() { 16_000 } else { most };
        let reply = self.exchange(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        assert!(reply.len() as u64 <= most, "{} bytes", reply.len());
        serde_json::from_str(&reply).unwrap_or_else(|_| panic!("{reply}"))
    }

    fn try_call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.ask("tools/call", json!({ "name": tool, "arguments": arguments }));
        let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).to_owned();
        if reply["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.try_call(tool, arguments).unwrap()
    }

    /// The lines below the summary and the notes.
    #[track_caller]
    fn rows(&mut self, tool: &str, arguments: Value) -> Vec<String> {
        body(&self.call(tool, arguments)).lines().map(str::to_owned).collect()
    }

    #[track_caller]
    fn refuses(&mut self, tool: &str, arguments: Value, cause: &str) {
        let message = self.try_call(tool, arguments).unwrap_err();
        assert!(message.contains(cause), "no `{cause}` in {message}");
    }

    /// The rows of all pages, joined as the pages say.
    fn whole(&mut self, tool: &str, mut arguments: Value) -> String {
        let mut joined = String::new();
        loop {
            let page = self.call(tool, arguments.clone());
            let body = body(&page);
            joined += if joined.is_empty() || page.contains("goes on from the page before") { "" } else { "\n" };
            joined += body.split_once(" (continued)\n").map_or(body, |(_, rows)| rows);
            let Some(cursor) = cursor(&page) else { return joined };
            arguments["cursor"] = cursor.into();
        }
    }
}

fn body(page: &str) -> &str {
    let rest = page.split_once("\n\n").map_or("", |(_, rest)| rest);
    rest.rsplit_once("\n\nMore follows").map_or(rest, |(body, _)| body)
}

pub fn cursor(page: &str) -> Option<&str> {
    page.rsplit_once("\n\nMore follows")?.1.split('"').nth(1)
}

pub struct Piped {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Piped {
    pub fn start(p: &Scratch, folder: &str, args: &[&str]) -> Piped {
        let mut command = p.program(BINARY);
        command.current_dir(p.tree.join(folder)).arg("mcp").args(args);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut session = Piped { replies: BufReader::new(process.stdout.take().unwrap()), process };
        let client = json!({ "name": "test", "version": "1" });
        let reply = session
            .ask("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }));
        assert_eq!(reply["result"]["serverInfo"]["name"], "symtrail");
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        session
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
}

impl Session for Piped {
    fn exchange(&mut self, message: &Value) -> String {
        self.send(message);
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        reply
    }
}

/// Closing its input must end it, with nothing more said.
impl Drop for Piped {
    fn drop(&mut self) {
        let status = self.process.wait().unwrap();
        let rest = std::io::read_to_string(&mut self.replies).unwrap();
        assert!(std::thread::panicking() || (status.success() && rest.is_empty()), "{status} {rest}");
    }
}

pub struct Posted<'a> {
    pub server: &'a Server,
    pub headers: &'a str,
}

impl Posted<'_> {
    pub fn post(&self, body: &str) -> (u16, String) {
        let (address, base) = self.server.url.trim_start_matches("http://").split_once('/').unwrap();
        let mut stream = TcpStream::connect(address).unwrap();
        let kinds = "Content-Type: application/json\r\nAccept: application/json, text/event-stream";
        let (headers, length) = (self.headers, body.len());
        let request =
            format!("POST /{base}mcp HTTP/1.0\r\n{headers}\r\n{kinds}\r\nContent-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }
}

impl Session for Posted<'_> {
    fn exchange(&mut self, message: &Value) -> String {
        self.post(&message.to_string()).1
    }
}
