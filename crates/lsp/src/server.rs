//! The life of the server: it takes the editor's messages in order, and has each request answered on a thread.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use parking_lot::Mutex;
use serde_json::{Value, json};
use symtrail_protocol::{Canceller, Connector, Error, Result};
use url::Url;

use crate::buffers::{Buffers, Change};
use crate::session::{Editor, Handler, field};
use crate::text::Unit;
use crate::transport::{receive, refuse, send, warn};
use crate::workspace::Workspace;
use crate::{hierarchy, navigate, symbols};

const MAX_REQUESTS_AT_WORK: usize = 64;

/// Something that the editor started may keep our input open after the editor has gone.
const LOOK_FOR_EDITOR_EVERY: Duration = Duration::from_secs(2);

/// Each method with its handler. Those that an editor asks without being told to say what is missing only in the log.
const METHODS: [(&str, Handler, bool); 16] = [
    ("textDocument/definition", navigate::definition, false),
    ("textDocument/declaration", navigate::declaration, false),
    ("textDocument/typeDefinition", navigate::type_definition, false),
    ("textDocument/implementation", navigate::implementation, false),
    ("textDocument/references", navigate::references, false),
    ("textDocument/hover", navigate::hover, true),
    ("textDocument/documentHighlight", navigate::highlights, true),
    ("textDocument/documentLink", navigate::links, true),
    ("textDocument/documentSymbol", symbols::of_document, true),
    ("workspace/symbol", symbols::of_workspace, false),
    ("textDocument/prepareCallHierarchy", hierarchy::function_at, false),
    ("callHierarchy/incomingCalls", hierarchy::callers, false),
    ("callHierarchy/outgoingCalls", hierarchy::callees, false),
    ("textDocument/prepareTypeHierarchy", hierarchy::type_at, false),
    ("typeHierarchy/supertypes", hierarchy::bases, false),
    ("typeHierarchy/subtypes", hierarchy::descendants, false),
];

struct Server {
    connect: Connector,
    /// `None` until `initialize`.
    editor: Option<Editor>,
    /// The folders that `initialize` named, until `initialized` allows us to speak of them.
    first_folders: Vec<Url>,
    /// The editor's entry in `/proc`, if we can see it.
    process: Option<PathBuf>,
    at_work: Arc<Mutex<HashMap<RequestId, Canceller>>>,
    is_shut_down: bool,
}

/// Serves an editor until it ends. Returns whether it asked for `shutdown` first, as it should.
pub fn serve_stdio(connect: Connector) -> bool {
    let (inbox, messages) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        std::iter::from_fn(|| receive(&mut input)).try_for_each(|message| inbox.send(message))
    });
    let mut server = Server {
        connect,
        editor: None,
        first_folders: Vec::new(),
        process: None,
        at_work: Arc::default(),
        is_shut_down: false,
    };
    loop {
        match messages.recv_timeout(LOOK_FOR_EDITOR_EVERY) {
            Ok(Ok(Message::Request(request))) => server.take_request(request),
            Ok(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
            Ok(Ok(Message::Notification(Notification { method, params }))) => {
                server
                    .take_notification(&method, params)
                    .unwrap_or_else(|error| warn(&format!("{method}: {error}"), true));
            }
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err((code, reason))) => refuse(code, &reason),
            Err(mpsc::RecvTimeoutError::Timeout) if server.process.as_ref().is_none_or(|it| it.exists()) => {}
            Err(_) => break,
        }
    }
    server.at_work.lock().values().for_each(Canceller::cancel);
    server.is_shut_down
}

impl Server {
    fn take_request(&mut self, Request { id, method, params }: Request) {
        let fail =
            |code: ErrorCode, message: &str| send(Response::new_err(id.clone(), code as i32, message.to_owned()));
        let handler = METHODS.iter().find(|(name, ..)| *name == method);
        match (method.as_str(), &self.editor, handler) {
            _ if self.is_shut_down => fail(ErrorCode::InvalidRequest, "the server has been shut down"),
            ("initialize", None, _) => send(Response::new_ok(id, self.initialize(&params))),
            ("initialize", ..) => fail(ErrorCode::InvalidRequest, "the server is initialized already"),
            (_, None, _) => fail(ErrorCode::ServerNotInitialized, "send `initialize` first"),
            ("shutdown", ..) => {
                self.is_shut_down = true;
                send(Response::new_ok(id, ()));
            }
            (_, _, None) => fail(ErrorCode::MethodNotFound, &format!("symtrail does not offer {method}")),
            _ if self.at_work.lock().len() >= MAX_REQUESTS_AT_WORK => {
                fail(ErrorCode::RequestFailed, &format!("{MAX_REQUESTS_AT_WORK} requests are at work already"));
            }
            (_, Some(editor), Some(&(_, handler, is_quiet))) => {
                let (editor, at_work, canceller) = (editor.clone(), self.at_work.clone(), Canceller::default());
                let cancel = canceller.token();
                at_work.lock().insert(id.clone(), canceller);
                thread::spawn(move || {
                    let outcome = catch_unwind(AssertUnwindSafe(|| editor.answer(handler, &params, &cancel, is_quiet)));
                    at_work.lock().remove(&id);
                    let (code, message) = match outcome {
                        _ if cancel.is_cancelled() => (ErrorCode::RequestCanceled, "it was cancelled".to_owned()),
                        Ok(Ok(result)) => return send(Response { id, response_result: Ok(result) }),
                        Ok(Err(Error::Invalid(message))) => (ErrorCode::InvalidParams, message),
                        Ok(Err(error)) => (ErrorCode::RequestFailed, error.to_string()),
                        Err(_) => (ErrorCode::InternalError, "symtrail has a bug here; its log says more".to_owned()),
                    };
                    send(Response::new_err(id, code as i32, message));
                });
            }
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let capability = |path: &str| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let offered = capability("/general/positionEncodings").as_array().into_iter().flatten();
        // The editor lists its favourite first.
        let unit: Unit = offered.filter_map(|name| field(name, "").ok()).next().unwrap_or_default();
        let formats = capability("/textDocument/hover/contentFormat").as_array();
        self.editor = Some(Editor {
            workspace: Workspace::new(self.connect.clone(), capability("/window/workDoneProgress") == true),
            buffers: Buffers::default(),
            unit,
            nests_symbols: capability("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            takes_markdown: formats.is_some_and(|formats| formats.contains(&"markdown".into())),
        });
        let from_path = || Url::from_file_path(params["rootPath"].as_str().map(PathBuf::from)?).ok();
        self.first_folders = folders(&params["workspaceFolders"]);
        if self.first_folders.is_empty() {
            self.first_folders.extend(field(params, "/rootUri").ok().or_else(from_path));
        }
        self.process =
            params["processId"].as_u64().map(|id| PathBuf::from(format!("/proc/{id}"))).filter(|it| it.exists());

        const INCREMENTAL: u8 = 2;
        json!({
            "serverInfo": {"name": "symtrail", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": unit,
                "textDocumentSync": {"openClose": true, "change": INCREMENTAL},
                "definitionProvider": true,
                "declarationProvider": true,
                "typeDefinitionProvider": true,
                "implementationProvider": true,
                "referencesProvider": true,
                "hoverProvider": true,
                "documentHighlightProvider": true,
                "documentLinkProvider": {"resolveProvider": false},
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "callHierarchyProvider": true,
                "typeHierarchyProvider": true,
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    fn take_notification(&mut self, method: &str, mut params: Value) -> Result<()> {
        let Some(Editor { workspace, buffers, unit, .. }) = &mut self.editor else { return Ok(()) };
        let uri = field::<Url>(&params, "/textDocument/uri");
        match method {
            "initialized" => {
                self.first_folders.drain(..).for_each(|folder| workspace.add(&folder));
                workspace.update();
            }
            "workspace/didChangeWorkspaceFolders" => {
                folders(&params["event"]["removed"]).iter().for_each(|folder| workspace.remove(folder));
                folders(&params["event"]["added"]).iter().for_each(|folder| workspace.add(folder));
                workspace.update();
            }
            "textDocument/didOpen" => {
                let Some(Value::String(text)) = params.pointer_mut("/textDocument/text").map(Value::take) else {
                    return Err(Error::Invalid("the document has no text".to_owned()));
                };
                buffers.change(uri?, vec![Change { range: None, text }], *unit);
            }
            "textDocument/didChange" => buffers.change(uri?, field(&params, "/contentChanges")?, *unit),
            "textDocument/didClose" => buffers.close(&uri?),
            "$/cancelRequest" => {
                self.at_work.lock().get(&field(&params, "/id")?).into_iter().for_each(Canceller::cancel)
            }
            _ => {}
        }
        Ok(())
    }
}

fn folders(list: &Value) -> Vec<Url> {
    list.as_array().into_iter().flatten().filter_map(|folder| field(folder, "/uri").ok()).collect()
}
