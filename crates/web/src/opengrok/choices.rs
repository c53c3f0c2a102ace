//! Which projects a search covers and in what order, by its parameters or else by the cookies of the last one.

use axum::http::{HeaderValue, header};
use axum::response::Response;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use symtrail_protocol::SortOrder;
use symtrail_protocol::figures::counted;

use crate::failure::Failure;
use crate::request::Request;

const PROJECT_COOKIE: &str = "OpenGrokProject";
const SORT_COOKIE: &str = "OpenGrokSorting";

/// As a project's name, it overrides the cookie and the default projects.
pub const ALL_PROJECTS: &str = "*";

/// A browser drops a cookie of over 4 KiB, and would keep the one before.
const MAX_COOKIE_BYTES: usize = 4000;

/// The name in an address, and the one on a page.
pub const ORDERS: [(SortOrder, &str, &str); 3] = [
    (SortOrder::Rank, "relevancy", "relevance"),
    (SortOrder::Newest, "lastmodtime", "last change"),
    (SortOrder::Path, "fullpath", "path"),
];

#[derive(Default)]
pub struct Choices {
    /// `None` is every project that the caller may read.
    pub projects: Option<Vec<String>>,
    pub order: SortOrder,
    pub notes: Vec<String>,
}

impl Choices {
    pub fn for_page(request: &Request) -> Result<Choices, Failure> {
        let mut choices = Choices::default();
        choices
            .choose_order(request.parameter("sort").or(cookie(request, SORT_COOKIE).filter(|it| order(it).is_some())));
        let names = named_projects(request, &["project", "group"]);
        // A bookmark from a site with one project may call it anything.
        let has_one_project = request.index.is_unrestricted && request.index.projects.len() == 1;
        if request.parameter("searchall") == Some("true") || names == [ALL_PROJECTS] {
            return Ok(choices);
        }
        if names.is_empty() {
            choices.projects = remembered_projects(request).or_else(|| default_projects(request));
            return Ok(choices);
        }
        choices.choose_projects(request, &names);
        match (choices.projects.as_deref(), has_one_project) {
            (Some([]), true) => choices.projects = None,
            (Some([]), false) => drop(request.select(&names)?),
            _ => {}
        }
        Ok(choices)
    }

    pub fn for_api(request: &Request) -> Choices {
        let (mut choices, names) =
            (Choices::default(), named_projects(request, &["projects", "projects[]", "project"]));
        choices.choose_order(request.parameter("sort"));
        if !names.is_empty() {
            choices.choose_projects(request, &names);
        }
        choices
    }

    pub fn order_name(&self) -> &'static str {
        ORDERS.iter().find(|(order, ..)| *order == self.order).map_or("", |(_, name, _)| name)
    }

    /// If a cookie made any of these choices, the address that makes them outright, and so can be shared.
    pub fn spelled_out(&self, request: &Request) -> Option<String> {
        let mut added = form_urlencoded::Serializer::new(String::new());
        if request.parameter("sort").is_none() && self.order != SortOrder::Rank {
            added.append_pair("sort", self.order_name());
        }
        if request.values(&["project", "group", "searchall"]).next().is_none() && remembered_projects(request).is_some()
        {
            added.extend_pairs(self.projects.iter().flatten().map(|name| ("project", name)));
        }
        Some(added.finish()).filter(|added| !added.is_empty()).map(|added| format!("{}&{added}", request.uri))
    }

    pub fn project_names(&self, request: &Request) -> Vec<String> {
        self.projects.clone().unwrap_or_else(|| request.index.projects.clone())
    }

    /// Makes the browser keep what the request chose outright.
    pub fn remember(&self, request: &Request, response: &mut Response) {
        let names = self.projects.iter().flatten().map(|name| utf8_percent_encode(name, NON_ALPHANUMERIC).to_string());
        let names = Some(Vec::from_iter(names).join("%2C")).filter(|names| names.len() <= MAX_COOKIE_BYTES);
        let is_chosen = request.values(&["project", "group", "searchall", "nn"]).next().is_some();
        let sort = request.parameter("sort").filter(|name| order(name).is_some());
        let cookies =
            [(PROJECT_COOKIE, is_chosen.then(|| names.unwrap_or_default())), (SORT_COOKIE, sort.map(str::to_owned))];
        for (name, value) in cookies {
            let line =
                value.map(|value| format!("{name}={value}; Path={}/; SameSite=Lax; HttpOnly", request.site.base));
            if let Some(line) = line.and_then(|line| HeaderValue::try_from(line).ok()) {
                response.headers_mut().append(header::SET_COOKIE, line);
            }
        }
    }

    fn choose_order(&mut self, name: Option<&str>) {
        let unknown = "The results are by relevance, since `sort` is none of relevancy, lastmodtime and fullpath.";
        self.order = name.and_then(order).unwrap_or_default();
        self.notes.extend(name.filter(|name| order(name).is_none()).map(|_| unknown.to_owned()));
    }

    fn choose_projects(&mut self, request: &Request, names: &[&str]) {
        let (projects, unknown) = known_projects(request, names);
        self.notes.extend((unknown > 0).then(|| format!("Passed over {} of no project.", counted(unknown, "name"))));
        self.projects = Some(projects);
    }
}

pub fn order(name: &str) -> Option<SortOrder> {
    ORDERS.iter().find(|(_, known, _)| *known == name).map(|(order, ..)| *order)
}

/// Old addresses put a slash before each name.
pub fn named_projects<'a>(request: &'a Request, parameters: &'static [&str]) -> Vec<&'a str> {
    request.values(parameters).flat_map(listed).collect()
}

fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(|name| name.trim().trim_matches('/')).filter(|name| !name.is_empty())
}

/// The projects that the names stand for, and how many names stand for none.
fn known_projects(request: &Request, names: &[&str]) -> (Vec<String>, usize) {
    let each: Vec<Vec<String>> = names.iter().filter_map(|name| request.select(&[name]).ok()).collect();
    let mut projects = each.concat();
    projects.sort();
    projects.dedup();
    (projects, names.len() - each.len())
}

fn remembered_projects(request: &Request) -> Option<Vec<String>> {
    let list = cookie(request, PROJECT_COOKIE).filter(|_| request.parameter("nn") != Some("0"))?;
    let list = percent_decode_str(list).decode_utf8_lossy();
    Some(known_projects(request, &Vec::from_iter(listed(&list))).0).filter(|projects| !projects.is_empty())
}

fn default_projects(request: &Request) -> Option<Vec<String>> {
    let defaults = request.index.default_projects.clone();
    (!defaults.is_empty()).then(|| known_projects(request, &Vec::from_iter(defaults.iter().map(String::as_str))).0)
}

fn cookie<'a>(request: &'a Request, name: &str) -> Option<&'a str> {
    let lines = request.headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let mut pairs = lines.flat_map(|line| line.split(';')).filter_map(|pair| pair.trim().split_once('='));
    pairs.find(|(key, _)| *key == name).map(|(_, value)| value.trim_matches('"'))
}
