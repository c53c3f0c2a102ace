//! What a URL asks for.

use std::borrow::Cow;
use std::time::Duration;

use axum::http::{HeaderMap, Uri, header};
use bstr::ByteSlice;
use percent_encoding::percent_decode_str;
use symtrail_protocol::{
    Ask, Caller, Cancel, Client, GetIndexInfo, IndexInfo, LocatePath, Location, MAX_DEPTH, NavigationOptions,
    NormalizePath, Open, ParsedQuery, PathContent, PathLookup, Result, SelectProjects, SessionOptions, Target,
    TargetFile, parse_query,
};

use crate::failure::Failure;
use crate::site::Website;

/// How long a search or a navigation question may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Request<'a> {
    pub site: &'a Website,
    /// One session serves the whole request. It has only what the caller may read.
    pub client: Client,
    pub index: IndexInfo,
    pub uri: &'a Uri,
    pub headers: &'a HeaderMap,
    parameters: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

impl<'a> Request<'a> {
    pub fn new(
        site: &'a Website,
        caller: &Caller,
        uri: &'a Uri,
        headers: &'a HeaderMap,
        cancel: Cancel,
    ) -> Result<Request<'a>> {
        let parameters = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let parameters = parameters.filter(|(_, value)| !value.trim().is_empty()).collect();
        let client =
            Client::new((site.connect)(SessionOptions { caller: caller.clone(), ..SessionOptions::default() }), cancel);
        Ok(Request { site, index: client.ask(GetIndexInfo {})?, client, uri, headers, parameters })
    }

    pub fn ask<R: Ask>(&self, request: R) -> Result<R::Answer> {
        self.client.ask(request)
    }

    /// A client for a search or a navigation question, with the time limit.
    pub fn limited(&self) -> Client {
        self.client.within(TIME_LIMIT)
    }

    /// What is at a place now.
    pub fn open(&self, location: &Location) -> Result<PathContent> {
        self.ask(Open { path: location.into() })
    }

    /// The projects that names, groups and globs stand for. No names mean all.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<String>> {
        self.ask(SelectProjects { names: names.iter().map(|name| name.as_ref().to_owned()).collect(), query: None })
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    /// Every value that is given under one of `names`.
    pub fn values(&self, names: &'static [&str]) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter(|(key, _)| names.contains(&&**key)).map(|(_, value)| &**value)
    }

    pub fn number(&self, name: &str, default: usize, most: usize) -> Result<usize, Failure> {
        let Some(written) = self.parameter(name) else { return Ok(default) };
        let number = written.trim().parse().ok().filter(|number| *number <= most);
        number.ok_or_else(|| Failure::bad_request(format!("`{name}` must be a whole number from 0 to {most}")))
    }

    /// The query string with one parameter set, or with `None` left out.
    pub fn with_parameter(&self, name: &str, value: Option<&str>) -> String {
        let others = self.parameters.iter().filter(|(key, _)| key != name && key != "start");
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(others)
            .extend_pairs(value.map(|value| (name, value)))
            .finish()
    }

    /// What follows the name of the page, as in `/xref/PROJECT/PATH`.
    pub fn location(&self) -> Result<Location, Failure> {
        let path: Vec<u8> = percent_decode_str(self.local_path()).collect();
        let mut parts = path.split_str("/").filter(|part| !part.is_empty()).skip(1);
        let project = parts.next().ok_or_else(|| Failure::not_found("the address names no project"))?;
        let location = Location { project: project.to_str_lossy().into_owned(), path: bstr::join("/", parts) };
        Ok(self.ask(NormalizePath { location })?)
    }

    /// The scheme and host by which the client came, for links that must be absolute.
    pub fn origin(&self) -> String {
        let is_secure = self.headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        let host = self.headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        format!("{}://{host}", if is_secure { "https" } else { "http" })
    }

    /// Whether a browser is opening a page. All of them then send this header, and scrapers do not.
    pub fn is_from_browser(&self) -> bool {
        self.headers.contains_key(header::UPGRADE_INSECURE_REQUESTS)
    }

    /// The projects as they were named. None means all.
    pub fn project_names(&self) -> Vec<&str> {
        self.values(&["project", "group"])
            .flat_map(|list| list.split(','))
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .collect()
    }

    pub fn projects(&self) -> Result<Vec<String>, Failure> {
        Ok(self.select(&self.project_names())?)
    }

    /// What is in the search box.
    pub fn query_text(&self) -> &str {
        self.parameter("query").unwrap_or_default()
    }

    /// The path, without the base path.
    pub fn local_path(&self) -> &str {
        self.uri.path().strip_prefix(&self.site.base).unwrap_or_default()
    }

    /// The last part of the path.
    pub fn page_name(&self) -> &str {
        self.uri.path().rsplit('/').next().unwrap_or_default()
    }

    pub fn target(&self) -> Result<Target, Failure> {
        self.target_in("target")
    }

    pub fn target_in(&self, parameter: &str) -> Result<Target, Failure> {
        Target::parse(self.parameter(parameter).unwrap_or_default(), |path| self.locate(path).map(TargetFile::Indexed))
    }

    pub fn navigation_options(&self) -> Result<NavigationOptions, Failure> {
        let flag = |name| match self.parameter(name) {
            None | Some("false") => Ok(false),
            Some("true") => Ok(true),
            Some(_) => Err(Failure::bad_request(format!("`{name}` must be true or false"))),
        };
        Ok(NavigationOptions {
            within: self.values(&["within"]).map(|glob| glob.trim().to_owned()).collect(),
            no_tests: flag("no_tests")?,
            direct: flag("direct")?,
            reads: flag("reads")?,
            depth: Some(self.number("depth", 0, MAX_DEPTH)?).filter(|depth| *depth > 0),
            arch: self.parameter("arch").map(|name| name.trim().to_owned()),
        })
    }

    /// Every parameter that has a value.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parameters.iter().map(|(name, value)| (&**name, &**value))
    }

    /// `PROJECT/path`, or a path in the one project that is named. It is never a path on the server's disk.
    pub fn locate(&self, path: &str) -> Result<Location, Failure> {
        let names = self.project_names().into_iter().map(str::to_owned).collect();
        match self.ask(LocatePath { path: path.into(), names, prefers_disk: false, allows_outside: false })? {
            PathLookup::Found(TargetFile::Indexed(place)) | PathLookup::NotIndexed { likeliest: Some(place), .. } => {
                Ok(place)
            }
            _ => Err(Failure::not_found(format!("`{path}` is in no project; write PROJECT/path"))),
        }
    }

    pub fn query(&self) -> Result<ParsedQuery, Failure> {
        Ok(parse_query(self.query_text())?)
    }
}
