//! How current each project is, and what it leaves out.
//!
//! A reader whose access is limited learns nothing of the server: no totals of the index, no path on its disk, no
//! error that may quote one, and no name of a file that the project leaves out.

use askama::Template;
use symtrail_protocol::figures::{bytes, count, counted};
use symtrail_protocol::{
    ClusterStatus, FileList, Freshness, GetClusterStatus, GetFreshness, GetIndexStatus, GetProjectTotals, GetStatus,
    LastFetch, ProjectStatus,
};

use super::figures::date_and_time;
use super::paging::Paging;
use super::{Link, PageFrame, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::site::escaped;

/// Each takes a walk over its catalogue.
const PROJECTS_ON_PAGE: usize = 50;

const FILES_IN_SUMMARY: usize = 10;
const FILES_ON_PAGE: usize = 1000;

/// The lists whose entries are not paths of the project, or carry an error.
const UNLINKED: [&str; 4] = ["excluded", "ignored", "absent_files", "dropped_flags"];
const WITH_ERRORS: [&str; 2] = ["unread", "failed_units"];

#[derive(Template)]
#[template(path = "status.html")]
struct StatusPage {
    frame: PageFrame,
    facts: Vec<String>,
    /// Why the changed config file has not been taken up.
    config_problem: Option<String>,
    /// What the names must hold, if there are enough projects to offer that.
    filter: Option<String>,
    /// Each remote, with when it was last listed and why that has failed since.
    remotes: Vec<(String, String, Option<String>)>,
    has_mirrors: bool,
    cluster: ClusterStatus,
    projects: Vec<ProjectRow>,
    paging: Option<Paging>,
}

struct ProjectRow {
    link: Link,
    state: State,
    updated: String,
    fetched: String,
    /// Files, size and lines.
    figures: [String; 3],
    unread: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Stuck,
    Indexing,
    Updating,
    Waiting,
    Current,
}

#[derive(Template)]
#[template(path = "project_status.html")]
struct ProjectPage {
    frame: PageFrame,
    /// The project's name, and its top folder.
    project: Link,
    state: State,
    problems: Vec<String>,
    details: Vec<(&'static str, String)>,
    lists: Vec<Files>,
    /// Whether the page is one list's own.
    is_one_list: bool,
    paging: Option<Paging>,
}

struct Files {
    heading: String,
    /// Each with its address, if it has one.
    names: Vec<(String, Option<String>)>,
    /// The list's own page, if this one does not have it all.
    all: Option<Link>,
}

impl State {
    fn of(freshness: &Freshness) -> State {
        match (&freshness.scan_error, freshness.is_updating, freshness.updated) {
            (Some(_), ..) => State::Stuck,
            (None, true, None) => State::Indexing,
            (None, true, Some(_)) => State::Updating,
            (None, false, None) => State::Waiting,
            (None, false, Some(_)) => State::Current,
        }
    }

    fn words(self) -> &'static str {
        ["Cannot be updated", "Being indexed", "Being updated", "Not indexed yet", "Current"][self as usize]
    }

    fn class(self) -> &'static str {
        ["stuck", "busy", "busy", "busy", "current"][self as usize]
    }
}

/// Those that need attention come first.
pub fn status(request: &Request) -> Reply {
    let names = &request.index.projects;
    let mut freshness = request.ask(GetFreshness { projects: names.clone() })?;
    let mut projects = Vec::from_iter(names.iter().filter_map(|name| Some((name, freshness.remove(name)?))));
    let current = projects.iter().filter(|(_, freshness)| State::of(freshness) == State::Current).count();
    let mut facts = vec![counted(names.len(), "project"), format!("{} current", count(current))];
    let (mut remotes, has_mirrors) = (Vec::new(), projects.iter().any(|(_, it)| it.fetch.is_some()));
    if let Some(index) = request.ask(GetIndexStatus {})? {
        remotes.extend(index.remotes.into_iter().map(|(name, listing)| (name, listing.last_success(), listing.error)));
        facts.push(format!("Index of {} in {}", bytes(index.bytes), counted(index.segments, "segment")));
    }
    let filter = request.parameter("name").unwrap_or_default().trim();
    projects.retain(|(name, _)| name.to_lowercase().contains(&filter.to_lowercase()));
    projects.sort_by_key(|(_, freshness)| (State::of(freshness), freshness.unread == 0));
    let start = request.number("start", 0, u32::MAX as usize)?;
    let row = |(name, freshness): &(&String, Freshness)| {
        let figures = request
            .ask(GetProjectTotals { project: (*name).clone() })?
            .map(|it| [count(it.files), bytes(it.bytes), count(it.lines as usize)]);
        Ok(ProjectRow {
            link: Link {
                text: (*name).clone(),
                href: format!("{}/status/{}", request.site.base, escaped(name.as_bytes())),
            },
            state: State::of(freshness),
            updated: freshness.updated.map(|time| date_and_time(time as i64)).unwrap_or_default(),
            fetched: freshness.fetch.as_ref().map(LastFetch::last_success).unwrap_or_default(),
            figures: figures.unwrap_or_default(),
            unread: freshness.unread,
        })
    };
    html(&StatusPage {
        frame: PageFrame::new(request, "Status - symtrail".to_owned()),
        facts,
        remotes,
        has_mirrors,
        cluster: request.ask(GetClusterStatus {})?,
        config_problem: config_problem(request),
        filter: (names.len() > PROJECTS_ON_PAGE || !filter.is_empty()).then(|| filter.to_owned()),
        paging: Paging::of(request, start, PROJECTS_ON_PAGE, projects.len()),
        projects: projects.iter().skip(start).take(PROJECTS_ON_PAGE).map(row).collect::<Result<_, Failure>>()?,
    })
}

/// The lines after the first quote the file, which may hold a token that was pasted in place of its hash.
fn config_problem(request: &Request) -> Option<String> {
    let problem = request.site.config_problem()?;
    let cause = problem.lines().next().filter(|_| request.index.is_unrestricted);
    Some(cause.unwrap_or("the server's log says why").to_owned())
}

/// `/status/PROJECT`, and with `list=` all of one of its lists.
pub fn project_status(request: &Request) -> Reply {
    let name = request.location()?.project;
    // This refuses a group or a glob, which the next request would take.
    let freshness = request.ask(GetFreshness { projects: vec![name.clone()] })?;
    let status =
        request.ask(GetStatus { names: vec![name.clone()] })?.projects.into_iter().find(|it| it.project == name);
    let status = status.ok_or_else(|| Failure::not_found(format!("there is no project {name}")))?;
    let mut lists: Vec<FileList> =
        status.lists().into_iter().chain(status.compiler.iter().flat_map(|it| it.lists())).collect();
    let chosen = request.parameter("list");
    lists.retain(|list| chosen.map_or(!list.files.is_empty(), |chosen| list.name == chosen));
    let (start, size) = match chosen {
        Some(chosen) if lists.is_empty() => return Err(Failure::not_found(format!("there is no list `{chosen}`"))),
        Some(_) => (request.number("start", 0, u32::MAX as usize)?, FILES_ON_PAGE),
        None => (0, FILES_IN_SUMMARY),
    };
    let files = |list: &FileList| {
        let (total, named) = (list.files.len(), nameable(request, list));
        let all = Link { text: format!("All {}", count(total)), href: format!("?list={}", list.name) };
        Files {
            heading: format!("{} {}", count(total), list.meaning),
            names: named.iter().skip(start).take(size).map(|entry| file_row(request, &name, list, entry)).collect(),
            all: (chosen.is_none() && named.len() > size).then_some(all),
        }
    };
    html(&ProjectPage {
        frame: PageFrame::choosing(request, format!("Status of {name} - symtrail"), &[&name]),
        project: Link { text: name.clone(), href: request.site.link("xref", &name, b"") },
        state: State::of(&freshness[&name]),
        problems: problems(request, &status),
        details: details(request, &status),
        paging: chosen.and_then(|_| Paging::of(request, start, size, nameable(request, &lists[0]).len())),
        lists: lists.iter().map(files).collect(),
        is_one_list: chosen.is_some(),
    })
}

fn nameable<'a>(request: &Request, list: &FileList<'a>) -> &'a [String] {
    if request.index.is_unrestricted || !UNLINKED.contains(&list.name) { list.files } else { &[] }
}

fn file_row(request: &Request, project: &str, list: &FileList, entry: &str) -> (String, Option<String>) {
    let path = if WITH_ERRORS.contains(&list.name) { entry.split(": ").next().unwrap_or(entry) } else { entry };
    // A name that is not UTF-8 has lost its bytes by now.
    let is_linked = !UNLINKED.contains(&list.name) && !path.contains('\u{fffd}');
    let text = if list.name == "failed_units" && !request.index.is_unrestricted { path } else { entry };
    (text.to_owned(), is_linked.then(|| request.site.link("xref", project, path.as_bytes())))
}

fn problems(request: &Request, status: &ProjectStatus) -> Vec<String> {
    let of_compiler = status.compiler.as_ref().map_or(&[][..], |compiler| &compiler.problems);
    if request.index.is_unrestricted {
        return status.problem.iter().chain(of_compiler).cloned().collect();
    }
    let general = [
        status.problem.as_ref().map(|_| "answers about this project may be missing or out of date"),
        of_compiler.first().map(|_| "its compiler facts may be missing or out of date"),
    ];
    general.into_iter().flatten().map(str::to_owned).collect()
}

fn details(request: &Request, status: &ProjectStatus) -> Vec<(&'static str, String)> {
    let mut details = Vec::from_iter(status.updated.map(|time| ("Last change", date_and_time(time as i64))));
    details.extend(status.fetch.as_ref().map(|fetch| ("Last fetch", fetch.last_success())));
    details.extend(status.indexed.then(|| ("Contents", status.totals())));
    details.extend(status.commit.clone().map(|commit| ("Commit", commit)));
    details.extend(status.compiler.as_ref().map(|compiler| ("Compiler facts", format!("For {}", compiler.coverage()))));
    if request.index.is_unrestricted {
        details.push(("Source", status.source.clone()));
        details.extend(status.named_options().into_iter().map(|(name, value)| ("Option", format!("{name}: {value}"))));
    }
    details
}
