//! What the file page's scripts fetch once the code is showing.

use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use bstr::ByteSlice;
use serde_json::json;
use symtrail_protocol::{
    DocumentInfo, Error, FindPastPath, FolderEntry, FolderEntryKind, ListOutlineRows, Location, MapLines, MarkNames,
    NameMarks, Open, PathContent, PathVersion, ReadPassages,
};

use super::blame::{self, Strip};
use super::past::{Past, path_version};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::site::escaped;
use crate::source_markup::{self, CHUNK_LINES, SourceOptions};

/// The page of a file within both limits holds all of it.
const MAX_WHOLE_BYTES: usize = 4 << 20;
const MAX_WHOLE_LINES: u32 = 100_000;

/// How much of one line is shown at a time, in a whole file and in a part of one.
const WHOLE_LINE_BYTES: usize = 100_000;
const PART_LINE_BYTES: usize = 10_000;

/// What `part=rest` gives. `long-lines.js` counts on it.
const STRETCH_BYTES: usize = 32 << 10;

const MAX_OUTLINE_ROWS: usize = 50_000;

/// Every page view asks for this work, so it gets less time than a search.
const LINKS_TIME_LIMIT: Duration = Duration::from_secs(3);

/// The text file that a request is about.
#[derive(Clone, Copy)]
pub struct PageFile<'a> {
    pub request: &'a Request<'a>,
    pub location: &'a Location,
    pub past: Option<&'a Past>,
    pub document: &'a DocumentInfo,
}

impl PageFile<'_> {
    /// `None` if the request is for the page itself.
    pub fn part(&self) -> Option<Reply> {
        let parameter = |name| self.request.parameter(name);
        Some(match parameter("part") {
            _ if parameter("version").is_some_and(|version| version != self.version()) => {
                Ok((StatusCode::CONFLICT, "the file has changed since its page was loaded").into_response())
            }
            Some("card") => self.card(),
            Some("outline") => self.outline(),
            Some("lines") => self.chunk(),
            Some("rest") => self.stretch(),
            Some("committed") => self.committed_lines(),
            Some(_) => Err(Failure::bad_request("`part` must be card, outline, lines, rest or committed")),
            None if parameter("a") == Some("json") => Ok(self.blame_runs()),
            None if parameter("links") == Some("json") && self.past.is_none() => self.judged_links(),
            None => return None,
        })
    }

    /// A page names it when it asks for more, so that the lines of two versions are never mixed.
    pub fn version(&self) -> String {
        self.document.version.clone()
    }

    pub fn path(&self) -> PathVersion {
        path_version(self.location, self.past)
    }

    /// Some lines as the body of a page.
    pub fn markup(&self, lines: RangeInclusive<u32>, options: &SourceOptions) -> Result<String, Failure> {
        source_markup::source(&self.request.client, self.path(), self.document.lines(), lines, options)
    }

    fn text(&self) -> Result<String, Failure> {
        match self.request.ask(Open { path: self.path() })? {
            PathContent::Text(file) => Ok(file.text),
            _ => Err(Failure::not_found("that is not a text file")),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.document.bytes <= MAX_WHOLE_BYTES && self.document.lines() <= MAX_WHOLE_LINES
    }

    /// A line past the end means the last, since a file can shrink under a bookmark.
    pub fn asked_line(&self) -> Result<Option<u32>, Failure> {
        Ok(Some(self.line_parameter("line", 0)?.min(self.document.lines())).filter(|line| *line > 0))
    }

    pub fn options(&self) -> Result<SourceOptions<'_>, Failure> {
        Ok(SourceOptions {
            chosen_run: Some(self.line_parameter("run", 0)?).filter(|line| *line > 0),
            commit: self.past.map(|past| &past.version.commit),
            line_bytes: if self.is_whole() { WHOLE_LINE_BYTES } else { PART_LINE_BYTES },
            skipped_bytes: self.request.number("column", 1, u32::MAX as usize)?.saturating_sub(1),
            ..Default::default()
        })
    }

    pub fn links(&self, lines: &RangeInclusive<u32>) -> Result<NameMarks, Failure> {
        Ok(self
            .request
            .client
            .within(LINKS_TIME_LIMIT)
            .ask(MarkNames { location: self.location.clone(), lines: lines.clone() })?)
    }

    pub fn blame(&self) -> Result<Strip, Failure> {
        blame::strip(self.request, self.location, self.past)
    }

    fn line_parameter(&self, name: &str, default: u32) -> Result<u32, Failure> {
        Ok(self.request.number(name, default as usize, u32::MAX as usize)? as u32)
    }

    fn blame_runs(&self) -> Response {
        match self.blame() {
            Ok(strip) => Json(strip).into_response(),
            Err(failure) => crate::api::refusal(failure.status, &blame::refusal(&failure)),
        }
    }

    fn judged_links(&self) -> Reply {
        let links = self.links(&(self.line_parameter("line", 1)?..=self.line_parameter("last", u32::MAX)?))?;
        let text = self.text()?;
        let [several, unreferenced] =
            [&links.with_several_definitions, &links.unreferenced].map(|offsets| source_markup::places(&text, offsets));
        Ok(Json(json!({ "several": several, "unreferenced": unreferenced, "complete": links.is_complete }))
            .into_response())
    }

    fn outline(&self) -> Reply {
        let mut rows = self.request.ask(ListOutlineRows { path: self.path(), most: MAX_OUTLINE_ROWS + 1 })?;
        let is_complete = rows.len() <= MAX_OUTLINE_ROWS;
        rows.truncate(MAX_OUTLINE_ROWS);
        Ok(Json(json!({ "rows": rows, "is_complete": is_complete })).into_response())
    }

    /// The numbers that the lines `line` and `last` have in `commit`, for a permalink. They are `null` if either is not
    /// there.
    fn committed_lines(&self) -> Reply {
        let commit = self.request.parameter("commit").unwrap_or("HEAD");
        let numbers = self.request.ask(MapLines { location: self.location.clone(), revision: commit.to_owned() })?;
        let committed = |line: u32| *numbers.get((line as usize).checked_sub(1)?)?;
        let ends = committed(self.line_parameter("line", 1)?).zip(committed(self.line_parameter("last", 1)?));
        let has_file =
            match self.request.ask(FindPastPath { location: self.location.clone(), revision: commit.to_owned() }) {
                Err(Error::NotFound(_)) => false,
                found => found.map(|_| true)?,
            };
        let lines = ends.map(|(first, last)| json!({ "first": first, "last": last }));
        Ok(Json(json!({ "has_file": has_file, "lines": lines })).into_response())
    }

    /// The chunk that holds a line.
    fn chunk(&self) -> Reply {
        let before = self.asked_line()?.map_or(0, |line| (line - 1) / CHUNK_LINES * CHUNK_LINES);
        let markup = self.markup(before + 1..=before + CHUNK_LINES, &self.options()?)?;
        Ok(Html(markup).into_response())
    }

    /// Some more of a line that was cut, as markup.
    fn stretch(&self) -> Reply {
        let (line, skipped) = (self.asked_line()?.unwrap_or(1), self.options()?.skipped_bytes);
        let mut markup = String::new();
        self.request.client.stream(
            ReadPassages { path: self.path(), lines: line..=line, chosen_run: None },
            |passage| {
                let text = passage.text.trim_end_matches('\n');
                let stretch = text.floor_char_boundary(skipped)..text.floor_char_boundary(skipped + STRETCH_BYTES);
                crate::markup::push_text(&mut markup, &text[stretch]);
                ControlFlow::Continue(())
            },
        )?;
        Ok(Html(markup).into_response())
    }
}

/// A folder's entries, each as its name and its address from that folder. Both end in `/` for a folder.
pub fn tree(entries: &[FolderEntry], past: Option<&Past>) -> Response {
    let pin = past.map(Past::query).unwrap_or_default();
    let row = |FolderEntry { name, kind, .. }: &FolderEntry| {
        let slash = if *kind == FolderEntryKind::Folder { "/" } else { "" };
        [format!("{}{slash}", name.as_bstr()), format!("{}{slash}{pin}", escaped(name))]
    };
    Json(entries.iter().map(row).collect::<Vec<_>>()).into_response()
}
