//! The shortest chains of calls between two functions, drawn as one graph and listed call by call.

use askama::Template;
use indexmap::{IndexMap, IndexSet};
use symtrail_protocol::figures::counted;
use symtrail_protocol::{CallChain, CallPaths, Error, FindPaths, NavigationOptions, Occurrence, Warning};

use super::{place_of, qualified_name, source_of};
use crate::drawing::{Arrow, Drawing, Graph, GraphNode, shortened};
use crate::failure::{Failure, Reply};
use crate::pages::navigation::{FileRows, by_file};
use crate::pages::{PageFrame, html};
use crate::request::Request;

const MAX_COLUMNS: usize = 48;

#[derive(Template)]
#[template(path = "path.html")]
struct PathPage<'a> {
    frame: PageFrame,
    from: &'a str,
    to: &'a str,
    projects: Vec<&'a str>,
    options: NavigationOptions,
    summary: String,
    incomplete: Vec<Warning>,
    notes: Vec<Warning>,
    drawing: Option<Result<Drawing, String>>,
    chains: Vec<Vec<FileRows>>,
}

pub fn path_request(request: &Request) -> Result<FindPaths, Failure> {
    let (from, to) = (request.target_in("from")?, request.target_in("to")?);
    Ok(FindPaths { from, to, projects: request.projects()?, options: request.navigation_options()? })
}

/// With one end missing it is only the form. A link from a function's menu gives the start as `target`.
pub fn path(request: &Request) -> Reply {
    let [from, to] = ["from", "to"].map(|name| request.parameter(name));
    let mut paths = CallPaths::default();
    if from.is_some() && to.is_some() {
        match request.limited().ask(path_request(request)?) {
            Ok(found) => paths = found,
            // The form stays, so that a mistyped name can be mended.
            Err(Error::NotFound(mistake)) => paths.remarks.notes.push(Warning::Remark(mistake)),
            Err(error) => return Err(error.into()),
        }
    }
    let CallPaths { chains, remarks } = paths;
    let summary =
        |first: &CallChain| format!("{} of {}", counted(chains.len(), "chain"), counted(first.calls.len(), "call"));
    html(&PathPage {
        frame: PageFrame::new(request, format!("Calls {} - symtrail", remarks.subject)),
        from: from.or(request.parameter("target")).unwrap_or_default(),
        to: to.unwrap_or_default(),
        projects: request.project_names(),
        options: request.navigation_options()?,
        summary: chains.first().map(summary).unwrap_or_default(),
        drawing: (!chains.is_empty()).then(|| graph(request, &chains, &remarks.subject).draw()),
        chains: chains.iter().map(|chain| by_file(request, &chain.calls, false)).collect(),
        incomplete: remarks.incomplete,
        notes: remarks.notes,
    })
}

fn graph(request: &Request, chains: &[CallChain], subject: &str) -> Graph {
    let (mut nodes, mut arrows, mut drawn) = (IndexMap::new(), Vec::new(), IndexSet::new());
    for CallChain { functions, calls } in chains {
        let mut node_at = |level: usize| {
            let function: &Occurrence = &functions[level];
            let entry = nodes.entry((level, place_of(function)));
            let index = entry.index();
            entry.or_insert_with(|| GraphNode {
                title: shortened(&qualified_name(function), MAX_COLUMNS),
                tooltip: place_of(function),
                href: Some(source_of(request, function)),
                class: if level == 0 || level == calls.len() { "current" } else { "" },
                ..GraphNode::default()
            });
            index
        };
        for (level, call) in calls.iter().enumerate() {
            let (from, to) = (node_at(level), node_at(level + 1));
            let label = call.symbol.via.as_deref().map(|via| shortened(via, MAX_COLUMNS)).unwrap_or_default();
            if drawn.insert((from, to, label.clone())) {
                let class = if call.is_doubtful() { "doubtful" } else { "" };
                arrows.push(Arrow { from, to, label, tooltip: place_of(call), class });
            }
        }
    }
    let description = format!("The chains of calls from {subject}");
    Graph { description, nodes: nodes.into_values().collect(), arrows, has_heads_at_start: false }
}
