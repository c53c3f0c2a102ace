//! What a person may have meant by what they typed or pasted: a place, a trace, a message, or another tool's syntax.
//!
//! Which reading holds depends on what the index has. It is decided here, by ordinary requests, so that every front
//! end and every kind of service decides alike. No reading takes a match away from the query as it was typed.

use std::fmt;
use std::ops::ControlFlow;

use symtrail_query::{MAX_QUERY_BYTES, Message, places_in, reworded};

use crate::figures::counted;
use crate::{
    CheckQuery, Client, Ending, Error, FileMatch, FileTrait, LocatePlaces, PageRequest, ParsedQuery, Place, Query,
    QueryError, Result, Search, SearchAll, SearchPage, SortOrder, Warning, parse_query,
};

/// Beside a place, more words than this are the rest of a trace, and not terms.
const MAX_WORDS_BESIDE_PLACE: usize = 24;

/// A format is looked for by runs of so many of the message's words, in turn. Long runs are in few files.
const RUN_LENGTHS: [usize; 3] = [5, 3, 2];

/// How much of a message a format must spell, and how much ends the search for a better one, in percent.
const MIN_COVERAGE: usize = 34;
const GOOD_COVERAGE: usize = 67;

/// What stands in a search box, before the index is asked.
pub struct TypedQuery {
    text: String,
    parsed: std::result::Result<ParsedQuery, QueryError>,
}

/// What to search for.
pub struct Interpretation {
    /// The query as it was read, for showing.
    pub parsed: ParsedQuery,
    /// The same, with the files that have a pasted message first.
    pub query: Query,
    /// See [`PageRequest::ranks_lines`].
    pub ranks_lines: bool,
    /// The places that the text names, in its order. They come before all other results.
    pub frames: Vec<Frame>,
    /// What the reader should know of how the text was read.
    pub hints: Vec<Hint>,
}

/// A pasted place, and what it leads to.
pub struct Frame {
    /// The place.
    pub place: Place,
    /// The files that it may mean, each with that line unless the file is shorter.
    pub files: Vec<FileMatch>,
}

/// A remark on how a query was read.
pub struct Hint {
    /// It leads up to `query`.
    pub remark: &'static str,
    /// A query to show with it.
    pub query: String,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.remark, self.query)
    }
}

impl TypedQuery {
    /// Fails only if `text` is no query, and can be nothing else either.
    pub fn new(text: &str) -> Result<TypedQuery> {
        let may_be_pasted =
            || text.len() <= MAX_QUERY_BYTES && (Message::of(text).is_some() || !places_in(text).is_empty());
        match parse_query(text) {
            Err(error) if !may_be_pasted() => Err(error.into()),
            parsed => Ok(TypedQuery { text: text.to_owned(), parsed }),
        }
    }

    /// The text as a query, if it is one.
    pub fn query(&self) -> Option<&Query> {
        self.parsed.as_ref().ok().map(|parsed| &parsed.query)
    }

    /// Decides between the readings. A single word or a query with fields costs no request.
    pub fn interpret(&self, client: &Client, projects: &[String]) -> Result<Interpretation> {
        let asker = Asker { client, projects };
        let (frames, message) = (asker.frames(&self.text)?, Message::of(&self.text));
        let has_place = frames.iter().any(|frame| !frame.files.is_empty());
        let parsed = match self.parsed.clone() {
            _ if has_place && self.text.split_whitespace().count() > MAX_WORDS_BESIDE_PLACE => Ok(nothing()),
            Ok(parsed) if message.is_some() || has_place => {
                match client.ask(CheckQuery { query: parsed.query.clone() }) {
                    Err(Error::Query(error)) => Err(error),
                    checked => checked.map(|()| Ok(parsed))?,
                }
            }
            parsed => parsed,
        };
        // In so short a query, as in `llc -O2`, the minus is meant or else is pointed out.
        let excludes = parsed.as_ref().is_ok_and(|it| !it.excluded_words.is_empty());
        let message = message.filter(|it| frames.len() < 2 && !(excludes && it.text().split(' ').count() < 4));
        let has_operators =
            message.as_ref().is_some_and(|it| it.text().split(' ').any(|word| matches!(word, "AND" | "OR" | "NOT")));

        let (mut first, mut hints) = (None, Vec::new());
        if let Some(phrase) = message.as_ref().map(|it| it.query_for(&[it.text()])) {
            first = asker.if_found(&phrase)?;
            let remark = "The files that have these words as text come first. To find only those, use:";
            hints.extend((first.is_some() && has_operators).then_some(Hint { remark, query: phrase }));
        }
        if let Some(rewording) = reworded(&self.text).filter(|_| first.is_none() && !has_place) {
            let is_found = parsed.as_ref().map_or(Ok(false), |it| asker.has_match(&it.query))?;
            if !is_found && asker.if_found(&rewording.text)?.is_some() {
                let parsed = parse_query(&rewording.text)?;
                let hints =
                    vec![Hint { remark: "Nothing matches as typed, so this was read as:", query: rewording.text }];
                return Ok(Interpretation { hints, ..Interpretation::from(parsed) });
            }
            let remark = "Part of this was searched for as text. If it was meant as syntax, use:";
            hints.extend(rewording.is_likely.then_some(Hint { remark, query: rewording.text }));
        }
        if let Some(message) = message.as_ref().filter(|_| first.is_none() && hints.is_empty() && !has_operators)
            && let Some(query) = asker.format_of(message)?
        {
            first = Some(parse_query(&query)?.query);
            hints.push(Hint { remark: "No line has this text, but this format can print it, and comes first:", query });
        }

        let parsed = parsed.or_else(|error| if first.is_some() || has_place { Ok(nothing()) } else { Err(error) })?;
        let ranks_lines = first.is_some() || (message.is_some() && !has_operators);
        let query = match first {
            Some(first) => Query::Or(vec![Query::Preferred(Box::new(first), 1.0), parsed.query.clone()]),
            None => parsed.query.clone(),
        };
        Ok(Interpretation { parsed, query, ranks_lines, frames, hints })
    }
}

/// A query that no file matches.
fn nothing() -> ParsedQuery {
    ParsedQuery { query: Query::Or(Vec::new()), excluded_words: Vec::new(), with_words_quoted: String::new() }
}

impl From<ParsedQuery> for Interpretation {
    fn from(parsed: ParsedQuery) -> Interpretation {
        Interpretation {
            query: parsed.query.clone(),
            parsed,
            ranks_lines: false,
            frames: Vec::new(),
            hints: Vec::new(),
        }
    }
}

impl Interpretation {
    /// The files that the pasted places lead to.
    pub fn places(&self) -> impl Iterator<Item = &FileMatch> {
        self.frames.iter().flat_map(|frame| &frame.files)
    }

    /// The hints and the places that lead to no line, as sentences.
    pub fn notes(&self) -> Vec<Warning> {
        let mut notes = Vec::from_iter(self.hints.iter().map(Hint::to_string).chain(self.parsed.exclusion_note()));
        let lost = Vec::from_iter(self.frames.iter().filter(|frame| frame.files.is_empty()));
        notes.extend(match (&lost[..], self.frames.len()) {
            ([], _) => None,
            ([frame], _) => Some(format!("No searched file has the path `{}`.", frame.place.path)),
            (_, all) => Some(format!("{} of {} are in no searched file.", lost.len(), counted(all, "place"))),
        });
        let short = self.frames.iter().filter(|it| it.files.first().is_some_and(|file| file.lines.is_empty()));
        notes.extend(short.map(|Frame { place, .. }| format!("`{}` has no line {} now.", place.path, place.line)));
        notes.into_iter().map(Warning::Remark).collect()
    }

    /// One page of the places and then the files that match.
    pub fn page(&self, client: &Client, projects: Vec<String>, wanted: PageRequest) -> Result<SearchPage> {
        let (all, ranks_lines) = (self.places().count(), self.ranks_lines);
        let places = Vec::from_iter(self.places().skip(wanted.start).take(wanted.files).cloned());
        let (start, files) = (wanted.start.saturating_sub(all), wanted.files - places.len());
        let wanted = PageRequest { start, files, ranks_lines, ..wanted };
        let mut page = client.ask(Search { query: self.query.clone(), projects, page: wanted })?;
        page.files.splice(..0, places);
        page.total_files += all;
        page.notes.retain(|_| all == 0);
        Ok(page)
    }

    /// All the places and then all the files that match.
    pub fn stream(
        &self,
        client: &Client,
        projects: Vec<String>,
        mut take: impl FnMut(FileMatch) -> ControlFlow<()>,
    ) -> Result<Ending> {
        if self.places().cloned().try_for_each(&mut take).is_break() {
            return Ok(Ending::default());
        }
        let request = SearchAll { query: self.query.clone(), projects, ranks_lines: self.ranks_lines };
        let mut ending = client.stream(request, take)?;
        ending.notes.retain(|_| self.places().next().is_none());
        Ok(ending)
    }
}

struct Asker<'a> {
    client: &'a Client,
    projects: &'a [String],
}

impl Asker<'_> {
    fn frames(&self, text: &str) -> Result<Vec<Frame>> {
        let places = places_in(text);
        if places.is_empty() {
            return Ok(Vec::new());
        }
        let found = self.client.ask(LocatePlaces { places: places.clone(), projects: self.projects.to_vec() })?;
        let frames = places.into_iter().zip(found).map(|(place, files)| Frame { place, files });
        Ok(frames.filter(|frame| !frame.files.is_empty() || frame.place.has_extension()).collect())
    }

    /// In path order, which reads a file once, where ranking reads it for each rank. A query that cannot be compiled has
    /// no files.
    fn files(&self, query: &Query, page: PageRequest) -> Result<SearchPage> {
        let page = PageRequest { order: SortOrder::Path, blocks_to_count: 0, ..page };
        match self.client.ask(Search { query: query.clone(), projects: self.projects.to_vec(), page }) {
            Err(Error::Query(_)) => Ok(SearchPage::default()),
            outcome => outcome,
        }
    }

    fn has_match(&self, query: &Query) -> Result<bool> {
        Ok(self.files(query, PageRequest { files: 0, ..Default::default() })?.total_files > 0)
    }

    fn if_found(&self, text: &str) -> Result<Option<Query>> {
        let Ok(ParsedQuery { query, .. }) = parse_query(text) else { return Ok(None) };
        Ok(self.has_match(&query)?.then_some(query))
    }

    /// The query for the string that most likely printed `message`.
    fn format_of(&self, message: &Message) -> Result<Option<String>> {
        let (mut best, is_test) = ((MIN_COVERAGE - 1, None), Query::Is(FileTrait::Test));
        // A test may spell a whole message with its values, so it must fit better than other code.
        for (files, percent) in [(Query::Not(Box::new(is_test.clone())), 100), (is_test, 75)] {
            for runs in RUN_LENGTHS.map(|length| message.runs(length)).iter().filter(|runs| !runs.is_empty()) {
                let Ok(ParsedQuery { query, .. }) = parse_query(&message.query_for(runs)) else { break };
                let wanted = PageRequest { files: 100, lines_per_file: 50, ranks_lines: true, ..Default::default() };
                let found = self.files(&Query::And(vec![query, files.clone()]), wanted)?.files;
                for format in found.iter().flat_map(|file| &file.lines).filter_map(|line| message.format_in(&line.text))
                {
                    if format.coverage * percent / 100 > best.0 {
                        best = (format.coverage * percent / 100, Some(message.query_for(&[format.text])));
                    }
                }
                if best.0 >= GOOD_COVERAGE {
                    return Ok(best.1);
                }
            }
        }
        Ok(best.1)
    }
}
