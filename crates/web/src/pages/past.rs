//! What `r=` asks for, and the links between a page and its past.

use std::time::Duration;

use symtrail_protocol::{
    CommitId, Error, FindPastPath, FindRepository, GetHead, HasFile, ListOutlineRows, Location, MapLines, Occurrence,
    OutlineRow, PastPath, PathVersion, RawFile, ReadRaw, Role, TargetFile, name_parts,
};

use super::{Link, breadcrumbs};
use crate::failure::Failure;
use crate::request::Request;
use crate::site::escaped;

/// A page does not wait longer than this for its permalink.
const PERMALINK_PATIENCE: Duration = Duration::from_millis(250);

/// A file or folder at the revision that the request names.
pub struct Past {
    /// The folder of the project where its repository begins.
    pub top: Vec<u8>,
    pub version: PastPath,
}

impl Past {
    /// `None` without `r=`.
    pub fn of(request: &Request, location: &Location) -> Result<Option<Past>, Failure> {
        let Some(revision) = request.parameter("r") else { return Ok(None) };
        let top = request.ask(FindRepository { location: location.clone() })?;
        let version = request.ask(FindPastPath { location: location.clone(), revision: revision.to_owned() })?;
        Ok(Some(Past { top, version }))
    }

    /// Under the name of that time. Each folder stays at the revision, if it lies in the same repository.
    pub fn breadcrumbs(&self, request: &Request, project: &str) -> Vec<Link> {
        let then = Location { project: project.to_owned(), path: self.version.path.clone() };
        let mut links = breadcrumbs(request, &then, self.version.is_folder);
        let above = self.top.split(|byte| *byte == b'/').filter(|name| !name.is_empty()).count();
        links.iter_mut().skip(above).for_each(|link| link.href += &self.query());
        links
    }

    /// If the file has not changed since, the index knows it better.
    pub fn target_file(&self, request: &Request, location: &Location) -> Result<TargetFile, Failure> {
        let RawFile::Whole(bytes) = request.ask(ReadRaw { path: path_version(location, Some(self)) })? else {
            return Err(Failure::not_found("that is not a text file"));
        };
        Ok(match request.ask(ReadRaw { path: location.into() }) {
            Ok(RawFile::Whole(now)) if now == bytes => TargetFile::Indexed(location.clone()),
            _ => TargetFile::Past(location.clone(), bytes),
        })
    }

    pub fn query(&self) -> String {
        format!("?r={}", self.version.commit)
    }
}

/// What the heading of a file or folder offers.
pub struct HistoryLinks {
    pub log: String,
    pub permalink: Option<String>,
    /// On a page at a revision.
    pub revision: Option<RevisionLinks>,
}

pub struct RevisionLinks {
    pub commit: Link,
    pub current: Option<String>,
    pub comparison: Option<String>,
}

impl HistoryLinks {
    /// `None` outside a repository.
    pub fn of(request: &Request, location: &Location, past: Option<&Past>) -> Option<HistoryLinks> {
        let Location { project, path } = location;
        let link = |page| request.site.link(page, project, path);
        let Some(past @ Past { top, version }) = past else {
            let head = request.client.within(PERMALINK_PATIENCE).ask(GetHead { location: location.clone() });
            // Where that cannot be told, as when a shard has no publisher, the linked page says why.
            if head.is_err()
                && matches!(request.ask(FindRepository { location: location.clone() }), Err(Error::NotFound(_)))
            {
                return None;
            }
            let permalink = head.ok().flatten().map(|commit| format!("?r={commit}"));
            return Some(HistoryLinks { log: link("history"), permalink, revision: None });
        };
        let is_file_now = request.ask(HasFile { location: location.clone() }).unwrap_or(false);
        let is_folder_now = version.is_folder && request.open(&Location::new(project, path)).is_ok();
        Some(HistoryLinks {
            log: request.site.link("history", project, &version.path) + &past.query(),
            permalink: Some(past.query()),
            revision: Some(RevisionLinks {
                commit: commit_link(request, project, top, &version.commit),
                current: (is_file_now || is_folder_now).then(|| link("xref")),
                comparison: is_file_now.then(|| format!("{}?r1={}", link("diff"), version.commit)),
            }),
        })
    }
}

pub fn commit_link(request: &Request, project: &str, top: &[u8], commit: &CommitId) -> Link {
    Link { text: commit.short().to_owned(), href: request.site.link_at("commit", project, top, commit) }
}

/// The index knows only today's files. This moves what it found in one of them to the revision that the request
/// names, if every line was there already, and gives the address of the file that the lines belong to.
pub fn stay_at_revision(request: &Request, found: &mut [Occurrence]) -> Option<String> {
    let (revision, here) = (request.parameter("r")?, request.location().ok()?);
    let query = format!("?r={}", escaped(revision.as_bytes()));
    let Occurrence { project, path, .. } = &found[0];
    if project.is_empty() {
        return Some(request.site.link("xref", &here.project, &here.path) + &query);
    }
    let href = request.site.link("xref", project, path) + &query;
    let numbers = request.ask(MapLines { location: found[0].location(), revision: revision.to_owned() }).ok()?;
    // A definition whose first line has changed since is found by its name.
    let by_name = |each: &Occurrence| {
        let (location, name) = (each.extent.as_ref().map(|_| each.location())?, &each.symbol.name);
        let past = request.ask(FindPastPath { location: location.clone(), revision: revision.to_owned() }).ok();
        let rows = request
            .ask(ListOutlineRows { path: PathVersion { location, past: Some(past?) }, most: usize::MAX })
            .ok()?;
        let is_it = |row: &&OutlineRow| {
            name_parts(&row.name).last() == Some(name) && row.is_definition == (each.symbol.role == Role::Definition)
        };
        Some(rows.iter().filter(is_it).min_by_key(|row| row.line.abs_diff(each.line.number))?.line as usize)
    };
    let then = |each: &Occurrence| numbers.get(each.line.number as usize - 1)?.or_else(|| by_name(each));
    let moved: Option<Vec<usize>> = found.iter().map(then).collect();
    found.iter_mut().zip(moved?).for_each(|(each, number)| each.line.number = number as _);
    Some(href)
}

pub fn path_links(request: &Request, location: &Location, past: Option<&Past>, is_folder: bool) -> Vec<Link> {
    past.map_or_else(|| breadcrumbs(request, location, is_folder), |past| past.breadcrumbs(request, &location.project))
}

/// The page's file or folder, at the revision if the request names one.
pub fn path_version(location: &Location, past: Option<&Past>) -> PathVersion {
    PathVersion { location: location.clone(), past: past.map(|past| past.version.clone()) }
}
