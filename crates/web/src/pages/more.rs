//! "Lines Matching", which shows all of one file's results, and the lines that unfold around a result.

use std::ops::RangeInclusive;

use askama::Template;
use axum::response::{Html, IntoResponse};
use symtrail_protocol::figures::{count, counted};
use symtrail_protocol::{LineMatch, Open, PageRequest, PathContent, SearchFile, SearchPastFile, Warning};

use super::past::{Past, path_links, path_version};
use super::results::{Notices, RESULT_CHARS};
use super::{Link, PageFrame, html};
use crate::failure::{Failure, Reply};
use crate::markup;
use crate::request::Request;
use crate::search::SearchForm;

const MAX_MORE_LINES: usize = 32_767;
const MAX_CONTEXT_LINES: usize = 1000;

#[derive(Template)]
#[template(path = "more.html")]
struct MorePage {
    frame: PageFrame,
    breadcrumbs: Vec<Link>,
    notices: Notices,
    revision: Option<String>,
    notes: Vec<String>,
    query: String,
    summary: String,
    rows: String,
}

pub fn lines_matching(request: &Request, SearchForm { meant, reading, notes, .. }: SearchForm) -> Reply {
    let location = request.location()?;
    let (query, past) = (meant.query.clone(), Past::of(request, &location)?);
    let ((lines, more_lines), mut incomplete) = match &past {
        Some(past) => {
            let path = path_version(&location, Some(past));
            (request.limited().ask(SearchPastFile { query, path, most: MAX_MORE_LINES })?, Vec::new())
        }
        None => {
            let wanted = PageRequest { lines_per_file: MAX_MORE_LINES, ..Default::default() };
            let mut page = request.limited().ask(SearchFile { query, location: location.clone(), page: wanted })?;
            (page.files.pop().map(|file| (file.lines, file.more_lines)).unwrap_or_default(), page.incomplete)
        }
    };
    if more_lines > 0 {
        incomplete.push(Warning::Remark(format!(
            "only the first {} lines are shown; `symtrail search` lists them all",
            count(lines.len())
        )));
    }
    html(&MorePage {
        frame: PageFrame::at(request, &location),
        breadcrumbs: path_links(request, &location, past.as_ref(), false),
        revision: past.as_ref().map(|past| past.version.commit.short().to_owned()),
        notices: Notices::of_search(request, request.uri.path(), &meant, incomplete),
        notes,
        query: reading,
        summary: counted(lines.len() + more_lines, "line"),
        rows: markup::rows(
            &(request.site.link("xref", &location.project, &location.path)
                + &past.as_ref().map(Past::query).unwrap_or_default()),
            lines.iter().map(|line| (line, line.remark())),
        ),
    })
}

/// The rows for `lines=3-5,9-12`, as far as the file has them.
pub fn context(request: &Request) -> Reply {
    let (location, ranges) = (request.location()?, line_ranges(request.parameter("lines").unwrap_or_default())?);
    let past = Past::of(request, &location)?;
    let PathContent::Text(file) = request.ask(Open { path: path_version(&location, past.as_ref()) })? else {
        return Err(Failure::not_found("that is not a text file"));
    };
    let (mut numbered, mut lines) = ((1..).zip(file.text.split_terminator('\n')).peekable(), Vec::new());
    for range in ranges {
        while let Some((number, text)) = numbered.next_if(|(number, _)| number <= range.end()) {
            if range.contains(&number) {
                let mut line = LineMatch { number, text: text.to_owned(), ..Default::default() };
                line.clip(RESULT_CHARS);
                lines.push(line);
            }
        }
    }
    let link = request.site.link("xref", &location.project, &location.path)
        + &past.as_ref().map(Past::query).unwrap_or_default();
    Ok(Html(markup::rows(&link, lines.iter().map(|line| (line, String::new())))).into_response())
}

/// In the order of their starts.
fn line_ranges(written: &str) -> Result<Vec<RangeInclusive<u32>>, Failure> {
    let range =
        |text: &str| text.split_once('-').and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
    let ranges: Option<Vec<RangeInclusive<u32>>> = written.split(',').map(range).collect();
    let mut ranges = ranges.ok_or_else(|| Failure::bad_request("`lines` takes ranges, as in 3-5,9-12"))?;
    if ranges.iter().cloned().flatten().nth(MAX_CONTEXT_LINES).is_some() {
        return Err(Failure::bad_request(format!("that is more than {MAX_CONTEXT_LINES} lines, which is the limit")));
    }
    ranges.sort_by_key(|range| *range.start());
    Ok(ranges)
}
