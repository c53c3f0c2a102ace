//! `/api/v1/list`.

use std::collections::HashMap;

use serde::Serialize;
use symtrail_protocol::{
    CountCodeLines, FolderEntry, FolderEntryKind, FolderTotals, GetProjectTotals, GetSubfolderTotals, Location,
    PathContent,
};
use utoipa::ToSchema;

use super::{full_path, location, reply, with_path};
use crate::api::Endpoint;
use crate::failure::{Failure, Reply};
use crate::request::Request;

/// Lines of code are counted by lexing the files, so one listing counts them in at most this much text.
const MAX_COUNTED_BYTES: u64 = 64 << 20;

pub fn endpoint() -> Endpoint {
    with_path(Endpoint::bare::<Vec<Listed>>("/api/v1/list", list, "The entries of a folder, or the projects"))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Listed {
    path: String,
    is_directory: bool,
    size: Option<u64>,
    /// For a folder, the sum of all below it.
    num_lines: Option<u64>,
    /// The lines that are neither blank nor only comment. It is null for the biggest entries of a listing over 64 MiB.
    loc: Option<u64>,
    date: Option<i64>,
    /// Nothing has a description.
    #[schema(value_type = Option<String>)]
    description: (),
    path_description: &'static str,
    #[serde(skip)]
    location: Location,
    /// How much must be read to count `loc`.
    #[serde(skip)]
    bytes: u64,
}

impl Listed {
    fn folder(location: Location, totals: Option<&FolderTotals>) -> Listed {
        Listed {
            path: full_path(&location.project, &location.path),
            is_directory: true,
            size: None,
            num_lines: totals.map(|totals| totals.lines),
            loc: None,
            date: totals.and_then(|totals| totals.modified).map(in_milliseconds),
            description: (),
            path_description: "",
            location,
            bytes: totals.map_or(0, |totals| totals.bytes),
        }
    }

    fn entry(location: Location, entry: &FolderEntry, totals: Option<&FolderTotals>) -> Listed {
        let folder = Listed::folder(location, totals);
        let date = folder.date.or(Some(in_milliseconds(entry.modified)));
        if entry.kind == FolderEntryKind::Folder {
            return Listed { date, ..folder };
        }
        let num_lines = entry.lines.map(u64::from);
        Listed { is_directory: false, size: Some(entry.size), bytes: entry.size, num_lines, date, ..folder }
    }
}

fn list(request: &Request) -> Reply {
    let mut listing = entries(request, location(request)?)?;
    let mut with_text = Vec::from_iter(listing.iter_mut().filter(|entry| entry.num_lines.is_some()));
    with_text.sort_by_key(|entry| entry.bytes);
    let mut counted_bytes = 0;
    for entry in with_text {
        counted_bytes += entry.bytes;
        if counted_bytes > MAX_COUNTED_BYTES {
            break;
        }
        entry.loc = request.ask(CountCodeLines { location: entry.location.clone() })?;
    }
    reply(listing)
}

fn entries(request: &Request, here: Location) -> Result<Vec<Listed>, Failure> {
    if here.project.is_empty() {
        let listed = |project: String| {
            let totals = request.ask(GetProjectTotals { project: project.clone() })?;
            Ok(Listed::folder(Location { project, path: Vec::new() }, totals.as_ref()))
        };
        return request.index.projects.iter().cloned().map(listed).collect();
    }
    Ok(match request.open(&here)? {
        PathContent::Folder(entries) => {
            let totals: HashMap<_, _> =
                request.ask(GetSubfolderTotals { location: here.clone() })?.into_iter().collect();
            let listed = |entry: &FolderEntry| {
                let path = bstr::join("/", [&here.path, &entry.name].into_iter().filter(|part| !part.is_empty()));
                Listed::entry(Location { project: here.project.clone(), path }, entry, totals.get(&entry.name))
            };
            entries.iter().map(listed).collect()
        }
        PathContent::Text(file) => vec![Listed::entry(here, &file.entry, None)],
        PathContent::Other(entry) => vec![Listed::entry(here, &entry, None)],
    })
}

fn in_milliseconds(seconds: i64) -> i64 {
    seconds.saturating_mul(1000)
}
