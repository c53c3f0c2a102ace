//! What the tools that list matches share.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use symtrail_protocol::figures::counted;
use symtrail_protocol::{Case, LineMatch, Location, Query, Respell, Result, SuggestionKind, Value, Warning, composed};

use crate::page::Page;
use crate::scope::CallScope;

/// A longer line is cut to a window around its match. `read` gives the rest.
const MAX_LINE_CHARS: usize = 300;

/// How long a search goes on for the sake of its totals, once the page is full.
const COUNTING_TIME: Duration = Duration::from_millis(100);

const SPELLINGS_OFFERED: usize = 3;

#[derive(Default)]
pub struct MatchTally {
    pub files: usize,
    pub rows: usize,
    full_since: Option<Instant>,
    is_cut_short: bool,
}

impl MatchTally {
    /// Counts a file, and says whether to look for more.
    pub fn add(&mut self, rows: usize, page: &Page) -> ControlFlow<()> {
        (self.files, self.rows) = (self.files + 1, self.rows + rows);
        self.is_cut_short =
            page.is_full() && self.full_since.get_or_insert_with(Instant::now).elapsed() > COUNTING_TIME;
        if self.is_cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Such as `At least 3 lines in 2 files`.
    pub fn words(&self, noun: &str, page: &Page) -> String {
        let bound = if self.is_cut_short || !page.incomplete.is_empty() { "At least " } else { "" };
        match (self.files, self.rows) {
            (0, _) => "Nothing found".to_owned(),
            (files, 0) => format!("{bound}{}", counted(files, "file")),
            (files, rows) => format!("{bound}{} in {}", counted(rows, noun), counted(files, "file")),
        }
    }
}

/// Its text cut to a window, and its number, with the column if that was needed.
pub fn clipped(mut line: LineMatch) -> (String, String) {
    line.clip(MAX_LINE_CHARS);
    let place = if line.is_clipped { format!("{}:{}", line.number, line.column) } else { line.number.to_string() };
    (place, line.text)
}

pub fn remarked_row(place: &str, text: &str, remark: &str) -> String {
    let text = text.trim();
    if remark.is_empty() { format!("{place}: {text}") } else { format!("{place}: {text}  [{remark}]") }
}

/// A note for a word that found nothing, if others are near it.
pub fn respelled(scope: &CallScope, kind: SuggestionKind, word: &str, projects: &[String]) -> Result<Option<Warning>> {
    let request = Respell { kind, word: word.to_owned(), projects: projects.to_vec(), most: SPELLINGS_OFFERED };
    let near = scope.client.ask(request)?.best.into_iter().map(|other| other.text);
    let near = near.collect::<Vec<_>>().join(", ");
    Ok((!near.is_empty()).then(|| Warning::Remark(format!("these are spelled much like it: {near}"))))
}

/// Narrows a query to paths that start as `place` does. That may still admit a neighbour with a longer name.
pub fn narrowed(query: Query, place: Option<&Location>) -> Query {
    let Some(place) = place.filter(|place| !place.path.is_empty()) else { return query };
    let path = composed(&place.path);
    let valid = ByteSlice::utf8_chunks(&path[..]).next().map_or("", |chunk| chunk.valid());
    let start: String = valid.chars().map(|c| format!(r"\x{{{:x}}}", u32::from(c))).collect();
    Query::And(vec![query, Query::Path(Value::Regex(format!("^{start}")), Case::Sensitive)])
}

/// A glob with a `/` may start at the project's root, at the project's name, or at the folder that is searched.
pub fn readings_of_glob(written: &str, place: &Location) -> Vec<String> {
    let (sign, glob) = written.strip_prefix('!').map_or(("", written), |glob| ("!", glob));
    let glob = glob.strip_prefix("./").unwrap_or(glob);
    let from_name = glob.strip_prefix(&place.project).filter(|rest| rest.starts_with('/')).map(str::to_owned);
    let from_folder = (glob.contains('/') && !place.path.is_empty()).then(|| {
        let escaped = place
            .path
            .chars()
            .map(|c| if c.is_alphanumeric() || c == '/' || !c.is_ascii() { c.into() } else { format!(r"\{c}") });
        format!("{}/{glob}", escaped.collect::<String>())
    });
    [glob.to_owned()].into_iter().chain(from_name).chain(from_folder).map(|glob| format!("{sign}{glob}")).collect()
}
