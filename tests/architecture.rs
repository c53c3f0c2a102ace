//! The boundaries that ARCHITECTURE.md promises.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use proc_macro2::{TokenStream, TokenTree};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// What each node depends on directly.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn reachable(graph: &Graph, start: &str) -> BTreeSet<String> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(node) = pending.pop() {
        let next = graph.get(node).into_iter().flatten();
        pending.extend(next.filter(|next| found.insert(next.to_string())).map(String::as_str));
    }
    found
}

/// The dependencies of each crate, without those of its tests.
fn crate_graph() -> Graph {
    let metadata = Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let name = |item: &serde_json::Value| item["name"].as_str().unwrap().trim_start_matches("symtrail-").to_owned();
    let packages = metadata["packages"].as_array().unwrap().iter().map(|package| {
        let linked = package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"].is_null());
        (name(package), linked.map(name).collect())
    });
    packages.collect()
}

#[test]
fn every_dependency_points_down_the_table_of_crates() {
    let mut names = Vec::new();
    let mut events = Parser::new_ext(include_str!("../ARCHITECTURE.md"), Options::ENABLE_TABLES)
        .take_while(|event| *event != Event::End(TagEnd::Table));
    while events.any(|event| event == Event::Start(Tag::TableRow)) {
        names
            .extend(events.find_map(|event| if let Event::Code(name) = event { Some(name.to_string()) } else { None }));
    }
    let graph = crate_graph();
    assert_eq!(BTreeSet::from_iter(&names), graph.keys().collect());
    for (row, name) in names.iter().enumerate() {
        assert_eq!(names[..row].iter().find(|above| graph[name].contains(*above)), None, "{name} depends on it");
    }
}

#[test]
fn front_ends_do_not_link_the_engine_or_what_lies_below_it() {
    let graph = crate_graph();
    for front_end in ["cli", "lsp", "mcp", "rg", "web"] {
        let linked = reachable(&graph, front_end);
        assert!(linked.contains("protocol"), "{front_end}");
        for below in ["engine", "index", "git", "languages", "resolve", "precise"] {
            assert!(graph.contains_key(below) && !linked.contains(below), "{front_end} links {below}");
        }
    }
}

#[test]
fn no_top_level_module_imports_itself_through_others() {
    for name in ["engine", "resolve"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(name).join("src");
        let modules = entries(&source).into_iter().filter(|path| !path.ends_with("lib.rs")).map(|path| {
            let (module, mut imported) = (path.file_stem().unwrap().to_str().unwrap().to_owned(), BTreeSet::new());
            add_imports_of(&path, &mut imported);
            imported.remove(&module);
            (module, imported)
        });
        let graph: Graph = modules.collect();
        assert!(graph.values().any(|imported| !imported.is_empty()), "{name}");
        for (module, imported) in &graph {
            // An import through the crate's root would hide which module it is from.
            assert_eq!(imported.iter().find(|it| !graph.contains_key(*it)), None, "imported by {name}::{module}");
            assert!(!reachable(&graph, module).contains(module), "{name}::{module} is in a circle: {graph:#?}");
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn add_imports_of(path: &Path, imported: &mut BTreeSet<String>) {
    match path.is_dir() {
        true => entries(path).iter().for_each(|entry| add_imports_of(entry, imported)),
        false => add_imports_in(std::fs::read_to_string(path).unwrap().parse().unwrap(), imported),
    }
}

/// Adds whatever follows each `crate::`.
fn add_imports_in(tokens: TokenStream, imported: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(tokens);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => add_imports_in(group.stream(), imported),
            TokenTree::Ident(word) if word == "crate" => imported.extend(tokens.get(at + 3).map(ToString::to_string)),
            _ => {}
        }
    }
}
