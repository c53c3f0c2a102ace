//! Two versions of a file, compared.

use askama::Template;
use axum::http::header;
use axum::response::IntoResponse;
use bstr::ByteSlice;
use symtrail_diff::{Section as DiffSection, compare, patch};
use symtrail_protocol::figures::bytes;
use symtrail_protocol::{
    FindPastPath, Location, MAX_COMPARED_BYTES, PathContent, PathVersion, RawFile, ReadPastText, ReadRaw, line_ends,
};

use super::navigation::Tabs;
use super::{Link, PageFrame, breadcrumbs, html};
use crate::diff_markup::{DiffTable, Side};
use crate::failure::{Failure, Reply};
use crate::request::Request;

pub const CONTEXT_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    SideBySide,
    Unified,
    Text,
    Old,
    New,
}

/// With OpenGrok's two names for each, and its tab.
const FORMATS: [(Format, [&str; 2], &str); 5] = [
    (Format::SideBySide, ["s", "sdiff"], "Side by side"),
    (Format::Unified, ["u", "udiff"], "Unified"),
    (Format::Old, ["o", "old"], "Old"),
    (Format::New, ["n", "new"], "New"),
    (Format::Text, ["t", "text"], "Patch"),
];

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffPage {
    frame: PageFrame,
    breadcrumbs: Vec<Link>,
    old: Link,
    new: Link,
    log: String,
    folding: Link,
    download: String,
    tabs: Tabs,
    notice: Option<String>,
    remark: Option<String>,
    rows: Option<String>,
    patch: Option<String>,
}

/// One of the two versions.
struct Compared {
    path: Vec<u8>,
    version: PathVersion,
    link: Link,
    /// `None` if it is binary.
    text: Option<String>,
}

pub fn diff(request: &Request) -> Reply {
    let location = request.location()?;
    let written = request.parameter("format").unwrap_or("s");
    let format = FORMATS.iter().find(|(_, names, _)| names.contains(&written)).map(|(format, ..)| *format);
    let format = format.ok_or_else(|| Failure::bad_request("`format` must be s, u, t, o or n"))?;
    let from =
        request.parameter("r1").ok_or_else(|| Failure::bad_request("`r1` must name the revision to start from"))?;
    let (old, new) =
        (read(request, &location, from)?, read(request, &location, request.parameter("r2").unwrap_or(""))?);

    let is_full = request.parameter("full") == Some("1");
    let context = if is_full { usize::MAX } else { CONTEXT_LINES };
    let sections = sections(&old, &new, context);
    let contents = [&old, &new].map(|side| side.bytes(request));
    let ends = line_ends(&contents[0]).zip(line_ends(&contents[1])).filter(|(old, new)| old != new);
    let remark = ends
        .filter(|_| old.text.is_some())
        .map(|(old, new)| format!("The line ends are {old} in the first, and {new} in the second."));
    let heading = {
        let [old, new] = [("a", &old), ("b", &new)].map(|(top, side)| name_in_patch(top, &side.path));
        format!("--- {old}\n+++ {new}\n")
    };
    if request.parameter("action") == Some("download") {
        let disposition = super::raw::attachment(&[&location.path[..], b".diff"].concat());
        let headers =
            [(header::CONTENT_TYPE, "text/plain; charset=utf-8"), (header::CONTENT_DISPOSITION, &disposition)];
        // A checkout may have other line ends than its commit, and git cannot patch UTF-16.
        let is_exact = (ends.is_none() || new.version.past.is_some()) && !contents.iter().any(|it| it.contains(&0));
        let hunks = match sections {
            _ if is_exact && contents[0] != contents[1] && contents.iter().all(|it| it.len() <= MAX_COMPARED_BYTES) => {
                patch_of_bytes(&contents, context)
            }
            sections => patch(&sections.map_err(Failure::bad_request)?).into_bytes(),
        };
        return Ok((headers, [heading.into_bytes(), hunks].concat()).into_response());
    }

    let with = |name, value| format!("?{}", request.with_parameter(name, value));
    let unfolded = with("full", Some("1"));
    let table = |sections| {
        DiffTable::new(request, sections, [&old, &new].map(|side| Some(side.version.clone())), Some(&unfolded))
    };
    let rows = sections.as_deref().ok().and_then(|sections| match format {
        Format::SideBySide => Some(table(sections).side_by_side()),
        Format::Unified => Some(table(sections).one_column(&[Side::Old, Side::New])),
        Format::Old => Some(table(sections).one_column(&[Side::Old])),
        Format::New => Some(table(sections).one_column(&[Side::New])),
        Format::Text => None,
    });
    let tabs = FORMATS.iter().map(|(other, [name, _], text)| {
        (Link { text: (*text).to_owned(), href: with("format", Some(name)) }, *other == format)
    });
    html(&DiffPage {
        frame: PageFrame::at(request, &location),
        breadcrumbs: breadcrumbs(request, &location, false),
        log: request.site.link("history", &location.project, &location.path),
        folding: match is_full {
            true => Link { text: "Changes only".to_owned(), href: with("full", None) },
            false => Link { text: "Whole file".to_owned(), href: unfolded.clone() },
        },
        download: with("action", Some("download")),
        tabs: tabs.collect(),
        patch: sections.as_deref().ok().filter(|_| format == Format::Text).map(|sections| heading + &patch(sections)),
        remark,
        notice: sections.err(),
        rows,
        old: old.link,
        new: new.link,
    })
}

impl Compared {
    /// Empty if they cannot be had at once.
    fn bytes(&self, request: &Request) -> Vec<u8> {
        if let Ok(RawFile::Whole(bytes)) = request.ask(ReadRaw { path: self.version.clone() }) {
            bytes
        } else {
            Vec::new()
        }
    }
}

/// Hunks that keep the files' own line ends and encoding, as `git apply` needs. Each byte stands for one character.
fn patch_of_bytes(contents: &[Vec<u8>; 2], context: usize) -> Vec<u8> {
    let [old, new] = contents.each_ref().map(|bytes| String::from_iter(bytes.iter().copied().map(char::from)));
    patch(&compare(&old, &new, context)).chars().map(|byte| byte as u8).collect()
}

/// `/PROJECT/path@REVISION`, or a revision of the page's own file. Without a revision, the file as it is now.
fn read(request: &Request, own: &Location, written: &str) -> Result<Compared, Failure> {
    /// How many of the last `@` may be the one before the revision.
    const MAX_READINGS: usize = 8;
    let Some(written) = written.strip_prefix('/').filter(|written| written.contains('@')) else {
        return read_at(request, own, written);
    };
    // Projects, paths and revisions can all hold `@`. The first reading that names something wins.
    let reading = |(at, _)| {
        let place: &str = &written[..at];
        let (project, path) = place.split_once('/').unwrap_or((place, ""));
        let path = bstr::join("/", path.split('/').filter(|name| !name.is_empty()));
        (Location { project: project.to_owned(), path }, &written[at + 1..])
    };
    let mut readings: Vec<_> = written.rmatch_indices('@').take(MAX_READINGS).map(reading).collect();
    readings.sort_by_key(|(location, _)| location.path != own.path);
    let mut outcomes = readings.iter().map(|(location, revision)| read_at(request, location, revision));
    outcomes.next().expect("there is an `@`").or_else(|failure| outcomes.find_map(Result::ok).ok_or(failure))
}

fn read_at(request: &Request, location: &Location, revision: &str) -> Result<Compared, Failure> {
    let Location { project, path } = location;
    let describe = |path: &[u8], when: &str| format!("{project}/{} {when}", path.as_bstr());
    if revision.is_empty() {
        let text = match request.open(&Location::new(project, path))? {
            PathContent::Text(file) => Some(file.text),
            PathContent::Other(_) => None,
            PathContent::Folder(_) => return Err(Failure::not_found(describe(path, "is a folder, and not a file"))),
        };
        let link = Link { text: describe(path, "as it is now"), href: request.site.link("xref", project, path) };
        return Ok(Compared { path: path.clone(), version: location.into(), link, text });
    }
    let version = request.ask(FindPastPath { location: location.clone(), revision: revision.to_owned() })?;
    let link = Link {
        text: describe(&version.path, &format!("at {}", version.commit.short())),
        href: request.site.link_at("xref", project, &version.path, &version.commit),
    };
    Ok(Compared {
        text: request.ask(ReadPastText { location: location.clone(), past: version.clone() })?,
        path: version.path.clone(),
        version: PathVersion { location: location.clone(), past: Some(version) },
        link,
    })
}

/// The error says why there is nothing to show.
fn sections<'a>(old: &'a Compared, new: &'a Compared, context: usize) -> Result<Vec<DiffSection<'a>>, String> {
    match (&old.text, &new.text) {
        (Some(old), Some(new)) if old == new => Err("The text is the same in both.".to_owned()),
        (Some(old), Some(new)) if old.len().max(new.len()) <= MAX_COMPARED_BYTES => Ok(compare(old, new, context)),
        (Some(_), Some(_)) => Err(format!("A file over {} is not compared.", bytes(MAX_COMPARED_BYTES as u64))),
        _ => Err("A binary file is not compared.".to_owned()),
    }
}

/// Quoted as git does it, if the name could pass for more than a name.
fn name_in_patch(top: &str, path: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    let escape = |byte: &u8| if is_plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") };
    let name = format!("{top}/{}", path.iter().map(escape).collect::<String>());
    if path.iter().all(is_plain) { name } else { format!("\"{name}\"") }
}
