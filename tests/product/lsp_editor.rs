//! A bare editor, which speaks to `lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::{BINARY, Scratch};

pub struct Editor {
    pub process: Child,
    replies: BufReader<ChildStdout>,
    root: String,
    /// The notifications and requests of the server so far.
    pub heard: Vec<Value>,
    pub capabilities: Value,
}

impl Editor {
    /// Its workspace is the tree.
    pub fn start(p: &Scratch, capabilities: Value) -> Editor {
        let mut process = p.program(BINARY).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (replies, root) = (BufReader::new(process.stdout.take().unwrap()), format!("file://{}/", p.tree.display()));
        let mut editor = Editor { process, replies, root, heard: Vec::new(), capabilities: Value::Null };
        let params = json!({"rootUri": editor.root, "capabilities": capabilities});
        editor.capabilities = editor.ask("initialize", params)["capabilities"].take();
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        (0..2).for_each(|_| drop(self.replies.read_line(&mut header)));
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        self.heard.extend(message.get("method").map(|_| message.clone()));
        message
    }

    pub fn reply(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|message| message.get("method").is_none()).unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string());
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params);
        let mut reply = self.reply();
        assert!(reply.get("error").is_none(), "{reply}");
        reply["result"].take()
    }

    pub fn uri(&self, path: &str) -> String {
        format!("{}{path}", self.root)
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.tell("textDocument/didOpen", json!({"textDocument": {"uri": self.uri(path), "text": text, "version": 1}}));
    }

    /// `place` is `path:line:character`, from 0.
    pub fn params(&self, place: &str) -> Value {
        let [path, line, character] = Vec::from_iter(place.split(':'))[..] else { panic!("{place}") };
        let position = json!({"line": line.parse::<u64>().unwrap(), "character": character.parse::<u64>().unwrap()});
        json!({"textDocument": {"uri": self.uri(path)}, "position": position, "context": {"includeDeclaration": false}})
    }

    #[track_caller]
    pub fn at(&mut self, method: &str, place: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.params(place))
    }

    /// The start of each location in the answer, written as `place` is.
    #[track_caller]
    pub fn places(&mut self, method: &str, place: &str) -> Vec<String> {
        let shown = |row: &Value| {
            let (uri, start) = (row["uri"].as_str().unwrap_or_default(), &row["range"]["start"]);
            format!("{}:{}:{}", uri.rsplit('/').next().unwrap(), start["line"], start["character"])
        };
        self.at(method, place).as_array().into_iter().flatten().map(shown).collect()
    }

    pub fn has_heard(&self, text: &str) -> bool {
        self.heard.iter().any(|message| message.to_string().contains(text))
    }
}

/// Closing its input must end it.
impl Drop for Editor {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}
