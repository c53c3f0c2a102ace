use std::time::Instant;

use serde::{Serialize, Serializer};
use symtrail_protocol::figures::count;
use symtrail_protocol::{FileMatch, LineMatch, PageRequest, Search, Warning, sentences};
use utoipa::ToSchema;

use super::{full_path, reply, tag, with_fields};
use crate::api::{Endpoint, MAX_FILES, MAX_LINES_IN_ALL, MAX_START, note_early_end};
use crate::failure::{Failure, Reply};
use crate::opengrok::choices::{Choices, ORDERS};
use crate::opengrok::fields::{Asked, Fields};
use crate::request::Request;

const DEFAULT_FILES: usize = 125;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = V1SearchReply)]
struct SearchReply {
    time: u128,
    result_count: usize,
    start_document: usize,
    end_document: usize,
    #[serde(serialize_with = "in_order")]
    #[schema(value_type = HashMap<String, Vec<Hit>>)]
    results: Vec<(String, Vec<Hit>)>,
    /// What was not searched. OpenGrok has neither this nor `notes`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incomplete: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Hit {
    line: String,
    line_number: String,
    tag: Option<String>,
}

pub fn endpoint() -> Endpoint {
    with_fields(Endpoint::json::<SearchReply>("/api/v1/search", search, "A page of the files that match every field"))
        .number("start", 0, MAX_START, "How many files to pass over.")
        .count("maxresults", &format!("The most files to give: {DEFAULT_FILES} by default, and at most {MAX_FILES}."))
        .count("maxhitsperfile", "The most lines for each file. The default is all.")
        .choice("sort", &ORDERS.map(|(_, name, _)| name), "The order of the files.")
}

fn search(request: &Request) -> Reply {
    let began = Instant::now();
    let (Asked { parsed, mut notes, .. }, choices) = (Fields::of(request).read(request)?, Choices::for_api(request));
    let (start, files) =
        (request.number("start", 0, MAX_START)?, request.number("maxresults", DEFAULT_FILES, usize::MAX)?);
    let hits =
        Some(request.number("maxhitsperfile", 0, usize::MAX)?).filter(|hits| (1..=MAX_LINES_IN_ALL).contains(hits));
    let wanted = PageRequest {
        start,
        files: files.min(MAX_FILES),
        order: choices.order,
        lines_per_file: hits.unwrap_or(MAX_LINES_IN_ALL),
        lines_in_all: MAX_LINES_IN_ALL,
        files_to_count: usize::MAX,
        ..Default::default()
    };
    let projects = choices.project_names(request);
    let mut page = request.limited().ask(Search { query: parsed.query, projects, page: wanted })?;
    // OpenGrok's clients do not read `incomplete`. So they get an error if the answer was cut short, or if it would
    // look as though nothing matches. A lasting gap, such as one unreadable file, must not fail every other search.
    let awaits_indexing = |it: &Warning| matches!(it, Warning::ProjectBeingIndexed(_) | Warning::ProjectNotIndexed(_));
    let is_unfinished = page.is_timed_out() || page.incomplete.iter().any(awaits_indexing);
    if !page.incomplete.is_empty() && (is_unfinished || page.total_files == 0) {
        return Err(Failure::incomplete(&page.incomplete));
    }
    notes.extend(sentences(&page.notes));

    let end = start + page.files.len();
    note_early_end(&mut page, start, files);
    for file in page.files.iter().filter(|file| hits.is_none() && file.more_lines > 0) {
        let path = full_path(&file.project, &file.path);
        page.incomplete
            .push(Warning::Remark(format!("only the first {} lines of {path} are given", count(MAX_LINES_IN_ALL))));
    }
    reply(SearchReply {
        result_count: page.total_files,
        start_document: start,
        end_document: start.max(end.saturating_sub(1)),
        results: page.files.iter().map(|file| (full_path(&file.project, &file.path), hits_in(file))).collect(),
        incomplete: sentences(&page.incomplete),
        notes: [notes, choices.notes].concat(),
        time: began.elapsed().as_millis(),
    })
}

fn in_order<S: Serializer>(results: &[(String, Vec<Hit>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(results.iter().map(|(path, hits)| (path, hits)))
}

fn hits_in(file: &FileMatch) -> Vec<Hit> {
    if file.lines.is_empty() {
        return vec![Hit { line: "...".to_owned(), line_number: String::new(), tag: None }];
    }
    let language = file.language;
    let hit = |line: &LineMatch| Hit {
        line: with_matches_bold(line),
        line_number: line.number.to_string(),
        tag: line.defines.map(|kind| match &line.defined_in {
            Some(scope) => format!("{} in {scope}", tag(kind, language)),
            None => tag(kind, language).to_owned(),
        }),
    };
    file.lines.iter().map(hit).collect()
}

/// Unlike a page, this keeps control characters, since clients count columns in it.
fn with_matches_bold(LineMatch { text, spans, .. }: &LineMatch) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (mut html, mut shown) = (String::new(), 0);
    for span in spans.iter().filter(|span| !span.is_empty()) {
        html += &format!("{}<b>{}</b>", escaped(&text[shown..span.start]), escaped(&text[span.clone()]));
        shown = span.end;
    }
    html + &escaped(&text[shown..])
}
