//! Searching history: what is asked, and what is found.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde::{Deserialize, Serialize};
use symtrail_query::MAX_QUERY_BYTES;

use crate::figures::counted;
use crate::{
    Case, ChangedFile, Client, Error, LocatePath, Location, LogEntry, Navigate, Occurrence, Open, PathContent,
    PathLookup, Pattern, PatternOptions, QueryError, Question, Result, SelectProjects, Target, TargetFile, Warning,
};

/// What a commit must have. With nothing set, every commit matches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommitFilter {
    /// It changes how many times a file has this text, as with `git log -S`.
    pub text: Option<String>,
    /// It adds or removes a line that matches this regex, as with `git log -G`.
    pub regex: Option<String>,
    /// A regex for its author's `Name <address>`.
    pub author: Option<String>,
    /// A regex for its message.
    pub message: Option<String>,
    /// The earliest author date, in seconds since 1970.
    pub since: Option<i64>,
    /// The latest.
    pub until: Option<i64>,
}

impl CommitFilter {
    /// Sets the dates from text such as `2024-05-01`, `2024-05-01T12:00Z` or `2 weeks ago`. A day counts in whole.
    pub fn between(self, since: Option<&str>, until: Option<&str>) -> Result<CommitFilter> {
        const LAST_SECOND: i64 = 24 * 60 * 60 - 1;
        let read = |written: Option<&str>, into_day| {
            let unknown = |it| Error::Invalid(format!("`{it}` is no date; write 2024-05-01, or `2 weeks ago`"));
            written.map(|it| seconds(it.trim(), into_day).ok_or_else(|| unknown(it))).transpose()
        };
        Ok(CommitFilter { since: read(since, 0)?, until: read(until, LAST_SECOND)?, ..self })
    }

    /// Whether it depends on the text of files.
    pub fn asks_about_changes(&self) -> bool {
        self.text.is_some() || self.regex.is_some()
    }

    /// The error says why it cannot be searched for.
    pub fn check(&self) -> std::result::Result<(), String> {
        let mut texts = [&self.text, &self.regex, &self.author, &self.message].into_iter().flatten();
        match texts.any(|text| text.is_empty() || text.len() > MAX_QUERY_BYTES || text.contains('\0')) {
            true => Err(format!("a text to find in history has 1 to {MAX_QUERY_BYTES} bytes, and no NUL")),
            false => Ok(()),
        }
    }

    /// What the lines match that make a change count.
    pub fn changed_line_pattern(&self) -> std::result::Result<Option<Pattern>, QueryError> {
        let options = PatternOptions { case: Case::Sensitive, fixed: self.regex.is_none(), ..Default::default() };
        let lines = match (&self.regex, &self.text) {
            (Some(regex), _) => vec![regex.as_str()],
            (None, text) => text.iter().flat_map(|text| text.lines()).filter(|line| !line.is_empty()).collect(),
        };
        (!lines.is_empty()).then(|| Pattern::new(&lines, options)).transpose()
    }
}

fn seconds(written: &str, into_day: i64) -> Option<i64> {
    let in_utc = |time: DateTime| Some(time.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp().as_second());
    if let Ok(day) = Date::strptime("%Y-%m-%d", written) {
        return Some(in_utc(day.into())? + into_day);
    }
    let ago = || {
        let span: Span = written.replace('.', " ").parse().ok()?;
        Some(Timestamp::now().to_zoned_datetime(TimeZone::UTC).checked_sub(span.abs()).ok()?.timestamp().as_second())
    };
    let exact = written.parse::<Timestamp>().ok().map(Timestamp::as_second);
    exact.or_else(|| in_utc(written.parse().ok()?)).or_else(ago)
}

/// What a log is of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LogSubject {
    /// Files or folders. A folder stands for the repositories below it too.
    pub places: Vec<Location>,
    /// Only these lines of the one file, as it is now.
    pub lines: Option<RangeInclusive<u32>>,
    /// The name of the definition that they are.
    pub name: Option<String>,
    /// What the reader should know of how it was chosen.
    pub notes: Vec<Warning>,
}

impl LogSubject {
    /// A whole file or folder.
    pub fn at(place: Location) -> LogSubject {
        LogSubject { places: vec![place], ..Default::default() }
    }

    /// Reads a path, `PATH:LINE`, `PATH:FIRST-LAST` or a [`Target`]. With none, it is all the projects that `names`
    /// stand for. `prefers_disk` is as in [`LocatePath`].
    pub fn read(client: &Client, written: Option<&str>, names: &[String], prefers_disk: bool) -> Result<LogSubject> {
        let projects = || client.ask(SelectProjects { names: names.to_vec(), query: None });
        let Some(written) = written else {
            return Ok(LogSubject {
                places: projects()?.iter().map(|it| Location::new(it, b"")).collect(),
                ..Default::default()
            });
        };
        let look_up = |path: &str| {
            client.ask(LocatePath { path: path.into(), names: names.to_vec(), prefers_disk, allows_outside: false })
        };
        let locate = |path: &str| match look_up(path)? {
            PathLookup::Found(TargetFile::Indexed(place)) | PathLookup::NotIndexed { likeliest: Some(place), .. } => {
                Ok(place)
            }
            _ => Err(Error::NotFound(format!("`{path}` is in no project, and nothing is defined under that name"))),
        };
        if let PathLookup::Found(TargetFile::Indexed(place)) = look_up(written)? {
            return Ok(LogSubject::at(place));
        }
        let range = written
            .rsplit_once(':')
            .filter(|(path, _)| path.rsplit_once(':').is_none_or(|(_, it)| it.parse::<u32>().is_err()));
        if let Some((path, lines)) = range.and_then(|(path, lines)| Some((path, line_range(lines)?))) {
            return Ok(LogSubject { lines: Some(lines), ..LogSubject::at(locate(path)?) });
        }
        let target = Target::parse(written, |path| locate(path).map(TargetFile::Indexed))?;
        // A deleted file is written much like a qualified name.
        match (LogSubject::of_definition(client, &target, projects()?), &target) {
            (Err(Error::NotFound(_) | Error::Invalid(_)), Target::Name(_)) => Ok(LogSubject::at(locate(written)?)),
            (subject, _) => subject,
        }
    }

    /// The lines of the definition that `target` most likely means.
    pub fn of_definition(client: &Client, target: &Target, projects: Vec<String>) -> Result<LogSubject> {
        let answer = client.ask(Navigate::new(Question::Def, target.clone(), projects))?;
        let all = Vec::from_iter(answer.results.iter().filter(|found| !found.project.is_empty()));
        let is_the_target = |found: &&&Occurrence| matches!(target, Target::Position(it) if it.line == found.line.number as usize && it.file.location() == Some(&found.location()));
        let own = all.iter().find(is_the_target);
        let found = own
            .or(all.first())
            .ok_or_else(|| Error::NotFound(format!("no definition of `{}` is indexed", answer.subject)))?;
        let (place, line) = (found.location(), found.line.number);
        if found.symbol.kind == Some(crate::Kind::File) {
            return Ok(LogSubject::at(place));
        }
        let lines = match (&found.extent, client.ask(Open { path: (&place).into() })?) {
            (Some(extent), PathContent::Text(file)) => {
                let before = file.text.get(..extent.bytes.start).map(|text| text.matches('\n').count() as u32);
                before.map_or(line, |before| line.min(before + 1))..=extent.last_line
            }
            _ => line..=line,
        };
        let others = (own.is_none() && all.len() > 1).then(|| {
            let count = counted(all.len(), "definition");
            Warning::Remark(format!(
                "Of {count}, this is about the one at {place}:{line}. For another, write PATH:LINE:NAME."
            ))
        });
        let name = Some(found.symbol.name.clone());
        Ok(LogSubject { places: vec![place], lines: Some(lines), name, notes: Vec::from_iter(others) })
    }
}

fn line_range(written: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = written.split_once('-').unwrap_or((written, written));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|lines| *lines.start() > 0 && !lines.is_empty())
}

/// One commit that a search found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FoundCommit {
    /// The folder at which its repository begins.
    pub repository: Location,
    /// The commit. Its `files` are not filled in.
    pub entry: LogEntry,
    /// The files whose changes made it match. There are none unless changes or lines were asked about.
    pub files: Vec<ChangedFile>,
    /// Where the subject's lines are after the commit.
    pub lines: Option<RangeInclusive<u32>>,
}

/// Where a search of history goes on. It is written as two numbers with a dot between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HistoryCursor {
    /// How many repositories are done.
    pub repository: usize,
    /// How many commits of the next one are.
    pub commits: usize,
}

impl fmt::Display for HistoryCursor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.repository, self.commits)
    }
}

impl FromStr for HistoryCursor {
    type Err = Error;

    fn from_str(written: &str) -> Result<HistoryCursor> {
        let number = |digits: &str| digits.parse::<u32>().ok().filter(|it| *it < 1 << 30).map(|it| it as usize);
        let numbers = written.split_once('.').and_then(|(first, second)| number(first).zip(number(second)));
        let (repository, commits) =
            numbers.ok_or_else(|| Error::Invalid(format!("`{written}` is no cursor of a log")))?;
        Ok(HistoryCursor { repository, commits })
    }
}

/// How a search of history ended, after its commits were streamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HistoryEnding {
    /// Where to go on, unless it came to the end.
    pub rest: Option<HistoryCursor>,
    /// What could not be searched.
    pub incomplete: Vec<Warning>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_utc_and_a_day_counts_in_whole() {
        let ends = |since, until| {
            CommitFilter::default().between(Some(since), Some(until)).map(|it| (it.since.unwrap(), it.until.unwrap()))
        };
        assert_eq!(ends("1970-01-02", "1970-01-02").unwrap(), (86_400, 172_799));
        assert_eq!(ends("1970-01-01T01:00+01:00", "1970-01-01 00:01").unwrap(), (0, 60));
        let (since, until) = ends("2.weeks.ago", "7 days").unwrap();
        assert_eq!((until - since + 30) / 60, 7 * 24 * 60);
        assert!(ends("soon", "1970-01-01").unwrap_err().to_string().contains("`soon` is no date"));
    }
}
