//! Seeded properties: the index never changes an answer. Every request and answer here is serialised on its way.

mod compaction;
#[cfg(target_os = "linux")]
mod daemon;
mod protocol;
mod search;
mod time_limit;
mod updates;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use symtrail_engine::{Engine, LocalIndex};
use symtrail_protocol::*;

/// A service that is reached as one in another process would be.
struct Wire(Arc<dyn Service>);

impl Service for Wire {
    fn answer(&self, request: Request, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Answer> {
        sent(self.0.answer(sent(request), cancel, &mut |part| sink(sent(part))))
    }
}

fn sent<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    serde_json::from_slice(&serde_json::to_vec(&value).unwrap()).unwrap()
}

fn projects() -> Vec<String> {
    vec!["p".to_owned()]
}

fn session(engine: &Engine, refresh: Refresh) -> Client {
    let connect = LocalIndex::new(engine.clone(), Cancel::NEVER).connector();
    Client::new(Arc::new(Wire(connect(SessionOptions { refresh, ..SessionOptions::default() }))), Cancel::NEVER)
}

/// Each source is `NAME=DIR`.
fn update(engine: &Engine, sources: &[String]) {
    let sources = sources.iter().map(Into::into).collect();
    let request = UpdateIndex { sources, source_roots: Vec::new(), options: Options::default(), config: None };
    session(engine, Refresh::Never).ask(request).unwrap();
}

fn indexed(index: &Path, tree: &Path) -> Engine {
    let engine = Engine::new(index);
    update(&engine, &[format!("p={}", tree.display())]);
    engine
}

/// A session that has already checked the project for changes.
fn current(engine: &Engine) -> Client {
    let client = session(engine, Refresh::Always);
    client.ask(GetFreshness { projects: projects() }).unwrap();
    client
}

fn index_status(client: &Client) -> IndexStatus {
    client.ask(GetIndexStatus {}).unwrap().unwrap()
}

fn collect(client: &Client, request: impl Streamed<Item = FileMatch, Answer = Ending>) -> Vec<FileMatch> {
    let mut files = Vec::new();
    let ending = client.stream(request, |file| {
        files.push(file);
        ControlFlow::Continue(())
    });
    assert_eq!(ending.unwrap().incomplete, []);
    files
}

fn search(client: &Client, query: &str) -> Vec<FileMatch> {
    collect(client, SearchAll { query: parse_query(query).unwrap().query, projects: projects(), ranks_lines: false })
}
