//! Seeded properties: the index never changes an answer.

mod compaction;
mod search;
mod time_limit;
mod updates;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use symtrail_engine::{Engine, FileMatch, Progress, Registration, Source, View, parse_query};

const TIME_LIMIT: Duration = Duration::from_secs(600);

fn projects() -> Vec<String> {
    vec!["p".to_owned()]
}

fn indexed(index: &Path, tree: &Path) -> Engine {
    let engine = Engine::new(index);
    let sources = vec![Source { name: Some("p".into()), folder: tree.to_owned() }];
    engine.register(&Registration { sources, ..Default::default() }).unwrap();
    engine.update(&projects(), &Progress::default(), |_| {}).unwrap();
    engine
}

fn current(engine: &Engine) -> View {
    engine.current_view(&engine.settings().unwrap(), &projects(), &Progress::default()).unwrap()
}

fn collect(run: impl FnOnce(&mut dyn FnMut(FileMatch) -> ControlFlow<()>) -> Vec<String>) -> Vec<FileMatch> {
    let mut files = Vec::new();
    let incomplete = run(&mut |file| {
        files.push(file);
        ControlFlow::Continue(())
    });
    assert_eq!(incomplete, [""; 0]);
    files
}

fn search(view: &View, query: &str) -> Vec<FileMatch> {
    collect(|sink| view.search_all(&parse_query(query).unwrap().query, &projects(), TIME_LIMIT, sink).unwrap())
}
