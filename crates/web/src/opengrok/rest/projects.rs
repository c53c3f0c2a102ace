use std::collections::HashMap;
use std::ops::ControlFlow;

use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use symtrail_protocol::{Ending, Freshness, GetFreshness, ListRepositories, Query, SearchAll, Warning};

use super::{full_path, reply};
use crate::api::Endpoint;
use crate::failure::{Failure, Reply};
use crate::request::Request;

pub fn endpoints() -> [Endpoint; 7] {
    let names = Endpoint::bare::<Vec<String>>;
    [
        names("/api/v1/projects/indexed", indexed, "The projects that have been indexed"),
        names("/api/v1/projects/{project}/files", files, "The files of a project"),
        names("/api/v1/projects/{project}/repositories", repositories, "The repositories in a project"),
        names("/api/v1/projects/{project}/repositories/type", repository_types, "The kinds of those repositories"),
        names("/api/v1/groups", groups, "The groups"),
        names("/api/v1/groups/{group}/allprojects", members, "The projects of a group"),
        Endpoint::bare::<Option<String>>("/api/v1/system/indextime", index_time, "When a change was last indexed"),
    ]
}

pub fn all(request: &Request) -> Reply {
    reply(request.index.projects.clone())
}

/// The replies that use it have no room to say that a shard of a cluster was not heard from.
fn freshness(request: &Request) -> Result<HashMap<String, Freshness>, Failure> {
    let all = request.ask(GetFreshness { projects: request.index.projects.clone() })?;
    let lost = Vec::from_iter(
        all.values().filter_map(|it| it.warning.clone()).filter(|it| matches!(it, Warning::ProjectUnreadable { .. })),
    );
    if lost.is_empty() { Ok(all) } else { Err(Failure::incomplete(&lost)) }
}

fn indexed(request: &Request) -> Reply {
    let freshness = freshness(request)?;
    reply(Vec::from_iter(request.index.projects.iter().filter(|name| freshness[*name].updated.is_some())))
}

fn files(request: &Request) -> Reply {
    let (project, mut paths) = (name_in_path(request), Vec::new());
    let all = SearchAll { query: Query::And(Vec::new()), projects: vec![project], ranks_lines: false };
    let Ending { incomplete, .. } = request.limited().stream(all, |file| {
        paths.push(full_path(&file.project, &file.path));
        ControlFlow::Continue(())
    })?;
    // A bare list has no room to say what it lacks.
    if !incomplete.is_empty() {
        return Err(Failure::incomplete(&incomplete));
    }
    paths.sort_unstable();
    reply(paths)
}

fn repositories(request: &Request) -> Reply {
    let project = name_in_path(request);
    reply(Vec::from_iter(
        request
            .ask(ListRepositories { project: project.clone() })?
            .iter()
            .map(|(folder, _)| full_path(&project, folder)),
    ))
}

fn repository_types(request: &Request) -> Reply {
    let repositories = request.ask(ListRepositories { project: name_in_path(request) })?;
    reply(std::collections::BTreeSet::from_iter(repositories.into_iter().map(|(_, system)| system)))
}

fn groups(request: &Request) -> Reply {
    reply(&request.index.groups)
}

fn members(request: &Request) -> Reply {
    let group = name_in_path(request);
    if !request.index.groups.contains(&group) {
        return Err(Failure::not_found(format!("there is no group {group}")));
    }
    reply(request.select(&[group])?)
}

fn index_time(request: &Request) -> Reply {
    let freshness = freshness(request)?;
    let latest = freshness.values().filter_map(|project| project.updated).max();
    let time = latest.and_then(|seconds| Timestamp::from_second(seconds as i64).ok());
    reply(time.map(|time| time.strftime("%Y-%m-%dT%H:%M:%S.000+00:00").to_string()))
}

/// As in `/api/v1/projects/NAME/files`.
fn name_in_path(request: &Request) -> String {
    percent_decode_str(request.local_path().split('/').nth(4).unwrap_or_default()).decode_utf8_lossy().into_owned()
}
